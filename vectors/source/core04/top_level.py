"""The top-level object: syntax version, uuid, subject, the four arrays, extensions and critical."""

from vectors.source.core04.bases import (
    AGENT,
    ANALYSIS,
    ANALYSIS_OBJECT,
    ATTACHMENT,
    ATTACHMENT_OBJECT,
    CALLER,
    MINIMAL,
    PRIOR_UUID,
    SPECIALIST,
    TEXT,
    TEXT_DIALOG,
    TWO_PARTIES,
    UUID,
)
from vectors.source.edits import drop, put

MINIMAL.valid("vcon.vcon.absent", "No syntax version", drop("/vcon"))
MINIMAL.invalid("vcon.vcon.number", "vcon.vcon.type", "A JSON number", put("/vcon", 0.4))
for name, summary, version in (
    ("short", "No third component", "0.4"),
    ("patch", "Another third component", "0.4.1"),
    ("empty", "An empty string", ""),
):
    MINIMAL.invalid(f"vcon.vcon.{name}", "vcon.vcon.enum", summary, put("/vcon", version))
for version in ("0.0.1", "0.3.0"):
    MINIMAL.invalid(
        f"vcon.vcon.{version.replace('.', '-')}",
        "vcon.vcon.enum",
        f"The older syntax version {version}",
        put("/vcon", version),
    )

MINIMAL.valid("vcon.uuid.upper-case", "Upper-case hex digits", put("/uuid", UUID.upper()))
MINIMAL.valid(
    "vcon.uuid.variant-b", "The highest digit of the standard variant", put("/uuid", UUID[:19] + "b" + UUID[20:])
)
MINIMAL.invalid("vcon.uuid.absent", "vcon.uuid.required", "No uuid", drop("/uuid"))
MINIMAL.invalid("vcon.uuid.null", "vcon.uuid.required", "A null uuid", put("/uuid", None))
MINIMAL.invalid("vcon.uuid.number", "vcon.uuid.type", "A JSON number", put("/uuid", 17))
MINIMAL.invalid("vcon.uuid.array", "vcon.uuid.type", "A UUID inside an array", put("/uuid", [UUID]))
for name, summary, uuid in (
    ("empty", "An empty string", ""),
    ("word", "An identifier that is no UUID", "call-17"),
    ("short", "One digit too few", UUID[:-1]),
    ("long", "One digit too many", UUID + "0"),
    ("not-hex", "A letter beyond f", UUID[:-1] + "g"),
    ("newline", "A newline after the UUID", UUID + "\n"),
):
    MINIMAL.ruled(f"vcon.uuid.{name}", "uuid.syntax", summary, put("/uuid", uuid))
for name, summary, uuid in (
    ("urn", "Spelt as a URN", f"urn:uuid:{UUID}"),
    ("unhyphenated", "Spelt without hyphens", UUID.replace("-", "")),
):
    MINIMAL.ruled(f"vcon.uuid.{name}", "uuid.spelling", summary, put("/uuid", uuid))
for name, summary, uuid in (
    ("version-4", "A random UUID", "6f1c2d3e-4a5b-4c6d-9e7f-0a1b2c3d4e5f"),
    ("version-7", "A time-ordered UUID", UUID[:14] + "7" + UUID[15:]),
    ("variant-c", "Version 8 with a reserved variant", UUID[:19] + "c" + UUID[20:]),
):
    MINIMAL.warning(f"vcon.uuid.{name}", "uuid.version", summary, put("/uuid", uuid))

subject = MINIMAL.valid("vcon.subject.plain", "A subject", put("/subject", "Order 17"))
for name, summary, words in (
    ("empty", "An empty subject", ""),
    ("white-space", "White space around and inside the subject", "  Order 17\n\tsecond line "),
    ("non-ascii", "A subject in several scripts", "Bestellung für 東京 \U0001f4e6"),
    ("markup", "Characters that HTML escapes", "<b>Q&A</b> on 'Order 17'"),
    ("digits", "A subject that looks like a number", "0017"),
    ("date", "A subject that looks like a Date", "2025-03-04T10:00:00.000+01:00"),
    ("long", "A subject of over a thousand characters", "Re: " * 256 + "Order 17"),
):
    subject.valid(f"vcon.subject.{name}", summary, put("/subject", words))
subject.invalid("vcon.subject.number", "vcon.subject.type", "A JSON number", put("/subject", 17))
subject.invalid("vcon.subject.false", "vcon.subject.type", "The literal false", put("/subject", False))

MINIMAL.warning("vcon.content.absent", "vcon.content.recommended", "None of the four arrays", drop("/parties"), at="")
MINIMAL.valid(
    "vcon.content.dialog-only",
    "A placeholder dialog and no parties",
    put("/dialog", [{"type": "recording"}]),
    drop("/parties"),
    at="/parties",
)
MINIMAL.valid(
    "vcon.content.analysis-only",
    "An analysis and no other array",
    put("/analysis", [ANALYSIS_OBJECT]),
    drop("/analysis/0/dialog"),
    drop("/parties"),
    at="/parties",
)
MINIMAL.valid("vcon.parties.empty", "An empty parties array as the only array", put("/parties", []))
for array in ("dialog", "analysis", "attachments"):
    MINIMAL.valid(f"vcon.{array}.empty", f"An empty {array} array", put(f"/{array}", []))

