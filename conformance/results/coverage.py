"""The status of one implementation on each requirement of a draft. docs/reports.md gives the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

from conformance.drafts.catalogue import Requirement
from conformance.drafts.draft import Draft
from conformance.extensions.discovery import known_draft
from conformance.judge.faults import Fault, Status
from conformance.operations import Role
from conformance.results.gaps import Gap
from conformance.results.log import Result
from conformance.results.requirement_tests import RequirementTest, RequirementTests, place_of, requirement_tests
from conformance.vectors.sets import golden_set

RequirementStatus = Literal["met", "failed", "inconclusive", "not claimed", "not run", "untestable"]
REQUIREMENT_STATUSES: tuple[RequirementStatus, ...] = get_args(RequirementStatus)
_WORST_FIRST: tuple[RequirementStatus, ...] = ("failed", "inconclusive", "not claimed", "not run", "untestable", "met")
_STATUS_OF_TEST: dict[Status | None, RequirementStatus] = {
    "passed": "met",
    "failed": "failed",
    "inconclusive": "inconclusive",
    "not-claimed": "not claimed",
    None: "not run",
}
# The severities of the faults that fail a requirement, where that is not just errors.
_FAILING = {"SHOULD": ("error", "warning"), "advice": ()}


class Coverage(NamedTuple):
    requirement: Requirement
    # The worst of those in its roles.
    status: RequirementStatus
    by_role: dict[Role, RequirementStatus]
    # Of the results on its tests. One that failed for another reason is not counted as failed.
    counts: Counter[Status]
    # Those on its tests that are against it, of any severity.
    gaps: list[Gap]


def coverage(draft: str, results: Iterable[Result], gaps: Iterable[Gap]) -> list[Coverage]:
    """The status of each requirement in the draft's catalogue, given one implementation's results and gaps."""
    if not (described := known_draft(draft)):
        return []
    return list(map(_Assessor(described, results, gaps).coverage, requirement_tests(described)))


def _worst(statuses: Iterable[RequirementStatus]) -> RequirementStatus:
    return min(statuses, key=_WORST_FIRST.index, default="untestable")


class _Assessor:
    """Whether a test is passed depends on its own result, so that claiming less elsewhere can never help."""

    def __init__(self, draft: Draft, results: Iterable[Result], gaps: Iterable[Gap]) -> None:
        self._draft = draft
        self._results = {(each.operation, each.vector): each for each in results if each.draft == draft.name}
        self._gaps: dict[tuple[str, str], list[Gap]] = defaultdict(list)
        for gap in gaps:
            for vector in gap.vectors if gap.draft == draft.name else ():
                self._gaps[gap.operation, vector].append(gap)

    def coverage(self, tests: RequirementTests) -> Coverage:
        by_role: dict[Role, RequirementStatus] = {}
        counts: Counter[Status] = Counter()
        gaps: dict[str, Gap] = {}
        for role, own in tests.by_role.items():
            statuses = []
            for test in own:
                status, against = self._outcome(tests, test)
                statuses.append(status)
                gaps.update((gap.id, gap) for gap in against)
            counts.update(filter(None, statuses))
            by_role[role] = _worst(_STATUS_OF_TEST[status] for status in statuses)
            if by_role[role] == "met" and all(map(self._was_declined, own)):
                by_role[role] = "inconclusive"
        return Coverage(tests.requirement, _worst(by_role.values()), by_role, counts, list(gaps.values()))

    def _was_declined(self, test: RequirementTest) -> bool:
        """Whether the implementation refused what it was free to refuse, which shows nothing."""
        return test.vector.expect == "either" and self._results[test.operation, test.vector.id].outcome != "ok"

    def _outcome(self, tests: RequirementTests, test: RequirementTest) -> tuple[Status | None, list[Gap]]:
        """How the test counts for the requirement, or None if it was not run, and the gaps that it shows against it."""
        key = test.operation, test.vector.id
        if (result := self._results.get(key)) is None:
            return None, []
        if not result.faults or result.status == "unscored":
            return result.status if result.status in ("passed", "not-claimed") else "inconclusive", []
        gaps = self._gaps[key]
        against: list[Fault | Gap] = []
        shown: list[Gap] = []
        for fault in result.faults:
            own = [gap for gap in gaps if gap.kind == fault.kind]
            # The fault of a refusal has no cause. Its gap has the one that diagnosis found.
            for each in [fault] if fault.cause else own:
                if self._is_against(each, tests, test):
                    against.append(each)
                    shown += [gap for gap in own if gap.section == each.section and _rules(each) <= _rules(gap)] or own
        if any(each.severity in _FAILING.get(tests.requirement.level, ("error",)) for each in against):
            return "failed", shown
        is_hidden = result.outcome != "ok" or any(self._hides(fault, tests, test) for fault in result.faults)
        return "inconclusive" if against or is_hidden or self._lacks_a_twin(test) else "passed", shown

    def _lacks_a_twin(self, test: RequirementTest) -> bool:
        """Whether a task that this one was made from is not claimed. With that, its faults could be inconclusive."""
        vectors, vector = golden_set(self._draft.name), test.vector
        while twin := vectors.twin_of(vector, test.operation):
            if (result := self._results.get((test.operation, twin.id))) and result.status == "not-claimed":
                return True
            vector = twin
        return False

    def _is_against(self, fault: Fault | Gap, tests: RequirementTests, test: RequirementTest) -> bool:
        if rules := _rules(fault):
            if rules & tests.rules:
                return True
            # The rules that an output breaks are known, and owe nothing to the vector that led to it.
            if fault.kind == "writes-invalid":
                return False
        if fault.kind == "data-lost" and place_of(self._draft, fault.pointer) in tests.demanded:
            return True
        return test.is_named and fault.section in tests.requirement.sections

    def _hides(self, fault: Fault, tests: RequirementTests, test: RequirementTest) -> bool:
        """Whether a fault of another cause has spoilt what the requirement is about, so that the test cannot tell."""
        if fault.kind == "accepts-invalid":
            return True
        spoilt = place_of(self._draft, fault.pointer)
        places = (*tests.places, place_of(self._draft, test.vector.pointer))
        if fault.severity != "error" and fault.kind != "data-lost":
            # Of the other warnings, only one that misses a whole object leaves nothing to judge in it.
            is_about_object = bool(fault.pointer) and not fault.rule
            return is_about_object and any(place != spoilt and place.startswith(spoilt) for place in places)
        is_beside = test.is_named and fault.section == test.vector.section
        return is_beside or any(place.startswith(spoilt) for place in places)


def _rules(fault: Fault | Gap) -> set[str]:
    return set(fault.rules if isinstance(fault, Gap) else filter(None, [fault.rule]))
