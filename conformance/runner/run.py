"""A golden run: several implementations, each on the drafts that it claims."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from conformance.judge.grading import is_scored
from conformance.results import folder as output
from conformance.results import log
from conformance.results.log import Result, Run
from conformance.results.reading import read_partial_run
from conformance.results.view import View
from conformance.runner.driver import Driver, OnRecord
from conformance.runner.examiner import Examiner
from conformance.runner.plan import Plan, Work
from conformance.runner.task import Task
from conformance.util.errors import SetupError

# Told what is being worked on, how much is done, and of how much.
Progress = Callable[[str, int, int], None]


def execute(
    plan: Plan, out: Path | None, progress: Progress | None = None, resume: bool = False
) -> tuple[Path, list[View]]:
    """Run the plan and write its log, evidence and summary. Returns the folder that holds them."""
    works = [plan.work_for(target) for target in plan.targets]
    for work in works:
        plan.selection.pick_from(work.sets)
    if resume and (out is None or not (out / log.PARTIAL_NAME).exists()):
        raise SetupError(f"to resume, name with --out a folder that holds a {log.PARTIAL_NAME}")
    with output.claimed(out) as folder:
        run = _interrupted_run(plan, works, folder) if resume else plan.new_run()
        output.clear(folder)
        with output.open_log(folder, run) as append:
            drive(plan, works, run, append, progress)
        return folder, output.write_summary(folder, run)


def drive(
    plan: Plan, works: Sequence[Work], run: Run, on_record: OnRecord | None = None, progress: Progress | None = None
) -> Run:
    """Ask each implementation for what the run does not hold yet, and finish the run."""
    began, operations = time.monotonic(), plan.operations()
    for target, work in zip(plan.targets, works, strict=True):
        name, chosen = target.manifest.name, plan.selection.pick_from(work.sets)
        of_all_shards = replace(plan.selection, shard=None).pick_from(work.sets) if plan.selection.shard else chosen
        total = sum(is_scored(operation, v) for vectors in chosen.values() for v in vectors for operation in operations)
        done = sum(each.implementation == name and not each.control for each in run.results)
        with Driver.of(run, plan, target, work, on_record) as driver:
            driver.start()
            for draft, vectors in chosen.items():
                for operation in operations:
                    task = Task(driver, work.sets[draft], operation, name)
                    for result in task.examine(vectors):
                        done += not result.control
                        if progress:
                            progress(name, done, total)
                    task.diagnose(of_all_shards[draft])
                    driver.settle()
    footer = run.finish(time.monotonic() - began)
    if on_record:
        on_record(footer)
    return run


def _interrupted_run(plan: Plan, works: Sequence[Work], folder: Path) -> Run:
    """The results so far. Raises SetupError if anything that they rest on has changed since."""
    run, fresh = read_partial_run(folder / log.PARTIAL_NAME), plan.new_run()
    names = {each.name for each in run.implementations}
    is_same = replace(run.header, resumed=False) == replace(fresh.header, started=run.header.started)
    if not is_same or not names <= {target.manifest.name for target in plan.targets}:
        raise SetupError("the interrupted run had other adapters, options or another suite version; give the same")
    run.header, run.footer, run.mode = replace(run.header, resumed=True), None, run.mode & fresh.mode
    for target, work in zip(plan.targets, works, strict=True):
        if target.manifest.name in names:
            with Driver.of(run, plan, target, work) as driver:
                _ask_again(driver, work)
    return run


def _ask_again(driver: Driver, work: Work) -> None:
    """Repeat one call for each section and each fault, since a library can change without its version or shim."""
    adapter, claims = driver.start()
    samples: dict[tuple[str, str], dict[object, Result]] = defaultdict(dict)
    for result in driver.run.results:
        if result.implementation == claims.name and result.outcome in ("ok", "refused") and not result.control:
            section = driver.run.input_of(result).vector.section
            samples[result.draft, result.operation][section, _gist(result)] = result
    for (draft, operation), chosen in samples.items():
        vectors, earlier = work.sets[draft], {result.vector: result for result in chosen.values()}
        for result in Examiner(adapter, claims, vectors, operation).results(
            [vectors.vectors[name] for name in earlier]
        ):
            if result.vector in earlier and _gist(result) != _gist(earlier[result.vector]):
                raise SetupError(
                    f"{claims.name} has changed since the run was interrupted: it now answers"
                    f" {result.vector} otherwise in {operation}; start a new run"
                )


def _gist(result: Result) -> object:
    return result.outcome, frozenset((fault.kind, fault.cause) for fault in result.faults)
