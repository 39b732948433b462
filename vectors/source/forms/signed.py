"""Signed forms that are valid, and what the other modules on signing build from."""

import json
from functools import partial
from typing import Any

from conformance.drafts.model import RULED
from vectors.source import jose
from vectors.source.case import Case, by_id, origin
from vectors.source.core04.bases import PRIOR_UUID, UUID
from vectors.source.edits import Edit, become, drop, put, rewrite, serialise
from vectors.source.jose import IN_BOTH, IN_HEADER, IN_PROTECTED, Layout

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

# A vCon is signed in its canonical spelling.
Payload = jose.Json | bytes | str


def exact_jws(
    payload: Payload, protected: jose.Json | str | None, header: jose.Json, identity: str = "signer", alg: str = "RS256"
) -> jose.Json:
    """A form with one good signature and just these headers. A string is taken as already encoded."""
    payload = canonical(payload) if isinstance(payload, dict) else payload
    payload = payload if isinstance(payload, str) else jose.encode(payload)
    protected = jose.encode_json(protected) if isinstance(protected, dict) else protected
    return {"payload": payload, "signatures": [jose.signature(payload, protected, header, identity, alg)]}


def jws_in(
    layout: Layout,
    payload: Payload,
    protected: jose.Json | None = None,
    header: jose.Json | None = None,
    identity: str = "signer",
    alg: str = "RS256",
) -> jose.Json:
    """A form with one good signature. Its headers have what the layout puts there, and then the given members."""
    header = {"x5c": jose.x5c(identity), "uuid": UUID} if header is None else header
    own_protected, header = layout.signed_headers(header, alg)
    return exact_jws(payload, own_protected | (protected or {}), header, identity, alg)


def alg_pointer(layout: Layout, index: int = 0) -> str:
    return f"/signatures/{index}/{'protected' if layout.protects else 'header/alg'}"


def canonical(document: jose.Json) -> bytes:
    """The spelling of RFC 8785, for the values that these vectors have. Some verifiers take no other."""
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode()


def flip(encoded: str, index: int = 0, bits: int = 1) -> str:
    data = bytearray(jose.decode(encoded))
    data[index] ^= bits
    return jose.encode(bytes(data))


def indented(document: Any) -> bytes:
    """The same members, sorted and spread over lines."""
    return json.dumps(document, indent="\t", sort_keys=True).replace("\n", "\r\n").encode()


