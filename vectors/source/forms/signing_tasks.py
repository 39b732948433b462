"""Documents for an implementation to sign or to encrypt."""

from vectors.source.case import Case, by_id, origin
from vectors.source.edits import become, put
from vectors.source.forms.signed import jws_in
from vectors.source.jose import Layout


def add_signing_tasks(origins: list[Case], layout: Layout) -> None:
    cases = by_id(origins)
    minimal = cases["base.minimal"]
    text = cases["base.text"]
    recording = cases["base.recording"]
    external = cases["base.external"]
    attachment = cases["base.attachment"]
    analysis = cases["base.analysis"]
    signed = cases["jws.text"]
    non_ascii = cases["jws.inner.non-ascii"]
    signed_minimal = cases["jws.payload.minimal"]
    signed_non_ascii = cases["jws.payload.non-ascii"]
    signed_indented = cases["jws.payload.indented"]
    two_signers = cases["jws.signatures.two"]

    sign = origin(origins, "sign.minimal", "Sign a vCon without a dialog", minimal.document, section="5.2").using(
        operations=("sign",), identity="signer"
    )
    for name, summary, source in (
        ("text", "Sign a text message", text),
        ("non-ascii", "Sign text beyond ASCII", non_ascii),
        ("recording", "Sign an inline recording", recording),
        ("external", "Sign a reference to a recording", external),
        ("attachment", "Sign a vCon with an attachment", attachment),
        ("analysis", "Sign a vCon with an analysis", analysis),
    ):
        sign.valid(f"sign.{name}", summary, become(source.document), section="5.2")
    sign.valid(
        "sign.direct", "Sign with a certificate right under the root", become(minimal.document), section="5.2.2"
    ).using(identity="direct")
    updated = sign.valid(
        "sign.updated", "Sign a vCon that has `updated_at`", put("/updated_at", "2025-03-04T11:00:00Z"), section="5.2"
    )
    sign.valid(
        "sign.again",
        "Sign a signed form whose payload has an old `updated_at`",
        become(jws_in(layout, updated.document), "/updated_at"),
    ).using(forms=("signed",), inner=updated.id)

    encrypt = origin(
        origins, "encrypt.minimal", "Encrypt a signed vCon without a dialog", signed_minimal.document, section="5.3"
    ).using(operations=("encrypt",), forms=("signed",), identity="recipient")
    for name, summary, source in (
        ("text", "Encrypt a signed text message", signed),
        ("non-ascii", "Encrypt signed text beyond ASCII", signed_non_ascii),
        ("indented-payload", "Encrypt a form whose payload a serialiser would spell otherwise", signed_indented),
        ("two-signers", "Encrypt a form with two signatures", two_signers),
    ):
        encrypt.valid(f"encrypt.{name}", summary, become(source.document), section="5.3")
    encrypt.valid(
        "encrypt.other-recipient", "Encrypt for another recipient", become(signed_minimal.document), section="5.3.2"
    ).using(identity="other-recipient")
    encrypt.valid(
        "encrypt.unsigned", "Encrypt a vCon that is not signed", become(text.document), section="5.3", expect="either"
    ).using(forms=("unsigned",))
