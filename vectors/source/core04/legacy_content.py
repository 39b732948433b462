"""`mimetype`, `alg` with `signature`, and the former names that libraries gave attachments and analyses."""

import json

from vectors.source.core04 import bases
from vectors.source.core04.bases import ANALYSIS_OBJECT, ATTACHMENT_OBJECT, HASH, base64url, content_hash
from vectors.source.core04.legacy import CURRENT_TEXT, MINIMAL, TEXT, leave_dialog_open, respelt
from vectors.source.edits import Edit, drop, put, rename
from vectors.source.former_names import Members, signed_as, spelt
from vectors.source.upgrades import Legacy, has

OLDEST = TEXT["0.0.1"]
OTHER_HASH = content_hash(b"Other content")


def external(holder: Members, filename: str) -> Members:
    located = {"url": f"https://media.invalid/{filename}", "content_hash": content_hash(holder["body"].encode())}
    return {name: value for name, value in holder.items() if name not in ("encoding", "body")} | located


def added(twin: Legacy, name: str, summary: str, array: str, holder: Members, at: str) -> Legacy:
    syntax = twin.case.document["vcon"]
    old = holder if syntax == "0.4.0" else spelt(holder, syntax)
    lacks_dialog = syntax == "0.0.1" and array == "attachments"
    edits: list[Edit] = [put(f"/{array}", [old]), *[drop("/attachments/0/dialog")] * lacks_dialog]
    child = twin.exact(
        name, summary, *edits, becomes=[put(f"/{array}", [holder])], expect="either" if lacks_dialog else "accept"
    )
    child.case.pointer = f"/{array}/0{at}"
    leave_dialog_open(child)
    return child


# mimetype

respelt(OLDEST, "mimetype.recording", "mimetype on a recording", bases.RECORDING.document, "/dialog/0/mimetype")
ANALYSIS = added(OLDEST, "mimetype.analysis", "mimetype on an analysis", "analysis", ANALYSIS_OBJECT, "/mimetype")
ATTACHMENT_WITHOUT_PURPOSE = {name: value for name, value in ATTACHMENT_OBJECT.items() if name != "purpose"}
ATTACHMENT = added(
    OLDEST, "mimetype.attachment", "mimetype on an attachment", "attachments", ATTACHMENT_WITHOUT_PURPOSE, "/mimetype"
)
ATTACHMENT.exact(
    "mimetype.attachment-with-dialog",
    "mimetype on an attachment that already names its dialog",
    put("/attachments/0/dialog", 0),
    expect="either",
)
_MULTIPART = 'multipart/mixed; boundary="Part-1"'
_PARTS = "--Part-1\r\nContent-Type: text/plain\r\n\r\nHello\r\n--Part-1--\r\n"
OLDEST.exact(
    "mimetype.parameters",
    "A mimetype with a boundary in mixed case",
    put("/dialog/0/mimetype", _MULTIPART),
    put("/dialog/0/body", _PARTS),
    becomes=[put("/dialog/0/mediatype", _MULTIPART), put("/dialog/0/body", _PARTS)],
)
TWO_DIALOGS = OLDEST.exact(
    "mimetype.second-dialog",
    "Different mimetypes on two dialogs",
    put("/dialog/1", spelt(bases.RECORDING_DIALOG, "0.0.1")),
    becomes=[put("/dialog/1", bases.RECORDING_DIALOG)],
)
TWO_DIALOGS.exact(
    "mimetype.one-of-two",
    "mimetype on one dialog and mediatype on the next",
    rename("/dialog/1/mimetype", "mediatype"),
    expect="either",
)
TWO_DIALOGS.open(
    "attachment.dialog-unknown",
    "An attachment that could belong to either of two dialogs",
    put("/attachments", ATTACHMENT.case.document["attachments"]),
    facts=[has("/attachments/0/mediatype", "text/plain"), has("/attachments/0/dialog", 0, 1, None)],
    section="4.4.4",
)
for holder, twin, array in (
    ("dialog", OLDEST, "dialog"),
    ("attachment", ATTACHMENT, "attachments"),
    ("analysis", ANALYSIS, "analysis"),
):
    pointer = f"/{array}/0/mediatype"
    equal = twin.exact(
        f"both.mimetype.{holder}-equal",
        f"mimetype and an equal mediatype on the {holder}",
        put(pointer, "text/plain"),
        expect="either",
    )
    leave_dialog_open(equal)
    twin.open(
        f"both.mimetype.{holder}-conflict",
        f"mimetype and a different mediatype on the {holder}",
        put(pointer, "text/html"),
        facts=[has(pointer, "text/html", "text/plain")],
    )
