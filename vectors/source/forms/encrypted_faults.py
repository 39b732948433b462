"""Encrypted forms that are malformed, were tampered with, or hold the wrong thing."""

from functools import partial

from vectors.source import jose
from vectors.source.case import Also, Case, by_id
from vectors.source.core04.bases import PRIOR_UUID
from vectors.source.edits import Edit, become, drop, put, rewrite, serialise
from vectors.source.forms.encrypted import ALG, DECRYPT, ENC, OAEP, RECIPIENT_HEADER, SHARED, exact_jwe, jwe_in
from vectors.source.forms.signed import HEADER, SIGNATURE, VALIDATE, flip
from vectors.source.forms.signed_malformed import padded, standard_alphabet
from vectors.source.jose import Layout
from vectors.source.pki import SMALL

_KEY = "/recipients/0/encrypted_key"


def cut(encoded: str, length: int) -> str:
    return jose.encode(jose.decode(encoded)[:length])


def add_malformed_encrypted(origins: list[Case]) -> None:
    cases = by_id(origins)
    signed = cases["jws.text"]
    encrypted = cases["jwe.text"]
    with_protected = cases["jwe.protected.present"]
    with_aad = cases["jwe.aad.present"]
    two_recipients = cases["jwe.recipients.two"]

    clean = encrypted.document
    only = clean["recipients"][0]

    def malformed(id: str, rule: str, summary: str, edit: Edit, twin: Case = encrypted) -> None:
        twin.invalid(f"jwe.{id}", rule, summary, edit).using(operations=VALIDATE, explained_by=None)

    compact = "{protected}.{encrypted_key}.{iv}.{ciphertext}.{tag}".format(
        **exact_jwe(signed.data, protected=OAEP | SHARED), **only
    )
    flattened = {name: value for name, value in clean.items() if name != "recipients"} | only
    malformed("serialisation.compact", "jwe.compact", "The compact serialisation", rewrite(lambda _: compact.encode()))
    malformed("serialisation.flattened", "jwe.flattened", "The flattened serialisation", become(flattened))

    small = put(_KEY, jose.recipient(SMALL)["encrypted_key"])
    encrypted.invalid("jwe.key.small", "jwe.key.size", "An RSA key of 1024 bits", small).using(
        operations=VALIDATE, explained_by=None, identity=SMALL
    )

    for member in ("iv", "ciphertext", "tag"):
        malformed(f"{member}.absent", "jwe.member.syntax", f"No `{member}`", drop(f"/{member}"))
    for name, summary, edit in (
        ("iv.padded", "An `iv` with padding", put("/iv", padded(clean["iv"]))),
        ("iv.array", "An `iv` as an array of bytes", put("/iv", list(jose.decode(clean["iv"])))),
        ("tag.padded", "A tag with padding", put("/tag", padded(clean["tag"]))),
        ("tag.null", "A null tag", put("/tag", None)),
        (
            "ciphertext.standard-alphabet",
            "A ciphertext in ordinary base64",
            put("/ciphertext", standard_alphabet(clean["ciphertext"])),
        ),
        ("ciphertext.object", "The signed form in place of the ciphertext", put("/ciphertext", signed.document)),
    ):
        malformed(name, "jwe.member.syntax", summary, edit)
    malformed(
        "aad.unencoded",
        "jwe.member.syntax",
        "Additional data that is not encoded",
        become(exact_jwe(signed.data, protected=with_aad.document["protected"], aad="Archive 17"), "/aad"),
        with_aad,
    )
    for name, summary, edit in (
        ("object", "A protected header that is not encoded", put("/protected", {"typ": "JOSE+JSON"})),
        (
            "not-json",
            "A protected header that is no JSON",
            become(exact_jwe(signed.data, protected=jose.encode(b"typ=JOSE")), "/protected"),
        ),
        (
            "array",
            "An array as the protected header",
            become(exact_jwe(signed.data, protected=jose.encode_json(["typ"])), "/protected"),
        ),
    ):
        malformed(f"protected.{name}", "jwe.protected.syntax", summary, edit, with_protected)

    for name, rule, summary, edit in (
        ("recipients.absent", "jwe.recipients.type", "No recipients", drop("/recipients")),
        ("recipients.empty", "jwe.recipients.type", "An empty array of recipients", put("/recipients", [])),
        ("recipients.object", "jwe.recipients.type", "A recipient outside an array", put("/recipients", only)),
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
            put(_KEY, padded(standard_alphabet(only["encrypted_key"]))),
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
        with_protected,
    )
    for name, rule, summary, pointer in (
        ("alg", "jwe.alg.required", "A second recipient without `alg`", "header/alg"),
        ("encrypted_key", "jwe.encrypted_key.required", "A second recipient without a key", "encrypted_key"),
    ):
        malformed(f"{name}.second-absent", rule, summary, drop(f"/recipients/1/{pointer}"), two_recipients)


