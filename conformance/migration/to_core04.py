"""From the older syntaxes, the earlier drafts of 0.4.0 and the usages of libraries, to core-04."""

import re
from itertools import takewhile
from typing import Any

from conformance.drafts.model import Choice, Presence
from conformance.drafts.registry import description
from conformance.drafts.revisions import CORE_04
from conformance.drafts.revisions.core04.objects import DIALOG
from conformance.drafts.syntaxes import uuid_groups
from conformance.migration.assumptions import assume_timezone
from conformance.migration.bodies import describe_bodies
from conformance.migration.editor import Journey, Node, as_index, flattened, indices, is_empty, is_understood
from conformance.migration.exact import plain, write
from conformance.migration.extensions import give_default_indices, has_unknown_extension, upgrade_extension_names
from conformance.migration.usages import follow_advice

CALLS = ("original", "consultation", "target_dialog")

_NIL = "0" * 32
_SESSION_HEADER = re.compile(r"\s*+([\w-]++)\s*+(?:;\s*+remote\s*+=\s*+([\w-]++)\s*+)?", re.IGNORECASE)
# What core-03 allowed on a type of dialog and core-04 does not.
_NOW_FORBIDDEN = {
    "transfer": ("session_id", "party_history", "message_id"),
    "incomplete": ("mediatype", "filename", "message_id"),
    "recording-set": ("mediatype", "filename", "message_id"),
}


def upgrade_to_core04(root: Node, journey: Journey) -> None:
    for analysis in root.children("analysis"):
        if type(plain(version := analysis.get("schema_version"))) in (int, float):
            analysis.put("schema_version", write(version), "as a string, which schema is", "renamed")
        analysis.rename("schema_version", "schema")
    upgrade_extension_names(root)
    later = takewhile(lambda revision: revision is not CORE_04, journey.target.revision.lineage())
    # A document of a later revision can give a name another meaning than core-04 does.
    draft = journey.target if any(revision.syntax == journey.label for revision in later) else description(CORE_04)
    follow_advice(root, draft)
    assume_timezone(root, draft, journey.zone)
    _upgrade_references(root)
    is_extended, dialogs = has_unknown_extension(root), root.elements("dialog")
    for dialog in dialogs.values():
        _upgrade_dialog(dialog)
        if not is_extended and _has_stray_disposition(dialog):
            _set_aside(dialog, "disposition")
    for dialog in dialogs.values():
        if dialog.get("type") == "transfer":
            _use_single_indices(root, dialogs, dialog)
    describe_bodies(root)
    give_default_indices(root, journey.target)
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
    # A dialog with content may rather have the wrong type, and one with a mimetype left has two media types.
    is_doubtful = not all(is_empty(dialog.get(name)) for name in ("body", "url", "mimetype"))
    for name in (name for name in _NOW_FORBIDDEN.get(str(dialog.get("type")), ()) if name in dialog.members):
        if is_empty(dialog.get(name)):
            dialog.drop(name, f"empty, and not allowed on the type {dialog.get('type')} since core-04")
        elif not is_doubtful and is_understood(dialog.get(name), DIALOG.parameters[name]):
            _set_aside(dialog, name)


def _has_stray_disposition(dialog: Node) -> bool:
    """Whether a dialog that took place has an outcome such as ANSWERED."""
    parameter, value = DIALOG.parameters["disposition"], dialog.get("disposition")
    if not isinstance(value, str) or (isinstance(parameter.kind, Choice) and value in parameter.kind.values):
        return False
    return parameter.presence_for(DIALOG.variant_of(dialog.members)) is Presence.DISCOURAGED


def _set_aside(dialog: Node, name: str) -> None:
    """Moves a member to `meta`, where producers keep what the draft has no place for, unless that place is taken."""
    if dialog.get("meta") is None:
        dialog.put("meta", {}, "an object for what the draft does not allow on this type of dialog")
    if isinstance(meta := dialog.get("meta"), dict) and meta.get(name, dialog.get(name)) == dialog.get(name):
        dialog.move(name, dialog.children("meta")[0], name)


def _session_ids(value: Any) -> Any:
    if isinstance(value, list):
        return [{} if element is None else _session_ids(element) for element in value]
    if not isinstance(value, str) or not (header := _SESSION_HEADER.fullmatch(value)):
        return value
    local, remote = ("".join(uuid_groups(end or _NIL) or ()) for end in header.groups())
    if not local or not remote:
        return value
    return {} if local == remote == _NIL else {"local": local, "remote": remote}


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
