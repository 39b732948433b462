"""Sessions, and what attachments and analyses are tied to."""

from conformance.documents.inspection import Inspection
from conformance.documents.relations import relation
from conformance.drafts.model import JsonObject, ObjectType


@relation("vcon", rule="vcon.sessions.required")
def has_a_session(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if not doc.sizes["sessions"] and any(
        type(value.get(name)) is list and value[name] for name in ("dialog", "events")
    ):
        doc.report("vcon.sessions.required", "/sessions", "dialogs and events need a session; add one that lists them")


@relation("vcon", has="sessions dialog")
def lists_each_dialog(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    sessions, dialogs = value["sessions"], value["dialog"]
    if type(sessions) is not list or type(dialogs) is not list or not sessions:
        return
    listed: set[object] = set()
    for session in sessions:
        indices = session.get("dialog") or [] if type(session) is dict else None
        # Give up at a malformed list, which has its own finding and may be meant to hold any dialog.
        if type(indices) is not list or not all(type(index) in (int, float) and index >= 0 for index in indices):
            return
        listed.update(indices)
    for index, dialog in enumerate(dialogs):
        if index not in listed and dialog and type(dialog) is dict:
            doc.report("dialog.session.recommended", f"/dialog/{index}", f"add {index} to the dialog of a session")


@relation("attachment", lacks="dialog session", rule="attachment.scope.required")
def attachment_has_a_scope(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    doc.report("attachment.scope.required", f"{at}/dialog", "add the dialog or the session that this belongs to")


@relation("analysis", lacks="dialog sessions attachment analysis", rule="analysis.input.recommended")
def analysis_names_its_input(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    message = "name the input with dialog, sessions, attachment or analysis, unless it lay outside the vCon"
    doc.report("analysis.input.recommended", f"{at}/dialog", message)


@relation("analysis", has="analysis")
def analysis_is_not_its_own_input(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    inputs, own = value["analysis"], int(at.rpartition("/")[2])
    entries = {f"/{place}": index for place, index in enumerate(inputs)} if type(inputs) is list else {"": inputs}
    for step, index in entries.items():
        if type(index) is int and index == own:
            doc.report("analysis.analysis.self", f"{at}/analysis{step}", "this is the analysis itself")
