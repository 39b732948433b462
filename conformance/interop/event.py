"""An event: its results, and the folder that keeps them."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from conformance.extensions.discovery import get_draft
from conformance.interop import kit
from conformance.interop.attendance import ANSWERS, Attendance, save_answers
from conformance.interop.grid import Pairing, pairings
from conformance.interop.participants import Participant
from conformance.interop.relay import Leg, Relayed, relay
from conformance.interop.writing import write
from conformance.results import folder as output
from conformance.results.log import Footer, Implementation, Run
from conformance.results.view import View, views_of
from conformance.runner.plan import Plan
from conformance.runner.task import Task
from conformance.util import bundled, files, stored
from conformance.vectors.selection import Selection
from conformance.vectors.sets import golden_set

FORMAT = "vcon-conformance-interop"
VERSION = 1
FILE_NAME = "interop.json"
PAGE_NAME = "interop.md"
_EVIDENCE = "written"
NAMES = {**output.RUN_NAMES, ANSWERS: ANSWERS, **dict.fromkeys((FILE_NAME, PAGE_NAME, _EVIDENCE), FILE_NAME)}


class Score(Struct, frozen=True):
    """How one implementation did on the golden vectors."""

    name: str
    version: str
    # Its answers to a kit, judged here; or a result log, taken at its word.
    basis: str
    passed: int
    failed: int
    # Gaps of the severity error.
    errors: int


class Event(Struct, frozen=True):
    format: str
    version: int
    suite_version: str
    participants: list[Implementation]
    cells: list[Pairing]
    relay: list[Leg]
    scores: list[Score]
    # In words: whose answers gave way to newer ones, and whose were not judged.
    replaced: list[str]
    left_out: list[str]

    @property
    def status(self) -> int:
        """The exit status: 1 if something failed, 2 if there was nothing to judge, and otherwise 0."""
        lost = any(leg.is_failure for leg in self.relay)
        if lost or any(cell.state == "fails" for cell in self.cells) or any(score.errors for score in self.scores):
            return 1
        relayed = any(leg.state == "passed on" for leg in self.relay)
        scored = any(score.passed or score.failed for score in self.scores)
        return 0 if relayed or scored or any(cell.tried for cell in self.cells) else 2


def hold(attendance: Attendance, relayed: Relayed, folder: Path, progress: Callable[[int], None]) -> Event:
    """Judge the participants, and write all but the page into the folder."""
    participants = list(attendance.participants.values())
    legs, grid = list(relay(participants, relayed)), []
    for pairing in pairings(participants):
        grid.append(pairing)
        progress(len(grid))
    kits = _judge_kits([each for each in participants if each.claims.transport == kit.TRANSPORT])
    for each in participants:
        each.confirm()
    left_out = [note for each in participants if each.claims.transport == kit.TRANSPORT for note in kit.unjudged(each)]
    scores = [_score(view, "kit") for view in views_of([kits])]
    scores += (_score(view, "own log") for view in views_of(attendance.logs))
    claims = [each.claims for each in participants]
    event = Event(FORMAT, VERSION, bundled.VERSION, claims, grid, legs, scores, attendance.replaced, left_out)
    output.clear(folder, NAMES)
    save_answers(participants, folder)
    if kits.implementations:
        output.save(folder, kits)
    files.write_whole(folder / FILE_NAME, stored.encode(event), relayed.mode)
    for name, data in _evidence(event, attendance):
        files.write_whole(folder / name, data)
    return event


def _judge_kits(participants: Sequence[Participant]) -> Run:
    # The run is marked as a selection, since each participant chose which tasks to answer.
    run = Plan(selection=Selection(operations=kit.KIT_OPERATIONS)).new_run()
    for participant in participants:
        driver = participant.driver(run)
        for vectors in map(golden_set, participant.claims.drafts):
            for operation in kit.KIT_OPERATIONS:
                list(Task(driver, vectors, operation, participant.name).examine(list(vectors.vectors.values())))
        driver.settle()
    run.add(Footer(len(run.results), 0))
    return run


def _score(view: View, basis: str) -> Score:
    passed, failed = sum(row.passed for row in view.operations), sum(row.failed for row in view.operations)
    errors = sum(gap.severity == "error" for gap in view.gaps)
    return Score(view.claims.name, view.claims.version, basis, passed, failed, errors)


def evidence_name(event: Event, cell: Pairing, task: str) -> str:
    """Name the file by the writer's number, since its name is not to be trusted in a path."""
    number = [each.name for each in event.participants].index(cell.writer) + 1
    return f"{_EVIDENCE}/{number}-{cell.draft}-{task}.vcon"


def _evidence(event: Event, attendance: Attendance) -> Iterator[tuple[str, bytes]]:
    for cell in event.cells:
        if cell.problems:
            shown = {problem.tasks[0] for problem in cell.problems}
            for vector, answer, _ in write(attendance.participants[cell.writer], get_draft(cell.draft), cell.exchange):
                if vector.id in shown and answer.document is not None:
                    yield evidence_name(event, cell, vector.id), answer.document
