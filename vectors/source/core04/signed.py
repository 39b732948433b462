"""Signed forms that are valid, and what the other modules on signing build from."""

import json
from typing import Any

from vectors.source import jose
from vectors.source.case import origin
from vectors.source.core04.bases import MINIMAL, ORIGINS, PRIOR_UUID, RECORDING, TEXT, UUID, base64url, wav
from vectors.source.edits import Edit, become, drop, put, rewrite, serialise

READ = ("validate", "roundtrip")
VALIDATE = ("validate",)
VERIFY = ("verify",)

PROTECTED = "/signatures/0/protected"
HEADER = "/signatures/0/header"
SIGNATURE = "/signatures/0/signature"
X5C = f"{HEADER}/x5c"

RS256 = {"alg": "RS256"}
CHAIN = jose.x5c("signer")
CLEAN_HEADER = {"x5c": CHAIN, "uuid": UUID}
CHAIN_URL = "https://certificates.invalid/signer.pem"


def jws(
    payload: bytes | str = TEXT.data,
    protected: jose.Json | str | None = RS256,
    header: jose.Json | None = None,
    identity: str = "signer",
    alg: str = "RS256",
) -> jose.Json:
    """A form with one good signature. A string is taken as already encoded."""
    payload = payload if isinstance(payload, str) else jose.encode(payload)
    protected = jose.encode_json(protected) if isinstance(protected, dict) else protected
    header = {"x5c": jose.x5c(identity), "uuid": UUID} if header is None else header
    return {"payload": payload, "signatures": [jose.signature(payload, protected, header, identity, alg)]}


def cosign(identity: str, index: int = 1) -> Edit:
    return put(f"/signatures/{index}", jose.sign(TEXT.document, identity)["signatures"][0])


def flip(encoded: str, index: int = 0, bits: int = 1) -> str:
    data = bytearray(jose.decode(encoded))
    data[index] ^= bits
    return jose.encode(bytes(data))


def indented(document: Any) -> bytes:
    """The same members, sorted and spread over lines."""
    return json.dumps(document, indent="\t", sort_keys=True).replace("\n", "\r\n").encode()


SIGNED = origin(ORIGINS, "jws.text", "A signed text message", jose.sign(TEXT.document), section="5.2").using(
    operations=READ + VERIFY, forms=("signed",), identity="signer", inner=TEXT.id
)

# What the payload holds.
NON_ASCII = TEXT.valid(
    "jws.inner.non-ascii",
    "The content of a signed form, in several scripts",
    put("/dialog/0/body", "Grüße, e\u0301, 你好, שלום, \U0001f4de\u2028"),
).using(operations=())
_large = RECORDING.valid(
    "jws.inner.large", "The content of a large signed form", put("/dialog/0/body", base64url(wav(frames=168_000)))
).using(operations=())
SIGNED_MINIMAL, SIGNED_NON_ASCII, _ = (
    SIGNED.valid(f"jws.payload.{name}", summary, become(jose.sign(inner.document), "/payload"), section="5.2").using(
        inner=inner.id
    )
    for name, summary, inner in (
        ("minimal", "A signed vCon without a dialog", MINIMAL),
        ("non-ascii", "A payload with UTF-8 beyond ASCII", NON_ASCII),
        ("large", "A payload of about 300 KB", _large),
    )
)
SIGNED_NON_ASCII.valid(
    "jws.payload.escaped",
    "A payload whose text is spelt with escapes",
    become(jws(json.dumps(NON_ASCII.document).encode()), "/payload"),
    section="5.2",
)
SIGNED_INDENTED = SIGNED.valid(
    "jws.payload.indented",
    "A payload with sorted members, tabs and CRLF",
    become(jws(indented(TEXT.document)), "/payload"),
    section="5.2",
)
_compact = json.dumps(TEXT.document, separators=(",", ":")).encode()
for remainder, summary in enumerate(("no padding", "two padding characters", "one padding character")):
    SIGNED.valid(
        f"jws.payload.remainder-{remainder}",
        f"A compact payload whose base64 would have {summary}",
        become(jws(_compact + b" " * ((remainder - len(_compact)) % 3)), "/payload"),
        section="5.2",
    )
