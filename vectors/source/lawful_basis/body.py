"""The members of the body. An expired or denied basis is a valid document."""

import hashlib
import json

from vectors.source.core04.bases import START
from vectors.source.edits import put
from vectors.source.extension_parts import Members, conversation, declare
from vectors.source.lawful_basis.bases import BASE, BODY, LONG_AGO, ORIGINS, PAST, TOKEN, basis, grant

BODY.required("lawful_basis", "expiration", "purpose_grants")
BODY.listed("lawful_basis", "contract", "legal_obligation", "vital_interests", "public_task", "legitimate_interests")
BODY.fault("lawful_basis", "singular", "enum", "The last s is missing", "legitimate_interest")
BODY.fault("lawful_basis", "capitalised", "enum", "A capital letter", "Consent")
BODY.fault("lawful_basis", "null", "required", "null for the basis", None)

BODY.valid("expiration", "null", "A basis without an end", None)
BODY.valid("expiration", "offset", "An offset and a fraction", "2095-03-04T05:00:00.25-05:00")
for slug, summary, value in (
    ("no-offset", "A local time", "2095-03-04T10:00:00"),
    ("date-only", "A date without a time", "2095-03-04"),
    ("basic-format", "ISO 8601 without separators", "20950304T100000Z"),
):
    BODY.fault("expiration", slug, "form", summary, value, "warning")
for slug, summary, value in (
    ("never", "A word for no end", "never"),
    ("empty", "An empty string for no end", ""),
    ("impossible", "The 30th of February", "2095-02-30T10:00:00Z"),
):
    BODY.fault("expiration", slug, "syntax", summary, value)
granted_at = f"{BODY.pointer}/purpose_grants/0/granted_at"
expired = BASE.valid(
    "lb.body.expiration.past",
    "A basis that expired decades ago",
    put(f"{BODY.pointer}/expiration", PAST),
    put(granted_at, LONG_AGO),
)
expired.note("lb.grant.late", "lb.grant.late", "A grant given after the expiration", put(granted_at, START))

GRANTS = [grant("recording"), grant("transcription"), grant("analysis", False)]
several = BODY.valid("purpose_grants", "several", "Three purposes in no sorted order", GRANTS)
several.fault(
    "purpose_grants", "last-string", "type", "A bare purpose after two grants", [*GRANTS[:2], "analysis"], below="/2"
)
BODY.valid("purpose_grants", "empty", "No grant at all", [])
BODY.valid("purpose_grants", "conflict", "One purpose granted and denied", [grant(), grant(granted=False)])

first = BODY.inside("purpose_grants/0", "lb.grant")
first.required("purpose", "granted", "granted_at")
first.valid("purpose", "own", "A purpose of the producer's own", "example_training")
first.valid("granted", "false", "A denial", False)
first.fault("granted", "one", "type", "1 for true", 1)
first.iso_timestamp("granted_at")
conditions = first.optional("conditions", ["no resale", "staff only", "EU only"])
conditions.fault("conditions", "string", "type", "One condition without an array", "no resale")
conditions.fault("conditions", "number-entry", "type", "A number as a condition", ["no resale", 30], below="/1")

BODY.optional("terms_of_service", "https://shop.invalid/terms")
BODY.optional("status_interval", "30d").valid("status_interval", "iso", "An ISO 8601 duration", "P30D", "either")
BODY.valid("metadata", "present", "With metadata", {"form": "B-2", "steps": [2, 3, 1], "witness": None})

REGISTRY = {"type": "scitt", "url": "https://registry.invalid/entries"}
registry = BODY.optional("registry", REGISTRY).inside("registry", "lb.registry")
registry.required("type", "url")
registry.fault("type", "other", "enum", "A type that is not yet registered", "ledger", "note").expect = "either"
registry.fault("url", "http", "https", "A registry without TLS", "http://registry.invalid/entries", "warning")

