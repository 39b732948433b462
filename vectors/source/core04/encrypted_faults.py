"""Encrypted forms that are malformed, were tampered with, or hold the wrong thing."""

from vectors.source import jose
from vectors.source.case import Also, Case
from vectors.source.core04.bases import PRIOR_UUID, TEXT
from vectors.source.core04.encrypted import (
    ALG,
    DECRYPT,
    ENC,
    ENCRYPTED,
    OAEP,
    RECIPIENT_HEADER,
    SHARED,
    TWO_RECIPIENTS,
    WITH_AAD,
    WITH_PROTECTED,
    jwe,
)
from vectors.source.core04.signed import CLEAN_HEADER, HEADER, SIGNATURE, SIGNED, SIGNED_MINIMAL, VALIDATE, flip, jws
from vectors.source.core04.signed_forged import FORGED
from vectors.source.core04.signed_malformed import COMPACT, FLATTENED, padded, standard_alphabet
from vectors.source.edits import Edit, become, drop, put, rewrite, serialise

_CLEAN = ENCRYPTED.document
_ONLY = _CLEAN["recipients"][0]
_KEY = "/recipients/0/encrypted_key"


def malformed(id: str, rule: str, summary: str, edit: Edit, twin: Case = ENCRYPTED) -> None:
    twin.invalid(f"jwe.{id}", rule, summary, edit).using(operations=VALIDATE)


def forged(id: str, summary: str, *edits: Edit, twin: Case = ENCRYPTED, also: Also = ()) -> None:
    twin.invalid(f"jwe.forged.{id}", "jwe.tag.invalid", summary, *edits, at="/tag", also=also).using(operations=DECRYPT)


def cut(encoded: str, length: int) -> str:
    return jose.encode(jose.decode(encoded)[:length])


_compact = "{protected}.{encrypted_key}.{iv}.{ciphertext}.{tag}".format(**jwe(protected=OAEP | SHARED), **_ONLY)
_flattened = {name: value for name, value in _CLEAN.items() if name != "recipients"} | _ONLY
malformed("serialisation.compact", "jwe.compact", "The compact serialisation", rewrite(lambda _: _compact.encode()))
malformed("serialisation.flattened", "jwe.flattened", "The flattened serialisation", become(_flattened))

for member in ("iv", "ciphertext", "tag"):
    malformed(f"{member}.absent", "jwe.member.syntax", f"No `{member}`", drop(f"/{member}"))
for name, summary, edit in (
    ("iv.padded", "An `iv` with padding", put("/iv", padded(_CLEAN["iv"]))),
    ("iv.array", "An `iv` as an array of bytes", put("/iv", list(jose.decode(_CLEAN["iv"])))),
    ("tag.padded", "A tag with padding", put("/tag", padded(_CLEAN["tag"]))),
    ("tag.null", "A null tag", put("/tag", None)),
    (
        "ciphertext.standard-alphabet",
        "A ciphertext in ordinary base64",
        put("/ciphertext", standard_alphabet(_CLEAN["ciphertext"])),
    ),
    ("ciphertext.object", "The signed form in place of the ciphertext", put("/ciphertext", SIGNED.document)),
):
    malformed(name, "jwe.member.syntax", summary, edit)
malformed(
    "aad.unencoded",
    "jwe.member.syntax",
    "Additional data that is not encoded",
    become(jwe(protected=WITH_AAD.document["protected"], aad="Archive 17"), "/aad"),
    WITH_AAD,
)
for name, summary, edit in (
    ("object", "A protected header that is not encoded", put("/protected", {"typ": "JOSE+JSON"})),
    ("not-json", "A protected header that is no JSON", become(jwe(protected=jose.encode(b"typ=JOSE")), "/protected")),
    ("array", "An array as the protected header", become(jwe(protected=jose.encode_json(["typ"])), "/protected")),
):
    malformed(f"protected.{name}", "jwe.protected.syntax", summary, edit, WITH_PROTECTED)

for name, rule, summary, edit in (
    ("recipients.absent", "jwe.recipients.type", "No recipients", drop("/recipients")),
    ("recipients.empty", "jwe.recipients.type", "An empty array of recipients", put("/recipients", [])),
    ("recipients.object", "jwe.recipients.type", "A recipient outside an array", put("/recipients", _ONLY)),
    ("recipients.string", "jwe.recipients.type", "A string as a recipient", put("/recipients/0", "front desk")),
    (
        "unprotected.encoded",
        "jwe.header.type",
        "An encoded shared header",
        put("/unprotected", jose.encode_json(SHARED)),
    ),
    ("header.string", "jwe.header.type", "A string as the recipient's header", put(RECIPIENT_HEADER, "RSA-OAEP")),
    ("encrypted_key.absent", "jwe.encrypted_key.required", "A recipient without a key", drop(_KEY)),
    ("encrypted_key.number", "jwe.encrypted_key.required", "A number for the key", put(_KEY, 17)),
    (
        "encrypted_key.standard-alphabet",
        "jwe.encrypted_key.required",
        "A key in ordinary base64",
        put(_KEY, padded(standard_alphabet(_ONLY["encrypted_key"]))),
    ),
    ("enc.absent", "jwe.enc.required", "No `enc` in any header", drop(ENC)),
    ("enc.number", "jwe.enc.required", "A number for `enc`", put(ENC, 256)),
    ("alg.absent", "jwe.alg.required", "No `alg` in any header", drop(ALG)),
    ("alg.array", "jwe.alg.required", "An array for `alg`", put(ALG, ["RSA-OAEP"])),
    (
        "enc.conflict",
        "jwe.header.conflict",
        "Another `enc` in the recipient's header",
        put(f"{RECIPIENT_HEADER}/enc", "A256GCM"),
    ),
):
    malformed(name, rule, summary, edit)
