"""Spreading work over all cores, with the results in the order of the work."""

import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from conformance.drafts.proposals import Proposal, all_proposals, inherit
from conformance.extensions.discovery import add_folders, added_folders
from conformance.util.errors import SetupError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

# ProcessPoolExecutor refuses more workers than this on Windows.
_MOST_ON_WINDOWS = 61


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_order(
    work: Callable[[Batch], Result],
    batches: Iterable[Batch],
    jobs: int,
    start: Callable[[], object] | None = None,
    ahead: int = 2,
) -> Generator[Result, None, None]:
    """The result of `work` on each batch. Each worker gets only `ahead` in advance, so that memory stays flat.

    Each worker calls `start` first. Both functions and the batches have to be picklable.
    """
    batches = iter(batches)
    if not (first := list(islice(batches, 1))):
        return
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
    pool = ProcessPoolExecutor(jobs, initializer=initializer(start))
    try:
        futures = (pool.submit(work, batch) for batch in chain(first, batches))
        under_way = deque(islice(futures, ahead * jobs))
        while under_way:
            done = under_way.popleft().result()
            under_way.extend(islice(futures, 1))
            yield done
    except BrokenProcessPool:
        raise SetupError("a worker process was killed, perhaps for lack of memory; try --jobs 1") from None
    finally:
        pool.shutdown(cancel_futures=True)


def initializer(start: Callable[[], object] | None = None) -> Callable[[], None]:
    """What a new worker calls first, to know the drafts that this process knows and to end with it."""
    return partial(_start_worker, added_folders(), all_proposals(), start)


def _start_worker(
    extension_folders: tuple[str, ...], proposals: tuple[Proposal, ...], start: Callable[[], object] | None
) -> None:
    from threading import Thread

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    inherit(proposals)
    add_folders(extension_folders)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()
    if start:
        start()


def _exit_with_parent() -> None:
    """End this worker once the main process has gone, which after SIGKILL nothing else would do."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
