"""An event: its participants, its results and the folder that keeps them."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct

from conformance.extensions.discovery import get_draft
from conformance.interop import kit
from conformance.interop.grid import Cell, cells
from conformance.interop.participants import Participant
from conformance.interop.relay import Leg, relay
from conformance.interop.writing import write
from conformance.results import folder as output
from conformance.results import log
from conformance.results.log import Footer, Implementation, Input, Run
from conformance.results.summary import ImplementationSummary, summarise
from conformance.runner.examiner import Examiner
from conformance.runner.run import Plan, claims_of
from conformance.transports.discovery import MANIFEST, built_in, find_target
from conformance.transports.interface import Answer
from conformance.util import bundled, stored
from conformance.util.errors import SetupError
from conformance.vectors.selection import Selection
from conformance.vectors.sets import golden_set

FORMAT = "vcon-conformance-interop"
ANSWERS_FORMAT = "vcon-conformance-answers"
VERSION = 1
FILE_NAME = "interop.json"
PAGE_NAME = "interop.md"
_ANSWERS = "answers.json"
_EVIDENCE = "written"
_ARCHIVES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".7z", ".rar")
_NAMES = {**output.RUN_NAMES, _ANSWERS: _ANSWERS, **dict.fromkeys((FILE_NAME, PAGE_NAME, _EVIDENCE), FILE_NAME)}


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
    cells: list[Cell]
    relay: list[Leg]
    scores: list[Score]

    @property
    def status(self) -> int:
        """The exit status: 1 if something failed, 2 if there was nothing to judge, and otherwise 0."""
        lost = any(leg.state == "refused" or any(each.severity == "error" for each in leg.faults) for leg in self.relay)
        if lost or any(cell.state == "fails" for cell in self.cells) or any(score.errors for score in self.scores):
            return 1
        relayed = any(leg.state == "passed on" for leg in self.relay)
        scored = any(score.passed or score.failed for score in self.scores)
        return 0 if relayed or scored or any(cell.tried for cell in self.cells) else 2


class _Recorded(Struct):
    claims: Implementation
    answers: dict[str, Answer]


class _Answers(Struct):
    format: str
    version: int
    participants: list[_Recorded]


@dataclass
class Attendance:
    participants: dict[str, Participant] = field(default_factory=dict)
    logs: list[Run] = field(default_factory=list)

    def admit(self, reference: str, timeout: float, running: ExitStack) -> None:
        """A returned kit, an earlier event, a run's results or an adapter. A kit comes first, as it runs no code."""
        path = Path(reference)
        is_folder = path.is_dir() and reference.lower() not in built_in()

        def holds(*names: str) -> bool:
            return is_folder and any(os.path.lexists(path / name) for name in names)

        if holds(kit.PARTICIPANT_FILE, "answers", "tasks.json"):
            self._join(kit.read_returned_kit(path))
        elif holds(_ANSWERS):
            for recorded in stored.load(path / _ANSWERS, _Answers, ANSWERS_FORMAT, VERSION).participants:
                self._join(Participant(recorded.claims, recorded.answers))
        elif holds(log.FILE_NAME, log.PARTIAL_NAME) or (path.suffix == ".jsonl" and not is_folder):
            self.logs.append(log.read_run(path))
        else:
            _refuse_near_miss(path, is_folder)
            target = find_target(reference)
            adapter = running.enter_context(target.adapter(timeout))
            self._join(Participant(claims_of(target, adapter), {}, adapter))

    def _join(self, new: Participant) -> None:
        """A later round adds to an earlier one, and never changes what others may have read already."""
        if old := self.participants.get(new.name):
            if old.live or (old.claims.version, old.claims.transport) != (new.claims.version, new.claims.transport):
                raise SetupError(f"two different participants have the name {new.name}")
            operations = tuple(dict.fromkeys(old.claims.operations + new.claims.operations))
            new = Participant(
                msgspec.structs.replace(new.claims, operations=operations), new.answers | old.answers, new.live
            )
        self.participants[new.name] = new


