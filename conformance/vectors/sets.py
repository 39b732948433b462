"""Loading and exporting a folder of vectors."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from conformance import bundled, stored
from conformance.errors import SetupError
from conformance.requirements import get_draft
from conformance.requirements.draft import Draft
from conformance.vectors.manifest import FORMAT, VERSION, Manifest, Vector

MANIFEST = "manifest.json"


@dataclass(frozen=True)
class VectorSet:
    draft: Draft
    vectors: Mapping[str, Vector]
    # The exact bytes of each vector, by id.
    data: Mapping[str, bytes]


def load_set(folder: Path) -> VectorSet:
    manifest = stored.load(folder / MANIFEST, Manifest, FORMAT, VERSION)
    return VectorSet(
        get_draft(manifest.draft),
        {vector.id: vector for vector in manifest.vectors},
        {vector.id: stored.read_bytes(folder / vector.file) for vector in manifest.vectors},
    )


@cache
def golden_set(draft: str) -> VectorSet:
    return load_set(bundled.VECTORS / get_draft(draft).name)


def write_new_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write all of `files`, or none if one would replace something different."""
    for name, data in files.items():
        if (path := folder / name).exists() and not (path.is_file() and path.read_bytes() == data):
            raise SetupError(f"{path} exists and differs; choose an empty folder")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def export(drafts: list[str], folder: Path) -> int:
    """Copy the golden vectors of the drafts, with the page that explains them. Returns how many there are."""
    names = [get_draft(draft).name for draft in drafts]
    folders = [bundled.PKI, bundled.CONTENT, *(bundled.VECTORS / name for name in names)]
    paths = [bundled.VECTORS / "README.md", *(path for each in folders for path in each.rglob("*"))]
    write_new_files(
        folder, {str(path.relative_to(bundled.VECTORS)): path.read_bytes() for path in paths if path.is_file()}
    )
    return sum(len(golden_set(name).vectors) for name in names)
