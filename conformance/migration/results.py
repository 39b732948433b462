"""What became of each document, kept in flat memory, and the report that is made of it."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import IO, NamedTuple

import msgspec

from conformance.migration.api import MigrationOptions, Refused
from conformance.migration.editor import Note
from conformance.migration.outlook import DocumentState
from conformance.validator.sources import Document

FORMAT = "vcon-conformance-migration"
VERSION = 1

_MOST_NAMED = 10


class Outcome(msgspec.Struct, omit_defaults=True):
    """The report's entry for one document."""

    source: str
    # None if it was refused.
    valid: bool | None
    notes: list[Note]
    refused: str | None = None
    # Relative to the report.
    output: str | None = None


class Done(NamedTuple):
    """The result for one document."""

    # The position of its file.
    position: int
    # Its Outcome as JSON, which is cheaper to send between processes.
    entry: bytes
    standing: DocumentState
    # The migrated document, if that is still to be written.
    document: Document | None = None
    refusal: str | None = None


def encode(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        # Only the standard encoder takes the lone surrogates that a note can quote.
        return json.dumps(msgspec.to_builtins(value), separators=(",", ":")).encode()


class Ledger:
    """The outcomes of all files that are finished. `spool` is an empty temporary file for their entries."""

    def __init__(self, spool: IO[bytes]) -> None:
        self._spool = spool
        # Where the entries of the finished files end.
        self._end = 0
        self.standings: Counter[DocumentState] = Counter()
        # For each file that holds a refused document, how many others were not written because of that.
        self.held_back: Counter[str] = Counter()
        # The first few, for the terminal.
        self.refusals: list[str] = []

    @contextmanager
    def recording(self, file: str, results: Iterator[Done]) -> Iterator[Iterator[Document]]:
        """Gives the documents of one file that are still to be written, and records all once the block has ended.

        If one is refused, the block ends early, and the others are only counted.
        """
        pending: Counter[DocumentState] = Counter()
        refused: list[Done] = []

        def documents() -> Iterator[Document]:
            for done in results:
                if done.refusal:
                    refused.append(done)
                    raise Refused(done.refusal)
                self._add(done, pending)
                if done.document:
                    yield done.document

        try:
            yield documents()
        except Refused:
            held_back = pending.total()
            pending.clear()
            self._spool.seek(self._end)
            for done in chain(refused, results):
                if done.refusal:
                    self._add(done, pending)
                    self.refusals += [done.refusal][: _MOST_NAMED - len(self.refusals)]
                else:
                    held_back += 1
            self.held_back.update({file: held_back} if held_back else {})
        self._end = self._spool.tell()
        self.standings.update(pending)

    def _add(self, done: Done, pending: Counter[DocumentState]) -> None:
        self._spool.write(done.entry + b",\n")
        pending[done.standing] += 1

    def outcomes(self) -> Iterator[Outcome]:
        self._rewind(self._end)
        return (msgspec.convert(json.loads(line[:-2]), Outcome) for line in self._spool)

    def write_report(self, stream: IO[bytes], options: MigrationOptions, remaining: list[str]) -> None:
        """Write the report. This is the last use of the ledger's entries."""
        head = {"format": FORMAT, "version": VERSION, "complete": not remaining, **options._asdict()}
        held_back = [{"source": file, "documents": count} for file, count in self.held_back.items()]
        stream.write(encode(head | {"remaining": remaining, "held_back": held_back})[:-1] + b',"documents":[\n')
        self._rewind(self._end - len(b",\n"))
        shutil.copyfileobj(self._spool, stream)
        stream.write(b"\n]}\n")

    def _rewind(self, end: int) -> None:
        self._spool.truncate(end)
        self._spool.seek(0)
