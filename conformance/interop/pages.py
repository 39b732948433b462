"""An event, for a terminal and as Markdown."""

from collections.abc import Iterator
from pathlib import Path

from conformance.interop.event import FILE_NAME, Event, evidence_name
from conformance.interop.grid import Failure, Pairing
from conformance.interop.relay import Leg
from conformance.reports import markdown
from conformance.reports.style import Style
from conformance.util.text import counted, shorten

_TITLES = {"build": "Build and read", "sign": "Sign and verify", "encrypt": "Encrypt and decrypt"}
_COLOURS = {"works": "good", "fails": "error"}
_SCORE_HEADINGS = ("participant", "version", "basis", "passed", "failed", "errors")


def _grids(event: Event) -> Iterator[tuple[str, list[str], dict[str, list[Pairing]]]]:
    """For each exchange: its title, its readers, and each writer's row."""
    for exchange, title in _TITLES.items():
        rows: dict[str, list[Pairing]] = {}
        for cell in event.cells:
            if cell.exchange == exchange:
                rows.setdefault(cell.writer, []).append(cell)
        if rows:
            yield title, [cell.reader for cell in next(iter(rows.values()))], rows


def _tally(cell: Pairing) -> str:
    if cell.verdict_only:
        return f"{cell.passed}/{cell.tried} verified, {cell.passed - cell.verdict_only} opened"
    return f"{cell.passed}/{cell.tried}" if cell.tried else cell.state


def _blame(cell: Pairing, problem: Failure) -> str:
    return {"writer": f"{cell.writer} (writer)", "reader": f"{cell.reader} (reader)", "neither": "neither"}[
        problem.blame
    ]


def _leg(leg: Leg) -> Iterator[str]:
    if not leg.faults:
        state = "kept everything" if leg.state == "passed on" else leg.state
        yield f"{state}: {shorten(leg.answer, 200)}" if leg.answer else state
    for fault in leg.faults:
        where = f" at {fault.difference.pointer}" if fault.difference else ""
        yield f"{fault.message}{where} (§{fault.section})"
    if leg.aside:
        yield "was judged on the original vCon, as its recorded answers have none for the changed one"


def _conclusion(event: Event) -> Iterator[str]:
    """What was replaced or left out, why a grid is missing or empty, and what the exit status rests on."""
    yield from (*event.replaced, *event.left_out)
    exchanged = any(cell.tried for cell in event.cells)
    if not any(cell.exchange == "build" for cell in event.cells):
        builds = any("build" in each.operations for each in event.participants)
        missing = "validate or roundtrip" if builds else "build"
        effect = "there is no grid for building and reading" if exchanged else "nothing was exchanged in a grid"
        yield f"Nobody offers {missing}, so {effect}."
    elif not exchanged:
        yield "Nothing was exchanged in a grid: each pair lacks a shared syntax or the answers."
    parts = {"the grids": exchanged, "the relay": event.relay, "the golden vectors": event.scores}
    judged = " or ".join(name for name, present in parts.items() if present)
    reasons = (f"no error in {judged}", "there are failures, shown above", "there was nothing to judge")
    yield f"Exit status {event.status}: {reasons[event.status]}."


def _scores(event: Event) -> list[list[str]]:
    ranked = sorted(event.scores, key=lambda score: (not score.passed, score.errors, -score.passed))
    return [
        [each.name, each.version, each.basis, *map(str, (each.passed, each.failed, each.errors))] for each in ranked
    ]


def for_terminal(event: Event, folder: Path, style: Style) -> Iterator[str]:
    for cell in event.cells:
        if cell.problems:
            yield style(f"{cell.writer} to {cell.reader}, {_TITLES[cell.exchange].lower()}", "bold")
            for problem in cell.problems:
                yield style(f"  {problem.draft} §{problem.section} {problem.pointer}: {problem.message}")
                path = folder / evidence_name(event, cell, problem.tasks[0])
                example = f", as in {path}" if path.exists() else ""
                yield style(
                    f"    at fault: {_blame(cell, problem)}; {counted(len(problem.tasks), 'task')}{example}", "dim"
                )
            yield ""
    for title, readers, rows in _grids(event):
        yield style(f"{title}: tasks that got through, from each writer to each reader", "bold")
        lines: list[list[str | tuple[str, str]]] = [
            [name, *((_tally(cell), _COLOURS.get(cell.state, "dim")) for cell in row)] for name, row in rows.items()
        ]
        yield from style.table("<" * (len(readers) + 1), [["", *readers], *lines])
        yield ""
    if event.relay:
        yield style("Relay: one vCon through each in turn", "bold")
        yield from (style(f"  {leg.participant}: {line}") for leg in event.relay for line in _leg(leg))
        yield ""
    if event.scores:
        yield style("Golden vectors", "bold")
        yield from style.table("<<<>>>", [_SCORE_HEADINGS, *_scores(event)])
        yield ""
    yield from map(style, _conclusion(event))
    yield style(f"Results: {folder / FILE_NAME}")


def as_markdown(event: Event) -> str:
    return "\n".join(_markdown_lines(event)) + "\n"


def _markdown_lines(event: Event) -> Iterator[str]:
    def table(title: str, headings: list[str], rows: list[list[str]]) -> Iterator[str]:
        safe = [[markdown.text(cell) for cell in row] for row in (headings, *rows)]
        yield from ("", f"## {title}", "", *markdown.table(safe[0], safe[1:]))

    yield "# vCon interoperability"
    if event.cells:
        yield from ("", "Each cell has the tasks that got through from its writer to its reader.")
    for title, readers, rows in _grids(event):
        yield from table(title, ["writer", *readers], [[name, *map(_tally, row)] for name, row in rows.items()])
    if event.relay:
        yield from table(
            "Relay", ["participant", "effect"], [[leg.participant, line] for leg in event.relay for line in _leg(leg)]
        )
    if event.scores:
        yield from table("Golden vectors", list(_SCORE_HEADINGS), _scores(event))
    failures = [
        [
            cell.writer,
            cell.reader,
            _blame(cell, each),
            f"{each.draft} §{each.section}",
            each.pointer,
            each.message,
            str(len(each.tasks)),
        ]
        for cell in event.cells
        for each in cell.problems
    ]
    if failures:
        yield from table(
            "Failures", ["writer", "reader", "at fault", "section", "parameter", "what happens", "tasks"], failures
        )
    yield from ("", "## Outcome", "", *map(markdown.text, _conclusion(event)))
    people = [[each.name, each.version, each.transport, each.runtime] for each in event.participants]
    yield from table("Participants", ["name", "version", "transport", "runtime"], people)
