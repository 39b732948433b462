"""The words for what became of a user's own vCons. They name files and rules, and never a value."""

from collections.abc import Iterator

from conformance.drafts.derived_rules import listing
from conformance.results.log import Result, left_out_lines
from conformance.results.own import OwnRefusals, OwnVectors, why_unsent
from conformance.util.text import counted
from conformance.vectors.manifest import Vector

# Beyond so many rules of refused vCons, and reasons for leaving files out, the notes only count.
_RULES, _REASONS = 3, 10
_FAILED = {
    "refused": "It was refused",
    "crash": "The implementation crashed on it",
    "timeout": "It got no answer in time",
}


def notes(own: OwnVectors) -> Iterator[str]:
    if own.given:
        counts = f"{own.kept:,} kept whole, {own.changed:,} changed, {own.refused:,} refused, {own.not_sent:,} not sent"
        yield f"Of your {counted(own.given, 'vCon')}: {counts}."
    if own.refused:
        groups = [f"{len(each.files):,} {_standing(each)}" for each in own.refusals[:_RULES]]
        others = sum(len(each.files) for each in own.refusals[_RULES:])
        yield f"Refused: {', '.join(groups)}{f', {others:,} more' * bool(others)}. --verbose lists the files."
    left_out = left_out_lines(own.left_out)
    yield from (f"Left out: {line}." for line in left_out[:_REASONS])
    if more := len(left_out[_REASONS:]):
        yield f"More were left out for {counted(more, 'other reason')}, which summary.json lists."


def file_lists(own: OwnVectors) -> Iterator[tuple[str, list[str]]]:
    """Each vCon that was not kept whole, under a heading that says what became of it."""
    yield from [("Changed", own.changed_files)] * bool(own.changed)
    yield from ((f"Refused, {_standing(each)}", each.files) for each in own.refusals)
    yield from [("Left out", [f"{each.source}: {each.reason}" for each in own.left_out])] * bool(own.left_out)


def _standing(refusals: OwnRefusals) -> str:
    return "valid" if refusals.valid else f"breaking {refusals.rule}" if refusals.rule else "not known to be valid"


def account_of(vector: Vector, result: Result) -> Iterator[str]:
    """What happened to one of them. The log has a value or a message only if the user asked for values."""
    if reason := why_unsent(result):
        yield f"It was not sent: {reason}."
    elif result.outcome in _FAILED:
        is_valid = vector.expect == "accept"
        why = "although it is valid" if is_valid else "which is no gap, as it is not known to be valid"
        why = f"which is no gap, as it breaks {listing(vector.breaks, 'and')}" if vector.breaks else why
        yield f"{_FAILED[result.outcome]}, {why}."
        yield from [f"It said: {' '.join(result.message.split())}"] * bool(result.message)
    elif result.faults:
        yield "It was taken, and came back changed:"
        for fault in result.faults:
            place = fault.difference.pointer if fault.difference else fault.pointer
            yield f"  {fault.severity} at {place or 'the top'}: {fault.message}"
    else:
        yield "It was taken, and came back whole."
