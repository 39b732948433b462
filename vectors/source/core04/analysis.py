"""The Analysis Object, apart from its content."""

from vectors.source.core04.attachment import THREE_ATTACHMENTS
from vectors.source.core04.bases import ANALYSIS, ANALYSIS_OBJECT, ATTACHMENT_OBJECT, TEXT_DIALOG
from vectors.source.edits import Edit, drop, put

AT = "/analysis/0"


def analysis(name: str, value: object) -> Edit:
    return put(f"{AT}/{name}", value)


ANALYSIS.valid(
    "analysis.order",
    "Three analyses sorted by neither type, vendor nor body",
    put("/analysis/1", ANALYSIS_OBJECT | {"type": "transcript", "vendor": "Sample", "body": "Hello"}),
    put("/analysis/2", ANALYSIS_OBJECT | {"type": "report", "vendor": "Demo", "body": "1 message."}),
    at="/analysis",
)
ANALYSIS.valid("analysis.equal", "Two equal analyses", put("/analysis/1", ANALYSIS_OBJECT))
ANALYSIS.invalid(
    "analysis.empty",
    "analysis.type.required",
    "An empty analysis in a vCon that is not redacted",
    put(AT, {}),
    at=f"{AT}/type",
    also=[
        ("analysis.vendor.required", "error", f"{AT}/vendor"),
        ("analysis.content.recommended", "warning", f"{AT}/body"),
    ],
)

for kind in ("report", "sentiment", "transcript", "translation", "tts"):
    ANALYSIS.valid(f"analysis.type.{kind}", f"An analysis of type {kind}", analysis("type", kind))
ANALYSIS.valid(
    "analysis.type.shared",
    "Two different summaries of one dialog",
    put("/analysis/1", ANALYSIS_OBJECT | {"body": "Someone says hello."}),
    at="/analysis/1/type",
)
ANALYSIS.invalid("analysis.type.missing", "analysis.type.required", "No type", drop(f"{AT}/type"))
ANALYSIS.invalid("analysis.type.array", "analysis.type.type", "A list of types", analysis("type", ["summary"]))
ANALYSIS.warning("analysis.type.unlisted", "analysis.type.enum", "A type off the list", analysis("type", "topics"))
ANALYSIS.warning("analysis.type.upper-case", "analysis.type.enum", "A type in capitals", analysis("type", "TTS"))

no_source = ANALYSIS.valid("analysis.dialog.absent", "An analysis that names no source", drop(f"{AT}/dialog"))
no_dialogs = no_source.valid(
    "analysis.dialog.no-dialogs", "An analysis in a vCon without dialogs", drop("/dialog"), at=f"{AT}/dialog"
)
no_dialogs.invalid(
    "analysis.dialog.no-dialogs.zero",
    "analysis.dialog.range",
    "Index 0 in a vCon without dialogs",
    analysis("dialog", 0),
)
second_dialog = ANALYSIS.valid(
    "analysis.dialog.second",
    "An analysis of the second of three dialogs",
    analysis("dialog", 1),
    put("/dialog/1", TEXT_DIALOG | {"body": "One moment"}),
    put("/dialog/2", TEXT_DIALOG | {"body": "Goodbye"}),
)

first_attachment = no_source.valid(
    "analysis.attachment.first",
    "An analysis of an attachment and of no dialog",
    analysis("attachment", 0),
    put("/attachments", [ATTACHMENT_OBJECT]),
)
first_attachment.valid("analysis.attachment.with-dialog", "An analysis of both kinds of source", analysis("dialog", 0))
first_attachment.invalid(
    "analysis.attachment.no-attachments",
    "analysis.attachment.range",
    "Index 0 in a vCon without attachments",
    drop("/attachments"),
    at=f"{AT}/attachment",
)
second_attachment = first_attachment.valid(
    "analysis.attachment.second",
    "An analysis of the second of three attachments",
    analysis("attachment", 1),
    put("/attachments", THREE_ATTACHMENTS.document["attachments"]),
)

for name, first, second in (("dialog", ANALYSIS, second_dialog), ("attachment", first_attachment, second_attachment)):
    stem = f"analysis.{name}"
    listed = first.valid(f"{stem}.array.one", "A list of one index", analysis(name, [0]))
    listed.valid(f"{stem}.array.empty", "An empty list of indices", analysis(name, []))
    second.valid(f"{stem}.array.unsorted", "Three indices in no sorted order", analysis(name, [1, 2, 0]))
    first.invalid(f"{stem}.past-end", f"{stem}.range", "One past the last index", analysis(name, 1))
    for slug, summary, value in (
        ("negative", "A negative index", -1),
        ("string", "An index in a string", "0"),
        ("boolean", "False for index 0", False),
        ("fraction", "A fractional index", 0.5),
    ):
        first.invalid(f"{stem}.{slug}", f"{stem}.type", summary, analysis(name, value))
    for slug, fault, summary, entry in (
        ("past-end", "range", "A list whose second index is past the end", 1),
        ("negative", "type", "A list whose second index is negative", -1),
        ("nested", "type", "A list within the list", [0]),
    ):
        listed.invalid(f"{stem}.array.{slug}", f"{stem}.{fault}", summary, analysis(f"{name}/1", entry))

ANALYSIS.valid("analysis.vendor.free-text", "A vendor with punctuation", analysis("vendor", "Éxample & Sample, Inc."))
ANALYSIS.valid("analysis.vendor.empty", "An empty vendor", analysis("vendor", ""))
ANALYSIS.invalid("analysis.vendor.missing", "analysis.vendor.required", "No vendor", drop(f"{AT}/vendor"))
ANALYSIS.invalid("analysis.vendor.object", "analysis.vendor.type", "An object", analysis("vendor", {"name": "Example"}))

product = ANALYSIS.valid("analysis.product.plain", "A product without a schema", analysis("product", "Summariser 2"))
product.invalid("analysis.product.number", "analysis.product.type", "A version number", analysis("product", 2.1))
product.invalid(
    "analysis.vendor.only-product", "analysis.vendor.required", "A product in place of the vendor", drop(f"{AT}/vendor")
)

schema = ANALYSIS.valid("analysis.schema.token", "A schema without a product", analysis("schema", "summary-v1"))
schema.valid("analysis.schema.url", "A URL for a label", analysis("schema", "https://schemas.invalid/summary#v1"))
schema.valid("analysis.schema.numeric", "A label that looks like a number", analysis("schema", "1.10"))
schema.valid("analysis.schema.with-product", "A vendor, a product and a schema", analysis("product", "Summariser 2"))
schema.valid("analysis.mediatype.schema-instead", "A schema in place of the media type", drop(f"{AT}/mediatype"))
schema.invalid(
    "analysis.schema.object", "analysis.schema.type", "An embedded JSON Schema", analysis("schema", {"type": "string"})
)
for twin, slug, summary in (
    (ANALYSIS, "missing", "Inline content with neither media type nor schema"),
    (product, "only-product", "A product, but neither media type nor schema"),
):
    twin.warning(f"analysis.mediatype.{slug}", "analysis.mediatype.recommended", summary, drop(f"{AT}/mediatype"))

filename = ANALYSIS.valid("analysis.filename.plain", "A file name", analysis("filename", "summary.txt"))
filename.invalid("analysis.filename.array", "analysis.filename.type", "A list", analysis("filename", ["summary.txt"]))
