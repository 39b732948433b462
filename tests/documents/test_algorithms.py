"""The JOSE algorithms beyond the recommended ones, on forms that a second library or a bare primitive makes."""

import base64
import json
from datetime import UTC, datetime

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519, x25519
from cryptography.hazmat.primitives.asymmetric.utils import decode_dss_signature
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from joserfc import jwe
from joserfc.jwk import ECKey, OKPKey

from conformance import validate
from tests.samples import document
from vectors.source import jose

KEYS = {
    "Ed25519": ed25519.Ed25519PrivateKey.generate,
    "Ed448": ed448.Ed448PrivateKey.generate,
    "X25519": x25519.X25519PrivateKey.generate,
    "secp256k1": lambda: ec.generate_private_key(ec.SECP256K1()),
    "P-256": lambda: ec.generate_private_key(ec.SECP256R1()),
}


def signed(alg, curve):
    key, name = KEYS[curve](), x509.Name.from_rfc4514_string("CN=Test")
    start, end = (datetime(year, 1, 1, tzinfo=UTC) for year in (2000, 9000))
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, start, end)
    certificate = builder.sign(jose.private_key("signer"), hashes.SHA256()).public_bytes(Encoding.DER)
    protected, payload = jose.encode_json({"typ": "JOSE+JSON"}), jose.encode_json(document())
    data = f"{protected}.{payload}".encode()
    if curve.startswith("Ed"):
        signature = key.sign(data)
    else:
        signature = b"".join(n.to_bytes(32) for n in decode_dss_signature(key.sign(data, ec.ECDSA(hashes.SHA256()))))
    header = {"alg": alg, "x5c": [base64.b64encode(certificate).decode()], "uuid": document()["uuid"]}
    only = {"protected": protected, "header": header, "signature": jose.encode(signature)}
    return {"payload": payload, "signatures": [only]}


def errors(report):
    return [finding.rule for finding in report.errors]


@pytest.mark.parametrize(
    ("alg", "curve"), [("Ed25519", "Ed25519"), ("Ed448", "Ed448"), ("EdDSA", "Ed448"), ("ES256K", "secp256k1")]
)
def test_a_signature_gets_a_verdict(alg, curve):
    form = signed(alg, curve)
    assert validate(form).valid is True
    assert errors(validate(form | {"payload": jose.encode_json(document(subject="x"))})) == ["jws.signature.invalid"]


@pytest.mark.parametrize(("alg", "curve"), [("Ed448", "Ed25519"), ("ES256K", "P-256"), ("ES256", "secp256k1")])
def test_an_algorithm_takes_only_its_own_curve(alg, curve):
    assert errors(validate(signed(alg, curve))) == ["jws.signature.invalid"]


def test_an_ecdsa_signature_has_one_length():
    form = signed("ES256", "P-256")
    [only] = form["signatures"]
    value = jose.decode(only["signature"])
    only["signature"] = jose.encode(b"\0" + value[:32] + b"\0" + value[32:])
    assert errors(validate(form)) == ["jws.signature.invalid"]


@pytest.mark.parametrize(("curve", "kind"), [("P-256", ECKey), ("X25519", OKPKey)])
def test_direct_key_agreement(curve, kind):
    right, wrong = (KEYS[curve]().private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()) for _ in range(2))

    def sealed(inner):
        form = jwe.GeneralJSONEncryption({"enc": "A256CBC-HS512"}, json.dumps(jose.sign(inner)).encode())
        form.add_recipient({"alg": "ECDH-ES"}, kind.import_key(right))
        return jwe.encrypt_json(form, None)

    assert validate(sealed(document()), keys=[wrong, right]).valid is True
    assert errors(validate(sealed(document(created_at="x")), keys=[right])) == ["date.syntax"]
    assert validate(sealed(document()), keys=[wrong]).valid is None


def test_a_small_rsa_key_is_an_error():
    assert errors(validate(jose.sign(document(), "small"))) == ["jws.key.size"]
    assert errors(validate(jose.encrypt(jose.sign(document()), "small"))) == ["jwe.key.size"]
