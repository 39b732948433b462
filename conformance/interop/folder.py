"""The folder of an event. Each team only ever adds files of its own, and all that is there is untrusted."""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

from conformance.interop.records import History, TeamRecord, encode_records, load_records, newest_history
from conformance.util import files, limits
from conformance.util.errors import SetupError

TEAMS = "teams"
# All records in one file, as `--out` has them.
ANSWERS = "answers.json"
# What file managers, archivers, editors and drives leave behind.
LITTER = re.compile(
    r"[.~].*|(eh)?thumbs\.db|desktop\.ini|__macosx|@eadir|icon\r|.*(~|zone\.identifier|\.tmp|\.part)", re.IGNORECASE
)


def is_event(folder: Path) -> bool:
    return os.path.lexists(folder / ANSWERS) or is_shared(folder)


def is_shared(folder: Path) -> bool:
    """Whether teams have joined it. A folder of vCons can have a subfolder of the same name."""
    return any(folder.glob(f"{TEAMS}/*-{'[0-9a-f]' * 8}*"))


def shared_near(folder: Path) -> list[Path]:
    """The shared folders that are in this one, around it or beside it."""
    whole = folder.resolve()
    near = (*sorted(whole.glob("*/")), *whole.parents, *sorted(whole.parent.glob("*/")))
    found = (each.resolve() for each in near if os.access(each, os.X_OK) and is_shared(each))
    return [Path(os.path.relpath(each)) for each in dict.fromkeys(found) if each != whole]


def file_name(name: str) -> str:
    """A name that is safe on any file system, and that differs for names which differ only in case."""
    plain = "-".join(re.findall("[a-z0-9]+", name.lower()))[:40].rstrip("-") or ("team" if name else "organiser")
    return f"{plain}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"


def plain_file(path: Path, most_bytes: int = limits.DOCUMENT_BYTES) -> Path:
    """Raises SetupError for a link, which would put one of the reader's own files into the published results."""
    if path.is_symlink() or not path.is_file():
        raise SetupError(f"{path} is not a plain file")
    if path.stat().st_size > most_bytes:
        raise SetupError(f"{path} is past the limit of {most_bytes // limits.MIB} MiB")
    return path


def read_event(folder: Path) -> tuple[list[History], list[str]]:
    """Each team's history in the order of joining, and in words what could not be used."""
    notes: list[str] = []
    joined = sorted(_team_records(folder, notes), key=lambda each: (each.round, each.time, each.claims.name))
    first = load_records(plain_file(folder / ANSWERS)) if os.path.lexists(folder / ANSWERS) else []
    by_team: dict[str, list[TeamRecord]] = {}
    for record in (*first, *joined):
        by_team.setdefault(record.claims.name, []).append(record)
    histories = []
    for name, records in by_team.items():
        history, passed_over = newest_history(records)
        notes += (f"{name or 'The organiser'}: {words}." for words in passed_over)
        histories += [history] if history else []
    return histories, notes


def team_files(folder: Path) -> Iterator[Path]:
    """All that is in the teams' folders, and whatever lies beside those."""
    teams = _not_linked(folder / TEAMS)
    for entry in _entries(teams) if teams.is_dir() else ():
        is_open = not entry.is_symlink() and entry.is_dir() and os.access(entry, os.R_OK | os.X_OK)
        yield from _entries(entry) if is_open else [entry]


def _entries(folder: Path) -> list[Path]:
    return sorted(each for each in folder.iterdir() if not LITTER.fullmatch(each.name))


def _team_records(folder: Path, notes: list[str]) -> Iterator[TeamRecord]:
    for path in team_files(folder):
        shown = path.relative_to(folder).as_posix()
        try:
            records = load_records(plain_file(path))
            # A drive can make a second folder whose name goes on, as in "name (1)".
            if not all(path.parent.name.lower().startswith(file_name(each.claims.name)) for each in records):
                raise SetupError("it holds the answers of a team whose folder this is not")
        except (SetupError, OSError) as error:
            reason = str(error).replace(str(path), "it").removeprefix("it: ")
            notes.append(f"Skipped {shown}, which may be damaged or still syncing: {reason}.")
        else:
            yield from records


def hand_in(folder: Path, record: TeamRecord) -> Path:
    """Add the record as a file whose name nobody else can choose. Returns its path."""
    team = _not_linked(_not_linked(folder / TEAMS) / file_name(record.claims.name))
    path = team / f"round-{record.round}-{record.id}.json"
    if len(data := encode_records([record])) > limits.DOCUMENT_BYTES:
        raise SetupError(f"this round is past the limit of {limits.DOCUMENT_BYTES // limits.MIB} MiB for one file")
    files.write_whole(path, data)
    return path


def _not_linked(path: Path) -> Path:
    if path.is_symlink():
        raise SetupError(f"{path} is a link, and an event follows none; remove it")
    return path
