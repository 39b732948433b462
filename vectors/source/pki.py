"""Make the test keys and certificates anew: `python -m vectors.source.pki`.

Keys are random, so this changes every signed and encrypted vector. The build only reads what is in vectors/pki.
With the argument `chains`, only the flawed chains and their root are made anew.
"""

import sys
from dataclasses import dataclass
from datetime import UTC, datetime
from ipaddress import ip_address
from pathlib import Path
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    PublicFormat,
    load_pem_private_key,
)
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

FOLDER = Path(__file__).parent.parent / "pki"

PrivateKey = rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey

# The identity under a second root, which is its anchor. The first root's key is not kept, so it can issue no more.
OTHER_ROOT = "other-root"
# The identity whose key the flawed chains certify.
STRANGER = "untrusted"
# The identity whose key is smaller than RFC 7518 allows. It is its own issuer.
SMALL = "small"

_BEGINNING = datetime(2000, 1, 1, tzinfo=UTC)
# Short of the last representable day, so that a reader can still add a time zone or clock skew to it.
_END = datetime(9999, 1, 1, tzinfo=UTC)
_LONG_AGO, _FAR_AHEAD = datetime(2001, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)
# Under the enterprise number that RFC 5612 sets aside for examples. Its value is NULL.
_UNKNOWN = x509.UnrecognizedExtension(x509.ObjectIdentifier("1.3.6.1.4.1.32473.1"), b"\x05\x00")
_LOOPBACK = (x509.DNSName("localhost"), x509.IPAddress(ip_address("127.0.0.1")), x509.IPAddress(ip_address("::1")))


@dataclass(frozen=True)
class _Holder:
    name: str
    key: PrivateKey
    # The holder's own certificate first, the root last.
    chain: tuple[x509.Certificate, ...]


def make_identities() -> None:
    root = _issue("root", None, authority=True)
    intermediate = _issue("intermediate", root, authority=True)
    identities = [
        _issue("signer", intermediate),
        _issue("second", intermediate),
        _issue("direct", root),
        _issue("ec", intermediate, key=ec.generate_private_key(ec.SECP256R1())),
        _issue("recipient", intermediate),
        _issue("other-recipient", intermediate),
        _issue("expired", intermediate, end=_LONG_AGO),
        _issue("untrusted", _issue("untrusted-root", None, authority=True)),
        _issue("localhost", root, server=True),
    ]
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "root.pem").write_bytes(root.chain[0].public_bytes(Encoding.PEM))
    for identity in identities:
        _write(identity, "key", "public", "chain")


def make_small() -> None:
    _write(
        _issue(SMALL, None, key=rsa.generate_private_key(public_exponent=65537, key_size=1024)),
        "key",
        "public",
        "chain",
    )


def make_chains() -> None:
    """Make chains that have one flaw each, and a good one under the root that most of them have."""
    root, key = _issue("second-root", None, authority=True), _load(STRANGER).key

    def authority(name: str, issuer: _Holder = root, **flaw: Any) -> _Holder:
        return _issue(name, issuer, authority=True, **flaw)

    sound = authority("second-intermediate")
    _write(_issue(OTHER_ROOT, sound), "key", "public", "chain", "anchor")
    for flawed in (
        _issue("issued-by-leaf", _load("direct"), key=key),
        _issue("impostor", _Holder("intermediate", key, _load("signer").chain[1:]), key=key),
        _issue("not-yet-valid", sound, key=key, beginning=_FAR_AHEAD),
        _issue("critical-extension", sound, key=key, critical=_UNKNOWN),
        _issue("issuer-expired", authority("expired-intermediate", end=_LONG_AGO), key=key),
        _issue("no-key-cert-sign", authority("unfit-intermediate", signs_certificates=False), key=key),
        _issue("path-length", authority("lower", authority("upper", path_length=0)), key=key),
    ):
        _write(flawed, "chain")


def _load(name: str) -> _Holder:
    key = load_pem_private_key((FOLDER / f"{name}.key.pem").read_bytes(), None)
    assert isinstance(key, PrivateKey)
    return _Holder(name, key, tuple(x509.load_pem_x509_certificates((FOLDER / f"{name}.chain.pem").read_bytes())))


def _write(holder: _Holder, *kinds: str) -> None:
    files = {
        "key": holder.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
        "public": holder.key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo),
        "chain": b"".join(certificate.public_bytes(Encoding.PEM) for certificate in holder.chain),
        "anchor": holder.chain[-1].public_bytes(Encoding.PEM),
    }
    for kind in kinds:
        (FOLDER / f"{holder.name}.{kind}.pem").write_bytes(files[kind])


def _issue(
    name: str,
    issuer: _Holder | None,
    *,
    authority: bool = False,
    server: bool = False,
    key: PrivateKey | None = None,
    beginning: datetime = _BEGINNING,
    end: datetime = _END,
    signs_certificates: bool = True,
    path_length: int | None = None,
    critical: x509.ExtensionType | None = None,
) -> _Holder:
    key = key or rsa.generate_private_key(public_exponent=65537, key_size=2048)
    issuer_key = issuer.key if issuer else key
    subject = x509.Name(
        [
            x509.NameAttribute(NameOID.ORGANIZATION_NAME, "vcon-conformance"),
            x509.NameAttribute(NameOID.COMMON_NAME, f"TEST ONLY {name}"),
        ]
    )
    usage = x509.KeyUsage(
        digital_signature=True,
        content_commitment=False,
        key_encipherment=not authority and isinstance(key, rsa.RSAPrivateKey),
        data_encipherment=False,
        key_agreement=False,
        key_cert_sign=authority and signs_certificates,
        crl_sign=authority,
        encipher_only=False,
        decipher_only=False,
    )
    issuer_id = x509.SubjectKeyIdentifier.from_public_key((issuer.chain[0] if issuer else key).public_key())
    names = [x509.DNSName(f"{name}.invalid"), *(_LOOPBACK if server else ())]
    builder = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer.chain[0].subject if issuer else subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(beginning)
        .not_valid_after(end)
        .add_extension(x509.BasicConstraints(ca=authority, path_length=path_length), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_subject_key_identifier(issuer_id), critical=False)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
    )
    if critical:
        builder = builder.add_extension(critical, critical=True)
    if server:
        builder = builder.add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
    certificate = builder.sign(issuer_key, hashes.SHA256())
    return _Holder(name, key, (certificate, *(issuer.chain if issuer else ())))


if __name__ == "__main__":
    if sys.argv[1:] != ["chains"]:
        make_identities()
        make_small()
    make_chains()