malformed(
    "header.conflict",
    "jwe.header.conflict",
    "Another `typ` in the shared than in the protected header",
    put("/unprotected/typ", "JWT"),
    WITH_PROTECTED,
)
for name, rule, summary, pointer in (
    ("alg", "jwe.alg.required", "A second recipient without `alg`", "header/alg"),
    ("encrypted_key", "jwe.encrypted_key.required", "A second recipient without a key", "encrypted_key"),
):
    malformed(f"{name}.second-absent", rule, summary, drop(f"/recipients/1/{pointer}"), TWO_RECIPIENTS)

# Most of these still decrypt to a signed form, so only the tag gives them away.
forged("tag-first-bit", "One bit changed at the start of the tag", put("/tag", flip(_CLEAN["tag"])))
forged("tag-last-bit", "One bit changed at the end of the tag", put("/tag", flip(_CLEAN["tag"], -1)))
forged("tag-truncated", "The first half of the tag", put("/tag", cut(_CLEAN["tag"], 16)))
forged("tag-empty", "An empty tag", put("/tag", ""))
forged(
    "iv",
    "An `iv` that turns a space of the plaintext into a tab",
    put("/iv", flip(_CLEAN["iv"], SIGNED.data.index(b" "), ord(" ") ^ ord("\t"))),
)
forged("iv-short", "Half an `iv`", put("/iv", cut(_CLEAN["iv"], 8)))
forged("ciphertext-bit", "One bit of the ciphertext changed", put("/ciphertext", flip(_CLEAN["ciphertext"], 100)))
forged(
    "ciphertext-truncated", "A ciphertext that ends within a block", put("/ciphertext", cut(_CLEAN["ciphertext"], -5))
)
forged(
    "ciphertext-replaced",
    "Another vCon under the same key and the old tag",
    become(jwe(SIGNED_MINIMAL.data)),
    put("/tag", _CLEAN["tag"]),
)
forged("protected-added", "A protected header added later", put("/protected", WITH_PROTECTED.document["protected"]))
forged(
    "protected", "A changed protected header", put("/protected", jose.encode_json({"typ": "JWT"})), twin=WITH_PROTECTED
)
forged("protected-removed", "The protected header removed", drop("/protected"), twin=WITH_PROTECTED)
forged("aad", "Changed additional data", put("/aad", jose.encode(b"Archive 18")), twin=WITH_AAD)
forged("aad-added", "Additional data added later", put("/aad", WITH_AAD.document["aad"]), twin=WITH_PROTECTED)
_gcm = jwe(enc="A256GCM")
for name, summary, tag in (
    ("bit", "One bit of a GCM tag changed", flip(_gcm["tag"])),
    ("truncated", "The first four bytes of a GCM tag", cut(_gcm["tag"], 4)),
):
    forged(f"gcm-tag-{name}", summary, become(_gcm | {"tag": tag}), also=[("jwe.enc.recommended", "warning", ENC)])

# A key that does not unwrap looks the same whether it is damaged or someone else's.
for name, summary, edit in (
    ("key.wrong", "Encrypted for someone else", put("/recipients/0", jose.recipient("other-recipient"))),
    ("encrypted_key.altered", "One bit of the wrapped key changed", put(_KEY, flip(_ONLY["encrypted_key"], -1))),
):
    ENCRYPTED.note(f"jwe.{name}", "jwe.sealed", summary, edit, at="/ciphertext", expect="reject").using(
        operations=DECRYPT
    )

# A good tag around the wrong thing. No validator sees it without the key, and decrypting need not look at it.
ENCRYPTED.invalid(
    "jwe.plaintext.unsigned",
    "jwe.plaintext.signed",
    "A vCon that was encrypted without being signed",
    become(jwe(TEXT.data), "/ciphertext"),
    expect="either",
).using(operations=DECRYPT, inner=TEXT.id)
for name, rule, summary, plaintext, at in (
    ("encrypted", "jwe.plaintext.signed", "A form that was encrypted twice", ENCRYPTED.data, "/ciphertext"),
    ("not-json", "json.syntax", "Encrypted plain text", b"Hello", ""),
    ("compact", "jws.compact", "An encrypted compact JWS", COMPACT, ""),
    ("flattened", "jws.flattened", "An encrypted flattened JWS", serialise(FLATTENED), ""),
    ("forged", "jws.signature.invalid", "An encrypted form with a bad signature inside", serialise(FORGED), SIGNATURE),
    (
        "invalid",
        "vcon.subject.type",
        "A signed and encrypted vCon with a number for its subject",
        serialise(jose.sign(TEXT.document | {"subject": 17})),
        "/subject",
    ),
):
    ENCRYPTED.invalid(f"jwe.plaintext.{name}", rule, summary, become(jwe(plaintext), at)).using(
        operations=(), inner=None
    )
ENCRYPTED.warning(
    "jwe.uuid.both-altered",
    "jwe.uuid.mismatch",
    "Two headers that agree with each other and not with the vCon",
    become(jwe(serialise(jws(header=CLEAN_HEADER | {"uuid": PRIOR_UUID}))), "/unprotected/uuid"),
    put("/unprotected/uuid", PRIOR_UUID),
    also=[("jws.uuid.mismatch", "warning", f"{HEADER}/uuid")],
).using(operations=(), inner=None)