TWO_PARTIES.valid(
    "vcon.parties.order", "Three parties in no sorted order", put("/parties", [SPECIALIST, CALLER, AGENT])
)
UNSORTED = [{"start": f"2025-03-04T10:0{n}:00Z", "body": f"Part {n}"} for n in (2, 3, 1)]
TEXT.valid(
    "vcon.dialog.order",
    "Three dialogs out of time order",
    put("/dialog", [TEXT_DIALOG | part for part in UNSORTED]),
)
ATTACHMENT.valid(
    "vcon.attachments.order",
    "Three attachments out of time order",
    put("/attachments", [ATTACHMENT_OBJECT | part for part in UNSORTED]),
)
ANALYSIS.valid(
    "vcon.analysis.order",
    "Three analyses of one type in no sorted order",
    put("/analysis", [ANALYSIS_OBJECT | {"body": part["body"]} for part in UNSORTED]),
)

for base, array, element in (
    (MINIMAL, "parties", CALLER),
    (TEXT, "dialog", TEXT_DIALOG),
    (ANALYSIS, "analysis", ANALYSIS_OBJECT),
    (ATTACHMENT, "attachments", ATTACHMENT_OBJECT),
):
    rule = f"vcon.{array}.type"
    base.invalid(f"vcon.{array}.object", rule, "One object without an array around it", put(f"/{array}", element))
    base.invalid(f"vcon.{array}.string-element", rule, "A string after a good element", put(f"/{array}/1", "Order 17"))
    base.invalid(f"vcon.{array}.null-element", rule, "A null element without redaction", put(f"/{array}/1", None))
MINIMAL.invalid("vcon.parties.nested", "vcon.parties.type", "An array as an element", put("/parties/0", [CALLER]))
TEXT.invalid("vcon.dialog.empty-object", "vcon.dialog.type", "An empty object for the array", put("/dialog", {}))

declared = MINIMAL.valid("vcon.extensions.one", "An extension that nobody knows", put("/extensions", ["example"]))
declared.valid(
    "vcon.extensions.several",
    "Three names in no sorted order",
    put("/extensions", ["example_m", "example_z", "example_a"]),
)
declared.valid("vcon.extensions.case", "Two names that differ in case", put("/extensions", ["example", "EXAMPLE"]))
MINIMAL.valid("vcon.extensions.empty", "An empty extensions array", put("/extensions", []))
for name, summary, edit in (
    ("string", "One name without an array around it", put("/extensions", "example")),
    ("object", "An object keyed by name", put("/extensions", {"example": True})),
    ("number-element", "A number after a good name", put("/extensions/1", 17)),
    ("null-element", "A null after a good name", put("/extensions/1", None)),
):
    declared.invalid(f"vcon.extensions.{name}", "vcon.extensions.type", summary, edit)

uncritical = MINIMAL.valid("vcon.critical.empty", "An empty critical array", put("/critical", []))
declared.valid("vcon.critical.empty-with-extension", "An extension that is not critical", put("/critical", []))
uncritical.invalid("vcon.critical.boolean", "vcon.critical.type", "The literal true", put("/critical", True))
uncritical.invalid("vcon.critical.number-element", "vcon.critical.type", "A number for a name", put("/critical/0", 17))
declared.invalid(
    "vcon.critical.string", "vcon.critical.type", "One name without an array around it", put("/critical", "example")
)
for id, twin, summary, edits in (
    ("unsupported", declared, "An unsupported critical extension", [put("/critical", ["example"])]),
    (
        "unsupported-among-several",
        declared,
        "Only the last of two extensions is critical",
        [put("/extensions/1", "example_critical"), put("/critical", ["example_critical"])],
    ),
    (
        "unsupported-without-version",
        declared.valid(
            "vcon.extensions.without-version", "An extension and no syntax version", drop("/vcon"), at="/extensions"
        ),
        "An unsupported critical extension and no syntax version",
        [put("/critical", ["example"])],
    ),
):
    twin.invalid(f"vcon.critical.{id}", "vcon.critical.unsupported", summary, *edits, at="/critical/0", expect="refuse")
uncritical.invalid(
    "vcon.critical.undeclared",
    "vcon.critical.unsupported",
    "An unsupported name that only critical lists",
    put("/critical/0", "example"),
    also=[("vcon.critical.undeclared", "warning", "/critical/0")],
    expect="refuse",
)

MINIMAL.warning("vcon.group.empty", "vcon.group.reserved", "An empty group array", put("/group", []))
MINIMAL.warning(
    "vcon.group.member", "vcon.group.reserved", "A group of one vCon", put("/group", [{"uuid": PRIOR_UUID}])
)
