"""Session IDs and how they line up with a dialog's parties."""

from conformance.documents.inspection import Inspection
from conformance.documents.relations import relation
from conformance.drafts.model import JsonObject, ObjectType

_NIL = "0" * 32


@relation("session_id")
def has_both_ends(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    missing = [end for end in ("local", "remote") if value.get(end) is None]
    if len(missing) == 1:
        doc.report("session_id.end.missing", f"{at}/{missing[0]}", "write the nil UUID, 32 zeros, for an unknown end")


@relation("session_id", has="local remote")
def is_not_all_nil(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if all(type(value[end]) is str and value[end].replace("-", "") == _NIL for end in ("local", "remote")):
        doc.report("session_id.nil", at, "both ends are nil; write {} instead")


@relation("dialog", has="session_id")
def mirrors_parties(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    ids, parties = value["session_id"], value.get("parties")
    if type(ids) is not list:
        return
    at = f"{at}/session_id"
    if type(parties) is not list:
        doc.report("dialog.session_id.correlation", at, "parties is not an array; write one session ID object")
    elif len(ids) != len(parties):
        doc.report("dialog.session_id.shape", at, f"write {len(parties)} entries, one for each entry of parties")
    else:
        for index, (entry, channel) in enumerate(zip(ids, parties, strict=True)):
            if type(entry) is type(channel) is list and len(entry) != len(channel):
                message = f"write {len(channel)} entries, one for each party of this channel"
                doc.report("dialog.session_id.shape", f"{at}/{index}", message)
            elif channel is None or (type(entry), type(channel)) in ((dict, list), (list, int)):
                message = "the entry of parties at this place is null or has another shape"
                doc.report("dialog.session_id.correlation", f"{at}/{index}", message)