def _refuse_near_miss(path: Path, is_folder: bool) -> None:
    """Says what to name instead. A folder can come from a stranger, so a manifest runs only if it is named itself."""
    if is_folder:
        if inner := next(path.glob(f"*/{kit.PARTICIPANT_FILE}"), None):
            raise SetupError(
                f"{path} has no {kit.PARTICIPANT_FILE}; the kit is one folder down, so name {inner.parent}"
            )
        if (path / MANIFEST).is_file():
            raise SetupError(f"an event runs no code from a folder; if you trust this adapter, name {path / MANIFEST}")
        raise SetupError(
            f"{path} has no {kit.PARTICIPANT_FILE} (a returned kit), {_ANSWERS} (an event) or {log.FILE_NAME} (a run)"
        )
    if path.is_file() and path.suffix.lower() in _ARCHIVES:
        raise SetupError(
            f"{path} is an archive; unpack it first, and name the folder that holds {kit.PARTICIPANT_FILE}"
        )
    if path.is_file() and path.name in (kit.PARTICIPANT_FILE, "tasks.json", _ANSWERS, FILE_NAME, PAGE_NAME):
        raise SetupError(f"{path} is only a part of a kit or an event; name its folder, {path.parent}")


def hold(
    attendance: Attendance, relayed: bytes, out: Path | None, progress: Callable[[int], None]
) -> tuple[Path, Event]:
    participants = list(attendance.participants.values())
    legs, grid = list(relay(participants, relayed)), []
    for cell in cells(participants):
        grid.append(cell)
        progress(len(grid))
    kits = _judge_kits([each for each in participants if each.claims.transport == "files"])
    judged = summarise(kits)
    scores = [_score(each, "kit") for each in judged.implementations]
    scores += (_score(each, "own log") for run in attendance.logs for each in summarise(run).implementations)
    event = Event(FORMAT, VERSION, bundled.VERSION, [each.claims for each in participants], grid, legs, scores)

    folder = save_answers(participants, out)
    if kits.implementations:
        output.write_run(folder, kits, judged)
    (folder / FILE_NAME).write_bytes(msgspec.json.format(msgspec.json.encode(event)) + b"\n")
    for name, data in _evidence(event, attendance):
        (folder / _EVIDENCE).mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    return folder, event


def save_answers(participants: Sequence[Participant], out: Path | None) -> Path:
    folder = output.prepare(out, _NAMES)
    recorded = [_Recorded(each.claims, each.answers) for each in participants]
    (folder / _ANSWERS).write_bytes(msgspec.json.encode(_Answers(ANSWERS_FORMAT, VERSION, recorded)))
    return folder


def _judge_kits(participants: Sequence[Participant]) -> Run:
    # Marked as a selection, since each participant chose which tasks to answer.
    run = Run(Plan((), selection=Selection(operations=kit.KIT_OPERATIONS)).header())
    for participant in participants:
        run.add(participant.claims)
        for vectors in (golden_set(draft) for draft in participant.claims.drafts):
            for operation in kit.KIT_OPERATIONS:
                for result in Examiner(participant, participant.claims, vectors, operation).results(
                    list(vectors.vectors.values())
                ):
                    run.add(Input(result.draft, vectors.vectors[result.vector], vectors.data[result.vector]))
                    run.add(result)
    run.add(Footer(len(run.results), 0))
    return run


def _score(summary: ImplementationSummary, basis: str) -> Score:
    passed, failed = sum(row.passed for row in summary.operations), sum(row.failed for row in summary.operations)
    return Score(
        summary.name, summary.version, basis, passed, failed, sum(gap.severity == "error" for gap in summary.gaps)
    )


def evidence_name(event: Event, cell: Cell, task: str) -> str:
    """By the writer's number, since its name is not to be trusted in a path."""
    number = [each.name for each in event.participants].index(cell.writer) + 1
    return f"{_EVIDENCE}/{number}-{cell.draft}-{task}.vcon"


def _evidence(event: Event, attendance: Attendance) -> Iterator[tuple[str, bytes]]:
    for cell in event.cells:
        if cell.problems:
            shown = {problem.tasks[0] for problem in cell.problems}
            for vector, answer, _ in write(attendance.participants[cell.writer], get_draft(cell.draft), cell.exchange):
                if vector.id in shown and answer.document is not None:
                    yield evidence_name(event, cell, vector.id), answer.document
