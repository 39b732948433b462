"""Loading and exporting a folder of vectors."""

from collections import ChainMap
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from conformance.drafts.draft import Draft
from conformance.extensions.discovery import get_draft
from conformance.operations import GENERAL, OPERATIONS
from conformance.util import bundled, stored
from conformance.util.errors import SetupError
from conformance.util.files import ANYONE, create
from conformance.vectors.manifest import FORMAT, LAYOUT_FORMAT, VERSION, LayoutFile, Vector, VectorManifest, find_loop
from conformance.vectors.recipes import made

MANIFEST = "manifest.json"
_TAKING_ALL_VALID = tuple(name for name, operation in OPERATIONS.items() if operation.takes_all_valid)
_Key = TypeVar("_Key", bound=Hashable)


@dataclass(frozen=True)
class VectorSet:
    draft: Draft
    vectors: Mapping[str, Vector]
    # The exact bytes of each vector, by id.
    data: Mapping[str, bytes]
    # The vCon inside each generated signed form.
    inner: Mapping[str, bytes] = field(default_factory=dict)
    # The bytes of each vector in each of its other header layouts, by id and layout.
    varied: Mapping[tuple[str, str], bytes] = field(default_factory=dict)

    def in_layout(self, vector: Vector, layout: str | None) -> bytes:
        """The vector in a header layout, or as it is if it does not exist in that one."""
        return self.varied[vector.id, layout] if layout and layout in vector.other_layouts else self.data[vector.id]

    def logged_data(self, name: str) -> bytes:
        """The bytes that a log keeps. Of a large vector it keeps none, as that has its recipe."""
        return b"" if self.vectors[name].recipe else self.data[name]

    def probe_of(self, operation: str) -> Vector | None:
        """The plain form that is sent in every header layout, to find out which ones an implementation takes."""
        having = {name: each for name, each in self.vectors.items() if each.other_layouts}
        roots = (each for each in having.values() if operation in each.operations and each.twin not in having)
        return None if OPERATIONS[operation].general else next(roots, None)

    def explanations_of(self, vector: Vector, operation: str) -> list[Vector]:
        """The vector that this one is explained by, the one that explains that, and so on."""
        line: list[Vector] = []
        while (next_one := self.vectors.get(vector.explained_by or "")) and next_one not in line:
            line.append(vector := next_one)
        return [each for each in line if operation in each.operations]

    def twin_of(self, vector: Vector, operation: str) -> Vector | None:
        """The vector's twin, if that makes sense in the operation."""
        twin = self.vectors.get(vector.twin or "")
        return twin if twin and operation in twin.operations else None


def joined(sets: Sequence[VectorSet]) -> VectorSet:
    """Sets of one draft as one. The files of the first are still read only when they are needed."""
    first, *others = sets
    vectors, data = dict(first.vectors), ChainMap[str, bytes]({}, first.data)  # type: ignore[arg-type]
    for other in others:
        for name, vector in other.vectors.items():
            if name in vectors and data[name] != other.data[name]:
                raise SetupError(f"two sets have different vectors with the id {name}")
            vectors[name], data[name] = vector, other.data[name]
    varied = ChainMap[tuple[str, str], bytes](*(each.varied for each in sets))  # type: ignore[arg-type]
    return VectorSet(first.draft, vectors, data, varied=varied) if others else first


def load_set(folder: Path) -> VectorSet:
    manifest = stored.load(folder / MANIFEST, VectorManifest, FORMAT, VERSION)
    vectors = {vector.id: vector for vector in manifest.vectors}
    if problem := next(_problems(manifest, vectors), None):
        raise SetupError(f"{folder / MANIFEST}: {problem}")
    read = cache(lambda name: stored.read_bytes(folder / vectors[name].file))
    data = LazyBytes(vectors, lambda name: made(recipe) if (recipe := vectors[name].recipe) else read(name))
    return VectorSet(get_draft(manifest.draft), vectors, data, varied=_varied(folder, vectors))


def _varied(folder: Path, vectors: Mapping[str, Vector]) -> Mapping[tuple[str, str], bytes]:
    @cache
    def texts(layout: str) -> LayoutFile:
        return stored.load(folder / f"layouts/{layout}.json", LayoutFile, LAYOUT_FORMAT, VERSION)

    def read(key: tuple[str, str]) -> bytes:
        name, layout = key
        if recipe := vectors[name].recipe_in(layout):
            return made(recipe)
        try:
            return texts(layout).vectors[name].translate(str.maketrans(texts(layout).shared)).encode("latin-1")
        except (KeyError, UnicodeEncodeError):
            raise SetupError(f"{folder}: the bytes of {name} in the {layout} layout are missing or damaged") from None

    return LazyBytes({(each.id, layout) for each in vectors.values() for layout in each.other_layouts}, read)


