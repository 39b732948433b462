"""The grading rules. docs/grading.md gives the reasons."""

from msgspec.structs import replace

from conformance.drafts.model import Severity
from conformance.judge.checks import OUTPUT_CHECKS
from conformance.judge.exchange import Exchange
from conformance.judge.faults import Fault, Grade, Kind, graded
from conformance.vectors.manifest import Vector

_FAILURES: dict[str, tuple[Kind, str]] = {
    "refused": ("rejects-valid", "refuses"),
    "crash": ("crash", "crashes on"),
    "timeout": ("timeout", "hangs on"),
}


def is_scored(operation: str, vector: Vector) -> bool:
    """A reader that takes invalid input is not at fault, so it is not asked."""
    return operation in vector.operations and (
        operation != "roundtrip" or vector.valid is True or vector.expect == "refuse"
    )


def grade(exchange: Exchange) -> Grade:
    vector = exchange.vector
    if exchange.answer.outcome == "unsupported":
        return Grade("not-claimed")
    must_refuse = vector.expect in ("reject", "refuse") or (vector.expect == "contested" and not vector.valid)
    result = _grade_invalid(exchange) if must_refuse else _grade_valid(exchange)
    return Grade("unscored", result.faults) if vector.expect == "contested" else result


def _twin_accepted(exchange: Exchange) -> bool:
    return exchange.twin is not None and exchange.twin.outcome == "ok"


def _grade_valid(exchange: Exchange) -> Grade:
    outcome, severity = exchange.answer.outcome, exchange.vector.severity
    if outcome == "ok":
        return graded(OUTPUT_CHECKS[exchange.operation](exchange))
    kind, verb = _FAILURES[outcome]
    if exchange.vector.expect != "either" and severity == "error":
        return Grade("failed", (replace(_fault(exchange, kind, "error", verb), cause=None),))
    if not _twin_accepted(exchange):
        return Grade("inconclusive")
    if exchange.vector.expect != "either":
        return Grade("inconclusive", (_fault(exchange, kind, severity, f"{verb} what it should accept"),))
    if outcome == "refused":
        return Grade("passed")
    if outcome == "crash" and exchange.operation != "validate":
        # Only a validator is there to judge documents. Any other code may simply fail on an unclear one.
        return Grade("inconclusive")
    return Grade("inconclusive", (_fault(exchange, kind, "warning", f"{verb} a document that it could have refused"),))


def _grade_invalid(exchange: Exchange) -> Grade:
    outcome, severity = exchange.answer.outcome, exchange.vector.severity
    if outcome == "ok":
        what = "an invalid document" if severity == "error" else "what it should refuse"
        what = "processing that has no lawful basis" if exchange.operation == "permit" else what
        fault = _fault(exchange, "accepts-invalid", severity, f"accepts {what}")
    elif not _twin_accepted(exchange):
        return Grade("inconclusive")
    elif outcome == "refused":
        return Grade("passed")
    else:
        kind, verb = _FAILURES[outcome]
        fault = _fault(exchange, kind, severity, f"{verb} an invalid document")
    return Grade("failed" if severity == "error" else "inconclusive", (fault,))


def _fault(exchange: Exchange, kind: Kind, severity: Severity, message: str) -> Fault:
    vector = exchange.vector
    # The same check on sibling parameters of one section, such as the parts of an address, is one cause.
    owner, *_, check = (vector.rule or vector.id).split(".")
    cause = f"{vector.section} {owner} {check}" if vector.rule else vector.section
    pattern = exchange.draft.pattern(vector.pointer)
    return Fault(kind, severity, vector.section, pattern, message, cause, vector.rule, about_vector=True)
