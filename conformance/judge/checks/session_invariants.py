"""What every migration from 0.4.0 to 0.5.0 has to keep, however it arranges the sessions. docs/migrate.md lists it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from conformance.documents.opaque import identical
from conformance.drafts.model import JsonObject, Severity
from conformance.util.dates import instant

REMOVED_TYPES = ("transfer", "recording-set")
ONE_CONTRIBUTOR = ("text", "incomplete")

_TRANSFER_EVENTS = ("consultation-start", "consultative-transfer", "blind-transfer", "transfer-abandoned")
_ROLES = {"transferor": "party", "transferee": "transferee", "transfer_target": "transfer_target"}
_CALLS = {"original": "sessions", "consultation": "consultation", "target_dialog": "target_session"}


class Breach(NamedTuple):
    # In the output.
    pointer: str
    # The same for every breach with one cause.
    message: str
    severity: Severity = "error"


def objects(document: JsonObject, name: str) -> dict[int, JsonObject]:
    array = document.get(name)
    return {index: each for index, each in enumerate(array) if type(each) is dict} if type(array) is list else {}


def _indices(value: Any) -> list[int]:
    if type(value) is list:
        return [index for element in value for index in _indices(element)]
    return [int(value)] if type(value) in (int, float) and 0 <= value < 2**53 else []


def _originator(holder: JsonObject) -> list[int]:
    return _indices([holder.get("originator"), holder.get("parties")])[:1]


class Invariants:
    """For two documents whose dialogs are at the same indices. What is still in its old form is passed over."""

    def __init__(self, before: JsonObject, after: JsonObject) -> None:
        self.old, self.new = objects(before, "dialog"), objects(after, "dialog")
        self.sessions, self.events = objects(after, "sessions"), objects(after, "events").values()

    def breaches(self) -> Iterator[Breach]:
        for index, old in self.old.items():
            new, homes = self.new.get(index, {}), self._homes(index)
            if old.get("type") in REMOVED_TYPES:
                if new.get("type") == old["type"]:
                    continue
                if new:
                    yield Breach(f"/dialog/{index}", f"does not leave an empty dialog in place of a {old['type']}")
            if old.get("type") == "transfer":
                yield from self._transfer(old)
            elif old.get("type") == "recording-set" and not homes and _indices(old.get("recordings")):
                yield Breach("/sessions", "makes no session that lists the recordings of a recording-set")
            elif old and not homes and old.get("type") != "recording-set":
                yield Breach("/sessions", "leaves a dialog out of every session")
            elif homes:
                yield from self._parties(index, old, new, homes)
                if "party_history" not in new:
                    yield from self._history(old, homes)

    def _homes(self, index: int) -> set[int]:
        """The sessions that list a dialog, or all the recordings of a set."""
        old = self.old.get(index, {})
        wanted = set(_indices(old.get("recordings"))) if old.get("type") == "recording-set" else {index}
        return {home for home, session in self.sessions.items() if wanted <= set(_indices(session.get("dialog")))}

    def _parties(self, index: int, old: JsonObject, new: JsonObject, homes: set[int]) -> Iterator[Breach]:
        kind, former, originator = old.get("type"), set(_indices(old.get("parties"))), _originator(old)
        sessions = [self.sessions[home] for home in homes]
        if kind in ONE_CONTRIBUTOR and former:
            if _indices(new.get("parties")) != originator:
                yield Breach(
                    f"/dialog/{index}/parties", f"does not reduce the parties of {kind} dialogs to the originator"
                )
            wanted = former if kind == "text" else former - set(originator)
            if not any(wanted <= set(_indices(session.get("parties"))) for session in sessions):
                yield Breach("/sessions", f"does not put the former parties of {kind} dialogs on their session")
        elif "originator" in old and "originator" not in new:
            holders = [*sessions, new] if kind in ONE_CONTRIBUTOR else sessions
            if all(_originator(holder) != originator for holder in holders):
                # One session for all dialogs is allowed, and it can name only one originator.
                severity: Severity = "error" if len(self._originators) == 1 else "warning"
                yield Breach("/sessions", "does not move a dialog's originator to its session", severity)

    @cached_property
    def _originators(self) -> set[int]:
        return {party for dialog in self.old.values() for party in _originator(dialog)}

    def _history(self, old: JsonObject, homes: set[int]) -> Iterator[Breach]:
        for entry in objects(old, "party_history").values():
            matches = [event for event in self.events if _tells(event, entry)]
            if not matches:
                yield Breach("/events", "makes no event with the type, time, party and button of a party_history entry")
            elif all(homes.isdisjoint(_indices(event.get("sessions"))) for event in matches):
                yield Breach("/events", "does not tie the event of a party_history entry to a session of its dialog")

    def _transfer(self, old: JsonObject) -> Iterator[Breach]:
        events = [event for event in self.events if event.get("type") in _TRANSFER_EVENTS]
        transfers = sum(dialog.get("type") == "transfer" for dialog in self.old.values())
        if not events:
            # An event needs a time, and a migration may decline to invent one.
            severity: Severity = "error" if old.get("start") else "warning"
            if len(old) > 1:
                yield Breach("/events", "makes no transfer event of a transfer dialog", severity)
            return
        if len(events) > 2 * transfers:
            yield Breach("/events", "makes more than two events of one transfer dialog")
        roles = {new: old[name] for name, new in _ROLES.items() if _indices(old.get(name))}
        own = [e for e in events if all(_indices(e.get(name)) == _indices(party) for name, party in roles.items())]
        if not own:
            yield Breach("/events", "does not keep the transferor, transferee and target of a transfer")
        elif not all(self._is_reached(old.get(name), own, new) for name, new in _CALLS.items()):
            yield Breach("/events", "does not lead from a transfer event to the sessions of the transfer's calls")

    def _is_reached(self, call: Any, events: list[JsonObject], name: str) -> bool:
        reached = {session for event in events for session in _indices(event.get(name))}
        for index in _indices(call):
            # A placeholder may as well become an empty session, and a dialog in no session is a breach of its own.
            is_placeholder = self.old.get(index, {}).keys() <= {"type"}
            if (homes := self._homes(index)) and not is_placeholder and homes.isdisjoint(reached):
                return False
        return True


def _tells(event: JsonObject, entry: JsonObject) -> bool:
    is_key = entry.get("event") in ("keydown", "keyup")
    return (
        # An event that still says `event` has a legacy name, which is reported as that.
        event.get("type", event.get("event")) == entry.get("event")
        and instant(event.get("time")) == instant(entry.get("time"))
        and identical(event.get("party"), entry.get("party"))
        and (not is_key or event.get("button") == entry.get("button"))
    )
