"""A fuzzing run: the same generated documents through several implementations."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from pathlib import Path

from msgspec.structs import replace

from conformance.diagnosis.evidence import Signature
from conformance.diagnosis.isolating import fingerprint, known_failures, limited, unexplained
from conformance.diagnosis.ranking import scope
from conformance.diagnosis.shrinking import shrink
from conformance.diagnosis.steering import steered
from conformance.generation.choices import Seeded
from conformance.generation.recipes import Recipe
from conformance.generation.sets import as_set, signed_set, vectors_of, write_set
from conformance.generation.specimens import Specimen, spoilt, valid
from conformance.judge.faults import Fault
from conformance.operations import GENERAL, OPERATIONS
from conformance.results import folder as output
from conformance.results.log import Input, Result, Run
from conformance.results.view import View
from conformance.runner.assignments import Progress
from conformance.runner.driver import Driver
from conformance.runner.plan import Plan
from conformance.runner.task import Task
from conformance.util.errors import SetupError
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import golden_set

# Within the output folder, where it is moved aside with the rest of an earlier run.
FOUND = Path("gaps", "vectors")
_BATCH = 32
# One document in so many is invalid. One in so many is not steered, so that a wrongly blamed feature is cleared.
_INVALID_EVERY, _UNSTEERED_EVERY = 4, 5
# How long shrinking can go on after the time is up.
_GRACE_SECONDS = 5.0

_Generated = tuple[Vector, Specimen]


@dataclass(frozen=True)
class Campaign:
    plan: Plan
    # One for each draft.
    recipes: Sequence[Recipe]
    seed: int = 0
    # It ends at whichever of these comes first.
    count: float = math.inf
    seconds: float = math.inf


class _Trail:
    """What fuzzing has learnt about one operation of one implementation."""

    def __init__(self, driver: Driver, recipe: Recipe, operation: str) -> None:
        self.name = driver.start()[1].name
        self.task = Task(driver, golden_set(recipe.draft.name), operation, self.name)
        # What later documents are steered away from, by outcome.
        self.known: dict[str, list[Signature]] = {}
        self._recipe = recipe
        self._has_consulted = False
        self._shrunk: set[object] = set()

    @property
    def is_hopeless(self) -> bool:
        """Whether it has hung on everything so far, or has said that it cannot be asked."""
        results = self.task.results.values()
        return bool(results) and all(each.outcome in ("timeout", "unsupported", None) for each in results)

    def examine(self, generated: Sequence[_Generated]) -> Iterator[_Generated]:
        """Put the documents to the implementation. Yields a small reproduction of each fault that is new."""
        task, specimens = self.task, {vector.id: specimen for vector, specimen in generated}
        vectors = as_set(self._recipe.draft, generated)
        faulty: list[Result] = []
        for result in task.examine([each for each in vectors.vectors.values() if each.id not in task.results], vectors):
            faulty += [result] if result.faults and result.vector in specimens else []
            if task.is_late:
                return
        if self.is_hopeless:
            return
        faulty.sort(key=lambda result: len(specimens[result.vector].unsigned_data))
        for result in faulty:
            for fault in (each for each in result.faults if each.cause):
                yield from self._reproduced(fault, specimens[result.vector])
        if failed := [result for result in faulty if not all(fault.cause for fault in result.faults)]:
            yield from self._isolated(failed, specimens)

    def _isolated(self, failed: list[Result], specimens: dict[str, Specimen]) -> Iterator[_Generated]:
        task, recipe = self.task, self._recipe
        if not self._has_consulted and not recipe.draft.extension and any(each.outcome != "timeout" for each in failed):
            self._has_consulted = True
            task.consult(signed_set(task.vectors) if recipe.signed else task.vectors)
        evidence = task.evidence
        failures = [evidence.observations[evidence.numbers[result.vector]] for result in failed]
        # A gap's evidence is a generated document, so the first of a cause is shrunk even if a golden one shows that.
        for failure in unexplained(
            evidence, failures, lambda each: each.is_shrunk or each.vector.id.startswith("found.")
        ):
            for smallest, twin, _ in task.isolate(failure, specimens[failure.vector.id], "found."):
                yield from (each[:2] for each in (twin, smallest) if each)
        outcomes = {*self.known, *(each.outcome for each in failures)}
        self.known = {outcome: list(map(scope, known_failures(evidence, [outcome]))) for outcome in sorted(outcomes)}

    def _reproduced(self, fault: Fault, specimen: Specimen) -> Iterator[_Generated]:
        def identity(each: Fault) -> object:
            return each.kind, each.cause, each.severity

        if identity(fault) not in self._shrunk:
            self._shrunk.add(identity(fault))
            try_out = limited(self.task.try_out)
            small = shrink(specimen, lambda candidate: identity(fault) in map(identity, try_out(candidate).faults))
            yield from vectors_of(small, f"found.{fingerprint(small, small.twin)}")


class _Fuzzer:
    def __init__(self, campaign: Campaign, drivers: Sequence[Driver]) -> None:
        self.documents = 0
        self._campaign, self._began = campaign, time.monotonic()
        self._sent: set[tuple[str, str]] = set()
        self._trails: dict[str, list[_Trail]] = defaultdict(list)
        for driver in drivers:
            _, claims = driver.start()
            driver.deadline = self._began + campaign.seconds + _GRACE_SECONDS
            operations = [each for each in campaign.plan.operations() if each in GENERAL and each in claims.operations]
            recipes = [
                each
                for each in campaign.recipes
                if each.draft.claimed_as in claims.drafts and ("signed" if each.signed else "unsigned") in claims.forms
            ]
            if not operations or not recipes:
                raise SetupError(f"{claims.name} claims no {' or '.join(GENERAL)} for the chosen drafts and form")
            for recipe in recipes:
                self._trails[recipe.draft.name] += (_Trail(driver, recipe, operation) for operation in operations)

    def fuzz(self, progress: Progress | None) -> None:
        campaign = self._campaign
        for recipe in cycle(campaign.recipes):
            draft, elapsed = recipe.draft.name, time.monotonic() - self._began
            if self.documents >= campaign.count or elapsed > campaign.seconds or not any(map(self._live, self._trails)):
                return
            if progress:
                by_count = self.documents / campaign.count >= elapsed / campaign.seconds and campaign.count < math.inf
                done, total = (self.documents, campaign.count) if by_count else (elapsed, campaign.seconds)
                progress(f"{self.documents:,} documents", int(done), math.ceil(total))
            generated = list(self._batch(recipe)) if self._live(draft) else []
            # What was shrunk for one implementation is put to all, which shows where they disagree.
            while generated := [each for each in generated if (draft, each[0].id) not in self._sent]:
                self._sent.update((draft, vector.id) for vector, _ in generated)
                generated = [found for trail in self._live(draft) for found in trail.examine(generated)]

    def _live(self, draft: str) -> list[_Trail]:
        return [trail for trail in self._trails.get(draft, ()) if not trail.is_hopeless]

    def _batch(self, recipe: Recipe) -> Iterator[_Generated]:
        trails, seed = self._live(recipe.draft.name), self._campaign.seed
        notices_errors = any(OPERATIONS[trail.task.operation].must_notice_errors for trail in trails)
        for _ in range(int(min(_BATCH, self._campaign.count - self.documents))):
            self.documents = number = self.documents + 1
            choices = Seeded(seed, number)
            # Steering for all at once would keep from each what another refuses, so they take turns.
            favoured = number % _UNSTEERED_EVERY and trails[number // _UNSTEERED_EVERY % len(trails)].name
            known = [
                signature
                for trail in trails
                for outcome, signatures in trail.known.items()
                for signature in signatures
                if trail.name == favoured or outcome == "timeout"
            ]
            specimen = steered(partial(valid, recipe, choices), known)
            if notices_errors and number % _INVALID_EVERY == 0:
                specimen = spoilt(specimen, choices) or specimen
            yield from vectors_of(specimen, f"fuzzed.{seed}.{number:06}")


def fuzz(campaign: Campaign, out: Path | None, progress: Progress | None = None) -> tuple[Path, list[View], int]:
    """Returns the folder with the log, the summary and the saved vectors, and how many documents were generated."""
    plan, run, began = campaign.plan, campaign.plan.new_run(), time.monotonic()
    with ExitStack() as stack:
        drivers = [stack.enter_context(Driver.of(run, plan, target)) for target in plan.targets]
        fuzzer = _Fuzzer(campaign, drivers)
        folder = stack.enter_context(output.claimed(out))
        output.clear(folder)
        run.header = replace(run.header, vector_folders=(str(folder / FOUND),))
        try:
            fuzzer.fuzz(progress)
            for driver in drivers:
                driver.settle()
        except (KeyboardInterrupt, SetupError):
            # What was found stays true, whereas a run that was cut short must never look like a pass.
            if len({result.implementation for result in run.results if result.status == "failed"}) == len(drivers):
                _save(run, folder, began)
            raise
        return folder, _save(run, folder, began), fuzzer.documents


def _save(run: Run, folder: Path, began: float) -> list[View]:
    run.finish(time.monotonic() - began)
    views = output.save(folder, run)
    evidence: dict[str, dict[str, Input]] = defaultdict(dict)
    for draft, _, first in (test for view in views for gap in view.gaps for test in gap.tests):
        name: str | None = first
        while name and name not in evidence[draft]:
            evidence[draft][name] = run.inputs[draft, name]
            name = evidence[draft][name].vector.twin
    for draft, inputs in evidence.items():
        write_set(folder / FOUND / draft, draft, ((each.vector, each.data) for each in inputs.values()))
    return views
