"""Naming the missing check behind a wrong verdict, so that all the vectors which it explains are one gap."""

from conformance.judge.exchange import Exchange
from conformance.judge.faults import Fault, Grade
from conformance.vectors.manifest import Vector

_WRONG_VERDICTS = ("accepts-invalid", "rejects-valid")


def put_down_to_a_lapse(result: Grade, exchange: Exchange) -> Grade:
    """The last vector that was taken, in the line of those that explain this one, names the check."""
    line = [exchange.vector, *exchange.vectors.explanations_of(exchange.vector, exchange.operation)]
    taken = [each for each in line if (answer := exchange.answers.get(each.id)) and answer.outcome == "ok"]
    if not taken or not taken[-1].lapse:
        return result
    lapse = _fault_of(taken[-1], exchange)
    return Grade(result.status, tuple(lapse if each.kind in _WRONG_VERDICTS else each for each in result.faults))


def _fault_of(vector: Vector, exchange: Exchange) -> Fault:
    code, pattern = f"lapse.{vector.lapse}", exchange.draft.pattern(vector.pointer)
    return Fault("accepts-invalid", vector.severity, vector.section, pattern, code, (code,), rule=vector.rule)
