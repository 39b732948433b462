"""The grading rules. docs/grading.md gives the reasons."""

from msgspec.structs import replace

from conformance.adapters.interface import Answer
from conformance.judge.faults import Fault, Grade, Kind, graded
from conformance.judge.output import round_trip_faults
from conformance.requirements.model import Severity
from conformance.validator.document import Validator
from conformance.vectors.manifest import Vector

_FAILURES: dict[str, tuple[Kind, str]] = {
    "refused": ("rejects-valid", "refuses"),
    "crash": ("crash", "crashes on"),
    "timeout": ("timeout", "hangs on"),
}


def is_scored(operation: str, vector: Vector) -> bool:
    """A reader that takes invalid input is not at fault, so it is not asked."""
    return operation == "validate" or vector.valid is True or vector.expect == "refuse"


def grade(
    validator: Validator, operation: str, vector: Vector, sent: bytes, answer: Answer, twin_accepted: bool
) -> Grade:
    if vector.valid:
        result = _grade_valid(validator, operation, vector, sent, answer, twin_accepted)
    else:
        result = _grade_invalid(validator, vector, answer, twin_accepted)
    return Grade("unscored", result.faults) if vector.expect == "contested" else result


def _grade_valid(
    validator: Validator, operation: str, vector: Vector, sent: bytes, answer: Answer, twin_accepted: bool
) -> Grade:
    lenient = vector.expect == "either"
    if answer.outcome == "ok":
        faults = [] if operation == "validate" else round_trip_faults(validator, sent, answer.document or b"")
        return graded([replace(fault, severity="warning") for fault in faults] if lenient else faults)
    if lenient and not twin_accepted:
        return Grade("inconclusive")
    if lenient and answer.outcome == "refused":
        return Grade("passed")
    kind, verb = _FAILURES[answer.outcome]
    if lenient:
        return Grade("inconclusive", (_fault(validator, vector, kind, "warning", f"{verb} a document with a warning"),))
    return Grade("failed", (replace(_fault(validator, vector, kind, "error", verb), cause=None),))


def _grade_invalid(validator: Validator, vector: Vector, answer: Answer, twin_accepted: bool) -> Grade:
    if answer.outcome == "ok":
        return Grade("failed", (_fault(validator, vector, "accepts-invalid", "error", "accepts an invalid document"),))
    if not twin_accepted:
        return Grade("inconclusive")
    if answer.outcome == "refused":
        return Grade("passed")
    kind, verb = _FAILURES[answer.outcome]
    return Grade("failed", (_fault(validator, vector, kind, "error", f"{verb} an invalid document"),))


def _fault(validator: Validator, vector: Vector, kind: Kind, severity: Severity, message: str) -> Fault:
    # The same check on sibling parameters of one section, such as the parts of an address, is one cause.
    owner, *_, check = (vector.rule or vector.id).split(".")
    pattern = validator.draft.locate(vector.pointer).pattern
    return Fault(kind, severity, vector.section, pattern, message, f"{vector.section} {owner} {check}", vector.rule)
