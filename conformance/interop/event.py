"""An event, judged from its answers. A live run and a weekend differ only in when those were given."""

from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from conformance.interop.attendance import Attendance
from conformance.interop.causes import Moment, RoundChanges, changes_between
from conformance.interop.cells import Pairing, SharedDocument
from conformance.interop.exchanges import EXCHANGES
from conformance.interop.folder import ANSWERS, file_name, is_shared, plain_file
from conformance.interop.grid import Grids, Memory
from conformance.interop.participants import Outage, Participant
from conformance.interop.records import Presence, encode_records
from conformance.interop.relay import Leg, Relayed, default_relay, relay
from conformance.interop.scores import Score, judged_kits, scores
from conformance.results import folder as output
from conformance.results.log import Implementation
from conformance.util import bundled, files, stored
from conformance.vectors.sets import golden_set

FORMAT = "vcon-conformance-interop"
VERSION = 2
FILE_NAME = "interop.json"
PAGE_NAME = "interop.md"
_EVIDENCE = "written"
NAMES = {**output.RUN_NAMES, ANSWERS: ANSWERS, **dict.fromkeys((FILE_NAME, PAGE_NAME, _EVIDENCE), FILE_NAME)}


class TeamStanding(Struct, frozen=True):
    name: str
    presence: Presence
    # The round of its newest answers, which is 0 if it has none, and how many earlier ones they replaced.
    round: int
    replaced: int


class Event(Struct, frozen=True):
    format: str
    version: int
    suite_version: str
    participants: list[Implementation]
    cells: list[Pairing]
    relay: list[Leg]
    scores: list[Score]
    # In words: whose answers gave way to newer ones, and what was not judged.
    replaced: list[str]
    left_out: list[str]
    round: int = 1
    teams: list[TeamStanding] = []
    documents: list[SharedDocument] = []
    # Since the last round.
    changes: RoundChanges | None = None

    @property
    def status(self) -> int:
        """1 if something failed, 2 if there was nothing to judge or a kit is incomplete, and otherwise 0."""
        lost = any(leg.is_failure for leg in self.relay)
        if lost or any(cell.state == "fails" for cell in self.cells) or any(score.errors for score in self.scores):
            return 1
        if self.incomplete:
            return 2
        relayed = any(leg.state == "passed on" for leg in self.relay)
        scored = any(score.passed or score.failed for score in self.scores)
        return 0 if relayed or scored or any(cell.is_scored for cell in self.cells) else 2

    @property
    def answering(self) -> list[str]:
        return [each.name for each in self.teams if each.round]

    @property
    def incomplete(self) -> list[str]:
        """The kit teams that have yet to answer some of their golden tasks."""
        return [each.name for each in self.scores if each.is_waiting]

    @property
    def all_cells(self) -> list[Pairing]:
        """Those of the grids and of the golden vectors."""
        return [*self.cells, *(each.cell for each in self.scores if each.cell)]

    @property
    def moment(self) -> Moment:
        versions = {each.name: each.version for each in self.participants if each.name in self.answering}
        return Moment(self.all_cells, {each.name: each.version for each in self.scores} | versions, self.relay)


class _Told(Struct):
    """What a stored event has that its answers cannot give again: a relay of the user's own, and others' logs."""

    relay: list[Leg]
    scores: list[Score]


def ask_all(attendance: Attendance, ask: Callable[[Grids], None], memory: Memory) -> None:
    """Do what calls the live teams, again without each one that goes down, and record what they have said."""
    while True:
        try:
            ask(Grids(attendance.teams, attendance.organiser, memory))
            for each in attendance.teams:
                each.confirm()
        except Outage as outage:
            attendance.mark_unavailable(outage)
        else:
            attendance.close_round()
            return


def judged(
    attendance: Attendance, relayed: Relayed, memory: Memory, looks_back: bool = True, legs: list[Leg] | None = None
) -> Event:
    """`legs` are those of a relay that has been run already."""
    grids = Grids(attendance.teams, attendance.organiser, memory)
    cells = grids.cells()
    event = Event(
        FORMAT,
        VERSION,
        bundled.VERSION,
        [each.claims for each in attendance.teams],
        cells,
        list(relay(attendance.teams, relayed)) if legs is None else legs,
        scores(attendance, memory),
        attendance.replaced,
        attendance.left_out,
        max(attendance.round, 1),
        [_standing(each) for each in attendance.participants.values() if each.name],
        list(grids.documents(cells)),
    )
    earlier = attendance.with_only(each for each in attendance.records if looks_back and each.round < event.round)
    if earlier.teams:
        event = replace(event, changes=changes_between([judged(earlier, relayed, memory, False).moment], event.moment))
    return event


def reopened(folder: Path, memory: Memory, looks_back: bool = True) -> tuple[Event, Attendance]:
    """The event in a folder, judged again from its answers."""
    attendance = Attendance()
    attendance.admit_event(folder)
    event = judged(attendance, default_relay(), memory, looks_back)
    if (folder / FILE_NAME).exists() and not is_shared(folder):
        told = stored.load(plain_file(folder / FILE_NAME), _Told, FORMAT, VERSION)
        event = replace(event, relay=told.relay, scores=told.scores)
        attendance.mode &= files.narrowest_mode([folder / FILE_NAME])
    return event, attendance


def moments(attendance: Attendance, memory: Memory) -> Iterator[Moment]:
    """How the event stood after each file that was handed in."""
    records, relayed = sorted(attendance.records, key=lambda each: (each.round, each.time)), default_relay()
    for count in range(len(records)):
        yield judged(attendance.with_only(records[: count + 1]), relayed, memory, looks_back=False).moment


def _standing(team: Participant) -> TeamStanding:
    given = [each for each in team.history if each.presence == "present"]
    if not given or team.presence == "dropped":
        return TeamStanding(team.name, team.presence, 0, 0)
    earlier = {task for each in given[:-1] for task in each.answers}
    return TeamStanding(team.name, team.presence, given[-1].round, len(earlier.intersection(given[-1].answers)))


def save_answers(attendance: Attendance, folder: Path) -> None:
    output.clear(folder, NAMES)
    files.write_whole(folder / ANSWERS, encode_records(attendance.records), attendance.mode)


def save(event: Event, attendance: Attendance, folder: Path, memory: Memory, mode: int) -> None:
    """Write all but the page into a folder of results."""
    save_answers(attendance, folder)
    if (kits := judged_kits(attendance, memory, attendance.kits)).implementations:
        output.save(folder, kits)
    files.write_whole(folder / FILE_NAME, stored.encode(event), mode)
    for name, data in dict(_evidence(event, attendance)).items():
        files.write_whole(folder / name, data, attendance.mode)


def evidence_name(event: Event, cell: Pairing, task: str) -> str:
    """Name the file by the writer's number, since neither its name nor that of its file is to be trusted in a path."""
    number = [each.name for each in event.participants].index(cell.writer) + 1
    is_golden = task in golden_set(cell.draft).vectors
    return f"{_EVIDENCE}/{number}-{cell.draft}-{task if is_golden else file_name(task)}.vcon"


def _evidence(event: Event, attendance: Attendance) -> Iterator[tuple[str, bytes]]:
    names = {(each.writer, each.source, each.draft, each.task): each.name for each in event.documents}
    for cell in event.cells:
        for task in (problem.tasks[0] for problem in cell.problems):
            name = names[cell.writer, EXCHANGES[cell.exchange].source, cell.draft, task]
            if (document := attendance.participants[cell.writer].answers[name].document) is not None:
                yield evidence_name(event, cell, task), document