SIGNED.valid(
    "jws.layout.indented",
    "A signed form with sorted members, tabs and CRLF",
    rewrite(lambda data: indented(json.loads(data))),
    section="5.2",
)
SIGNED.valid(
    "jws.layout.signatures-first",
    "`signatures` before `payload`",
    become(dict(reversed(SIGNED.document.items()))),
    section="5.2",
)

# Where the header parameters are.
ALG_UNPROTECTED = SIGNED.valid(
    "jws.alg.unprotected",
    "`alg` in the unprotected header",
    become(jws(protected={"cty": "application/vcon"}, header=RS256 | CLEAN_HEADER), f"{HEADER}/alg"),
    section="5.2.2",
)
# RFC 7515 wants an empty protected header left out, while the draft wants `protected` always.
ALG_UNPROTECTED.valid(
    "jws.protected.empty",
    "A protected header without members",
    become(jws(protected={}, header=RS256 | CLEAN_HEADER), PROTECTED),
    section="5.2.1",
    expect="either",
)
SIGNED.valid(
    "jws.protected.spaced",
    "White space inside the protected header",
    become(jws(protected=jose.encode(b'{ "alg" :\r\n "RS256" }')), PROTECTED),
    section="5.2.1",
)
SIGNED.valid(
    "jws.protected.several",
    "Protected parameters that are not in sorted order",
    become(jws(protected={"typ": "JOSE+JSON", "alg": "RS256", "cty": "application/vcon"}), PROTECTED),
    section="5.2.1",
)
SIGNED.valid(
    "jws.uuid.protected",
    "`uuid` in the protected header",
    become(jws(protected=RS256 | {"uuid": UUID}, header={"x5c": CHAIN}), PROTECTED),
    section="5.2.2",
    expect="either",
)
SIGNED.valid("jws.header.kid", "A key ID beside the chain", put(f"{HEADER}/kid", "signer"), section="5.2.2")
SIGNED.valid(
    "jws.header.private", "A private header parameter", put(f"{HEADER}/example_site", "north"), section="5.2.2"
)
SIGNED.valid(
    "jws.uuid.upper-case",
    "The payload's UUID in upper case",
    put(f"{HEADER}/uuid", UUID.upper()),
    section="5.2.2",
    expect="either",
)

# Certificates. The draft has no rules for trust, so a chain that does not lead to the anchor can be refused.
SIGNED.valid("jws.x5c.without-root", "A chain that stops before the root", put(X5C, CHAIN[:2]), section="5.2.2")
SIGNED_DIRECT = SIGNED.valid(
    "jws.x5c.direct", "A signer right under the root", become(jws(identity="direct"), X5C), section="5.2.2"
).using(identity="direct")
SIGNED_DIRECT.valid("jws.x5c.single", "A chain of one certificate", put(X5C, jose.x5c("direct")[:1]), section="5.2.2")
SIGNED.valid(
    "jws.x5c.incomplete", "A leaf without its intermediate", put(X5C, CHAIN[:1]), section="5.2.2", expect="either"
)
for identity, summary in (("expired", "An expired certificate"), ("untrusted", "A chain under an unknown root")):
    SIGNED.valid(
        f"jws.x5c.{identity}", summary, become(jws(identity=identity), X5C), section="5.2.2", expect="either"
    ).using(identity=identity)
# Not for verifiers, which are free to prefer the URL and then cannot fetch it.
WITH_X5U = SIGNED.valid(
    "jws.x5u.with-x5c", "A chain and its URL", put(f"{HEADER}/x5u", CHAIN_URL), section="5.2.2"
).using(operations=READ)
WITH_X5U.note(
    "jws.x5u.alone", "jws.x5u.unresolved", "Only the URL of a chain", drop(X5C), at=f"{HEADER}/x5u", expect="either"
)

