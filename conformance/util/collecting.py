"""Collecting garbage seldom, for work that makes many objects and hardly any cycles."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """Parsed JSON and a log are many small objects that stay in use, and each full collection looks at them all."""
    usual = gc.get_threshold()
    # Only the outermost use changes anything, so that uses in several threads cannot leave the change behind.
    if not 0 < usual[0] < _OBJECTS_BETWEEN_COLLECTIONS:
        yield
        return
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def never_collect_what_exists() -> None:
    """Leave the present objects out of every later search. That is only for a program that owns its process."""
    gc.freeze()


def skip_last_collection() -> None:
    """Spare the process Python's search for garbage at its end, which takes a tenth of a short command's time."""
    atexit.register(never_collect_what_exists)
