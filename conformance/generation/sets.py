"""Generated documents as a folder of vectors."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from conformance.generation import specimens
from conformance.generation.choices import Seeded
from conformance.generation.extensions import origin
from conformance.generation.recipes import Recipe
from conformance.generation.specimens import Specimen
from conformance.vectors.manifest import FORMAT, VERSION, Manifest, Vector
from conformance.vectors.sets import MANIFEST, write_new_files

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


def generate(recipe: Recipe, seed: int, count: int, invalid: bool) -> Iterator[list[tuple[Vector, bytes]]]:
    """For each document, its vectors with their bytes."""
    kind = "signed-" * recipe.signed + ("invalid" if invalid else "valid")
    for number in range(1, count + 1):
        specimen = numbered(recipe, seed, number, invalid)
        entries = rooted(vectors_of(specimen, f"generated.{kind}.{seed}.{number:06}"))
        yield [(vector, each.data) for vector, each in entries]


def write_set(folder: Path, draft: str, entries: Iterable[tuple[Vector, bytes]]) -> None:
    by_file = {vector.file: (vector, data) for vector, data in entries}
    manifest = Manifest(FORMAT, VERSION, draft, tuple(vector for vector, _ in by_file.values()))
    files = {name: data for name, (_, data) in by_file.items()}
    write_new_files(folder, files | {MANIFEST: msgspec.json.format(msgspec.json.encode(manifest)) + b"\n"})
