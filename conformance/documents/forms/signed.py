"""The signed form: a General JWS."""

import base64
import re
from typing import Any, cast

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPublicKey
from jwcrypto.common import JWException
from jwcrypto.jwa import JWA
from jwcrypto.jwk import JWK

from conformance.documents.forms import headers
from conformance.documents.forms.headers import Header
from conformance.documents.forms.keys import check_rsa_size
from conformance.documents.forms.model import Keyring, Opened, Signature
from conformance.documents.forms.trust import distrust, is_issued_by, subject_of
from conformance.drafts.model import JsonObject
from conformance.drafts.syntaxes import SYNTAXES
from conformance.util import base64url, limits
from conformance.util.errors import LimitError
from conformance.util.text import quote

_ECDSA_BYTES = {"ES256": 64, "ES256K": 64, "ES384": 96, "ES512": 132}
# RFC 9864 gives EdDSA a name for each curve.
_EDWARDS_CURVES = ("Ed25519", "Ed448")
_ALGORITHMS = {"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", *_ECDSA_BYTES, "EdDSA", *_EDWARDS_CURVES}
_UNSAFE = re.compile(r"none|HS\d+")


def open_signed(opened: Opened, form: JsonObject, keyring: Keyring) -> bytes | None:
    """Check each signature and return the payload."""
    if "signatures" not in form and "signature" in form:
        opened.add("jws.flattened", "", "this is a flattened JWS; move its signature into a signatures array")
        return None
    payload = base64url.decode_strictly(form.get("payload"))
    if payload is None:
        opened.add("jws.payload.syntax", "/payload", headers.why_not_encoded(form, "payload"))
    signatures = form.get("signatures")
    if not isinstance(signatures, list) or not signatures:
        opened.add("jws.signatures.type", "/signatures", "signatures must be an array of one or more objects")
        return payload
    if len(signatures) > limits.SIGNATURES:
        raise LimitError(f"more signatures than the limit of {limits.SIGNATURES}")
    for index, signature in enumerate(signatures):
        if isinstance(signature, dict):
            encoded = None if payload is None else form["payload"]
            _check_signature(opened, f"/signatures/{index}", signature, encoded, keyring)
        else:
            opened.add("jws.signatures.type", f"/signatures/{index}", "a signature must be an object")
    return payload


def _check_signature(opened: Opened, at: str, signature: JsonObject, payload: str | None, keyring: Keyring) -> None:
    header = _read_headers(opened, at, signature)
    value = base64url.decode_strictly(signature.get("signature"))
    if value is None:
        opened.add("jws.signature.required", f"{at}/signature", headers.why_not_encoded(signature, "signature"))
    if header is None:
        opened.signatures.append(Signature("", None, None))
        return
    headers.claim_uuid(opened, "jws", header, f"{at}/header")
    algorithm = _read_algorithm(opened, at, header, signature["header"])
    chain = _read_chain(opened, at, header, keyring)
    verified = None
    if algorithm and chain and value is not None and payload is not None:
        signed = f"{signature.get('protected') or ''}.{payload}".encode()
        verified = _verifies(algorithm, chain[0], signed, value)
        if verified:
            opened.signers.append(chain[0])
            if algorithm.startswith(("RS", "PS")):
                bits = cast(RSAPublicKey, chain[0].public_key()).key_size
                check_rsa_size(opened, "jws.key.size", f"{at}/signature", bits)
        else:
            message = "the signature does not verify under its certificate: something was altered after signing"
            opened.add("jws.signature.invalid", f"{at}/signature", message)
    reason = ""
    if keyring.anchors:
        reason = distrust(chain, keyring.anchors) if verified else "the signature is not verified"
    trusted = not reason if keyring.anchors else None
    opened.signatures.append(Signature(subject_of(chain[0]) if chain else "", verified, trusted, reason))


