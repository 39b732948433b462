"""One implementation under pytest, started when its first test needs it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property

import msgspec

from conformance.judge.grading import is_scored
from conformance.results.baseline import Baseline, Departure, Entry, Review
from conformance.results.gaps import Gap, find_gaps
from conformance.results.log import Implementation, Input, Result, Run
from conformance.runner.examiner import Examiner
from conformance.runner.run import Plan, claims_of
from conformance.transports.discovery import Target
from conformance.transports.interface import Adapter
from conformance.vectors.manifest import Vector
from conformance.vectors.selection import Selection


class Subject:
    def __init__(self, target: Target, plan: Plan, baseline: Baseline | None) -> None:
        self.name = target.manifest.name
        self.sets = {vector_set.draft.name: vector_set for vector_set, _ in plan.vectors_for(target)}
        self._target, self._plan, self._baseline = target, plan, baseline
        self._stack = ExitStack()
        self._examiners: dict[tuple[str, str], Examiner] = {}
        self._records: list[Implementation | Result] = []
        # By draft, operation and vector.
        self.known: dict[tuple[str, str, str], list[Entry]] = defaultdict(list)
        for entry in baseline.entries if baseline else ():
            for name in entry.vectors if entry.implementation == self.name else ():
                self.known[entry.draft, entry.operation, name].append(entry)
        # By draft and vector.
        self._made_from: dict[tuple[str, str | None], list[Vector]] = defaultdict(list)
        for draft, vector_set in self.sets.items():
            for vector in vector_set.vectors.values():
                self._made_from[draft, vector.twin].append(vector)

    def tests(self, draft: str) -> Iterator[tuple[str, Vector]]:
        for operation in self._plan.operations():
            yield from ((operation, each) for each in self.sets[draft].vectors.values() if is_scored(operation, each))

    @cached_property
    def _started(self) -> tuple[Adapter, Implementation]:
        adapter = self._stack.enter_context(self._target.adapter(self._plan.timeout))
        self._records.append(claims := claims_of(self._target, adapter))
        return adapter, claims

    def examine(self, draft: str, operation: str, vector: Vector) -> tuple[Result, list[Result]]:
        """The vector's result, and that with those of its controls."""
        if (draft, operation) not in self._examiners:
            self._examiners[draft, operation] = Examiner(*self._started, self.sets[draft], operation)
        # A whole run has these among its vectors, and sends them if they help to explain a refusal.
        probes = [each for each in self._made_from[draft, vector.id] if not is_scored(operation, each)]
        results = list(self._examiners[draft, operation].results([vector, *probes]))
        self._records += results
        return next(result for result in results if not result.control), results

    def take_records(self) -> str:
        records, self._records = self._records, []
        return msgspec.json.encode(records).decode()

    def add_inputs(self, run: Run, results: Iterable[Result]) -> None:
        for result in results:
            vector_set = self.sets[result.draft]
            run.add(Input(result.draft, vector_set.vectors[result.vector], vector_set.data[result.vector]))

    def run_of(self, vector: Vector, results: list[Result]) -> tuple[Run, list[Gap]]:
        """One test as a filtered run, with its gaps."""
        header = msgspec.structs.replace(self._plan.header(), selection=Selection(vectors=(vector.id,)))
        run = Run(header, [self._started[1]], results=results)
        self.add_inputs(run, results)
        has_faults = any(result.faults for result in results if not result.control)
        return run, find_gaps(run, run.implementations[0], results) if has_faults else []

    def departures(self, vector: Vector, results: list[Result]) -> list[Departure] | None:
        if self._baseline is None:
            return None
        run, gaps = self.run_of(vector, results)
        return list(Review(self._baseline, run, self.name, gaps).departures())

    def close(self) -> None:
        self._stack.close()
