"""A whole run: several implementations, each on the drafts that it claims."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from conformance import bundled
from conformance.adapters.discovery import Target
from conformance.adapters.interface import OPERATIONS, Adapter
from conformance.errors import SetupError
from conformance.judge.grading import is_scored
from conformance.requirements import get_draft
from conformance.results import folder as output
from conformance.results import log
from conformance.results.log import Footer, Header, Implementation, Input, Record, Result, Run
from conformance.results.summary import Summary, summarise
from conformance.runner.examiner import Examiner
from conformance.vectors.manifest import Vector
from conformance.vectors.selection import Selection
from conformance.vectors.sets import VectorSet, golden_set

DEFAULT_TIMEOUT = 10.0

# Told the implementation's name, how many results are in and how many there will be.
Progress = Callable[[str, int, int], None]


@dataclass(frozen=True)
class Plan:
    targets: Sequence[Target]
    # Empty for the drafts that each implementation claims.
    drafts: Sequence[str] = ()
    selection: Selection = field(default_factory=Selection)
    timeout: float = DEFAULT_TIMEOUT

    def operations(self) -> tuple[str, ...]:
        return tuple(name for name in OPERATIONS if name in (self.selection.operations or OPERATIONS))

    def vectors_for(self, target: Target) -> list[tuple[VectorSet, list[Vector]]]:
        sets = [
            golden_set(draft)
            for draft in dict.fromkeys(get_draft(d).name for d in self.drafts or target.manifest.drafts)
        ]
        chosen = {v.id for v in self.selection.pick([vector for each in sets for vector in each.vectors.values()])}
        return [(each, [vector for vector in each.vectors.values() if vector.id in chosen]) for each in sets]


def execute(plan: Plan, out: Path | None, progress: Progress | None = None) -> tuple[Path, Run, Summary]:
    """Run the plan and write its log, evidence and summary. Returns the folder that holds them."""
    names = [target.manifest.name for target in plan.targets]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise SetupError(f"two adapters have the name {repeated}")
    work = [plan.vectors_for(target) for target in plan.targets]
    began = time.monotonic()
    started = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    run = Run(Header(log.FORMAT, log.VERSION, bundled.VERSION, started, plan.timeout, plan.selection))
    folder = output.prepare(out)
    with output.open_log(folder) as writer:
        writer.write(run.header)

        def keep(record: Record) -> None:
            run.add(record)
            writer.write(record)

        for target, sets in zip(plan.targets, work, strict=True):
            with target.adapter(plan.timeout) as adapter:
                for record in _records(plan, target, adapter, sets, progress):
                    if not isinstance(record, Input) or (record.draft, record.vector.id) not in run.inputs:
                        keep(record)
        if all(result.status == "not-claimed" or result.control for result in run.results):
            raise SetupError("nothing was tested: no selected vector falls within what the adapters claim")
        keep(Footer(len(run.results), round(time.monotonic() - began, 3)))
    summary = summarise(run)
    output.write_summary(folder, run, summary)
    return folder, run, summary


def claims_of(target: Target, adapter: Adapter) -> Implementation:
    manifest, identity = target.manifest, adapter.identity
    return Implementation(
        manifest.name,
        identity.version or manifest.version,
        target.reference,
        adapter.transport,
        identity.runtime,
        manifest.drafts,
        manifest.forms,
        manifest.extensions,
        identity.operations,
        manifest.options,
    )


def _records(
    plan: Plan, target: Target, adapter: Adapter, sets: list[tuple[VectorSet, list[Vector]]], progress: Progress | None
) -> Iterator[Implementation | Input | Result]:
    claims = claims_of(target, adapter)
    yield claims
    total = sum(is_scored(operation, v) for _, vectors in sets for v in vectors for operation in plan.operations())
    done = 0
    for vector_set, vectors in sets:
        for operation in plan.operations():
            for result in Examiner(adapter, claims, vector_set, operation).results(vectors):
                yield Input(result.draft, vector_set.vectors[result.vector], vector_set.data[result.vector])
                yield result
                done += not result.control
                if progress:
                    progress(claims.name, done, total)
