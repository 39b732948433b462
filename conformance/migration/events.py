"""The Events that 0.5.0 makes of party histories and transfers."""

from typing import Any

from conformance.drafts.model import JsonObject
from conformance.migration.editor import Node, Note, indices, is_empty
from conformance.migration.exact import write
from conformance.migration.sessions import Sessions, earliest
from conformance.migration.to_core04 import CALLS
from conformance.util.dates import instant

_PARTY_EVENTS = ("join", "drop", "hold", "unhold", "mute", "unmute")
_ROLES = {"transferor": "party", "transferee": "transferee", "transfer_target": "transfer_target"}


def convert_histories(sessions: Sessions) -> None:
    """Makes an event of each entry. One that several dialogs repeat becomes one event in all their sessions."""
    made: dict[str, tuple[int, dict[int, None]]] = {}
    root = sessions.root
    for index, home in sessions.homes.items():
        dialog = sessions.dialogs[index]
        entries = dialog.elements("party_history")
        for entry in entries.values():
            entry.rename("event", "type")
            for name in ("event", "sessions", "dialog"):
                if not is_empty(entry.get(name)):
                    entry.refuse("type" if name == "event" else name, "would get another meaning on an event")
                entry.drop(name, "empty, and an event gives this name a meaning of its own")
            if entry.get("type") in _PARTY_EVENTS and isinstance(entry.get("button"), str):
                entry.drop("button", "only a key event has a button")
            text = write(dict(sorted(entry.members.items())))
            if text not in made:
                made[text] = root.append("events", entry.members, "an event in its dialog's session"), {}
            position, homes = made[text]
            homes[home] = None
            root.notes.append(Note("renamed", entry.at, f"now /events/{position}", f"/events/{position}"))
        if entries and len(entries) == len(dialog.array("party_history")):
            del dialog.members["party_history"]
        dialog.drop("party_history", "nothing else here can become an event")
    for position, homes in made.values():
        root.members["events"][position]["sessions"] = list(homes) if len(homes) > 1 else next(iter(homes))


def convert_transfer(sessions: Sessions, index: int, starts: dict[int, Any]) -> Node:
    """Makes one or two events of a transfer, and returns the last. `starts` has the start of each dialog."""
    root, transfer = sessions.root, sessions.dialogs[index]
    roles = [role for role in CALLS if role == "original" or transfer.get(role) is not None]
    call_starts = {role: earliest(starts.get(call) for call in indices(transfer.get(role))) for role in CALLS}
    opened, closed = _times(transfer.get("start"), call_starts)
    calls = {role: _session_of(sessions, transfer, role) for role in roles}
    sessions.homes[index] = calls["original"]
    consulted, completed = "consultation" in calls, "target_dialog" in calls

    shared: JsonObject = {"sessions": calls["original"]}
    for old, new in _ROLES.items():
        if transfer.get(old) is not None:
            shared[new] = transfer.get(old)
        elif old != "transfer_target" or consulted or completed:
            shared[new] = root.append("parties", {}, f"an empty party for the unknown {old} of {transfer.at}")
    if consulted:
        shared["consultation"] = calls["consultation"]
    events = [("consultation-start", opened, shared)] if consulted else []
    if completed:
        kind = "consultative-transfer" if consulted else "blind-transfer"
        events.append((kind, closed, shared | {"target_session": calls["target_dialog"]}))
    else:
        events.append(("transfer-abandoned", closed, shared))

    reason = f"{transfer.at} has {'a' if consulted else 'no'} consultation and {'a' if completed else 'no'} target call"
    for kind, time, members in events:
        body = {"type": kind} | ({} if time is None else {"time": time}) | members
        event = Node(f"/events/{root.append('events', body, f'{kind}, because {reason}')}", body, root.notes)
        if time != transfer.get("start"):
            event.note("inferred", "time", "the start of one of the transfer's calls")
    for old, new in _ROLES.items():
        if transfer.get(old) is not None:
            transfer.move(old, event, new)
    if transfer.get("start") is not None:
        transfer.note("renamed", "start", "now the time of an event", transfer.members.pop("start"))
    return event


def _times(own: Any, starts: dict[str, Any]) -> tuple[Any, Any]:
    """When the consultation began and when the transfer ended. The old format had one time at most for both."""
    if own is not None and (instant(own) is None or starts["consultation"] is None):
        return own, own
    opened = earliest((own, starts["consultation"])) or starts["target_dialog"] or starts["original"]
    if own is not None and own != opened:
        return opened, own
    known = [time for time in (opened, starts["consultation"], starts["target_dialog"]) if time]
    return opened, max(known, key=lambda time: instant(time) or 0, default=None)


def _session_of(sessions: Sessions, transfer: Node, role: str) -> int:
    calls = [call for call in indices(transfer.get(role)) if call in sessions.homes]
    if not calls:
        transfer.drop(role, "it names no call of this vCon")
        return sessions.add({}, f"an empty session for the unknown {role} call of {transfer.at}")
    home = sessions.homes[calls[0]]
    if len(calls) > 1:
        home = sessions.add({"dialog": calls}, f"a session for the dialogs of {transfer.pointer(role)}")
    transfer.note("renamed", role, f"now reached through /sessions/{home}", transfer.members.pop(role))
    return home
