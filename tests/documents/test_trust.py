"""`--anchor` on chains with one peculiarity each. Where OpenSSL is installed, it confirms the expected verdicts."""

import base64
import ipaddress
import json
import shutil
import subprocess
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, ed448, ed25519
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from joserfc import jwe, jws
from joserfc.jwk import ECKey

from tests.samples import data

ABSENT = None
UNKNOWN = x509.UnrecognizedExtension(x509.ObjectIdentifier("1.3.6.1.4.1.32473.1"), b"\x05\x00")
NOT_A_CA = x509.BasicConstraints(False, None)
EXAMPLE = x509.DNSName("example.com")


def usage(signs_certificates):
    return x509.KeyUsage(True, False, False, False, False, signs_certificates, False, False, False)


def constrained(name, permitted=None, excluded=None):
    constraints = x509.NameConstraints(permitted and [permitted], excluded and [excluded])
    return {"root": {"more": constraints}, "signer": {"more": x509.SubjectAlternativeName([name])}}


def subject(text):
    return x509.DirectoryName(x509.Name.from_rfc4514_string(text))


def network(address):
    return constrained(
        x509.IPAddress(ipaddress.ip_address(address)), x509.IPAddress(ipaddress.ip_network("10.0.0.0/8"))
    )


# What each chain has instead of the usual, and the cause that the verdict names. None is trusted.
CHAINS = {
    "plain": ({}, None),
    "ed25519": ({"root": {"key": ed25519.Ed25519PrivateKey.generate()}}, None),
    "ed448": ({"issuer": {"key": ed448.Ed448PrivateKey.generate()}}, None),
    "no-usage": ({"issuer": {"usage": ABSENT}}, None),
    "issuer-usage": ({"issuer": {"usage": usage(False)}}, "keyCertSign"),
    "root-usage": ({"root": {"usage": usage(False)}}, "keyCertSign"),
    "issuer-no-ca": ({"issuer": {"basic": NOT_A_CA}}, "not a CA"),
    "root-no-ca": ({"root": {"basic": NOT_A_CA}}, "not a CA"),
    "issuer-no-basic": ({"issuer": {"basic": ABSENT}}, "not a CA"),
    "root-no-basic": ({"root": {"basic": ABSENT}}, None),
    "root-bare": ({"root": {"basic": ABSENT, "usage": ABSENT}}, "not a CA"),
    "length-0": ({"root": {"basic": x509.BasicConstraints(True, 0)}}, "path length"),
    "length-1": ({"root": {"basic": x509.BasicConstraints(True, 1)}}, None),
    **{f"{who}-expired": ({who: {"days": -9}}, "valid only") for who in ("root", "issuer", "signer")},
    "signer-early": ({"signer": {"days": 9}}, "valid only"),
    **{f"{who}-critical": ({who: {"more": UNKNOWN}}, "critical") for who in ("root", "issuer", "signer")},
    "mail-usage": ({"signer": {"more": x509.ExtendedKeyUsage([x509.ExtendedKeyUsageOID.EMAIL_PROTECTION])}}, None),
    "forged": ({"issuer": {"signed_by": ec.generate_private_key(ec.SECP256R1())}}, "no trust anchor"),
    "dns-inside": (constrained(x509.DNSName("a.Example.com"), EXAMPLE), None),
    "dns-outside": (constrained(x509.DNSName("badexample.com"), EXAMPLE), "name constraints"),
    "dns-excluded": (constrained(x509.DNSName("a.example.com"), excluded=EXAMPLE), "name constraints"),
    "dns-as-subject": ({**constrained(EXAMPLE, EXAMPLE), "signer": {"name": "other.test"}}, "name constraints"),
    "mail-inside": (constrained(x509.RFC822Name("a@example.com"), x509.RFC822Name("example.com")), None),
    "mail-below": (constrained(x509.RFC822Name("a@b.example.com"), x509.RFC822Name("example.com")), "name constr"),
    "uri-inside": (constrained(*map(x509.UniformResourceIdentifier, ("https://a.b.test/c", ".b.test"))), None),
    "uri-outside": (constrained(*map(x509.UniformResourceIdentifier, ("https://b.test/", ".b.test"))), "name constr"),
    "ip-inside": (network("10.1.2.3"), None),
    "ip-outside": (network("11.1.2.3"), "name constraints"),
    "subject-inside": (constrained(EXAMPLE, subject("O=test")), None),
    "subject-outside": (constrained(EXAMPLE, subject("O=Other")), "name constraints"),
}


