"""Signed forms that a verifier must not take at their word. A validator need not check signatures."""

import json
from functools import partial

from cryptography.hazmat.primitives.asymmetric import rsa

from conformance.drafts.model import RULED
from vectors.source import jose
from vectors.source.case import Also, Case, by_id
from vectors.source.core04.bases import PRIOR_UUID, SPECIALIST
from vectors.source.edits import Edit, become, put, rewrite, serialise
from vectors.source.forms.signed import (
    CHAIN,
    CLEAN_HEADER,
    HEADER,
    PROTECTED,
    SIGNATURE,
    VALIDATE,
    VERIFY,
    X5C,
    alg_pointer,
    canonical,
    flip,
    indented,
    jws_in,
)
from vectors.source.jose import IN_PROTECTED, Layout


def with_other_message(text: Case) -> jose.Json:
    return {**text.document, "dialog": [text.document["dialog"][0] | {"body": "Goodbye"}]}


def public_jwk(identity: str) -> jose.Json:
    key = jose.private_key(identity)
    assert isinstance(key, rsa.RSAPrivateKey)
    numbers = key.public_key().public_numbers()
    return {"kty": "RSA", "n": jose.encode(numbers.n.to_bytes(256)), "e": jose.encode(numbers.e.to_bytes(3))}


