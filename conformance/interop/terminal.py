"""An event, for reading in a terminal."""

from collections.abc import Callable, Collection, Iterator, Sequence
from pathlib import Path

from conformance.interop import pages
from conformance.interop.causes import RoundChanges, to_do
from conformance.interop.cells import GOLDEN, Pairing
from conformance.interop.event import FILE_NAME, PAGE_NAME, Event, evidence_name
from conformance.interop.exchanges import EXCHANGES
from conformance.interop.pages import ShownGrid
from conformance.reports.style import MOST_LINES, Cell, Style, Verbosity, columns, fitting
from conformance.util.text import counted, printable

_COLOURS = {"passed": "good", "short": "", "awaited": "warning", "partly": "error", "failed": "error"}
_LEAST_CAUSES = 4
_LEGEND = "tasks that got through, from each writer to each reader"


def render(
    event: Event,
    folder: Path | None,
    style: Style,
    verbosity: Verbosity = "short",
    own: Collection[str] = (),
    told: Sequence[str] = (),
) -> list[str]:
    """The grids come first, and the verdict last. The causes of the teams in `own` lead, and `told` is never cut."""
    verdict = style.wrap(pages.verdict(event), "error" if event.status else "good", indent=2)
    if verbosity == "quiet":
        return verdict
    results = [f"Results: {folder / FILE_NAME}"] if folder else []
    if verbosity == "verbose":
        return [*_everything(event, folder, style), *map(style, (*told, *results)), *verdict]
    elsewhere = f", and {PAGE_NAME} beside the results has it too" if folder else ""
    ending = [
        *style.wrap(f"--verbose prints everything{elsewhere}.", "dim"),
        *(line for each in told for line in style.wrap(each, indent=2, most=3)),
        *(style.fit(it if style.fits(it) else f"Results: …/{folder.name}/{FILE_NAME}") for it in results if folder),
        *verdict,
    ]
    room = MOST_LINES - len(ending)
    # The later grids give way to the first few causes.
    fits = (n for n in range(len(EXCHANGES), 1, -1) if len(list(_short(event, n, _LEAST_CAUSES, style, own))) <= room)
    whole = next(fits, 1)
    return [*fitting(lambda count: _short(event, whole, count, style, own), style, room), *ending]


def render_changes(changes: RoundChanges, style: Style) -> list[str]:
    lines = [style(words, colour) for words, colour in pages.change_lines(changes)] or ["Nothing has changed."]
    return [*lines, style("There are regressions.", "error") if changes.regressed else style("No regression.", "good")]


def _everything(event: Event, folder: Path | None, style: Style) -> Iterator[str]:
    for grid in pages.grids(event):
        yield style(f"{grid.title}: {_LEGEND}", "bold")
        yield from (*style.table("<" * (len(grid.readers) + 1), _cells(grid.readers, grid.rows)), "")
    for cell in (cell for cell in event.all_cells if cell.problems):
        yield style(pages.place_words(cell.place) + ("" if cell.is_scored else " (not scored)"), "bold")
        for problem in cell.problems:
            yield style(f"  {problem.draft} §{problem.section} {problem.pointer}: {problem.message}")
            yield from [style(f"    {cell.speaker_of(problem)} says: {problem.answer}")] * bool(problem.answer)
            example = next(iter(problem.tasks), "")
            if folder and cell.exchange != GOLDEN and (path := folder / evidence_name(event, cell, example)).exists():
                example = str(path)
            tasks = f"{counted(len(problem.tasks), 'task')}, as in {example}"
            yield style(f"    at fault: {pages.blamed(cell, problem)}; {tasks}", "dim")
        yield ""
    if event.changes:
        yield style(f"Round {event.round}, since the last one", "bold")
        yield from (*(style(f"  {words}", colour) for words, colour in pages.change_lines(event.changes)), "")
    if event.relay:
        yield style("Relay: one vCon through each in turn", "bold")
        yield from (style(f"  {leg.participant}: {line}") for leg in event.relay for line in pages.effects(leg))
        yield ""
    yield from _scores(event, style, fit=False)
    yield from map(style, pages.notes(event))


