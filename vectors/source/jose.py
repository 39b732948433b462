"""JWS and JWE from primitives, so that a vector can have any header layout, even one that a library would refuse.

The output is reproducible, and so it is no way to protect real data.
"""

import base64
import hashlib
import hmac
import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec, padding, rsa
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from conformance.vectors.manifest import LayoutName
from conformance.vectors.recipes import encrypt_in_cbc
from vectors.source.edits import serialise
from vectors.source.pki import FOLDER, PrivateKey

Json = dict[str, Any]

ENC = "A256CBC-HS512"
_KEY_BYTES = {"A128CBC-HS256": 32, "A256CBC-HS512": 64, "A256GCM": 32}
_HASHES: dict[str, hashes.HashAlgorithm] = {"256": hashes.SHA256(), "384": hashes.SHA384(), "512": hashes.SHA512()}
_OAEP_HASHES: dict[str, hashes.HashAlgorithm] = {"RSA-OAEP": hashes.SHA1(), "RSA-OAEP-256": hashes.SHA256()}
# The output of the randomised algorithms, by a digest of their input.
_RECORDED = Path(__file__).with_name("jose_recorded.json")


class Layout(NamedTuple):
    """Which headers name the algorithms: the protected one, the unprotected ones, or both."""

    name: LayoutName
    protects: bool
    exposes: bool

    def signed_headers(self, header: Json, alg: str = "RS256") -> tuple[Json, Json]:
        """The protected header of a signature, and `header` with what the layout adds to it."""
        if not self.exposes:
            return {"alg": alg}, header
        if not self.protects:
            # Up to core-04, `protected` is required even without `alg`.
            return {"typ": "JOSE+JSON"}, {"alg": alg} | header
        # The draft's example repeats the chain too.
        return {"alg": alg} | {name: header[name] for name in header.keys() & {"x5c"}}, {"alg": alg} | header

    def encrypted_header(self, alg: str = "RSA-OAEP", enc: str = ENC) -> Json:
        """What it puts in the protected header of an encrypted form."""
        return {"alg": alg, "enc": enc} if self.protects else {}

    def recipient(self, identity: str = "recipient", alg: str = "RSA-OAEP", enc: str = ENC) -> Json:
        whole = recipient(identity, alg, enc)
        return whole if self.exposes else {"encrypted_key": whole["encrypted_key"]}


IN_HEADER = Layout("unprotected", protects=False, exposes=True)
IN_PROTECTED = Layout("protected", protects=True, exposes=False)
IN_BOTH = Layout("repeated", protects=True, exposes=True)
LAYOUTS = (IN_HEADER, IN_PROTECTED, IN_BOTH)


def sign(document: Mapping[str, Any], identity: str = "signer", layout: Layout = IN_HEADER) -> Json:
    """The clean signed form. The default layout is that of the text up to core-04."""
    payload = encode(serialise(document))
    protected, header = layout.signed_headers({"x5c": x5c(identity), "uuid": document["uuid"]})
    return {"payload": payload, "signatures": [signature(payload, encode_json(protected), header, identity)]}


def encrypt(signed: Mapping[str, Any], identity: str = "recipient") -> Json:
    """The clean encrypted form: `cty`, `enc` and `uuid` shared, `alg` with the recipient, and nothing protected."""
    unprotected = {"cty": "application/vcon", "enc": ENC, "uuid": signed["signatures"][0]["header"]["uuid"]}
    return {"unprotected": unprotected, "recipients": [recipient(identity)], **seal(serialise(signed))}


def signature(payload: str, protected: str | None, header: Json, identity: str = "signer", alg: str = "RS256") -> Json:
    """A Signature Object over the encoded members as given. It uses `alg` whatever the headers say."""
    value = _sign_bytes(f"{protected or ''}.{payload}".encode(), identity, alg)
    return ({} if protected is None else {"protected": protected}) | {"header": header, "signature": encode(value)}