PROOF = {"proof_type": "verbal_confirmation", "timestamp": START, "proof_data": {"said": "Yes"}}
OTHER_PROOFS = ("signed_document", "cryptographic_signature", "external_system")
proved = BODY.optional("proof_mechanisms", [PROOF])
proved.valid(
    "proof_mechanisms",
    "several",
    "Three proofs in no sorted order",
    [PROOF | {"timestamp": f"2025-03-04T10:0{n}:00Z"} for n in (1, 2, 0)],
)
proved.fault("proof_mechanisms", "string-entry", "type", "A bare proof type", ["verbal_confirmation"], below="/0")
proof = proved.inside("proof_mechanisms/0", "lb.proof")
proof.required("proof_type", "timestamp", "proof_data")
proof.listed("proof_type", *OTHER_PROOFS)
proof.fault("proof_type", "other", "enum", "A proof type off the list", "key_press", "note").expect = "either"
proof.iso_timestamp("timestamp")
proof.valid("proof_data", "empty", "A proof without data", {}, "either")

# For a body of ASCII strings, booleans and arrays this is the form of RFC 8785.
CANONICAL = json.dumps(BASE.document["attachments"][1]["body"], sort_keys=True, separators=(",", ":")).encode()
DIGESTS = {
    "sha-256": hashlib.sha256(CANONICAL).hexdigest(),
    "sha-3-256": hashlib.sha3_256(CANONICAL).hexdigest(),
    "blake2b-256": hashlib.blake2b(CANONICAL, digest_size=32).hexdigest(),
}


def content_hash(algorithm: str) -> Members:
    return {"algorithm": algorithm, "canonicalization": "jcs", "value": DIGESTS[algorithm]}


# The draft hashes a body that contains the hash, so a reader may fail any value. These leave the hash out.
for algorithm in DIGESTS:
    BODY.valid(
        "content_hash", algorithm, f"A {algorithm} hash of the rest of the body", content_hash(algorithm), "contested"
    )
BODY.valid(
    "content_hash",
    "upper-case",
    "Hex digits in upper case",
    content_hash("sha-256") | {"value": DIGESTS["sha-256"].upper()},
    "contested",
)
BODY.fault("content_hash", "string", "type", "A hash token as core writes it", "sha512-" + "A" * 86)


def hash_fault(id: str, rule: str, summary: str, name: str, value: object) -> None:
    """Make a vector with a faulty hash. Its twin is the base, as no vector with a hash is clearly valid."""
    members = {key: each for key, each in (content_hash("sha-256") | {name: value}).items() if each is not None}
    make = BASE.note if rule.endswith("enum") else BASE.warning if rule == "mismatch" else BASE.invalid
    at = f"{BODY.pointer}/content_hash"
    case = make(f"lb.hash.{name}.{id}", f"lb.hash.{rule}", summary, put(at, members), at=f"{at}/{name}")
    if case.expect == "accept":
        case.expect = "either"


for name in content_hash("sha-256"):
    hash_fault("absent", f"{name}.required", f"No {name}", name, None)
    hash_fault("mistyped", f"{name}.type", f"A number for {name}", name, 17)
hash_fault("other", "algorithm.enum", "An algorithm off the list", "algorithm", "example-256")
hash_fault("other", "canonicalization.enum", "A method off the list", "canonicalization", "example")
hash_fault("not-hex", "value.syntax", "Letters that are no hex digits", "value", "z" * 64)
hash_fault("other", "mismatch", "The hash of something else", "value", hashlib.sha256(b"{}").hexdigest())
hash_fault("long", "mismatch", "One digit too many", "value", DIGESTS["sha-256"] + "0")

consent = basis(
    *GRANTS,
    terms_of_service="https://shop.invalid/terms",
    status_interval="90d",
    proof_mechanisms=[PROOF],
    registry=REGISTRY,
)
employment = basis(grant() | {"conditions": ["working hours"]}, expiration=None, lawful_basis="contract") | {"party": 1}
conversation(
    ORIGINS,
    "lb",
    "A support call with the customer's consent and the agent's contract",
    declare(TOKEN),
    attachments=[consent, employment],
)
