"""Parties and their history in a dialog."""

from conformance.documents.inspection import Inspection
from conformance.documents.relations import relation
from conformance.drafts.model import JsonObject, ObjectType


@relation("party", has="name", lacks="validation")
def name_is_validated(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if value["name"] != "anonymous":
        message = 'say how the name was checked; write "none" if it was not'
        doc.report("party.validation.recommended", f"{at}/validation", message)


@relation("party_history", has="event", lacks="button")
def key_event_has_button(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if value["event"] in ("keydown", "keyup"):
        doc.report("party_history.button.required", f"{at}/button", f"add the button of this {value['event']} event")