def add_forged_signatures(origins: list[Case], layout: Layout) -> None:
    cases = by_id(origins)
    minimal = cases["base.minimal"]
    text = cases["base.text"]
    signed = cases["jws.text"]
    alg_unprotected = cases["jws.alg.unprotected"]
    two_signers = cases["jws.signatures.two"]

    jws = partial(jws_in, layout)
    protected, _ = layout.signed_headers(CLEAN_HEADER)
    at_alg = alg_pointer(layout)
    not_rs256: Also = [("jws.alg.recommended", "warning", at_alg)]

    def claim(alg: str) -> list[Edit]:
        """Name another algorithm wherever the layout has one, and leave the signature as it is."""
        named, header = layout.signed_headers(CLEAN_HEADER, alg)
        return [put(PROTECTED, jose.encode_json(named)), put(HEADER, header)]

    altered = with_other_message(text)
    alter_payload = put("/payload", jose.encode(canonical(altered)))
    forgery = signed.document | {"payload": jose.encode(canonical(altered))}
    good, second = (entry["signature"] for entry in two_signers.document["signatures"])

    def forged(
        id: str,
        summary: str,
        *edits: Edit,
        rule: str = "jws.signature.invalid",
        at: str = SIGNATURE,
        also: Also = (),
        twin: Case = signed,
    ) -> Case:
        return twin.invalid(f"jws.forged.{id}", rule, summary, *edits, at=at, also=also).using(operations=VERIFY)

    forged("payload", "A message that was changed after signing", alter_payload)
    forged("payload-respelt", "The same vCon in other bytes", put("/payload", jose.encode(indented(text.document))))
    forged(
        "payload-extended",
        "A space added to the payload",
        put("/payload", jose.encode(canonical(text.document) + b" ")),
    )
    forged(
        "protected", "A protected parameter added later", put(PROTECTED, jose.encode_json(protected | {"cty": "vcon"}))
    )
    forged(
        "protected-respelt",
        "The same protected header in other bytes",
        put(PROTECTED, jose.encode(serialise(protected))),
    )
    for name, summary, value in (
        ("bit", "One bit of the signature changed", flip(good, -1)),
        ("truncated", "Half a signature", jose.encode(jose.decode(good)[:128])),
        ("empty", "An empty signature", ""),
        ("zero", "A signature of zero bytes", jose.encode(bytes(256))),
        ("borrowed", "The signer's signature of another vCon", jws(minimal.document)["signatures"][0]["signature"]),
    ):
        forged(f"signature-{name}", summary, put(SIGNATURE, value))

    forged("other-key", "A signature by another key than the certificate's", put(SIGNATURE, second))
    forged(
        "embedded-key",
        "A signature by a key that the header offers beside the chain",
        become(jws(altered, header=CLEAN_HEADER | {"jwk": public_jwk("untrusted")}, identity="untrusted")),
    )
    forged(
        "later-certificate",
        "A signature by the key of the last certificate, not the first",
        become(jws(altered, header=CLEAN_HEADER | {"x5c": [*CHAIN, jose.x5c("untrusted")[0]]}, identity="untrusted")),
        also=[("jws.x5c.order", RULED, X5C)],
    )

    unsigned = (alter_payload, put(SIGNATURE, ""))
    forged("alg-none", "The algorithm `none`", *claim("none"), *unsigned, rule="jws.alg.unsafe", at=at_alg)
    forged(
        "alg-none-unprotected",
        "The algorithm `none` in the unprotected header",
        put(f"{HEADER}/alg", "none"),
        *unsigned,
        rule="jws.alg.unsafe",
        at=f"{HEADER}/alg",
        twin=alg_unprotected,
    )
    forged(
        "alg-none-protected",
        "The algorithm `none` in the protected header",
        put(PROTECTED, jose.encode_json({"alg": "none", "cty": "application/vcon"})),
        *unsigned,
        rule="jws.alg.unsafe",
        at=PROTECTED,
        twin=cases["jws.alg.protected"],
    )
    forged(
        "alg-none-overriding",
        "An unprotected `none` against the protected algorithm",
        become(jws_in(IN_PROTECTED, text.document)),
        put(f"{HEADER}/alg", "none"),
        *unsigned,
        rule="jws.header.conflict",
        at=f"{HEADER}/alg",
    )
    forged(
        "alg-none-capitals",
        "`none` spelt with capitals",
        *claim("nOnE"),
        *unsigned,
        rule="jws.unsupported",
        also=not_rs256,
    )
    forged(
        "alg-hmac",
        "An HMAC keyed with the signer's public key",
        become(jws(altered, alg="HS256")),
        rule="jws.alg.unsafe",
        at=at_alg,
    )
    forged(
        "alg-unknown", "An unknown algorithm", *claim("XS256"), alter_payload, rule="jws.unsupported", also=not_rs256
    )
    forged("alg-wrong-key-type", "ES256 with an RSA certificate", *claim("ES256"), alter_payload, also=not_rs256)
    forged(
        "ecdsa-zero",
        "An ECDSA signature whose two numbers are zero",
        become(jws(text.document, identity="ec", alg="ES256")),
        put(SIGNATURE, jose.encode(bytes(64))),
        also=not_rs256,
    ).using(identity="ec")
    forged(
        "outer-layer",
        "A good signed form under a bad signature",
        put("/payload", jose.encode(signed.data)),
    )
    signed.invalid(
        "jws.crit.unknown",
        "jws.unsupported",
        "A critical header parameter that nobody knows",
        become(jws(text.document, protected={"crit": ["example_policy"], "example_policy": 1}), SIGNATURE),
    ).using(operations=VERIFY, lapse="crit")
    signed.invalid(
        "jws.nested.inner-forged",
        "jws.signature.invalid",
        "A good signature around a forged signed form",
        become(jws(serialise(forgery)), SIGNATURE),
    ).using(operations=())
    signed.valid(
        "jws.forged.stripped", "An unsigned vCon offered as verified", become(altered), section="5.2", expect="reject"
    ).using(operations=VERIFY, forms=("unsigned",), severity="warning")

    forged(
        "both-signatures",
        "A message that was changed after two had signed",
        alter_payload,
        also=[("jws.signature.invalid", "error", "/signatures/1/signature")],
        twin=two_signers,
    )
    for index, (position, value) in enumerate((("first", good), ("second", second))):
        two_signers.invalid(
            f"jws.signatures.{position}-bad",
            "jws.signature.invalid",
            f"Two signatures, of which the {position} is bad",
            put(f"/signatures/{index}/signature", flip(value, -1)),
        ).using(operations=VERIFY)

    # Nothing protects the members beside the payload. A verifier can take or refuse these,
    # but hands back only what was signed.
    for name, summary, members in (
        ("uuid", "Another `uuid`", {"uuid": PRIOR_UUID}),
        ("parties", "Other parties", {"parties": [SPECIALIST]}),
        ("dialog", "Another dialog", {"dialog": altered["dialog"]}),
        ("subject", "A subject that the protected vCon lacks", {"subject": "Refund agreed"}),
        ("altered", "A whole altered vCon", altered),
        ("copy", "A copy of the signed vCon", text.document),
    ):
        signed.ruled(
            f"form.mixed.signed-{name}",
            "form.mixed",
            f"{summary} beside the payload",
            become(members | signed.document),
        ).using(operations=VALIDATE + VERIFY)
    signed.valid(
        "jws.member.unknown",
        "An unknown member beside the payload",
        put("/example_note", "archived"),
        section="5.2",
        expect="either",
    ).using(operations=VALIDATE + VERIFY)
    forged(
        "mixed",
        "A bad signature on what also looks like an unsigned vCon",
        become(altered | forgery),
        also=[("form.mixed", RULED, "")],
    )
    extra = f'"payload": {json.dumps(forgery["payload"])}'.encode()
    signed.ruled(
        "jws.payload.duplicate-first",
        "json.duplicate",
        "A forged payload before the signed one",
        rewrite(lambda data: b"{" + extra + b", " + data[1:]),
    ).using(operations=VERIFY)
    signed.invalid(
        "jws.payload.duplicate-last",
        "jws.signature.invalid",
        "A forged payload after the signed one",
        rewrite(lambda data: data.removesuffix(b"}\n") + b", " + extra + b"}\n", SIGNATURE),
        also=[("json.duplicate", RULED, "")],
        expect="either",
    ).using(operations=VERIFY)

    # It takes both members of a pair to make a form signed or encrypted.
    for name in ("payload", "signatures", "ciphertext", "recipients"):
        text.ruled(
            f"form.unsigned.with-{name}",
            "parameter.unknown",
            f"An unsigned vCon with a parameter named `{name}`",
            put(f"/{name}", ["front desk"] if name.endswith("s") else "none"),
        )