def add_signed(origins: list[Case], layout: Layout) -> None:
    cases = by_id(origins)
    minimal = cases["base.minimal"]
    text = cases["base.text"]

    jws = partial(jws_in, layout)

    def cosign(identity: str, index: int = 1, alg: str = "RS256") -> Edit:
        return put(f"/signatures/{index}", jws(text.document, identity=identity, alg=alg)["signatures"][0])

    def with_chain(chain: list[str], identity: str = "signer") -> Edit:
        return become(jws(text.document, header={"x5c": chain, "uuid": UUID}, identity=identity), X5C)

    signed = origin(origins, "jws.text", "A signed text message", jws(text.document), section="5.2").using(
        operations=READ + VERIFY, forms=("signed",), identity="signer", inner=text.id
    )

    # What the payload holds.
    non_ascii = text.valid(
        "jws.inner.non-ascii",
        "The content of a signed form, in several scripts",
        put("/dialog/0/body", "Grüße, e\u0301, 你好, שלום, \U0001f4de\u2028"),
    ).using(operations=())
    for name, summary, inner in (
        ("minimal", "A signed vCon without a dialog", minimal),
        ("non-ascii", "A payload with UTF-8 beyond ASCII", non_ascii),
    ):
        signed.valid(f"jws.payload.{name}", summary, become(jws(inner.document), "/payload"), section="5.2").using(
            inner=inner.id
        )
    spaced = signed.valid(
        "jws.payload.spaced",
        "A payload that is not in canonical JSON",
        become(jws(text.data), "/payload"),
        section="5.2",
    )
    spaced.valid(
        "jws.payload.escaped",
        "A payload whose text is spelt with escapes",
        become(jws(json.dumps(non_ascii.document).encode()), "/payload"),
        section="5.2",
    ).using(inner=non_ascii.id)
    spaced.valid(
        "jws.payload.indented",
        "A payload with sorted members, tabs and CRLF",
        become(jws(indented(text.document)), "/payload"),
        section="5.2",
    )
    compact = json.dumps(text.document, separators=(",", ":")).encode()
    for remainder, summary in enumerate(("no padding", "two padding characters", "one padding character")):
        spaced.valid(
            f"jws.payload.remainder-{remainder}",
            f"A compact payload whose base64 would have {summary}",
            become(jws(compact + b" " * ((remainder - len(compact)) % 3)), "/payload"),
            section="5.2",
        )
    signed.valid(
        "jws.layout.indented",
        "A signed form with sorted members, tabs and CRLF",
        rewrite(lambda data: indented(json.loads(data))),
        section="5.2",
    )
    signed.valid(
        "jws.layout.signatures-first",
        "`signatures` before `payload`",
        become(dict(reversed(signed.document.items()))),
        section="5.2",
    )

    # Where the header parameters are.
    alg_unprotected = signed.valid(
        "jws.alg.unprotected",
        "`alg` in the unprotected header",
        become(exact_jws(text.document, {"cty": "application/vcon"}, RS256 | CLEAN_HEADER), f"{HEADER}/alg"),
        section="5.2.2",
    ).only_in(IN_HEADER.name)
    signed.ruled(
        "jws.alg.protected",
        "jws.alg.placement",
        "`alg` only in the protected header",
        become(jws_in(IN_PROTECTED, text.document, protected={"cty": "application/vcon"}), f"{HEADER}/alg"),
    ).only_in(IN_PROTECTED.name)
    alg_unprotected.valid(
        "jws.protected.empty",
        "A protected header without members",
        become(exact_jws(text.document, {}, RS256 | CLEAN_HEADER), PROTECTED),
        section="5.2.1",
    )
    protected, header = layout.signed_headers(CLEAN_HEADER)
    signed.valid(
        "jws.protected.spaced",
        "White space inside the protected header",
        become(exact_jws(text.document, jose.encode(indented(protected)), header), PROTECTED),
        section="5.2.1",
    )
    signed.valid(
        "jws.protected.several",
        "Protected parameters that are not in sorted order",
        become(jws(text.document, protected={"typ": "JOSE+JSON", "cty": "application/vcon"}), PROTECTED),
        section="5.2.1",
    )
    signed.valid(
        "jws.uuid.protected",
        "`uuid` in the protected header",
        become(jws(text.document, protected={"uuid": UUID}, header={"x5c": CHAIN}), PROTECTED),
        section="5.2.2",
        expect="either",
    )
    signed.valid("jws.header.kid", "A key ID beside the chain", put(f"{HEADER}/kid", "signer"), section="5.2.2")
    signed.valid(
        "jws.header.private", "A private header parameter", put(f"{HEADER}/example_site", "north"), section="5.2.2"
    )
    signed.valid(
        "jws.uuid.upper-case",
        "The payload's UUID in upper case",
        put(f"{HEADER}/uuid", UUID.upper()),
        section="5.2.2",
        expect="either",
    )

    # Certificates. The draft has no rules for trust, so a chain that does not lead to the anchor can be refused.
    signed.valid("jws.x5c.without-root", "A chain that stops before the root", with_chain(CHAIN[:2]), section="5.2.2")
    signed_direct = signed.valid(
        "jws.x5c.direct",
        "A signer right under the root",
        become(jws(text.document, identity="direct"), X5C),
        section="5.2.2",
    ).using(identity="direct")
    signed_direct.valid(
        "jws.x5c.single", "A chain of one certificate", with_chain(jose.x5c("direct")[:1], "direct"), section="5.2.2"
    )
    signed.valid("jws.x5c.incomplete", "A leaf without its intermediate", with_chain(CHAIN[:1]), section="5.2.2")
    for identity, summary in (("expired", "An expired certificate"), ("untrusted", "A chain under an unknown root")):
        signed.valid(
            f"jws.x5c.{identity}",
            summary,
            become(jws(text.document, identity=identity), X5C),
            section="5.2.2",
        ).using(identity=identity)
    # Not for verifiers, which are free to prefer the URL and then cannot fetch it.
    with_x5u = signed.valid(
        "jws.x5u.with-x5c", "A chain and its URL", put(f"{HEADER}/x5u", CHAIN_URL), section="5.2.2"
    ).using(operations=READ)
    with_x5u.note(
        "jws.x5u.alone", "jws.x5u.unresolved", "Only the URL of a chain", drop(X5C), at=f"{HEADER}/x5u", expect="either"
    )

    # Several signers.
    two_signers = signed.valid("jws.signatures.two", "Two signers", cosign("second"), section="5.2")
    two_signers.valid("jws.signatures.three", "Three signers", cosign("direct", 2), section="5.2")
    two_signers.valid(
        "jws.signatures.known-second",
        "Two signers, of whom the verifier is given the second",
        cosign("second", 0),
        cosign("signer"),
        section="5.2",
    ).using(severity="warning")
    two_signers.valid(
        "jws.signatures.layouts",
        "Two signatures whose protected headers differ",
        put(
            "/signatures/1",
            jws(text.document, protected={"cty": "application/vcon"}, identity="second")["signatures"][0],
        ),
        section="5.2",
    )

    # Archiving. A verifier can hand back either the next layer or the vCon, so its answer is not scored.
    nested = signed.valid(
        "jws.nested.twice",
        "A signed form that is signed again",
        become(jws(signed.data, identity="second"), "/payload"),
        section="5.2.3",
    ).using(operations=READ, identity="second")
    nested.valid(
        "jws.nested.expired",
        "A new signature around one whose certificate has expired",
        become(jws(serialise(jws(text.document, identity="expired")), identity="second"), "/payload"),
        section="5.2.3",
    )
    signed.valid(
        "jws.nested.three-times",
        "Three layers of signatures",
        become(jws(nested.data), "/payload"),
        section="5.2.3",
    ).using(operations=VALIDATE + VERIFY)

    # Valid, but against a recommendation.
    for alg, identity in (("RS384", "signer"), ("RS512", "signer"), ("PS256", "signer"), ("ES256", "ec")):
        signed.warning(
            f"jws.alg.{alg.lower()}",
            "jws.alg.recommended",
            f"Signed with {alg}",
            become(jws(text.document, identity=identity, alg=alg), alg_pointer(layout)),
        ).using(identity=identity)
    two_signers.warning(
        "jws.alg.second-differs",
        "jws.alg.recommended",
        "An RSA and an elliptic curve signature",
        cosign("ec", alg="ES256"),
        at=alg_pointer(layout, 1),
    )
    signed.warning("jws.uuid.absent", "jws.uuid.recommended", "No `uuid` in either header", drop(f"{HEADER}/uuid"))
    signed.warning("jws.uuid.number", "jws.uuid.mismatch", "A number for `uuid`", put(f"{HEADER}/uuid", 17))
    signed.warning(
        "jws.uuid.altered",
        "jws.uuid.mismatch",
        "The header names another vCon",
        put(f"{HEADER}/uuid", PRIOR_UUID),
        expect="reject",
    ).using(operations=VERIFY, severity="warning")
    two_signers.warning(
        "jws.uuid.second-altered",
        "jws.uuid.mismatch",
        "The second header names another vCon",
        put("/signatures/1/header/uuid", PRIOR_UUID),
    )
    signed.ruled("jws.x5c.gap", "jws.x5c.order", "A chain without its intermediate", with_chain(CHAIN[::2]))
    signed.ruled(
        "jws.x5c.root-second",
        "jws.x5c.order",
        "The root before the intermediate",
        with_chain([CHAIN[0], *CHAIN[:0:-1]]),
    )
    signed.ruled(
        "jws.alg.repeated",
        "jws.header.repeated",
        "The same `alg` in both headers",
        become(exact_jws(text.document, RS256, RS256 | CLEAN_HEADER), f"{HEADER}/alg"),
    )
    signed.ruled(
        "jws.uuid.repeated",
        "jws.header.repeated",
        "The same `uuid` in both headers",
        become(jws(text.document, protected={"uuid": UUID}), f"{HEADER}/uuid"),
    )
    signed.ruled(
        "jws.header.as-in-draft",
        "jws.header.repeated",
        "`alg` and `x5c` in both headers, as the draft's example has them",
        become(jws_in(IN_BOTH, text.document, protected={"typ": "JWT"}), f"{HEADER}/alg"),
        also=[("jws.header.repeated", RULED, X5C)],
    )
