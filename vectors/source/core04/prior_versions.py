"""References to a prior version, and what a redacted vCon can lack."""

from conformance.drafts.model import RULED
from vectors.source.case import Case
from vectors.source.core04.bases import (
    AMENDED,
    ANALYSIS_OBJECT,
    ATTACHMENT_OBJECT,
    EXTERNAL_DIALOG,
    PRIOR_UUID,
    REDACTED,
    TEXT_DIALOG,
    UUID,
    content_hash,
)
from vectors.source.edits import drop, put

PRIOR = b"The prior version, as served"
PRIOR_URL = "https://archive.invalid/prior.vcon"
SHA256, SHA384, SHA512 = (content_hash(PRIOR, algorithm) for algorithm in ("sha256", "sha384", "sha512"))


def reference(base: Case, name: str) -> Case:
    """The vectors that both objects share. Returns the one with an external reference."""
    uuid, url, hashes = (f"/{name}/{member}" for member in ("uuid", "url", "content_hash"))
    base.invalid(f"vcon.{name}.string", f"vcon.{name}.type", "A bare UUID for the object", put(f"/{name}", PRIOR_UUID))
    base.invalid(
        f"vcon.{name}.array", f"vcon.{name}.type", "The object inside an array", put(f"/{name}", [base.document[name]])
    )
    base.ruled(f"{name}.empty", f"{name}.empty", "An empty object", put(f"/{name}", {}))

    base.invalid(f"{name}.uuid.number", f"{name}.uuid.type", "A JSON number", put(uuid, 17))
    base.warning(f"{name}.uuid.word", f"{name}.uuid.syntax", "An identifier that is no UUID", put(uuid, "call-16"))
    base.ruled(f"{name}.uuid.self", f"{name}.uuid.self", "The vCon's own uuid", put(uuid, UUID))

    linked = base.valid(f"{name}.url.https", "A URL with its hash", put(url, PRIOR_URL), put(hashes, SHA512))
    linked.invalid(f"{name}.url.array", f"{name}.url.type", "A URL inside an array", put(url, [PRIOR_URL]))
    linked.ruled(f"{name}.url.http", "url.https", "Plain HTTP", put(url, PRIOR_URL.replace("https", "http")))

    prefix = f"{name}.content_hash"
    several = linked.valid(
        f"{prefix}.several", "Three hashes in no sorted order", put(hashes, [SHA384, SHA512, SHA256])
    )
    several.invalid(f"{prefix}.number-element", f"{prefix}.type", "A number among the hashes", put(f"{hashes}/2", 17))
    linked.invalid(f"{prefix}.absent", f"{prefix}.required", "A URL without a hash", drop(hashes))
    linked.invalid(
        f"{prefix}.object", f"{prefix}.type", "An object keyed by algorithm", put(hashes, {"sha512": SHA512[7:]})
    )
    linked.invalid(f"{prefix}.empty", "hash.empty", "An empty array of hashes", put(hashes, []))
    linked.invalid(f"{prefix}.padded", "hash.digest", "A digest with padding", put(hashes, SHA512 + "=="))
    linked.invalid(f"{prefix}.upper-case", "hash.algorithm", "An upper-case algorithm", put(hashes, "SHA" + SHA512[3:]))
    linked.ruled(f"{prefix}.sha256", "hash.sha512", "No SHA-512 hash", put(hashes, SHA256))
    return linked


reference(REDACTED, "redacted")
REDACTED.valid(
    "redacted.type.free-text", "A kind of redaction in plain words", put("/redacted/type", "Card numbers, names")
)
REDACTED.invalid("redacted.type.absent", "redacted.type.required", "No kind of redaction", drop("/redacted/type"))
REDACTED.invalid(
    "redacted.type.null", "redacted.type.required", "A null kind of redaction", put("/redacted/type", None)
)
REDACTED.invalid("redacted.type.array", "redacted.type.type", "A list of kinds", put("/redacted/type", ["PII", "PCI"]))
REDACTED.warning("redacted.uuid.absent", "redacted.uuid.recommended", "No prior version named", drop("/redacted/uuid"))

linked = reference(AMENDED, "amended")
linked.warning("amended.uuid.absent", "amended.uuid.recommended", "Only an external reference", drop("/amended/uuid"))
AMENDED.invalid(
    "amended.uuid.hash-only",
    "amended.uuid.required",
    "A hash with neither uuid nor URL",
    drop("/amended/uuid"),
    put("/amended/content_hash", SHA512),
    also=[("content.hash.orphan", RULED, "/amended/content_hash")],
)
AMENDED.ruled(
    "amended.uuid.self-upper-case",
    "amended.uuid.self",
    "The vCon's own uuid in upper case",
    put("/amended/uuid", UUID.upper()),
)

