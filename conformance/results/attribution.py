"""Putting refusals of valid vectors down to the feature that they share and that the accepted ones lack."""

import math
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import get_draft
from conformance.judge.faults import Fault
from conformance.operations import GENERAL
from conformance.results.features import Feature, Rank, features_of
from conformance.results.log import Input, Result
from conformance.util import pointers


class Cause(NamedTuple):
    key: str
    section: str
    pattern: str
    # Completes "refuses ...".
    label: str

    def place(self, fault: Fault) -> Fault:
        """A fault whose cause was open, put down to this one."""
        return replace(
            fault,
            section=self.section,
            pointer=self.pattern,
            message=f"{fault.message} {self.label}",
            cause=self.key,
            rule=None,
            about_vector=False,
        )


EVERYTHING = Cause("everything", "4", "", "every valid document that it was sent")
# Joins the id of a refused vector and the mark of the small document that it was narrowed down to.
NARROWED = "~narrowed."
# Nothing is gained by narrowing down a document of up to this size.
_SMALL_BYTES = 200
# So few refusals can share a feature by chance.
_COINCIDENCE = 2
# A feature that the refusals name is preferred to one that explains a few more of them.
_NAMED_WEIGHT = 1.25
_FOREIGN_NAMES = ("parameter.legacy", "parameter.unknown")


def cause_of(feature: Feature) -> Cause:
    label = f"{feature.label} when the type is {feature.variant}" if feature.variant else feature.label
    is_value = feature.rank in (Rank.LISTED_VALUE, Rank.EXACT_VALUE)
    key = f"values of {feature.pattern}" if is_value else f"{feature.pattern} {label}"
    return Cause(key, feature.section, feature.pattern, label)


def is_broad(sent: Input) -> bool:
    """Whether a vector is a whole document of its own, and not a twin with one change."""
    return not (sent.vector.twin and sent.vector.pointer) and len(sent.data) > _SMALL_BYTES


@lru_cache(maxsize=4096)
def known_features(draft: str, data: bytes) -> dict[Feature, list[str]]:
    return features_of(get_draft(draft), data)


@lru_cache(maxsize=1 << 17)
def _listed_features(draft: str, data: bytes) -> tuple[Feature, ...]:
    """Without their places, those of a very large set of vectors fit in memory."""
    return tuple(known_features(draft, data))


