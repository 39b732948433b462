"""draft-howe-vcon-lawful-basis-02."""

from conformance.drafts.model import (
    Anything,
    Array,
    Boolean,
    Choice,
    Either,
    JsonObject,
    Nested,
    Null,
    ObjectType,
    Parameter,
    Pattern,
    Rule,
    Text,
    named,
)
from conformance.extensions import REQUIRED, Inspection, Maker, Site, define_extension, relation
from conformance.extensions.built_in.values import (
    DRAFTS_AT,
    OBJECT,
    TIMESTAMP,
    canonical,
    object_type,
    objects_in,
    replace_present,
)
from conformance.util.dates import is_later

_MARK = ("lawful_basis",)
_BASES = ("consent", "contract", "legal_obligation", "vital_interests", "public_task", "legitimate_interests")
_PROOFS = ("verbal_confirmation", "signed_document", "cryptographic_signature", "external_system")
# For each algorithm, its name in hashlib and its options.
_DIGESTS: dict[str, tuple[str, JsonObject]] = {
    "sha-256": ("sha256", {}),
    "sha-3-256": ("sha3_256", {}),
    "blake2b-256": ("blake2b", {"digest_size": 32}),
}

_HEX = Text(pattern=Pattern("[0-9a-fA-F]+", "hex digits"))
_URL = "https://registry.invalid/a"


def _open(*values: str) -> Choice:
    return Choice(values, closed=False)


_OBJECTS = (
    # Only `dialog` is listed. Core always demands `party`, but excuses `dialog` in a vCon without dialogs.
    object_type("lb.attachment", "5.1", {"dialog": Anything()}),
    object_type("lb.former", "5.1", {}),
    ObjectType(
        "lb.body",
        "5.2",
        named(
            Parameter("lawful_basis", "5.2.1", Choice(_BASES), REQUIRED),
            Parameter("expiration", "5.2.1", Either((TIMESTAMP, Null())), REQUIRED),
            Parameter("purpose_grants", "5.2.1", Array(Nested("lb.grant")), REQUIRED),
            Parameter("terms_of_service", "5.2.2", Text()),
            Parameter("status_interval", "5.2.2", Text()),
            Parameter("content_hash", "5.2.2", Nested("lb.hash")),
            Parameter("registry", "5.2.2", Nested("lb.registry")),
            Parameter("proof_mechanisms", "5.2.2", Array(Nested("lb.proof"))),
            Parameter("metadata", "5.2.2", Anything()),
        ),
    ),
    object_type("lb.hash", "5.2.2", {"algorithm": _open(*_DIGESTS), "canonicalization": _open("jcs"), "value": _HEX}),
    object_type("lb.registry", "5.2.2", {"type": _open("scitt"), "url": Text()}),
    object_type(
        "lb.grant",
        "5.2.3",
        {"purpose": Text(), "granted": Boolean(), "granted_at": TIMESTAMP},
        conditions=Array(Text()),
    ),
    object_type("lb.proof", "5.2.4", {"proof_type": _open(*_PROOFS), "timestamp": TIMESTAMP, "proof_data": OBJECT}),
)