def add_forged_encrypted(origins: list[Case], layout: Layout, signed_layout: Layout) -> None:
    cases = by_id(origins)
    text = cases["base.text"]
    signed = cases["jws.text"]
    signed_minimal = cases["jws.payload.minimal"]
    encrypted = cases["jwe.text"]
    with_protected = cases["jwe.protected.present"]
    with_aad = cases["jwe.aad.present"]

    jwe = partial(jwe_in, layout)
    clean = encrypted.document
    only = clean["recipients"][0]

    def forged(id: str, summary: str, *edits: Edit, twin: Case = encrypted, also: Also = ()) -> Case:
        return twin.invalid(f"jwe.forged.{id}", "jwe.tag.invalid", summary, *edits, at="/tag", also=also).using(
            operations=DECRYPT
        )

    # Most of these still decrypt to a signed form, so only the tag gives them away.
    forged("tag-first-bit", "One bit changed at the start of the tag", put("/tag", flip(clean["tag"])))
    forged("tag-last-bit", "One bit changed at the end of the tag", put("/tag", flip(clean["tag"], -1)))
    forged("tag-truncated", "The first half of the tag", put("/tag", cut(clean["tag"], 16)))
    forged("tag-empty", "An empty tag", put("/tag", ""))
    forged(
        "iv",
        "An `iv` that turns a space of the plaintext into a tab",
        put("/iv", flip(clean["iv"], signed.data.index(b" "), ord(" ") ^ ord("\t"))),
    )
    forged("iv-short", "Half an `iv`", put("/iv", cut(clean["iv"], 8)))
    forged("ciphertext-bit", "One bit of the ciphertext changed", put("/ciphertext", flip(clean["ciphertext"], 100)))
    forged(
        "ciphertext-truncated",
        "A ciphertext that ends within a block",
        put("/ciphertext", cut(clean["ciphertext"], -5)),
    )
    forged(
        "ciphertext-replaced",
        "Another vCon under the same key and the old tag",
        become(jwe(signed_minimal.data)),
        put("/tag", clean["tag"]),
    )
    forged(
        "protected-added", "A protected parameter added later", put("/protected", with_protected.document["protected"])
    )
    forged(
        "protected",
        "A changed protected header",
        put("/protected", jose.encode_json(layout.encrypted_header() | {"typ": "JWT"})),
        twin=with_protected,
    )
    remove = put("/protected", clean["protected"]) if layout.protects else drop("/protected")
    forged("protected-removed", "A protected parameter removed", remove, twin=with_protected)
    forged("aad", "Changed additional data", put("/aad", jose.encode(b"Archive 18")), twin=with_aad)
    forged(
        "aad-added", "Additional data added later", put("/aad", with_aad.document["aad"]), twin=with_protected
    ).using(lapse="aad", explained_by="jwe.forged.tag-first-bit")
    gcm = jwe(signed.data, enc="A256GCM")
    for name, summary, tag in (
        ("bit", "One bit of a GCM tag changed", flip(gcm["tag"])),
        ("truncated", "The first four bytes of a GCM tag", cut(gcm["tag"], 4)),
    ):
        forged(f"gcm-tag-{name}", summary, become(gcm | {"tag": tag}), also=[("jwe.enc.recommended", "warning", ENC)])

    # A key that does not unwrap looks the same whether it is damaged or someone else's.
    for name, summary, edit in (
        ("key.wrong", "Encrypted for someone else", put("/recipients/0", layout.recipient("other-recipient"))),
        ("encrypted_key.altered", "One bit of the wrapped key changed", put(_KEY, flip(only["encrypted_key"], -1))),
    ):
        encrypted.note(f"jwe.{name}", "jwe.sealed", summary, edit, at="/ciphertext", expect="reject").using(
            operations=DECRYPT
        )

    # A good tag around the wrong thing. No validator sees it without the key, and decrypting need not look at it.
    encrypted.ruled(
        "jwe.plaintext.unsigned",
        "jwe.plaintext.signed",
        "A vCon that was encrypted without being signed",
        become(jwe(text.data), "/ciphertext"),
    ).using(operations=DECRYPT, inner=text.id)
    twice = become(jwe(encrypted.data), "/ciphertext")
    encrypted.ruled("jwe.plaintext.encrypted", "jwe.plaintext.signed", "A form that was encrypted twice", twice).using(
        operations=(), inner=None
    )
    for name, rule, summary, plaintext, at in (
        ("not-json", "json.syntax", "Encrypted plain text", b"Hello", ""),
        ("compact", "jws.compact", "An encrypted compact JWS", cases["jws.serialisation.compact"].data, ""),
        ("flattened", "jws.flattened", "An encrypted flattened JWS", cases["jws.serialisation.flattened"].data, ""),
        (
            "forged",
            "jws.signature.invalid",
            "An encrypted form with a bad signature inside",
            cases["jws.forged.payload"].data,
            SIGNATURE,
        ),
        (
            "invalid",
            "vcon.subject.type",
            "A signed and encrypted vCon with a number for its subject",
            serialise(jose.sign(text.document | {"subject": 17}, layout=signed_layout)),
            "/subject",
        ),
    ):
        encrypted.invalid(f"jwe.plaintext.{name}", rule, summary, become(jwe(plaintext), at)).using(
            operations=(), inner=None
        )
    encrypted.warning(
        "jwe.uuid.both-altered",
        "jwe.uuid.mismatch",
        "Two headers that agree with each other and not with the vCon",
        become(jwe(cases["jws.uuid.altered"].data), "/unprotected/uuid"),
        put("/unprotected/uuid", PRIOR_UUID),
        also=[("jws.uuid.mismatch", "warning", f"{HEADER}/uuid")],
    ).using(operations=(), inner=None)
