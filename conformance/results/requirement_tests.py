"""The fixed tests of each requirement in each of its roles. They depend on no claim and on no run."""

import fnmatch
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from conformance.drafts.catalogue import Requirement, catalogue
from conformance.drafts.draft import Draft
from conformance.judge.grading import is_binding
from conformance.operations import OPERATIONS, Role
from conformance.results.features import without_indices
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import golden_set


class RequirementTest(NamedTuple):
    operation: str
    vector: Vector
    # Whether `vectors` names it. It then tests all that the requirement's sections say, and not only its rules.
    is_named: bool


class RequirementTests(NamedTuple):
    requirement: Requirement
    by_role: dict[Role, list[RequirementTest]]
    rules: frozenset[str]
    # Where the vectors that break it point, as `place_of` spells that.
    places: frozenset[str]
    # Those of the places at which one of its rules demands a value.
    demanded: frozenset[str]


def place_of(draft: Draft, pointer: str) -> str:
    """The pointer without its indices and with a final slash, so that a place starts with all that hold it."""
    return without_indices(draft.pattern(pointer))


@cache
def requirement_tests(draft: Draft) -> tuple[RequirementTests, ...]:
    """In the order of the catalogue."""
    if not (requirements := catalogue(draft.name)):
        return ()
    return tuple(map(_VectorIndex(draft).tests_of, requirements))


class _VectorIndex:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._vectors = golden_set(draft.name).vectors
        self._breaking: dict[str, list[Vector]] = defaultdict(list)
        for vector in self._vectors.values():
            if vector.rule:
                self._breaking[vector.rule].append(vector)
        scenarios = (each for each in self._vectors.values() if _is_scenario(each) and not each.optional)
        self._scenarios = [(each, self._introduced(each)) for each in scenarios]

    def tests_of(self, requirement: Requirement) -> RequirementTests:
        rules = _matching(self._breaking.keys() | self._draft.rules.keys(), requirement.rules)
        breaking = [vector for rule in rules for vector in self._breaking.get(rule, ())]
        named = [self._vectors[name] for name in _matching(self._vectors, requirement.vectors)]
        findings = (each.findings[0] for each in (*breaking, *(each for each in named if each.rule and not each.valid)))
        places = {(finding.rule, place_of(self._draft, finding.pointer)) for finding in findings}
        everywhere = frozenset(place for _, place in places)
        demanded = frozenset(place for rule, place in places if rule.endswith((".required", ".recommended")))
        tasks = [self._vectors[name] for name in _matching(self._vectors, requirement.tasks)]
        if not any(map(_is_scenario, tasks)):
            tasks += (scenario for scenario, introduced in self._scenarios if introduced & everywhere)
        # A vector that breaks a rule is a test only where it has to be refused.
        refused = (vector for vector in breaking if vector.expect in ("reject", "refuse"))
        tests = {
            (operation, vector.id): RequirementTest(operation, vector, is_named)
            for vectors, is_named in ((refused, False), (tasks, False), (named, True))
            for vector in (() if requirement.untestable else vectors)
            for operation in vector.operations
            if is_binding(operation, vector) and vector.expect != "contested"
        }
        by_role = {role: _in_role(role, tests.values()) for role in requirement.roles}
        return RequirementTests(requirement, by_role, frozenset(rules), everywhere, demanded)

    def _introduced(self, scenario: Vector) -> set[str]:
        """The place that a scenario is about, and those that it fills and its twin does not."""
        before = self._filled(self._vectors[scenario.twin]) if scenario.twin else ()
        return set(self._filled(scenario)).difference(before) | {place_of(self._draft, scenario.pointer)}

    def _filled(self, scenario: Vector) -> Iterator[str]:
        for fact in scenario.facts:
            if None not in fact.one_of:
                place = place_of(self._draft, fact.pointer)
                yield from (place[: end + 1] for end, letter in enumerate(place) if letter == "/")


def _is_scenario(vector: Vector) -> bool:
    return any(OPERATIONS[operation].takes == "scenario" for operation in vector.operations)


def _matching(names: Collection[str], patterns: tuple[str, ...]) -> list[str]:
    found = (fnmatch.filter(names, each) if "*" in each else [each] * (each in names) for each in patterns)
    return sorted({name for each in found for name in each})


def _in_role(role: Role, tests: Iterable[RequirementTest]) -> list[RequirementTest]:
    """The tests in the operation that earns the role, or if there are none, those in its other operations."""
    own = [test for test in tests if OPERATIONS[test.operation].role == role]
    return [test for test in own if OPERATIONS[test.operation].earns_role] or own
