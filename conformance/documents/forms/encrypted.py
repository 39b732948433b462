"""The encrypted form: a General JWE."""

import zlib
from collections.abc import Iterator
from typing import Any, NamedTuple

from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives.keywrap import InvalidUnwrap
from jwcrypto.common import JWException
from jwcrypto.jwa import JWA

from conformance.documents.forms import headers
from conformance.documents.forms.headers import Header
from conformance.documents.forms.keys import check_rsa_size
from conformance.documents.forms.model import Keyring, Opened
from conformance.drafts.model import JsonObject
from conformance.util import base64url, limits, pointers
from conformance.util.errors import LimitError
from conformance.util.streams import check_size
from conformance.util.text import quote

# The algorithms that work with a recipient's private key. A password-based one could ask for any amount of work.
_RSA_ALGORITHMS = {"RSA-OAEP", "RSA-OAEP-256", "RSA1_5"}
_KEY_ALGORITHMS = {*_RSA_ALGORITHMS, "ECDH-ES", *(f"ECDH-ES+A{bits}KW" for bits in (128, 192, 256))}
# These answer a wrong key with a wrong content key, so a tag that does not match proves nothing.
_WITHOUT_KEY_CHECK = ("RSA1_5", "ECDH-ES")
_CIPHERS = {"A128CBC-HS256", "A192CBC-HS384", "A256CBC-HS512", "A128GCM", "A192GCM", "A256GCM"}
_CRYPTO_ERRORS = (
    JWException,
    InvalidSignature,
    InvalidTag,
    InvalidUnwrap,
    ValueError,
    TypeError,
    KeyError,
    RuntimeError,
)


class _Recipient(NamedTuple):
    header: Header
    encrypted_key: bytes


def open_encrypted(opened: Opened, form: JsonObject, keyring: Keyring) -> bytes | None:
    """Check the layout and return the plaintext, if one of the keys opens it."""
    if "recipients" not in form and ("encrypted_key" in form or "header" in form):
        opened.add("jwe.flattened", "", "this is a flattened JWE; move its key and header into a recipients array")
        return None
    parts = {name: base64url.decode_strictly(form.get(name)) for name in ("iv", "ciphertext", "tag", "aad")}
    broken = [name for name, part in parts.items() if part is None and (name != "aad" or name in form)]
    for name in broken:
        opened.add("jwe.member.syntax", f"/{name}", headers.why_not_encoded(form, name))
    shared = _shared_header(opened, form)
    recipients = list(_recipients(opened, form, shared))
    if broken or not recipients:
        return None
    aad = ".".join([form.get("protected") or "", *([form["aad"]] if "aad" in form else [])]).encode()
    return _decrypt(opened, recipients, keyring, aad, parts["iv"], parts["ciphertext"], parts["tag"])


def _shared_header(opened: Opened, form: JsonObject) -> Header | None:
    protected = headers.decode_protected(form["protected"]) if form.get("protected") not in (None, "") else {}
    if protected is None:
        opened.add("jwe.protected.syntax", "/protected", "this is not the unpadded base64url of a JSON object")
    unprotected = form.get("unprotected", {})
    if not isinstance(unprotected, dict):
        opened.add("jwe.header.type", "/unprotected", "unprotected must be an object")
    if protected is None or not isinstance(unprotected, dict):
        return None
    shared = headers.merge(opened, "jwe", {}, protected, "/protected")
    shared = headers.merge(opened, "jwe", shared, unprotected, "/unprotected")
    headers.claim_uuid(opened, "jwe", shared, "/unprotected")
    if "uuid" in shared and "uuid" not in unprotected:
        opened.add("jwe.uuid.recommended", "/unprotected/uuid", "move uuid here from the protected header")
    content_type, pointer = shared.get("cty", (None, "/unprotected/cty"))
    if content_type is None:
        opened.add("jwe.cty.required", pointer, 'add cty: "application/vcon"')
    # RFC 7515 lets a writer leave "application/" out.
    elif str(content_type).lower().removeprefix("application/") not in ("vcon", "vcon+gzip"):
        opened.add("jwe.cty.recommended", pointer, 'write cty: "application/vcon"')
    return shared


