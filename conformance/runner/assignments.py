"""The vectors that one implementation gets, and the parts of that work that need nothing of each other."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from conformance.judge.grading import is_scored
from conformance.operations import GENERAL, OPERATIONS
from conformance.results.log import Result
from conformance.runner.driver import Driver
from conformance.runner.plan import Plan, Work
from conformance.runner.task import Task
from conformance.transports.discovery import Target

# A draft, and the number of one of its stages.
Part = tuple[str, int]
# Told what is being worked on, how much is done, and of how much.
Progress = Callable[[str, int, int], None]


class Assignment:
    def __init__(self, plan: Plan, target: Target, work: Work) -> None:
        """Raises SetupError if the plan selects something that the implementation's vectors do not have."""
        self.target, self.work, self.name = target, work, target.manifest.name
        self._operations, selection = plan.operations(), plan.selection
        self._chosen = selection.pick_from(work.sets)
        self._of_all_shards = replace(selection, shard=None).pick_from(work.sets) if selection.shard else self._chosen

    @cached_property
    def sizes(self) -> dict[Part, int]:
        """About how many results each part gives, in the order of the log. The sum is exact."""
        sizes = {}
        for draft, vectors in self._chosen.items():
            counts = Counter(name for each in vectors for name in each.operations if is_scored(name, each))
            for number, stage in enumerate(_stages(self._operations, OPERATIONS)):
                if stage:
                    sizes[draft, number] = sum(counts[name] for name in stage)
        return sizes

    def examine(self, driver: Driver, part: Part) -> Iterator[Result]:
        """Ask for what the driver's run does not hold yet of one part."""
        draft, number = part
        for operation in _stages(self._operations, driver.start()[1].operations)[number]:
            task = Task(driver, self.work.sets[draft], operation, self.name)
            yield from task.examine(self._chosen[draft])
            task.diagnose(self._of_all_shards[draft])
            driver.settle()


def _stages(operations: Sequence[str], offered: Collection[str]) -> tuple[Sequence[str], ...]:
    """The operations in three stretches. The second keeps together those that look behind and the one they consult."""
    looking = [number for number, name in enumerate(operations) if OPERATIONS[name].looks_behind]
    end = 1 + max((number for number, name in enumerate(operations) if name in GENERAL), default=-1)
    consulted = next((name for name in reversed(GENERAL) if name in offered), None)
    start = operations.index(consulted) if looking and consulted in operations else max(end - 1, 0)
    end = max(end, *(number + 1 for number in looking), 0)
    return operations[:start], operations[start:end], operations[end:]
