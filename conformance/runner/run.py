"""A golden run: several implementations, each on the drafts that it claims."""

import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from conformance.results import folder as output
from conformance.results import log
from conformance.results.log import Result, Run
from conformance.results.reading import read_partial_run
from conformance.results.view import View
from conformance.results.writing import LogWriter, open_log
from conformance.runner.assignments import Assignment, Part, Progress
from conformance.runner.driver import Driver
from conformance.runner.plan import Plan, Work
from conformance.runner.rechecks import first_changed, gist_of
from conformance.transports.interface import Request
from conformance.util.errors import SetupError

# Starting a worker or an implementation takes at least as long as getting so many results.
_RESULTS_IN_A_START = 400


def execute(
    plan: Plan, out: Path | None, progress: Progress | None = None, resume: bool = False, jobs: int = 1
) -> tuple[Path, list[View]]:
    """Run the plan and write its log, evidence and summary. Returns the folder that holds them."""
    assignments = [Assignment(plan, target, plan.work_for(target)) for target in plan.targets]
    if resume and (out is None or not (out / log.PARTIAL_NAME).exists()):
        raise SetupError(f"to resume, name with --out a folder that holds a {log.PARTIAL_NAME}")
    with output.claimed(out) as folder:
        run = _interrupted_run(plan, assignments, folder) if resume else plan.new_run()
        output.clear(folder)
        with open_log(folder, run) as writer:
            drive(plan, assignments, writer, progress, jobs)
        return folder, output.write_summary(folder, run)


def drive(
    plan: Plan, assignments: Sequence[Assignment], writer: LogWriter, progress: Progress | None = None, jobs: int = 1
) -> Run:
    """Ask each implementation for what the run does not hold yet, and finish the run."""
    began, run, spread = time.monotonic(), writer.run, None
    # One that a resumed run has begun goes on from its results, which only this process holds.
    begun = {each.name for each in run.implementations}
    shared = [n for n, each in enumerate(assignments) if each.name not in begun and not each.target.manifest.runs_alone]
    try:
        if (jobs := min(jobs, _worthwhile_workers([assignments[number] for number in shared]))) > 1:
            from conformance.runner.spreading import Spread

            spread = Spread(writer, assignments, shared, _RESULTS_IN_A_START)
            spread.work(plan, jobs, progress)
        for number, each in enumerate(assignments):
            if parts := spread.left_of(number) if spread else list(each.sizes):
                _drive_here(plan, each, parts, spread.accepted[number] if spread else (), writer, progress)
    except (KeyboardInterrupt, SetupError):
        if spread:
            spread.save()
        raise
    writer.write([run.finish(time.monotonic() - began)])
    return run


def _worthwhile_workers(assignments: Sequence[Assignment]) -> int:
    """How many workers would each have more to do than it takes to start them."""
    size = sum(_RESULTS_IN_A_START + sum(each.sizes.values()) for each in assignments)
    most = sum(min(each.target.manifest.most_copies, sum(map(bool, each.sizes.values())) or 1) for each in assignments)
    return min(most, size // (2 * _RESULTS_IN_A_START))


def _drive_here(
    plan: Plan,
    assignment: Assignment,
    parts: Sequence[Part],
    accepted: Sequence[Request],
    writer: LogWriter,
    progress: Progress | None,
) -> None:
    """`accepted` has calls that the implementation took from a worker, and so has to take still."""
    name, total = assignment.name, sum(assignment.sizes.values())
    done = sum(each.implementation == name and not each.control for each in writer.run.results)
    with Driver.of(writer.run, plan, assignment.target, assignment.work, writer.write) as driver:
        driver.start()[0].adopt_controls(accepted)
        for part in parts:
            for result in assignment.examine(driver, part):
                done += not result.control
                if progress:
                    progress(name, done, total)


def _interrupted_run(plan: Plan, assignments: Sequence[Assignment], folder: Path) -> Run:
    """The results so far. Raises SetupError if anything that they rest on has changed since."""
    run, fresh = read_partial_run(folder / log.PARTIAL_NAME), plan.new_run()
    names = {each.name for each in run.implementations}
    is_same = replace(run.header, resumed=False) == replace(fresh.header, started=run.header.started)
    if not is_same or not names <= {target.manifest.name for target in plan.targets}:
        raise SetupError("the interrupted run had other adapters, options or another suite version; give the same")
    run.header, run.footer, run.mode = replace(run.header, resumed=True), None, run.mode & fresh.mode
    for each in assignments:
        if each.name in names:
            with Driver.of(run, plan, each.target, each.work) as driver:
                _ask_again(driver, each.work)
    return run


def _ask_again(driver: Driver, work: Work) -> None:
    """Repeat one call for each section and each fault, since a library can change without its version or shim."""
    claims = driver.start()[1]
    samples: dict[tuple[str, str], dict[object, Result]] = defaultdict(dict)
    for result in driver.run.results:
        if result.implementation == claims.name and result.outcome in ("ok", "refused") and not result.control:
            section = driver.run.input_of(result).vector.section
            samples[result.draft, result.operation][section, gist_of(result)] = result
    for (draft, operation), chosen in samples.items():
        if changed := first_changed(driver, work.sets[draft], operation, chosen.values()):
            raise SetupError(
                f"{claims.name} has changed since the run was interrupted: it now answers"
                f" {changed.vector} otherwise in {operation}; start a new run"
            )