CURRENT_TEXT.open(
    "both.mimetype.stale",
    "A stale mimetype beside the mediatype of a 0.4.0 document",
    put("/dialog/0/mimetype", "text/html"),
    facts=[has("/dialog/0/mediatype", "text/plain")],
)

# alg and signature

EXTERNAL = respelt(OLDEST, "alg.dialog", "alg and signature on a dialog", bases.EXTERNAL.document, "/dialog/0/alg")
EXTERNAL.exact(
    "alg.without-mimetype",
    "alg and signature where the server gives the media type",
    drop("/dialog/0/mimetype"),
    becomes=[drop("/dialog/0/mediatype")],
)
added(
    OLDEST,
    "alg.analysis",
    "alg and signature on an analysis",
    "analysis",
    external(ANALYSIS_OBJECT, "summary.txt"),
    "/alg",
)
added(
    OLDEST,
    "alg.attachment",
    "alg and signature on an attachment",
    "attachments",
    external(ATTACHMENT_WITHOUT_PURPOSE, "order.txt"),
    "/alg",
)
_PRIOR = {"url": "https://media.invalid/prior.vcon", "content_hash": OTHER_HASH}
for name, base, reference in (("redacted", bases.REDACTED, "redacted"), ("appended", bases.AMENDED, "amended")):
    document = base.document | {reference: base.document[reference] | _PRIOR}
    respelt(OLDEST, f"alg.{name}", f"alg and signature in {name}", document, f"/{name}/alg")

SIGNATURE = signed_as(HASH)["signature"]
EXTERNAL.exact("alg.padded", "A signature with padding", put("/dialog/0/signature", f"{SIGNATURE}=="), expect="either")
EXTERNAL.exact("alg.lower-case", "The algorithm spelt sha512", put("/dialog/0/alg", "sha512"), expect="either")
_HYPHEN_FIRST = next(token for n in range(999) if (token := content_hash(b"%d" % n)).startswith("sha512--"))
EXTERNAL.exact(
    "alg.leading-hyphen",
    "A signature that begins with a hyphen",
    put("/dialog/0/signature", signed_as(_HYPHEN_FIRST)["signature"]),
    becomes=[put("/dialog/0/content_hash", _HYPHEN_FIRST)],
)
_SHA256 = content_hash(bases.wav(), "sha256")
EXTERNAL.open(
    "alg.other",
    "Another algorithm, whose digest must not be passed off as SHA-512",
    put("/dialog/0/alg", "SHA-256"),
    put("/dialog/0/signature", _SHA256.removeprefix("sha256-")),
    facts=[has("/dialog/0/content_hash", _SHA256, HASH, None), has("/dialog/0/url", bases.URL)],
)
EXTERNAL.open(
    "alg.absent",
    "A signature without alg",
    drop("/dialog/0/alg"),
    facts=[has("/dialog/0/content_hash", HASH, None), has("/dialog/0/url", bases.URL)],
)
EXTERNAL.open(
    "alg.without-signature",
    "alg without a signature, from which no hash can be made",
    drop("/dialog/0/signature"),
    facts=[has("/dialog/0/content_hash", HASH, None), has("/dialog/0/url", bases.URL)],
)
EXTERNAL.exact(
    "both.alg.equal", "A signature and an equal content_hash", put("/dialog/0/content_hash", HASH), expect="either"
)
EXTERNAL.open(
    "both.alg.conflict",
    "A signature and a different content_hash",
    put("/dialog/0/content_hash", OTHER_HASH),
    facts=[has("/dialog/0/content_hash", OTHER_HASH, HASH)],
)
respelt(
    MINIMAL["0.0.2"],
    "content_hash.kept",
    "A content_hash that is already a token",
    bases.EXTERNAL.document,
    "/dialog/0/content_hash",
)

# Names that only libraries used

