"""The words for results and their scope that several formats share."""

from collections.abc import Iterator, Mapping, Sequence

from conformance.judge.faults import Difference
from conformance.results.baseline import KnownGap
from conformance.results.gaps import Gap
from conformance.results.log import Result
from conformance.results.view import View
from conformance.util.text import counted, printable, shorten

_LINE = 2000
# More of what was left out than this is counted and not named.
_NAMED = 10
_NO_VERDICT = {
    "inconclusive": "inconclusive: the answer shows neither a pass nor an error",
    "missed": "missed: it does not refuse this invalid document, which is no error",
    "not-claimed": "not claimed by the implementation",
    "unscored": "not scored: the draft can be read either way",
}


def line(text: str) -> str:
    return printable(shorten(text, _LINE))


def scope_notes(view: View) -> Iterator[str]:
    """What a reader of the verdict has to know: whether the run was resumed, and what became of further vectors."""
    sent, refused, left_out = view.own.sent, view.own.refused, view.own.left_out
    if view.run.header.resumed:
        yield "This run was interrupted and resumed, so it gives no statement."
    if sent:
        yield f"{refused:,} of your {counted(sent, 'vCon')} {'was' if refused == 1 else 'were'} refused."
    yield from (f"Left out: {each.source}: {each.reason}." for each in left_out[:_NAMED])
    if len(left_out) > _NAMED:
        yield f"Left out: {len(left_out) - _NAMED:,} more, which summary.json lists."


def elsewhere(gap: Gap) -> str:
    """The other drafts and operations in which a gap shows."""
    operations: dict[str, list[str]] = {}
    for place in gap.places[1:]:
        operations.setdefault(place.draft, []).append(place.operation)
    return "; ".join(f"{draft} {', '.join(names)}" for draft, names in operations.items())


def diff_lines(difference: Difference) -> list[str]:
    sides = ("-", difference.sent), ("+", difference.returned)
    return [line(f"{sign} {difference.pointer}: {'(absent)' if value is None else value}") for sign, value in sides]


def headline(result: Result, gaps: Sequence[Gap]) -> str:
    """Why the case failed or has no verdict. Empty for a pass."""
    if result.status != "failed":
        return _NO_VERDICT.get(result.status, "")
    return line("; ".join(_title(gap) for gap in gaps if gap.severity == "error") or "failed")


def details(result: Result, gaps: Sequence[Gap], waivers: Mapping[str, KnownGap]) -> Iterator[str]:
    for gap in gaps:
        yield line(f"{gap.severity}: {_title(gap)} (gap {gap.id}, {gap.harm})")
        if waiver := waivers.get(gap.id):
            yield line(f"waived, and still a gap: {waiver.reason or 'no reason given'}")
        yield line(f"repeat: {gap.command}")
    for fault in result.faults:
        if fault.finding:
            yield line(f"finding: {fault.finding}")
        if fault.difference:
            yield from diff_lines(fault.difference)
    if result.faults and result.message:
        yield line(f"said: {result.message}")


def _title(gap: Gap) -> str:
    return f"{gap.draft} §{gap.section} {gap.kind}: {gap.message}"
