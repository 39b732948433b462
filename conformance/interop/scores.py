"""How the returned kits and the logs of runs did on the golden vectors."""

from collections.abc import Iterable
from functools import partial
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts.proposals import proposal_of
from conformance.interop import kit
from conformance.interop.attendance import Attendance
from conformance.interop.blame import cause_id
from conformance.interop.cells import GOLDEN, Blame, Failure, Pairing, State
from conformance.interop.exchanges import SOURCES
from conformance.interop.grid import Memory
from conformance.interop.participants import Participant
from conformance.results.gaps import Gap
from conformance.results.log import Footer, Run, Test
from conformance.results.view import View, views_of
from conformance.runner.plan import Plan
from conformance.runner.task import Task
from conformance.vectors.derived import before_diagnosis, is_narrowed
from conformance.vectors.selection import Selection
from conformance.vectors.sets import golden_set


class Score(Struct, frozen=True):
    """How one implementation did on the golden vectors."""

    name: str
    version: str
    # Its answers to a kit, judged here; or a result log, taken at its word.
    basis: str
    passed: int
    failed: int
    # Gaps of the severity error.
    errors: int
    # The tasks of its own operations that it has declined or has not answered.
    untried: int = 0
    # The same as a cell, so that its errors are listed and compared like those of the grids.
    cell: Pairing | None = None

    @property
    def is_waiting(self) -> bool:
        return bool(self.cell and self.cell.waiting)


def scores(attendance: Attendance, memory: Memory) -> list[Score]:
    def of_kit(team: Participant) -> Score:
        (view,) = views_of([judged_kits(attendance, memory, [team])])
        return _score(view, "kit", (test for test, _ in kit.lacking(team, attendance.proposal)))

    kits = [memory.recall(("score", each.key), partial(of_kit, each)) for each in attendance.kits]
    return kits + [_score(view, "own log", ()) for view in views_of(attendance.logs)]


def judged_kits(attendance: Attendance, memory: Memory, teams: Iterable[Participant]) -> Run:
    """The golden vectors that the kits have answered, also of a proposed revision whose base they claim."""
    proposals = [attendance.proposal] if attendance.proposal else []
    # The run is marked as a selection, since each participant chose which tasks to answer.
    plan = Plan(selection=Selection(operations=kit.KIT_OPERATIONS))

    def judge(team: Participant) -> Run:
        driver = team.driver(plan.new_run())
        drafts = (*team.claims.drafts, *(each.name for each in proposals if each.claimed_as in team.claims.drafts))
        for vectors, operation in product(map(golden_set, drafts), kit.KIT_OPERATIONS):
            list(Task(driver, vectors, operation, team.name).examine(list(vectors.vectors.values())))
        driver.settle()
        return driver.run

    run = Run(replace(plan.new_run().header, proposals=tuple(filter(None, map(proposal_of, proposals)))))
    for team in teams:
        own = memory.recall(("kit", team.key), partial(judge, team))
        run.implementations += own.implementations
        run.inputs |= own.inputs
        run.results += own.results
    run.add(Footer(len(run.results), 0))
    return run


def _score(view: View, basis: str, waiting: Iterable[Test]) -> Score:
    name, errors = view.claims.name, tuple(_failure(each) for each in view.gaps if each.severity == "error")
    passed, failed = sum(row.passed for row in view.operations), sum(row.failed for row in view.operations)
    untried = sum(each.status == "not-claimed" and each.outcome is not None for each in view.results)
    # A vector that is still judged, and shows no error, gets through.
    judged = _tasks(each.test for each in view.results if each.status in ("passed", "failed", "missed"))
    broken = {task for each in errors for task in each.tasks}
    through = tuple(each for each in judged if each not in broken)
    state: State = "fails" if errors else "works" if through else "not answered"
    cell = Pairing(
        GOLDEN,
        name,
        name,
        state,
        "",
        passed,
        passed + failed,
        errors,
        through=through,
        waiting=_tasks(waiting),
        part=basis,
    )
    return Score(name, view.claims.version, basis, passed, failed, len(errors), untried, cell)


def _failure(gap: Gap) -> Failure:
    tasks = _tasks(
        (it.draft, it.operation, before_diagnosis(name))
        for it in gap.places
        for name in it.vectors
        if not is_narrowed(name)
    )
    blame: Blame = "writer" if gap.operation in SOURCES else "reader"
    return Failure(blame, gap.draft, gap.section, gap.pointer, gap.message, tasks, gap.answer, cause_id(gap.id))


def _tasks(tests: Iterable[Test]) -> tuple[str, ...]:
    return tuple(sorted(set(map(" ".join, tests))))
