"""The tree that a page shows: drafts, their sections, and the requirements and gaps in each."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from conformance.drafts.catalogue import Requirement
from conformance.drafts.draft import section_order
from conformance.judge.faults import Status
from conformance.reports.matrix import Column
from conformance.results.coverage import Coverage, known_draft, standing_of
from conformance.results.gaps import Gap
from conformance.results.summary import section_statuses


class PlacedGap(NamedTuple):
    column: Column
    gap: Gap


class Cell(NamedTuple):
    # A standing, or "warning".
    state: str
    counts: Counter[Status]
    # Those of the severity that decides the state.
    gaps: list[Gap]


@dataclass
class RequirementView:
    requirement: Requirement
    # One for each column.
    coverage: tuple[Coverage, ...]
    gaps: list[PlacedGap] = field(default_factory=list)


@dataclass
class SectionView:
    # One for each column.
    cells: list[Cell] = field(default_factory=list)
    requirements: list[RequirementView] = field(default_factory=list)
    # Those that are under none of the requirements.
    gaps: list[PlacedGap] = field(default_factory=list)


class DraftView(NamedTuple):
    name: str
    is_known: bool
    # Those that were run on this draft.
    columns: list[Column]
    sections: dict[str, SectionView]


def anchor(*parts: str) -> str:
    """An id that is the same in every report. Text that is not plain gives way to its digest."""
    return "_".join(
        part.replace(" ", "~")
        if re.fullmatch(r"[A-Za-z0-9. -]{1,80}", part)
        else "~~" + hashlib.sha256(part.encode()).hexdigest()[:12]
        for part in parts
    )


def draft_view(all_columns: Sequence[Column], draft: str) -> DraftView:
    columns = [column for column in all_columns if draft in column.drafts]
    sections: dict[str, SectionView] = defaultdict(SectionView)
    for row in zip(*(column.coverage[draft] for column in columns), strict=True):
        sections[row[0].requirement.sections[0]].requirements.append(RequirementView(row[0].requirement, row))
    tallies = [_tallies(column, draft) for column in columns]
    gaps = [_gaps_by_section(column, draft) for column in columns]
    for number in set(sections).union(*tallies, *gaps):
        section = sections[number]
        for index, column in enumerate(columns):
            counts = tallies[index][number] or _borrowed_counts(section, index)
            section.cells.append(_cell(section, counts, gaps[index][number]))
            for gap in gaps[index][number]:
                home = next((each for each in section.requirements if gap in each.coverage[index].gaps), section)
                home.gaps.append(PlacedGap(column, gap))
    ordered = {number: sections[number] for number in sorted(sections, key=section_order)}
    return DraftView(draft, known_draft(draft) is not None, columns, ordered)


def _tallies(column: Column, draft: str) -> dict[str, Counter[Status]]:
    tallies: dict[str, Counter[Status]] = defaultdict(Counter)
    results = [result for result in column.results if result.draft == draft]
    for _, section, status in section_statuses(column.run, results, column.gaps):
        tallies[section][status] += 1
    return tallies


def _borrowed_counts(section: SectionView, index: int) -> Counter[Status]:
    """For a section whose requirements are tested by the vectors of others, where any failure is shown."""
    counts: Counter[Status] = sum((each.coverage[index].counts for each in section.requirements), Counter())
    counts["inconclusive"] += counts.pop("failed", 0)
    return counts


def _gaps_by_section(column: Column, draft: str) -> dict[str, list[Gap]]:
    gaps: dict[str, list[Gap]] = defaultdict(list)
    for gap in column.gaps:
        if gap.draft == draft:
            gaps[gap.section].append(gap)
    return gaps


def _cell(section: SectionView, counts: Counter[Status], gaps: list[Gap]) -> Cell:
    for severity, state in (("error", "failed"), ("warning", "warning")):
        if deciding := [gap for gap in gaps if gap.severity == severity]:
            return Cell(state, counts, deciding)
    is_untestable = section.requirements and all(each.requirement.untestable for each in section.requirements)
    return Cell(standing_of(counts, "untestable" if is_untestable else "not run"), counts, [])
