"""Choosing some of a set's vectors."""

import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from msgspec import Struct

from conformance.drafts.draft import within
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, quote
from conformance.vectors.manifest import Vector

if TYPE_CHECKING:
    from conformance.vectors.sets import VectorSet


class Selection(Struct, frozen=True, omit_defaults=True):
    """Values of one kind widen the selection, and different kinds narrow it."""

    sections: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()
    operations: tuple[str, ...] = ()
    profile: str | None = None
    # Which part of how many, counted from 1.
    shard: tuple[int, int] | None = None

    def __bool__(self) -> bool:
        return bool(self.sections or self.rules or self.vectors or self.operations or self.profile or self.shard)

    def has_all_of(self, operation: str) -> bool:
        """Whether no vector is left out of an operation."""
        is_filtered = self.sections or self.rules or self.vectors or self.profile or self.shard
        return not is_filtered and operation in (self.operations or [operation])

    def has_id(self, name: str) -> bool:
        """Whether a vector of this id is among those that `vectors` selects."""
        return not self.vectors or any(fnmatchcase(name, pattern.lower()) for pattern in self.vectors)

    def pick_from(self, sets: Mapping[str, "VectorSet"]) -> dict[str, list[Vector]]:
        """Pick from the sets of several drafts. A value has to match in one of them."""
        chosen = set(map(id, self.pick([vector for each in sets.values() for vector in each.vectors.values()])))
        return {
            name: [vector for vector in each.vectors.values() if id(vector) in chosen] for name, each in sets.items()
        }

    def pick(self, vectors: Sequence[Vector]) -> list[Vector]:
        """Raises SetupError for a value that matches nothing, so that a typing slip never looks like a pass."""
        chosen = {vector.id for vector in vectors}
        if self.sections:
            chosen &= _matching("section", self.sections, vectors, lambda vector: vector.section, within)
        if self.vectors:
            chosen &= _matching("vector", self.vectors, vectors, lambda vector: vector.id, fnmatchcase)
        if self.rules:
            failing = _matching("rule", self.rules, vectors, lambda vector: vector.rule or "", fnmatchcase)
            chosen &= failing | {vector.twin for vector in vectors if vector.id in failing}
        if self.profile:
            from conformance.vectors.profiles import PROFILES

            patterns = PROFILES[self.profile].vector_patterns
            chosen &= {vector.id for vector in vectors if any(fnmatchcase(vector.id, each) for each in patterns)}
        if not chosen:
            raise SetupError("no vector matches all of the selection")
        return [vector for vector in vectors if vector.id in chosen and self._is_in_shard(vector)]

    def _is_in_shard(self, vector: Vector) -> bool:
        # A vector that is judged against its twin goes where the twin goes.
        family = vector.twin if vector.twin and vector.expect != "accept" else vector.id
        return self.shard is None or zlib.crc32(family.encode()) % self.shard[1] + 1 == self.shard[0]


def _matching(
    kind: str,
    patterns: Iterable[str],
    vectors: Sequence[Vector],
    key: Callable[[Vector], str],
    matches: Callable[[str, str], bool],
) -> set[str]:
    chosen: set[str] = set()
    for pattern in patterns:
        found = {vector.id for vector in vectors if key(vector) and matches(key(vector), pattern.lower())}
        if not found:
            hint = "" if kind == "section" else did_you_mean(pattern, map(key, vectors))
            raise SetupError(f"no vector matches the {kind} {quote(pattern)}{hint}")
        chosen |= found
    return chosen
