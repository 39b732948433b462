"""Encrypted forms that are valid, and what the other modules on encryption build from."""

import json
from collections.abc import Callable
from functools import partial

from vectors.source import jose
from vectors.source.case import Case, by_id, origin
from vectors.source.core04.bases import PRIOR_UUID, UUID
from vectors.source.edits import become, drop, put, rewrite
from vectors.source.forms.signed import READ, VALIDATE, indented
from vectors.source.forms.signed_forged import with_other_message
from vectors.source.jose import Layout

DECRYPT = ("decrypt",)

RECIPIENT_HEADER = "/recipients/0/header"
ALG = f"{RECIPIENT_HEADER}/alg"
ENC = "/unprotected/enc"
CTY = "/unprotected/cty"

SHARED = {"cty": "application/vcon", "enc": jose.ENC, "uuid": UUID}
OAEP = {"alg": "RSA-OAEP"}


def exact_jwe(plaintext: bytes, protected: jose.Json | str | None = None, aad: str | None = None) -> jose.Json:
    """A form with a good tag, the draft's headers and just this protected one. A string is taken as already encoded."""
    protected = jose.encode_json(protected) if isinstance(protected, dict) else protected
    return {"unprotected": SHARED, "recipients": [jose.recipient()]} | jose.seal(plaintext, protected, aad)


def jwe_in(
    layout: Layout,
    plaintext: bytes,
    protected: jose.Json | None = None,
    aad: str | None = None,
    alg: str = "RSA-OAEP",
    enc: str = jose.ENC,
    spell: Callable[[jose.Json], str] = jose.encode_json,
) -> jose.Json:
    """A form with a good tag. Its protected header has what the layout puts there, and then the given members."""
    protected = layout.encrypted_header(alg, enc) | (protected or {})
    shared = {name: value for name, value in (SHARED | {"enc": enc}).items() if name != "enc" or layout.exposes}
    headers = {"unprotected": shared, "recipients": [layout.recipient(alg=alg, enc=enc)]}
    return headers | jose.seal(plaintext, spell(protected) if protected else None, aad, enc)


