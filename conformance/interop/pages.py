"""An event as Markdown, and the words and tables that the terminal shares with that."""

from collections.abc import Iterator

from conformance.interop.event import Event
from conformance.interop.grid import Failure, Pairing
from conformance.interop.relay import Leg
from conformance.reports import markdown
from conformance.util.text import counted, shorten

TITLES = {"build": "Build and read", "sign": "Sign and verify", "encrypt": "Encrypt and decrypt"}
SCORE_HEADINGS = ("participant", "version", "basis", "passed", "failed", "errors")


def grids(event: Event) -> Iterator[tuple[str, list[str], dict[str, list[Pairing]]]]:
    """For each exchange: its title, its readers, and each writer's row."""
    for exchange, title in TITLES.items():
        rows: dict[str, list[Pairing]] = {}
        for cell in event.cells:
            if cell.exchange == exchange:
                rows.setdefault(cell.writer, []).append(cell)
        if rows:
            yield title, [cell.reader for cell in next(iter(rows.values()))], rows


def tally(cell: Pairing) -> str:
    if cell.verdict_only:
        return f"{cell.passed}/{cell.tried} verified, {cell.passed - cell.verdict_only} opened"
    return f"{cell.passed}/{cell.tried}" if cell.tried else cell.state


def blamed(cell: Pairing, problem: Failure) -> str:
    return {"writer": f"{cell.writer} (writer)", "reader": f"{cell.reader} (reader)", "neither": "neither"}[
        problem.blame
    ]


def effects(leg: Leg) -> Iterator[str]:
    if not leg.faults:
        state = "kept everything" if leg.state == "passed on" else leg.state
        yield f"{state}: {shorten(leg.answer, 200)}" if leg.answer else state
    for fault in leg.faults:
        where = f" at {fault.difference.pointer}" if fault.difference else ""
        yield f"{fault.message}{where} (§{fault.section})"
    if leg.aside:
        yield "was judged on the original vCon, as its recorded answers have none for the changed one"


def notes(event: Event) -> Iterator[str]:
    """What was replaced or left out, and why a grid is missing or empty."""
    yield from (*event.replaced, *event.left_out)
    exchanged = any(cell.tried for cell in event.cells)
    if not any(cell.exchange == "build" for cell in event.cells):
        builds = any("build" in each.operations for each in event.participants)
        missing = "validate or roundtrip" if builds else "build"
        effect = "there is no grid for building and reading" if exchanged else "nothing was exchanged in a grid"
        yield f"Nobody offers {missing}, so {effect}."
    elif not exchanged:
        yield "Nothing was exchanged in a grid: each pair lacks a shared syntax or the answers."


def verdict(event: Event) -> str:
    parts = {
        "the grids": any(cell.tried for cell in event.cells),
        "the relay": event.relay,
        "the golden vectors": event.scores,
    }
    judged = " or ".join(name for name, present in parts.items() if present)
    failing, tried = sum(cell.state == "fails" for cell in event.cells), sum(bool(cell.tried) for cell in event.cells)
    failures = {
        f"{failing} of {counted(tried, 'pairing')}": failing,
        "the relay": any(leg.is_failure for leg in event.relay),
        "the golden vectors": any(score.errors for score in event.scores),
    }
    failed = " and ".join(name for name, present in failures.items() if present)
    reasons = (f"no error in {judged}", f"failures in {failed}", "there was nothing to judge")
    return f"Exit status {event.status}: {reasons[event.status]}."


def score_rows(event: Event) -> list[list[str]]:
    ranked = sorted(event.scores, key=lambda score: (not score.passed, score.errors, -score.passed))
    return [
        [each.name, each.version, each.basis, *map(str, (each.passed, each.failed, each.errors))] for each in ranked
    ]


def as_markdown(event: Event) -> str:
    return "\n".join(_markdown_lines(event)) + "\n"


def _markdown_lines(event: Event) -> Iterator[str]:
    def table(title: str, headings: list[str], rows: list[list[str]]) -> Iterator[str]:
        safe = [[markdown.text(cell) for cell in row] for row in (headings, *rows)]
        yield from ("", f"## {title}", "", *markdown.table(safe[0], safe[1:]))

    yield "# vCon interoperability"
    if event.cells:
        yield from ("", "Each cell has the tasks that got through from its writer to its reader.")
    for title, readers, rows in grids(event):
        yield from table(title, ["writer", *readers], [[name, *map(tally, row)] for name, row in rows.items()])
    if event.relay:
        yield from table(
            "Relay",
            ["participant", "effect"],
            [[leg.participant, line] for leg in event.relay for line in effects(leg)],
        )
    if event.scores:
        yield from table("Golden vectors", list(SCORE_HEADINGS), score_rows(event))
    failures = [
        [
            cell.writer,
            cell.reader,
            blamed(cell, each),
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
    yield from ("", "## Outcome", "", *map(markdown.text, (*notes(event), verdict(event))))
    people = [[each.name, each.version, each.transport, each.runtime] for each in event.participants]
    yield from table("Participants", ["name", "version", "transport", "runtime"], people)
