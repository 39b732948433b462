"""The Sessions that 0.5.0 makes of dialogs."""

from collections.abc import Hashable, Iterable
from typing import Any

from conformance.drafts.model import JsonObject
from conformance.drafts.revisions.core04.objects import DIALOG
from conformance.migration.editor import Node, as_index, flattened, indices, is_understood
from conformance.util.dates import instant

REMOVED_TYPES = ("transfer", "recording-set")
_ONE_CONTRIBUTOR = ("text", "incomplete")


def earliest(dates: Iterable[Any]) -> Any:
    return min((date for date in dates if instant(date) is not None), key=lambda date: instant(date) or 0, default=None)


def _originator(dialog: Node) -> int | None:
    return next(iter(indices([dialog.get("originator"), dialog.get("parties")])), None)


class Sessions:
    def __init__(self, root: Node) -> None:
        self.root = root
        self.dialogs = root.elements("dialog")
        # The index of the session that stands for a dialog.
        self.homes: dict[int, int] = {}
        self._made: dict[int, Node] = {}
        self._shared: dict[Hashable, int] = {}

    def add(self, members: JsonObject, message: str) -> int:
        index = self.root.append("sessions", members, message)
        self._made[index] = Node(f"/sessions/{index}", members, self.root.notes)
        return index

    def replace_set(self, index: int) -> Node:
        recording_set = self.dialogs[index]
        self.homes[index] = self.add({}, f"a session in place of the recording-set {recording_set.at}")
        session = self._made[self.homes[index]]
        if (parties := recording_set.get("parties")) is not None and _holds_only_indices(parties):
            recording_set.put("parties", indices(parties), "a session has a flat list of parties", "renamed")
        for name in ("start", "duration", "parties", "originator", "session_id"):
            if recording_set.get(name) is not None and not (name == "session_id" and recording_set.array(name)):
                recording_set.move(name, session, name)
        recording_set.move("recordings", session, "dialog")
        return session

    def place(self, index: int, alone: bool) -> None:
        """Puts a dialog in a session: its own if `alone`, or else one that dialogs of the same parties share."""
        dialog = self.dialogs[index]
        parties, originator = dialog.get("parties"), _originator(dialog)
        is_text = dialog.get("type") == "text"
        known = len(self.root.array("parties"))
        parties = [party for party in indices([parties, originator if is_text else None]) if party < known]
        # Let texts share a session whoever sent them, since each keeps its own sender.
        key = index if alone else (frozenset(parties), "text" if is_text else originator)
        if key not in self._shared:
            members: JsonObject = {"parties": parties} if parties else {}
            if originator is not None and originator < known and parties[:1] != [originator]:
                members["originator"] = originator
            message = f"a session for {dialog.at}, with its parties taken as the receivers"
            self._shared[key] = self.add(members | {"dialog": []}, message)
        home = self.homes[index] = self._shared[key]
        self._made[home].members["dialog"].append(index)
        if dialog.get("type") in _ONE_CONTRIBUTOR and originator is not None:
            _keep_only(dialog, originator, home)
        if (named := as_index(dialog.get("originator"))) is None or named >= known:
            dialog.drop("originator", "it names no party, and a dialog no longer has an originator")
        else:
            holder = "parties" if is_text else f"/sessions/{home}"
            dialog.note("renamed", "originator", f"now told by {holder}", dialog.members.pop("originator"))

    def close(self, is_needed: bool) -> int | None:
        """Dates the new sessions, and returns the one that lists every dialog if there is to be one."""
        for index in self._shared.values():
            self._date(self._made[index])
        surviving = [index for index, dialog in self.dialogs.items() if dialog.members]
        made = list(self._made.values())
        if len(made) < len(self.root.array("sessions")) or not (self.root.array("dialog") or is_needed):
            return None
        if len(made) == 1 and sorted(indices(made[0].get("dialog"))) == surviving:
            return 0
        parties = indices([[session.get("originator"), session.get("parties")] for session in made])
        children = [{"session": index, "type": "child"} for index in self._made]
        members = {"parties": parties, "sessions": children, "dialog": surviving}
        whole = self.add({name: value for name, value in members.items() if value}, "a session for the whole vCon")
        self._date(self._made[whole])
        return whole

    def _date(self, session: Node) -> None:
        starts = [self.dialogs[index].get("start") for index in session.array("dialog")]
        # Give no start if one is unreadable, since a start that is too late would put content outside the session.
        if all(start is None or instant(start) is not None for start in starts) and (start := earliest(starts)):
            session.put("start", start, "the earliest start of its dialogs")


def _holds_only_indices(parties: Any) -> bool:
    return all(leaf is None or as_index(leaf) is not None for leaf in flattened(parties))


def _keep_only(dialog: Node, originator: int, home: int) -> None:
    parties, ids = dialog.get("parties"), dialog.get("session_id")
    if not _holds_only_indices(parties):
        dialog.note("unresolved", "parties", "kept whole, as it holds something other than party indices")
    elif [as_index(leaf) for leaf in flattened(parties)] != [originator]:
        dialog.put("parties", [originator], f"only the originator; the others are in /sessions/{home}", "renamed")
        if isinstance(ids, list) and is_understood(ids, DIALOG.parameters["session_id"]):
            own = _id_of(originator, parties, ids)
            if own is None:
                dialog.drop("session_id", "these are the ids of parties that the dialog no longer lists")
            else:
                dialog.put("session_id", [own], "only the originator's id is left, to match parties", "dropped")


def _id_of(party: int, parties: Any, ids: Any) -> Any:
    if not isinstance(ids, list):
        return ids if party in indices(parties) else None
    pairs = zip(parties if isinstance(parties, list) else [parties], ids, strict=False)
    return next((own for channel, entry in pairs if (own := _id_of(party, channel, entry)) is not None), None)
