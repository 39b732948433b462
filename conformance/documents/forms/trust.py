"""Certificates: who signed, and whether a trust anchor vouches for them.

Paths are checked here by RFC 5280, since cryptography's own verifier applies the web's rules and refuses Ed25519.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm

from conformance.util.text import shorten

# The extensions that may be critical: key usage, names, constraints, revocation lists and policies.
_KNOWN = {f"2.5.29.{number}" for number in (15, 17, 19, 30, 31, 32, 33, 36, 37, 54)}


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
    """Why no path leads from the signer to an anchor today. Empty if one does."""
    path = [chain[0]]
    try:
        while path[-1] not in anchors:
            issuers = [each for each in (*anchors, *chain) if each not in path and is_issued_by(path[-1], each)]
            if not issuers:
                return f"no trust anchor has issued {subject_of(path[-1])}"
            path.append(min(issuers, key=_is_out_of_date))
        found = (f"{subject_of(each)} {why}" for depth, each in enumerate(path) for why in _objections(path, depth))
        return next(found, "")
    except (ValueError, TypeError, KeyError, x509.DuplicateExtension, x509.UnsupportedGeneralNameType):
        return "a certificate of the chain is malformed"


def _is_out_of_date(certificate: x509.Certificate) -> bool:
    return not certificate.not_valid_before_utc <= datetime.now(UTC) <= certificate.not_valid_after_utc


def _extension(certificate: x509.Certificate, kind: type[x509.ExtensionType]) -> Any:
    return next((each.value for each in certificate.extensions if isinstance(each.value, kind)), None)


def _objections(path: list[x509.Certificate], depth: int) -> Iterator[str]:
    """What is wrong with one certificate of a path, which starts with the signer's and ends with the anchor."""
    this = path[depth]
    if _is_out_of_date(this):
        yield f"is valid only from {this.not_valid_before_utc:%Y-%m-%d} to {this.not_valid_after_utc:%Y-%m-%d}"
    if any(each.critical and each.oid.dotted_string not in _KNOWN for each in this.extensions):
        yield "has a critical extension that is not supported"
    if depth == 0:
        return
    basic, usage = _extension(this, x509.BasicConstraints), _extension(this, x509.KeyUsage)
    # An anchor can do without basic constraints if it is of version 1 or has a key usage, as in OpenSSL.
    if not (basic.ca if basic else this is path[-1] and (usage or this.version is x509.Version.v1)):
        yield "is not a CA"
    if usage and not usage.key_cert_sign:
        yield "may not sign certificates: its key usage lacks keyCertSign"
    between = [each for each in path[1:depth] if each.subject != each.issuer]
    if basic and basic.path_length is not None and len(between) > basic.path_length:
        yield f"has more CAs below it than its path length of {basic.path_length}"
    if constraints := _extension(this, x509.NameConstraints):
        for each in (path[0], *between):
            if not all(_is_allowed(name, constraints) for name in _names(each)):
                yield f"has name constraints that rule out {subject_of(each)}"


def _names(certificate: x509.Certificate) -> Iterator[x509.GeneralName]:
    """The names that constraints apply to. Without a DNS name, a common name that looks like one counts as one."""
    names = list(_extension(certificate, x509.SubjectAlternativeName) or ())
    yield from (*names, x509.DirectoryName(certificate.subject)) if certificate.subject else names
    for part in certificate.subject:
        if part.oid == x509.NameOID.EMAIL_ADDRESS:
            yield x509.RFC822Name(str(part.value))
        is_host = part.oid == x509.NameOID.COMMON_NAME and re.fullmatch(r"(?a)[\w-]+(\.[\w-]+)+", str(part.value))
        if is_host and x509.DNSName not in map(type, names):
            yield x509.DNSName(str(part.value))


def _is_allowed(name: x509.GeneralName, constraints: x509.NameConstraints) -> bool:
    permitted, excluded = (
        [_is_within(name, tree.value) for tree in trees or () if type(tree) is type(name)]
        for trees in (constraints.permitted_subtrees, constraints.excluded_subtrees)
    )
    return (any(permitted) or not permitted) and not any(excluded)


def _is_within(name: x509.GeneralName, tree: Any) -> bool:
    """Whether a name lies in a subtree of its own type (RFC 5280, 4.2.1.10)."""
    if isinstance(name, x509.DirectoryName):
        own, top = ([part.rfc4514_string().lower() for part in each.rdns] for each in (name.value, tree))
        return own[: len(top)] == top
    if not isinstance(name.value, str):
        return name.value in tree
    value, tree = name.value.lower(), tree.lower()
    is_uri = isinstance(name, x509.UniformResourceIdentifier)
    host = urlsplit(value).hostname or "" if is_uri else value.rpartition("@")[2]
    if isinstance(name, x509.DNSName) and (not tree or host.endswith(f".{tree}")):
        return True
    return host.endswith(tree) if tree.startswith(".") else tree in (host, value)
