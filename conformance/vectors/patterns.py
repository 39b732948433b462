"""Naming many vectors in few words."""

import glob
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from os.path import commonprefix
from typing import NamedTuple

_WILDCARDS = frozenset("*?[")


class Patterns(NamedTuple):
    """Vectors by their whole ids, by how their ids start, and by patterns as `--vector` takes them."""

    names: tuple[str, ...] = ()
    starts: tuple[str, ...] = ()
    globs: tuple[str, ...] = ()

    def words(self) -> list[str]:
        """The values for `--vector`. There are none if every vector matches."""
        starts = (f"{glob.escape(each)}*" for each in self.starts if each)
        return sorted((*map(glob.escape, self.names), *starts, *self.globs))

    def among(self, ordered: Sequence[str]) -> set[str]:
        """The ids that match, of some that are in order. A whole id counts even if it is not among them."""
        found = {name for each in self.globs for name in selected_by(each, ordered)}
        for start in self.starts:
            found.update(ordered[bisect_left(ordered, start) : bisect_left(ordered, start + chr(sys.maxunicode))])
        return found.union(self.names)


def selected_by(pattern: str, ordered: Sequence[str]) -> Sequence[str]:
    """The ids that a value of `--vector` selects, of some that are in order. A whole id needs no pattern compiled."""
    if not _WILDCARDS.isdisjoint(pattern := pattern.lower()):
        return [name for name in ordered if fnmatchcase(name, pattern)]
    return ordered[bisect_left(ordered, pattern) : bisect_right(ordered, pattern)]


EVERY_VECTOR = Patterns(starts=("",))


def coverings(names: Collection[str]) -> Iterator[Patterns]:
    """Ever wider patterns that match all the ids: first the ids themselves, and last every vector."""
    for depth in range(max(name.count(".") for name in names) + 1, 0, -1):
        groups = defaultdict(list)
        for name in names:
            groups[tuple(name.split(".")[:depth])].append(name)
        starts = tuple(commonprefix(group) for group in groups.values() if group[1:])  # noqa: RUF071
        yield Patterns(tuple(group[0] for group in groups.values() if not group[1:]), starts)
    yield EVERY_VECTOR