def _recipients(opened: Opened, form: JsonObject, shared: Header | None) -> Iterator[_Recipient]:
    """Check each recipient, and yield those that have all that decryption needs."""
    recipients = form.get("recipients")
    if not isinstance(recipients, list) or not recipients:
        opened.add("jwe.recipients.type", "/recipients", "recipients must be an array of one or more objects")
        return
    if len(recipients) > limits.RECIPIENTS:
        raise LimitError(f"more recipients than the limit of {limits.RECIPIENTS}")
    for index, recipient in enumerate(recipients):
        at = f"/recipients/{index}"
        if not isinstance(recipient, dict):
            opened.add("jwe.recipients.type", at, "a recipient must be an object")
            continue
        key = base64url.decode_strictly(recipient.get("encrypted_key"))
        if _is_direct(shared, recipient):
            key = b""
        elif key is None:
            opened.add("jwe.encrypted_key.required", f"{at}/encrypted_key", "add encrypted_key, in unpadded base64url")
        own = recipient.get("header", {})
        if not isinstance(own, dict):
            opened.add("jwe.header.type", f"{at}/header", "header must be an object")
        elif shared is not None:
            header = headers.merge(opened, "jwe", shared, own, f"{at}/header")
            enc = _read_algorithm(opened, header, "enc", "A256CBC-HS512", "/unprotected", form.get("unprotected", {}))
            if enc and "enc" not in shared:
                opened.add("jwe.enc.shared", "/unprotected/enc", "move enc to the protected header or to unprotected")
            alg = _read_algorithm(opened, header, "alg", "RSA-OAEP", f"{at}/header", own)
            if key and alg in _RSA_ALGORITHMS:
                # An encrypted key is as long as the modulus. Rounding up forgives a writer that drops leading zeros.
                check_rsa_size(opened, "jwe.key.size", f"{at}/encrypted_key", -(-len(key) // 8) * 64)
            if enc and alg and key is not None:
                yield _Recipient(header, key)


def _is_direct(shared: Header | None, recipient: JsonObject) -> bool:
    """Whether the content key is agreed on, so that there is none to encrypt."""
    algorithm = shared["alg"].value if shared and "alg" in shared else pointers.resolve(recipient, "/header/alg")
    return algorithm in ("dir", "ECDH-ES") and "encrypted_key" not in recipient


def _read_algorithm(
    opened: Opened, header: Header, name: str, recommended: str, at: str, home: JsonObject
) -> str | None:
    value = headers.require_string(opened, header, name, f"jwe.{name}.required", at)
    if value is not None and name not in home:
        opened.add(f"jwe.{name}.placement", f"{at}/{name}", f"the draft has {name} here, not in another header")
    if value is not None and value != recommended:
        opened.add(f"jwe.{name}.recommended", header[name].pointer, f"{quote(value)} is not {recommended}")
    return value


def _decrypt(
    opened: Opened, recipients: list[_Recipient], keyring: Keyring, aad: bytes, *parts: bytes | None
) -> bytes | None:
    reason = "the key fits no recipient" if keyring.keys else "give a recipient's key with --key"
    for header, encrypted_key in recipients:
        values = {name: member.value for name, member in header.items()}
        if values["alg"] not in _KEY_ALGORITHMS or values["enc"] not in _CIPHERS or "crit" in values:
            reason = "a recipient uses an algorithm or a crit extension that is not supported"
            continue
        cipher: Any = JWA.encryption_alg(values["enc"])
        wrapping: Any = JWA.keymgmt_alg(values["alg"])
        for key in keyring.keys:
            try:
                content_key = wrapping.unwrap(key, cipher.wrap_key_size, encrypted_key, values)
            except _CRYPTO_ERRORS:
                continue
            try:
                plaintext: bytes = cipher.decrypt(content_key, aad, *parts)
                return _deflated(plaintext) if values.get("zip") == "DEF" else plaintext
            except (*_CRYPTO_ERRORS, zlib.error):
                if values["alg"] in _WITHOUT_KEY_CHECK:
                    reason = f"the key is not the recipient's or something was altered; {values['alg']} hides which"
                else:
                    opened.add("jwe.tag.invalid", "/tag", "the tag does not match: something was altered")
                    return None
    opened.add("jwe.sealed", "/ciphertext", f"the content was not checked: {reason}")
    return None


def _deflated(data: bytes) -> bytes:
    plaintext = zlib.decompressobj(-zlib.MAX_WBITS).decompress(data, limits.DOCUMENT_BYTES + 1)
    check_size(len(plaintext))
    return plaintext
