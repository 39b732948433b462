"""The keys and certificates of the test PKI. They are public and prove nothing."""

import hashlib
import re
from functools import cache

from conformance.documents.forms.model import Keyring
from conformance.operations import OPERATIONS
from conformance.util import bundled
from conformance.util.errors import SetupError

_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----\n", re.DOTALL)
# The identities that the organiser of an event has supplied.
_ADOPTED: dict[str, dict[str, str | list[str]]] = {}


def anchor(name: str = "") -> str:
    """The root that goes with an identity. All but one have the same."""
    own = bundled.PKI / f"{name}.anchor.pem"
    return (own if own.exists() else bundled.PKI / "root.pem").read_text()


def adopt(key: bytes, chain: bytes) -> str:
    """Add an identity from PEM files, whose chain runs from the leaf to the root. Returns its name."""
    name = f"supplied-{hashlib.sha256(key + chain).hexdigest()[:16]}"
    certificates = _CERTIFICATE.findall(chain.decode(errors="replace") + "\n")
    if not certificates:
        raise SetupError("the chain holds no certificate in PEM")
    text = key.decode("utf-8-sig", errors="replace")
    _ADOPTED[name] = {"key": text, "chain": certificates, "certificate": certificates[0], "anchor": certificates[-1]}
    keyring_of(name)
    return name


@cache
def _parts(name: str) -> dict[str, str | list[str]]:
    if name in _ADOPTED:
        return _ADOPTED[name]
    if not re.fullmatch(r"[a-z-]+", name) or not (bundled.PKI / f"{name}.key.pem").exists():
        raise SetupError(f"the test PKI has no identity {name!r}")
    chain = _CERTIFICATE.findall((bundled.PKI / f"{name}.chain.pem").read_text())
    key = (bundled.PKI / f"{name}.key.pem").read_text()
    return {"key": key, "chain": chain, "certificate": chain[0], "anchor": anchor(name)}


def arguments_of(name: str, operation: str) -> dict[str, str | list[str]]:
    """PEM text, and a list of it for the chain."""
    return {part: _parts(name)[part] for part in OPERATIONS[operation].keys}


@cache
def keyring_of(name: str) -> Keyring:
    from conformance.documents.forms.keys import load_keyring

    parts = _parts(name)
    return load_keyring([str(parts["key"]).encode()], [pem.encode() for pem in parts["chain"]], ())
