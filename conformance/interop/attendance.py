"""Who takes part in an event: live adapters, returned kits, earlier events and the logs of runs."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from conformance.interop import kit
from conformance.interop.participants import Participant
from conformance.results import log
from conformance.results.log import Implementation, Run
from conformance.results.reading import read_run
from conformance.runner.driver import claims_of
from conformance.transports.discovery import MANIFEST, built_in, find_target
from conformance.transports.interface import Answer
from conformance.util import files, stored
from conformance.util.errors import SetupError
from conformance.util.text import counted

ANSWERS_FORMAT = "vcon-conformance-answers"
VERSION = 1
ANSWERS = "answers.json"
_ARCHIVES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".7z", ".rar")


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
    # In words, whose answers gave way to which.
    replaced: list[str] = field(default_factory=list)

    def admit(self, reference: str, timeout: float, running: ExitStack) -> None:
        """Add a returned kit, an earlier event, a run's log or an adapter. A kit comes first, as it runs no code."""
        path = Path(reference)
        is_folder = path.is_dir() and reference.lower() not in built_in()

        def holds(*names: str) -> bool:
            return is_folder and any(os.path.lexists(path / name) for name in names)

        if holds(kit.PARTICIPANT_FILE, "answers", "tasks.json"):
            self._join(kit.read_returned_kit(path))
        elif holds(ANSWERS):
            for recorded in stored.load(path / ANSWERS, _Answers, ANSWERS_FORMAT, VERSION).participants:
                self._join(Participant(recorded.claims, recorded.answers, source=reference))
        elif holds(log.FILE_NAME, log.PARTIAL_NAME) or (path.suffix == ".jsonl" and not is_folder):
            self.logs.append(read_run(path))
        else:
            _refuse_near_miss(path, is_folder)
            target = find_target(reference)
            adapter = running.enter_context(target.adapter(timeout))
            self._join(Participant(claims_of(target, adapter), {}, adapter, reference))

    def _join(self, new: Participant) -> None:
        """Live answers replace recorded ones. A later round adds to an earlier one, and wins where they differ."""
        old = self.participants.setdefault(new.name, new)
        if old is new:
            return
        if old.live and new.live:
            raise SetupError(f"two adapters have the name {new.name}")
        if old.live:
            old, new = new, old
        dropped = len(old.answers)
        if not new.live and (old.claims.version, old.claims.transport) == (new.claims.version, new.claims.transport):
            dropped = sum(new.answers.get(task, answer) != answer for task, answer in old.answers.items())
            operations, drafts = (
                tuple(dict.fromkeys(getattr(old.claims, name) + getattr(new.claims, name)))
                for name in ("operations", "drafts")
            )
            new = Participant(
                replace(new.claims, operations=operations, drafts=drafts), old.answers | new.answers, None, new.source
            )
        if dropped:
            source = f"the live ones of {new.source}" if new.live else f"those in {new.source}"
            self.replaced.append(f"{new.name}: {counted(dropped, 'answer')} in {old.source} replaced by {source}.")
        self.participants[new.name] = new


def save_answers(participants: Sequence[Participant], folder: Path) -> None:
    recorded = [_Recorded(each.claims, each.answers) for each in participants]
    files.write_whole(folder / ANSWERS, msgspec.json.encode(_Answers(ANSWERS_FORMAT, VERSION, recorded)))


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
            f"{path} has no {kit.PARTICIPANT_FILE} (a returned kit), {ANSWERS} (an event) or {log.FILE_NAME} (a run)"
        )
    if path.is_file() and path.suffix.lower() in _ARCHIVES:
        raise SetupError(
            f"{path} is an archive; unpack it first, and name the folder that holds {kit.PARTICIPANT_FILE}"
        )
    if path.is_file() and path.name in (kit.PARTICIPANT_FILE, "tasks.json", ANSWERS, "interop.json", "interop.md"):
        raise SetupError(f"{path} is only a part of a kit or an event; name its folder, {path.parent}")