PLAIN_ATTACHMENT = added(
    TEXT["0.0.2"], "attachment.002", "An attachment of 0.0.2", "attachments", ATTACHMENT_WITHOUT_PURPOSE, ""
)
PLAIN_ANALYSIS = added(TEXT["0.3.0"], "analysis.030", "An analysis of 0.3.0", "analysis", ANALYSIS_OBJECT, "")
for twin, array, old, new, value in (
    (PLAIN_ATTACHMENT, "attachments", "type", "purpose", "notes"),
    (PLAIN_ANALYSIS, "analysis", "schema_version", "schema", "summary-2"),
):
    holder, pointer = array.removesuffix("s") if old == "type" else array, f"/{array}/0/{new}"
    habit = twin.likely(
        f"{holder}.{old}",
        f"{old} for an {holder}'s {new}",
        put(f"/{array}/0/{old}", value),
        becomes=[put(pointer, value)],
    )
    habit.likely(f"{holder}.{old}-040", f"{old} for {new} under the label 0.4.0", put("/vcon", "0.4.0"))
    habit.likely(f"both.{old}.equal", f"{old} and an equal {new}", put(pointer, value), facts=[has(pointer, value)])
    habit.open(
        f"both.{old}.conflict", f"{old} and a different {new}", put(pointer, "other"), facts=[has(pointer, "other")]
    )

_TAGS = ["priority:high", "queue:billing"]
PLAIN_ATTACHMENT.open(
    "attachment.tags",
    "Tags as libraries write them, without start, party or dialog",
    put("/attachments/0", {"type": "tags", "encoding": "json", "body": _TAGS}),
    facts=[has("/attachments/0/body", {"json": _TAGS}), has("/attachments/0/purpose", "tags", severity="warning")],
)
PLAIN_ANALYSIS.open(
    "analysis.schema_version-number",
    "A schema_version that is a number, which schema cannot be",
    put("/analysis/0/schema_version", 2),
    facts=[has("/analysis/0/schema", "2", None)],
)

# Former names where they are only data

FORMER = {
    "vcon": "0.0.1",
    "appended": {"uuid": bases.PRIOR_UUID},
    "must_support": ["wtf"],
    "dialog": [{"mimetype": "audio/x-wav", "session_id": "a", "transfer-target": 2, **signed_as(HASH)}],
    "attachments": [{"type": "tags"}],
    "schema_version": "2",
}
_FORMER_TEXT = json.dumps(FORMER)
for holder, twin, array, encoding, body in (
    ("text", OLDEST, "dialog", "none", _FORMER_TEXT),
    ("base64url", ANALYSIS, "analysis", "base64url", base64url(_FORMER_TEXT.encode())),
    ("analysis", ANALYSIS, "analysis", "json", FORMER),
    ("attachment", PLAIN_ATTACHMENT, "attachments", "json", FORMER),
    ("array", PLAIN_ANALYSIS, "analysis", "json", [FORMER["dialog"]]),
):
    is_value = encoding == "json"
    edits = [put(f"/{array}/0/body", body), put(f"/{array}/0/encoding", encoding)]
    media = [put(f"/{array}/0/mediatype", "application/json")] * is_value
    old_media = [put(f"/{array}/0/mimetype", "application/json")] * is_value if twin is ANALYSIS else media
    twin.exact(
        f"body.{holder}",
        f"Former names inside a body ({holder}, encoding {encoding})",
        *edits,
        *old_media,
        becomes=edits + media,
        facts=[has(f"/{array}/0/body", {"json": body} if is_value else {"text": _FORMER_TEXT})],
        section="2.3.1",
        # The old texts declare a string, though their examples have the value.
        expect="either" if is_value else "accept",
    )
ANALYSIS.open(
    "body.serialised",
    "Former names in serialised JSON, which can stay a string or become the value",
    put("/analysis/0/body", _FORMER_TEXT),
    put("/analysis/0/encoding", "json"),
    put("/analysis/0/mimetype", "application/json"),
    facts=[has("/analysis/0/body", {"json": FORMER}), has("/analysis/0/mediatype", "application/json")],
    section="2.3.1",
    expect="accept",
)
_SUBJECT = put("/subject", 'Rename "mimetype", "appended" and "target-dialog" in 0.0.1')
OLDEST.exact("subject", "Former names as words of the subject", _SUBJECT, becomes=[_SUBJECT], section="4.1.7")
_PRIVATE = {"mimetype": "image/png", "alg": "none", "type": "badge"}
OLDEST.open(
    "unknown-parameter",
    "Former names inside a parameter that no draft defines",
    put("/dialog/0/meta", _PRIVATE),
    facts=[has("/dialog/0/meta", _PRIVATE, severity="warning")],
)
