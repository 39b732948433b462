"""Redacted strings and segments."""

from conformance.documents.inspection import Inspection
from conformance.documents.markers import markers_in_document
from conformance.documents.relations import relation
from conformance.drafts.model import JsonObject, ObjectType
from conformance.util.dates import instant


@relation("redacted_string", has="ref")
def reference_is_used_once(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    reference = value["ref"]
    if type(reference) is not int or not 0 < reference < 100_000:
        return
    if "markers" not in doc.memo:
        doc.memo["markers"] = markers_in_document(doc.root)
    if doc.memo.setdefault(("ref", reference), at) != at:
        doc.report("redacted_string.ref.repeated", f"{at}/ref", f"{reference} has an entry already")
    elif reference not in doc.memo["markers"]:
        doc.report("redacted_string.ref.unused", f"{at}/ref", f"no string holds __REDACTED_REF_{reference}")


@relation("redacted_string", has="orig")
def keeps_the_secret(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if doc.redacted:
        doc.report("redacted_string.orig.present", f"{at}/orig", "this gives the redacted text away")


@relation("redacted_string", "redacted_segment")
def points_at_its_source(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if not doc.redacted and doc.memo.setdefault("first redaction", at) == at:
        doc.report("vcon.redacted_from.recommended", "/redacted_from", "point at the version that was redacted")


@relation("redacted_segment", has="start end")
def ends_after_it_starts(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    start, end = instant(value["start"]), instant(value["end"])
    if start is not None and end is not None and end < start:
        doc.report("redacted_segment.end.order", f"{at}/end", "the segment ends before it starts")