def chain_of(name):
    """The signer's key, and the certificates of the signer, its issuer and the root."""
    chain, above = [], None
    for role in ("root", "issuer", "signer"):
        is_ca = role != "signer"
        own = {"basic": x509.BasicConstraints(is_ca, None), "usage": usage(is_ca)} | CHAINS[name][0].get(role, {})
        key = own.get("key") or ec.generate_private_key(ec.SECP256R1())
        who = subject("CN=" + own.get("name", f"{name} {role}") + ",O=Test").value
        issuer, signing_key = above or (who, key)
        middle, day = datetime.now(UTC) + timedelta(own.get("days", 0)), timedelta(1)
        builder = x509.CertificateBuilder(issuer, who, key.public_key(), 1 + len(chain), middle - day, middle + day)
        for extension in filter(None, (own["basic"], own["usage"], own.get("more"))):
            builder = builder.add_extension(extension, critical=True)
        digest = hashes.SHA256() if isinstance(signing_key, ec.EllipticCurvePrivateKey) else None
        chain.insert(0, builder.sign(own.get("signed_by", signing_key), digest))
        above = who, key
    return key, chain


def private_pem(key):
    return key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())


def test_trust_follows_the_rules_on_paths(cli, write):
    anchors = b""
    for name in CHAINS:
        key, chain = chain_of(name)
        anchors += chain[2].public_bytes(Encoding.PEM)
        x5c = [base64.b64encode(each.public_bytes(Encoding.DER)).decode() for each in chain[:2]]
        signer = {"protected": {"alg": "ES256"}, "header": {"x5c": x5c}}
        signed = jws.serialize_json([signer], data("base.text"), ECKey.import_key(private_pem(key)))
        write(f"signed/{name}.vcon", json.dumps(signed))
    done = cli("validate", "signed", "--anchor", write("anchors.pem", anchors), "--format", "jsonl")
    found = {each["source"][7:-5]: each["signatures"][0] for each in map(json.loads, done.stdout.splitlines())}
    assert {name: each["trusted"] for name, each in found.items()} == {
        name: cause is None for name, (_, cause) in CHAINS.items()
    }
    assert [name for name, (_, cause) in CHAINS.items() if cause and cause not in found[name]["distrust"]] == []


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs OpenSSL")
@pytest.mark.parametrize("name", CHAINS)
def test_openssl_gives_the_expected_verdict(write, name):
    signer, issuer, root = (
        write(f"{n}.pem", each.public_bytes(Encoding.PEM)) for n, each in enumerate(chain_of(name)[1])
    )
    done = subprocess.run(["openssl", "verify", "-trusted", root, "-untrusted", issuer, signer], capture_output=True)
    assert (done.returncode == 0) is (CHAINS[name][1] is None), done.stderr


def test_each_recipient_with_an_agreed_key_can_decrypt_and_nobody_else(cli, write):
    keys = [private_pem(ec.generate_private_key(curve)) for curve in (ec.SECP256R1(),) * 3 + (ec.SECP384R1(),)]
    keys.append(private_pem(ed25519.Ed25519PrivateKey.generate()))
    sealed = jwe.GeneralJSONEncryption({"enc": "A256CBC-HS512"}, data("jws.text"), {"cty": "application/vcon"})
    for pem in keys[:2]:
        sealed.add_recipient({"alg": "ECDH-ES+A256KW"}, ECKey.import_key(pem))
    write("a.vcon", json.dumps(jwe.encrypt_json(sealed, None, ["ECDH-ES+A256KW", "A256CBC-HS512"])))
    assert cli("validate", "a.vcon", "--key", write("second.pem", keys[1])).returncode == 0
    done = cli("validate", "a.vcon", *(f"--key={write(f'{n}.pem', pem)}" for n, pem in enumerate(keys[2:])))
    assert (done.returncode, "the key fits no recipient" in done.stdout) == (1, True)
