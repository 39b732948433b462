"""A whole run: several implementations, each on the drafts that it claims."""

import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property, reduce
from pathlib import Path

import msgspec
from msgspec.structs import replace

from conformance.extensions.discovery import added_folders, extensions_named, get_draft
from conformance.judge.grading import is_scored
from conformance.operations import GENERAL, OPERATIONS
from conformance.results import folder as output
from conformance.results import log
from conformance.results.log import Footer, Header, Implementation, Input, Record, Result, Run
from conformance.results.summary import Summary, summarise
from conformance.runner.examiner import Examiner
from conformance.runner.narrowing import narrow
from conformance.runner.probing import Prober
from conformance.runner.resuming import confirm
from conformance.transports.discovery import Target
from conformance.transports.interface import Adapter
from conformance.transports.manifest import Manifest
from conformance.util import bundled, limits
from conformance.util.errors import SetupError
from conformance.vectors.manifest import Vector
from conformance.vectors.own import load_sets
from conformance.vectors.selection import Selection
from conformance.vectors.sets import VectorSet, golden_set

# Told the implementation's name, how many results are in and how many there will be.
Progress = Callable[[str, int, int], None]
# Each set with the vectors chosen from it.
Work = list[tuple[VectorSet, list[Vector]]]


@dataclass(frozen=True)
class Plan:
    targets: Sequence[Target]
    # Empty for the drafts that each implementation claims.
    drafts: Sequence[str] = ()
    selection: Selection = field(default_factory=Selection)
    timeout: float = limits.CALL_SECONDS
    # Further vectors, beside the golden ones.
    vector_folders: Sequence[Path] = ()

    @cached_property
    def _further_sets(self) -> list[VectorSet]:
        return [each for folder in self.vector_folders for each in load_sets(folder)]

    def operations(self) -> tuple[str, ...]:
        return tuple(name for name in OPERATIONS if name in (self.selection.operations or OPERATIONS))

    def vectors_for(self, target: Target) -> Work:
        sets = [
            reduce(
                VectorSet.joined, (each for each in self._further_sets if each.draft is draft), golden_set(draft.name)
            )
            for draft in dict.fromkeys(map(get_draft, self.drafts or claimed_drafts(target.manifest)))
        ]
        chosen = set(map(id, self.selection.pick([vector for each in sets for vector in each.vectors.values()])))
        return [(each, [vector for vector in each.vectors.values() if id(vector) in chosen]) for each in sets]

    def header(self) -> Header:
        started = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        drafts, folders = tuple(get_draft(name).name for name in self.drafts), tuple(map(str, self.vector_folders))
        return Header(
            log.FORMAT,
            log.VERSION,
            bundled.VERSION,
            started,
            self.timeout,
            self.selection,
            drafts,
            folders,
            added_folders(),
        )


def execute(
    plan: Plan, out: Path | None, progress: Progress | None = None, resume: bool = False
) -> tuple[Path, Run, Summary]:
    """Run the plan and write its log, evidence and summary. Returns the folder that holds them."""
    check_names(plan)
    work = [plan.vectors_for(target) for target in plan.targets]
    began = time.monotonic()
    run = _interrupted_run(plan, out) if resume else Run(plan.header())
    folder = output.prepare(out)
    with output.open_log(folder) as writer:
        for earlier in run.records():
            writer.write(earlier)

        def keep(record: Record) -> None:
            run.add(record)
            writer.write(record)

        for target, sets in zip(plan.targets, work, strict=True):
            with target.adapter(plan.timeout) as adapter:
                digest = _digest(sets) if plan.selection.shard else None
                claims = replace(claims_of(target, adapter), vectors_digest=digest)
                for record in _new_records(run, plan, claims, adapter, sets, progress):
                    keep(record)
        if all(result.status == "not-claimed" or result.control for result in run.results) and not plan.selection.shard:
            raise SetupError("nothing was tested: no selected vector falls within what the adapters claim")
        keep(Footer(len(run.results), round(time.monotonic() - began, 3)))
    summary = summarise(run)
    output.write_summary(folder, run, summary)
    return folder, run, summary


def check_names(plan: Plan) -> None:
    names = [target.manifest.name for target in plan.targets]
    if repeated := next((name for name in names if names.count(name) > 1), None):
        raise SetupError(f"two adapters have the name {repeated}")


