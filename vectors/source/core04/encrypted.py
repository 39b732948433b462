"""Encrypted forms that are valid, and what the other modules on encryption build from."""

import json

from vectors.source import jose
from vectors.source.case import origin
from vectors.source.core04.bases import ORIGINS, PRIOR_UUID, UUID
from vectors.source.core04.signed import READ, SIGNED, SIGNED_NON_ASCII, TWO_SIGNERS, VALIDATE, indented
from vectors.source.core04.signed_forged import SMUGGLED
from vectors.source.edits import become, drop, put, rewrite

DECRYPT = ("decrypt",)

RECIPIENT_HEADER = "/recipients/0/header"
ALG = f"{RECIPIENT_HEADER}/alg"
ENC = "/unprotected/enc"
CTY = "/unprotected/cty"

SHARED = {"cty": "application/vcon", "enc": jose.ENC, "uuid": UUID}
OAEP = {"alg": "RSA-OAEP"}


def jwe(
    plaintext: bytes = SIGNED.data,
    protected: jose.Json | str | None = None,
    aad: str | None = None,
    enc: str = jose.ENC,
) -> jose.Json:
    """A form with a good tag and the draft's headers. A string is taken as already encoded."""
    protected = jose.encode_json(protected) if isinstance(protected, dict) else protected
    headers = {"unprotected": SHARED | {"enc": enc}, "recipients": [jose.recipient(enc=enc)]}
    return headers | jose.seal(plaintext, protected, aad, enc)


ENCRYPTED = origin(
    ORIGINS, "jwe.text", "A signed and encrypted text message", jose.encrypt(SIGNED.document), section="5.3"
).using(operations=READ + DECRYPT, forms=("encrypted",), identity="recipient", inner=SIGNED.id)

ENCRYPTED.note(
    "jwe.key.absent", "jwe.sealed", "An encrypted form read without a key", become(jwe(), "/ciphertext")
).using(operations=READ, identity=None, inner=None, severity="warning")

# What the plaintext holds.
for name, summary, plaintext, inner in (
    ("non-ascii", "An encrypted vCon with text beyond ASCII", SIGNED_NON_ASCII.data, SIGNED_NON_ASCII),
    ("two-signers", "An encrypted form with two signatures inside", TWO_SIGNERS.data, TWO_SIGNERS),
    ("indented", "A plaintext with sorted members, tabs and CRLF", indented(SIGNED.document), SIGNED),
    ("whole-blocks", "A whole block of padding", b" " * (-len(SIGNED.data) % 16 + 16) + SIGNED.data, SIGNED),
    ("one-short", "One byte of padding", b" " * (-len(SIGNED.data) % 16 + 15) + SIGNED.data, SIGNED),
):
    ENCRYPTED.valid(f"jwe.plaintext.{name}", summary, become(jwe(plaintext), "/ciphertext"), section="5.3").using(
        inner=inner.id
    )
ENCRYPTED.valid(
    "jwe.layout.indented",
    "An encrypted form with sorted members, tabs and CRLF",
    rewrite(lambda data: indented(json.loads(data))),
    section="5.3",
)

# What the tag covers besides.
_TYP = {"typ": "JOSE+JSON"}
_AAD = jose.encode(b"Archive 17")
WITH_PROTECTED = ENCRYPTED.valid(
    "jwe.protected.present", "A protected header", become(jwe(protected=_TYP), "/protected"), section="5.3"
)
WITH_PROTECTED.valid(
    "jwe.protected.spaced",
    "White space inside the protected header",
    become(jwe(protected=jose.encode(indented(_TYP))), "/protected"),
    section="5.3",
)
WITH_AAD = WITH_PROTECTED.valid(
    "jwe.aad.present", "Additional authenticated data", become(jwe(protected=_TYP, aad=_AAD), "/aad"), section="5.3"
)
ENCRYPTED.valid(
    "jwe.aad.alone",
    "Additional authenticated data without a protected header",
    become(jwe(aad=_AAD), "/aad"),
    section="5.3",
)

# Recipients.
for name, summary, edit, section in (
    ("kid", "A key ID for the recipient", put(f"{RECIPIENT_HEADER}/kid", "recipient"), "5.3.3"),
    ("x5c", "The recipient's chain", put(f"{RECIPIENT_HEADER}/x5c", jose.x5c("recipient")), "5.3.3"),
    ("private", "A private header parameter", put("/unprotected/example_site", "north"), "5.3.1"),
):
    ENCRYPTED.valid(f"jwe.header.{name}", summary, edit, section=section)
TWO_RECIPIENTS = ENCRYPTED.valid(
    "jwe.recipients.two",
    "Two recipients, read by the first",
    put("/recipients/1", jose.recipient("other-recipient")),
    section="5.3.2",
)
TWO_RECIPIENTS.valid(
    "jwe.recipients.last",
    "Two recipients, read by the second",
    put("/recipients", TWO_RECIPIENTS.document["recipients"][::-1]),
    section="5.3.2",
)
TWO_RECIPIENTS.valid(
    "jwe.recipients.middle",
    "Three recipients, read by the second",
    put("/recipients/2", jose.recipient("second")),
    section="5.3.2",
).using(identity="other-recipient")
ENCRYPTED.valid(
    "jwe.uuid.upper-case",
    "The vCon's UUID in upper case",
    put("/unprotected/uuid", UUID.upper()),
    section="5.3.1",
    expect="either",
)

