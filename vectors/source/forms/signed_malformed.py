"""Signed forms with a fault of structure. Where a signature is left, it is good, so a verifier can be lenient."""

import base64
import textwrap
from functools import partial

from vectors.source import jose
from vectors.source.case import Also, Case, by_id
from vectors.source.core04.bases import PRIOR_UUID, UUID
from vectors.source.edits import Edit, become, drop, put, rewrite, serialise
from vectors.source.forms.signed import (
    CHAIN,
    CHAIN_URL,
    CLEAN_HEADER,
    HEADER,
    PROTECTED,
    RS256,
    SIGNATURE,
    VALIDATE,
    VERIFY,
    X5C,
    exact_jws,
    jws_in,
)
from vectors.source.jose import Layout
from vectors.source.pki import SMALL


def padded(encoded: str) -> str:
    assert len(encoded) % 4
    return encoded + "=" * (-len(encoded) % 4)


def standard_alphabet(encoded: str) -> str:
    assert set(encoded) & set("-_")
    return encoded.replace("-", "+").replace("_", "/")


def add_malformed_signed(origins: list[Case], layout: Layout) -> None:
    cases = by_id(origins)
    text = cases["base.text"]
    signed = cases["jws.text"]
    alg_unprotected = cases["jws.alg.unprotected"]
    with_x5u = cases["jws.x5u.with-x5c"]
    two_signers = cases["jws.signatures.two"]

    jws = partial(jws_in, layout)

    def signing(payload: bytes | str, at: str = "/payload") -> Edit:
        return become(jws(payload), at)

    only = signed.document["signatures"][0]
    flattened = {"payload": signed.document["payload"], **only}
    all_protected = exact_jws(text.data, RS256 | CLEAN_HEADER, {})
    compact = "{protected}.{payload}.{signature}".format(**all_protected, **all_protected["signatures"][0]).encode()

    def malformed(id: str, rule: str, summary: str, edit: Edit, twin: Case = signed, also: Also = ()) -> Case:
        return twin.invalid(f"jws.{id}", rule, summary, edit, also=also).using(operations=VALIDATE)

    malformed(
        "key.small", "jws.key.size", "An RSA key of 1024 bits", become(jws(text.document, identity=SMALL), SIGNATURE)
    )
    malformed("serialisation.compact", "jws.compact", "The compact serialisation", rewrite(lambda _: compact))
    malformed(
        "serialisation.compact-line",
        "jws.compact",
        "The compact serialisation and a newline",
        rewrite(lambda _: compact + b"\n"),
    )
    malformed("serialisation.flattened", "jws.flattened", "The flattened serialisation", become(flattened))

    encoded = jose.encode(text.data + b" " * ((1 - len(text.data)) % 3))
    symbols = jose.encode(serialise(text.document | {"subject": "??????"}))
    for name, summary, edit in (
        ("absent", "A detached payload", drop("/payload")),
        ("null", "A null payload", put("/payload", None)),
        ("object", "The vCon itself, not encoded", put("/payload", text.document)),
        ("unencoded", "JSON text, not encoded", signing(text.data.decode())),
        ("padded", "A payload with padding", signing(padded(encoded))),
        ("standard-alphabet", "A payload in ordinary base64", signing(standard_alphabet(symbols))),
        ("wrapped", "A payload with line breaks", signing("\n".join(textwrap.wrap(encoded, 76)))),
        ("impossible-length", "A payload of a length that no base64 has", signing(encoded[:-1])),
    ):
        malformed(f"payload.{name}", "jws.payload.syntax", summary, edit)

    # A good signature around the wrong thing.
    malformed(
        "payload.encrypted",
        "jws.payload.form",
        "An encrypted form that was signed afterwards",
        signing(serialise(jose.encrypt(signed.document))),
    )
    undated = {name: value for name, value in text.document.items() if name != "created_at"}
    dangling = text.document | {"dialog": [text.document["dialog"][0] | {"parties": [0, 2]}]}
    for name, rule, summary, payload, at in (
        ("not-json", "json.syntax", "Signed plain text", b"Hello", ""),
        ("array", "json.object", "A signed array of vCons", serialise([text.document]), ""),
        ("latin-1", "json.encoding", "A payload in Latin-1", text.data.replace(b"Hello", b"Gr\xfc\xdfe"), ""),
        (
            "undated",
            "vcon.created_at.required",
            "A signed vCon without `created_at`",
            serialise(undated),
            "/created_at",
        ),
        (
            "dangling-index",
            "dialog.parties.range",
            "A signed vCon that points at a missing party",
            serialise(dangling),
            "/dialog/0/parties/1",
        ),
    ):
        malformed(f"payload.{name}", rule, summary, signing(payload, at))
    malformed(
        "nested.undated",
        "vcon.created_at.required",
        "Two layers of signatures around a vCon without `created_at`",
        signing(serialise(jws(undated)), "/created_at"),
    ).using(operations=())
    signed.invalid(
        "jws.payload.critical",
        "vcon.critical.unsupported",
        "A signed vCon with an unknown critical extension",
        signing(serialise(text.document | {"extensions": ["example"], "critical": ["example"]}), "/critical/0"),
        expect="refuse",
    ).using(operations=VALIDATE)

    # Nothing vouches for the payload of these, so a verifier has to refuse them too.
    for name, rule, summary, edit in (
        ("signatures.absent", "jws.signatures.type", "A payload alone", drop("/signatures")),
        ("signatures.empty", "jws.signatures.type", "An empty array of signatures", put("/signatures", [])),
        ("signatures.null", "jws.signatures.type", "Null for the signatures", put("/signatures", None)),
        ("signature.absent", "jws.signature.required", "Headers without a signature", drop(SIGNATURE)),
        ("signature.null", "jws.signature.required", "A null signature", put(SIGNATURE, None)),
    ):
        malformed(name, rule, summary, edit).using(operations=VALIDATE + VERIFY)

    for name, rule, summary, edit in (
        ("signatures.object", "jws.signatures.type", "A signature outside an array", put("/signatures", only)),
        (
            "signatures.string",
            "jws.signatures.type",
            "A string as a signature",
            put("/signatures/0", only["signature"]),
        ),
        ("signature.padded", "jws.signature.required", "A padded signature", put(SIGNATURE, padded(only["signature"]))),
        (
            "signature.standard-alphabet",
            "jws.signature.required",
            "A signature in ordinary base64",
            put(SIGNATURE, standard_alphabet(only["signature"])),
        ),
        ("header.absent", "jws.header.required", "No unprotected header", drop(HEADER)),
        ("header.encoded", "jws.header.required", "An encoded `header`", put(HEADER, jose.encode_json(CLEAN_HEADER))),
        ("x5c.absent", "jws.chain.required", "Neither a chain nor its URL", drop(X5C)),
        (
            "x5c.protected",
            "jws.chain.required",
            "The chain only in the protected header",
            become(jws(text.data, protected={"x5c": CHAIN}, header={"uuid": UUID}), X5C),
        ),
        (
            "x5c.kid-instead",
            "jws.chain.required",
            "A key ID in place of a chain",
            become(jws(text.data, header={"kid": "signer", "uuid": UUID}), X5C),
        ),
        (
            "alg.absent",
            "jws.alg.required",
            "No `alg` in either header",
            become(exact_jws(text.data, {"cty": "application/vcon"}, CLEAN_HEADER), f"{HEADER}/alg"),
        ),
        (
            "alg.conflict",
            "jws.header.conflict",
            "Another `alg` in each header",
            become(exact_jws(text.data, RS256, {"alg": "RS512"} | CLEAN_HEADER), f"{HEADER}/alg"),
        ),
        (
            "uuid.conflict",
            "jws.header.conflict",
            "Another `uuid` in each header",
            become(
                jws(text.data, protected={"uuid": UUID}, header=CLEAN_HEADER | {"uuid": PRIOR_UUID}),
                f"{HEADER}/uuid",
            ),
        ),
        (
            "x5c.conflict",
            "jws.header.conflict",
            "Another chain in each header",
            become(jws(text.data, protected={"x5c": CHAIN[:2]}), X5C),
        ),
    ):
        malformed(name, rule, summary, edit)

    malformed("alg.array", "jws.alg.required", "An array for `alg`", put(f"{HEADER}/alg", ["RS256"]), alg_unprotected)
    for name, rule, summary, protected in (
        ("absent", "jws.protected.required", "No protected header", None),
        ("not-json", "jws.protected.syntax", "A protected header that is no JSON", jose.encode(b"cty=vcon")),
        ("array", "jws.protected.syntax", "An array as the protected header", jose.encode_json(["cty"])),
        ("padded", "jws.protected.syntax", "A padded protected header", padded(jose.encode_json({"cty": "vcon"}))),
    ):
        edit = become(exact_jws(text.data, protected, RS256 | CLEAN_HEADER), PROTECTED)
        malformed(f"protected.{name}", rule, summary, edit, alg_unprotected)
    malformed(
        "protected.object",
        "jws.protected.syntax",
        "A protected header that is not encoded",
        put(PROTECTED, {"cty": "application/vcon"}),
        alg_unprotected,
    )

    leaf = base64.b64decode(CHAIN[0])
    armoured = "\n".join(["-----BEGIN CERTIFICATE-----", *textwrap.wrap(CHAIN[0], 64), "-----END CERTIFICATE-----\n"])
    for name, summary, chain in (
        ("string", "A certificate outside an array", CHAIN[0]),
        ("empty", "A chain without certificates", []),
        ("number", "A number in the chain", [*CHAIN[:2], 1]),
        ("pem", "A certificate with its PEM armour", [armoured, *CHAIN[1:]]),
        ("base64url", "A certificate in base64url", [jose.encode(leaf), *CHAIN[1:]]),
    ):
        malformed(f"x5c.{name}", "jws.x5c.syntax", summary, put(X5C, chain))
    # Only a validator that checks signatures has reason to parse a certificate.
    for name, summary, chain in (
        ("truncated", "Half a certificate", [base64.b64encode(leaf[: len(leaf) // 2]).decode(), *CHAIN[1:]]),
        ("later-not-der", "A good leaf and then no certificate", [CHAIN[0], base64.b64encode(b"Hello").decode()]),
    ):
        malformed(f"x5c.{name}", "jws.x5c.syntax", summary, put(X5C, chain)).using(operations=())

    for name, summary, url in (
        ("http", "A chain at an HTTP URL", CHAIN_URL.replace("https", "http")),
        ("relative", "A chain at a relative URL", "/signer.pem"),
        ("number", "A number for `x5u`", 443),
    ):
        malformed(f"x5u.{name}", "jws.x5u.https", summary, put(f"{HEADER}/x5u", url), with_x5u)
    with_x5u.invalid("jws.x5u.array", "jws.x5u.https", "An array for `x5u`", put(f"{HEADER}/x5u", [CHAIN_URL])).using(
        operations=VALIDATE
    )

    for name, rule, summary, edit in (
        (
            "x5c.second-absent",
            "jws.chain.required",
            "A second signer without a chain",
            drop("/signatures/1/header/x5c"),
        ),
        (
            "signature.second-absent",
            "jws.signature.required",
            "A second signer without a signature",
            drop("/signatures/1/signature"),
        ),
    ):
        malformed(name, rule, summary, edit, two_signers)
