"""The output folder of a run. Nothing in it is ever overwritten."""

import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from conformance.results import log, summary
from conformance.results.log import Run
from conformance.results.view import View, views_of
from conformance.results.writing import open_log
from conformance.util import files, stored
from conformance.util.collecting import collecting_seldom
from conformance.util.errors import SetupError

DEFAULT_PARENT = Path("reports")
_GAPS = "gaps"
_EARLIER = "earlier"
# Each name that a run writes, with the file whose first bytes show that it is ours.
RUN_NAMES = {name: name for name in (log.FILE_NAME, log.PARTIAL_NAME, log.SUMMARY_NAME)} | {_GAPS: log.FILE_NAME}


@contextmanager
def claimed(folder: Path | None) -> Iterator[Path]:
    """A new folder or the given one, which no other run can use until the block ends."""
    if folder and folder.exists() and not folder.is_dir():
        raise SetupError(f"{folder} is not a folder")
    folder = folder or _new_folder(DEFAULT_PARENT)
    folder.mkdir(parents=True, exist_ok=True)
    if sys.platform == "win32":
        # Windows itself refuses to move the open log of another run.
        yield folder
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        raise SetupError(f"another run is writing to {folder}; wait for it, or choose another --out") from None
    except OSError:
        # Some network file systems have no locks. The log is still created only if it does not exist.
        pass
    try:
        yield folder
    finally:
        os.close(descriptor)


def clear(folder: Path, names: Mapping[str, str] = RUN_NAMES) -> None:
    """Move an earlier run out of the way."""
    present = [folder / name for name in names if (folder / name).exists() or (folder / name).is_symlink()]
    for path in present:
        # A run that was cut short has no log under its final name, and an empty one names no format.
        is_empty_log = path.name == log.PARTIAL_NAME and path.is_file() and not path.stat().st_size
        if not is_empty_log and not stored.is_ours(folder / names[path.name]):
            raise SetupError(f"{path} is not from a run of this suite and would be overwritten; choose another folder")
    if present:
        earlier = _new_folder(folder / _EARLIER)
        for path in present:
            path.rename(earlier / path.name)


def _new_folder(parent: Path) -> Path:
    stamp = datetime.now(UTC).strftime("%Y%m%d-%H%M%S")
    parent.mkdir(parents=True, exist_ok=True)
    for attempt in count(1):
        folder = parent / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


@collecting_seldom()
def write_summary(folder: Path, run: Run) -> list[View]:
    """Write the evidence of each gap and then summary.json."""
    views = views_of([run])
    for view in views:
        for gap in view.gaps:
            files.write_whole(folder / gap.input, view.input_of(gap).data, run.mode)
            if gap.output:
                files.write_whole(folder / gap.output, view.output_of(gap), run.mode)
    files.write_whole(folder / log.SUMMARY_NAME, stored.encode(summary.summarise(run, views)), run.mode)
    return views


def save(folder: Path, run: Run) -> list[View]:
    """Write a run that is whole in memory into a cleared folder."""
    with open_log(folder, run):
        pass
    return write_summary(folder, run)
