"""Where core-05 puts the header parameters of the signed and encrypted forms."""

from vectors.source import jose
from vectors.source.core04.bases import UUID
from vectors.source.core05.bases import SHARED, TEXT
from vectors.source.edits import become, drop, put
from vectors.source.forms.encrypted import CTY, ENC, OAEP, RECIPIENT_HEADER, exact_jwe
from vectors.source.forms.signed import CLEAN_HEADER, HEADER, PROTECTED, RS256, SIGNATURE, VALIDATE, exact_jws

SIGNED, ENCRYPTED = SHARED["jws.text"], SHARED["jwe.text"]

SIGNED.warning(
    "jws.protected.absent",
    "jws.alg.unprotected",
    "No protected header",
    become(exact_jws(TEXT.data, None, RS256 | CLEAN_HEADER), f"{HEADER}/alg"),
)
SIGNED.invalid(
    "jws.protected.empty-string",
    "jws.protected.empty",
    "An empty string for the protected header",
    become(exact_jws(TEXT.data, "", RS256 | CLEAN_HEADER), PROTECTED),
    also=[("jws.alg.unprotected", "warning", f"{HEADER}/alg")],
).using(operations=VALIDATE)
SIGNED.invalid(
    "jws.alg.none",
    "jws.alg.unsafe",
    "The algorithm `none`, which shows without any check of the signature",
    put(PROTECTED, jose.encode_json({"alg": "none"})),
    put(SIGNATURE, ""),
).using(operations=VALIDATE)
SIGNED.invalid(
    "jws.header.private-repeated",
    "jws.header.repeated",
    "The same private parameter in both headers",
    become(exact_jws(TEXT.data, RS256 | {"example_site": "north"}, CLEAN_HEADER), f"{HEADER}/example_site"),
    put(f"{HEADER}/example_site", "north"),
).using(operations=VALIDATE)

ENCRYPTED.valid(
    "jwe.protected.alg-and-enc",
    "`alg` and `enc` protected, and a recipient without a header",
    become(exact_jwe(SIGNED.data, OAEP | {"enc": jose.ENC}), "/protected"),
    drop(ENC),
    drop(RECIPIENT_HEADER),
    section="6.3",
)
SHARED["jwe.recipients.two"].valid(
    "jwe.alg.shared-by-two",
    "One `alg` in the shared header for two recipients without a header",
    put("/unprotected/alg", OAEP["alg"]),
    drop(RECIPIENT_HEADER),
    drop("/recipients/1/header"),
    section="6.3.1",
)
protected_cty = ENCRYPTED.valid(
    "jwe.cty.protected",
    "`cty` in the protected header",
    become(exact_jwe(SIGNED.data, {"cty": "application/vcon"}), "/protected"),
    drop(CTY),
    section="6.3.1",
)
protected_cty.warning(
    "jwe.unprotected.all-protected",
    "jwe.uuid.recommended",
    "Every shared parameter protected, and no `unprotected`",
    become(exact_jwe(SIGNED.data, {"cty": "application/vcon", "enc": jose.ENC, "uuid": UUID}), "/unprotected/uuid"),
    drop("/unprotected"),
)
SHARED["jwe.key.absent"].warning(
    "jwe.recipients.direct",
    "jwe.alg.recommended",
    "An empty recipient, since the key is agreed beforehand",
    put("/unprotected/alg", "dir"),
    put("/recipients/0", {}),
    also=[("jwe.sealed", "note", "/ciphertext")],
)
