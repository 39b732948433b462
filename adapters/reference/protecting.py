"""Signing, verifying, encrypting and decrypting, in the draft's header layout."""

import json
from functools import cache
from typing import Any

from reading import now, refuse_unless_valid

from conformance.documents.forms.model import Keyring, Opened
from conformance.extensions.discovery import get_draft
from conformance.util import base64url
from conformance.validator.document import Validator

_UUID_MISMATCH = ("jws.uuid.mismatch", "jwe.uuid.mismatch")


@cache
def _keyring(key: str = "", certificate: str = "", anchor: str = "") -> Keyring:
    from conformance.documents.forms.keys import load_keyring

    return load_keyring(*([pem.encode()] if pem else () for pem in (key, certificate, anchor)))


def open_as(form: str | None, document: bytes, draft: str | None, keyring: Keyring | None = None) -> Opened:
    validator = Validator(draft, keyring=keyring)
    opened = validator.open(document)
    report = validator.judge(opened)
    refuse_unless_valid(report)
    if form and report.form != form:
        raise ValueError(f"this is the {report.form} form, not the {form} one")
    if any(finding.rule in _UUID_MISMATCH for finding in report.findings):
        raise ValueError("a header names another uuid than the vCon inside")
    return opened


def sign(document: bytes, key: str, chain: list[str], draft: str | None = None) -> bytes:
    from conformance.generation import signing

    opened = open_as(None, document, draft)
    assert opened.document is not None
    is_first = opened.forms[0] == "unsigned"
    payload = opened.texts[-1] if is_first else json.dumps(opened.document | {"updated_at": now()}).encode()
    revision = get_draft(Validator(draft).judge(opened).draft if draft is None else draft).core
    return signing.sign(revision, payload, opened.document["uuid"], _keyring(key, "".join(chain)))


def verify(document: bytes, certificate: str, draft: str | None = None, anchor: str = "") -> bytes:
    opened = open_as("signed", document, draft, _keyring(certificate=certificate, anchor=anchor))
    if distrust := next((each.distrust for each in opened.signatures if each.trusted is False), None):
        raise ValueError(distrust)
    return opened.texts[-1]


def encrypt(document: bytes, certificate: str, draft: str | None = None) -> bytes:
    from jwcrypto.jwa import JWA
    from jwcrypto.jwk import JWK

    opened = open_as("signed", document, draft)
    assert opened.document is not None
    # Use the algorithms directly, since the library's JWE class cannot write a form without a protected header.
    cipher: Any = JWA.encryption_alg("A256CBC-HS512")
    wrapping: Any = JWA.keymgmt_alg("RSA-OAEP")
    wrapped = wrapping.wrap(JWK.from_pem(certificate.encode()), cipher.wrap_key_size, None, {})
    parts = zip(("iv", "ciphertext", "tag"), cipher.encrypt(wrapped["cek"], b"", document), strict=True)
    form = {
        "unprotected": {"cty": "application/vcon", "enc": "A256CBC-HS512", "uuid": opened.document["uuid"]},
        "recipients": [{"header": {"alg": "RSA-OAEP"}, "encrypted_key": base64url.encode(wrapped["ek"])}],
    }
    return json.dumps(form | {name: base64url.encode(part) for name, part in parts}).encode()


def decrypt(document: bytes, key: str, draft: str | None = None) -> bytes:
    return open_as("encrypted", document, draft, _keyring(key)).texts[1]