def _read_headers(opened: Opened, at: str, signature: JsonObject) -> Header | None:
    protected: JsonObject | None = {}
    if signature.get("protected") in (None, ""):
        opened.add("jws.protected.required", f"{at}/protected", 'add a protected header, such as {"typ": "JOSE+JSON"}')
    elif (protected := headers.decode_protected(signature["protected"])) is None:
        opened.add("jws.protected.syntax", f"{at}/protected", "this is not the unpadded base64url of a JSON object")
    if protected == {} and signature.get("protected") is not None:
        opened.add("jws.protected.empty", f"{at}/protected", "leave an empty protected header out")
    unprotected = signature.get("header")
    if not isinstance(unprotected, dict):
        opened.add("jws.header.required", f"{at}/header", "add header, an object with x5c and uuid")
    elif "x5c" not in unprotected and "x5u" not in unprotected:
        where = "move it from the protected header" if {"x5c", "x5u"} & set(protected or ()) else "add x5c"
        opened.add("jws.chain.required", f"{at}/header/x5c", f"header has no certificate chain; {where}")
    if protected is None or not isinstance(unprotected, dict):
        return None
    merged = headers.merge(opened, "jws", {}, protected, f"{at}/protected")
    merged = headers.merge(opened, "jws", merged, unprotected, f"{at}/header")
    # Give up if the headers name two algorithms, since it is then unclear what to verify.
    return merged if "alg" not in unprotected or unprotected["alg"] == merged["alg"].value else None


def _read_algorithm(opened: Opened, at: str, header: Header, unprotected: JsonObject) -> str | None:
    """The algorithm, if the signature can be checked by it."""
    algorithm = headers.require_string(opened, header, "alg", "jws.alg.required", f"{at}/header")
    if algorithm is None:
        return None
    pointer = header["alg"].pointer
    if _UNSAFE.fullmatch(algorithm):
        opened.add("jws.alg.unsafe", pointer, f"{quote(algorithm)} proves nothing about the signer; sign with RS256")
        return None
    # Each revision has one of these two rules.
    if "alg" not in unprotected:
        opened.add("jws.alg.placement", f"{at}/header/alg", "the draft has alg here, not in the protected header")
    if pointer != f"{at}/protected":
        opened.add("jws.alg.unprotected", pointer, "move alg into the protected header")
    if algorithm != "RS256":
        opened.add("jws.alg.recommended", pointer, f"{quote(algorithm)} is not RS256, which all verifiers should know")
    if algorithm not in _ALGORITHMS or "crit" in header:
        unknown = "the extensions in crit are" if "crit" in header else f"the algorithm {quote(algorithm)} is"
        opened.add("jws.unsupported", f"{at}/signature", f"{unknown} not supported, so nothing is verified")
        return None
    return algorithm


def _read_chain(opened: Opened, at: str, header: Header, keyring: Keyring) -> list[x509.Certificate]:
    if "x5u" in header:
        url, pointer = header["x5u"]
        if not (isinstance(url, str) and SYNTAXES["url"].accepts(url)):
            opened.add("jws.x5u.https", pointer, "x5u must be a string that holds an HTTPS URL")
        elif "x5c" not in header:
            if not keyring.certificates:
                opened.add("jws.x5u.unresolved", pointer, "the certificate is not embedded; give it with --certificate")
            return list(keyring.certificates)
    if "x5c" not in header:
        return []
    entries, pointer = header["x5c"]
    if not isinstance(entries, list) or not entries:
        opened.add("jws.x5c.syntax", pointer, "x5c must be an array of certificates, the signer's first")
        return []
    if len(entries) > limits.CERTIFICATES:
        raise LimitError(f"more certificates in one chain than the limit of {limits.CERTIFICATES}")
    chain = []
    for number, entry in enumerate(entries, 1):
        try:
            chain.append(x509.load_der_x509_certificate(base64.b64decode(entry, validate=True)))
        except (ValueError, TypeError, x509.InvalidVersion):
            opened.add("jws.x5c.syntax", pointer, f"certificate {number} is not DER in ordinary, padded base64")
            return []
    if not all(map(is_issued_by, chain, chain[1:])):
        opened.add("jws.x5c.order", pointer, "list the signer's certificate first and then each issuer in turn")
    return chain


def _verifies(algorithm: str, certificate: x509.Certificate, signed: bytes, signature: bytes) -> bool:
    try:
        key = JWK.from_pyca(cast(Any, certificate.public_key()))
        if algorithm in _EDWARDS_CURVES and key.get("crv") != algorithm:
            return False
        # Earlier releases of jwcrypto take an ECDSA signature with extra zeros.
        if len(signature) != _ECDSA_BYTES.get(algorithm, len(signature)):
            return False
        scheme: Any = JWA.signing_alg("EdDSA" if algorithm in _EDWARDS_CURVES else algorithm)
        scheme.verify(key, signed, signature)
    # A key of another family than the algorithm's fails in one of the last three ways.
    except (InvalidSignature, UnsupportedAlgorithm, JWException, ValueError, TypeError, NotImplementedError):
        return False
    return True
