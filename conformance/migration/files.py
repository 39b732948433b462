"""Migrating files and folders."""

import gzip
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import IO, NamedTuple

from conformance.migration.api import Options
from conformance.migration.results import Done, Ledger, Task
from conformance.util.errors import SetupError
from conformance.util.files import ANYONE, OWNER, mode_of_copy, replacing
from conformance.validator.sources import STDIN, Document, PassedOver, Unreadable, find_files, read_documents

REPORT = "migration-report.json"

# A batch is closed once it has this many bytes or documents.
_BATCH_BYTES = 1 << 18
_BATCH_DOCUMENTS = 200


class Planned(NamedTuple):
    file: str | Unreadable
    # The path of its output in the folder.
    name: str

    @property
    def source(self) -> str:
        return self.file if isinstance(self.file, str) else self.file.source


def plan(paths: Iterable[str], out: Path, passed_over: PassedOver) -> list[Planned]:
    """Each file with its place in `out`: its path below the folder that was named, or else its name."""
    planned: list[Planned] = []
    taken = {REPORT: "the report"}
    if not out.is_dir() and (out.exists() or out.suffix.lower() in (".vcon", ".json", ".jsonl", ".ndjson", ".gz")):
        raise SetupError(f"--out takes a folder, and {out} names a file; for one file, use: migrate FILE > NEW_FILE")
    for path in dict.fromkeys(paths):
        if path == STDIN:
            raise SetupError("standard input has no name to be stored under; leave out --out")
        is_folder = stat.S_ISDIR(os.stat(path).st_mode)
        if is_folder and out.resolve().is_relative_to(Path(path).resolve()):
            raise SetupError(f"{out} is inside the input {path}; choose a folder elsewhere")
        for file in find_files([path], passed_over):
            if isinstance(file, Unreadable):
                if file.source == path:
                    raise SetupError(f"{path}: {file.reason}")
                planned.append(Planned(file, ""))
                continue
            name = file.removeprefix(os.path.join(path, "")) if is_folder else os.path.basename(file)
            name = name.replace(os.sep, "/")
            if name == REPORT and not any(read_documents(file, passed_over)):
                continue
            if taken.setdefault(name, file) != file:
                raise SetupError(f"{taken[name]} and {file} would both be {out / name}; migrate them one at a time")
            planned.append(Planned(file, name))
    for name in taken:
        _check_is_free(os.path.join(out, name))
    return planned


def _check_is_free(path: str | Path) -> None:
    if os.path.lexists(path):
        raise SetupError(f"{path} exists, and no file is ever overwritten; choose an empty folder")


def read_batches(planned: list[Planned], passed_over: PassedOver | None = None) -> Iterator[list[Task]]:
    """The documents of all files in order, a few at a time. A batch can hold many files, or a part of one."""
    batch, size = [], 0
    for position, (file, name) in enumerate(planned):
        for item in read_documents(file, passed_over):
            batch.append(Task(position, name or None, item))
            size += len(item.data) if isinstance(item, Document) else 0
            is_archive = isinstance(item, Document) and item.container == "archive"
            if size >= _BATCH_BYTES or len(batch) == _BATCH_DOCUMENTS:
                yield batch
                batch, size = [], 0
            # An archive is refused as a whole, for which its first document is enough.
            if is_archive:
                break
    if batch:
        yield batch


def write_documents(documents: Iterator[Document], stream: IO[bytes], may_compress: bool = True) -> None:
    """Write the documents of one file as they were held: alone, as JSON Lines or in an array, gzipped or not."""
    first = next(documents)
    is_gzipped = first.gzipped and may_compress
    with gzip.GzipFile("", "wb", 6, stream, mtime=0) if is_gzipped else nullcontext(stream) as target:
        if first.container == "array":
            target.write(b"[\n" + first.data.strip())
            target.writelines(b",\n" + document.data.strip() for document in documents)
            target.write(b"\n]\n")
        else:
            target.writelines(document.data for document in chain((first,), documents))


def make_output_folder(out: Path, planned: list[Planned]) -> None:
    if first := next((each for each in planned if each.name), None):
        _make_folder(out, Path(first.source).absolute().parents[first.name.count("/")], out)
    out.mkdir(parents=True, exist_ok=True)


def write_files(out: Path, planned: list[Planned], results: Iterable[Done], ledger: Ledger, options: Options) -> None:
    """Write each file in turn, whole or not at all, and the report last. If the work is cut short, that says so.

    The report quotes the documents, so it gets only the permissions that all of them grant.
    """
    finished, report_mode, mode_for = 0, ANYONE, _modes_in(out)
    try:
        for position, of_file in groupby(results, attrgetter("file")):
            source, path = planned[position].source, out / planned[position].name
            mode = mode_for(source)
            report_mode &= mode
            with ledger.recording(of_file) as documents:
                # Take the first document before making a folder, which a refused file does not need.
                first = next(documents)
                if not path.parent.is_dir():
                    _make_folder(path.parent, Path(source).absolute().parent, out)
                with replacing(path, mode) as stream:
                    write_documents(chain((first,), documents), stream)
                    _check_is_free(path)
            finished = position + 1
        finished = len(planned)
    finally:
        if ledger.standings:
            with replacing(out / REPORT, report_mode) as stream:
                ledger.write_report(stream, options, [each.source for each in planned[finished:]])
                _check_is_free(out / REPORT)


def _modes_in(out: Path) -> Callable[[str], int]:
    """A function from a file to the permissions of its copy. It works them out once for like files of one folder."""
    known: dict[object, int] = {}

    def mode_for(source: str) -> int:
        try:
            status = os.lstat(source)
            key = source if stat.S_ISLNK(status.st_mode) else (os.path.dirname(source), status.st_mode, status.st_gid)
            if key not in known:
                known[key] = ANYONE & mode_of_copy(Path(source), out)
            return known[key]
        except OSError:
            return OWNER

    return mode_for


def _make_folder(folder: Path, source: Path, out: Path) -> None:
    """Make `out` or a folder in it, and those between, each with the permissions of its counterpart in the input."""
    if not folder.is_dir():
        if folder != out:
            _make_folder(folder.parent, source.parent, out)
        folder.mkdir(mode_of_copy(source, out), parents=True)
