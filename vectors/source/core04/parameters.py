"""Parameters at every level that are null, unknown, misspelt, or left over from an older syntax."""

from conformance.drafts.model import RULED
from vectors.source.core04.bases import (
    AMENDED,
    ANALYSIS,
    ATTACHMENT,
    EXTERNAL,
    HASH,
    MINIMAL,
    PRIOR_UUID,
    RECORDING,
    REDACTED,
    TEXT,
    TRANSFER,
)
from vectors.source.core04.dates import HISTORY
from vectors.source.edits import put, rename

DECLARE = put("/extensions", ["example"])

ADDRESS = MINIMAL.valid(
    "parameter.known.civicaddress",
    "A civic address with only a core parameter",
    put("/parties/0/civicaddress", {"a3": "Exampleville"}),
)
SESSION = RECORDING.valid(
    "parameter.known.session_id",
    "A session ID with only the core parameters",
    put(
        "/dialog/0/session_id",
        {"local": "5d1e7a90c3b24f68a1d0e2f4b6c8a013", "remote": "9b2c4e6f8a0d41c3b5e7f9a1c3d5e702"},
    ),
)

for twin, level, pointer in (
    (MINIMAL, "vcon", "/vcon"),
    (MINIMAL, "vcon", "/subject"),
    (MINIMAL, "vcon", "/updated_at"),
    (MINIMAL, "vcon", "/critical"),
    (MINIMAL, "vcon", "/dialog"),
    (AMENDED, "vcon", "/redacted"),
    (MINIMAL, "party", "/parties/0/name"),
    (ADDRESS, "civicaddress", "/parties/0/civicaddress/pc"),
    (TEXT, "dialog", "/dialog/0/duration"),
    (TEXT, "dialog", "/dialog/0/url"),
    (TEXT, "dialog", "/dialog/0/transferee"),
    (HISTORY, "party_history", "/dialog/0/party_history/0/button"),
    (ATTACHMENT, "attachment", "/attachments/0/filename"),
    (ANALYSIS, "analysis", "/analysis/0/schema"),
    (REDACTED, "redacted", "/redacted/url"),
    (AMENDED, "amended", "/amended/content_hash"),
):
    name = pointer.rpartition("/")[2]
    twin.ruled(f"parameter.null.{level}.{name}", "parameter.null", f"null for an absent {name}", put(pointer, None))

for twin, level, parent in (
    (MINIMAL, "vcon", ""),
    (MINIMAL, "party", "/parties/0"),
    (ADDRESS, "civicaddress", "/parties/0/civicaddress"),
    (TEXT, "dialog", "/dialog/0"),
    (SESSION, "session_id", "/dialog/0/session_id"),
    (HISTORY, "party_history", "/dialog/0/party_history/0"),
    (ATTACHMENT, "attachment", "/attachments/0"),
    (ANALYSIS, "analysis", "/analysis/0"),
    (REDACTED, "redacted", "/redacted"),
    (AMENDED, "amended", "/amended"),
):
    unknown = put(f"{parent}/example_label", "blue")
    twin.ruled(f"parameter.unknown.{level}", "parameter.unknown", "An unknown parameter and no extension", unknown)
    twin.note(
        f"parameter.declared.{level}",
        "parameter.unknown",
        "A parameter of a declared extension",
        unknown,
        DECLARE,
    )

MINIMAL.ruled(
    "parameter.unknown.empty-extensions",
    "parameter.unknown",
    "An unknown parameter beside an empty extensions array",
    put("/example_label", "blue"),
    put("/extensions", []),
)
MINIMAL.ruled(
    "parameter.unknown.pointer-characters",
    "parameter.unknown",
    "A name with characters that a JSON Pointer escapes",
    put("/example~1label~0", "blue"),
)
MINIMAL.note(
    "parameter.declared.nested",
    "parameter.unknown",
    "An extension's object that uses core names in its own way",
    put("/example_data", {"uuid": 17, "created_at": "today", "critical": ["b", "c", "a"], "dialog": [None, {}, True]}),
    DECLARE,
)

