"""Putting vectors to one started implementation."""

from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from conformance.extensions.discovery import get_draft
from conformance.judge.exchange import Exchange
from conformance.judge.extensions import bare_token_vectors
from conformance.judge.faults import Grade
from conformance.judge.grading import grade, is_scored
from conformance.judge.keeping import binds_any_reader
from conformance.operations import OPERATIONS
from conformance.results.log import Implementation, Result
from conformance.runner.calls import MakeRequest, requests_for
from conformance.runner.layouts import ProbedLayouts
from conformance.transports.interface import Adapter, Answer, Request
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet

# An implementation that hangs on this many calls and has answered none is not waited for again.
_PATIENCE = 5
# So many calls are made before any is graded, which is quicker than taking turns.
_BATCH = 16


class Examiner:
    """One operation on one set of vectors. Each vector is sent once, however often it is needed as a twin."""

    def __init__(
        self,
        adapter: Adapter,
        claims: Implementation,
        vector_set: VectorSet,
        operation: str,
        earlier: Iterable[Result] = (),
        is_urgent: bool = False,
    ) -> None:
        """`earlier` has results whose answers need not be asked for again. If `is_urgent`, no result is held back."""
        self._batch = 1 if is_urgent and adapter.concurrency == 1 else adapter.concurrency * _BATCH
        self._adapter = adapter
        self._claims = claims
        self._set = vector_set
        self._operation = operation
        self._is_general = OPERATIONS[operation].general
        by_loading = operation not in claims.operations and claims.migrates_on_load == vector_set.draft.name
        self._call = (by_loading and OPERATIONS[operation].on_load) or operation
        self._bare_tokens = bare_token_vectors(vector_set, operation)
        # The log keeps no faultless output, which other operations and extensions need of a twin.
        reusable = earlier if self._is_general and not vector_set.draft.extension else ()
        self._answers = {each.vector: Answer(each.outcome, None, each.message) for each in reusable if each.outcome}
        self._reused = set(self._answers)
        self._layouts: ProbedLayouts | None = None

    def results(self, selected: Sequence[Vector]) -> Iterator[Result]:
        """The result of each selected vector that the operation is scored on, and of the controls that they need."""
        scored = [vector for vector in selected if is_scored(self._operation, vector)]
        claimed = [vector for vector in scored if self.is_claimed(vector)]
        yield from (self._result(vector, Grade("not-claimed")) for vector in scored if not self.is_claimed(vector))
        if not any(self._operation in vector.operations and self.is_claimed(vector) for vector in selected):
            return
        wanted = {vector.id for vector in claimed}
        for name in wanted & self._reused:
            del self._answers[name]
        self._reused -= wanted
        with requests_for(self._call, self._set.draft.core.name) as make_request:
            self._ask(self._bare_tokens, make_request)
            self._ask([self._set.vectors[each.words_probe] for each in claimed if each.words_probe], make_request)
            generations = list(self._generations(claimed))
            if self._layouts is None and any(vector.layout for generation in generations for vector in generation):
                self._probe_layouts(make_request)
            explaining = (self._set.explanations_of(vector, self._operation) for vector in claimed)
            self._ask([each for line in explaining for each in line], make_request)
            for generation in generations:
                self._ask(filter(self._is_worth_sending, generation), make_request)
                for vector in generation:
                    yield self._graded(vector) if vector.id in wanted else self._control(vector)
            probes = [vector for vector in selected if vector.id not in self._answers and self._is_probe(vector)]
            self._ask(probes, make_request)
            yield from map(self._control, probes)

    def _probe_layouts(self, make_request: MakeRequest) -> None:
        """Send the probe in each header layout. As a twin, it then has the answer in the first that was taken."""
        probe = self._set.probe_of(self._operation)
        if probe and probe.layout:
            answers: dict[str, Answer] = {
                layout: self._adapter.call(make_request(probe, self._set.in_layout(probe, layout)))
                for layout in (probe.layout, *probe.other_layouts)
            }
            self._layouts = ProbedLayouts(probe, answers)
            self._answers[probe.id] = answers[self._layout_for(probe) or probe.layout]

    def _layout_for(self, vector: Vector) -> str | None:
        return self._layouts.layout_for(vector) if self._layouts else None

    def is_claimed(self, vector: Vector) -> bool:
        claims, draft, operation = self._claims, self._set.draft, OPERATIONS[self._operation]
        # Offering an operation such as `verify` claims the forms that it is about.
        if operation.takes_any_form and not set(vector.forms) <= set(claims.forms):
            return False
        # No operation implies gzip. A forgery has to be refused in any case.
        if vector.expect != "reject" and "gzip" in vector.forms and "gzip" not in claims.forms:
            return False
        if (
            operation.keeps_syntax
            and claims.migrates_on_load
            and draft.is_older_than(get_draft(claims.migrates_on_load))
        ):
            return False
        if self._is_general and operation.must_notice_errors and "*" not in claims.checks:
            broken = [finding.rule for finding in vector.findings if finding.severity == "error"]
            if broken and not any(fnmatchcase(rule, pattern) for rule in broken for pattern in claims.checks):
                return False
        if self._call in claims.operations and draft.extension and draft.name not in claims.drafts:
            return binds_any_reader(draft, self._operation, vector, self._set.data[vector.id])
        return self._call in claims.operations and draft.claimed_as in claims.drafts

    def _twin_of(self, vector: Vector) -> Vector | None:
        return self._set.twin_of(vector, self._operation)

    def _generations(self, vectors: Sequence[Vector]) -> Iterator[list[Vector]]:
        """The vectors and their twins in batches, each twin in an earlier one than what was made from it."""
        depths: dict[str, int] = {}
        for vector in vectors:
            self._depth(vector, depths)
        for level in sorted(set(depths.values())):
            generation = [self._set.vectors[name] for name in sorted(depths) if depths[name] == level]
            yield from (generation[start : start + self._batch] for start in range(0, len(generation), self._batch))

    def _depth(self, vector: Vector, depths: dict[str, int]) -> int:
        # As an inner function this would be a cycle, which keeps each tried document until garbage is collected.
        if vector.id not in depths:
            twin = self._twin_of(vector)
            parts = (self._set.vectors[name] for name in vector.parts if name in self._set.vectors)
            depths[vector.id] = max((self._depth(each, depths) + 1 for each in (twin, *parts) if each), default=0)
        return depths[vector.id]

    def _twin_outcome(self, vector: Vector) -> str | None:
        twin = self._answers.get(vector.twin or "")
        return twin.outcome if twin else None

    def _is_worth_sending(self, vector: Vector) -> bool:
        if vector.expect != "accept" and self._twin_of(vector) and self._twin_outcome(vector) in ("timeout", None):
            return False
        return len(self._answers) < _PATIENCE or any(answer.outcome != "timeout" for answer in self._answers.values())

    def _is_probe(self, vector: Vector) -> bool:
        """Whether to send an unscored vector because its twin failed. If it is taken, what it changed is suspect."""
        is_unscored = self._operation in vector.operations and not is_scored(self._operation, vector)
        return is_unscored and self.is_claimed(vector) and self._twin_outcome(vector) in ("refused", "crash")

    def _ask(self, vectors: Iterable[Vector], make_request: MakeRequest) -> None:
        due: Iterable[tuple[str, Request]] = (
            (each.id, make_request(each, self._set.in_layout(each, self._layout_for(each))))
            for each in vectors
            if each.id not in self._answers
        )
        if self._adapter.concurrency == 1 or len(due := dict(due).items()) < 2:
            for name, request in due:
                self._answers[name] = self._adapter.call(request)
            return
        fresh, requests = zip(*due, strict=True)
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(self._adapter.concurrency)
        try:
            self._answers.update(zip(fresh, pool.map(self._adapter.call, requests), strict=True))
        finally:
            # Waiting here would make Ctrl-C sit out a time-out.
            pool.shutdown(wait=False, cancel_futures=True)

    def _graded(self, vector: Vector) -> Result:
        answer, layout = self._reported(vector)
        if self._layouts and answer and (fault := self._layouts.fault_of(self._set.draft, vector, answer)):
            return self._result(vector, Grade("failed", (fault,)))
        if self._layouts and answer and self._layouts.explains_crash(vector, answer):
            return self._result(vector, Grade("inconclusive"))
        claimed = self._claims.drafts, self._claims.migrates_on_load
        answers = ChainMap({vector.id: answer} if answer else {}, self._answers)
        exchange = Exchange(
            self._set, self._operation, vector, answers, *claimed, self._bare_tokens, layout, self._claims.roles
        )
        return self._result(vector, grade(exchange))

    def _reported(self, vector: Vector) -> tuple[Answer | None, str | None]:
        """The answer that counts for a vector, and its layout. A probe that has to be taken counts in the draft's."""
        if self._layouts and vector.id == self._layouts.probe.id and vector.layout and vector.expect == "accept":
            return self._layouts.answers[vector.layout], vector.layout
        return self._answers.get(vector.id), self._layout_for(vector)

    def _control(self, vector: Vector) -> Result:
        return self._result(vector, Grade("unscored"), control=True)

    def _result(self, vector: Vector, graded: Grade, control: bool = False) -> Result:
        answer, layout = self._reported(vector)
        is_small = not vector.recipe
        return Result(
            self._claims.name,
            self._operation,
            self._set.draft.name,
            vector.id,
            graded.status,
            answer.outcome if answer else None,
            answer.message if answer else "",
            graded.faults,
            answer.document if answer and graded.faults and is_small else None,
            control,
            layout=layout if answer else None,
            sent=self._set.in_layout(vector, layout)
            if answer and is_small and layout in vector.other_layouts
            else None,
            layouts_taken=self._layouts.shown_by(vector) if self._layouts else None,
        )
