"""The result of opening a document's layers, and the keys that open them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from msgspec import Struct

from conformance.drafts.model import JsonObject

if TYPE_CHECKING:
    from cryptography.x509 import Certificate
    from jwcrypto.jwk import JWK

Form = Literal["unsigned", "signed", "encrypted"]


class Signature(Struct, frozen=True, omit_defaults=True):
    # The subject of the signer's certificate.
    signer: str
    # None where it could not be checked.
    verified: bool | None
    # None without a trust anchor.
    trusted: bool | None
    distrust: str = ""


class Keyring(NamedTuple):
    # Private keys that decrypt.
    keys: Sequence["JWK"] = ()
    # The signer's chain, for a signature that only points at it.
    certificates: Sequence["Certificate"] = ()
    anchors: Sequence["Certificate"] = ()


class RawFinding(NamedTuple):
    """A finding whose draft is not known yet, since that depends on the innermost document."""

    rule: str
    pointer: str
    message: str
    within: str


class Opened(Struct):
    # Outermost first.
    forms: list[Form] = []
    # The JSON text of each layer.
    texts: list[bytes] = []
    # The unsigned vCon, if it could be reached.
    document: JsonObject | None = None
    within: str = ""
    findings: list[RawFinding] = []
    signatures: list[Signature] = []
    signers: list["Certificate"] = []
    # Each uuid that a header gives for the vCon inside, with the finding to report if it is another.
    claims: list[tuple[object, RawFinding]] = []

    def add(self, rule: str, pointer: str, message: str) -> None:
        self.findings.append(RawFinding(rule, pointer, message, self.within))

    def claim(self, uuid: object, rule: str, pointer: str) -> None:
        self.claims.append((uuid, RawFinding(rule, pointer, "this is not the uuid of the vCon inside", self.within)))
