"""The grading rules: every status that a vector can get is decided here. docs/grading.md gives the reasons."""

from collections.abc import Iterable

from msgspec.structs import replace

from conformance.drafts.model import Severity
from conformance.extensions.discovery import get_draft
from conformance.judge.checks import CHECKS
from conformance.judge.checks.building import repeats_twins_fault
from conformance.judge.exchange import Exchange
from conformance.judge.extensions import without_core_faults
from conformance.judge.faults import FAILURES, Fault, FaultKind, Grade, Status, graded
from conformance.judge.harm import FIELD_SHAPE
from conformance.judge.keeping import as_core_weighs, is_about_keeping, is_unclaimed
from conformance.judge.lapses import put_down_to_a_lapse
from conformance.judge.mending import with_mending_allowed
from conformance.judge.output import critical_faults
from conformance.judge.wording import say
from conformance.operations import OPERATIONS
from conformance.validator.document import Validator
from conformance.vectors.derived import is_reshaped
from conformance.vectors.manifest import Vector


def is_scored(operation: str, vector: Vector) -> bool:
    """Whether a vector counts in an operation. An invalid one does not where no answer to it is a fault."""
    return operation in vector.operations and (
        OPERATIONS[operation].must_notice_errors
        or vector.valid is True
        or vector.expect == "refuse"
        or vector.shape is not None
    )


def is_binding(operation: str, vector: Vector) -> bool:
    """Whether a vector can be evidence for a role or a requirement. An invalid shape that is only loaded cannot."""
    is_only_loaded = vector.shape and not vector.valid and OPERATIONS[operation].gives != "verdict"
    return is_scored(operation, vector) and not is_only_loaded


def _is_for_interoperability(vector: Vector) -> bool:
    """Whether public producers write the vector's shape, although nobody is bound to take it."""
    is_demanded = vector.expect == "accept" and vector.severity == "error"
    return vector.shape is not None and not is_demanded and vector.expect != "contested"


def grade(exchange: Exchange) -> Grade:
    vector, answer = exchange.vector, exchange.answers.get(exchange.vector.id)
    if answer is None:
        # It was not sent, because the implementation hung on earlier vectors.
        return Grade("unscored" if vector.expect == "contested" else "inconclusive")
    if vector.id == vector.words_probe:
        return Grade("unscored")
    probed = exchange.answers.get(vector.words_probe or "")
    is_misunderstood = probed and probed.outcome != "unsupported"
    if answer.outcome == "unsupported" or is_misunderstood:
        # A further way need not bear on every vector that its patterns match.
        return Grade("unscored" if vector.way else "not-claimed")
    if answer.outcome == "ok" and vector.expect == "reject" and _is_valid_in_another_claim(exchange):
        return Grade("unscored")
    must_refuse = vector.expect in ("reject", "refuse") or (vector.expect == "contested" and not vector.valid)
    if _is_for_interoperability(vector) and answer.outcome != "ok":
        result = _grade_failure_on_shape(exchange)
    elif must_refuse and not is_binding(exchange.operation, vector) and vector.shape:
        # A reader is free to take an invalid shape and to mend it, so the output is not judged.
        result = Grade("passed")
    else:
        result = _grade_invalid(exchange) if must_refuse else _grade_valid(exchange)
    if vector.expect == "contested":
        result = Grade("unscored", result.faults)
    result = put_down_to_a_lapse(result, exchange)
    if is_unclaimed(exchange):
        return as_core_weighs(without_core_faults(result, exchange, sorts_changes=False), exchange)
    if exchange.operation == "append" and is_about_keeping(exchange.draft, exchange.operation, vector):
        return without_core_faults(result, exchange, sorts_changes=False)
    is_extension = exchange.draft.extension and OPERATIONS[exchange.operation].general
    return _with_critical_faults(without_core_faults(result, exchange), exchange) if is_extension else result


def _with_critical_faults(result: Grade, exchange: Exchange) -> Grade:
    """Only a claimed extension's vectors have a `critical` that is to be kept, so its loss is judged there."""
    vector, is_saved = exchange.vector, exchange.answer.outcome == "ok" and exchange.answer.document is not None
    if not is_saved or OPERATIONS[exchange.operation].gives != "vcon" or not vector.pointer.startswith("/critical"):
        return result
    faults = critical_faults(exchange.draft, exchange.sent, exchange.returned) if vector.expect == "accept" else []
    return graded([*result.faults, *(replace(each, severity=vector.severity) for each in faults)]) if faults else result


def status_beside(section: str, outcome: str | None, faults: Iterable[Fault]) -> Status:
    """How a failed vector counts in its own section, when its gaps are all in other ones."""
    return "passed" if outcome == "ok" and all(fault.section != section for fault in faults) else "inconclusive"


def _is_valid_in_another_claim(exchange: Exchange) -> bool:
    """Whether another revision that the implementation claims allows the document, which it may then accept."""
    others = (draft for draft in exchange.claimed_drafts if get_draft(draft).core is not exchange.draft.core)
    is_general = OPERATIONS[exchange.operation].general
    return is_general and any(Validator(draft).validate(exchange.sent).valid for draft in others)


def _twin_accepted(exchange: Exchange) -> bool:
    return exchange.twin is not None and exchange.twin.outcome == "ok"


