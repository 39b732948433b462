"""Putting vectors to one started implementation."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from conformance.adapters.interface import Adapter, Answer, Request
from conformance.judge.faults import Grade
from conformance.judge.grading import grade, is_scored
from conformance.results.log import Implementation, Result
from conformance.validator.document import Validator
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet

# An implementation that hangs on this many calls and has answered none is not waited for again.
_PATIENCE = 5


class Examiner:
    """One operation on one set of vectors. Each vector is sent once, however often it is needed as a twin."""

    def __init__(self, adapter: Adapter, claims: Implementation, vector_set: VectorSet, operation: str) -> None:
        self._adapter = adapter
        self._claims = claims
        self._set = vector_set
        self._operation = operation
        self._validator = Validator(vector_set.draft)
        self._answers: dict[str, Answer] = {}

    def results(self, selected: Sequence[Vector]) -> Iterator[Result]:
        """The result of each selected vector that the operation is scored on, and of the controls that they need."""
        scored = [vector for vector in selected if is_scored(self._operation, vector)]
        claimed = [vector for vector in scored if self._is_claimed(vector)]
        yield from (self._result(vector, Grade("not-claimed")) for vector in scored if not self._is_claimed(vector))
        wanted = {vector.id for vector in claimed}
        for generation in self._generations(claimed):
            self._ask([vector for vector in generation if self._is_worth_sending(vector)])
            for vector in generation:
                yield self._graded(vector) if vector.id in wanted else self._control(vector)
        # Which part of a refused twin is at fault often shows when the invalid vector lacks it and is let through.
        probes = [vector for vector in selected if not is_scored(self._operation, vector) and self._is_probe(vector)]
        self._ask(probes)
        yield from map(self._control, probes)

    def _is_claimed(self, vector: Vector) -> bool:
        return self._operation in self._claims.operations and self._set.draft.name in self._claims.drafts

    def _generations(self, vectors: Sequence[Vector]) -> Iterator[list[Vector]]:
        """The vectors and their twins in batches, each twin in an earlier one than what was made from it."""
        depths: dict[str, int] = {}

        def depth(vector: Vector) -> int:
            if vector.id not in depths:
                depths[vector.id] = depth(self._set.vectors[vector.twin]) + 1 if vector.twin else 0
            return depths[vector.id]

        for vector in vectors:
            depth(vector)
        for level in sorted(set(depths.values())):
            generation = [self._set.vectors[name] for name in sorted(depths) if depths[name] == level]
            size = self._adapter.concurrency * 16 if self._adapter.concurrency > 1 else 1
            yield from (generation[start : start + size] for start in range(0, len(generation), size))

    def _twin_outcome(self, vector: Vector) -> str | None:
        twin = self._answers.get(vector.twin or "")
        return twin.outcome if twin else None

    def _is_worth_sending(self, vector: Vector) -> bool:
        if vector.expect != "accept" and vector.twin and self._twin_outcome(vector) in ("timeout", None):
            return False
        return len(self._answers) < _PATIENCE or any(answer.outcome != "timeout" for answer in self._answers.values())

    def _is_probe(self, vector: Vector) -> bool:
        return self._twin_outcome(vector) in ("refused", "crash")

    def _ask(self, vectors: list[Vector]) -> None:
        fresh = [vector.id for vector in vectors if vector.id not in self._answers]
        requests = [Request(self._operation, self._set.data[name]) for name in fresh]
        if len(requests) < 2 or self._adapter.concurrency == 1:
            self._answers.update(zip(fresh, map(self._adapter.call, requests), strict=True))
            return
        pool = ThreadPoolExecutor(self._adapter.concurrency)
        try:
            self._answers.update(zip(fresh, pool.map(self._adapter.call, requests), strict=True))
        finally:
            # Waiting here would make Ctrl-C sit out a time-out.
            pool.shutdown(wait=False, cancel_futures=True)

    def _graded(self, vector: Vector) -> Result:
        answer = self._answers.get(vector.id)
        if answer is None:
            return self._result(vector, Grade("unscored" if vector.expect == "contested" else "inconclusive"))
        twin_accepted = self._twin_outcome(vector) == "ok"
        sent = self._set.data[vector.id]
        return self._result(vector, grade(self._validator, self._operation, vector, sent, answer, twin_accepted))

    def _control(self, vector: Vector) -> Result:
        return self._result(vector, Grade("unscored"), control=True)

    def _result(self, vector: Vector, graded: Grade, control: bool = False) -> Result:
        answer = self._answers.get(vector.id)
        return Result(
            self._claims.name,
            self._operation,
            self._set.draft.name,
            vector.id,
            graded.status,
            answer.outcome if answer else None,
            answer.message if answer else "",
            graded.faults,
            answer.document if answer and graded.faults else None,
            control,
        )