def _short(event: Event, whole: int, count: int, style: Style, own: Collection[str]) -> Iterator[str]:
    grids = list(pages.grids(event))
    for number, grid in enumerate(grids[:whole]):
        yield style.fit(grid.title if number else f"{grid.title}: {_LEGEND}", "bold")
        yield from (*_short_grid(grid, style), "")
    for grid in grids[whole:]:
        scored = [cell.state == "works" and cell.is_whole for cell in grid.cells if cell.is_scored]
        yield style.fit(f"{grid.title}: all got through in {sum(scored)} of {counted(len(scored), 'pairing')}")
    yield from [""] * bool(grids[whole:])
    yield from _short_causes(event, count, style, own)
    if event.changes and (changes := list(pages.change_lines(event.changes))):
        yield style.fit(f"Round {event.round}, since the last one ({_part(len(changes), count, 'change')})", "bold")
        yield from (*(style.fit(f"  {words}", colour) for words, colour in changes[:count]), "")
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


def _part(total: int, shown: int, noun: str) -> str:
    return counted(total, noun) + (f"; {total - shown:,} not shown" if total > shown else "")


def _short_causes(event: Event, count: int, style: Style, own: Collection[str]) -> Iterator[str]:
    if causes := sorted(to_do(event.all_cells), key=lambda each: each.team not in own):
        yield style.fit(f"What goes wrong ({_part(len(causes), count, 'cause')})", "bold")
        for each in causes[:count]:
            yield from style.wrap(f"  {pages.entry_words(each)}", indent=4, most=2, tail=counted(each.tasks, "task"))
            if each.answer:
                yield style.fit(f"    {pages.said(each)}", "dim")
        yield ""


def _cells(
    readers: list[str], rows: dict[str, list[Pairing]], words: Callable[[Pairing], str] = pages.tally
) -> list[list[Cell]]:
    def shown(cell: Pairing) -> Cell:
        return words(cell), _COLOURS.get(pages.shade(cell), "dim")

    return [[(name, "") for name in ("", *readers)], *([(name, ""), *map(shown, row)] for name, row in rows.items())]


def _short_grid(grid: ShownGrid, style: Style) -> Iterator[str]:
    """A grid that is too wide loses its remarks, then the names of its readers, and at last is shown in parts."""

    def fits(cells: list[list[Cell]]) -> bool:
        widths = (max(columns(printable(text)) for text, _ in column) for column in zip(*cells, strict=True))
        return sum(each + 2 for each in widths) <= style.width

    if fits(cells := _cells(grid.readers, grid.rows)):
        yield from style.table("<" * len(cells[0]), cells)
        return
    legend = []
    if not fits(cells := _cells(grid.readers, grid.rows, _mark)):
        numbers = [str(number) for number in range(1, len(grid.readers) + 1)]
        cells = _cells(numbers, grid.rows, _mark)
        legend.append(", ".join(map("=".join, zip(numbers, grid.readers, strict=True))))
    while cells[0][1:]:
        end = next((end for end in range(len(cells[0]), 2, -1) if fits([line[:end] for line in cells])), 2)
        yield from style.table("<".ljust(end, ">"), [line[:end] for line in cells], fit=True)
        cells = [[line[0], *line[end:]] for line in cells]
    legend += ["- not offered"] * any(_mark(cell) == "-" for cell in grid.cells)
    legend += ["* not all was done, kept or valid"] * any(_mark(it).endswith("*") for it in grid.cells)
    yield from style.wrap(f"  {'; '.join(legend)}", "dim", indent=2) if legend else ()


def _mark(cell: Pairing) -> str:
    if cell.tried:
        return pages.count_of(cell) + "*" * bool(pages.remarks(cell))
    return "down" if cell.state == "unavailable" else "waiting" if cell.waiting else "-"


def _scores(event: Event, style: Style, fit: bool) -> Iterator[str]:
    if event.scores:
        yield style("Golden vectors", "bold")
        yield from (*style.table("<<<>>>>", [pages.SCORE_HEADINGS, *pages.score_rows(event)], fit), "")
