"""Generated documents as a folder of vectors."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from conformance.drafts.draft import Draft
from conformance.extensions.discovery import get_draft
from conformance.generation import specimens
from conformance.generation.choices import Seeded
from conformance.generation.extensions import origin
from conformance.generation.recipes import Recipe
from conformance.generation.specimens import Specimen
from conformance.operations import GENERAL
from conformance.util.parsing import parse_plain
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import MANIFEST, VectorSet, manifest_file, write_new_files

# Twins have another suffix, so that *.vcon in a set of invalid documents matches only those.
_TWIN_SUFFIX = ".twin"


def numbered(recipe: Recipe, seed: int, number: int, invalid: bool = False) -> Specimen:
    """One document of a set. Each has a seed of its own, so a longer set begins with the shorter one."""
    return (specimens.invalid if invalid else specimens.valid)(recipe, Seeded(seed, number))


def vectors_of(specimen: Specimen, name: str) -> Iterator[tuple[Vector, Specimen]]:
    """The vector of a specimen, after that of its twin."""
    if specimen.twin is None:
        yield specimen.vector(name, "A generated document"), specimen
        return
    twin = specimen.twin.vector(f"{name}.twin", "A generated document before its fault")
    yield replace(twin, file=name + _TWIN_SUFFIX), specimen.twin
    yield specimen.vector(name, f"A generated document that breaks {specimen.rule}", twin.id), specimen


def rooted(entries: Iterable[tuple[Vector, Specimen]]) -> Iterator[tuple[Vector, Specimen]]:
    """Makes the plain conversation the twin of an extension's vectors, which count only if it is accepted."""
    for vector, specimen in entries:
        name = f"generated.{'signed-' * specimen.signed}origin"
        if specimen.draft.extension and vector.id != name and vector.twin in (None, name):
            plain = Specimen(specimen.draft, origin(specimen.draft), specimen.signed)
            yield replace(plain.vector(name, "A conversation without the extension"), file=name + _TWIN_SUFFIX), plain
            vector = replace(vector, twin=name)
        yield vector, specimen


def as_set(draft: Draft, entries: Iterable[tuple[Vector, Specimen]]) -> VectorSet:
    every = list(rooted(entries))
    inner = {vector.id: specimen.unsigned_data for vector, specimen in every if specimen.signed}
    return VectorSet(draft, {v.id: v for v, _ in every}, {v.id: specimen.data for v, specimen in every}, inner)


def specimen_of(draft: Draft, data: bytes, signed: bool = False) -> Specimen | None:
    """A vCon as a specimen. None if it is not JSON that can be written again, as the number 1e999 cannot."""
    document = parse_plain(data)
    try:
        json.dumps(document, allow_nan=False)
    except ValueError:
        return None
    return Specimen(draft, document, signed) if isinstance(document, dict) else None


def signed_set(vectors: VectorSet) -> VectorSet:
    """The clearly valid unsigned vectors of a set, each in the signed form."""
    entries = []
    for name, vector in vectors.vectors.items():
        is_plain = vector.expect == "accept" and vector.forms == ("unsigned",) and {*GENERAL} <= {*vector.operations}
        if is_plain and (specimen := specimen_of(vectors.draft, vectors.data[name], signed=True)):
            twin = vector.twin and f"signed.{vector.twin}"
            entries.append((specimen.vector(f"signed.{name}", vector.summary, twin, vector.pointer), specimen))
    return as_set(vectors.draft, entries)


def generate(recipe: Recipe, seed: int, count: int, invalid: bool) -> Iterator[list[tuple[Vector, bytes]]]:
    """For each document, its vectors with their bytes."""
    kind = "signed-" * recipe.signed + ("invalid" if invalid else "valid")
    for number in range(1, count + 1):
        specimen = numbered(recipe, seed, number, invalid)
        entries = rooted(vectors_of(specimen, f"generated.{kind}.{seed}.{number:06}"))
        yield [(vector, each.data) for vector, each in entries]


def write_set(folder: Path, draft: str, entries: Iterable[tuple[Vector, bytes]]) -> None:
    by_file = {vector.file: (vector, data) for vector, data in entries}
    files = {name: data for name, (_, data) in by_file.items()}
    write_new_files(folder, files | {MANIFEST: manifest_file(get_draft(draft), (each for each, _ in by_file.values()))})
