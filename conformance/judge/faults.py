"""What the judge can hold against one answer."""

from typing import Literal

from msgspec import Struct

from conformance.drafts.model import Severity

Kind = Literal[
    "rejects-valid", "accepts-invalid", "data-lost", "data-changed", "data-added", "writes-invalid", "crash", "timeout"
]
# unscored: a contested vector, or one that was sent only to make sense of another.
Status = Literal["passed", "failed", "inconclusive", "not-claimed", "unscored"]


class Difference(Struct, frozen=True, omit_defaults=True):
    """Two values as short JSON. None where there is no value."""

    pointer: str
    sent: str | None = None
    returned: str | None = None


class Fault(Struct, frozen=True, omit_defaults=True):
    kind: Kind
    severity: Severity
    section: str
    # With `*` for each index.
    pointer: str
    message: str
    # Faults of one kind and cause are one gap. None where the cause shows only across many answers.
    cause: str | None
    rule: str | None = None
    difference: Difference | None = None
    # What was done to the value, where that is recognisable.
    habit: str | None = None
    # Whether the vector's summary completes the message.
    about_vector: bool = False


class Grade(Struct, frozen=True):
    status: Status
    faults: tuple[Fault, ...] = ()


def graded(faults: list[Fault]) -> Grade:
    return Grade("failed" if any(fault.severity == "error" for fault in faults) else "passed", tuple(faults))
