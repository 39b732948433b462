"""Migrating files and folders."""

import gzip
import json
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import msgspec

from conformance.migration.api import Refused, migrate
from conformance.migration.editor import Note
from conformance.util.errors import LimitError, SetupError
from conformance.util.files import ANYONE, OWNER, create, mode_of_copy
from conformance.validator.sources import STDIN, PassedOver, Unreadable, find_files, read_documents

FORMAT = "vcon-conformance-migration"
VERSION = 1
REPORT = "migration-report.json"


class Outcome(msgspec.Struct, omit_defaults=True):
    """What became of one document."""

    source: str
    # None if it was refused.
    valid: bool | None
    notes: list[Note]
    refused: str | None = None
    # Relative to the report.
    output: str | None = None


class Migrated(NamedTuple):
    outcomes: list[Outcome]
    # None if there is nothing to write.
    data: bytes | None


def migrate_file(file: str | Unreadable, to: str, passed_over: PassedOver | None = None) -> Migrated:
    """Migrate every document of a file, or none if one is refused. JSON Lines and arrays stay what they are."""
    outcomes, documents = [], []
    for item in read_documents(file, passed_over):
        try:
            if isinstance(item, Unreadable):
                raise Refused(item.reason)
            migration = migrate(item.data, to)
        except (Refused, LimitError) as error:
            return Migrated([Outcome(item.source, None, [], refused=str(error))], None)
        outcomes.append(Outcome(item.source, not migration.errors, migration.notes))
        documents.append(migration.document)
    if not outcomes:
        return Migrated([], None)
    if outcomes[0].source.endswith("#/0") and outcomes[0].source != file:
        return Migrated(outcomes, b"[\n" + b",\n".join(document.strip() for document in documents) + b"\n]\n")
    return Migrated(outcomes, b"".join(documents))


def plan(paths: Iterable[str], out: Path, passed_over: PassedOver) -> list[tuple[str | Unreadable, str]]:
    """Each file with its place in `out`: its path below the folder that was named, or else its name."""
    planned: list[tuple[str | Unreadable, str]] = []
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
                planned.append((file, ""))
                continue
            name = Path(os.path.relpath(file, path) if is_folder else os.path.basename(file)).as_posix()
            if name == REPORT and not any(read_documents(file, passed_over)):
                continue
            if taken.setdefault(name, file) != file:
                raise SetupError(f"{taken[name]} and {file} would both be {out / name}; migrate them one at a time")
            planned.append((file, name))
    for name in taken:
        if os.path.lexists(out / name):
            raise SetupError(f"{out / name} exists, and no file is ever overwritten; choose an empty folder")
    return planned


def migrate_into(
    out: Path,
    planned: list[tuple[str | Unreadable, str]],
    to: str,
    tell: Callable[[Outcome], None],
    passed_over: PassedOver,
) -> None:
    """Write each file in turn, and the report last. Work that is cut short leaves a report that says so.

    The report quotes the documents, so it gets only the permissions that all of them grant.
    """
    done: list[list[Outcome]] = []
    report_mode = ANYONE
    try:
        for file, name in planned:
            outcomes, data = migrate_file(file, to, passed_over)
            source = Path(outcomes[0].source if isinstance(file, Unreadable) else file)
            mode = ANYONE & mode_of_copy(source, out) if os.path.exists(source) else OWNER
            report_mode &= mode
            if data is None:
                done.append(outcomes)
            else:
                _make_folder((out / name).parent, source.absolute().parent, out)
                with _created(out / name, gzip.compress(data, mtime=0) if name.lower().endswith(".gz") else data, mode):
                    done.append([msgspec.structs.replace(outcome, output=name) for outcome in outcomes])
            for outcome in outcomes:
                tell(outcome)
    finally:
        remaining = [file.source if isinstance(file, Unreadable) else file for file, _ in planned[len(done) :]]
        if documents := msgspec.to_builtins(list(chain.from_iterable(done))):
            head = {"format": FORMAT, "version": VERSION, "complete": not remaining, "to": to}
            report = head | {"remaining": remaining, "documents": documents}
            out.mkdir(parents=True, exist_ok=True)
            # The standard encoder is used because msgspec's refuses the lone surrogates that a note can quote.
            with _created(out / REPORT, json.dumps(report, separators=(",", ":")).encode() + b"\n", report_mode):
                pass


def _make_folder(folder: Path, source: Path, out: Path) -> None:
    """Make `out` or a folder in it, and those between, each with the permissions of its counterpart in the input."""
    if not folder.is_dir():
        if folder != out:
            _make_folder(folder.parent, source.parent, out)
        folder.mkdir(mode_of_copy(source, out), parents=True)


@contextmanager
def _created(path: Path, data: bytes, mode: int) -> Iterator[None]:
    """A new file, which is removed again unless it is whole and the block has ended."""
    try:
        with create(path, mode) as stream:
            stream.write(data)
        yield
    except FileExistsError:
        raise
    except BaseException:
        path.unlink(missing_ok=True)
        raise