def add_encrypted(origins: list[Case], layout: Layout) -> None:
    jwe = partial(jwe_in, layout)
    cases = by_id(origins)
    text = cases["base.text"]
    signed = cases["jws.text"]
    signed_non_ascii = cases["jws.payload.non-ascii"]
    two_signers = cases["jws.signatures.two"]

    encrypted = origin(
        origins, "jwe.text", "A signed and encrypted text message", jwe(signed.data), section="5.3"
    ).using(operations=READ + DECRYPT, forms=("encrypted",), identity="recipient", inner=signed.id)

    encrypted.note(
        "jwe.key.absent", "jwe.sealed", "An encrypted form read without a key", become(jwe(signed.data), "/ciphertext")
    ).using(operations=READ, identity=None, inner=None, severity="warning")

    # What the plaintext holds.
    for name, summary, plaintext, inner in (
        ("non-ascii", "An encrypted vCon with text beyond ASCII", signed_non_ascii.data, signed_non_ascii),
        ("two-signers", "An encrypted form with two signatures inside", two_signers.data, two_signers),
        ("indented", "A plaintext with sorted members, tabs and CRLF", indented(signed.document), signed),
        ("whole-blocks", "A whole block of padding", b" " * (-len(signed.data) % 16 + 16) + signed.data, signed),
        ("one-short", "One byte of padding", b" " * (-len(signed.data) % 16 + 15) + signed.data, signed),
    ):
        encrypted.valid(f"jwe.plaintext.{name}", summary, become(jwe(plaintext), "/ciphertext"), section="5.3").using(
            inner=inner.id
        )
    encrypted.valid(
        "jwe.layout.indented",
        "An encrypted form with sorted members, tabs and CRLF",
        rewrite(lambda data: indented(json.loads(data))),
        section="5.3",
    )

    # What the tag covers besides.
    typ = {"typ": "JOSE+JSON"}
    aad = jose.encode(b"Archive 17")
    with_protected = encrypted.valid(
        "jwe.protected.present",
        "A protected header",
        become(jwe(signed.data, protected=typ), "/protected"),
        section="5.3",
    )
    with_protected.valid(
        "jwe.protected.spaced",
        "White space inside the protected header",
        become(jwe(signed.data, protected=typ, spell=lambda header: jose.encode(indented(header))), "/protected"),
        section="5.3",
    )
    with_protected.valid(
        "jwe.aad.present",
        "Additional authenticated data",
        become(jwe(signed.data, protected=typ, aad=aad), "/aad"),
        section="5.3",
    ).using(explained_by="jwe.forged.aad-added")

    # Recipients.
    own = layout.recipient().get("header", {})
    for name, summary, edit, section in (
        ("kid", "A key ID for the recipient", put(RECIPIENT_HEADER, own | {"kid": "recipient"}), "5.3.3"),
        ("x5c", "The recipient's chain", put(RECIPIENT_HEADER, own | {"x5c": jose.x5c("recipient")}), "5.3.3"),
        ("private", "A private header parameter", put("/unprotected/example_site", "north"), "5.3.1"),
    ):
        encrypted.valid(f"jwe.header.{name}", summary, edit, section=section)
    two_recipients = encrypted.valid(
        "jwe.recipients.two",
        "Two recipients, read by the first",
        put("/recipients/1", layout.recipient("other-recipient")),
        section="5.3.2",
    )
    read_by_second = two_recipients.valid(
        "jwe.recipients.last",
        "Two recipients, read by the second",
        put("/recipients", two_recipients.document["recipients"][::-1]),
        section="5.3.2",
    )
    read_by_second.valid(
        "jwe.recipients.middle",
        "Three recipients, read by the second",
        put("/recipients/2", layout.recipient("second")),
        section="5.3.2",
    )
    encrypted.valid(
        "jwe.uuid.upper-case",
        "The vCon's UUID in upper case",
        put("/unprotected/uuid", UUID.upper()),
        section="5.3.1",
        expect="either",
    )

    # Other values than the recommended ones.
    for enc in ("A128CBC-HS256", "A256GCM"):
        encrypted.warning(
            f"jwe.enc.{enc.lower()}",
            "jwe.enc.recommended",
            f"Encrypted with {enc}",
            become(jwe(signed.data, enc=enc), ENC),
        )
    encrypted.warning(
        "jwe.alg.rsa-oaep-256",
        "jwe.alg.recommended",
        "A key wrapped with RSA-OAEP-256",
        become(jwe(signed.data, alg="RSA-OAEP-256")),
        at=ALG,
    )
    encrypted.ruled("jwe.cty.absent", "jwe.cty.required", "No content type", drop(CTY))
    for name, rule, summary, edit in (
        ("cty.json-suffix", "jwe.cty.recommended", "An unregistered content type", put(CTY, "application/vcon+json")),
        ("uuid.absent", "jwe.uuid.recommended", "No `uuid` in any header", drop("/unprotected/uuid")),
    ):
        encrypted.warning(f"jwe.{name}", rule, summary, edit)
    encrypted.warning(
        "jwe.uuid.protected",
        "jwe.uuid.recommended",
        "`uuid` only in the protected header",
        become(jwe(signed.data, protected={"uuid": UUID}), "/unprotected/uuid"),
        drop("/unprotected/uuid"),
    )
    encrypted.warning(
        "jwe.uuid.altered",
        "jwe.uuid.mismatch",
        "The header names another vCon",
        put("/unprotected/uuid", PRIOR_UUID),
        expect="reject",
    ).using(operations=DECRYPT, severity="warning")

    # A writer should not add a parameter, and a reader is only advised to overlook it.
    encrypted.warning(
        "jwe.cty.parameter",
        "jwe.cty.recommended",
        "A content type with an unknown parameter",
        put(CTY, "application/vcon; example=1"),
        expect="accept",
    ).using(severity="warning")

    # A recipient can take or refuse these, but hands back only what was encrypted.
    for name, summary, members in (
        ("uuid", "Another `uuid`", {"uuid": PRIOR_UUID}),
        ("altered", "A whole altered vCon", with_other_message(text)),
        ("signed", "Another signed form", signed_non_ascii.document),
    ):
        encrypted.ruled(
            f"form.mixed.encrypted-{name}",
            "form.mixed",
            f"{summary} beside the ciphertext",
            become(members | encrypted.document),
        ).using(operations=VALIDATE + DECRYPT)
