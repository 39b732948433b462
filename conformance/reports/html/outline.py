"""The tree that a page shows: drafts, their sections, and the requirements and gaps in each."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from conformance.drafts.catalogue import Requirement
from conformance.drafts.draft import section_order
from conformance.extensions.discovery import known_draft
from conformance.judge.faults import Status
from conformance.results.coverage import Coverage, requirement_status
from conformance.results.gaps import Gap
from conformance.results.view import View


class PlacedGap(NamedTuple):
    column: View
    gap: Gap


class SectionStatus(NamedTuple):
    # A status, or "warning".
    state: str
    counts: Counter[Status]
    # Those of the severity that decides the state.
    gaps: list[Gap]


@dataclass
class RequirementNode:
    requirement: Requirement
    # One for each column.
    coverage: tuple[Coverage, ...]
    gaps: list[PlacedGap] = field(default_factory=list)


@dataclass
class SectionNode:
    # One for each column.
    cells: list[SectionStatus] = field(default_factory=list)
    requirements: list[RequirementNode] = field(default_factory=list)
    # Those that are under none of the requirements.
    gaps: list[PlacedGap] = field(default_factory=list)


class DraftNode(NamedTuple):
    name: str
    is_known: bool
    # Those that were run on this draft.
    columns: list[View]
    sections: dict[str, SectionNode]


def anchor(*parts: str) -> str:
    """An id that is the same in every report. Text that is not plain gives way to its digest."""
    return "_".join(
        part.replace(" ", "~")
        if re.fullmatch(r"[A-Za-z0-9. -]{1,80}", part)
        else "~~" + hashlib.sha256(part.encode()).hexdigest()[:12]
        for part in parts
    )


def draft_tree(all_columns: Sequence[View], draft: str) -> DraftNode:
    columns = [column for column in all_columns if draft in column.drafts]
    sections: dict[str, SectionNode] = defaultdict(SectionNode)
    for row in zip(*(column.coverage[draft] for column in columns), strict=True):
        sections[row[0].requirement.sections[0]].requirements.append(RequirementNode(row[0].requirement, row))
    tallies = [{key[1]: counts for key, counts in column.sections.items() if key[0] == draft} for column in columns]
    gaps = [_gaps_by_section(column, draft) for column in columns]
    for number in set(sections).union(*tallies, *gaps):
        section = sections[number]
        for index, column in enumerate(columns):
            counts = tallies[index].get(number) or _borrowed_counts(section, index)
            section.cells.append(_cell(section, index, counts, gaps[index][number]))
            for gap in gaps[index][number]:
                home = next(
                    (
                        each
                        for each in section.requirements
                        if any(gap.id == own.id for own in each.coverage[index].gaps)
                    ),
                    section,
                )
                home.gaps.append(PlacedGap(column, gap))
    ordered = {number: sections[number] for number in sorted(sections, key=section_order)}
    return DraftNode(draft, known_draft(draft) is not None, columns, ordered)


def _borrowed_counts(section: SectionNode, index: int) -> Counter[Status]:
    """The counts for a section whose requirements are tested by the vectors of others. Failures show there."""
    counts: Counter[Status] = sum((each.coverage[index].counts for each in section.requirements), Counter())
    counts["inconclusive"] += counts.pop("failed", 0)
    return counts


def _gaps_by_section(column: View, draft: str) -> dict[str, list[Gap]]:
    gaps: dict[str, list[Gap]] = defaultdict(list)
    for gap in column.gaps_in(draft):
        gaps[gap.section].append(gap)
    return gaps


def _cell(section: SectionNode, index: int, counts: Counter[Status], gaps: list[Gap]) -> SectionStatus:
    # A requirement can fail through a gap that is placed in another section.
    failed = (each.coverage[index] for each in section.requirements if each.coverage[index].status == "failed")
    gaps = list({gap.id: gap for gap in (*gaps, *(gap for each in failed for gap in each.gaps))}.values())
    for severity, state in (("error", "failed"), ("warning", "warning")):
        if deciding := [gap for gap in gaps if gap.severity == severity]:
            return SectionStatus(state, counts, deciding)
    is_untestable = section.requirements and all(each.requirement.untestable for each in section.requirements)
    return SectionStatus(requirement_status(counts, "untestable" if is_untestable else "not run"), counts, [])
