"""Vectors that are sent again, for each further way in which a library does the same thing. See docs/adapters.md."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace as replace_fields
from fnmatch import fnmatchcase

from msgspec.structs import replace

from conformance.vectors.derived import WAY
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import LazyBytes, VectorSet

# By operation and the name of the way, patterns for the ids of the vectors that it bears on.
Ways = Mapping[str, Mapping[str, Sequence[str]]]


def with_ways(vectors: VectorSet, ways: Ways) -> VectorSet:
    """Add a copy `ID~WAY` of each vector that a way bears on, and of its twins, with the argument `way`."""
    operations: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for operation, named in ways.items():
        offered = [each for each in vectors.vectors.values() if operation in each.operations and not each.is_own]
        for way, patterns in named.items():
            for start in (each for each in offered if any(fnmatchcase(each.id, pattern) for pattern in patterns)):
                vector: Vector | None = start
                while vector:
                    operations[vector.id, way][operation] = None
                    vector = vectors.twin_of(vector, operation)
    if not operations:
        return vectors
    every = dict(vectors.vectors)
    for (name, way), own in operations.items():
        vector, suffix = every[name], WAY + way.lower()
        every[name + suffix] = replace(
            vector,
            id=name + suffix,
            twin=f"{vector.twin}{suffix}" if (vector.twin, way) in operations else None,
            explained_by=f"{vector.explained_by}{suffix}" if (vector.explained_by, way) in operations else None,
            operations=tuple(own),
            arguments=vector.arguments | {"way": way},
        )
    layouts = {(each.id, layout) for each in every.values() for layout in each.other_layouts}
    return replace_fields(
        vectors,
        vectors=every,
        data=LazyBytes(every, lambda name: vectors.data[every[name].original]),
        varied=LazyBytes(layouts, lambda key: vectors.varied[every[key[0]].original, key[1]]),
    )
