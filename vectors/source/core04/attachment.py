"""The Attachment Object, apart from its content."""

from vectors.source.core04.bases import ATTACHMENT, ATTACHMENT_OBJECT, INCOMPLETE, SPECIALIST, TEXT_DIALOG
from vectors.source.edits import Edit, drop, put

AT = "/attachments/0"


def attachment(name: str, value: object) -> Edit:
    return put(f"{AT}/{name}", value)


THREE_ATTACHMENTS = ATTACHMENT.valid(
    "attachment.order",
    "Three attachments sorted by neither time, purpose nor body",
    put("/attachments/1", ATTACHMENT_OBJECT | {"purpose": "quote", "start": "2025-03-04T10:02:00Z", "body": "Quote 4"}),
    put("/attachments/2", ATTACHMENT_OBJECT | {"purpose": "bill", "start": "2025-03-04T09:58:00Z", "body": "Bill 9"}),
    at="/attachments",
)
ATTACHMENT.valid("attachment.equal", "Two equal attachments", put("/attachments/1", ATTACHMENT_OBJECT))
ATTACHMENT.invalid(
    "attachment.empty",
    "attachment.start.required",
    "An empty attachment in a vCon that is not redacted",
    put(AT, {}),
    at=f"{AT}/start",
    also=[
        ("attachment.party.required", "error", f"{AT}/party"),
        ("attachment.dialog.required", "error", f"{AT}/dialog"),
        ("attachment.content.recommended", "warning", f"{AT}/body"),
    ],
)

ATTACHMENT.valid("attachment.purpose.absent", "No purpose", drop(f"{AT}/purpose"))
ATTACHMENT.valid("attachment.purpose.free-text", "A sentence", attachment("purpose", "The order, as read back (v2)."))
ATTACHMENT.valid("attachment.purpose.empty", "An empty purpose", attachment("purpose", ""))
ATTACHMENT.valid(
    "attachment.purpose.shared",
    "Two different attachments with one purpose",
    put("/attachments/1", ATTACHMENT_OBJECT | {"body": "Order 18"}),
    at="/attachments/1/purpose",
)
ATTACHMENT.invalid("attachment.purpose.array", "attachment.purpose.type", "A list", attachment("purpose", ["notes"]))

ATTACHMENT.valid("attachment.start.earlier", "Sent before its dialog", attachment("start", "2025-03-03T08:15:30Z"))
ATTACHMENT.invalid("attachment.start.missing", "attachment.start.required", "No start", drop(f"{AT}/start"))
ATTACHMENT.invalid("attachment.start.epoch", "attachment.start.type", "Unix seconds", attachment("start", 1741082400))

ATTACHMENT.valid("attachment.party.second", "Supplied by the second party", attachment("party", 1))
ATTACHMENT.valid(
    "attachment.party.outsider",
    "Supplied by a party that is in no dialog",
    attachment("party", 2),
    put("/parties/2", SPECIALIST),
)
ATTACHMENT.valid(
    "attachment.dialog.second",
    "Part of the second dialog",
    attachment("dialog", 1),
    put("/dialog/1", TEXT_DIALOG | {"body": "Goodbye"}),
)
INCOMPLETE.valid(
    "attachment.dialog.incomplete",
    "Part of a call that nobody answered",
    put("/attachments", [ATTACHMENT_OBJECT]),
    at=f"{AT}/dialog",
)
for name, count in (("party", 2), ("dialog", 1)):
    ATTACHMENT.invalid(f"attachment.{name}.missing", f"attachment.{name}.required", f"No {name}", drop(f"{AT}/{name}"))
    ATTACHMENT.invalid(
        f"attachment.{name}.past-end", f"attachment.{name}.range", "One past the last index", attachment(name, count)
    )
    for slug, summary, value in (
        ("negative", "A negative index", -1),
        ("string", "An index in a string", "0"),
        ("boolean", "False for index 0", False),
        ("fraction", "A fractional index", 0.5),
        ("array", "A list of one index", [0]),
    ):
        ATTACHMENT.invalid(f"attachment.{name}.{slug}", f"attachment.{name}.type", summary, attachment(name, value))

# `dialog` is mandatory, yet a vCon need not have a dialog to point at.
ATTACHMENT.warning(
    "attachment.dialog.no-dialogs.missing",
    "attachment.dialog.required",
    "No dialog index in a vCon without dialogs",
    drop(f"{AT}/dialog"),
    drop("/dialog"),
)
ATTACHMENT.warning(
    "attachment.dialog.no-dialogs.zero",
    "attachment.dialog.range",
    "Index 0 in a vCon without dialogs",
    drop("/dialog"),
    at=f"{AT}/dialog",
)

filename = ATTACHMENT.valid("attachment.filename.plain", "A file name", attachment("filename", "order.txt"))
for slug, summary, text in (
    ("non-ascii", "A file name with spaces and a decomposed accent", "Re\u0301sume\u0301 見本 (1).txt"),
    ("other-extension", "A file name that suggests another media type", "order.json"),
):
    filename.valid(f"attachment.filename.{slug}", summary, attachment("filename", text))
filename.invalid("attachment.filename.number", "attachment.filename.type", "A JSON number", attachment("filename", 17))
