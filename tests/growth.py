"""Telling whether work grows faster than its input, by counting and never by timing."""

import gc
import sys
import tracemalloc


def _traced(job, on_line):
    def trace(frame, event, argument):
        on_line()
        return trace

    # A collection would run the finalisers of other tests' garbage, and those would be counted.
    usual, collects = sys.gettrace(), gc.isenabled()
    gc.disable()
    sys.settrace(trace)
    try:
        job()
    finally:
        sys.settrace(usual)
        if collects:
            gc.enable()


def _lines(job):
    executed = []
    _traced(job, lambda: executed.append(None))
    return len(executed)


def _bytes(job):
    """The bytes that a job allocates in large blocks, even if it frees them again."""
    total = before = 0

    def add():
        nonlocal total, before
        now, peak = tracemalloc.get_traced_memory()
        tracemalloc.reset_peak()
        total, before = total + (peak - before) * (peak - before > 1000), now

    tracemalloc.start()
    try:
        _traced(job, add)
    finally:
        tracemalloc.stop()
    return total


def _warmed(job_of_size, *sizes):
    """The jobs, each after a first run that fills the caches and imports what is needed."""
    jobs = list(map(job_of_size, sizes))
    for job in jobs:
        job()
    return jobs


def assert_linear(job_of_size, size=8):
    """Counts executed lines. `job_of_size` makes an input of a size, and returns a call that works on it."""
    small, middle, large = map(_lines, _warmed(job_of_size, size, 2 * size, 4 * size))
    # The differences leave out what does not depend on the size. Their ratio is 2 if linear, and up to 4 if quadratic.
    assert small < middle and (large - middle) / (middle - small) < 2.1, f"lines: {small}, {middle}, {large}"


def assert_copies_linear(job_of_size, size=16):
    """Counts allocated bytes, which shows the copies that one line makes of a large value."""
    small, large = map(_bytes, _warmed(job_of_size, size, 10 * size))
    # Tables grow in steps, so linear work gives about 10 and not exactly that. Quadratic work gives about 100.
    # The floor leaves room for what other threads allocate.
    assert large < 35 * max(small, 50_000), f"bytes: {small}, {large}"
