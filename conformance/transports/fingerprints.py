"""A digest of files and source folders, which tells whether an implementation has changed."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path

from conformance.util.limits import MIB

# What tools write into a source folder. The second kind is passed over only at its top.
_GENERATED = (".*", "__pycache__", "node_modules", "*.egg-info", "*.log", "results*.jsonl*")
_BUILT = ("build", "dist", "target")
# A folder that holds one of these is a Python environment, a cache or the output of a run.
_MARKS = ("pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "results*.jsonl*")
_PROJECT_FILES = ("pyproject.toml", "package.json", "go.mod", "Cargo.toml", "pom.xml")
_SCRIPTS = (".py", ".js", ".cjs", ".mjs", ".rb", ".sh")


def named_sources(commands: Iterable[list[str]], folder: Path) -> list[Path]:
    """The programs, files and project folders that the commands name, and the scripts beside a script."""
    found: list[Path] = []
    for command in commands:
        for path in (folder / part for part in filter(None, [shutil.which(command[0]), *command])):
            if os.path.isfile(path):
                found += [path, *sorted(path.parent.glob(f"*{path.suffix}") if path.suffix in _SCRIPTS else ())]
            elif any(os.path.isfile(path / name) for name in _PROJECT_FILES):
                found.append(path)
    return list(dict.fromkeys(found))


def fingerprint(paths: Iterable[Path]) -> str:
    """Digest the names and the content. A large file counts by its size and time, so that it need not be read."""
    digest = hashlib.sha256()
    for path in paths:
        for file in _sources_in(path) if path.is_dir() else [path]:
            with suppress(OSError):
                if file.is_file():
                    facts = file.stat()
                    content = file.read_bytes() if facts.st_size < MIB else b"%d" % facts.st_mtime_ns
                    digest.update(b"%s %d %s" % (os.fsencode(file.relative_to(path)), facts.st_size, content))
    return digest.hexdigest()


def _sources_in(root: Path) -> Iterator[Path]:
    visited = set()
    for folder, subfolders, files in os.walk(root, followlinks=True):
        is_top, real = folder == str(root), os.path.realpath(folder)
        if real in visited or (not is_top and any(_is_like(name, _MARKS) for name in files + subfolders)):
            subfolders.clear()
            continue
        visited.add(real)
        subfolders[:] = sorted(name for name in subfolders if not _is_like(name, _GENERATED + _BUILT * is_top))
        yield from (Path(folder, name) for name in sorted(files) if not _is_like(name, _GENERATED))


def _is_like(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)