def _grade_valid(exchange: Exchange) -> Grade:
    vector, outcome = exchange.vector, exchange.answer.outcome
    gives_verdict = OPERATIONS[exchange.operation].gives == "verdict"
    if outcome == "ok":
        faults = [] if gives_verdict else CHECKS[exchange.operation](exchange)
        if faults and repeats_twins_fault(exchange, faults, CHECKS[exchange.operation]):
            return Grade("inconclusive")
        if vector.recipe:
            # A fault can show in each of a thousand dialogs. The first of each cause is enough.
            faults = list({(each.kind, each.cause): each for each in reversed(faults)}.values())
        if vector.is_own:
            return graded(with_mending_allowed(exchange, faults))
        # A document that could have been refused may as well be mended.
        is_mild = vector.expect == "either" and (OPERATIONS[exchange.operation].general or is_reshaped(vector.id))
        # To report an addition that was not made is no mending.
        is_mild |= _is_for_interoperability(vector) and all(fault.habit != "habit.adds-nothing" for fault in faults)
        return graded([replace(fault, severity="warning") for fault in faults] if is_mild else faults)
    kind = FAILURES[outcome]
    if vector.expect != "either" and (vector.severity == "error" or vector.is_own):
        fault = _fault(exchange, kind, vector.severity, outcome, "valid")
        return Grade("failed" if vector.severity == "error" else "inconclusive", (replace(fault, cause=None),))
    if not _twin_accepted(exchange):
        return Grade("inconclusive")
    if recipe := vector.recipe_in(exchange.layout):
        # No revision sets a size that a reader has to take.
        fault, what = _fault(exchange, kind, "warning", outcome, "large"), say("what.large", size=f"{recipe.size:,}")
        return Grade("inconclusive", (replace(fault, cause=("size", vector.pointer), details={"what": what}),))
    if vector.expect != "either":
        return Grade("inconclusive", (_fault(exchange, kind, vector.severity, outcome, "advisable"),))
    if outcome == "refused":
        return Grade("passed")
    if outcome == "crash" and not (vector.findings or gives_verdict or OPERATIONS[exchange.operation].general):
        # It is the request that may be declined, such as one that leaves out a value. No draft says how a call does so.
        return Grade("inconclusive")
    return Grade("inconclusive", (_fault(exchange, kind, "warning", outcome, "doubtful"),))


def _grade_failure_on_shape(exchange: Exchange) -> Grade:
    """Refusing what public producers write is a warning, unless it is invalid and a validator refuses it."""
    vector, outcome, shape = exchange.vector, exchange.answer.outcome, exchange.vector.shape
    assert shape
    if not _twin_accepted(exchange):
        return Grade("inconclusive")
    is_validator = OPERATIONS[exchange.operation].gives == "verdict" or "validator" in exchange.claimed_roles
    if outcome == "refused" and is_validator and not vector.valid:
        return Grade("passed")
    status: Status = "passed" if outcome == "refused" else "inconclusive"
    if outcome != "refused" and not vector.valid and is_binding(exchange.operation, vector):
        status = "missed"
    if any(name not in exchange.answers or exchange.answers[name].outcome != "ok" for name in vector.parts):
        # A part of it fails alone, and has the gap.
        return Grade(status)
    counts = {name: f"{getattr(shape, name):,}" for name in ("files", "of_files", "producers", "of_producers")}
    details = {"what": say("what.shape", counts, words=shape.words)}
    pattern, cause = exchange.draft.pattern(vector.pointer), (FIELD_SHAPE, shape.name)
    return Grade(status, (Fault(FAILURES[outcome], "warning", vector.section, pattern, outcome, cause, details),))


def _grade_invalid(exchange: Exchange) -> Grade:
    vector, outcome, operation = exchange.vector, exchange.answer.outcome, OPERATIONS[exchange.operation]
    if outcome == "ok":
        # The draft orders one refusal, of a critical name. Other checks bind only one that claims to be a validator.
        is_bound = vector.expect == "refuse" or not operation.general or operation.role in exchange.claimed_roles
        what = operation.refuses or ("invalid" if vector.severity == "error" else "inadvisable")
        what = "unsupported" if vector.expect == "refuse" else what
        fault = _fault(exchange, "accepts-invalid", vector.severity if is_bound else "warning", "accepted", what)
        if vector.expect == "refuse" and operation.gives == "vcon":
            return Grade("failed", (fault, *critical_faults(exchange.draft, exchange.sent, exchange.returned)))
    elif not _twin_accepted(exchange):
        return Grade("inconclusive")
    elif outcome == "refused":
        return Grade("passed")
    else:
        # No requirement says how to fail on an invalid document.
        fault = _fault(exchange, FAILURES[outcome], "warning", outcome, "invalid")
    return Grade("failed" if fault.severity == "error" else "missed", (fault,))


def _fault(exchange: Exchange, kind: FaultKind, severity: Severity, code: str, what: str) -> Fault:
    vector = exchange.vector
    # The same check on sibling parameters of one section, such as the parts of an address, is one cause.
    steps = (vector.rule or "").split(".")
    cause = (vector.section, steps[0], steps[-1]) if vector.rule else (vector.section,)
    pattern, details = exchange.draft.pattern(vector.pointer), {"what": say(f"what.{what}")}
    return Fault(kind, severity, vector.section, pattern, code, cause, details, vector.rule, about_vector=True)
