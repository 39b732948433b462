"""Encrypted forms that are valid, and what the other modules on encryption build from."""

import json

from conformance.drafts.model import RULED
from vectors.source import jose
from vectors.source.case import Case, by_id, origin
from vectors.source.core04.bases import PRIOR_UUID, UUID
from vectors.source.edits import become, drop, put, rewrite
from vectors.source.forms.signed import READ, VALIDATE, indented
from vectors.source.forms.signed_forged import with_other_message

DECRYPT = ("decrypt",)

RECIPIENT_HEADER = "/recipients/0/header"
ALG = f"{RECIPIENT_HEADER}/alg"
ENC = "/unprotected/enc"
CTY = "/unprotected/cty"

SHARED = {"cty": "application/vcon", "enc": jose.ENC, "uuid": UUID}
OAEP = {"alg": "RSA-OAEP"}


def jwe(
    plaintext: bytes,
    protected: jose.Json | str | None = None,
    aad: str | None = None,
    enc: str = jose.ENC,
) -> jose.Json:
    """A form with a good tag and the draft's headers. A string is taken as already encoded."""
    protected = jose.encode_json(protected) if isinstance(protected, dict) else protected
    headers = {"unprotected": SHARED | {"enc": enc}, "recipients": [jose.recipient(enc=enc)]}
    return headers | jose.seal(plaintext, protected, aad, enc)


def add_encrypted(origins: list[Case]) -> None:
    cases = by_id(origins)
    text = cases["base.text"]
    signed = cases["jws.text"]
    signed_non_ascii = cases["jws.payload.non-ascii"]
    two_signers = cases["jws.signatures.two"]

    encrypted = origin(
        origins, "jwe.text", "A signed and encrypted text message", jose.encrypt(signed.document), section="5.3"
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
        become(jwe(signed.data, protected=jose.encode(indented(typ))), "/protected"),
        section="5.3",
    )
    with_protected.valid(
        "jwe.aad.present",
        "Additional authenticated data",
        become(jwe(signed.data, protected=typ, aad=aad), "/aad"),
        section="5.3",
    )
    encrypted.valid(
        "jwe.aad.alone",
        "Additional authenticated data without a protected header",
        become(jwe(signed.data, aad=aad), "/aad"),
        section="5.3",
    )

    # Recipients.
    for name, summary, edit, section in (
        ("kid", "A key ID for the recipient", put(f"{RECIPIENT_HEADER}/kid", "recipient"), "5.3.3"),
        ("x5c", "The recipient's chain", put(f"{RECIPIENT_HEADER}/x5c", jose.x5c("recipient")), "5.3.3"),
        ("private", "A private header parameter", put("/unprotected/example_site", "north"), "5.3.1"),
    ):
        encrypted.valid(f"jwe.header.{name}", summary, edit, section=section)
    two_recipients = encrypted.valid(
        "jwe.recipients.two",
        "Two recipients, read by the first",
        put("/recipients/1", jose.recipient("other-recipient")),
        section="5.3.2",
    )
    two_recipients.valid(
        "jwe.recipients.last",
        "Two recipients, read by the second",
        put("/recipients", two_recipients.document["recipients"][::-1]),
        section="5.3.2",
    )
    two_recipients.valid(
        "jwe.recipients.middle",
        "Three recipients, read by the second",
        put("/recipients/2", jose.recipient("second")),
        section="5.3.2",
    ).using(identity="other-recipient")
    encrypted.valid(
        "jwe.uuid.upper-case",
        "The vCon's UUID in upper case",
        put("/unprotected/uuid", UUID.upper()),
        section="5.3.1",
        expect="either",
    )

    # Headers in other places than the draft's.
    protect_enc = become(jwe(signed.data, protected={"enc": jose.ENC}))
    encrypted.ruled(
        "jwe.enc.protected", "jwe.enc.placement", "`enc` in the protected header", protect_enc, drop(ENC), at=ENC
    )
    encrypted.ruled(
        "jwe.enc.with-recipient",
        "jwe.enc.placement",
        "`enc` in the recipient's header",
        drop(ENC),
        put(f"{RECIPIENT_HEADER}/enc", jose.ENC),
    )
    encrypted.ruled(
        "jwe.alg.shared",
        "jwe.alg.placement",
        "`alg` in the shared header",
        drop(ALG),
        put("/unprotected/alg", "RSA-OAEP"),
    )
    encrypted.ruled(
        "jwe.alg.protected",
        "jwe.alg.placement",
        "`alg` in the protected header, and a recipient without a header",
        become(jwe(signed.data, protected=OAEP), ALG),
        drop(RECIPIENT_HEADER),
    )
    encrypted.ruled(
        "jwe.unprotected.absent",
        "jwe.enc.placement",
        "No shared header, as JOSE libraries write by default",
        protect_enc,
        drop("/unprotected"),
        at=ENC,
        also=[("jwe.cty.required", RULED, CTY), ("jwe.uuid.recommended", "warning", "/unprotected/uuid")],
    )
    encrypted.ruled("jwe.enc.repeated", "jwe.header.repeated", "The same `enc` in two headers", protect_enc, at=ENC)
    encrypted.ruled(
        "jwe.alg.repeated",
        "jwe.header.repeated",
        "The same `alg` in the shared and the recipient's header",
        put("/unprotected/alg", "RSA-OAEP"),
        at=ALG,
    )
    encrypted.ruled(
        "jwe.header.as-in-draft",
        "jwe.header.repeated",
        "`enc` in all three headers and `alg` protected, as the draft's example has them",
        become(jwe(signed.data, protected=OAEP | {"enc": jose.ENC}), ENC),
        put(RECIPIENT_HEADER, {"enc": jose.ENC}),
        also=[("jwe.header.repeated", RULED, f"{RECIPIENT_HEADER}/enc"), ("jwe.alg.placement", RULED, ALG)],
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
        put("/recipients/0", jose.recipient(alg="RSA-OAEP-256")),
        at=ALG,
    )
    two_recipients.warning(
        "jwe.alg.second-differs",
        "jwe.alg.recommended",
        "Another algorithm for the second recipient",
        put("/recipients/1", jose.recipient("other-recipient", "RSA-OAEP-256")),
        at="/recipients/1/header/alg",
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