@relation("lb.former")
def marker_is_purpose(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    message = 'readers look for "purpose": "lawful_basis", so they will not find this basis; rename type'
    doc.report("lb.attachment.purpose.legacy", f"{at}/type", message)


@relation("lb.body", has="expiration purpose_grants")
def grants_precede_expiration(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    for index, grant in objects_in(value["purpose_grants"]).items():
        if is_later(grant.get("granted_at"), value["expiration"]):
            doc.report("lb.grant.late", f"{at}/purpose_grants/{index}/granted_at", "this is after the expiration")


def _digest(algorithm: str, data: bytes) -> str:
    # Imported late, because loading OpenSSL would slow the start of every worker.
    import hashlib

    name, options = _DIGESTS[algorithm]
    return hashlib.new(name, data, **options).hexdigest()


@relation("lb.body", has="content_hash")
def hash_matches(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    stated = value["content_hash"]
    if type(stated) is not dict or stated.get("canonicalization") != "jcs" or type(stated.get("value")) is not str:
        return
    algorithm = str(stated.get("algorithm"))
    if algorithm not in _DIGESTS or not stated["value"] or stated["value"].lower().strip("0123456789abcdef"):
        return
    data = canonical({name: member for name, member in value.items() if name != "content_hash"})
    if data is not None and _digest(algorithm, data) != stated["value"].lower():
        doc.report("lb.hash.mismatch", f"{at}/content_hash/value", "this is not the hash of the rest of the body")


@relation("lb.registry", has="url")
def registry_is_secure(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    if type(value["url"]) is str and not value["url"].lower().startswith("https://"):
        doc.report("lb.registry.url.https", f"{at}/url", "a registry is reached over HTTPS only")


def _settle(maker: Maker, attachment: JsonObject) -> None:
    """Gives a generated basis real URLs and a true hash, and keeps it from expiring, as a reader can refuse that."""
    body = attachment["body"]
    expiration = body["expiration"] and "2999-01-01T00:00:00Z"
    replace_present(body, expiration=expiration, terms_of_service=_URL, status_interval="30d")
    replace_present(body.get("registry", {}), url=_URL)
    if stated := body.pop("content_hash", None):
        body["content_hash"] = stated | {"algorithm": "sha-256", "value": _digest("sha-256", canonical(body) or b"")}


DRAFT = define_extension(
    "lawful-basis-02",
    prefix="lb",
    token="lawful_basis",
    section="4.3",
    url=f"{DRAFTS_AT}draft-howe-vcon-lawful-basis-02",
    outline={
        "4.3": "token",
        "5.1": "attachment",
        "5.2": "body",
        "5.2.1": "required members",
        "5.2.2": "optional members",
        "5.2.3": "grants",
        "5.2.4": "proofs",
        "6.1": "checking the hash",
        "6.2": "expiry",
        "6.3": "references",
        "6.4": "weighing grants",
        "6.5": "checking proofs",
        "7.1": "registries",
        "7.2": "registry clients",
        "7.3": "registry privacy",
        "8": "errors",
        "10.1": "forgery",
        "10.2": "replay",
        "10.3": "protection",
        "10.4": "audit log",
        "11.1": "data minimisation",
        "11.2": "local law",
        "11.3": "rights of the data subject",
    },
    sites=(
        Site(
            "attachments",
            "lb.attachment",
            ("purpose", _MARK),
            "lb.body",
            settle=_settle,
            zero_for_none=("party", "dialog"),
        ),
        Site("attachments", "lb.former", ("type", _MARK), when=lambda each: "purpose" not in each, telling=False),
    ),
    objects=_OBJECTS,
    rules=(
        Rule(
            "lb.attachment.purpose.legacy",
            "5.1",
            "warning",
            "The attachment should be marked by `purpose`, not by `type`.",
            "Revision -01 used `type`. The body of such an attachment is not checked.",
        ),
        Rule("lb.grant.late", "5.2.3", "note", "A grant that is dated after the expiration never applies."),
        Rule(
            "lb.hash.mismatch",
            "6.1",
            "warning",
            "`content_hash` should be the hash of the body without `content_hash`.",
            "The draft hashes a body that contains the hash, which cannot be done, so this is only a warning.",
        ),
        Rule(
            "lb.registry.url.https",
            "7.2",
            "warning",
            "The `url` of a registry should be an HTTPS one.",
            "The draft binds the client and not the document.",
        ),
    ),
    milder={"lb.hash.*.enum": "note", "lb.registry.type.enum": "note", "lb.proof.proof_type.enum": "note"},
    supersedes=("lb.attachment.purpose.legacy",),
    unmistakable=True,
)
