"""An event as Markdown, and the words and tables that the terminal and the projector share with that."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from conformance.interop import files_only
from conformance.interop.causes import CellPlace, RoundChanges, Todo, to_do
from conformance.interop.cells import GOLDEN, Failure, Pairing
from conformance.interop.event import Event
from conformance.interop.exchanges import EXCHANGES
from conformance.interop.relay import Leg
from conformance.reports import markdown
from conformance.util.text import counted, shorten

SCORE_HEADINGS = ("participant", "version", "basis", "passed", "failed", "errors", "untried")
UNSCORED = "A count in brackets is of a pair with no shared syntax. It was tried anyway, and is not scored."


class ShownGrid(NamedTuple):
    exchange: str
    title: str
    readers: list[str]
    # By the name of the row.
    rows: dict[str, list[Pairing]]

    @property
    def cells(self) -> list[Pairing]:
        return [cell for row in self.rows.values() for cell in row]


def grids(event: Event) -> Iterator[ShownGrid]:
    """The grid of each exchange, without the rows of those who have written nothing for it."""
    for exchange, kind in EXCHANGES.items():
        rows: dict[str, list[Pairing]] = {}
        for cell in event.cells:
            if cell.exchange == exchange:
                rows.setdefault(cell.row, []).append(cell)
        rows = {name: row for name, row in rows.items() if any(map(_has_news, row))}
        if rows:
            yield ShownGrid(exchange, kind.title, [cell.reader for cell in next(iter(rows.values()))], rows)


def _has_news(cell: Pairing) -> bool:
    return bool(cell.tried or cell.waiting or cell.declined) or cell.state == "unavailable"


def count_of(cell: Pairing) -> str:
    return f"{cell.passed}/{cell.tried}" if cell.is_scored else f"({cell.passed}/{cell.tried})"


def remarks(cell: Pairing) -> list[str]:
    """What the count alone would hide."""
    undone = {"not as asked": cell.untrue, "in part": cell.in_part, "untried": cell.declined + cell.unwritten}
    told = {
        f"{cell.passed - cell.verdict_only} opened": cell.verdict_only,
        f"{len(cell.invalid)} invalid": cell.invalid,
        f"{cell.altered} altered": cell.altered,
        **{f"{count} {words}": count for words, count in undone.items() if cell.state == "works"},
        f"{len(cell.waiting)} waiting": cell.waiting,
    }
    return [words for words, is_due in told.items() if is_due]


def why_empty(cell: Pairing) -> str:
    if cell.waiting:
        return "not answered"
    return "not offered" if cell.declined else cell.state


def tally(cell: Pairing) -> str:
    if not cell.tried:
        return why_empty(cell)
    return ", ".join((count_of(cell) + " verified" * bool(cell.verdict_only), *remarks(cell)))


def shade(cell: Pairing) -> str:
    """How a cell is coloured, as a class of the page."""
    if not cell.is_scored:
        return "unscored" if cell.tried else "awaited" if cell.waiting else "blank"
    if cell.state == "fails":
        return "partly" if cell.passed * 2 > cell.tried else "failed"
    return "passed" if cell.is_whole else "awaited" if cell.waiting else "short"


def blamed(cell: Pairing, problem: Failure) -> str:
    return "neither" if problem.blame == "neither" else f"{cell.at_fault(problem)[0]} ({problem.blame})"


def entry_words(entry: Todo) -> str:
    return f"{entry.team} ({fault_words(entry)}) §{entry.section}: {entry.message}"


def fault_words(entry: Todo) -> str:
    return f"nobody's fault; written by {', '.join(entry.writers)}" if entry.blame == "neither" else entry.blame


def said(entry: Todo) -> str:
    return entry.answer and f"{entry.speaker} says: {shorten(entry.answer, 300)}"


def place_words(place: CellPlace) -> str:
    if place[0] == GOLDEN:
        return f"{place[1]}, golden vectors"
    return f"{place[1]} to {place[2]}, {EXCHANGES[place[0]].title.lower()}"


def effects(leg: Leg) -> Iterator[str]:
    if not leg.faults:
        (state,) = leg.gist
        yield f"{state}: {shorten(leg.answer, 200)}" if leg.answer else state
    for fault in leg.faults:
        where = f" at {fault.difference.pointer}" if fault.difference else ""
        yield f"{fault.message}{where} (§{fault.section})"
    if leg.aside:
        yield "was judged on the original vCon, as its recorded answers have none for the changed one"


def change_lines(changes: RoundChanges) -> Iterator[tuple[str, str]]:
    """Each change in words, with the name of its colour. What matters most comes first."""
    for cell in changes.cells:
        told = {
            "no longer getting through": cell.broken,
            "no longer valid": cell.spoilt,
            "no longer offered": cell.withdrawn,
        }
        if cell.is_worse:
            what = " and ".join(f"{counted(len(tasks), 'task')} {words}" for words, tasks in told.items() if tasks)
            yield f"Worse: {place_words(cell.place)}: {what}", "error"
    yield from ((f"Fixed: {entry_words(each)}", "good") for each in changes.causes_gone)
    yield from ((f"Not yet confirmed as fixed: {entry_words(each)}", "warning") for each in changes.causes_unconfirmed)
    for cell in (each for each in changes.cells if each.exchange == GOLDEN and each.before[1]):
        if cell.reader not in changes.teams_removed:
            errors = (counted(each, "error") for each in cell.causes)
            counts = " to ".join(
                f"{told} ({passed}/{tried} passed)"
                for told, (passed, tried) in zip(errors, (cell.before, cell.after), strict=True)
            )
            yield f"Golden vectors: {cell.writer}: from {counts}", ""
    for was, now in changes.relay:
        colour = "error" if now.is_failure else "good"
        yield f"Relay: {now.participant}: now {'; '.join(now.gist)} (before: {'; '.join(was.gist)})", colour
    for name, versions in changes.versions.items():
        yield f"Version: {name}: from {' to '.join(each or 'none' for each in versions)}", ""
    yield from ((f"Joined: {name}", "") for name in changes.teams_added)
    yield from ((f"Left: {name}", "") for name in changes.teams_removed)
    yield from ((f"New cause: {entry_words(each)}", "warning") for each in changes.causes_new)
    for cell in changes.cells:
        if cell.exchange != GOLDEN and (cell.fixed or (cell.broken and not cell.is_scored)):
            invalid = (f" with {each} invalid" if each else "" for each in cell.invalid)
            counts = " to ".join(
                f"{passed}/{tried}{told}"
                for (passed, tried), told in zip((cell.before, cell.after), invalid, strict=True)
            )
            word, colour = ("Better", "good") if cell.is_scored else ("Unscored", "dim")
            yield f"{word}: {place_words(cell.place)}: from {counts}", colour
    if answered := sum(cell.after[1] > cell.before[1] for cell in changes.cells if cell.exchange != GOLDEN):
        yield f"More tasks have been answered in {counted(answered, 'cell')}.", ""


def waiting_for(event: Event) -> Counter[str]:
    """By team, how many tasks it has yet to answer."""
    waiting: Counter[str] = Counter()
    for cell in event.cells:
        waiting[cell.reader] += len(cell.waiting)
    return +waiting


def notes(event: Event) -> Iterator[str]:
    """Who is missing, what was replaced or left out, and why a grid is missing or empty."""
    for team in event.teams:
        if team.presence != "present":
            stand = f"; its answers of round {team.round} stand" if team.round else ""
            yield f"{team.name} is {team.presence}{stand}."
        elif team.replaced and not event.replaced:
            yield f"{team.name}: {counted(team.replaced, 'answer')} replaced by its newest, of round {team.round}."
    yield from (*event.replaced, *event.left_out)
    if waiting := waiting_for(event):
        owed = ", ".join(f"{name} ({counted(count, 'task')})" for name, count in waiting.items())
        yield f"Waiting for answers to new or replaced documents from {owed}."
    for cell in (each for each in event.all_cells if each.exchange == GOLDEN and each.waiting):
        yield f"{cell.reader} has yet to answer {counted(len(cell.waiting), 'golden vector')}, which --kit writes."
    if names := ", ".join(dict.fromkeys(cell.reader for cell in event.cells if cell.verdict_only)):
        yield f"In {names} signatures verify, but there is no call for the payload. That is no failure."
    exchanged = any(cell.tried for cell in event.cells)
    if event.answering and not any(cell.exchange == "build" for cell in event.cells):
        builds = any(
            "build" in each.operations or each.transport == files_only.TRANSPORT for each in event.participants
        )
        missing = "validate or roundtrip" if builds else "build"
        effect = "there is no grid for building and reading" if exchanged else "nothing was exchanged in a grid"
        yield f"Nobody offers {missing}, so {effect}."
    elif event.answering and not exchanged:
        yield "Nothing was exchanged in a grid: each pair lacks the answers."
    if any(cell.tried and not cell.is_scored for cell in event.cells):
        yield UNSCORED


def verdict(event: Event) -> str:
    scored = sum(cell.is_scored for cell in event.cells)
    parts = {
        "the grids": scored,
        "the relay": event.relay,
        "the golden vectors": any(each.passed for each in event.scores),
    }
    judged = " or ".join(name for name, present in parts.items() if present)
    failing = sum(cell.state == "fails" for cell in event.cells)
    failures = {
        f"{failing} of {counted(scored, 'pairing')}": failing,
        "the relay": any(leg.is_failure for leg in event.relay),
        "the golden vectors": any(score.errors for score in event.scores),
    }
    failed = " and ".join(name for name, present in failures.items() if present)
    undone = f"the kit of {', '.join(event.incomplete)} is not complete" if event.incomplete else ""
    reasons = (f"no error in {judged}", f"failures in {failed}", undone or "there was nothing to judge")
    absent = sum(each.presence == "unavailable" for each in event.teams)
    lax = ", ".join(dict.fromkeys(cell.writer for cell in event.cells if cell.invalid))
    told = (
        reasons[event.status],
        lax and f"invalid documents of {lax} got through",
        f"{absent} unavailable" if absent else "",
    )
    return f"Exit status {event.status}: {'; '.join(each for each in told if each)}."


def score_rows(event: Event) -> list[list[str]]:
    ranked = sorted(event.scores, key=lambda score: (score.is_waiting, not score.passed, score.errors, -score.passed))
    return [
        [each.name, each.version, each.basis, *map(str, (each.passed, each.failed, each.errors, each.untried))]
        for each in ranked
    ]


def as_markdown(event: Event) -> str:
    return "\n".join(_markdown_lines(event)) + "\n"


def changes_as_markdown(changes: RoundChanges) -> list[str]:
    return [f"- {markdown.text(words)}" for words, _ in change_lines(changes)] or ["Nothing has changed."]


def _markdown_lines(event: Event) -> Iterator[str]:
    def table(title: str, headings: list[str], rows: list[list[str]]) -> Iterator[str]:
        safe = [[markdown.text(cell) for cell in row] for row in (headings, *rows)]
        yield from ("", f"## {title}", "", *markdown.table(safe[0], safe[1:])) if rows else ()

    yield "# vCon interoperability"
    if event.cells:
        yield from ("", "Each cell has the tasks that got through from its writer to its reader.")
        yield from [UNSCORED] * any(cell.tried and not cell.is_scored for cell in event.cells)
    for grid in grids(event):
        rows = [[name, *map(tally, row)] for name, row in grid.rows.items()]
        yield from table(grid.title, ["writer", *grid.readers], rows)
    legs = [[leg.participant, line] for leg in event.relay for line in effects(leg)]
    yield from table("Relay", ["participant", "effect"], legs)
    yield from table("Golden vectors", list(SCORE_HEADINGS), score_rows(event))
    entries = [
        [it.team, fault_words(it), f"{it.draft} §{it.section}", it.pointer, it.message, said(it), str(it.tasks)]
        for it in sorted(to_do(event.all_cells), key=lambda each: each.team)
    ]
    headings = ["team", "at fault", "section", "parameter", "what happens", "words", "tasks"]
    yield from table("Failures", headings, entries)
    if event.changes:
        yield from ("", "## Since the last round", "", *changes_as_markdown(event.changes))
    told = (*(each for each in notes(event) if each != UNSCORED), verdict(event))
    yield from ("", "## Outcome", "", *(f"- {markdown.text(each)}" for each in told))
    people = [[each.name, each.version, each.transport, each.runtime] for each in event.participants]
    yield from table("Participants", ["name", "version", "transport", "runtime"], people)
