"""A fuzzing run: the same generated documents through several implementations."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from dataclasses import replace as replace_fields
from functools import partial
from itertools import cycle
from pathlib import Path

from conformance.generation.choices import Seeded
from conformance.generation.recipes import Recipe
from conformance.generation.sets import rooted, vectors_of, write_set
from conformance.generation.specimens import spoilt, valid
from conformance.operations import GENERAL
from conformance.results import folder as output
from conformance.results.log import Footer, Implementation, Input, Run
from conformance.results.summary import Summary
from conformance.runner.hunting import Hunt
from conformance.runner.probing import Entry, Prober
from conformance.runner.run import Plan, check_names, claims_of
from conformance.runner.steering import steered
from conformance.transports.interface import Adapter
from conformance.util.errors import SetupError

# Within the output folder, where it is moved aside with the rest of an earlier run.
FOUND = Path("gaps", "vectors")
_BATCH = 32
# One document in so many is invalid. One in so many is not steered, so that a wrongly blamed feature is cleared.
_INVALID_EVERY, _UNSTEERED_EVERY = 4, 5
# How long shrinking can go on after the time is up.
_GRACE_SECONDS = 5.0

# Told what is going on, how much is done, and of how much.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Campaign:
    plan: Plan
    # One for each draft.
    recipes: Sequence[Recipe]
    seed: int = 0
    # It ends at whichever of these comes first.
    count: float = math.inf
    seconds: float = math.inf


class Fuzzer:
    def __init__(self, campaign: Campaign, adapters: Sequence[tuple[Adapter, Implementation]]) -> None:
        self.documents = 0
        self._campaign, self._began = campaign, time.monotonic()
        self._implementations = [claims for _, claims in adapters]
        self._inputs: dict[tuple[str, str], Input] = {}
        self._hunts: dict[str, list[Hunt]] = defaultdict(list)
        deadline = self._began + campaign.seconds + _GRACE_SECONDS
        for adapter, claims in adapters:
            tasks = [
                Prober(adapter, claims, recipe.draft, operation, deadline)
                for recipe in campaign.recipes
                for operation in campaign.plan.operations()
                if operation in GENERAL and _is_claimed(claims, recipe, operation)
            ]
            if not tasks:
                raise SetupError(f"{claims.name} claims no validate or roundtrip for the chosen drafts and form")
            for prober in tasks:
                self._hunts[prober.draft.name].append(Hunt(prober))

    def fuzz(self, progress: Progress | None = None) -> None:
        campaign = self._campaign
        for recipe in cycle(campaign.recipes):
            elapsed = time.monotonic() - self._began
            if self.documents >= campaign.count or elapsed > campaign.seconds or not any(map(self._live, self._hunts)):
                return
            if progress:
                by_count = self.documents / campaign.count >= elapsed / campaign.seconds and campaign.count < math.inf
                done, total = (self.documents, campaign.count) if by_count else (elapsed, campaign.seconds)
                progress(f"{self.documents:,} documents, {len(self._found()):,} shrunk", int(done), math.ceil(total))
            entries = list(self._batch(recipe)) if self._live(recipe.draft.name) else []
            # What was shrunk for one implementation is put to all, which shows where they disagree.
            while entries := self._fresh(recipe, entries):
                entries = [found for hunt in self._live(recipe.draft.name) for found in hunt.examine(entries)]

    def run(self, folder: Path | None = None) -> Run:
        """The log of what has been asked so far. Its commands expect the saved vectors in `folder`."""
        plan = replace_fields(self._campaign.plan, vector_folders=[folder / FOUND] if folder else [])
        results = [result for hunts in self._hunts.values() for hunt in hunts for result in hunt.results()]
        footer = Footer(len(results), round(time.monotonic() - self._began, 3))
        return Run(plan.header(), self._implementations, self._inputs, results, footer)

    def _live(self, draft: str) -> list[Hunt]:
        return [hunt for hunt in self._hunts.get(draft, ()) if not hunt.is_hopeless]

    def _found(self) -> list[str]:
        return [name for _, name in self._inputs if name.startswith("found.") and not name.endswith(".twin")]

    def _fresh(self, recipe: Recipe, entries: list[Entry]) -> list[Entry]:
        fresh = {
            v.id: (v, specimen) for v, specimen in rooted(entries) if (recipe.draft.name, v.id) not in self._inputs
        }
        for vector, specimen in fresh.values():
            self._inputs[recipe.draft.name, vector.id] = Input(recipe.draft.name, vector, specimen.data)
        return list(fresh.values())

    def _batch(self, recipe: Recipe) -> Iterator[Entry]:
        hunts, seed = self._live(recipe.draft.name), self._campaign.seed
        validates = any(hunt.prober.operation == "validate" for hunt in hunts)
        for _ in range(int(min(_BATCH, self._campaign.count - self.documents))):
            self.documents = number = self.documents + 1
            choices = Seeded(seed, number)
            # Steering for all at once would keep from each what another refuses, so they take turns.
            favoured = number % _UNSTEERED_EVERY and hunts[number // _UNSTEERED_EVERY % len(hunts)].prober.claims
            known = [
                refusal.signature
                for hunt in hunts
                for refusal in hunt.refusals
                if hunt.prober.claims is favoured or refusal.outcome == "timeout"
            ]
            specimen = steered(partial(valid, recipe, choices), known)
            if validates and number % _INVALID_EVERY == 0:
                specimen = spoilt(specimen, choices) or specimen
            yield from vectors_of(specimen, f"fuzzed.{seed}.{number:06}")


def _is_claimed(claims: Implementation, recipe: Recipe, operation: str) -> bool:
    form = "signed" if recipe.signed else "unsigned"
    return operation in claims.operations and recipe.draft.name in claims.drafts and form in claims.forms


def fuzz(campaign: Campaign, out: Path | None, progress: Progress | None = None) -> tuple[Path, Run, Summary, int]:
    """Returns the folder with the log, the summary and the saved vectors, and how many documents were generated."""
    check_names(campaign.plan)
    with ExitStack() as stack:
        started = [(each, stack.enter_context(each.adapter(campaign.plan.timeout))) for each in campaign.plan.targets]
        fuzzer = Fuzzer(campaign, [(adapter, claims_of(target, adapter)) for target, adapter in started])
        folder = output.prepare(out)
        try:
            fuzzer.fuzz(progress)
        except (KeyboardInterrupt, SetupError):
            # What was found stays true, whereas a run that was cut short must never look like a pass.
            run = fuzzer.run(folder)
            if len({result.implementation for result in run.results if result.status == "failed"}) == len(started):
                _save(run, folder)
            raise
    run = fuzzer.run(folder)
    if all(result.status == "not-claimed" or result.control for result in run.results):
        raise SetupError("nothing was tested: the adapters take none of these documents")
    return folder, run, _save(run, folder), fuzzer.documents


def _save(run: Run, folder: Path) -> Summary:
    _, summary = output.save(run, folder)
    evidence: dict[str, dict[str, Input]] = defaultdict(dict)
    for gap in (gap for implementation in summary.implementations for gap in implementation.gaps):
        name: str | None = gap.vectors[0]
        while name:
            evidence[gap.draft][name] = run.inputs[gap.draft, name]
            name = evidence[gap.draft][name].vector.twin
    for draft, inputs in evidence.items():
        write_set(folder / FOUND / draft, draft, ((each.vector, each.data) for each in inputs.values()))
    return summary
