"""An event, for reading in a terminal."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from conformance.interop import pages
from conformance.interop.event import FILE_NAME, PAGE_NAME, Event, evidence_name
from conformance.interop.grid import Failure, Pairing
from conformance.reports.style import MOST_LINES, Cell, Style, Verbosity, columns, fitting
from conformance.util.text import counted, printable

_COLOURS = {"works": "good", "fails": "error"}


def render(event: Event, folder: Path, style: Style, verbosity: Verbosity = "short") -> list[str]:
    """The grids come first, and the verdict last."""
    verdict = style.fit(pages.verdict(event), "error" if event.status else "good")
    if verbosity == "quiet":
        return [verdict]
    results = f"Results: {folder / FILE_NAME}"
    if verbosity == "verbose":
        return [*_everything(event, folder, style), style(results), verdict]
    ending = [
        *style.wrap(f"--verbose prints everything, and {PAGE_NAME} beside the results has it too.", "dim"),
        style.fit(results if style.fits(results) else f"Results: …/{folder.name}/{FILE_NAME}"),
        verdict,
    ]
    return [*fitting(lambda count: _short(event, count, style), style, MOST_LINES - len(ending)), *ending]


def _everything(event: Event, folder: Path, style: Style) -> Iterator[str]:
    for title, readers, rows in pages.grids(event):
        yield style(f"{title}: tasks that got through, from each writer to each reader", "bold")
        yield from (*style.table("<" * (len(readers) + 1), _cells(readers, rows)), "")
    for cell in (cell for cell in event.cells if cell.problems):
        yield style(f"{cell.writer} to {cell.reader}, {pages.TITLES[cell.exchange].lower()}", "bold")
        for problem in cell.problems:
            yield style(f"  {problem.draft} §{problem.section} {problem.pointer}: {problem.message}")
            path = folder / evidence_name(event, cell, problem.tasks[0])
            tasks = counted(len(problem.tasks), "task") + (f", as in {path}" if path.exists() else "")
            yield style(f"    at fault: {pages.blamed(cell, problem)}; {tasks}", "dim")
        yield ""
    if event.relay:
        yield style("Relay: one vCon through each in turn", "bold")
        yield from (style(f"  {leg.participant}: {line}") for leg in event.relay for line in pages.effects(leg))
        yield ""
    yield from _scores(event, style, fit=False)
    yield from map(style, pages.notes(event))


def _short(event: Event, count: int, style: Style) -> Iterator[str]:
    for title, readers, rows in pages.grids(event):
        yield style.fit(f"{title}: tasks that got through, from each writer to each reader", "bold")
        yield from (*_short_grid(readers, rows, style), "")
    if causes := _causes(event):
        left_out = f"; {len(causes) - count:,} not shown" if len(causes) > count else ""
        yield style.fit(f"Why tasks do not get through ({counted(len(causes), 'cause')}{left_out})", "bold")
        for words, tasks in causes[:count]:
            yield from style.wrap(f"  {words}", indent=4, most=2, tail=counted(tasks, "task"))
        yield ""
    if event.relay:
        yield style.fit("Relay: one vCon through each in turn", "bold")
        for leg in event.relay:
            effects = list(pages.effects(leg))
            shown = effects[: count // 4 + 1]
            more = f"and {len(effects) - len(shown):,} more" if len(shown) < len(effects) else ""
            yield from (style.fit(f"  {leg.participant}: {line}") for line in shown[:-1])
            yield from style.wrap(f"  {leg.participant}: {shown[-1]}", indent=4, most=2 if count else 1, tail=more)
        yield ""
    yield from _scores(event, style, fit=True)
    yield from (line for note in pages.notes(event) for line in style.wrap(note, indent=2, most=3))


def _cells(readers: list[str], rows: dict[str, list[Pairing]]) -> list[list[Cell]]:
    return [
        [(name, "") for name in ("", *readers)],
        *(
            [(name, ""), *((pages.tally(cell), _COLOURS.get(cell.state, "dim")) for cell in row)]
            for name, row in rows.items()
        ),
    ]


def _short_grid(readers: list[str], rows: dict[str, list[Pairing]], style: Style) -> Iterator[str]:
    """A grid that is too wide numbers its readers, and one that is still too wide is shown in parts."""

    def fits(cells: list[list[Cell]]) -> bool:
        widths = (max(columns(printable(text)) for text, _ in column) for column in zip(*cells, strict=True))
        return sum(each + 2 for each in widths) <= style.width

    if fits(cells := _cells(readers, rows)):
        yield from style.table("<" * len(cells[0]), cells)
        return
    numbers = [str(number) for number in range(1, len(readers) + 1)]
    cells = _cells(numbers, rows)
    for line, row in zip(cells[1:], rows.values(), strict=True):
        line[1:] = [(_mark(cell), colour) for cell, (_, colour) in zip(row, line[1:], strict=True)]
    while cells[0][1:]:
        end = next((end for end in range(len(cells[0]), 2, -1) if fits([line[:end] for line in cells])), 2)
        yield from style.table("<".ljust(end, ">"), [line[:end] for line in cells], fit=True)
        cells = [[line[0], *line[end:]] for line in cells]
    legend = [", ".join(map("=".join, zip(numbers, readers, strict=True)))]
    legend += ["- no shared syntax or no answer"] * any(not cell.tried for row in rows.values() for cell in row)
    legend += ["* verified, not always opened"] * any(cell.verdict_only for row in rows.values() for cell in row)
    yield from style.wrap(f"  {'; '.join(legend)}", "dim", indent=2)


def _mark(cell: Pairing) -> str:
    return f"{cell.passed}/{cell.tried}{'*' * bool(cell.verdict_only)}" if cell.tried else "-"


def _causes(event: Event) -> list[tuple[str, int]]:
    """Each failure once, however many pairings show it, with the tasks that it stops in all of them. Most first."""
    tasks: dict[str, int] = defaultdict(int)
    for cell in event.cells:
        for problem in cell.problems:
            tasks[f"{_culprit(cell, problem)} §{problem.section}: {problem.message}"] += len(problem.tasks)
    return sorted(tasks.items(), key=lambda each: -each[1])


def _culprit(cell: Pairing, problem: Failure) -> str:
    blamed = pages.blamed(cell, problem)
    return f"{cell.writer} to {cell.reader} ({blamed})" if problem.blame == "neither" else blamed


def _scores(event: Event, style: Style, fit: bool) -> Iterator[str]:
    if event.scores:
        yield style("Golden vectors", "bold")
        yield from (*style.table("<<<>>>", [pages.SCORE_HEADINGS, *pages.score_rows(event)], fit), "")
