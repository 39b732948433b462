"""The signed form, in a revision's own header layout. RS256 takes no randomness, so the bytes are reproducible."""

import base64
import json

from cryptography.hazmat.primitives.serialization import Encoding
from jwcrypto.jws import JWSCore

from conformance.documents.forms.model import Keyring
from conformance.drafts.draft import Draft
from conformance.util import base64url


def sign(draft: Draft, payload: bytes, uuid: str, keyring: Keyring) -> bytes:
    chain = [base64.b64encode(each.public_bytes(Encoding.DER)).decode() for each in keyring.certificates]
    protected, header = '{"alg":"RS256"}', {"x5c": chain, "uuid": uuid}
    if "jws.alg.placement" in draft.rules:
        # Such a revision wants `alg` in `header`, and a protected header all the same.
        protected, header = '{"typ":"JOSE+JSON"}', {"alg": "RS256", **header}
    parts = JWSCore("RS256", keyring.keys[0], protected, payload).sign()
    signature = {"protected": parts["protected"], "header": header, "signature": parts["signature"]}
    form = {"payload": base64url.encode(payload), "signatures": [signature]}
    return json.dumps(form, separators=(",", ":")).encode() + b"\n"
