"""The to-do list of each team, and the change from one round or event to another."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from conformance.interop.cells import GOLDEN, Blame, Failure, Pairing
from conformance.interop.relay import Leg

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
    # How many tasks show it, in all of those cells.
    tasks: int
    cells: tuple[CellPlace, ...]

    @property
    def key(self) -> tuple[str, ...]:
        return self.team, self.blame, self.cause

    @property
    def writers(self) -> list[str]:
        return list(dict.fromkeys(place[1] for place in self.cells))


class CellChange(Struct, frozen=True):
    exchange: str
    writer: str
    reader: str
    is_scored: bool
    # Passed and tried.
    before: tuple[int, int]
    after: tuple[int, int]
    # The tasks that are mended, that passed and now fail, and that passed and are no longer offered.
    fixed: tuple[str, ...]
    broken: tuple[str, ...]
    withdrawn: tuple[str, ...]
    # The tasks that still pass, but whose document is no longer valid.
    spoilt: tuple[str, ...]
    # Before and after: how many of the documents that pass are invalid, and how many causes there are.
    invalid: tuple[int, int]
    causes: tuple[int, int]

    @property
    def place(self) -> CellPlace:
        return self.exchange, self.writer, self.reader

    @property
    def is_worse(self) -> bool:
        return self.is_scored and any((self.broken, self.withdrawn, self.spoilt))


class RoundChanges(Struct, frozen=True):
    regressed: bool
    cells: list[CellChange]
    causes_new: list[Todo]
    causes_gone: list[Todo]
    # They no longer show, but some of their tasks have no verdict now.
    causes_unconfirmed: list[Todo]
    teams_added: list[str]
    teams_removed: list[str]
    # Before and after, for each team where they differ.
    versions: dict[str, tuple[str, str]] = {}
    relay: list[tuple[Leg, Leg]] = []


class Moment(NamedTuple):
    """How an event stands at one time."""

    # Those of the grids and of the golden vectors.
    cells: Sequence[Pairing]
    # Of the teams that have answers.
    versions: Mapping[str, str]
    relay: Sequence[Leg]


def _by_cause(cells: Sequence[Pairing]) -> dict[tuple[str, Blame, str], list[tuple[Pairing, Failure]]]:
    shown = defaultdict(list)
    for cell in (each for each in cells if each.is_scored):
        for failure in (each for each in cell.problems if each.blame == "writer" or not each.is_tolerated):
            for team in cell.at_fault(failure):
                shown[team, failure.blame, failure.cause].append((cell, failure))
    return shown


def to_do(cells: Sequence[Pairing]) -> list[Todo]:
    """What shows in the most tasks comes first, and what is nobody's fault last."""
    entries = []
    for key, shown in _by_cause(cells).items():
        cell, first = max(shown, key=lambda each: (not each[1].is_tolerated, bool(each[1].answer), len(each[1].tasks)))
        told = first.draft, first.section, first.pointer, first.message, first.answer, cell.speaker_of(first)
        tasks, places = sum(len(failure.tasks) for _, failure in shown), tuple(each.place for each, _ in shown)
        entries.append(Todo(*key, *told, tasks, places))
    return sorted(entries, key=lambda each: (each.blame == "neither", -each.tasks, each.key))


def changes_between(past: Sequence[Moment], new: Moment) -> RoundChanges:
    """Each cell, version and leg of the relay is compared with the first that `past` has of it, from old to new.

    A cause counts as gone whenever in the past it showed.
    """
    before: dict[CellPlace, Pairing] = {}
    for cell in (each for moment in past for each in moment.cells):
        if cell.place not in before or not before[cell.place].tried:
            before[cell.place] = cell
    after = {each.place: each for each in new.cells}
    cells: list[CellChange] = []
    for place, cell in (before | after).items():
        empty = Pairing(cell.exchange, cell.writer, cell.reader, "not answered", part=cell.part)
        are_here = cell.writer in new.versions and cell.reader in new.versions
        cells += filter(None, [_cell_change(before.get(place, empty), after.get(place, empty), are_here)])
    first, later = ({each.key: each for each in to_do(cells)} for cells in (list(before.values()), new.cells))
    ever = {each.key: each for moment in past for each in to_do(moment.cells)}
    judged = {place: {*cell.through, *cell.failed} for place, cell in after.items() if cell.is_scored}
    open_causes = {
        key
        for key, shown in _by_cause([each for moment in past for each in moment.cells]).items()
        if any(not judged.get(cell.place, set()).issuperset(failure.tasks) for cell, failure in shown)
    }
    ended = [each for key, each in ever.items() if key not in later and each.team in new.versions]
    versions = {name: each for moment in reversed(past) for name, each in moment.versions.items()}
    legs = {each.participant: each for moment in reversed(past) for each in moment.relay if each.is_judged}
    pairs = ((legs.get(each.participant, each), each) for each in new.relay if each.is_judged)
    relay = [(was, now) for was, now in pairs if was.gist != now.gist]
    return RoundChanges(
        any(each.is_worse for each in cells) or any(now.is_failure and not was.is_failure for was, now in relay),
        cells,
        [each for key, each in later.items() if key not in first],
        [each for each in ended if each.key not in open_causes],
        [each for each in ended if each.key in open_causes],
        [each for each in new.versions if each not in versions],
        [each for each in versions if each not in new.versions],
        {name: (versions[name], now) for name, now in new.versions.items() if versions.get(name, now) != now},
        relay,
    )


def _cell_change(was: Pairing, now: Pairing, are_here: bool) -> CellChange | None:
    """`are_here` tells whether both teams still take part."""
    withdrawn: set[str] = set()
    if was.is_scored and are_here:
        # To stop claiming the syntax is to withdraw every task.
        offered = {*now.through, *now.failed, *now.waiting} if now.state != "no shared syntax" else ()
        withdrawn = set(was.through).difference(offered)
    was_sound, is_sound = (set(each.through).difference(each.invalid) for each in (was, now))
    mended = was.failed.intersection(now.through) | is_sound.intersection(was.invalid)
    moved = mended, now.failed.intersection(was.through), withdrawn, was_sound.intersection(now.invalid)
    counts = (was.passed, was.tried), (now.passed, now.tried)
    causes = len(was.problems), len(now.problems)
    if not any(moved) and counts[0] == counts[1] and (now.exchange != GOLDEN or causes[0] == causes[1]):
        return None
    fixed, broken, gone, spoilt = (tuple(sorted(each)) for each in moved)
    invalid = len(was.invalid), len(now.invalid)
    return CellChange(*now.place, was.is_scored or now.is_scored, *counts, fixed, broken, gone, spoilt, invalid, causes)