# Headers in other places than the draft's.
_protect_enc = become(jwe(protected={"enc": jose.ENC}))
ENCRYPTED.warning(
    "jwe.enc.protected", "jwe.enc.placement", "`enc` in the protected header", _protect_enc, drop(ENC), at=ENC
)
ENCRYPTED.warning(
    "jwe.enc.with-recipient",
    "jwe.enc.placement",
    "`enc` in the recipient's header",
    drop(ENC),
    put(f"{RECIPIENT_HEADER}/enc", jose.ENC),
)
ENCRYPTED.warning(
    "jwe.alg.shared", "jwe.alg.placement", "`alg` in the shared header", drop(ALG), put("/unprotected/alg", "RSA-OAEP")
)
ENCRYPTED.warning(
    "jwe.alg.protected",
    "jwe.alg.placement",
    "`alg` in the protected header, and a recipient without a header",
    become(jwe(protected=OAEP), ALG),
    drop(RECIPIENT_HEADER),
)
ENCRYPTED.warning(
    "jwe.unprotected.absent",
    "jwe.enc.placement",
    "No shared header, as JOSE libraries write by default",
    _protect_enc,
    drop("/unprotected"),
    at=ENC,
    also=[("jwe.cty.required", "warning", CTY), ("jwe.uuid.recommended", "warning", "/unprotected/uuid")],
)
ENCRYPTED.warning("jwe.enc.repeated", "jwe.header.repeated", "The same `enc` in two headers", _protect_enc, at=ENC)
ENCRYPTED.warning(
    "jwe.alg.repeated",
    "jwe.header.repeated",
    "The same `alg` in the shared and the recipient's header",
    put("/unprotected/alg", "RSA-OAEP"),
    at=ALG,
)
ENCRYPTED.warning(
    "jwe.header.as-in-draft",
    "jwe.header.repeated",
    "`enc` in all three headers and `alg` protected, as the draft's example has them",
    become(jwe(protected=OAEP | {"enc": jose.ENC}), ENC),
    put(RECIPIENT_HEADER, {"enc": jose.ENC}),
    also=[("jwe.header.repeated", "warning", f"{RECIPIENT_HEADER}/enc"), ("jwe.alg.placement", "warning", ALG)],
)

# Other values than the recommended ones.
for enc in ("A128CBC-HS256", "A256GCM"):
    ENCRYPTED.warning(
        f"jwe.enc.{enc.lower()}", "jwe.enc.recommended", f"Encrypted with {enc}", become(jwe(enc=enc), ENC)
    )
ENCRYPTED.warning(
    "jwe.alg.rsa-oaep-256",
    "jwe.alg.recommended",
    "A key wrapped with RSA-OAEP-256",
    put("/recipients/0", jose.recipient(alg="RSA-OAEP-256")),
    at=ALG,
)
TWO_RECIPIENTS.warning(
    "jwe.alg.second-differs",
    "jwe.alg.recommended",
    "Another algorithm for the second recipient",
    put("/recipients/1", jose.recipient("other-recipient", "RSA-OAEP-256")),
    at="/recipients/1/header/alg",
)
for name, rule, summary, edit in (
    ("cty.absent", "jwe.cty.required", "No content type", drop(CTY)),
    ("cty.json-suffix", "jwe.cty.recommended", "An unregistered content type", put(CTY, "application/vcon+json")),
    ("uuid.absent", "jwe.uuid.recommended", "No `uuid` in any header", drop("/unprotected/uuid")),
):
    ENCRYPTED.warning(f"jwe.{name}", rule, summary, edit)
ENCRYPTED.warning(
    "jwe.uuid.protected",
    "jwe.uuid.recommended",
    "`uuid` only in the protected header",
    become(jwe(protected={"uuid": UUID}), "/unprotected/uuid"),
    drop("/unprotected/uuid"),
)
ENCRYPTED.warning(
    "jwe.uuid.altered",
    "jwe.uuid.mismatch",
    "The header names another vCon",
    put("/unprotected/uuid", PRIOR_UUID),
    expect="reject",
).using(operations=DECRYPT, severity="warning")

# A recipient can take or refuse these, but hands back only what was encrypted.
for name, (summary, members) in (
    ("uuid", SMUGGLED["uuid"]),
    ("altered", SMUGGLED["altered"]),
    ("signed", ("Another signed form", SIGNED_NON_ASCII.document)),
):
    ENCRYPTED.warning(
        f"form.mixed.encrypted-{name}",
        "form.mixed",
        f"{summary} beside the ciphertext",
        become(members | ENCRYPTED.document),
    ).using(operations=VALIDATE + DECRYPT)
