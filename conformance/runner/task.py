"""The work of the driver on one draft in one operation: grading vectors, and gathering evidence on failures."""

import math
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from conformance.diagnosis.evidence import Evidence, Observation
from conformance.diagnosis.isolating import Isolated, isolate, unexplained
from conformance.diagnosis.reshaping import TURNED_AWAY, obstacles_in, reshaped
from conformance.diagnosis.shrinking import Exhausted
from conformance.generation.sets import as_set, specimen_of, vectors_of
from conformance.generation.specimens import Specimen
from conformance.judge.grading import is_scored
from conformance.operations import GENERAL, OPERATIONS
from conformance.results.log import Input, Result
from conformance.results.sightings import observation_of
from conformance.runner.driver import Driver
from conformance.runner.examiner import Examiner
from conformance.transports.interface import Answer
from conformance.vectors.derived import NARROWED, before_diagnosis
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet

# How many failures a golden run shrinks, for each implementation, draft and operation.
_MOST_ISOLATED = 10
# How often it looks behind the causes that it has found, since one can hide another.
_ROUNDS = 4


class Task:
    """One operation of one implementation, on the vectors of one draft."""

    def __init__(self, driver: Driver, vectors: VectorSet, operation: str, name: str) -> None:
        """It goes on from the results that the driver's run already holds for the implementation of this name."""
        logged = driver.logged(name, vectors.draft.name, operation)
        self.vectors, self.operation = vectors, operation
        self.results = {result.vector: result for result in logged}
        self._driver = driver
        self._evidence = Evidence(vectors.draft)
        self._shrunk: set[str] = set()
        self._unobserved = [
            (each, self._input(vectors, each.vector)) for each in logged if each.vector in vectors.vectors
        ]

    @cached_property
    def _examiner(self) -> Examiner:
        return self._new_examiner(self.vectors, self.results.values())

    def _examiner_of(self, vectors: VectorSet) -> Examiner:
        return self._examiner if vectors is self.vectors else self._new_examiner(vectors)

    def _new_examiner(self, vectors: VectorSet, earlier: Iterable[Result] = ()) -> Examiner:
        has_deadline = self._driver.deadline < math.inf
        return Examiner(*self._driver.start(), vectors, self.operation, earlier, is_urgent=has_deadline)

    def is_claimed(self, vector: Vector) -> bool:
        return self._examiner.is_claimed(vector)

    def examine(
        self, selected: Sequence[Vector], vectors: VectorSet | None = None, count: bool = True
    ) -> Iterator[Result]:
        """Grade and log the selected vectors that have no result yet, with the controls that they need.

        They are from the task's own set, unless another is given. Without `count` they are all logged as controls.
        """
        vectors = vectors or self.vectors
        fresh = [each for each in selected if each.id not in self.results or (count and self.results[each.id].control)]
        for result in self._examiner_of(vectors).results(fresh) if fresh else ():
            result = result if count else _as_control(result)
            is_new = result.vector not in self.results or not result.control
            if is_new and (count or result.outcome):
                yield self._log(result, self._input(vectors, result.vector))

    def _input(self, vectors: VectorSet, name: str) -> Input:
        return Input(vectors.draft.name, vectors.vectors[name], vectors.logged_data(name), vectors.inner.get(name))

    def _log(self, result: Result, sent: Input, origin: bytes | None = None) -> Result:
        if result.vector not in self.results and not result.near:
            self._unobserved.append((result, sent))
        self.results[result.vector] = logged = self._driver.log(result, sent, origin or sent.data)
        return logged

    @property
    def evidence(self) -> Evidence:
        # In the order of the ids, so that it is the same however the results were gathered.
        for result, sent in sorted(self._unobserved, key=lambda each: each[0].vector):
            if result.outcome:
                self._evidence.add(observation_of(result, sent))
        self._unobserved.clear()
        return self._evidence

    def consult(self, vectors: VectorSet) -> None:
        """Send as controls the clearly valid vectors, and then the others that are made from those that fail.

        Each isolates one feature, so between them they clear the innocent features fastest.
        """
        offered = [each for each in vectors.vectors.values() if self.operation in each.operations and not each.recipe]
        for _ in self.examine([each for each in offered if each.expect == "accept"], vectors, count=False):
            if self.is_late:
                return
        failed = {name for name, each in self.results.items() if each.outcome in TURNED_AWAY}
        probes = [each for each in offered if each.twin in failed and vectors.vectors[each.twin].expect == "accept"]
        for _ in self.examine(probes, vectors, count=False):
            if self.is_late:
                return

    def diagnose(self, chosen: Iterable[Vector]) -> None:
        """Finish a golden task: find out why valid vectors were turned away, and look at what that hides.

        `chosen` has the vectors of all shards, so that a shard does just what the whole run would.
        """
        failed = (self.vectors.vectors.get(name) for name, each in self.results.items() if each.outcome in TURNED_AWAY)
        operation, names = OPERATIONS[self.operation], {each.id for each in chosen}
        is_due = any(each and each.expect == "accept" and not each.recipe for each in failed)
        if self.vectors.draft.extension or not is_due:
            return
        needs_controls = not self._speaks_for_itself(names)
        if operation.general:
            if needs_controls:
                self.consult(self.vectors)
            for _ in range(_ROUNDS):
                self._shrink(names)
                if not self._look_behind(names, self.evidence):
                    break
        elif operation.looks_behind and (general := self._general_task()):
            for task in (self, general) if needs_controls else ():
                task.consult(self.vectors)
            self._look_behind(names, general.evidence)
        self._driver.settle()

    def _speaks_for_itself(self, names: Collection[str]) -> bool:
        """Whether all these vectors were run, and each that was turned away is one change from a twin that was not.

        It keeps the repeat of one gap to a few calls.
        """
        due = {name for name in names if is_scored(self.operation, self.vectors.vectors[name])}
        failures = (each for each in self.evidence.observations if each.outcome in TURNED_AWAY)
        return all(name in self.results and not self.results[name].control for name in due) and all(
            self.evidence.twin(each) and self.evidence.is_first(each) and each.vector.pointer
            for each in failures
            if each.vector.id in due and (each.is_clear or self.evidence.twin(each))
        )

    def _general_task(self) -> "Task | None":
        """The task in a general operation, where the causes of refusals show best."""
        claims = self._driver.start()[1]
        operation = next((each for each in reversed(GENERAL) if each in claims.operations), None)
        return Task(self._driver, self.vectors, operation, claims.name) if operation else None

    def _shrink(self, names: Collection[str]) -> None:
        """Shrink the whole documents that failed for no cause that a small vector shows."""
        failures = (each for each in self.evidence.observations if each.outcome in TURNED_AWAY and each.is_clear)
        broad = (each for each in failures if each.is_broad and before_diagnosis(each.vector.id) in names)
        fresh = [each for each in broad if each.vector.id not in self._shrunk]
        fresh.sort(key=lambda each: (len(each.data), each.vector.id))
        for failure in islice(unexplained(self.evidence, fresh), _MOST_ISOLATED - len(self._shrunk)):
            self._shrunk.add(failure.vector.id)
            if specimen := specimen_of(self.vectors.draft, failure.data):
                self.isolate(failure, specimen, failure.vector.id + NARROWED)

    def _look_behind(self, names: Collection[str], known: Evidence) -> bool:
        """Send the vectors that were turned away again, without the known causes. Says if one of those fails too."""
        evidence, obstacles, is_general = self.evidence, obstacles_in(known), OPERATIONS[self.operation].general
        settled = {each.stands_for for each in self.results.values() if each.status in ("passed", "missed")}
        turned_away = (each for each in evidence.observations if each.outcome in TURNED_AWAY and each.data)
        hidden = [each for each in turned_away if each.vector.id in names and not each.vector.is_own]
        has_failed = False
        for each in hidden if obstacles else ():
            if each.vector.id in settled or not is_scored(self.operation, each.vector):
                continue
            entries = reshaped(evidence, each, obstacles, keeps_meaning=not is_general)
            if entries and entries[-1][0].id not in self.results:
                for (vector, specimen), result in zip(entries, self._grade(entries), strict=True):
                    result = replace(result, control=True) if vector is entries[-1][0] else _as_control(result)
                    self._log(result, Input(result.draft, vector, specimen.data))
                    has_failed |= vector.expect == "accept" and result.outcome in TURNED_AWAY
        return has_failed

    def isolate(self, failure: Observation, specimen: Specimen, prefix: str) -> list[Isolated]:
        """Shrink one failure, and log the smallest document with its neighbours. They count in no total."""
        found = list(isolate(self.evidence, failure, specimen, self.ask, prefix))
        for smallest, twin, neighbours in found:
            pair = [each[:2] for each in (twin, smallest) if each]
            *_, graded = self._grade(pair)
            for vector, each, answer in (*neighbours, *filter(None, (twin, smallest))):
                told = {"vector": vector.id, "outcome": answer.outcome, "message": answer.message}
                result = graded if vector is smallest.vector else _as_control(graded)
                sent = Input(graded.draft, vector, each.data, each.unsigned_data if each.signed else None)
                if vector.id not in self.results:
                    self._log(replace(result, control=True, near=smallest.vector.id, **told), sent, failure.data)
        return found

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self._driver.deadline

    def _grade(self, entries: Sequence[tuple[Vector, Specimen]]) -> list[Result]:
        vectors = as_set(self.vectors.draft, entries)
        results = {each.vector: each for each in self._examiner_of(vectors).results(list(vectors.vectors.values()))}
        return [results[vector.id] for vector, _ in entries]

    def try_out(self, specimen: Specimen) -> Result:
        """Grade a document without logging it. Raises Exhausted when the time is up."""
        if self.is_late:
            raise Exhausted
        return self._grade(list(vectors_of(specimen, "shrinking.probe")))[-1]

    def ask(self, specimen: Specimen) -> Answer:
        result = self.try_out(specimen)
        return Answer(result.outcome or "timeout", message=result.message)


def _as_control(result: Result) -> Result:
    return replace(result, status="unscored", faults=(), output=None, control=True)
