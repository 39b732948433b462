"""Timing two things in turn, so that a busy machine slows both alike."""

import subprocess
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

Work = Callable[[], object]

_ROUNDS = 9
_ROUND_SECONDS = 0.05
_LONG_SECONDS = 1


class Row(NamedTuple):
    work: str
    beside: str
    # In `unit`. Less is better, except for "per second".
    ours: float
    theirs: float
    unit: str
    target: str = ""

    @property
    def ratio(self) -> float:
        """How many times better we are."""
        return self.ours / self.theirs if self.unit == "per second" else self.theirs / self.ours


def best_seconds(*works: Work, rounds: int = _ROUNDS) -> list[float]:
    """For each, the time of one call in its quickest round."""
    repeats = list(map(_calls_in_a_round, works))
    times = [[seconds(work, count) for work, count in zip(works, repeats, strict=True)] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def _calls_in_a_round(work: Work) -> int:
    # The first call warms the caches, so it is too slow to go by unless the work is long anyway.
    return 1 if seconds(work) > _LONG_SECONDS else max(1, int(_ROUND_SECONDS / seconds(work)))


def seconds(work: Work, count: int = 1) -> float:
    start = time.perf_counter()
    for _ in range(count):
        work()
    return (time.perf_counter() - start) / count


def command(arguments: Sequence[object], statuses: tuple[int, ...] = (0,)) -> Work:
    def run() -> None:
        done = subprocess.run(list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        if done.returncode not in statuses:
            raise SystemExit(f"{arguments[0]} exited with status {done.returncode}: {done.stderr.decode()[-500:]}")

    return run
