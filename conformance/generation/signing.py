"""The signed form, under a key of the test PKI. RS256 takes no randomness, so the bytes are reproducible."""

import base64
import json

from cryptography.hazmat.primitives.serialization import Encoding
from jwcrypto.jws import JWSCore

from conformance.util import base64url
from conformance.vectors.identities import keyring_of


def sign(payload: bytes, uuid: str, identity: str) -> bytes:
    keyring = keyring_of(identity)
    parts = JWSCore("RS256", keyring.keys[0], '{"alg":"RS256"}', payload).sign()
    chain = [base64.b64encode(each.public_bytes(Encoding.DER)).decode() for each in keyring.certificates]
    signature = {
        "protected": parts["protected"],
        "header": {"x5c": chain, "uuid": uuid},
        "signature": parts["signature"],
    }
    form = {"payload": base64url.encode(payload), "signatures": [signature]}
    return json.dumps(form, separators=(",", ":")).encode() + b"\n"
