"""Where the sections of one revision are in another."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from conformance.drafts.draft import Draft, renumber, section_order


def section_map(old: Draft, new: Draft, renames: Mapping[tuple[str, str], str]) -> dict[str, str]:
    """The new number of each section that moved, as `renumber` takes it: a section's move covers its subsections."""
    pairs = {
        parameter.section: counterpart.section
        for owner in old.objects.values()
        for name, parameter in owner.parameters.items()
        if (other := new.objects.get(owner.name))
        and (counterpart := other.parameters.get(renames.get((owner.name, name), name)))
        # Take only the parameters that have a section of their own, whose title can change with their name.
        and old.outline.get(parameter.section, "").endswith(name)
        and new.outline.get(counterpart.section, "").endswith(counterpart.name)
    }
    for section, title in old.outline.items():
        namesakes = [other for other, own in new.outline.items() if own == title]
        if len(namesakes) == 1 and list(old.outline.values()).count(title) == 1:
            pairs[section] = namesakes[0]
    moves: dict[str, str] = {}
    for section in sorted(pairs, key=section_order):
        if renumber(section, moves) != pairs[section]:
            moves[section] = pairs[section]
    return moves


def blocks(moves: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    """Neighbours that moved together: their old numbers, their new ones, and the first of the new."""

    def shift(entry: tuple[int, str]) -> object:
        (was, _, last), (now, _, new_last) = entry[1].rpartition("."), moves[entry[1]].rpartition(".")
        is_numbered = last.isdecimal() and new_last.isdecimal()
        return (was, now, int(last) - entry[0], int(new_last) - entry[0]) if is_numbered else entry

    siblings_together = sorted(moves, key=lambda section: (section.count("."), section_order(section)))
    for _, block in groupby(enumerate(siblings_together), shift):
        sections = [section for _, section in block]
        ends = list(dict.fromkeys((sections[0], sections[-1])))
        yield " to ".join(ends), " to ".join(moves[end] for end in ends), moves[sections[0]]
