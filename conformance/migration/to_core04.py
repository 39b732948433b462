"""From the older syntaxes, the earlier drafts of 0.4.0 and the habits of libraries, to core-04."""

import re
from typing import Any

from conformance.drafts.revisions.core04.objects import DIALOG
from conformance.drafts.syntaxes import is_date, uuid_groups
from conformance.migration.content import describe_bodies
from conformance.migration.editor import Journey, Node, as_index, flattened, indices, is_understood
from conformance.migration.exact import plain, write
from conformance.migration.extensions import has_unknown_extension, upgrade_extension_names

CALLS = ("original", "consultation", "target_dialog")

_NIL = "0" * 32
_SESSION_HEADER = re.compile(r"\s*+([\w-]++)\s*+(?:;\s*+remote\s*+=\s*+([\w-]++)\s*+)?", re.IGNORECASE)
_LOOSE_DATE = re.compile(r"(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d:\d\d(?:\.\d++)?) ?(?:[Zz]|UTC|([+-]\d\d):?(\d\d))")
_KEY_EVENTS = {"dtmfdown": "keydown", "dtmfup": "keyup"}
# What core-03 allowed on a type of dialog and core-04 does not.
_NOW_FORBIDDEN = {
    "transfer": ("session_id", "party_history", "message_id"),
    "incomplete": ("mediatype", "filename", "message_id"),
    "recording-set": ("mediatype", "filename", "message_id"),
}


def upgrade_to_core04(root: Node, journey: Journey) -> None:
    _upgrade_references(root)
    for attachment in root.children("attachments"):
        _respell_date(attachment, "start")
    for analysis in root.children("analysis"):
        if type(plain(version := analysis.get("schema_version"))) in (int, float):
            analysis.put("schema_version", write(version), "as a string, which schema is", "renamed")
        analysis.rename("schema_version", "schema")
    upgrade_extension_names(root)
    is_extended, dialogs = has_unknown_extension(root), root.elements("dialog")
    for dialog in dialogs.values():
        if dialog.get("type") in ("audio", "video") and not is_extended:
            dialog.put("type", "recording", "recording, the type for audio and video")
        _upgrade_dialog(dialog)
    for dialog in dialogs.values():
        if dialog.get("type") == "transfer":
            _use_single_indices(root, dialogs, dialog)
    describe_bodies(root)
    for name in ("created_at", "updated_at"):
        _respell_date(root, name)
    if not journey.target.traits.has_sessions:
        _fill_unknown_calls(root)


def _fill_unknown_calls(root: Node) -> None:
    """Replaces -1 and `{}` as calls of a transfer. A revision with sessions has empty sessions for these."""
    dialogs = root.elements("dialog")
    for transfer in (dialog for dialog in dialogs.values() if dialog.get("type") == "transfer"):
        for role in CALLS:
            if transfer.get(role) == -1:
                transfer.drop(role, "-1 stood for a call that is not known")
        for index in indices(transfer.get("original")):
            if index in dialogs and not dialogs[index].members:
                dialogs[index].put("type", "recording", "recording, the placeholder for a call that was set up")


def _upgrade_references(root: Node) -> None:
    for name in ("redacted", "amended", "group"):
        if root.get(name) in (None, {}, []):
            root.drop(name, "empty, so it refers to nothing")
    if "group" in root.members:
        root.note("unresolved", "group", "no later syntax has groups; it is kept as an unknown parameter")
    for reference in root.children("redacted", "amended", "redacted_from", "amended_from"):
        if "body" in reference.members:
            message = "the prior version cannot be inline any more; it is kept, but publish it and give url instead"
            reference.note("unresolved", "body", message)


def _upgrade_dialog(dialog: Node) -> None:
    if "interaction" in dialog.members:
        dialog.note("unresolved", "interaction", "kept, as it may mean interaction_type or interaction_id")
    if dialog.get("session_id") is not None:
        ids = _session_ids(dialog.get("session_id"))
        dialog.put("session_id", ids, "read as an RFC 7989 header, in which the first UUID is the local one")
    for name in _NOW_FORBIDDEN.get(str(dialog.get("type")), ()):
        if is_understood(dialog.get(name), DIALOG.parameters[name]):
            dialog.drop(name, f"not allowed on the type {dialog.get('type')} since core-04")
    _respell_date(dialog, "start")
    for entry in dialog.children("party_history"):
        if event := _KEY_EVENTS.get(str(entry.get("event"))):
            entry.put("event", event, f"now {event}", "renamed")
        _respell_date(entry, "time")


def _session_ids(value: Any) -> Any:
    if isinstance(value, list):
        return [{} if element is None else _session_ids(element) for element in value]
    if not isinstance(value, str) or not (header := _SESSION_HEADER.fullmatch(value)):
        return value
    local, remote = ("".join(uuid_groups(end or _NIL) or ()) for end in header.groups())
    if not local or not remote:
        return value
    return {} if local == remote == _NIL else {"local": local, "remote": remote}


def _respell_date(node: Node, name: str) -> None:
    value = node.get(name)
    if isinstance(value, str) and (parts := _LOOSE_DATE.fullmatch(value)):
        date = f"{parts[1]}T{parts[2]}{f'{parts[3]}:{parts[4]}' if parts[3] else 'Z'}"
        if is_date(date):
            node.put(name, date, "the same instant, spelt as RFC 3339 asks", "renamed")


def _use_single_indices(root: Node, dialogs: dict[int, Node], transfer: Node) -> None:
    for role in ("transfer_target", *CALLS):
        listed = transfer.get(role)
        if listed == []:
            transfer.drop(role, "an empty array names nothing")
        elif isinstance(listed, list) and len(leaves := flattened(listed)) == 1:
            transfer.put(role, leaves[0], "one index, no longer in an array", "renamed")
        elif isinstance(listed, list) and role in CALLS:
            calls = [dialogs.get(index) if index is not None else None for index in map(as_index, listed)]
            if all(call and call.get("type") == "recording" for call in calls):
                gathered = {"type": "recording-set", "recordings": listed}
                index = root.append("dialog", gathered, f"a recording-set for the recordings {write(listed)}")
                transfer.put(role, index, "the recording-set of these recordings")
