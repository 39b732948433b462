"""What opening a form gives."""

from collections.abc import Sequence
from dataclasses import dataclass, field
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
    # For decrypting.
    keys: Sequence["JWK"] = ()
    # For signatures that only point at their certificate.
    certificates: Sequence["Certificate"] = ()
    anchors: Sequence["Certificate"] = ()


class Flaw(NamedTuple):
    """A finding whose draft is not known yet, since that depends on the innermost document."""

    rule: str
    pointer: str
    message: str
    within: str


class UuidClaim(NamedTuple):
    """A header's word on which vCon is inside, and the flaw that it is if that is untrue."""

    uuid: object
    flaw: Flaw


@dataclass
class Opened:
    # Outermost first.
    forms: list[Form] = field(default_factory=list)
    # The JSON text of each layer.
    texts: list[bytes] = field(default_factory=list)
    # The unsigned vCon, if it could be reached.
    document: JsonObject | None = None
    within: str = ""
    flaws: list[Flaw] = field(default_factory=list)
    signatures: list[Signature] = field(default_factory=list)
    signers: list["Certificate"] = field(default_factory=list)
    claims: list[UuidClaim] = field(default_factory=list)

    def flaw(self, rule: str, pointer: str, message: str) -> None:
        self.flaws.append(Flaw(rule, pointer, message, self.within))

    def claim(self, uuid: object, rule: str, pointer: str) -> None:
        self.claims.append(UuidClaim(uuid, Flaw(rule, pointer, "this is not the uuid of the vCon inside", self.within)))
