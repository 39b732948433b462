"""Putting vectors to one started implementation."""

from collections.abc import Iterator, Sequence

from conformance.extensions.discovery import get_draft
from conformance.judge.exchange import Exchange
from conformance.judge.extensions import bare_token_vectors, discounted
from conformance.judge.faults import Grade
from conformance.judge.grading import grade, is_scored
from conformance.operations import GENERAL
from conformance.results.log import Implementation, Result
from conformance.runner.calls import MakeRequest, requests_for
from conformance.transports.interface import Adapter, Answer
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
        # Loading and saving is how an implementation that migrates on load is asked to migrate.
        by_loading = operation == "migrate" and operation not in claims.operations
        self._call = "roundtrip" if by_loading and claims.migrates_on_load == vector_set.draft.name else operation
        self._answers: dict[str, Answer] = {}
        self._bare_tokens = bare_token_vectors(vector_set, operation) if vector_set.draft.extension else []

    def remember(self, result: Result) -> None:
        """Take an answer from the part of the run that is being resumed."""
        if result.outcome and self._operation in GENERAL:
            self._answers[result.vector] = Answer(result.outcome, result.output, result.message)

    def results(self, selected: Sequence[Vector]) -> Iterator[Result]:
        """The result of each selected vector that the operation is scored on, and of the controls that they need."""
        scored = [vector for vector in selected if is_scored(self._operation, vector)]
        claimed = [vector for vector in scored if self._is_claimed(vector)]
        yield from (self._result(vector, Grade("not-claimed")) for vector in scored if not self._is_claimed(vector))
        if not any(self._operation in vector.operations and self._is_claimed(vector) for vector in selected):
            return
        wanted = {vector.id for vector in claimed}
        with requests_for(self._call, self._set.draft.core.name) as make_request:
            self._ask(self._bare_tokens, make_request)
            for generation in self._generations(claimed):
                self._ask([vector for vector in generation if self._is_worth_sending(vector)], make_request)
                for vector in generation:
                    yield self._graded(vector) if vector.id in wanted else self._control(vector)
            probes = [vector for vector in selected if vector.id not in self._answers and self._is_probe(vector)]
            self._ask(probes, make_request)
            yield from map(self._control, probes)

    def _is_claimed(self, vector: Vector) -> bool:
        claims = self._claims
        # Offering an operation such as `verify` claims the forms that it is about.
        has_forms = self._operation not in GENERAL or set(vector.forms) <= set(claims.forms)
        if self._operation in ("roundtrip", "build", "amend", "redact") and claims.migrates_on_load:
            syntax, target = self._set.draft.syntax, get_draft(claims.migrates_on_load).syntax
            if syntax < target:
                return False
        return self._call in claims.operations and self._set.draft.name in claims.drafts and has_forms

    def _twin_of(self, vector: Vector) -> Vector | None:
        """The twin, if it makes sense in this operation."""
        twin = self._set.vectors.get(vector.twin or "")
        return twin if twin and self._operation in twin.operations else None

    def _generations(self, vectors: Sequence[Vector]) -> Iterator[list[Vector]]:
        """The vectors and their twins in batches, each twin in an earlier one than what was made from it."""
        depths: dict[str, int] = {}

        def depth(vector: Vector) -> int:
            if vector.id not in depths:
                twin = self._twin_of(vector)
                depths[vector.id] = depth(twin) + 1 if twin else 0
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
        if vector.expect != "accept" and self._twin_of(vector) and self._twin_outcome(vector) in ("timeout", None):
            return False
        return len(self._answers) < _PATIENCE or any(answer.outcome != "timeout" for answer in self._answers.values())

    def _is_probe(self, vector: Vector) -> bool:
        """Which part of a refused twin is at fault often shows when an invalid vector lacks it and is let through."""
        is_unscored = self._operation in vector.operations and not is_scored(self._operation, vector)
        return is_unscored and self._is_claimed(vector) and self._twin_outcome(vector) in ("refused", "crash")

    def _ask(self, vectors: list[Vector], make_request: MakeRequest) -> None:
        fresh = [vector.id for vector in vectors if vector.id not in self._answers]
        requests = [make_request(self._set.vectors[name], self._set.data[name]) for name in fresh]
        if len(requests) < 2 or self._adapter.concurrency == 1:
            self._answers.update(zip(fresh, map(self._adapter.call, requests), strict=True))
            return
        from concurrent.futures import ThreadPoolExecutor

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
        twin = self._answers.get(vector.twin or "")
        if answer.outcome == "ok" and vector.expect == "reject" and self._is_valid_in_another_claim(vector):
            return self._result(vector, Grade("unscored"))
        exchange = Exchange(self._set, self._operation, vector, answer, twin, self._claims.migrates_on_load)
        is_extension = self._set.draft.extension and self._operation in GENERAL
        return self._result(vector, self._extension_grade(exchange) if is_extension else grade(exchange))

    def _extension_grade(self, exchange: Exchange) -> Grade:
        """An extension's vectors start from a document without its data. What befalls that is a gap in core."""
        origin = exchange.vector
        while twin := self._twin_of(origin):
            origin = twin
        answer = self._answers.get(origin.id)
        if answer is None or answer.outcome != "ok":
            return Grade("inconclusive")
        is_token_refused = any(self._answers[vector.id].outcome != "ok" for vector in self._bare_tokens)
        return discounted(grade(exchange), exchange, exchange._replace(vector=origin, answer=answer), is_token_refused)

    def _is_valid_in_another_claim(self, vector: Vector) -> bool:
        """An implementation of several revisions is right to take what any of them allows."""
        others = (draft for draft in self._claims.drafts if get_draft(draft).core is not self._set.draft.core)
        data = self._set.data[vector.id]
        return self._operation == "validate" and any(Validator(draft).validate(data).valid for draft in others)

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
