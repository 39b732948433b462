"""Who takes part in an event: live adapters, returned kits, folders of vCons, earlier rounds and the logs of runs."""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from conformance.drafts.draft import Draft
from conformance.interop import files_only, kit
from conformance.interop.folder import ANSWERS, TEAMS, is_event, read_event
from conformance.interop.participants import Outage, Participant
from conformance.interop.publishing import Scrubber, public_claims
from conformance.interop.records import History, Presence, TeamRecord, answers_after, next_record
from conformance.interop.supplies import ORGANISER, as_organiser, supplied_identities
from conformance.results import log
from conformance.results.log import Implementation, Run
from conformance.results.reading import read_run
from conformance.runner.driver import claims_of
from conformance.transports.availability import transport_of
from conformance.transports.discovery import MANIFEST, Target, built_in, find_target
from conformance.transports.interface import Answer
from conformance.util import files
from conformance.util.errors import SetupError
from conformance.util.text import counted, did_you_mean, quote
from conformance.validator.sources import PassedOverCount

_ARCHIVES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst", ".7z", ".rar")


@dataclass
class Attendance:
    # By name, in the order of joining. The organiser is one of them, if it has supplied anything.
    participants: dict[str, Participant] = field(default_factory=dict)
    logs: list[Run] = field(default_factory=list)
    # In words: whose answers gave way to which, and what could not be used.
    replaced: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    # The names of the kits that have been returned just now.
    returned: list[str] = field(default_factory=list)
    # The proposed revision that --draft names.
    proposal: Draft | None = None
    # The ids of the records that the shared folder holds already.
    shared: set[str] = field(default_factory=set)
    # The permissions that all of the teams' own vCons grant.
    mode: int = files.ANYONE
    # Told in full why a team is unavailable. That can tell of its machine, so it is kept nowhere.
    warn: Callable[[str], object] = lambda _: None

    @property
    def teams(self) -> list[Participant]:
        return [each for each in self.participants.values() if each.name != ORGANISER and each.presence != "dropped"]

    @property
    def kits(self) -> list[Participant]:
        return [each for each in self.teams if each.claims.transport == kit.TRANSPORT]

    @property
    def organiser(self) -> Participant:
        if ORGANISER in self.participants:
            return self.participants[ORGANISER]
        nobody = as_organiser({})
        nobody.key = ORGANISER
        return nobody

    @property
    def records(self) -> list[TeamRecord]:
        return [record for each in self.participants.values() for record in each.history]

    @property
    def unshared(self) -> list[TeamRecord]:
        return [each for each in self.records if each.id not in self.shared]

    @property
    def round(self) -> int:
        return max((each.round for each in self.records), default=0)

    def admit(self, reference: str, timeout: float, running: ExitStack) -> None:
        """Add what the user has named. Whatever runs no code comes first."""
        path = Path(reference)
        is_folder = path.is_dir() and reference.lower() not in built_in()

        def holds(*names: str) -> bool:
            return is_folder and any(os.path.lexists(path / name) for name in names)

        if holds(kit.PARTICIPANT_FILE, "answers", "tasks.json"):
            self.join(returned := kit.read_returned_kit(path))
            self.returned.append(returned.name)
        elif is_folder and is_event(path):
            self.admit_event(path)
        elif holds(log.FILE_NAME, log.PARTIAL_NAME) or (path.suffix == ".jsonl" and not is_folder):
            self.logs.append(read_run(path))
        else:
            _refuse_near_miss(path, is_folder)
            if is_folder:
                self._admit_files(path)
            else:
                self._admit_adapter(find_target(reference), timeout, running)

    def admit_event(self, folder: Path) -> None:
        histories, notes = read_event(folder)
        self.left_out += notes
        if (folder / ANSWERS).is_file():
            self.mode &= files.narrowest_mode([folder / ANSWERS])
        for history in histories:
            self._admit_history(history, folder.resolve().name)

    def _admit_history(self, history: History, source: str) -> None:
        participant = Participant.recorded(history, source)
        try:
            if participant.name == ORGANISER:
                supplied_identities(participant)
        except SetupError as error:
            self.left_out.append(f"What the organiser supplied is left out: {error}.")
        else:
            self.join(participant)

    def _admit_files(self, folder: Path) -> None:
        strays = PassedOverCount()
        if (team := files_only.read_vcons(folder, strays)) is None:
            kinds = f"{ANSWERS} or {TEAMS}/ (an event), {log.FILE_NAME} (a run) or vCon (a team with only files)"
            raise SetupError(f"{folder} has no {kit.PARTICIPANT_FILE} (a returned kit), {kinds}")
        self.mode &= files.narrowest_mode(files_only.vcon_files(folder))
        self.left_out += (f"{team.name}: {line}." for line in strays.lines())
        self.join(team)

    def _admit_adapter(self, target: Target, timeout: float, running: ExitStack) -> None:
        manifest, scrub = target.manifest, Scrubber(target.folder)
        try:
            # The answers are confirmed when they are judged, so that an outage costs only this team's.
            adapter = target.adapter(timeout).__enter__()
        except SetupError as error:
            claims = Implementation(manifest.name, "", manifest.name, transport_of(manifest), "", (), (), (), (), {})
            self.participants.setdefault(manifest.name, Participant(claims))
            self.mark_unavailable(Outage(Participant(claims), str(error)))
            return
        running.callback(adapter.close)
        claims = claims_of(target, adapter)
        labels = {name: scrub.without_paths(getattr(claims, name)) for name in ("version", "runtime")}
        self.join(Participant(replace(public_claims(claims), **labels), {}, adapter, manifest.name, scrub=scrub))

    def mark_unavailable(self, outage: Outage) -> None:
        """Forget what the team has said in this round. Its earlier answers stand."""
        old = self.participants[outage.participant.name]
        claims = Participant.recorded(old.history).claims if old.history else replace(old.claims, operations=())
        self._put(old, claims, "unavailable")
        self.warn(f"{old.name} is unavailable, and the rest are judged: {outage.reason}")

    def drop(self, name: str) -> None:
        names = [each for each in self.participants if each != ORGANISER]
        alike = [name] if name in names else [each for each in names if each.lower() == name.lower()]
        if len(alike) != 1:
            hint = did_you_mean(name, names) or f"; the teams are {', '.join(names) or 'none'}"
            raise SetupError(f"there is no team {quote(name)} to drop{hint}")
        self._put(old := self.participants[alike[0]], old.claims, "dropped")

    def _put(self, old: Participant, claims: Implementation, presence: Presence) -> None:
        answers = answers_after(old.history) if presence == "unavailable" else {}
        self.participants[old.name] = Participant(claims, answers, None, old.source, old.history, presence)

    def join(self, new: Participant) -> None:
        """Live answers replace recorded ones. A later round adds to an earlier one, and wins where they differ."""
        old = self.participants.setdefault(new.name, new)
        if old is new:
            return
        if old.live and new.live:
            raise SetupError(f"two adapters have the name {new.name}")
        if old.presence == "unavailable" and not old.history and new.is_recorded:
            # Its adapter was named first, and is down now whatever an earlier round says.
            self._put(new, new.claims, "unavailable")
            return
        if old.live:
            old, new = new, old
        goes_on = bool(old.history) and old.history[-1].id in (each.id for each in new.history)
        history, answers, claims = new.history if goes_on else old.history, new.answers, new.claims
        is_same = (old.claims.version, old.claims.transport) == (claims.version, claims.transport)
        operations = tuple(dict.fromkeys(old.claims.operations + claims.operations))
        # Only a folder that is handed in whole can take a file back.
        if is_same and not (new.live or goes_on or claims.transport == files_only.TRANSPORT or new.name == ORGANISER):
            drafts = tuple(dict.fromkeys(old.claims.drafts + claims.drafts))
            answers, claims = old.answers | answers, replace(claims, operations=operations, drafts=drafts)
        elif not goes_on and old.claims.transport == claims.transport == kit.TRANSPORT:
            # Its operations stay, so that the next kit asks again for all that is dropped here.
            claims = replace(claims, operations=operations)
            if dropped := len(old.answers.keys() - answers.keys()):
                told = f"{counted(dropped, 'answer')} dropped, as its version is no longer {quote(old.claims.version)}"
                self.replaced.append(f"{new.name}: {told}.")
        if not new.live:
            self._tell_of_replaced(old, answers, f"those in {new.source}")
        source = old.source if new.live else new.source
        self.participants[new.name] = Participant(claims, answers, new.live, source, history, new.presence, new.scrub)

    def _tell_of_replaced(self, old: Participant, answers: dict[str, Answer], by: str) -> None:
        if count := sum(answers.get(task, answer) != answer for task, answer in old.answers.items()):
            told = f"{counted(count, 'answer')} in {old.source} replaced by {by}"
            self.replaced.append(f"{old.name or 'The organiser'}: {told}.")

    def close_round(self) -> None:
        """Record all that has changed. A new round begins when a team that has answered in this one does so again."""
        changed = [
            (each, record)
            for each in self.participants.values()
            if not each.is_recorded and (record := next_record(each.history, each.claims, each.answers, each.presence))
        ]
        now = self.round
        now = max(now + any(each.history and each.history[-1].round == now for each, _ in changed), 1)
        for each, record in changed:
            if each.live and each.history:
                self._tell_of_replaced(Participant.recorded(each.history, each.source), each.answers, "live ones")
            each.history += (replace(record, round=now),)

    def with_only(self, records: Iterable[TeamRecord]) -> "Attendance":
        """As it was when these records were all that had been handed in."""
        earlier, ids = Attendance(logs=self.logs, proposal=self.proposal), {each.id for each in records}
        for each in self.participants.values():
            if history := tuple(record for record in each.history if record.id in ids):
                earlier._admit_history(history, each.source)
        return earlier


def _refuse_near_miss(path: Path, is_folder: bool) -> None:
    """Says what to name instead. A folder can come from a stranger, so a manifest runs only if it is named itself."""
    if is_folder and (inner := next(path.glob(f"*/{kit.PARTICIPANT_FILE}"), None)):
        raise SetupError(f"{path} has no {kit.PARTICIPANT_FILE}; the kit is one folder down, so name {inner.parent}")
    if is_folder and (path / MANIFEST).is_file():
        raise SetupError(f"an event runs no code from a folder; if you trust this adapter, name {path / MANIFEST}")
    if path.is_file() and path.suffix.lower() in _ARCHIVES:
        raise SetupError(f"{path} is an archive; unpack it first, and name the folder that it holds")
    if path.is_file() and path.name in (kit.PARTICIPANT_FILE, "tasks.json", ANSWERS, "interop.json", "interop.md"):
        raise SetupError(f"{path} is only a part of a kit or an event; name its folder, {path.parent}")
    if path.is_file() and path.suffix.lower() in (".vcon", ".json"):
        raise SetupError(f"{path} is one file; a team with only files takes part with their folder")
