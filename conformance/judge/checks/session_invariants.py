"""What every migration from 0.4.0 to 0.5.0 has to keep, however it arranges the sessions. See docs/operations.md."""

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


class BrokenInvariant(NamedTuple):
    # In the output.
    pointer: str
    # A key of judge.wording, and the type of dialog that its words name.
    code: str
    type: str = ""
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

    def broken(self) -> Iterator[BrokenInvariant]:
        for index, old in self.old.items():
            new, homes = self.new.get(index, {}), self._homes(index)
            if old.get("type") in REMOVED_TYPES:
                if new.get("type") == old["type"]:
                    continue
                if new:
                    yield BrokenInvariant(f"/dialog/{index}", "sessions.no-placeholder", old["type"])
            if old.get("type") == "transfer":
                yield from self._transfer(old)
            elif old.get("type") == "recording-set" and not homes and _indices(old.get("recordings")):
                yield BrokenInvariant("/sessions", "sessions.recording-set")
            elif old and not homes and old.get("type") != "recording-set":
                yield BrokenInvariant("/sessions", "sessions.dialog-left-out")
            elif homes:
                yield from self._parties(index, old, new, homes)
                if "party_history" not in new:
                    yield from self._history(old, homes)

    def _homes(self, index: int) -> set[int]:
        """The sessions that list a dialog, or all the recordings of a set."""
        old = self.old.get(index, {})
        wanted = set(_indices(old.get("recordings"))) if old.get("type") == "recording-set" else {index}
        return {home for home, session in self.sessions.items() if wanted <= set(_indices(session.get("dialog")))}

    def _parties(self, index: int, old: JsonObject, new: JsonObject, homes: set[int]) -> Iterator[BrokenInvariant]:
        kind, former, originator = old.get("type"), set(_indices(old.get("parties"))), _originator(old)
        sessions = [self.sessions[home] for home in homes]
        if kind in ONE_CONTRIBUTOR and former:
            if _indices(new.get("parties")) != originator:
                yield BrokenInvariant(f"/dialog/{index}/parties", "sessions.parties-kept", kind)
            wanted = former if kind == "text" else former - set(originator)
            if not any(wanted <= set(_indices(session.get("parties"))) for session in sessions):
                yield BrokenInvariant("/sessions", "sessions.parties-lost", kind)
        elif "originator" in old and "originator" not in new:
            holders = [*sessions, new] if kind in ONE_CONTRIBUTOR else sessions
            if all(_originator(holder) != originator for holder in holders):
                # One session for all dialogs is allowed, and it can name only one originator.
                severity: Severity = "error" if len(self._originators) == 1 else "warning"
                yield BrokenInvariant("/sessions", "sessions.originator", severity=severity)

    @cached_property
    def _originators(self) -> set[int]:
        return {party for dialog in self.old.values() for party in _originator(dialog)}

    def _history(self, old: JsonObject, homes: set[int]) -> Iterator[BrokenInvariant]:
        for entry in objects(old, "party_history").values():
            matches = [event for event in self.events if _tells(event, entry)]
            if not matches:
                yield BrokenInvariant("/events", "events.history")
            elif all(homes.isdisjoint(_indices(event.get("sessions"))) for event in matches):
                yield BrokenInvariant("/events", "events.history-session")

    def _transfer(self, old: JsonObject) -> Iterator[BrokenInvariant]:
        events = [event for event in self.events if event.get("type") in _TRANSFER_EVENTS]
        transfers = sum(dialog.get("type") == "transfer" for dialog in self.old.values())
        if not events:
            # An event needs a time, and a migration may decline to invent one.
            severity: Severity = "error" if old.get("start") else "warning"
            if len(old) > 1:
                yield BrokenInvariant("/events", "events.no-transfer", severity=severity)
            return
        if len(events) > 2 * transfers:
            yield BrokenInvariant("/events", "events.too-many")
        roles = {new: old[name] for name, new in _ROLES.items() if _indices(old.get(name))}
        own = [e for e in events if all(_indices(e.get(name)) == _indices(party) for name, party in roles.items())]
        if not own:
            yield BrokenInvariant("/events", "events.transfer-parties")
        elif not all(self._is_reached(old.get(name), own, new) for name, new in _CALLS.items()):
            yield BrokenInvariant("/events", "events.transfer-sessions")

    def _is_reached(self, call: Any, events: list[JsonObject], name: str) -> bool:
        reached = {session for event in events for session in _indices(event.get(name))}
        for index in _indices(call):
            # A placeholder may as well become an empty session, and a dialog in no session is a fault of its own.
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
