"""The manifest that describes a folder of vectors. docs/vectors.md is its reference."""

from typing import Literal

from msgspec import Struct

from conformance.requirements.model import Severity

FORMAT = "vcon-conformance-vectors"
VERSION = 1

# accept: clearly valid. either: valid, but a refusal is no fault. reject: a validator refuses it.
# refuse: every reader refuses it. contested: shown and not scored.
Expectation = Literal["accept", "either", "reject", "refuse", "contested"]


class ExpectedFinding(Struct, frozen=True):
    rule: str
    severity: Severity
    pointer: str


class Vector(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    file: str
    summary: str
    section: str
    # What the vector is about.
    pointer: str
    # None where no verdict is possible.
    valid: bool | None
    expect: Expectation
    # The valid vector that this one was made from, by one change.
    twin: str | None = None
    # Every finding that the draft calls for. The first is the point of the vector.
    findings: tuple[ExpectedFinding, ...] = ()

    @property
    def rule(self) -> str | None:
        return self.findings[0].rule if self.findings else None


class Manifest(Struct, frozen=True):
    format: str
    version: int
    draft: str
    vectors: tuple[Vector, ...]
