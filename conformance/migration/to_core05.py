"""From core-04 to core-05, by the draft's appendix A.1."""

from conformance.migration.content import is_unattached
from conformance.migration.editor import Node, indices
from conformance.migration.events import convert_histories, convert_transfer
from conformance.migration.extensions import declare_extensions_in_use
from conformance.migration.sessions import REMOVED_TYPES, Sessions
from conformance.migration.to_core04 import CALLS


def upgrade_to_core05(root: Node, is_labelled: bool) -> None:
    """With `is_labelled`, the document said 0.5.0 already, so its sessions are taken to be complete."""
    root.rename("redacted", "redacted_from")
    root.rename("amended", "amended_from")
    declare_extensions_in_use(root)
    for name in ("sessions", "events"):
        if name in root.members and not isinstance(root.get(name), list) and not is_labelled:
            root.drop(name, "0.5.0 gives this name a meaning of its own")

    sessions = Sessions(root)
    dialogs = sessions.dialogs
    starts = {index: dialog.get("start") for index, dialog in dialogs.items()}
    removed = {index: dialog.get("type") for index, dialog in dialogs.items() if dialog.get("type") in REMOVED_TYPES}
    # A bare placeholder has no time, party or call to make an event of.
    transfers = [index for index, kind in removed.items() if kind == "transfer" and len(dialogs[index].members) > 1]
    calls = set(indices([dialogs[index].get(role) for index in transfers for role in CALLS]))
    is_complete = is_labelled and bool(root.array("sessions"))
    for index, kind in removed.items():
        if kind == "recording-set":
            sessions.replace_set(index)
    listed = set(indices([session.get("dialog") for session in root.children("sessions")]))
    for index, dialog in dialogs.items():
        if index in removed:
            continue
        dialog.drop("recording_set", "the session of the set lists its recordings")
        alone = index in calls or "party_history" in dialog.members
        if alone or "originator" in dialog.members or (dialog.members and index not in listed and not is_complete):
            sessions.place(index, alone)
    convert_histories(sessions)
    for index in transfers:
        convert_transfer(sessions, index, starts)
    for index, kind in removed.items():
        dialog = dialogs[index]
        dialog.drop("type", f"a {kind} is no longer a dialog; the empty object keeps the other indices")
        for name in list(dialog.members):
            dialog.drop(name, f"0.5.0 has no place for this parameter of a {kind}")
    whole = sessions.close(is_needed=any(map(is_unattached, root.children("attachments"))))
    _repoint(root, {index: home for index, home in sessions.homes.items() if index in removed}, whole)


def _repoint(root: Node, replaced: dict[int, int], whole: int | None) -> None:
    """`replaced` has the session that stands for each dialog that is now empty."""
    for array, name in (("attachments", "session"), ("analysis", "sessions")):
        for node in root.children(array):
            homes = indices([replaced.get(index) for index in indices(node.get("dialog"))])
            if node.get(name) is not None:
                continue
            if homes:
                node.put(name, homes if len(homes) > 1 else homes[0], "the session that took its dialog's place")
            elif array == "attachments" and is_unattached(node) and whole is not None:
                node.put(name, whole, "the session for the whole vCon, as the attachment names no dialog")
