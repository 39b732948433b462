"""A draft's sections, joined into few enough chapters for a small table."""

from collections import Counter, defaultdict
from typing import NamedTuple

from conformance.drafts.draft import section_order
from conformance.extensions.discovery import known_draft
from conformance.judge.faults import Status
from conformance.results.log import Test
from conformance.results.view import Counts, View, counts_of

_MOST = 12
_Placed = list[tuple[Test, str, Status]]


class Chapter(NamedTuple):
    """A section with its subsections."""

    section: str
    title: str
    counts: Counts


def chapters(view: View, draft: str) -> list[Chapter]:
    """The top-level sections. One that has most of the vectors gives way to its subsections, while there is room."""
    placed = [(result.test, section, status) for result, section, status in view.placed if result.draft == draft]
    groups = _by_depth(placed, 1)
    while largest := max(groups, key=lambda name: len(groups[name]), default=""):
        parts = _by_depth(groups[largest], largest.count(".") + 2)
        if len(groups[largest]) * 2 <= len(placed) or parts.keys() == {largest} or len(groups) + len(parts) > _MOST + 1:
            break
        groups = {name: each for name, each in groups.items() if name != largest} | parts
    titles = known.outline if (known := known_draft(draft)) else {}
    return [Chapter(name, titles.get(name, ""), _counts(groups[name])) for name in sorted(groups, key=section_order)]


def _by_depth(placed: _Placed, depth: int) -> dict[str, _Placed]:
    names = {section: ".".join(section.split(".")[:depth]) for section in {each[1] for each in placed}}
    groups = defaultdict(list)
    for each in placed:
        groups[names[each[1]]].append(each)
    return dict(groups)


def _counts(placed: _Placed) -> Counts:
    """A vector counts once in a chapter, and as failed if it fails in any section of that."""
    statuses = {test: status for test, _, status in placed}
    statuses |= {test: status for test, _, status in placed if status == "failed"}
    return Counts(**counts_of(Counter(statuses.values())))
