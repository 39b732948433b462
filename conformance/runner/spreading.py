"""Spreading a run over worker processes, with the log that one process would write.

The workers do what may run side by side, and end before anything else starts. An implementation whose answers they
doubt is left to the main process, which tests it alone.
"""

import sys
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import dropwhile
from multiprocessing import Pipe, Process
from multiprocessing.connection import Connection, wait
from typing import cast

import msgspec

from conformance.results.log import Record, Result
from conformance.results.writing import LogMark, LogWriter
from conformance.runner.assignments import Assignment, Part, Progress
from conformance.runner.plan import Plan
from conformance.runner.sharing import Briefing, Delivery, serve
from conformance.transports import children
from conformance.transports.interface import Request
from conformance.util.text import printable, shorten
from conformance.workers import initializer

# How long a worker gets to stop its implementation, and to delete what it has put in a store.
_CLOSING_SECONDS = 15


@dataclass(eq=False)
class _Piece:
    """One part of one implementation's assignment."""

    number: int
    part: Part
    size: int
    is_done: bool = False
    records: list[Record] = field(default_factory=list)
    # How many of them are in the log, and how that was before the first.
    written: int = 0
    mark: LogMark | None = None


class Spread:
    def __init__(self, log: LogWriter, assignments: Sequence[Assignment], shared: Sequence[int], least: int) -> None:
        """The workers get the implementations whose numbers are in `shared`. A second copy needs `least` to do."""
        self._log, self._assignments, self._least = log, assignments, least
        # In the order of the log, which has the first so many whole.
        self._pieces = [
            _Piece(number, part, size) for number, each in enumerate(assignments) for part, size in each.sizes.items()
        ]
        self._logged = 0
        # What is still to be given out, for each implementation that the workers have not given up.
        self._queues = {number: [each for each in self._pieces if each.number == number] for number in shared}
        # Those that cannot be split go first, so that all workers can share what is left at the end.
        self._unstarted = deque(sorted(shared, key=lambda number: assignments[number].target.manifest.most_copies > 1))
        self._busy: dict[Connection, _Piece] = {}
        # For each implementation, calls that it has accepted from a worker.
        self.accepted: dict[int, list[Request]] = defaultdict(list)

    def work(self, plan: Plan, jobs: int, progress: Progress | None) -> None:
        """Have so many workers do their share."""
        done, total = 0, sum(each.size for queue in self._queues.values() for each in queue)
        with _workers(Briefing(plan, self._log.run.header, dict(enumerate(self._assignments))), jobs) as lines:
            for line in lines:
                self._give_next(line)
            while self._queues and self._busy:
                done += sum(map(self._receive, cast(list[Connection], wait(list(self._busy)))))
                if progress and self._busy:
                    names = sorted({self._assignments[each.number].name for each in self._busy.values()})
                    progress(shorten(", ".join(names), 40), done, total)

    def left_of(self, number: int) -> list[Part]:
        """Log what is next in order. Returns the parts of this implementation that the caller has to do now."""
        self._write()
        parts = [each.part for each in self._pieces[self._logged :] if each.number == number]
        self._logged += len(parts)
        return parts

    def save(self) -> None:
        """Log all that has been delivered, in or out of order, so that an interrupted run can go on from there."""
        waiting = self._pieces[self._logged :]
        if waiting and waiting[0].mark:
            self._log.take_back(waiting[0].mark)
        self._log.add(record for each in waiting for record in each.records)

    def _receive(self, line: Connection) -> int:
        """Take one delivery. Returns how many results it has that count."""
        delivery, piece = _delivery_on(line), self._busy[line]
        if delivery.accepted:
            self.accepted[piece.number].append(delivery.accepted)
        if delivery.has_failed:
            # The fault is most likely real, and the user should not have to wait for it.
            for number in list(self._queues):
                self._give_up(number)
            return 0
        if delivery.changed:
            hint = "If it shares a file with its copies or with another adapter, put `concurrency = 1` in its manifest."
            print(printable(f"{delivery.changed}, so it is tested again, alone. {hint}"), file=sys.stderr)
        if delivery.has_doubt:
            self._give_up(piece.number, wholly=bool(delivery.changed))
        elif piece.number in self._queues:
            piece.records += delivery.records
            piece.is_done = delivery.is_last
        if delivery.is_last:
            self._give_next(line)
        self._write()
        return sum(isinstance(each, Result) and not each.control for each in delivery.records)

    def _give_up(self, number: int, wholly: bool = False) -> None:
        """Leave an implementation to the main process, from its first piece that is not done or from its start."""
        self._queues.pop(number, None)
        own = (each for each in self._pieces if each.number == number)
        if not (undone := list(dropwhile(lambda each: each.is_done and not wholly, own))):
            return
        first = self._pieces.index(undone[0])
        self._pieces[first : first + len(undone)] = [_Piece(number, each.part, each.size) for each in undone]
        if undone[0].mark:
            self._log.take_back(undone[0].mark)
            self._logged = first

    def _give_next(self, line: Connection) -> None:
        piece = self._next_after(self._busy.pop(line, None))
        # If the worker has died, reading will show it.
        with suppress(ConnectionError):
            line.send(piece and (piece.number, piece.part))
        if piece:
            self._busy[line] = piece
        else:
            line.close()

    def _next_after(self, last: _Piece | None) -> _Piece | None:
        """More of the implementation that is running, or else a new one, or else a share of the largest rest."""
        if last and self._queues.get(last.number):
            return self._take(last.number, last.part[0])
        if self._unstarted and self._queues:
            return self._take(self._unstarted.popleft())
        copies = Counter(each.number for each in self._busy.values())
        rests = {
            number: sum(each.size for each in queue)
            for number, queue in self._queues.items()
            if copies[number] < self._assignments[number].target.manifest.most_copies
        }
        number = max(rests, key=rests.__getitem__, default=None)
        return self._take(number) if number is not None and rests[number] >= self._least else None

    def _take(self, number: int, draft: str = "") -> _Piece:
        """The next piece of this draft, or else of one that no worker has loaded, or else of any."""
        queue, taken = self._queues[number], {each.part[0] for each in self._busy.values() if each.number == number}
        queue.remove(piece := min(queue, key=lambda each: (each.part[0] != draft, each.part[0] in taken)))
        return piece

    def _write(self) -> None:
        while self._logged < len(self._pieces):
            first = self._pieces[self._logged]
            first.mark = first.mark or self._log.mark()
            self._log.add(first.records[first.written :])
            first.written = len(first.records)
            if not first.is_done:
                return
            self._logged += 1
            first.records.clear()


def _delivery_on(line: Connection) -> Delivery:
    try:
        return msgspec.json.decode(line.recv_bytes(), type=Delivery)
    except (EOFError, OSError):
        # The worker was killed, perhaps for lack of memory.
        return Delivery(has_failed=True)


@contextmanager
def _workers(briefing: Briefing, count: int) -> Iterator[list[Connection]]:
    """A line to each worker. At the end of the block, none of them is left, nor anything that they started."""
    children.start_warden()
    workers: dict[Connection, Process] = {}
    try:
        for _ in range(count):
            ours, theirs = Pipe()
            with theirs:
                (worker := Process(target=serve, args=(theirs, initializer(), briefing), daemon=True)).start()
            workers[ours] = worker
        yield list(workers)
    finally:
        # A worker whose line is closed is ending already.
        for line, worker in workers.items():
            if not line.closed:
                if sys.platform == "win32":
                    children.kill_tree(cast(int, worker.pid))
                worker.terminate()
                line.close()
        for worker in workers.values():
            worker.join(_CLOSING_SECONDS)
            worker.kill()
