"""A dialog's parties, and the calls of a transfer."""

from conformance.documents.inspection import Inspection
from conformance.documents.relations import relation
from conformance.drafts.model import JsonObject, ObjectType
from conformance.validator.parameters import points_at_placeholder


def party_indices(dialog: JsonObject) -> list[int]:
    """Every index in a dialog's `parties`, in order, whatever its shape."""
    parties = dialog.get("parties")
    channels = parties if type(parties) is list else [parties]
    mixes = (channel if type(channel) is list else [channel] for channel in channels)
    return [index for mix in mixes for index in mix if type(index) is int]


@relation(
    "dialog", has="parties", on="recording-set text incomplete", when="type({parties}) is list and None in {parties}"
)
def only_recordings_have_channels(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    for index, party in enumerate(value["parties"]):
        if party is None:
            doc.report("dialog.parties.null", f"{at}/parties/{index}", "only a recording has unused channels")


@relation("dialog", has="parties", on="text incomplete", rule="dialog.parties.single")
def has_one_sender(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if len(party_indices(value)) > 1:
        doc.report("dialog.parties.single", f"{at}/parties", "list only the sender here, and receivers on the session")


@relation("dialog", "session", has="originator parties")
def originator_adds_something(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if type(value["originator"]) is int and party_indices(value)[:1] == [value["originator"]]:
        message = "the first party is the originator already"
        doc.report(f"{owner.name}.originator.redundant", f"{at}/originator", message)


@relation("dialog", on="transfer")
def calls_are_distinct(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    report_shared_calls(doc, at, value, "dialog", ("original", "consultation", "target_dialog"))


def report_shared_calls(doc: Inspection, at: str, transfer: JsonObject, owner: str, roles: tuple[str, ...]) -> None:
    firsts: dict[int, str] = {}
    for role in roles:
        if type(index := transfer.get(role)) is int and (first := firsts.setdefault(index, role)) != role:
            message = f"this is the same call as {first}; use a placeholder for one that is not known"
            doc.report(f"{owner}.transfer.distinct", f"{at}/{role}", message)


@relation("dialog", has="consultation", on="transfer")
def consultation_placeholder_is_a_call(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    call = doc.element("dialog", value["consultation"])
    if call.get("type") == "text" and points_at_placeholder(doc, value["consultation"]):
        message = "the placeholder has the type text; make it a recording, or incomplete if the call was not set up"
        doc.report("dialog.consultation.placeholder", f"{at}/consultation", message)
