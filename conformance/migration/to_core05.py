"""From core-04 to core-05, by the draft's appendix A.1."""

from conformance.drafts.model import ObjectType
from conformance.drafts.registry import description
from conformance.drafts.revisions import CORE_05
from conformance.drafts.revisions.core04.objects import DIALOG
from conformance.migration.content import is_unattached
from conformance.migration.editor import Journey, Node, indices, is_empty, is_understood
from conformance.migration.events import convert_histories, convert_transfer
from conformance.migration.extensions import declare_extensions_in_use
from conformance.migration.sessions import REMOVED_TYPES, Sessions
from conformance.migration.to_core04 import CALLS


def upgrade_to_core05(root: Node, journey: Journey) -> None:
    declare_extensions_in_use(root)
    sessions = Sessions(root)
    dialogs = sessions.dialogs
    for dialog in dialogs.values():
        _refuse_unless_convertible(dialog)
    starts = {index: dialog.get("start") for index, dialog in dialogs.items()}
    removed = {index: dialog.get("type") for index, dialog in dialogs.items() if dialog.get("type") in REMOVED_TYPES}
    # Leave out a transfer with only a type, which has no time, party or call to make an event of.
    transfers = [index for index, kind in removed.items() if kind == "transfer" and len(dialogs[index].members) > 1]
    calls = set(indices([dialogs[index].get(role) for index in transfers for role in CALLS]))
    # A document that had the new label and has sessions is taken to have all that it needs.
    is_complete = journey.is_from(CORE_05) and bool(root.array("sessions"))
    heirs = {index: sessions.replace_set(index) for index, kind in removed.items() if kind == "recording-set"}
    listed = set(indices([session.get("dialog") for session in root.children("sessions")]))
    for index, dialog in dialogs.items():
        if index in removed:
            continue
        dialog.drop("recording_set", "the session of the set lists its recordings")
        alone = index in calls or "party_history" in dialog.members
        if alone or "originator" in dialog.members or (dialog.members and index not in listed and not is_complete):
            sessions.place(index, alone)
    convert_histories(sessions)
    heirs |= {index: convert_transfer(sessions, index, starts) for index in transfers}
    for index, kind in removed.items():
        dialogs[index].drop("type", f"a {kind} is no longer a dialog; the empty object keeps the other indices")
        if index in heirs:
            owner = description(CORE_05).objects["event" if kind == "transfer" else "session"]
            _hand_down(dialogs[index], heirs[index], owner)
    whole = sessions.close(is_needed=any(map(is_unattached, root.children("attachments"))))
    _repoint(root, {index: home for index, home in sessions.homes.items() if index in removed}, whole)


def _refuse_unless_convertible(dialog: Node) -> None:
    """Checks the parameters that become something else, since one that is not understood would be lost."""
    for name in ("originator", "recording_set", *(CALLS if dialog.get("type") == "transfer" else ())):
        if name in dialog.members and not is_understood(dialog.get(name), DIALOG.parameters[name]):
            dialog.refuse(name, "is not an index, so it cannot be converted")
    entries = dialog.array("party_history")
    are_objects = bool(entries) and all(isinstance(entry, dict) or is_empty(entry) for entry in entries)
    if not are_objects and not is_empty(dialog.get("party_history")):
        dialog.refuse("party_history", "is not an array of objects, so it cannot become events")


def _hand_down(dialog: Node, heir: Node, owner: ObjectType) -> None:
    """Empties a dialog that became a session or an event. Content, and what core does not define, go with it."""
    for name, value in list(dialog.members.items()):
        parameter = None if name in ("body", "url") else DIALOG.parameters.get(name)
        if is_empty(value) or (parameter and is_understood(value, parameter)):
            dialog.drop(name, f"the {owner.name} that takes this dialog's place has no such parameter")
        elif name in owner.parameters:
            dialog.refuse(name, f"would get another meaning on the {owner.name} that takes this dialog's place")
        else:
            dialog.move(name, heir, name)


def _repoint(root: Node, replaced: dict[int, int], whole: int | None) -> None:
    """Makes attachments and analyses name sessions. `replaced` has the session for each emptied dialog."""
    for array, name in (("attachments", "session"), ("analysis", "sessions")):
        for node in root.children(array):
            homes = indices([replaced.get(index) for index in indices(node.get("dialog"))])
            if node.get(name) is not None:
                continue
            if homes:
                node.put(name, homes if len(homes) > 1 else homes[0], "the session that took its dialog's place")
            elif array == "attachments" and is_unattached(node) and whole is not None:
                node.put(name, whole, "the session for the whole vCon, as the attachment names no dialog")
