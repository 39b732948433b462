"""Planning the output folder of a migration, and filling it."""

import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path

from conformance.migration.api import MigrationOptions
from conformance.migration.batches import Planned, write_documents
from conformance.migration.results import Done, Ledger
from conformance.util.errors import SetupError
from conformance.util.files import ANYONE, OWNER, create, mode_of_copy, replacing
from conformance.validator.sources import STDIN, PassedOver, Unreadable, find_files, read_documents

REPORT = "migration-report.json"
_ON_A_ZIP = "unpack it and migrate the folder that has the vCons"


def plan(paths: Iterable[str], out: Path, passed_over: PassedOver) -> list[Planned]:
    """Each file with its place in `out`: its path below the folder that was named, or else its name."""
    planned: list[Planned] = []
    taken, mode_for = {REPORT: "the report"}, _modes_in(out)
    if not out.is_dir() and (out.exists() or out.suffix.lower() in (".vcon", ".json", ".jsonl", ".ndjson", ".gz")):
        raise SetupError(f"--out takes a folder, and {out} names a file; for one file, use: migrate FILE > NEW_FILE")
    for path in dict.fromkeys(paths):
        if path == STDIN:
            raise SetupError("standard input has no name to be stored under; leave out --out")
        is_folder = stat.S_ISDIR(os.stat(path).st_mode)
        if is_folder and out.resolve().is_relative_to(Path(path).resolve()):
            raise SetupError(f"{out} is inside the input {path}; choose a folder elsewhere")
        for file in find_files([path], passed_over, _ON_A_ZIP):
            if isinstance(file, Unreadable):
                if file.source == path:
                    raise SetupError(f"{path}: {file.reason}")
                planned.append(Planned(len(planned), file))
                continue
            name = file.removeprefix(os.path.join(path, "")) if is_folder else os.path.basename(file)
            name = name.replace(os.sep, "/")
            if name == REPORT and not any(read_documents(file, passed_over)):
                continue
            if taken.setdefault(name, file) != file:
                raise SetupError(f"{taken[name]} and {file} would both be {out / name}; migrate them one at a time")
            planned.append(Planned(len(planned), file, name, mode_for(file)))
    for name in taken:
        _check_is_free(os.path.join(out, name))
    return planned


def _check_is_free(path: str | Path) -> None:
    if os.path.lexists(path):
        raise SetupError(f"{path} exists, and no file is ever overwritten; choose an empty folder")


@contextmanager
def staging_folder(out: Path, planned: list[Planned]) -> Iterator[Path]:
    """Makes `out`, and in it for the length of the block a hidden folder for the files that are not whole yet."""
    if first := next((each for each in planned if each.name), None):
        _make_folder(out, Path(first.source).absolute().parents[first.name.count("/")], out)
    staging = out / f".{os.urandom(8).hex()}.partial"
    staging.mkdir(parents=True)
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def write_files(
    staging: Path, planned: list[Planned], results: Iterable[Done], ledger: Ledger, options: MigrationOptions
) -> None:
    """Move each file into place once it is whole, and write the report last. If the work is cut short, that says so.

    The report quotes the documents, so it gets only the permissions that all of them grant.
    """
    out, finished, report_mode = staging.parent, 0, ANYONE
    try:
        for position, of_file in groupby(results, attrgetter("position")):
            each, staged = planned[position], os.path.join(staging, str(position))
            report_mode &= each.mode
            with ledger.recording(each.source, of_file) as documents:
                if first := next(documents, None):
                    with create(Path(staged), each.mode) as stream:
                        write_documents(chain((first,), documents), stream)
                path = os.path.join(out, each.name)
                if not os.path.isdir(os.path.dirname(path)):
                    _make_folder(Path(path).parent, Path(each.source).absolute().parent, out)
                _check_is_free(path)
                os.rename(staged, path)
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
