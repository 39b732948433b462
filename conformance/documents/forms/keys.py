"""Loading the keys and certificates that the user gives, and a key's size. No message repeats their content."""

from collections.abc import Iterable
from typing import Any, cast

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from jwcrypto.common import JWException
from jwcrypto.jwk import JWK

from conformance.documents.forms.model import Keyring, Opened
from conformance.util.errors import SetupError

# RFC 7518, sections 3.3, 3.5, 4.2 and 4.3.
_LEAST_RSA_BITS = 2048


def check_rsa_size(opened: Opened, rule: str, pointer: str, bits: int) -> None:
    if bits < _LEAST_RSA_BITS:
        opened.add(rule, pointer, f"this is from an RSA key of {bits} bits; use one of {_LEAST_RSA_BITS} or more")


def load_keyring(keys: Iterable[bytes], certificates: Iterable[bytes], anchors: Iterable[bytes]) -> Keyring:
    """Each is the content of a PEM file."""
    return Keyring(
        [_private_key(pem) for pem in keys],
        [certificate for pem in certificates for certificate in _certificates(pem, "certificate")],
        [certificate for pem in anchors for certificate in _certificates(pem, "trust anchor")],
    )


def _private_key(pem: bytes) -> JWK:
    try:
        return JWK.from_pyca(cast(Any, load_pem_private_key(pem, password=None)))
    except TypeError:
        raise SetupError("the key is protected by a password; give it without one") from None
    except (ValueError, UnsupportedAlgorithm, JWException):
        raise SetupError("the key is not an RSA or elliptic-curve private key in PEM") from None


def _certificates(pem: bytes, role: str) -> list[x509.Certificate]:
    try:
        return x509.load_pem_x509_certificates(pem)
    except (ValueError, x509.InvalidVersion):
        raise SetupError(f"the {role} is not an X.509 certificate in PEM") from None
