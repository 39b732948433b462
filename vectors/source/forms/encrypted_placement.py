"""Encrypted forms whose point is where a header parameter stands, so that each exists in one layout only."""

from conformance.drafts.model import RULED
from vectors.source import jose
from vectors.source.case import Case, by_id
from vectors.source.edits import become, drop, put
from vectors.source.forms.encrypted import ALG, CTY, ENC, OAEP, RECIPIENT_HEADER, exact_jwe


def add_encrypted_placements(origins: list[Case]) -> None:
    cases = by_id(origins)
    signed = cases["jws.text"]
    encrypted = cases["jwe.text"]
    two_recipients = cases["jwe.recipients.two"]

    encrypted.valid(
        "jwe.aad.alone",
        "Additional authenticated data without a protected header",
        become(exact_jwe(signed.data, aad=jose.encode(b"Archive 17")), "/aad"),
        section="5.3",
    ).only_in(jose.IN_HEADER.name)
    two_recipients.warning(
        "jwe.alg.second-differs",
        "jwe.alg.recommended",
        "Another algorithm for the second recipient",
        put("/recipients/1", jose.recipient("other-recipient", "RSA-OAEP-256")),
        at="/recipients/1/header/alg",
    )

    # Headers in other places than the draft's.
    protect_enc = become(exact_jwe(signed.data, protected={"enc": jose.ENC}))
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
        become(exact_jwe(signed.data, protected=OAEP), ALG),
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
        become(exact_jwe(signed.data, protected=OAEP | {"enc": jose.ENC}), ENC),
        put(RECIPIENT_HEADER, {"enc": jose.ENC}),
        also=[("jwe.header.repeated", RULED, f"{RECIPIENT_HEADER}/enc"), ("jwe.alg.placement", RULED, ALG)],
    )
