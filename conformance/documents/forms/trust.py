"""Certificates: who signed, and whether a trust anchor vouches for them."""

from collections.abc import Sequence

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.x509.verification import Criticality, ExtensionPolicy, PolicyBuilder, Store, VerificationError

from conformance.util.text import shorten


def subject_of(certificate: x509.Certificate) -> str:
    try:
        return shorten(certificate.subject.rfc4514_string(), 200)
    except (ValueError, TypeError, KeyError):
        return ""


def is_issued_by(certificate: x509.Certificate, issuer: x509.Certificate) -> bool:
    try:
        certificate.verify_directly_issued_by(issuer)
    except (InvalidSignature, UnsupportedAlgorithm, ValueError, TypeError):
        return False
    return True


def distrust(chain: Sequence[x509.Certificate], anchors: Sequence[x509.Certificate]) -> str:
    """Why no path leads from the signer to an anchor today, by RFC 5280. Empty if one does."""
    # The draft asks for no key usage or names, so the web's rules on those are lifted.
    issuers = ExtensionPolicy.permit_all().require_present(x509.BasicConstraints, Criticality.AGNOSTIC, None)
    policy = PolicyBuilder().store(Store(list(anchors)))
    verifier = policy.extension_policies(ca_policy=issuers, ee_policy=ExtensionPolicy.permit_all())
    try:
        verifier.build_client_verifier().verify(chain[0], list(chain[1:]))
    except (VerificationError, ValueError) as error:
        return shorten(str(error).partition(" (encountered")[0].removeprefix("validation failed: "), 200)
    return ""
