"""A new adapter from a template, or as a copy of a built-in one."""

import re
from collections.abc import Iterator
from pathlib import Path

from conformance.transports.discovery import MANIFEST, built_in
from conformance.util import bundled
from conformance.util.errors import SetupError
from conformance.vectors.sets import write_new_files

# For each template, the file where the user's own calls go.
TEMPLATES = {
    "python": "shim.py",
    "node": "shim.cjs",
    "go": "shim.go",
    "rust": "src/main.rs",
    "java": "src/main/java/Shim.java",
    "cli": MANIFEST,
    "http": MANIFEST,
}
# What running an adapter leaves in its folder.
_LEFT_BEHIND = {"__pycache__", "target", "node_modules", "Cargo.lock"}
# The two ways in which an adapter names a file of another: `"../shared/name"` and `parents[1] / "shared"`.
_OUTWARD = re.compile(rb'"\.\./(?P<further>(?:\.\./)*)(?P<path>\w[\w./-]*)"|parents\[1\] / "(?P<beside>\w[\w./-]*)"')


def scaffold(origin: str, folder: Path) -> Path:
    """Write a template or a built-in adapter, named after its folder, and return the file to edit."""
    if folder.exists() and not folder.is_dir():
        raise SetupError(f"{folder} exists and is not a folder")
    source = bundled.ADAPTERS / "templates" / origin if origin in TEMPLATES else built_in()[origin].parent
    own = {path.relative_to(source).as_posix(): path.read_bytes() for path in _files_in(source)}
    files = _borrowed_by(list(own.values())) | {name: _OUTWARD.sub(_turned_inward, data) for name, data in own.items()}
    name = re.sub(r"[^\w.-]+", "-", folder.resolve().name)[:100] or "mine"
    files[MANIFEST] = re.sub(rb'(?m)^name = ".*"', f'name = "{name}"'.encode(), files[MANIFEST], count=1)
    write_new_files(folder, files)
    return folder / TEMPLATES.get(origin, MANIFEST)


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name not in _LEFT_BEHIND:
            yield from _files_in(path) if path.is_dir() else [path]


def _borrowed(reference: re.Match[bytes]) -> list[Path]:
    """The files of other adapters that a reference needs. A Python file needs those beside it, which it can import."""
    path = bundled.ADAPTERS / (reference["path"] or reference["beside"]).decode()
    if not path.exists():
        return []
    if path.is_file() and path.suffix != ".py":
        return [path]
    return [each for each in _files_in(path if path.is_dir() else path.parent) if each.name != MANIFEST]


def _borrowed_by(texts: list[bytes]) -> dict[str, bytes]:
    """All that the texts need of other adapters, and all that this needs in turn, by its path among the adapters."""
    files: dict[str, bytes] = {}
    while texts:
        for path in (each for reference in _OUTWARD.finditer(texts.pop()) for each in _borrowed(reference)):
            if (name := path.relative_to(bundled.ADAPTERS).as_posix()) not in files:
                files[name] = path.read_bytes()
                texts.append(files[name])
    return files


def _turned_inward(reference: re.Match[bytes]) -> bytes:
    """The reference with one step up less, since a copy holds what lay beside the original."""
    if not _borrowed(reference):
        return reference[0]
    if reference["beside"]:
        return b'parent / "%s"' % reference["beside"]
    return b'"%s%s"' % (reference["further"] or b"./", reference["path"])
