"""Letting several calls through at once, or one alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, Semaphore


class Throttle:
    def __init__(self, width: int) -> None:
        self._width = width
        self._places = Semaphore(width)
        self._queue = Lock()

    @contextmanager
    def passage(self, alone: bool) -> Iterator[None]:
        taken = 0
        try:
            with self._queue:
                while taken < (self._width if alone else 1):
                    taken += self._places.acquire()
            yield
        finally:
            if taken:
                self._places.release(taken)
