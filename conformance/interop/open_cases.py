"""Whether a reader fails on a written document as it does on a golden vector that the rulings leave open.

It then has to be right on the clear vectors for the same parameter, or the fault is its own.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from conformance.diagnosis.features import Feature, features_of
from conformance.drafts.draft import Draft
from conformance.interop.open_points import OpenPoint
from conformance.interop.participants import Participant
from conformance.judge.faults import FAILURES
from conformance.judge.output import carried_faults, open_output
from conformance.runner.calls import draft_arguments
from conformance.transports.interface import Answer, Request
from conformance.util import pointers
from conformance.validator.document import Validator
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import golden_set


def gist(said: str) -> str:
    """What the messages with one cause have in common: their first words, without numbers and quotations."""
    return " ".join(re.findall(r"[^\W\d]+", re.sub(r"\"[^\"]*\"|'[^']*'", "", said))[:8])


@dataclass
class OpenCases:
    reader: Participant
    draft: Draft

    def refused_like(self, document: bytes, operation: str, said: str) -> OpenPoint | None:
        """An open case that has nothing special which the document lacks, and is refused in the same words."""

        def fails(vector: Vector) -> bool:
            answer = self._answer(operation, vector)
            return answer.outcome in FAILURES and gist(answer.message) == gist(said)

        held = features_of(self.draft, document).keys()
        return self._first((each for each, special in _open_vectors(self.draft) if special <= held), fails)

    def changed_like(self, pointer: str) -> OpenPoint | None:
        """An open case at the same parameter, which the reader does not keep either."""
        validator, pattern = Validator(self.draft, advises=False), self.draft.pattern(pointer)

        def fails(vector: Vector) -> bool:
            if (saved := self._answer("roundtrip", vector).document) is None:
                return False
            sent = validator.open(golden_set(self.draft).data[vector.id])
            faults = carried_faults(validator, sent, open_output(validator, saved))
            return any(each.severity == "error" and pointers.contains(pattern, each.pointer) for each in faults)

        there = (
            _by_pattern(self.draft).get(pattern, ()) if pattern and "roundtrip" in self.reader.claims.operations else ()
        )
        return self._first((each for each in there if each.expect != "accept"), fails)

    def _first(self, candidates: Iterable[Vector], fails: Callable[[Vector], bool]) -> OpenPoint | None:
        for case in filter(fails, candidates):
            pattern = self.draft.pattern(case.pointer)
            clear = [each for each in _by_pattern(self.draft)[pattern] if each.expect == "accept"]
            if not any(map(fails, [*clear, golden_set(self.draft).vectors[case.twin or ""]])):
                return OpenPoint(pattern, case.section, f"what the vector {case.id} has")
        return None

    def _answer(self, operation: str, vector: Vector) -> Answer:
        data = golden_set(self.draft).data[vector.id]
        return self.reader.call(Request(operation, data, draft_arguments(self.draft.name)))


@cache
def _by_pattern(draft: Draft) -> dict[str, list[Vector]]:
    """The valid unsigned vectors that have a twin, by the parameter that they are about."""
    found: dict[str, list[Vector]] = {}
    for each in golden_set(draft).vectors.values():
        is_plain = each.forms == ("unsigned",) and "roundtrip" in each.operations and not each.recipe
        if is_plain and each.valid and each.twin and each.expect in ("accept", "either", "contested"):
            found.setdefault(draft.pattern(each.pointer), []).append(each)
    return found


@cache
def _open_vectors(draft: Draft) -> list[tuple[Vector, set[Feature]]]:
    """Each with what it has and its twin lacks, whatever the exact values. The most special come first."""

    def special(vector: Vector) -> set[Feature]:
        own, twins = (features_of(draft, golden_set(draft).data[name or ""]) for name in (vector.id, vector.twin))
        return {each.presence if each.form == "value" else each for each in own.keys() - twins.keys()}

    vectors = (each for there in _by_pattern(draft).values() for each in there if each.expect != "accept")
    found = [(each, features) for each in vectors if (features := special(each))]
    return sorted(found, key=lambda each: -len(each[1]))