def _problems(manifest: VectorManifest, vectors: Mapping[str, Vector]) -> Iterator[str]:
    if len(vectors) != len(manifest.vectors):
        yield "two vectors have the same id"
    for vector in manifest.vectors:
        if ".." in vector.file or ":" in vector.file or vector.file.startswith(("/", "\\")):
            yield f"the file of {vector.id} is outside the folder"
    if looped := find_loop(vectors):
        yield f"the vector {looped} is made from itself"


class LazyBytes(Mapping[_Key, bytes]):
    """Read when first needed, since most commands use only a few."""

    def __init__(self, keys: Collection[_Key], read: Callable[[_Key], bytes]) -> None:
        self._keys = keys
        self._read = read

    def __getitem__(self, key: _Key) -> bytes:
        if key not in self._keys:
            raise KeyError(key)
        return self._read(key)

    def __iter__(self) -> Iterator[_Key]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)


@cache
def golden_set(draft: str) -> VectorSet:
    """The golden vectors but for the large ones, so that going through all their bytes is quick."""
    whole = with_large_vectors(draft)
    small = {name: each for name, each in whole.vectors.items() if not each.recipe}
    return VectorSet(whole.draft, small, LazyBytes(small, whole.data.__getitem__), varied=whole.varied)


@cache
def with_large_vectors(draft: str) -> VectorSet:
    """All golden vectors of a draft. The bytes of a large one are made when they are asked for."""
    described, folder = get_draft(draft), _folder_of(draft)
    # An extension can be all outside the vCon, and so have no vectors.
    if described.extension:
        return load_set(folder) if folder.exists() else VectorSet(described, {}, {})
    listed = load_set(folder)
    vectors = {name: _widened(each) for name, each in listed.vectors.items()}
    return VectorSet(described, vectors, listed.data, varied=listed.varied)


def _widened(vector: Vector) -> Vector:
    """Add the operations that take all clearly valid vectors and the field set, which a manifest does not repeat."""
    is_clear = (vector.expect in ("accept", "refuse") or vector.shape) and vector.forms == ("unsigned",)
    if not is_clear or vector.operations != GENERAL:
        return vector
    return replace(vector, operations=(*GENERAL, *_TAKING_ALL_VALID))


def _folder_of(draft: str) -> Path:
    described = get_draft(draft)
    return (described.extension and described.extension.vectors) or bundled.VECTORS / described.name


def write_new_files(folder: Path, files: Mapping[str, bytes], mode: int = ANYONE) -> None:
    """Write all of `files`, or none if one would replace something different."""
    for name, data in files.items():
        if (path := folder / name).exists() and not (path.is_file() and path.read_bytes() == data):
            raise SetupError(f"{path} exists and differs; choose an empty folder")
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileExistsError), create(folder / name, mode) as file:
            file.write(data)


def export(drafts: list[str], folder: Path, scoring: Mapping[str, bytes]) -> int:
    """Copy the golden vectors of the drafts, with the files and the page on scoring. Returns how many there are."""
    names = list(dict.fromkeys(get_draft(draft).name for draft in drafts))
    sources = {"pki": bundled.PKI, "content": bundled.CONTENT} | {name: _folder_of(name) for name in names}
    files = {
        f"{name}/{path.relative_to(source).as_posix()}": path.read_bytes()
        for name, source in sources.items()
        for path in source.rglob("*")
        if path.is_file()
    }
    for name in names:
        files |= {f"{name}/{path}": data for path, data in _spelt_out(with_large_vectors(name))}
    write_new_files(folder, {**files, **scoring} | {"README.md": (bundled.VECTORS / "README.md").read_bytes()})
    return sum(len(with_large_vectors(name).vectors) for name in names)


def _spelt_out(vectors: VectorSet) -> Iterator[tuple[str, bytes]]:
    """The files that need no recipe and share no text, by their paths in the draft's folder."""
    yield from ((each.file, vectors.data[name]) for name, each in vectors.vectors.items() if each.recipe)
    for layout in {layout for _, layout in vectors.varied}:
        texts = {
            name: vectors.varied[name, own].decode("latin-1") for name, own in sorted(vectors.varied) if own == layout
        }
        yield f"layouts/{layout}.json", layout_file(texts)


def layout_file(texts: dict[str, str], shared: dict[str, str] | None = None) -> bytes:
    return msgspec.json.format(msgspec.json.encode(LayoutFile(LAYOUT_FORMAT, VERSION, texts, shared or {}))) + b"\n"
