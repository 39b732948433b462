"""Writing a result log while its run goes on."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import msgspec

from conformance.results.log import FILE_NAME, PARTIAL_NAME, Header, Record, Run
from conformance.util import files

_encode = msgspec.json.Encoder().encode


class LogMark(NamedTuple):
    """How much a log held at one moment."""

    implementations: int
    inputs: int
    results: int
    size: int


class LogWriter:
    """A run and its file, kept alike. Without a file, the run is only in memory."""

    def __init__(self, run: Run, file: BinaryIO | None = None) -> None:
        self.run = run
        self._file = file

    def write(self, records: Iterable[Header | Record]) -> None:
        """Write records that the run holds already."""
        if self._file:
            self._file.writelines(_encode(record) + b"\n" for record in records)
            self._file.flush()

    def add(self, records: Iterable[Record]) -> None:
        """Add to the run and the file those records that the run lacks."""
        self.write(each for each in records if self.run.add_if_new(each))

    def mark(self) -> LogMark:
        run = self.run
        size = self._file.tell() if self._file else 0
        return LogMark(len(run.implementations), len(run.inputs), len(run.results), size)

    def take_back(self, mark: LogMark) -> None:
        """Forget all that was added after the mark."""
        del self.run.implementations[mark.implementations :], self.run.results[mark.results :]
        while len(self.run.inputs) > mark.inputs:
            self.run.inputs.popitem()
        if self._file:
            self._file.truncate(self._file.seek(mark.size))


@contextmanager
def open_log(folder: Path, run: Run) -> Iterator[LogWriter]:
    """Write what the run holds so far. The log keeps the ending `.partial` unless the block runs to its end."""
    with files.create(folder / PARTIAL_NAME, run.mode) as file:
        writer = LogWriter(run, file)
        writer.write(run.records())
        yield writer
    (folder / PARTIAL_NAME).rename(folder / FILE_NAME)
