"""What the judge can hold against one answer."""

from typing import Literal

from msgspec import Struct

from conformance.drafts.model import Severity
from conformance.judge.wording import say

FaultKind = Literal[
    "rejects-valid", "accepts-invalid", "data-lost", "data-changed", "data-added", "writes-invalid", "crash", "timeout"
]
# missed: an invalid vector that was not refused, where that is no error.
# unscored: a contested vector, or one that was sent only to make sense of another.
Status = Literal["passed", "failed", "missed", "inconclusive", "not-claimed", "unscored"]
# The kind of fault that each outcome without an output is.
FAILURES: dict[str, FaultKind] = {"refused": "rejects-valid", "crash": "crash", "timeout": "timeout"}
# Rule ids, patterns, sections and codes, but never words from a message. The id of a gap is made from it.
Cause = tuple[str, ...]


class Difference(Struct, frozen=True, omit_defaults=True):
    """Two values as short JSON. None where there is no value."""

    pointer: str
    sent: str | None = None
    returned: str | None = None


class Fault(Struct, frozen=True, omit_defaults=True):
    kind: FaultKind
    severity: Severity
    section: str
    # With `*` for each index.
    pointer: str
    # What happened, as a key of judge.wording. `details` fill in its words.
    code: str
    # Faults of one kind and cause are one gap. None where only the diagnosis of many answers shows the cause.
    cause: Cause | None
    details: dict[str, str] = {}
    rule: str | None = None
    difference: Difference | None = None
    # The code of what was done to the value, where that is recognisable.
    habit: str | None = None
    # The validator's own words, which can quote the document.
    finding: str = ""
    # Whether the vector's summary completes the message.
    about_vector: bool = False

    @property
    def message(self) -> str:
        return say(self.code, self.details) + (f": {self.finding}" if self.finding else "")


def own_cause(
    kind: FaultKind, section: str, pointer: str, code: str, difference: Difference | None = None, **details: str
) -> Fault:
    """An error whose code and details say all there is to say, and so are its cause."""
    return Fault(kind, "error", section, pointer, code, (code, *details.values()), details, difference=difference)


class Grade(Struct, frozen=True):
    status: Status
    faults: tuple[Fault, ...] = ()


def graded(faults: list[Fault]) -> Grade:
    return Grade("failed" if any(fault.severity == "error" for fault in faults) else "passed", tuple(faults))