REDACTED.invalid(
    "vcon.prior.both", "vcon.prior.exclusive", "Both redacted and amended", put("/amended", {"uuid": PRIOR_UUID})
)
REDACTED.ruled(
    "amended.empty.beside-redacted", "amended.empty", "An empty amended beside redacted", put("/amended", {})
)
AMENDED.ruled(
    "redacted.empty.beside-amended", "redacted.empty", "An empty redacted beside amended", put("/redacted", {})
)

attached = REDACTED.valid(
    "redacted.kept.attachment", "An attachment that redaction kept", put("/attachments", [ATTACHMENT_OBJECT])
)
analysed = REDACTED.valid(
    "redacted.kept.analysis", "An analysis that redaction kept", put("/analysis", [ANALYSIS_OBJECT])
)
external = REDACTED.valid(
    "redacted.kept.external",
    "An external recording that redaction kept",
    put("/dialog/0", EXTERNAL_DIALOG),
    at="/dialog/0/url",
)

for twin, name, array in (
    (REDACTED, "dialog", "dialog"),
    (attached, "attachment", "attachments"),
    (analysed, "analysis", "analysis"),
):
    first = f"/{array}/0"
    twin.valid(f"redacted.removed.{name}-body", "The body removed and its encoding kept", drop(f"{first}/body"))
    twin.valid(
        f"redacted.removed.{name}-content",
        "The body, encoding and media type removed",
        *(drop(f"{first}/{member}") for member in ("body", "encoding", "mediatype")),
    )
    # The kept element follows the placeholder, so that dropping the placeholder moves it.
    keep = put(f"/{array}/1", twin.document[array][0])
    twin.ruled(
        f"redacted.placeholder.{name}-empty",
        "redacted.placeholder.empty",
        f"An empty object for a removed {name}",
        put(first, {}),
        keep,
    )
    twin.ruled(
        f"redacted.placeholder.{name}-null",
        "redacted.placeholder.null",
        f"null for a removed {name}",
        put(first, None),
        keep,
    )

external.valid("redacted.removed.dialog-url", "The URL removed and its hash kept", drop("/dialog/0/url"))
REDACTED.valid(
    "redacted.placeholder.party-empty", "An empty object for a removed party", put("/parties/0", {}), section="4.1.8"
)
REDACTED.ruled(
    "redacted.placeholder.party-null", "redacted.placeholder.null", "null for a removed party", put("/parties/0", None)
)
REDACTED.valid(
    "redacted.placeholder.dialog-typed",
    "Only the type left of a removed dialog",
    put("/dialog/0", {"type": "text"}),
    put("/dialog/1", TEXT_DIALOG),
    section="4.1.8",
)

REDACTED.warning(
    "redacted.dangling.dialog-parties",
    "dialog.parties.range",
    "An index to a removed party",
    drop("/parties/1"),
    at="/dialog/0/parties/1",
)
for twin, rule, summary, pointer, index in (
    (attached, "attachment.party", "An attachment from a removed party", "/attachments/0/party", 2),
    (attached, "attachment.dialog", "An attachment to a removed dialog", "/attachments/0/dialog", 1),
    (analysed, "analysis.dialog", "An analysis of a removed dialog", "/analysis/0/dialog", 1),
    (analysed, "analysis.attachment", "An analysis of a removed attachment", "/analysis/0/attachment", 0),
):
    twin.warning(f"redacted.dangling.{rule.replace('.', '-')}", f"{rule}.range", summary, put(pointer, index))

# Redaction excuses only what it can remove, and amendment excuses nothing.
external.ruled(
    "redacted.removed.dialog-hash",
    "content.hash.required",
    "The hash removed and its URL kept",
    drop("/dialog/0/content_hash"),
)
analysed.invalid(
    "redacted.removed.analysis-vendor",
    "analysis.vendor.required",
    "The vendor removed from an analysis that has content",
    drop("/analysis/0/vendor"),
)
AMENDED.invalid(
    "amended.dangling.dialog-parties",
    "dialog.parties.range",
    "An index to a missing party",
    drop("/parties/1"),
    at="/dialog/0/parties/1",
)
AMENDED.warning(
    "amended.removed.dialog-content",
    "dialog.content.recommended",
    "A dialog without content in an amended vCon",
    drop("/dialog/0/body"),
    drop("/dialog/0/encoding"),
)
