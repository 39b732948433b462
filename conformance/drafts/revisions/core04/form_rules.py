"""The rules of core-04's signed, encrypted and gzipped forms."""

from conformance.drafts.model import RULED, Rule

_FORMS = (
    Rule("gzip.corrupt", "5.4", "error", "Data that starts with the gzip magic number must inflate."),
    Rule(
        "form.mixed", "5.4", RULED, "A signed or encrypted form should have no vCon parameters beside its own members."
    ),
)

_SIGNED = (
    Rule("jws.compact", "5.2", "error", "The signed form must be a General JWS, not a compact one."),
    Rule("jws.flattened", "5.2", "error", "The signed form must be a General JWS, not a flattened one."),
    Rule("jws.payload.syntax", "5.2", "error", "`payload` must be present, as a string of unpadded base64url."),
    Rule("jws.payload.form", "5.2", "error", "`payload` must hold an unsigned vCon or, for archiving, a signed one."),
    Rule("jws.signatures.type", "5.2", "error", "`signatures` must be an array of one or more objects."),
    Rule("jws.header.required", "5.2.1", "error", "Each signature must have `header`, an object."),
    Rule("jws.protected.required", "5.2.1", "error", "Each signature must have `protected`."),
    Rule("jws.protected.syntax", "5.2.1", "error", "`protected` must be the unpadded base64url of a JSON object."),
    Rule("jws.signature.required", "5.2.1", "error", "Each signature must have `signature`, in unpadded base64url."),
    Rule("jws.signature.invalid", "5.2", "error", "Each signature must verify under the key of its first certificate."),
    Rule(
        "jws.header.repeated", "5.2.2", RULED, "A name should not be in both the protected and the unprotected header."
    ),
    Rule("jws.header.conflict", "5.2.2", "error", "A name must not have different values in the two headers."),
    Rule("jws.alg.required", "5.2.2", "error", "A signature must have `alg`, a string."),
    Rule("jws.alg.placement", "5.2.2", RULED, "`alg` should be in `header`."),
    Rule(
        "jws.alg.unsafe",
        "5.2.2",
        "error",
        "`alg` must be a signature that a certificate can verify, so neither `none` nor an HMAC.",
    ),
    Rule("jws.alg.recommended", "5.2.2", "warning", '`alg` should be "RS256".'),
    Rule(
        "jws.unsupported",
        "5.2.2",
        "error",
        "A signature with an unknown `alg`, or with names in `crit`, must not be taken as verified.",
        withholds_verdict=True,
    ),
    Rule("jws.key.size", "5.2.2", "error", "An RSA key that signs must have 2048 bits or more, as RFC 7518 demands."),
    Rule("jws.chain.required", "5.2", "error", "The unprotected header must have `x5c` or `x5u`."),
    Rule("jws.x5c.syntax", "5.2.2", "error", "`x5c` must be an array of DER certificates in ordinary base64."),
    Rule("jws.x5c.order", "5.2.2", RULED, "Each certificate in `x5c` should be issued by the next."),
    Rule("jws.x5u.https", "5.2.2", "error", "`x5u` must be a string that holds an HTTPS URL."),
    Rule(
        "jws.x5u.unresolved",
        "5.2.2",
        "note",
        "A signature that has only `x5u` cannot be verified without its certificate.",
        withholds_verdict=True,
    ),
    Rule("jws.uuid.recommended", "5.2.2", "warning", "The header should have the vCon's `uuid`."),
    Rule("jws.uuid.mismatch", "5.2.2", "warning", "The header's `uuid` should be that of the vCon in the payload."),
)

_ENCRYPTED = (
    Rule("jwe.compact", "5.3", "error", "The encrypted form must be a General JWE, not a compact one."),
    Rule("jwe.flattened", "5.3", "error", "The encrypted form must be a General JWE, not a flattened one."),
    Rule(
        "jwe.member.syntax",
        "5.3",
        "error",
        "`iv`, `ciphertext` and `tag` must be present, and like `aad` be strings of unpadded base64url.",
    ),
    Rule("jwe.protected.syntax", "5.3", "error", "`protected` must be the unpadded base64url of a JSON object."),
    Rule("jwe.recipients.type", "5.3", "error", "`recipients` must be an array of one or more objects."),
    Rule("jwe.header.type", "5.3", "error", "`unprotected` and each recipient's `header` must be objects."),
    Rule("jwe.encrypted_key.required", "5.3.2", "error", "A recipient must have `encrypted_key`, in base64url."),
    Rule("jwe.key.size", "5.3.2", "error", "A recipient's RSA key must have 2048 bits or more, as RFC 7518 demands."),
    Rule("jwe.enc.required", "5.3.1", "error", "One of the headers must have `enc`, a string."),
    Rule("jwe.alg.required", "5.3.3", "error", "For each recipient, one of the headers must have `alg`, a string."),
    Rule("jwe.enc.placement", "5.3.1", RULED, "`enc` should be in `unprotected`."),
    Rule("jwe.alg.placement", "5.3.3", RULED, "`alg` should be in the recipient's `header`."),
    Rule("jwe.header.repeated", "5.3", RULED, "A name should be in only one of the three headers."),
    Rule("jwe.header.conflict", "5.3", "error", "A name must not have different values in two headers."),
    Rule("jwe.enc.recommended", "5.3.1", "warning", '`enc` should be "A256CBC-HS512".'),
    Rule("jwe.alg.recommended", "5.3.3", "warning", '`alg` should be "RSA-OAEP".'),
    Rule("jwe.cty.required", "5.3.1", RULED, "One of the shared headers should have `cty`."),
    Rule("jwe.cty.recommended", "5.3.1", "warning", '`cty` should be "application/vcon" or "application/vcon+gzip".'),
    Rule("jwe.uuid.recommended", "5.3.1", "warning", "`unprotected` should have the vCon's `uuid`."),
    Rule("jwe.uuid.mismatch", "5.3.1", "warning", "The header's `uuid` should be that of the vCon inside."),
    Rule(
        "jwe.sealed",
        "5.3",
        "note",
        "What is inside an encrypted form cannot be checked without the key of a recipient.",
        withholds_verdict=True,
    ),
    Rule("jwe.tag.invalid", "5.3", "error", "The ciphertext must decrypt and match its authentication tag."),
    Rule("jwe.plaintext.signed", "5.3", RULED, "A vCon must be signed before it is encrypted."),
)

FORM_RULES = (*_FORMS, *_SIGNED, *_ENCRYPTED)
