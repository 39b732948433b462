"""Migrating files and folders."""

import gzip
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from conformance.errors import LimitError, SetupError
from conformance.migration.api import Refused, migrate
from conformance.migration.editor import Note
from conformance.validator.sources import STDIN, Unreadable, find_files, read_documents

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


def migrate_file(file: str | Unreadable, to: str) -> Migrated:
    """JSON Lines and arrays stay what they are. A file is migrated whole or not at all."""
    outcomes, documents = [], []
    for item in (file,) if isinstance(file, Unreadable) else read_documents(file):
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


def plan(paths: Iterable[str], out: Path) -> list[tuple[str | Unreadable, str]]:
    """Each file with its place in `out`: its path below the folder that was named, or else its name."""
    planned: list[tuple[str | Unreadable, str]] = []
    taken = {REPORT: "the report"}
    for path in dict.fromkeys(paths):
        if path == STDIN:
            raise SetupError("standard input has no name to be stored under; leave out --out")
        is_folder = os.path.isdir(path)
        if is_folder and out.resolve().is_relative_to(Path(path).resolve()):
            raise SetupError(f"{out} is inside the input {path}; choose a folder elsewhere")
        for file in find_files([path]):
            if isinstance(file, Unreadable):
                planned.append((file, ""))
                continue
            name = Path(os.path.relpath(file, path) if is_folder else os.path.basename(file)).as_posix()
            if name == REPORT and not any(read_documents(file)):
                continue
            if taken.setdefault(name, file) != file:
                raise SetupError(f"{taken[name]} and {file} would both be {out / name}; migrate them one at a time")
            planned.append((file, name))
    for name in taken:
        if os.path.lexists(out / name):
            raise SetupError(f"{out / name} exists, and no file is ever overwritten; choose an empty folder")
    return planned


def migrate_into(out: Path, planned: Iterable[tuple[str | Unreadable, str]], to: str) -> Iterator[Outcome]:
    """Writes each file as it goes, and the report last, even if the work is cut short."""
    done: list[Outcome] = []
    out.mkdir(parents=True, exist_ok=True)
    try:
        for file, name in planned:
            outcomes, data = migrate_file(file, to)
            if data is not None:
                _create(out / name, gzip.compress(data, mtime=0) if name.lower().endswith(".gz") else data)
                outcomes = [msgspec.structs.replace(outcome, output=name) for outcome in outcomes]
            done += outcomes
            yield from outcomes
    finally:
        report = {"format": FORMAT, "version": VERSION, "to": to, "documents": msgspec.to_builtins(done)}
        # Not msgspec's encoder, which refuses the lone surrogates that a note can quote.
        _create(out / REPORT, json.dumps(report, separators=(",", ":")).encode() + b"\n")


def _create(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("xb") as stream:
        stream.write(data)
