"""One worker's share of a run: it does the parts that it is given, and watches for harm from the other workers."""

import re
import signal
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from threading import Lock

import msgspec

from conformance.judge.faults import FAILURES
from conformance.operations import GENERAL
from conformance.results.log import Header, Record, Result, Run
from conformance.runner.assignments import Assignment, Part
from conformance.runner.driver import Driver, start_target
from conformance.runner.plan import Plan
from conformance.runner.rechecks import first_changed
from conformance.transports.interface import Adapter, Answer, Identity, Request
from conformance.util.collecting import collecting_seldom
from conformance.util.errors import SetupError

# The number of an implementation in the plan, and a part of its assignment.
Order = tuple[int, Part]


class Delivery(msgspec.Struct):
    """What a worker tells the main process."""

    records: list[Record] = []
    is_last: bool = False
    # The first call that was accepted in an operation. Whoever takes over the work can tell an outage by it.
    accepted: Request | None = None
    # Whether the worker has given up this implementation, and in words, the answer that changed if one did.
    has_doubt: bool = False
    changed: str = ""
    # Whether it has met a set-up fault. If that is real, the main process meets it too, and reports it.
    has_failed: bool = False


@dataclass
class Briefing:
    """What a worker knows of the run."""

    plan: Plan
    header: Header
    assignments: dict[int, Assignment] = field(default_factory=dict)

    def __reduce__(self) -> tuple[object, ...]:
        # Sets of vectors cannot be pickled, so a worker that is not forked loads its own.
        return Briefing, (replace(self.plan), self.header)

    def assignment(self, number: int) -> Assignment:
        if number not in self.assignments:
            target = self.plan.targets[number]
            self.assignments[number] = Assignment(self.plan, target, self.plan.work_for(target))
        return self.assignments[number]


class _Doubt(Exception):
    """What the implementation did may be due to the other workers."""


def serve(line: Connection, prepare: Callable[[], None], briefing: Briefing) -> None:
    """Do each order that comes, until None does. SIGTERM stops the implementation and then the worker."""

    def deliver(delivery: Delivery) -> None:
        line.send_bytes(msgspec.json.encode(delivery))

    with suppress(KeyboardInterrupt, EOFError, ConnectionError), collecting_seldom():
        prepare()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        order: Order | None = line.recv()
        try:
            while order:
                order = _serve_one(order, line, briefing, deliver)
        except (SetupError, OSError):
            deliver(Delivery(has_failed=True))


def _serve_one(first: Order, line: Connection, briefing: Briefing, deliver: Callable[[Delivery], None]) -> Order | None:
    """Do the orders for one implementation. Returns the first that is not for it."""
    order: Order | None = first
    try:
        with ExitStack() as stack:
            copy = _Copy(briefing, first[0], stack, deliver)
            while order and order[0] == first[0]:
                copy.do(order[1])
                order = line.recv()
    except _Doubt as doubt:
        deliver(Delivery(is_last=True, has_doubt=True, changed=str(doubt)))
        order = line.recv()
    return order


class _Copy:
    """One running copy of an implementation. The parts of one draft have to come in the order of the log."""

    def __init__(self, briefing: Briefing, number: int, stack: ExitStack, deliver: Callable[[Delivery], None]) -> None:
        self._assignment, self._deliver = briefing.assignment(number), deliver
        target, self._sets = self._assignment.target, self._assignment.work.sets
        adapter, claims = start_target(briefing.plan, target, self._assignment.work, stack)
        self._adapter = _Watched(adapter, deliver)
        self._confirmed: list[Record] = []
        self._driver = Driver(Run(briefing.header), lambda _: (self._adapter, claims), self._confirmed.extend)
        self._familiar: set[object] = set()

    def do(self, part: Part) -> None:
        for _ in self._assignment.examine(self._driver, part):
            if self._confirmed:
                self._deliver(Delivery(self._checked()))
        records = self._checked()
        self._adapter.confirm()
        self._deliver(Delivery(records, is_last=True))

    def _checked(self) -> list[Record]:
        """The confirmed records. Raises _Doubt if they look like those of copies that share a file or a lock."""
        records, self._confirmed[:] = self._confirmed[:], []
        sets, working = self._sets, self._adapter.working
        novel: dict[tuple[str, str], list[Result]] = defaultdict(list)
        for each in records:
            if not isinstance(each, Result):
                continue
            # A copy that has accepted nothing may be locked out by another.
            if each.outcome in FAILURES and not (each.operation in working if each.operation in GENERAL else working):
                raise _Doubt
            vector = sets[each.draft].vectors.get(each.vector) if each.faults and not each.control else None
            if vector and not vector.recipe and (character := _character(each)) not in self._familiar:
                self._familiar.add(character)
                novel[each.draft, each.operation].append(each)
        for (draft, operation), chosen in novel.items():
            if changed := first_changed(self._driver, sets[draft], operation, chosen):
                raise _Doubt(f"{changed.implementation} gave two answers to {changed.vector} in {operation}")
        return records


def _character(result: Result) -> object:
    """What the faulty answers with one cause have in common."""
    causes = frozenset((fault.kind, None if fault.about_vector else fault.cause) for fault in result.faults)
    return result.operation, result.outcome, causes, re.sub(r"\d+", "", result.message[:30])


class _Watched(Adapter):
    """A started adapter whose time-outs raise _Doubt, as they may be due to the load of the other workers."""

    def __init__(self, inner: Adapter, deliver: Callable[[Delivery], None]) -> None:
        self._inner, self._deliver, self.concurrency = inner, deliver, inner.concurrency
        # The operations in which it has accepted something.
        self.working: set[str] = set()
        self._lock = Lock()

    def start(self) -> Identity:
        return self._inner.identity

    def call(self, request: Request) -> Answer:
        answer = self._inner.call(request)
        if answer.outcome == "timeout":
            raise _Doubt
        if answer.outcome == "ok" and request.operation not in self.working:
            with self._lock:
                self.working.add(request.operation)
                self._deliver(Delivery(accepted=request))
        return answer

    def confirm(self) -> None:
        self._inner.confirm()

    def close(self) -> None:
        self._inner.close()
