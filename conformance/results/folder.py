"""The output folder of a run. Nothing in it is ever overwritten."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import BinaryIO

import msgspec

from conformance.results import log, summary
from conformance.results.log import Run
from conformance.results.summary import Summary
from conformance.util import stored
from conformance.util.errors import SetupError

_DEFAULT_PARENT = Path("reports")
_GAPS = "gaps"
_EARLIER = "earlier"
# Each name that a run writes, with the file whose first bytes show that it is ours.
RUN_NAMES = {name: name for name in (log.FILE_NAME, log.PARTIAL_NAME, summary.FILE_NAME)} | {_GAPS: log.FILE_NAME}


def prepare(folder: Path | None, names: Mapping[str, str] = RUN_NAMES) -> Path:
    """A new folder, or the given one with an earlier run moved out of the way."""
    if folder is None:
        return _new_folder(_DEFAULT_PARENT)
    if folder.exists() and not folder.is_dir():
        raise SetupError(f"{folder} is not a folder")
    folder.mkdir(parents=True, exist_ok=True)
    present = [folder / name for name in names if (folder / name).exists() or (folder / name).is_symlink()]
    for path in present:
        if not stored.is_ours(folder / names[path.name]):
            raise SetupError(f"{path} is not from a run of this suite and would be overwritten; choose another folder")
    if present:
        earlier = _new_folder(folder / _EARLIER)
        for path in present:
            path.rename(earlier / path.name)
    return folder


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


class LogWriter:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._encoder = msgspec.json.Encoder()

    def write(self, record: log.Header | log.Record) -> None:
        self._file.write(self._encoder.encode(record) + b"\n")
        self._file.flush()


@contextmanager
def open_log(folder: Path) -> Iterator[LogWriter]:
    """The log keeps the ending `.partial` unless the block runs to its end."""
    with (folder / log.PARTIAL_NAME).open("xb") as file:
        yield LogWriter(file)
    (folder / log.PARTIAL_NAME).rename(folder / log.FILE_NAME)


def write_summary(folder: Path, run: Run, result: Summary) -> None:
    """Write the evidence of each gap and then summary.json."""
    outputs = {each.key: each.output for each in run.results if each.output is not None}
    for implementation in result.implementations:
        for gap in implementation.gaps:
            (folder / _GAPS).mkdir(exist_ok=True)
            (folder / gap.input).write_bytes(run.inputs[gap.draft, gap.vectors[0]].data)
            if gap.output:
                (folder / gap.output).write_bytes(
                    outputs[implementation.name, gap.draft, gap.operation, gap.vectors[0]]
                )
    # Renamed into place, so that a full disk never leaves half a verdict.
    unfinished = folder / f"{summary.FILE_NAME}.{os.getpid()}.partial"
    unfinished.write_bytes(msgspec.json.format(msgspec.json.encode(result)) + b"\n")
    unfinished.rename(folder / summary.FILE_NAME)


def save(run: Run, out: Path | None) -> tuple[Path, Summary]:
    """Write a run that is whole in memory."""
    folder, result = prepare(out), summary.summarise(run)
    write_run(folder, run, result)
    return folder, result


def write_run(folder: Path, run: Run, result: Summary) -> None:
    with open_log(folder) as writer:
        for record in run.records():
            writer.write(record)
    write_summary(folder, run, result)
