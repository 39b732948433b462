"""Spreading a run over worker processes, with the log that one process would write.

The workers do what may run side by side, and end before anything else starts. At any doubt they all stop, and the main
process does their work itself.
"""

import sys
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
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


@dataclass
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
        # All that is not in the log yet, in its order.
        self._pieces = deque(
            _Piece(number, part, size) for number, each in enumerate(assignments) for part, size in each.sizes.items()
        )
        self._queues = {number: deque(each for each in self._pieces if each.number == number) for number in shared}
        self._unstarted = deque(shared)
        self._whole = list(self._pieces)
        # For each implementation, calls that it has accepted from a worker.
        self.accepted: dict[int, list[Request]] = defaultdict(list)

    def work(self, plan: Plan, jobs: int, progress: Progress | None) -> None:
        """Have so many workers do their share."""
        briefing = Briefing(plan, self._log.run.header, dict(enumerate(self._assignments)))
        with _workers(briefing, jobs) as lines:
            if (doubt := self._collect(lines, progress)) is not None:
                left = self._whole if doubt else self._pieces
                self._pieces = deque(_Piece(each.number, each.part, each.size) for each in left)
                self._take_back(left)
        if doubt:
            hint = "If copies of it share a file, put `concurrency = 1` in its manifest."
            print(printable(f"{doubt}, so the run starts again on one core. {hint}"), file=sys.stderr)

    def left_of(self, number: int) -> list[Part]:
        """Log what is next in order. Returns the parts of this implementation that the caller has to do now."""
        self._write()
        parts = []
        while self._pieces and self._pieces[0].number == number:
            parts.append(self._pieces.popleft().part)
        return parts

    def save(self) -> None:
        """Log all that has been delivered, in or out of order, so that an interrupted run can go on from there."""
        self._take_back(self._pieces)
        self._log.add(record for each in self._pieces for record in each.records)

    def _take_back(self, pieces: Sequence[_Piece]) -> None:
        if pieces and pieces[0].mark:
            self._log.take_back(pieces[0].mark)

    def _collect(self, lines: Sequence[Connection], progress: Progress | None) -> str | None:
        """Returns the doubt that ended the work, if there was one."""
        doubts: list[str] = []
        busy: dict[Connection, _Piece] = {}
        done, total = 0, sum(each.size for queue in self._queues.values() for each in queue)

        def give_next(line: Connection) -> None:
            piece = self._next_after(busy.pop(line, None))
            # If the worker has died, reading will show it.
            with suppress(ConnectionError):
                line.send(piece and (piece.number, piece.part))
            if piece:
                busy[line] = piece
            else:
                line.close()

        for line in lines:
            give_next(line)
        while busy and not doubts:
            for line in cast(list[Connection], wait(list(busy))):
                delivery, piece = _delivery_on(line), busy[line]
                if delivery.doubt is not None:
                    doubts.append(delivery.doubt)
                if delivery.accepted:
                    self.accepted[piece.number].append(delivery.accepted)
                piece.records += delivery.records
                if delivery.is_last:
                    piece.is_done = True
                    give_next(line)
                self._write()
                done += sum(isinstance(each, Result) and not each.control for each in delivery.records)
                if progress and busy:
                    names = sorted({self._assignments[each.number].name for each in busy.values()})
                    progress(shorten(", ".join(names), 40), done, total)
        return max(doubts, default=None)

    def _next_after(self, last: _Piece | None) -> _Piece | None:
        """More of the implementation that is running, or else a new one, or else a share of the largest rest."""
        if last and self._queues[last.number]:
            return self._queues[last.number].popleft()
        if self._unstarted:
            return self._queues[self._unstarted.popleft()].popleft()
        rests = {
            number: sum(each.size for each in queue) for number, queue in self._queues.items() if self._may_copy(number)
        }
        number = max(rests, key=rests.__getitem__, default=None)
        return self._queues[number].popleft() if number is not None and rests[number] >= self._least else None

    def _may_copy(self, number: int) -> bool:
        copies = sum(each.number == number and not each.is_done for each in self._pieces) - len(self._queues[number])
        return copies < self._assignments[number].target.manifest.most_copies

    def _write(self) -> None:
        while self._pieces:
            first = self._pieces[0]
            first.mark = first.mark or self._log.mark()
            self._log.add(first.records[first.written :])
            first.written = len(first.records)
            if not first.is_done:
                return
            self._pieces.popleft().records.clear()


def _delivery_on(line: Connection) -> Delivery:
    try:
        return msgspec.json.decode(line.recv_bytes(), type=Delivery)
    except (EOFError, OSError):
        # The worker was killed, perhaps for lack of memory.
        return Delivery(doubt="")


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