class Attribution:
    """The causes of the failures on clearly valid vectors, from all answers to one operation on one draft."""

    def __init__(self, results: list[Result], input_of: Callable[[Result], Input]) -> None:
        self._input_of = input_of
        self._narrowed = {
            result.vector.partition(NARROWED)[0]: Cause(fault.cause, fault.section, fault.pointer, "valid input")
            for result in results
            for fault in result.faults
            if NARROWED in result.vector and fault.cause
        }
        results = [result for result in results if NARROWED not in result.vector]
        self._by_id = {result.vector: result for result in results if result.outcome}
        self._known_signs: dict[tuple[Feature, int], tuple[bool, bool]] = {}
        self._cleared: set[Feature] = set()
        # A doubtful or invalid document may be let through for reasons of its own, so it only breaks ties.
        self._doubted: set[Feature] = set()
        for result in results:
            if result.outcome == "ok" and self._is_clear(result):
                self._cleared.update(self._features(result))
            # One with a foreign name may have been taken for that very name.
            elif result.outcome == "ok" and input_of(result).vector.rule not in _FOREIGN_NAMES:
                self._doubted.update(self._features(result))

    def causes(self, failures: list[Result]) -> Iterator[tuple[Cause, list[Result]]]:
        """Each cause with the results that it explains. The one that explains most is taken first."""
        asked = {result.vector for result in failures}
        self._known_signs.clear()
        # In a run of some vectors, the first one to show a fault is often a twin that was sent only as a control.
        outcome = failures[0].outcome
        controls = (result for result in self._by_id.values() if result.control and result.outcome == outcome)
        remaining = {r.vector: r for r in (*failures, *controls) if r.vector in asked or self._is_clear(r)}
        suspects = self._suspects([result for result in remaining.values() if result.vector not in self._narrowed])
        while likely := [feature for feature, vectors in suspects.items() if self._is_indicated(feature, vectors)]:
            best = min(likely, key=lambda feature: self._doubts(feature, suspects[feature]))
            explained = suspects[best]
            results = [remaining.pop(vector) for vector in sorted(explained)]
            cause = cause_of(best) if self._cleared or self._doubted else EVERYTHING
            yield cause, [result for result in results if result.vector in asked]
            suspects = {feature: left for feature, vectors in suspects.items() if (left := vectors - explained)}
        for result in remaining.values():
            if result.vector in asked:
                yield self._cause_by_vector(result, remaining), [result]

    def _is_clear(self, result: Result) -> bool:
        return self._input_of(result).vector.expect == "accept"

    def vague(self, failures: list[Result]) -> list[Result]:
        """The failures on broad vectors that have none of the features that a narrower vector shows to be refused."""
        shown = self.witnessed([result for result in failures if not is_broad(self._input_of(result))])
        broad = (result for result in failures if is_broad(self._input_of(result)))
        first = (result for result in broad if (twin := self._twin(result)) is None or twin.outcome == "ok")
        return [result for result in first if shown.isdisjoint(self._features(result))]

    def _features(self, result: Result) -> tuple[Feature, ...]:
        sent = self._input_of(result)
        # The other operations and forms have too few vectors to clear the innocent features.
        is_plain = (
            result.operation in GENERAL and sent.vector.forms == ("unsigned",) and result.draft in revision_names()
        )
        return _listed_features(result.draft, sent.data) if is_plain else ()

    def _places(self, result: Result, feature: Feature) -> list[str]:
        return known_features(result.draft, self._input_of(result).data)[feature]

    def _twin(self, result: Result) -> Result | None:
        return self._by_id.get(self._input_of(result).vector.twin or "")

    def witnessed(self, failures: list[Result]) -> set[Feature]:
        """The features that no accepted vector has and that are new in a vector made to show one thing."""
        witnessed: set[Feature] = set()
        for result in failures:
            twin, focus = self._twin(result), self._input_of(result).vector.pointer
            if twin is None or (twin.outcome == "ok" and focus):
                witnessed.update(
                    feature
                    for feature in self._features(result)
                    if feature.rank is not Rank.EXACT_VALUE or (twin and _touches(focus, self._places(result, feature)))
                )
        return witnessed - self._cleared

    def _suspects(self, failures: list[Result]) -> dict[Feature, set[str]]:
        witnessed = self.witnessed(failures)
        suspects: dict[Feature, set[str]] = {}
        for result in failures:
            for feature in witnessed.intersection(self._features(result)):
                suspects.setdefault(feature, set()).add(result.vector)
        return suspects

    def _signs(self, feature: Feature, explained: set[str]) -> tuple[bool, bool]:
        """Whether most vectors that first show the fault are about the feature, and whether their refusals name it."""
        key = feature, len(explained)
        if key not in self._known_signs:
            results = (self._by_id[vector] for vector in explained)
            first = [result for result in results if (twin := self._twin(result)) is None or twin.outcome == "ok"]
            name = re.compile(rf"(?<![\w-]){re.escape(feature.pattern.rpartition('/')[2])}(?![\w-])")
            hits = [focus in self._places(r, feature) for r in first if (focus := self._input_of(r).vector.pointer)]
            self._known_signs[key] = (
                2 * sum(hits) > len(hits),
                bool(feature.pattern and first) and all(name.search(result.message) for result in first),
            )
        return self._known_signs[key]

    def _is_indicated(self, feature: Feature, explained: set[str]) -> bool:
        """Whether more speaks for a feature than that no accepted vector happens to have it."""
        is_plain = feature.rank is not Rank.ABSENCE and not feature.variant
        return is_plain or len(explained) > _COINCIDENCE or any(self._signs(feature, explained)) or not self._cleared

    def _doubts(self, feature: Feature, explained: set[str]) -> tuple[object, ...]:
        """Sorts the likeliest cause first."""
        in_focus, named = self._signs(feature, explained)
        is_absence = feature.rank is Rank.ABSENCE
        return (
            -len(explained) * (_NAMED_WEIGHT if named else 1),
            # Every document lacks most things.
            is_absence and not in_focus and not named,
            feature in self._doubted and not is_absence,
            not in_focus,
            not named,
            bool(feature.variant),
            # With nothing to tell an object's parameters apart, all that is known is that the object is refused.
            feature.pattern.count("/") or math.inf,
            feature.rank,
            len(feature.pattern + feature.label),
            feature,
        )

    def _cause_by_vector(self, result: Result, unexplained: dict[str, Result]) -> Cause:
        """With no feature to blame, the cause is what the first failing vector of the line was made to show."""
        while (twin := self._twin(result)) and twin.vector in unexplained and twin is not result:
            result = twin
        if result.vector in self._narrowed:
            return self._narrowed[result.vector]
        vector = self._input_of(result).vector
        pattern = get_draft(result.draft).pattern(vector.pointer)
        return Cause(f"{vector.section} {pattern}", vector.section, pattern, f"valid input: {vector.summary}")


def _touches(focus: str, places: list[str]) -> bool:
    return any(pointers.contains(focus, place) for place in places)
