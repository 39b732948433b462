"""The top-level object and its references to a prior version."""

from conformance.documents.inspection import Inspection
from conformance.documents.relations import relation
from conformance.drafts.model import JsonObject, ObjectType
from conformance.drafts.syntaxes import uuid_groups
from conformance.util.text import quote


@relation("vcon", lacks="parties dialog analysis attachments")
def has_content(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    doc.report("vcon.content.recommended", at, "add at least one of parties, dialog, analysis and attachments")


@relation("amended")
def has_one_prior(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if doc.redacted:
        message = "a version is either redacted or amended; make two versions, one from the other"
        doc.report("vcon.prior.exclusive", at, message)


@relation("vcon", has="critical")
@relation("vcon", has="must_support")
def critical_is_declared(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    declared = set(names_in(value, "extensions").values())
    critical = doc.draft.critical
    for index, name in names_in(value, critical).items():
        if name not in declared:
            doc.report(f"vcon.{critical}.undeclared", f"/{critical}/{index}", f"add {quote(name)} to extensions")


def names_in(document: JsonObject, parameter: str) -> dict[int, str]:
    """The extension names in `extensions` or `critical`, by index."""
    names = document.get(parameter)
    return {index: name for index, name in enumerate(names) if type(name) is str} if type(names) is list else {}


@relation("redacted", "amended", has="uuid")
def prior_is_another_version(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if type(value["uuid"]) is not str:
        return
    prior, own = uuid_groups(value["uuid"]), doc.root.get("uuid")
    if prior is None:
        doc.report(f"{owner.name}.uuid.syntax", f"{at}/uuid", "this is not a UUID; write the prior version's uuid")
    elif type(own) is str and prior == uuid_groups(own):
        doc.report(f"{owner.name}.uuid.self", f"{at}/uuid", "this is the vCon's own uuid; give the new version its own")


@relation("amended", lacks="uuid")
def amended_names_its_prior(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    rule = "amended.uuid.required" if value.get("url") is None else "amended.uuid.recommended"
    doc.report(rule, f"{at}/uuid", "add the uuid of the prior version")
