"""What a fault does to those who rely on the implementation."""

from typing import Literal, get_args

from conformance.judge.faults import FAILURES, Fault
from conformance.operations import OPERATIONS
from conformance.vectors.manifest import Vector

Harm = Literal["unsafe", "data-loss", "invalid-output", "refusal", "leniency"]
# The worst comes first.
HARMS: tuple[Harm, ...] = get_args(Harm)
# What an implementation with a gap of each harm does.
MEANINGS: dict[Harm, str] = {
    "unsafe": "trusts or passes on what it must not",
    "data-loss": "loses, changes or misreads values",
    "invalid-output": "writes what others cannot read",
    "refusal": "refuses or crashes on valid input",
    "leniency": "lets invalid documents through",
}

# How the cause of a failure on a shape of the field set starts.
FIELD_SHAPE = "field"
# The causes that are unsafe whatever the kind of their fault.
_UNSAFE = ("form.outer-member", "redact.kept")


def harm_of(fault: Fault, vector: Vector, operation: str) -> Harm:
    cause = (fault.cause or ("",))[0]
    if fault.kind == "accepts-invalid":
        # Outside the general operations, what has to be refused is a forgery, altered content or a denied purpose.
        return "unsafe" if vector.expect == "refuse" or not OPERATIONS[operation].general else "leniency"
    if fault.kind in FAILURES.values():
        is_valid = vector.expect == "accept" or (vector.expect == "either" and vector.valid)
        return "refusal" if is_valid or cause == FIELD_SHAPE else "leniency"
    # The output of a vCon that had to be refused has a fault only if it has lost its `critical`.
    if fault.code == "extend.secret" or cause in _UNSAFE or vector.expect == "refuse":
        return "unsafe"
    return "invalid-output" if fault.kind == "writes-invalid" else "data-loss"
