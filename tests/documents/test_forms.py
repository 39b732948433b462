"""Validating signed and encrypted forms with the options that users give."""

import gzip
import json

import pytest
from joserfc import jwe, jws
from joserfc.jwk import RSAKey

import conformance
from conformance.util import bundled
from conformance.vectors.identities import arguments_of
from tests.samples import data, document, encoded
from vectors.source import jose

ROOT = (bundled.PKI / "root.pem").read_bytes()


def key(name):
    return (bundled.PKI / f"{name}.key.pem").read_bytes()


def rules(report):
    return [finding.rule for finding in report.findings]


@pytest.mark.parametrize(
    ("identity", "trusted"), [("signer", True), ("direct", True), ("expired", False), ("untrusted", False)]
)
def test_trust_is_told_apart_from_validity(identity, trusted):
    signed = jose.sign(document(), identity)
    report = conformance.validate(signed, anchors=[ROOT])
    (signature,) = report.signatures
    assert (report.valid, report.form, signature.verified, signature.trusted) == (True, "signed", True, trusted)
    assert bool(signature.distrust) is not trusted
    assert conformance.validate(signed).signatures[0].trusted is None


def test_a_forged_signature_is_not_trusted_whatever_its_chain():
    forged = jose.sign(document()) | {"payload": jose.sign(document(subject="other"))["payload"]}
    report = conformance.validate(forged, anchors=[ROOT])
    assert (report.valid, report.signatures[0].trusted) == (False, False)


def test_a_finding_inside_names_its_layer_and_quotes_nothing_decrypted():
    sealed = jose.encrypt(jose.sign(document(created_at="a secret")))
    (finding,) = conformance.validate(sealed, keys=[key("recipient")]).findings
    assert (finding.rule, finding.pointer, finding.within) == ("date.syntax", "/created_at", "/ciphertext/payload")
    assert "secret" not in finding.message


def test_a_wrong_or_missing_key_gives_no_verdict(cli, write):
    write("a.vcon", data("jwe.text"))
    for options, cause in (((), "give a recipient's key"), (("--key", bundled.PKI / "second.key.pem"), "fits no")):
        done = cli("validate", "a.vcon", *options, "--format", "jsonl")
        assert (done.returncode, json.loads(done.stdout)["valid"]) == (1, None)
        assert cause in done.stdout
    assert cli("validate", "a.vcon", "--key", bundled.PKI / "recipient.key.pem").returncode == 0


def test_a_file_that_is_no_key_is_not_repeated(cli, write):
    write("a.vcon", data("jwe.text"))
    write("key.pem", key("recipient")[:400])
    done = cli("validate", "a.vcon", "--key", "key.pem")
    assert (done.returncode, done.stderr) == (
        2,
        "vcon-conformance: the key is not an RSA or elliptic-curve private key in PEM\n",
    )


def test_a_given_certificate_resolves_x5u():
    signed = jose.sign(document())
    header = signed["signatures"][0]["header"]
    header["x5u"] = "https://keys.invalid/signer.pem"
    del header["x5c"]
    verdicts = [
        conformance.validate(signed, certificates=[(bundled.PKI / f"{name}.chain.pem").read_bytes()]).valid
        for name in ("signer", "second")
    ]
    assert [conformance.validate(signed).valid, *verdicts] == [None, True, False]


def test_limits_on_layers_signatures_and_inflation():
    signed = jose.sign(document())
    with pytest.raises(conformance.LimitError, match="more signatures"):
        conformance.validate(signed | {"signatures": signed["signatures"] * 33})
    with pytest.raises(conformance.LimitError, match="256 MiB"):
        conformance.validate(signed | {"payload": conformance.util.base64url.encode(gzip.compress(b" " * 2**24) * 20)})
    for _ in range(16):
        signed = signed | {"payload": conformance.util.base64url.encode(json.dumps(signed).encode())}
    with pytest.raises(conformance.LimitError, match="16 times"):
        conformance.validate(signed)


def test_what_a_second_jose_library_writes_passes():
    signer, uuid = arguments_of("signer", "sign"), document()["uuid"]
    header = {"x5c": ["".join(pem.splitlines()[1:-1]) for pem in signer["chain"]], "uuid": uuid}
    signed = jws.serialize_json(
        [{"protected": {"alg": "RS256"}, "header": header}],
        encoded(),
        RSAKey.import_key(signer["key"]),
        registry=jws.JWSRegistry(algorithms=["RS256"], strict_check_header=False),
    )
    # The library protects `alg`, as is JOSE practice, and core-04 has it in `header`.
    assert (conformance.validate(signed).valid, rules(conformance.validate(signed))) == (True, ["jws.alg.placement"])

    shared = {"cty": "application/vcon", "uuid": uuid}
    message = jwe.GeneralJSONEncryption({"enc": "A256CBC-HS512"}, json.dumps(signed).encode(), shared)
    message.add_recipient({"alg": "RSA-OAEP"}, RSAKey.import_key(key("recipient")))
    sealed = jwe.encrypt_json(message, None, registry=jwe.JWERegistry(strict_check_header=False))
    report = conformance.validate(sealed, keys=[key("recipient")])
    assert (report.valid, rules(report)) == (True, ["jwe.enc.placement", "jws.alg.placement"])
