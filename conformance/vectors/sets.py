"""Loading and exporting a folder of vectors."""

import os
from collections import ChainMap
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from dataclasses import replace as replace_fields
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from conformance.drafts.draft import Draft
from conformance.drafts.proposals import adopt, proposal_of, proposed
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
    # For the vectors of a file of changes: the id of the base's vector that each was made from.
    origins: Mapping[str, str] = field(default_factory=dict)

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
    read = cache(lambda name: stored.read_bytes(os.path.join(folder, vectors[name].file)))
    data = LazyBytes(vectors, lambda name: made(recipe) if (recipe := vectors[name].recipe) else read(name))
    return VectorSet(_draft_of(folder, manifest), vectors, data, varied=_varied(folder, vectors))


def _draft_of(folder: Path, manifest: VectorManifest) -> Draft:
    """A set that was made for a file of changes holds those changes."""
    if proposal := manifest.proposal:
        if not (known := proposed(proposal.name)):
            adopt(proposal)
        elif (own := proposal_of(known)) and own.text != proposal.text:
            raise SetupError(f"{folder} was made for other changes under the name {known.name}; make it again")
    return get_draft(manifest.draft)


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


def golden_set(draft: str | Draft) -> VectorSet:
    """The golden vectors but for the large ones, so that going through all their bytes is quick."""
    return _golden_set(draft if isinstance(draft, Draft) else get_draft(draft))


def with_large_vectors(draft: str | Draft) -> VectorSet:
    """All golden vectors of a draft. The bytes of a large one are made when they are asked for."""
    return _with_large_vectors(draft if isinstance(draft, Draft) else get_draft(draft))


# These caches go by the draft and not by its name, which a file of changes keeps when it is edited.
@cache
def _golden_set(draft: Draft) -> VectorSet:
    whole = with_large_vectors(draft)
    small = {name: each for name, each in whole.vectors.items() if not each.recipe}
    return replace_fields(whole, vectors=small, data=LazyBytes(small, whole.data.__getitem__))


@cache
def _with_large_vectors(described: Draft) -> VectorSet:
    folder = _folder_of(described)
    if is_made_from_changes(described):
        from conformance.vectors.changed import change_vectors

        base = golden_set(described.revision.described.name)
        made = {each.vector.id: each for each in change_vectors(described, base.vectors, base.data)}
        return VectorSet(
            described,
            {name: each.vector for name, each in made.items()},
            {name: each.data for name, each in made.items()},
            origins={name: each.origin for name, each in made.items()},
        )
    # An extension can be all outside the vCon, and so have no vectors.
    if described.extension:
        written = _own_set(described, folder) if folder.exists() else VectorSet(described, {}, {})
        return joined([written, _generated_set(described)]) if _is_generated(described) else written
    listed = load_set(folder)
    vectors = {name: _widened(each) for name, each in listed.vectors.items()}
    return VectorSet(described, vectors, listed.data, varied=listed.varied)


def _own_set(extension: Draft, folder: Path) -> VectorSet:
    if (written := load_set(folder)).draft.name != extension.name:
        raise SetupError(f"{folder / MANIFEST}: these are vectors of {written.draft.name}, not of {extension.name}")
    return written


def _is_generated(draft: Draft) -> bool:
    """Whether it is a user's data file. Ours have golden vectors alone, which no release of hypothesis changes."""
    has_schemas = draft.extension is not None and draft.extension.schemas is not None
    return has_schemas and not (bundled.VECTORS / draft.name).is_dir()


def _generated_set(draft: Draft) -> VectorSet:
    from conformance.vectors.from_schemas import schema_vectors
    from conformance.vectors.from_schemas.samples import CoreVectors

    core = golden_set(draft.core)
    made = list(schema_vectors(draft, CoreVectors(core.vectors, core.data)))
    return VectorSet(draft, {each.id: each for each, _ in made}, {each.id: data for each, data in made})


def has_outside_vectors(draft: Draft) -> bool:
    """Whether an extension's vectors do not come with the release."""
    return bool(draft.extension and draft.extension.vectors) or _is_generated(draft)


def _is_unstored(draft: Draft) -> bool:
    return is_made_from_changes(draft) or _is_generated(draft)


def _widened(vector: Vector) -> Vector:
    """Add the operations that take all clearly valid vectors and the field set, which a manifest does not repeat."""
    is_clear = (vector.expect in ("accept", "refuse") or vector.shape) and vector.forms == ("unsigned",)
    if not is_clear or vector.operations != GENERAL:
        return vector
    return replace(vector, operations=(*GENERAL, *_TAKING_ALL_VALID))


def is_made_from_changes(draft: Draft) -> bool:
    """Whether a draft is a small revision without a folder of vectors."""
    return draft.revision.is_proposed or (bool(draft.former) and not _folder_of(draft).is_dir())


def _folder_of(described: Draft) -> Path:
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
    stored_sets = {name: _folder_of(get_draft(name)) for name in names if not _is_unstored(get_draft(name))}
    sources = {"pki": bundled.PKI, "content": bundled.CONTENT} | stored_sets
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
    is_unstored = _is_unstored(vectors.draft)
    yield from ((each.file, vectors.data[name]) for name, each in vectors.vectors.items() if each.recipe or is_unstored)
    if is_unstored:
        yield MANIFEST, manifest_file(vectors.draft, vectors.vectors.values())
    for layout in {layout for _, layout in vectors.varied}:
        texts = {
            name: vectors.varied[name, own].decode("latin-1") for name, own in sorted(vectors.varied) if own == layout
        }
        yield f"layouts/{layout}.json", layout_file(texts)


def manifest_file(draft: Draft, vectors: Iterable[Vector]) -> bytes:
    return stored.encode(VectorManifest(FORMAT, VERSION, draft.name, tuple(vectors), proposal_of(draft)))


def layout_file(texts: dict[str, str], shared: dict[str, str] | None = None) -> bytes:
    return msgspec.json.format(msgspec.json.encode(LayoutFile(LAYOUT_FORMAT, VERSION, texts, shared or {}))) + b"\n"