for twin, name, summary, edit in (
    (MINIMAL, "camel-case", "updatedAt for updated_at", put("/updatedAt", "2025-03-05T09:00:00Z")),
    (MINIMAL, "capitalised", "Subject for subject", put("/Subject", "Order 17")),
    (TEXT, "plural", "dialogs for dialog", rename("/dialog", "dialogs")),
    (ATTACHMENT, "singular", "attachment for attachments", rename("/attachments", "attachment")),
    (MINIMAL, "party-email", "email for mailto", put("/parties/0/email", "caller@mail.invalid")),
    (EXTERNAL, "dialog-camel-case", "mediaType for mediatype", rename("/dialog/0/mediatype", "mediaType")),
    (TEXT, "dialog-underscore", "file_name for filename", put("/dialog/0/file_name", "hello.txt")),
    (TEXT, "wrong-level", "A top-level name on a dialog", put("/dialog/0/subject", "Order 17")),
):
    twin.ruled(f"parameter.near-miss.{name}", "parameter.unknown", summary, edit)
MINIMAL.invalid(
    "parameter.near-miss.created_at",
    "vcon.created_at.required",
    "createdAt for created_at",
    rename("/created_at", "createdAt"),
    at="/created_at",
    also=[("parameter.unknown", RULED, "/createdAt")],
)

for twin, name, summary, edit in (
    (MINIMAL, "must_support", "The former name of critical", put("/must_support", [])),
    (MINIMAL, "must_understand", "Another name for critical", put("/must_understand", [])),
    (TEXT, "appended", "The former name of amended", put("/appended", {"uuid": PRIOR_UUID})),
    (EXTERNAL, "mimetype", "The former name of mediatype", rename("/dialog/0/mediatype", "mimetype")),
    (ATTACHMENT, "attachment-mimetype", "mimetype beside mediatype", put("/attachments/0/mimetype", "text/plain")),
    (ANALYSIS, "analysis-mimetype", "mimetype beside mediatype", put("/analysis/0/mimetype", "text/plain")),
    (EXTERNAL, "alg", "alg beside content_hash", put("/dialog/0/alg", "SHA-512")),
    (EXTERNAL, "signature", "signature beside content_hash", put("/dialog/0/signature", HASH.removeprefix("sha512-"))),
    (
        TRANSFER,
        "transfer-target",
        "A hyphen in transfer_target",
        rename("/dialog/2/transfer_target", "transfer-target"),
    ),
    (TRANSFER, "target-dialog", "target-dialog beside target_dialog", put("/dialog/2/target-dialog", 1)),
    (ATTACHMENT, "attachment-type", "type for an attachment's purpose", rename("/attachments/0/purpose", "type")),
    (ANALYSIS, "schema_version", "schema_version for schema", put("/analysis/0/schema_version", "1.0")),
):
    twin.warning(f"parameter.legacy.{name}", "parameter.legacy", summary, edit)

keypress = HISTORY.valid(
    "parameter.known.button",
    "A key press under its current names",
    put("/dialog/0/party_history/0/button", "7"),
    put("/dialog/0/party_history/0/event", "keydown"),
)
keypress.warning(
    "parameter.legacy.dtmf", "parameter.legacy", "dtmf beside button", put("/dialog/0/party_history/0/dtmf", "7")
)

# An old name does not stand in for a mandatory parameter.
TEXT.invalid(
    "parameter.legacy.mimetype-inline",
    "dialog.mediatype.required",
    "Inline content with only mimetype",
    rename("/dialog/0/mediatype", "mimetype"),
    at="/dialog/0/mediatype",
    also=[("parameter.legacy", "warning", "/dialog/0/mimetype")],
)
EXTERNAL.ruled(
    "parameter.legacy.alg-and-signature",
    "content.hash.required",
    "alg and signature in place of content_hash",
    rename("/dialog/0/content_hash", "signature"),
    put("/dialog/0/signature", HASH.removeprefix("sha512-")),
    put("/dialog/0/alg", "SHA-512"),
    at="/dialog/0/content_hash",
    also=[("parameter.legacy", "warning", "/dialog/0/signature"), ("parameter.legacy", "warning", "/dialog/0/alg")],
)
