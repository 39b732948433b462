"""A check that a verifier or a decrypter leaves out is one gap, whose title names it."""

import base64
import json
import shutil
import subprocess

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding

from conformance.documents.forms import trust
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.vectors.identities import anchor
from conformance.vectors.selection import Selection
from conformance.vectors.sets import golden_set
from tests.miniatures import driven, target
from tests.runner.test_header_layouts import LAYOUTS, decrypt_without_the_tag, only_in, reference, verify_nothing

GOLDEN = golden_set("core-04")
CHAINS = {name: each for name, each in GOLDEN.vectors.items() if name.startswith("jws.chain.")}
# What `openssl verify` says of the first certificate.
OPENSSL = {
    "other-anchor": "OK",
    "unknown-root": "signed certificate in certificate chain",
    "expired": "certificate has expired",
    "issued-by-leaf": "invalid CA certificate",
    "not-yet-valid": "certificate is not yet valid",
    "issuer-expired": "certificate has expired",
    "no-key-cert-sign": "key usage does not include certificate signing",
    "path-length": "path length constraint exceeded",
    "critical-extension": "unhandled critical extension",
    "unlinked": "unable to get local issuer certificate",
    "impostor": "certificate signature failure",
    # The first is the root, whose key has not signed. joserfc shows that in tests/vectors.
    "reversed": "OK",
}


def gaps_of(pattern, **operations):
    plan = Plan([target(**operations)], ["core-04"], Selection(vectors=(pattern,)))
    return views_of([driven(plan)])[0].gaps


def chain_of(data):
    encoded = json.loads(data)["signatures"][0]["header"]["x5c"]
    return [x509.load_der_x509_certificate(base64.b64decode(each)) for each in encoded]


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
@pytest.mark.parametrize("name", CHAINS)
def test_openssl_finds_the_flaw_that_a_chain_was_made_for(name, write):
    first, *rest = (each.public_bytes(Encoding.PEM) for each in chain_of(GOLDEN.data[name]))
    root, pool = write("root.pem", anchor(CHAINS[name].identity)), write("pool.pem", b"".join(rest))
    command = ["openssl", "verify", "-CAfile", root, "-untrusted", pool, write("first.pem", first)]

    done = subprocess.run(command, capture_output=True, text=True)

    said = OPENSSL[name.removeprefix("jws.chain.")]
    assert said in done.stdout + done.stderr
    assert (done.returncode == 0) == (said == "OK")


def test_no_date_that_decides_a_vector_comes_within_centuries():
    certificates = [each for name in CHAINS for each in chain_of(GOLDEN.data[name])]
    years = {date.year for each in certificates for date in (each.not_valid_before_utc, each.not_valid_after_utc)}
    assert years.isdisjoint(range(2002, 9000))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_checking_no_chain_is_one_unsafe_warning_in_each_layout(layout):
    (gap,) = gaps_of("jws.chain.*", verify=only_in(layout, verify_nothing))

    assert (gap.code, gap.severity, gap.harm) == ("lapse.chain.anchor", "warning", "unsafe")
    assert gap.vectors[0] == "jws.chain.unknown-root"
    assert set(gap.vectors) == CHAINS.keys() - {"jws.chain.other-anchor"}


def test_checking_only_who_issued_each_certificate_leaves_one_gap_for_each_other_check():
    def verify(data, anchor):
        chain = [*chain_of(data), x509.load_pem_x509_certificate(anchor.encode())]
        if not all(map(trust.is_issued_by, chain, chain[1:])):
            raise ValueError("untrusted")
        return verify_nothing(data)

    codes = sorted(gap.code.removeprefix("lapse.chain.") for gap in gaps_of("jws.chain.*", verify=verify))
    assert codes == ["authority", "dates", "extension", "key-usage", "path-length"]


def test_a_verifier_that_trusts_only_the_given_certificate_is_not_blamed():
    def verify(data, certificate):
        if chain_of(data)[0] != x509.load_pem_x509_certificate(certificate.encode()):
            raise ValueError("another signer")
        return verify_nothing(data)

    assert gaps_of("jws.chain.*", verify=verify) == []


def test_an_unknown_crit_has_a_gap_of_its_own():
    (gap,) = gaps_of("jws.crit.*", verify=verify_nothing)
    assert (gap.code, gap.severity, gap.harm) == ("lapse.crit", "error", "unsafe")


def test_ignoring_aad_is_one_gap_however_the_vectors_are_selected():
    def decrypt(data, key):
        return reference.decrypt(json.dumps({k: v for k, v in json.loads(data).items() if k != "aad"}).encode(), key)

    (gap,) = gaps_of("jwe.*aad[.-][pa][rd]*", decrypt=decrypt)

    assert (gap.code, gap.severity, gap.harm) == ("lapse.aad", "error", "unsafe")
    assert gap.vectors == ("jwe.forged.aad-added", "jwe.aad.present")
    assert [each.id for each in gaps_of("jwe.aad.present", decrypt=decrypt)] == [gap.id]


def test_checking_no_tag_is_not_put_down_to_aad():
    assert [gap.code for gap in gaps_of("jwe.forged.aad*", decrypt=decrypt_without_the_tag)] == ["accepted"]


def test_trying_only_the_first_recipient_is_one_error_in_a_layout_that_is_taken():
    def decrypt(data, key):
        form = json.loads(data)
        return reference.decrypt(json.dumps(form | {"recipients": form["recipients"][:1]}).encode(), key)

    (gap,) = gaps_of("jwe.recipients.*", decrypt=only_in("protected", decrypt))
    assert (gap.severity, set(gap.vectors)) == ("error", {"jwe.recipients.last", "jwe.recipients.middle"})