# Several signers.
TWO_SIGNERS = SIGNED.valid("jws.signatures.two", "Two signers", cosign("second"), section="5.2")
TWO_SIGNERS.valid("jws.signatures.three", "Three signers", cosign("direct", 2), section="5.2")
TWO_SIGNERS.valid(
    "jws.signatures.known-second",
    "Two signers, of whom the verifier is given the second",
    cosign("second", 0),
    cosign("signer"),
    section="5.2",
).using(severity="warning")
TWO_SIGNERS.valid(
    "jws.signatures.layouts",
    "Two signatures whose protected headers differ",
    put("/signatures/1", jws(protected=RS256 | {"cty": "application/vcon"}, identity="second")["signatures"][0]),
    section="5.2",
)

# Archiving. A verifier can hand back either the next layer or the vCon, so its answer is not scored.
_nested = SIGNED.valid(
    "jws.nested.twice",
    "A signed form that is signed again",
    become(jws(SIGNED.data, identity="second"), "/payload"),
    section="5.2.3",
    expect="either",
).using(operations=READ, identity="second")
_nested.valid(
    "jws.nested.expired",
    "A new signature around one whose certificate has expired",
    become(jws(serialise(jws(identity="expired")), identity="second"), "/payload"),
    section="5.2.3",
    expect="either",
)
SIGNED.valid(
    "jws.nested.three-times",
    "Three layers of signatures",
    become(jws(_nested.data), "/payload"),
    section="5.2.3",
    expect="contested",
).using(operations=VALIDATE + VERIFY)

# Valid, but against a recommendation.
for alg, identity in (("RS384", "signer"), ("RS512", "signer"), ("PS256", "signer"), ("ES256", "ec")):
    SIGNED.warning(
        f"jws.alg.{alg.lower()}",
        "jws.alg.recommended",
        f"Signed with {alg}",
        become(jws(protected={"alg": alg}, identity=identity, alg=alg), PROTECTED),
    ).using(identity=identity)
TWO_SIGNERS.warning(
    "jws.alg.second-differs",
    "jws.alg.recommended",
    "An RSA and an elliptic curve signature",
    cosign("ec"),
    at="/signatures/1/protected",
)
SIGNED.warning("jws.uuid.absent", "jws.uuid.recommended", "No `uuid` in either header", drop(f"{HEADER}/uuid"))
SIGNED.warning("jws.uuid.number", "jws.uuid.mismatch", "A number for `uuid`", put(f"{HEADER}/uuid", 17))
SIGNED.warning(
    "jws.uuid.altered",
    "jws.uuid.mismatch",
    "The header names another vCon",
    put(f"{HEADER}/uuid", PRIOR_UUID),
    expect="reject",
).using(operations=VERIFY, severity="warning")
TWO_SIGNERS.warning(
    "jws.uuid.second-altered",
    "jws.uuid.mismatch",
    "The second header names another vCon",
    put("/signatures/1/header/uuid", PRIOR_UUID),
)
SIGNED.warning("jws.x5c.gap", "jws.x5c.order", "A chain without its intermediate", put(X5C, CHAIN[::2]))
SIGNED.warning(
    "jws.x5c.root-second", "jws.x5c.order", "The root before the intermediate", put(X5C, [CHAIN[0], *CHAIN[:0:-1]])
)
SIGNED.warning(
    "jws.alg.repeated", "jws.header.repeated", "The same `alg` in both headers", put(f"{HEADER}/alg", "RS256")
)
SIGNED.warning(
    "jws.uuid.repeated",
    "jws.header.repeated",
    "The same `uuid` in both headers",
    become(jws(protected=RS256 | {"uuid": UUID}), f"{HEADER}/uuid"),
)
SIGNED.warning(
    "jws.header.as-in-draft",
    "jws.header.repeated",
    "`alg` and `x5c` in both headers, as the draft's example has them",
    become(jws(protected=RS256 | {"typ": "JWT", "x5c": CHAIN}, header=RS256 | CLEAN_HEADER), f"{HEADER}/alg"),
    also=[("jws.header.repeated", "warning", X5C)],
)
