"""Make the test keys and certificates anew: `python -m vectors.source.pki`.

Keys are random, so this changes every signed and encrypted vector. The build only reads what is in vectors/pki.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

FOLDER = Path(__file__).parent.parent / "pki"

PrivateKey = rsa.RSAPrivateKey | ec.EllipticCurvePrivateKey

_BEGINNING = datetime(2000, 1, 1, tzinfo=UTC)
# Short of the last representable day, so that a reader can still add a time zone or clock skew to it.
_END = datetime(9999, 1, 1, tzinfo=UTC)
_LOOPBACK = (x509.DNSName("localhost"), x509.IPAddress(ip_address("127.0.0.1")), x509.IPAddress(ip_address("::1")))


@dataclass(frozen=True)
class _Holder:
    name: str
    key: PrivateKey
    # The holder's own certificate first, the root last.
    chain: tuple[x509.Certificate, ...]


def main() -> None:
    root = _issue("root", None, authority=True)
    intermediate = _issue("intermediate", root, authority=True)
    identities = [
        _issue("signer", intermediate),
        _issue("second", intermediate),
        _issue("direct", root),
        _issue("ec", intermediate, key=ec.generate_private_key(ec.SECP256R1())),
        _issue("recipient", intermediate),
        _issue("other-recipient", intermediate),
        _issue("expired", intermediate, end=datetime(2001, 1, 1, tzinfo=UTC)),
        _issue("untrusted", _issue("untrusted-root", None, authority=True)),
        _issue("localhost", root, server=True),
    ]
    FOLDER.mkdir(exist_ok=True)
    (FOLDER / "root.pem").write_bytes(root.chain[0].public_bytes(Encoding.PEM))
    for identity in identities:
        files = {
            "key": identity.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()),
            "public": identity.key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo),
            "chain": b"".join(certificate.public_bytes(Encoding.PEM) for certificate in identity.chain),
        }
        for kind, data in files.items():
            (FOLDER / f"{identity.name}.{kind}.pem").write_bytes(data)


def _issue(
    name: str,
    issuer: _Holder | None,
    *,
    authority: bool = False,
    server: bool = False,
    key: PrivateKey | None = None,
    end: datetime = _END,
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
        key_cert_sign=authority,
        crl_sign=authority,
        encipher_only=False,
        decipher_only=False,
    )
    names = [x509.DNSName(f"{name}.invalid"), *(_LOOPBACK if server else ())]
    builder = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer.chain[0].subject if issuer else subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(_BEGINNING)
        .not_valid_after(end)
        .add_extension(x509.BasicConstraints(ca=authority, path_length=None), critical=True)
        .add_extension(usage, critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(issuer_key.public_key()), critical=False)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
    )
    if server:
        builder = builder.add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
    certificate = builder.sign(issuer_key, hashes.SHA256())
    return _Holder(name, key, (certificate, *(issuer.chain if issuer else ())))


if __name__ == "__main__":
    main()