def _digest(sets: Work) -> str:
    digest = hashlib.sha256()
    for vector_set, _ in sets:
        for name, vector in sorted(vector_set.vectors.items()):
            digest.update(msgspec.json.encode((vector, vector_set.data[name])))
    return digest.hexdigest()


def _interrupted_run(plan: Plan, out: Path | None) -> Run:
    if out is None or not (out / log.PARTIAL_NAME).exists():
        raise SetupError(f"to resume, name with --out a folder that holds a {log.PARTIAL_NAME}")
    run = log.read_partial_run(out / log.PARTIAL_NAME)
    names = {target.manifest.name for target in plan.targets}
    if run.header != replace(plan.header(), started=run.header.started) or not names >= {
        implementation.name for implementation in run.implementations
    }:
        raise SetupError("the interrupted run had other adapters, options or another suite version; give the same")
    run.footer = None
    return run


def claimed_drafts(manifest: Manifest) -> tuple[str, ...]:
    """The revisions, and the drafts of those claimed extensions that are known and defined for one of them."""
    if not manifest.extensions:
        return manifest.drafts
    extensions = (draft.name for draft in extensions_named(manifest.extensions) if draft.core.name in manifest.drafts)
    return tuple(dict.fromkeys((*manifest.drafts, *extensions)))


def claims_of(target: Target, adapter: Adapter) -> Implementation:
    manifest, identity = target.manifest, adapter.identity
    return Implementation(
        manifest.name,
        identity.version or manifest.version,
        target.reference,
        adapter.transport,
        identity.runtime,
        claimed_drafts(manifest),
        manifest.forms,
        manifest.extensions,
        identity.operations,
        manifest.options,
        manifest.migrates_on_load and get_draft(manifest.migrates_on_load).name,
    )


def _new_records(
    run: Run, plan: Plan, claims: Implementation, adapter: Adapter, sets: Work, progress: Progress | None
) -> Iterator[Implementation | Input | Result]:
    """The records of one implementation that the run does not hold yet."""
    if claims not in run.implementations:
        if any(known.name == claims.name for known in run.implementations):
            raise SetupError(f"{claims.name} has changed since the run was interrupted; start a new one")
        yield claims
    logged = {result.key: result for result in run.results if result.implementation == claims.name}
    total = sum(is_scored(operation, v) for _, vectors in sets for v in vectors for operation in plan.operations())
    done = sum(not result.control for result in logged.values())
    for vector_set, vectors in sets:
        for operation in plan.operations():
            task = claims.name, vector_set.draft.name, operation
            examiner = Examiner(adapter, claims, vector_set, operation)
            if earlier := [result for key, result in logged.items() if key[:3] == task]:
                confirm(Examiner(adapter, claims, vector_set, operation), earlier, vectors)
            for result in earlier:
                examiner.remember(result)
            for result in examiner.results([vector for vector in vectors if (*task, vector.id) not in logged]):
                if result.key in logged:
                    continue
                if (result.draft, result.vector) not in run.inputs:
                    yield Input(result.draft, vector_set.vectors[result.vector], vector_set.data[result.vector])
                yield result
                done += not result.control
                if progress:
                    progress(claims.name, done, total)
            if operation in GENERAL and not vector_set.draft.extension:
                yield from _narrowed(run, plan, Prober(adapter, claims, vector_set.draft, operation), vector_set)


def _narrowed(run: Run, plan: Plan, prober: Prober, vector_set: VectorSet) -> Iterator[Input | Result]:
    task = prober.claims.name, prober.draft.name, prober.operation
    results = {result.vector: result for result in run.results if result.key[:3] == task}
    selected = None
    if plan.selection.shard:
        whole = replace(plan.selection, shard=None)
        with suppress(SetupError):
            # A selection that matches only another draft's vectors leaves nothing to narrow down.
            selected = whole.pick(list(vector_set.vectors.values()))
    for record in narrow(prober, vector_set, [r for r in results.values() if r.vector in vector_set.vectors], selected):
        # A resumed run, or another implementation's narrowing, can have logged it already.
        is_logged = (
            record.vector in results if isinstance(record, Result) else (task[1], record.vector.id) in run.inputs
        )
        if not is_logged:
            yield record
