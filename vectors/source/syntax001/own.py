"""`alg` and `signature` on each object that can have a `url`, and the parameters that came with 0.0.2."""

import base64

from conformance.drafts.model import RULED
from vectors.source.core04.bases import HASH, content_hash, wav
from vectors.source.edits import drop, put
from vectors.source.former_names import signed_as
from vectors.source.syntax001.bases import SHARED

DIGEST = "content.signature.digest"
SHA256 = content_hash(wav(), "sha256").removeprefix("sha256-")

for owner, id, parent in (
    ("dialog", "base.external", "/dialog/0"),
    ("attachment", "attachment.url.plain", "/attachments/0"),
    ("analysis", "analysis.url.plain", "/analysis/0"),
    ("redacted", "redacted.url.https", "/redacted"),
    ("amended", "amended.url.https", "/appended"),
    ("group", "group.url.https", "/group/0"),
):
    twin, alg, signature = SHARED[id], f"{parent}/alg", f"{parent}/signature"
    twin.invalid(f"{owner}.alg.missing", "content.alg.required", "A URL without alg", drop(alg))
    twin.invalid(f"{owner}.alg.number", f"{owner}.alg.type", "A JSON number", put(alg, 512))
    twin.warning(
        f"{owner}.alg.other", f"{owner}.alg.enum", "Another algorithm", put(alg, "SHA-256"), put(signature, SHA256)
    )
    twin.invalid(
        f"{owner}.signature.missing", "content.signature.required", "A URL without a signature", drop(signature)
    )
    twin.invalid(f"{owner}.signature.array", f"{owner}.signature.type", "An array", put(signature, [SHA256]))
    twin.invalid(f"{owner}.signature.short", DIGEST, "A SHA-256 digest under SHA-512", put(signature, SHA256))

EXTERNAL, SIGNATURE = SHARED["base.external"], "/dialog/0/signature"
GOOD = signed_as(HASH)
_BYTES = base64.urlsafe_b64decode(GOOD["signature"] + "==")
EXTERNAL.warning(
    "dialog.alg.lower-case", "dialog.alg.enum", "The spelling of later tokens", put("/dialog/0/alg", "sha512")
)
EXTERNAL.warning("dialog.signature.padded", DIGEST, "A digest with padding", put(SIGNATURE, GOOD["signature"] + "=="))
for name, summary, text in (
    ("token", "The token of later revisions", HASH),
    ("hex", "A digest in hexadecimal", _BYTES.hex()),
    ("standard-alphabet", "A digest in ordinary base64", base64.b64encode(_BYTES).decode().rstrip("=")),
    ("empty", "An empty string", ""),
):
    EXTERNAL.invalid(f"dialog.signature.{name}", DIGEST, summary, put(SIGNATURE, text))
EXTERNAL.invalid(
    "parameter.later.content_hash",
    "content.signature.required",
    "content_hash in place of alg and signature",
    drop(SIGNATURE),
    drop("/dialog/0/alg"),
    put("/dialog/0/content_hash", HASH),
    also=[
        ("content.alg.required", "error", "/dialog/0/alg"),
        ("parameter.unknown", RULED, "/dialog/0/content_hash"),
    ],
)
SHARED["base.amended"].invalid(
    "amended.uuid.hash-only",
    "amended.reference.required",
    "alg and signature, and nothing that they are of",
    put("/appended", GOOD),
    at="/appended/uuid",
)

for dialog_type, index in (("incomplete", 0), ("transfer", 2)):
    for name, value in GOOD.items():
        SHARED[f"base.{dialog_type}"].invalid(
            f"table.{dialog_type}.{name}.present",
            f"dialog.{name}.forbidden",
            f"{name} on a dialog of type {dialog_type}",
            put(f"/dialog/{index}/{name}", value),
        )

for id, name, edit in (
    ("base.text", "mediatype", put("/dialog/0/mediatype", "text/plain")),
    ("base.text", "message_id", put("/dialog/0/message_id", "m-17")),
    ("base.attachment", "attachment-dialog", put("/attachments/0/dialog", 0)),
):
    SHARED[id].ruled(f"parameter.later.{name}", "parameter.unknown", "A parameter of later revisions", edit)
