"""The signed and encrypted vectors, checked by a JOSE library that neither made them nor is part of the product."""

import base64
import gzip
import json

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import rsa
from joserfc import jwe, jws
from joserfc.errors import JoseError
from joserfc.jwk import ECKey, RSAKey
from joserfc.util import urlsafe_b64decode

from conformance.vectors.sets import with_large_vectors
from vectors.source.pki import FOLDER

GOLDEN = with_large_vectors("core-04")
VECTORS = GOLDEN.vectors

SIGNING = jws.JWSRegistry(algorithms=["RS256", "RS384", "RS512", "PS256", "ES256"], strict_check_header=False)
# The default limits are meant for tokens, and fit neither a chain nor a recording.
SIGNING.max_header_length = SIGNING.max_payload_length = 10_000_000
ENCRYPTION = jwe.JWERegistry(algorithms=["RSA-OAEP", "RSA-OAEP-256", "A128CBC-HS256", "A256CBC-HS512", "A256GCM"])

FORGERIES = {"jws.signature.invalid", "jws.alg.unsafe", "jws.unsupported", "jwe.tag.invalid", "jwe.sealed"}


def each(operation, condition):
    chosen = [vector for vector in VECTORS.values() if operation in vector.operations and condition(vector)]
    assert chosen
    cases = [(vector, layout) for vector in chosen for layout in (vector.layout, *vector.other_layouts)]
    return pytest.mark.parametrize(("vector", "layout"), cases, ids=lambda each: getattr(each, "id", each))


def authentic(vector):
    return vector.valid and "unsigned" not in vector.forms


def forged(vector):
    return vector.rule in FORGERIES or (vector.expect == "reject" and not vector.valid)


def parse(data):
    return json.loads(gzip.decompress(data) if data.startswith(b"\x1f\x8b") else data)


def document(id, layout=None):
    return parse(GOLDEN.in_layout(VECTORS[id], layout))


def decode(text):
    return urlsafe_b64decode(text.encode())


def leaf_key(member):
    key = x509.load_der_x509_certificate(base64.b64decode(member.header["x5c"][0])).public_key()
    return (RSAKey if isinstance(key, rsa.RSAPublicKey) else ECKey).import_key(key)


def verify(form):
    content = parse(jws.deserialize_json(form, leaf_key, registry=SIGNING).payload)
    return verify(content) if "signatures" in content else content


def private_key(identity):
    return RSAKey.import_key((FOLDER / f"{identity}.key.pem").read_bytes())


def decrypt(form, identity):
    """By joserfc's algorithms, since its `decrypt_json` wants `enc` protected and the draft has it unprotected."""
    protected = form.get("protected", "")
    shared = form.get("unprotected", {}) | (json.loads(decode(protected)) if protected else {})
    aad = f"{protected}.{form['aad']}" if "aad" in form else protected
    key = private_key(identity)
    for entry in form["recipients"]:
        header = entry.get("header", {}) | shared
        recipient = jwe.Recipient(jwe.GeneralJSONEncryption({}), header, key)
        recipient.encrypted_key = decode(entry["encrypted_key"])
        try:
            content_key = ENCRYPTION.get_alg(header["alg"]).decrypt_cek(recipient)
        except JoseError:
            continue
        ciphertext, tag, iv = (decode(form[name]) for name in ("ciphertext", "tag", "iv"))
        return parse(ENCRYPTION.get_enc(header["enc"]).decrypt(ciphertext, tag, content_key, iv, aad.encode()))
    raise JoseError("The key is no recipient's")


@each("verify", authentic)
def test_authentic_signed_form_verifies(vector, layout):
    assert verify(document(vector.id, layout)) == document(vector.inner)


@each("verify", forged)
def test_forged_signed_form_fails(vector, layout):
    form = document(vector.id, layout)
    # joserfc does not guard against members that are missing or null.
    malformed = vector.rule in ("jws.signatures.type", "jws.signature.required")
    with pytest.raises((JoseError, KeyError, TypeError) if malformed else JoseError):
        verify(form)


@each("decrypt", lambda vector: not forged(vector))
def test_authentic_encrypted_form_decrypts(vector, layout):
    assert decrypt(document(vector.id, layout), vector.identity) == document(vector.inner, layout)


@each("decrypt", forged)
def test_forged_encrypted_form_fails(vector, layout):
    form = document(vector.id, layout)
    # A short GCM tag is refused beneath joserfc, by cryptography.
    with pytest.raises(ValueError if vector.id == "jwe.forged.gcm-tag-truncated" else JoseError):
        decrypt(form, vector.identity)


@pytest.mark.parametrize(("name", "layout"), [("jwe.enc.protected", None), ("jwe.text", "protected")])
def test_protected_enc_decrypts_through_the_ordinary_call(name, layout):
    vector = VECTORS[name]
    registry = jwe.JWERegistry(algorithms=["RSA-OAEP", "A256CBC-HS512"], strict_check_header=False)
    result = jwe.decrypt_json(document(vector.id, layout), private_key(vector.identity), registry=registry)
    assert parse(result.plaintext) == document(vector.inner, layout)


@each("encrypt", authentic)
def test_input_for_encrypting_verifies(vector, layout):
    assert "uuid" in verify(document(vector.id, layout))
