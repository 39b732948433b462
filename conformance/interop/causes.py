"""The to-do list of each team, and the change from one round or event to another."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec import Struct

from conformance.interop.cells import Blame, Failure, Pairing

# An exchange, a row and a reader.
CellPlace = tuple[str, str, str]


class Todo(Struct, frozen=True):
    """One cause, in all the cells that show it."""

    # The one at fault. Where neither is, both have the entry.
    team: str
    blame: Blame
    cause: str
    draft: str
    section: str
    pointer: str
    message: str
    # What an implementation said of it, and which one.
    answer: str
    speaker: str
    # How many tasks it stops, in all of those cells.
    tasks: int
    cells: tuple[CellPlace, ...]

    @property
    def key(self) -> tuple[str, ...]:
        return self.team, self.blame, self.cause


class CellChange(Struct, frozen=True):
    exchange: str
    writer: str
    reader: str
    is_scored: bool
    # Passed and tried.
    before: tuple[int, int]
    after: tuple[int, int]
    # The tasks that failed and now pass, that passed and now fail, and that passed and are no longer offered.
    fixed: tuple[str, ...]
    broken: tuple[str, ...]
    withdrawn: tuple[str, ...]

    @property
    def place(self) -> CellPlace:
        return self.exchange, self.writer, self.reader


class RoundChanges(Struct, frozen=True):
    regressed: bool
    cells: list[CellChange]
    causes_new: list[Todo]
    causes_gone: list[Todo]
    # They no longer show, but some of their tasks have no verdict now.
    causes_unconfirmed: list[Todo]
    teams_added: list[str]
    teams_removed: list[str]


def _by_cause(cells: Sequence[Pairing]) -> dict[tuple[str, Blame, str], list[tuple[Pairing, Failure]]]:
    shown = defaultdict(list)
    for cell in (each for each in cells if each.is_scored):
        for failure in (each for each in cell.problems if not each.is_tolerated):
            for team in cell.at_fault(failure):
                shown[team, failure.blame, failure.cause].append((cell, failure))
    return shown


def to_do(cells: Sequence[Pairing]) -> list[Todo]:
    """What stops the most tasks comes first, and what is nobody's fault last."""
    entries = []
    for key, shown in _by_cause(cells).items():
        cell, first = max(shown, key=lambda each: (bool(each[1].answer), len(each[1].tasks)))
        told = first.draft, first.section, first.pointer, first.message, first.answer, cell.speaker_of(first)
        tasks, places = sum(len(failure.tasks) for _, failure in shown), tuple(each.place for each, _ in shown)
        entries.append(Todo(*key, *told, tasks, places))
    return sorted(entries, key=lambda each: (each.blame == "neither", -each.tasks, each.key))


def changes_between(
    old: Sequence[Pairing], new: Sequence[Pairing], old_teams: Collection[str], new_teams: Collection[str]
) -> RoundChanges:
    """The teams are those that have answers."""
    before, after = ({each.place: each for each in cells} for cells in (old, new))
    cells = []
    for place, cell in (before | after).items():
        empty = Pairing(cell.exchange, cell.writer, cell.reader, "not answered")
        was, now = before.get(place, empty), after.get(place, empty)
        withdrawn: set[str] = set()
        if was.is_scored and {cell.writer, cell.reader} <= set(new_teams):
            # To stop claiming the syntax is to withdraw every task.
            offered = {*now.through, *now.failed, *now.waiting} if now.state != "no shared syntax" else ()
            withdrawn = set(was.through).difference(offered)
        moved = was.failed.intersection(now.through), now.failed.intersection(was.through), withdrawn
        counts = (was.passed, was.tried), (now.passed, now.tried)
        if any(moved) or counts[0] != counts[1]:
            fixed, broken, gone = (tuple(sorted(each)) for each in moved)
            cells.append(CellChange(*place, was.is_scored or now.is_scored, *counts, fixed, broken, gone))
    earlier, later = ({each.key: each for each in to_do(cells)} for cells in (old, new))
    judged = {place: {*cell.through, *cell.failed} for place, cell in after.items() if cell.is_scored}
    open_causes = {
        key
        for key, shown in _by_cause(old).items()
        if any(not judged.get(cell.place, set()).issuperset(failure.tasks) for cell, failure in shown)
    }
    ended = [each for key, each in earlier.items() if key not in later and each.team in new_teams]
    return RoundChanges(
        any(each.is_scored and (each.broken or each.withdrawn) for each in cells),
        cells,
        [each for key, each in later.items() if key not in earlier],
        [each for each in ended if each.key not in open_causes],
        [each for each in ended if each.key in open_causes],
        [each for each in new_teams if each not in old_teams],
        [each for each in old_teams if each not in new_teams],
    )
