"""Putting specimens to one operation of one started implementation."""

import hashlib
import json
import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from conformance.drafts.draft import Draft
from conformance.generation.sets import rooted, vectors_of
from conformance.generation.shrinking import Exhausted
from conformance.generation.specimens import Specimen
from conformance.results.log import Implementation, Result
from conformance.runner.examiner import Examiner
from conformance.transports.interface import Adapter
from conformance.util.parsing import parse_plain
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet

# The most questions that shrinking one document takes, and the most time-outs that it waits for.
_MOST_QUESTIONS = 400
_MOST_TIMEOUTS = 25

Entry = tuple[Vector, Specimen]
Ask = Callable[[Specimen], Result]


def fingerprint(*specimens: Specimen | None) -> str:
    return hashlib.sha256(b"".join(each.data for each in specimens if each)).hexdigest()[:10]


def is_clear(vector: Vector) -> bool:
    return vector.expect == "accept" and vector.forms == ("unsigned",) and "roundtrip" in vector.operations


def specimen_of(vector_set: VectorSet, name: str) -> Specimen | None:
    """None if it is not JSON that can be written again, as the number 1e999 cannot."""
    document = parse_plain(vector_set.data[name])
    try:
        json.dumps(document, allow_nan=False)
    except ValueError:
        return None
    return Specimen(vector_set.draft, document) if isinstance(document, dict) else None


@dataclass(frozen=True)
class Prober:
    adapter: Adapter
    claims: Implementation
    draft: Draft
    operation: str
    # On the clock of time.monotonic.
    deadline: float = math.inf

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self.deadline

    def results(self, entries: Sequence[Entry]) -> Iterator[Result]:
        wanted, every = {vector.id for vector, _ in entries}, list(rooted(entries))
        vectors = {vector.id: vector for vector, _ in every}
        vector_set = VectorSet(self.draft, vectors, {vector.id: specimen.data for vector, specimen in every})
        results = Examiner(self.adapter, self.claims, vector_set, self.operation).results(list(vectors.values()))
        return (result for result in results if result.vector in wanted)

    def asker(self, questions: int = _MOST_QUESTIONS) -> Ask:
        """A way to have specimens graded that raises Exhausted when the questions or the time are used up."""
        left: float = questions

        def ask(specimen: Specimen) -> Result:
            nonlocal left
            if left <= 0 or self.is_late:
                raise Exhausted
            *_, result = self.results(list(vectors_of(specimen, "shrinking.probe")))
            left -= questions / _MOST_TIMEOUTS if result.outcome == "timeout" else 1
            return result

        return ask
