"""Further signed and encrypted forms, and the tasks of signing, encrypting and hashing."""

from vectors.source import jose
from vectors.source.case import origin
from vectors.source.core04.encrypted import DECRYPT
from vectors.source.core04.signed import SIGNATURE, VERIFY, flip, indented, jws
from vectors.source.edits import become, put, serialise
from vectors.source.sharing import share
from vectors.source.syntax002.bases import ORIGINS, SHARED

share("core-04", ORIGINS, lambda case: case.fields.get("operations") == ("hash",))

TEXT, SIGNED, ENCRYPTED = SHARED["base.text"], SHARED["jws.text"], SHARED["jwe.text"]
NON_ASCII = SHARED["dialog.body.non-ascii"]
ALTERED = TEXT.document | {"subject": "Altered"}

SIGNED_NON_ASCII = SIGNED.valid(
    "jws.payload.non-ascii", "A payload beyond ASCII", become(jose.sign(NON_ASCII.document), "/payload"), section="5.2"
).using(inner=NON_ASCII.id)
SIGNED.valid(
    "jws.payload.indented",
    "A payload with sorted members, tabs and CRLF",
    become(jws(indented(TEXT.document)), "/payload"),
    section="5.2",
)
SIGNED.valid(
    "jws.signatures.two",
    "Two signers",
    put("/signatures/1", jose.sign(TEXT.document, "second")["signatures"][0]),
    section="5.2",
)
for name, summary, edit in (
    ("payload", "A payload changed after signing", put("/payload", jose.encode(serialise(ALTERED)))),
    (
        "signature-bit",
        "One bit of the signature flipped",
        put(SIGNATURE, flip(SIGNED.document["signatures"][0]["signature"])),
    ),
    ("signature-empty", "An empty signature", put(SIGNATURE, "")),
):
    SIGNED.invalid(f"jws.forged.{name}", "jws.signature.invalid", summary, edit, at=SIGNATURE).using(operations=VERIFY)

ENCRYPTED.valid(
    "jwe.plaintext.non-ascii",
    "An encrypted vCon with text beyond ASCII",
    become(jose.encrypt(SIGNED_NON_ASCII.document), "/ciphertext"),
    section="5.3",
).using(inner=SIGNED_NON_ASCII.id)
ENCRYPTED.valid(
    "jwe.recipients.two", "Two recipients", put("/recipients/1", jose.recipient("other-recipient")), section="5.3.2"
)
for name, member in (("tag-first-bit", "tag"), ("iv", "iv"), ("ciphertext-bit", "ciphertext")):
    edit = put(f"/{member}", flip(ENCRYPTED.document[member]))
    forged = ENCRYPTED.invalid(
        f"jwe.forged.{name}", "jwe.tag.invalid", f"One bit of the {member} flipped", edit, at="/tag"
    )
    forged.using(operations=DECRYPT)

sign = origin(ORIGINS, "sign.minimal", "Sign a vCon without a dialog", SHARED["base.minimal"].document, "5.2")
sign.using(operations=("sign",), identity="signer")
for name, summary, source in (
    ("text", "Sign a text message", TEXT),
    ("non-ascii", "Sign text beyond ASCII", NON_ASCII),
    ("external", "Sign a reference to a recording", SHARED["base.external"]),
    ("analysis", "Sign a vCon with an analysis", SHARED["base.analysis"]),
):
    sign.valid(f"sign.{name}", summary, become(source.document), section="5.2")

encrypt = origin(ORIGINS, "encrypt.text", "Encrypt a signed text message", SIGNED.document, "5.3")
encrypt.using(operations=("encrypt",), forms=("signed",), identity="recipient")
encrypt.valid("encrypt.non-ascii", "Encrypt signed text beyond ASCII", become(SIGNED_NON_ASCII.document), section="5.3")
encrypt.valid("encrypt.other-recipient", "Encrypt for another recipient", at="", section="5.3.2").using(
    identity="other-recipient"
)
