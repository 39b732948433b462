"""Results as the test cases that JUnit, Allure and pytest know. Under a baseline, what fails the gate fails."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from conformance.reports.cases import diff_lines, line
from conformance.reports.news import departures
from conformance.results.gaps import Gap
from conformance.results.gating.gate import Gate
from conformance.results.gating.past import Standing
from conformance.results.log import Result
from conformance.results.view import View

_NO_VERDICT = {
    "inconclusive": "inconclusive: the answer shows neither a pass nor an error",
    "missed": "missed: it does not refuse this invalid document, which is no error",
    "not-claimed": "not claimed by the implementation",
    "unscored": "not scored: the draft can be read either way",
}
_NOT_LISTED = {"uncovered": "uncovered", "untested": "not tested before"}


class Case(NamedTuple):
    status: Literal["passed", "failed", "skipped"]
    # Why it failed or was skipped.
    message: str = ""
    details: str = ""
    # The kind of the gap that fails it.
    kind: str = ""
    is_known: bool = False


def case_of(view: View, result: Result, gate: Gate | None) -> Case:
    if view.shortfalls and not result.faults:
        return Case("failed", line("; ".join(view.shortfalls)), kind="incomplete")
    gaps = view.gaps_of(result)
    details, standing = "\n".join(_details(result, gaps)), gate.standings.get(result.test) if gate else None
    if gate and standing and standing.novelty == "regression":
        blamed = gate.new_gaps_on(result.test)
    elif standing and standing.novelty:
        return Case("skipped", excuse(standing), details, is_known=standing.novelty == "known")
    elif result.status == "failed":
        blamed = [gap for gap in gaps if gap.severity == "error"]
    else:
        return Case("passed" if result.status == "passed" else "skipped", _NO_VERDICT.get(result.status, ""), details)
    message = line("; ".join(map(_title, blamed)) or "failed")
    return Case("failed", message, details, blamed[0].kind if blamed else "failed")


def case_of_gate(gate: Gate) -> Case:
    """The case that fails where the gate does and no single vector shows it, as when less is claimed."""
    found = list(map(line, departures(gate)))
    return Case("failed", found[0], "\n".join(found), "baseline") if found else Case("passed")


def excuse(standing: Standing) -> str:
    """Why a result with a fault does not fail."""
    words = [f"{_NOT_LISTED[standing.novelty]}, and not in the baseline yet"] if standing.novelty in _NOT_LISTED else []
    words += (f"known gap {each.id}: {each.reason or f'{each.message} (no reason given)'}" for each in standing.known)
    return line("; ".join(words))


def _details(result: Result, gaps: list[Gap]) -> Iterator[str]:
    for gap in gaps:
        yield line(f"{gap.severity}: {_title(gap)} (gap {gap.id}, {gap.harm})")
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
