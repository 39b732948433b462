"""Dividing the files into batches of work, and doing one batch. That can happen in another process."""

import gzip
import os
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import IO, NamedTuple

from msgspec.structs import replace

from conformance.migration.api import MigrationOptions, Migrator, Refused
from conformance.migration.outlook import DocumentState, standing_of
from conformance.migration.results import Done, Outcome, encode
from conformance.util.collecting import collecting_seldom
from conformance.util.errors import LimitError
from conformance.util.files import OWNER, create
from conformance.validator.sources import MEMBER_MARK, Document, PassedOver, Unreadable, read_documents, read_plain

# A batch is closed once it has this many bytes or tasks.
_BATCH_BYTES = 1 << 18
_BATCH_TASKS = 200
# A file up to this size is read and written where it is migrated, which spares sending it there and back.
_SMALL_BYTES = 1 << 20
_AN_ARCHIVE = "this is an archive, which is never rewritten; unpack it and migrate the folder that has the vCons"


class Planned(NamedTuple):
    """A file to migrate."""

    # Its place among all files.
    position: int
    file: str | Unreadable
    # The path of its output in the folder, and the permissions of that.
    name: str = ""
    mode: int = OWNER

    @property
    def source(self) -> str:
        return self.file if isinstance(self.file, str) else self.file.source


class MigrationTask(NamedTuple):
    planned: Planned
    # One document of the file. None stands for all of a small file.
    item: Document | Unreadable | None


class BatchResult(NamedTuple):
    done: list[Done]
    # Each path with its reason.
    passed_over: list[tuple[str, str]]


def read_batches(files: list[Planned], passed_over: PassedOver | None = None) -> Iterator[list[MigrationTask]]:
    """The work in order. A batch can hold many files, or a part of one."""
    batch, total = [], 0
    for task, size in (pair for planned in files for pair in _tasks(planned, passed_over)):
        batch.append(task)
        total += size
        if total >= _BATCH_BYTES or len(batch) == _BATCH_TASKS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def _tasks(planned: Planned, passed_over: PassedOver | None) -> Iterator[tuple[MigrationTask, int]]:
    if planned.name and (size := _small_size(planned.source)):
        # Such a file counts for less, since no process holds it for long.
        yield MigrationTask(planned, None), size // 4
        return
    for item in read_documents(planned.file, passed_over, unwrap=False):
        if isinstance(item, Document) and item.container == "archive":
            yield MigrationTask(planned, Unreadable(item.source.partition(MEMBER_MARK)[0], _AN_ARCHIVE)), 0
            return
        yield MigrationTask(planned, item), len(item.data) if isinstance(item, Document) else 0


def _small_size(path: str) -> int:
    """The size of a small file of plain JSON, and 0 for any other. A compressed one can hold any amount."""
    with suppress(OSError):
        if os.path.isfile(path):
            with open(path, "rb", buffering=0) as file:
                size = os.fstat(file.fileno()).st_size
                return size if size <= _SMALL_BYTES and file.read(1) == b"{" else 0
    return 0


@collecting_seldom()
def migrate_batch(tasks: list[MigrationTask], options: MigrationOptions, staging: Path | None = None) -> BatchResult:
    """Does the tasks. A small file is written into the folder `staging`, under its position."""
    migrator, result = Migrator(options), BatchResult([], [])
    for planned, item in tasks:
        if item:
            result.done.append(_perform(planned, item, migrator))
            continue
        items = read_documents(planned.file, lambda *reason: result.passed_over.append(reason), unwrap=False)
        plain = read_plain(planned.file)
        done = [_perform(planned, each, migrator) for each in ((plain,) if plain else items)]
        documents = [each.document for each in done if each.document]
        if staging and done and len(documents) == len(done):
            with create(staging / str(planned.position), planned.mode) as stream:
                write_documents(iter(documents), stream)
        result.done.extend(each._replace(document=None) for each in done)
    return result


def _perform(planned: Planned, item: Document | Unreadable, migrator: Migrator) -> Done:
    try:
        if isinstance(item, Unreadable):
            raise Refused(item.reason)
        migration = migrator.migrate(item.data, item.parsed)
    except (Refused, LimitError) as error:
        entry = encode(Outcome(item.source, None, [], refused=str(error)))
        return Done(planned.position, entry, DocumentState(None), refusal=f"{item.source}: {error}")
    entry = encode(Outcome(item.source, not migration.errors, migration.notes, output=planned.name or None))
    standing = standing_of(migration, item.data, migrator)
    return Done(planned.position, entry, standing, replace(item, data=migration.document, parsed=None))


def write_documents(documents: Iterator[Document], stream: IO[bytes], may_compress: bool = True) -> None:
    """Write the documents of one file as they were held: alone, as JSON Lines or in an array, gzipped or not."""
    first = next(documents)
    is_gzipped = first.gzipped and may_compress
    with gzip.GzipFile("", "wb", 6, stream, mtime=0) if is_gzipped else nullcontext(stream) as target:
        is_array = first.container == "array"
        target.write(b"[\n" + first.data.strip() if is_array else first.data)
        # Each is written alone, since writelines keeps a spooled file in memory until it has them all.
        for document in documents:
            target.write(b",\n" + document.data.strip() if is_array else document.data)
        target.write(b"\n]\n" if is_array else b"")
