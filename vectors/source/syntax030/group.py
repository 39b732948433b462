"""The `group` array, which gathers other vCons."""

from vectors.source.core04.bases import CALLER, CREATED, PRIOR_UUID, content_hash
from vectors.source.edits import drop, put, serialise
from vectors.source.syntax030.bases import SHARED

MINIMAL = SHARED["base.minimal"]
MEMBER = {"vcon": "0.3.0", "uuid": PRIOR_UUID, "created_at": CREATED, "parties": [CALLER]}
UUID, BODY, ENCODING, URL, HASHES = (f"/group/0/{name}" for name in ("uuid", "body", "encoding", "url", "content_hash"))
HASH, SHA256 = (content_hash(serialise(MEMBER), algorithm) for algorithm in ("sha512", "sha256"))

MINIMAL.valid("vcon.group.empty", "An empty group", put("/group", []))
GROUP = MINIMAL.valid("group.uuid.plain", "One vCon by its uuid", put("/group", [{"uuid": PRIOR_UUID}]), at=UUID)
GROUP.valid(
    "vcon.group.order",
    "Three vCons in no sorted order",
    put("/group", [{"uuid": PRIOR_UUID.replace("1111", part)} for part in ("2222", "3333", "1111")]),
)
GROUP.invalid("vcon.group.object", "vcon.group.type", "An object for the array", put("/group", {"uuid": PRIOR_UUID}))
GROUP.invalid("vcon.group.string-element", "vcon.group.type", "A bare uuid as an element", put("/group/0", PRIOR_UUID))
GROUP.invalid("group.uuid.number", "group.uuid.type", "A JSON number", put(UUID, 17))
GROUP.ruled(
    "parameter.unknown.group", "parameter.unknown", "An unknown parameter", put("/group/0/example_label", "blue")
)
for name, reference in (("redacted", {"uuid": PRIOR_UUID, "type": "PII"}), ("appended", {"uuid": PRIOR_UUID})):
    GROUP.invalid(
        f"vcon.prior.group-and-{name}",
        "vcon.prior.exclusive",
        f"A group beside {name}",
        put(f"/{name}", reference),
        at="/group",
    )
SHARED["base.redacted"].valid(
    "vcon.group.empty-beside-redacted", "An empty group beside redacted", put("/group", []), expect="either"
)

inline = GROUP.valid("group.body.unsigned", "An inline vCon", put(BODY, MEMBER), put(ENCODING, "json"))
inline.invalid("group.encoding.missing", "content.encoding.required", "A body without an encoding", drop(ENCODING))
inline.invalid("group.encoding.boolean", "group.encoding.type", "A boolean", put(ENCODING, True))
inline.invalid("group.encoding.upper-case", "group.encoding.enum", "JSON for json", put(ENCODING, "JSON"))

external = GROUP.valid(
    "group.url.https", "An external vCon", put(URL, "https://archive.invalid/member.vcon"), put(HASHES, HASH)
)
external.warning("group.uuid.absent", "group.uuid.recommended", "A URL and no uuid", drop(UUID))
external.invalid(
    "group.url.array", "group.url.type", "An array of one URL", put(URL, ["https://archive.invalid/member.vcon"])
)
external.ruled("group.url.http", "url.https", "Plain HTTP", put(URL, "http://archive.invalid/member.vcon"))
external.valid("group.content_hash.several", "SHA-256 beside SHA-512", put(HASHES, [SHA256, HASH]))
external.invalid("group.content_hash.absent", "group.content_hash.required", "A URL without a hash", drop(HASHES))
external.invalid("group.content_hash.object", "group.content_hash.type", "An object", put(HASHES, {"sha512": HASH}))
external.invalid("group.content_hash.padded", "hash.digest", "A digest with padding", put(HASHES, f"{HASH}=="))
