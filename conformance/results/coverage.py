"""The status of one implementation on each requirement of a draft. docs/reports.md gives the rules."""

import fnmatch
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple, get_args

from conformance.drafts.catalogue import Requirement, catalogue
from conformance.extensions.discovery import known_draft
from conformance.judge.faults import Status
from conformance.results.gaps import Gap
from conformance.results.log import Result, Run

RequirementStatus = Literal["met", "failed", "inconclusive", "not claimed", "not run", "untestable"]
REQUIREMENT_STATUSES: tuple[RequirementStatus, ...] = get_args(RequirementStatus)
# The severities of the gaps that fail a requirement, where that is not just errors.
_FAILING = {"SHOULD": ("error", "warning"), "advice": ()}


class Coverage(NamedTuple):
    requirement: Requirement
    status: RequirementStatus
    # Of the results on the requirement's vectors. One that failed for another reason is not counted as failed.
    counts: Counter[Status]
    # Of any severity.
    gaps: list[Gap]


def coverage(run: Run, draft: str, counted: list[tuple[Result, Status]], gaps: list[Gap]) -> list[Coverage]:
    """The status of each requirement in the draft's catalogue, given how each result counts in its own section."""
    gaps = [gap for gap in gaps if gap.draft == draft]
    evidence: dict[str, list[tuple[Result, Status]]] = defaultdict(list)
    for result, status in counted if known_draft(draft) else ():
        vector = run.input_of(result).vector
        for requirement_id in _tested_by(draft, vector.id, vector.rule):
            evidence[requirement_id].append((result, status))
    return [_coverage(each, evidence[each.id], gaps) for each in (catalogue(draft) if known_draft(draft) else ())]


def requirement_status(counts: Counter[Status], otherwise: RequirementStatus) -> RequirementStatus:
    """The status where nothing failed. One vector without a clear answer is enough to withhold "met"."""
    if counts["inconclusive"] or (counts["unscored"] and not counts["passed"]):
        return "inconclusive"
    return "met" if counts["passed"] else "not claimed" if counts["not-claimed"] else otherwise


def _coverage(requirement: Requirement, evidence: list[tuple[Result, Status]], gaps: list[Gap]) -> Coverage:
    if requirement.untestable:
        return Coverage(requirement, "untestable", Counter(), [])
    tested = {(result.operation, result.vector) for result, _ in evidence}
    own = [gap for gap in gaps if _is_against(gap, requirement, tested)]
    failing = _FAILING.get(requirement.level, ("error",))
    broken = {(gap.operation, vector) for gap in own if gap.severity in failing for vector in gap.vectors}
    counts: Counter[Status] = Counter()
    for result, status in evidence:
        is_broken = (result.operation, result.vector) in broken
        counts["failed" if is_broken else "inconclusive" if status == "failed" else status] += 1
    return Coverage(requirement, "failed" if broken else requirement_status(counts, "not run"), counts, own)


def _is_against(gap: Gap, requirement: Requirement, tested: set[tuple[str, str]]) -> bool:
    """Whether a gap breaks the requirement. One whose cause is in another section does not, even on its vectors."""
    if _matches(requirement.rules, gap.rules):
        return True
    # The rules that an output breaks are known, and owe nothing to the vector that led to it.
    if gap.rules and gap.kind == "writes-invalid":
        return False
    return gap.section in requirement.sections and any((gap.operation, vector) in tested for vector in gap.vectors)


@cache
def _tested_by(draft: str, vector: str, rule: str | None) -> list[str]:
    rules = [rule] if rule else []
    return [each.id for each in catalogue(draft) if _matches(each.vectors, [vector]) or _matches(each.rules, rules)]


def _matches(patterns: tuple[str, ...], names: Iterable[str]) -> bool:
    return bool(patterns) and any(map(_compiled(patterns).match, names))


@cache
def _compiled(patterns: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)))