def recipient(identity: str = "recipient", alg: str = "RSA-OAEP", enc: str = ENC) -> Json:
    """A Recipient Object for anything that `seal` encrypts with `enc`."""
    key = private_key(identity)
    assert isinstance(key, rsa.RSAPrivateKey)
    scheme = padding.OAEP(padding.MGF1(_OAEP_HASHES[alg]), _OAEP_HASHES[alg], None)
    wrapped = _recorded(identity, alg, _content_key(enc), lambda: key.public_key().encrypt(_content_key(enc), scheme))
    return {"header": {"alg": alg}, "encrypted_key": encode(wrapped)}


def seal(plaintext: bytes, protected: str | None = None, aad: str | None = None, enc: str = ENC) -> Json:
    """The members of a JWE that its tag covers, and the tag. `protected` and `aad` are already encoded."""
    key = _content_key(enc)
    associated = ((protected or "") + ("" if aad is None else f".{aad}")).encode()
    seed = hashlib.sha256(plaintext).digest()
    if enc.endswith("GCM"):
        iv = seed[:12]
        sealed = AESGCM(key).encrypt(iv, plaintext, associated)
        ciphertext, tag = sealed[:-16], sealed[-16:]
    else:
        # RFC 7518, section 5.2.2.1.
        iv, half = seed[:16], len(key) // 2
        ciphertext = encrypt_in_cbc(plaintext, encryption_key(enc), iv)
        authenticated = associated + iv + ciphertext + (8 * len(associated)).to_bytes(8)
        tag = hmac.digest(key[:half], authenticated, f"sha{enc[-3:]}")[:half]
    members = {"protected": protected, "aad": aad, "iv": encode(iv), "ciphertext": encode(ciphertext)}
    return {name: value for name, value in members.items() if value is not None} | {"tag": encode(tag)}


def encryption_key(enc: str) -> bytes:
    """The half of the content key that AES-CBC uses."""
    return _content_key(enc)[_KEY_BYTES[enc] // 2 :]


def x5c(identity: str) -> list[str]:
    chain = x509.load_pem_x509_certificates(pem(identity, "chain"))
    return [base64.b64encode(certificate.public_bytes(serialization.Encoding.DER)).decode() for certificate in chain]


def pem(identity: str, kind: str) -> bytes:
    # A checkout can have other line endings, and an HMAC is keyed with these bytes.
    return (FOLDER / f"{identity}.{kind}.pem").read_text(encoding="ascii").encode()


@cache
def private_key(identity: str) -> PrivateKey:
    key = serialization.load_pem_private_key(pem(identity, "key"), None)
    assert isinstance(key, PrivateKey)
    return key


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def encode_json(value: object) -> str:
    return encode(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


def decode(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "=" * (-len(text) % 4))


def _sign_bytes(data: bytes, identity: str, alg: str) -> bytes:
    key, family, digest = private_key(identity), alg[:2], _HASHES[alg[2:]]
    if family == "HS":
        # The known confusion of algorithms: the secret is the public key, which everyone has.
        return hmac.digest(pem(identity, "public"), data, digest.name)
    if isinstance(key, ec.EllipticCurvePrivateKey):
        der = _recorded(identity, alg, data, lambda: key.sign(data, ec.ECDSA(digest)))
        return b"".join(number.to_bytes(32) for number in decode_dss_signature(der))
    if family == "PS":
        scheme = padding.PSS(padding.MGF1(digest), digest.digest_size)
        return _recorded(identity, alg, data, lambda: key.sign(data, scheme, digest))
    return key.sign(data, padding.PKCS1v15(), digest)


def _content_key(enc: str) -> bytes:
    """One key for each `enc`, so that a new plaintext needs nothing new to be recorded."""
    return hashlib.shake_256(f"vcon-conformance {enc}".encode()).digest(_KEY_BYTES[enc])


def _recorded(identity: str, alg: str, data: bytes, compute: Callable[[], bytes]) -> bytes:
    """What `compute` gave the first time. A new result is added to the file, which then has to be committed."""
    name = f"{identity} {alg} {hashlib.sha256(pem(identity, 'public') + data).hexdigest()[:32]}"
    results: dict[str, str] = json.loads(_RECORDED.read_bytes()) if _RECORDED.exists() else {}
    if name not in results:
        results[name] = encode(compute())
        _RECORDED.write_bytes(json.dumps(results, indent=2, sort_keys=True).encode() + b"\n")
    return decode(results[name])
