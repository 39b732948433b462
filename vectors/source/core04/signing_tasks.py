"""Documents for an implementation to sign or to encrypt."""

from vectors.source import jose
from vectors.source.case import origin
from vectors.source.core04.bases import ANALYSIS, ATTACHMENT, EXTERNAL, MINIMAL, ORIGINS, RECORDING, TEXT
from vectors.source.core04.signed import (
    NON_ASCII,
    SIGNED,
    SIGNED_INDENTED,
    SIGNED_MINIMAL,
    SIGNED_NON_ASCII,
    TWO_SIGNERS,
)
from vectors.source.edits import become, put

sign = origin(ORIGINS, "sign.minimal", "Sign a vCon without a dialog", MINIMAL.document, section="5.2").using(
    operations=("sign",), identity="signer"
)
for name, summary, source in (
    ("text", "Sign a text message", TEXT),
    ("non-ascii", "Sign text beyond ASCII", NON_ASCII),
    ("recording", "Sign an inline recording", RECORDING),
    ("external", "Sign a reference to a recording", EXTERNAL),
    ("attachment", "Sign a vCon with an attachment", ATTACHMENT),
    ("analysis", "Sign a vCon with an analysis", ANALYSIS),
):
    sign.valid(f"sign.{name}", summary, become(source.document), section="5.2")
sign.valid(
    "sign.direct", "Sign with a certificate right under the root", become(MINIMAL.document), section="5.2.2"
).using(identity="direct")
updated = sign.valid(
    "sign.updated", "Sign a vCon that has `updated_at`", put("/updated_at", "2025-03-04T11:00:00Z"), section="5.2"
)
sign.valid(
    "sign.again",
    "Sign a signed form whose payload has an old `updated_at`",
    become(jose.sign(updated.document), "/updated_at"),
    expect="either",
).using(forms=("signed",), inner=updated.id)

encrypt = origin(
    ORIGINS, "encrypt.minimal", "Encrypt a signed vCon without a dialog", SIGNED_MINIMAL.document, section="5.3"
).using(operations=("encrypt",), forms=("signed",), identity="recipient")
for name, summary, source in (
    ("text", "Encrypt a signed text message", SIGNED),
    ("non-ascii", "Encrypt signed text beyond ASCII", SIGNED_NON_ASCII),
    ("indented-payload", "Encrypt a form whose payload a serialiser would spell otherwise", SIGNED_INDENTED),
    ("two-signers", "Encrypt a form with two signatures", TWO_SIGNERS),
):
    encrypt.valid(f"encrypt.{name}", summary, become(source.document), section="5.3")
encrypt.valid(
    "encrypt.other-recipient", "Encrypt for another recipient", become(SIGNED_MINIMAL.document), section="5.3.2"
).using(identity="other-recipient")
encrypt.valid(
    "encrypt.unsigned", "Encrypt a vCon that is not signed", become(TEXT.document), section="5.3", expect="either"
).using(forms=("unsigned",))
