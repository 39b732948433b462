"""How one implementation fares in each section of a draft."""

from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from conformance.judge.faults import Status
from conformance.results.coverage import Coverage
from conformance.results.view import View

SectionState = Literal["passed", "failed", "warning", "inconclusive", "not claimed", "not run", "untestable"]


class SectionStatus(NamedTuple):
    state: SectionState
    counts: Counter[Status]
    # The ids of the gaps that show in it, and of those that fail one of its requirements.
    gaps: list[str]


NOT_RUN = SectionStatus("not run", Counter(), [])


def section_statuses(view: View, draft: str) -> dict[str, SectionStatus]:
    """By number, for each section that has a result, a gap or a requirement."""
    requirements: dict[str, list[Coverage]] = defaultdict(list)
    for each in view.coverage[draft]:
        requirements[each.requirement.sections[0]].append(each)
    severities: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for gap in view.placed_gaps:
        if gap.draft == draft:
            severities[gap.section].append((gap.id, gap.severity))
    tallies = {number: counts for (name, number), counts in view.sections.items() if name == draft}
    return {
        number: _status(tallies.get(number), severities[number], requirements[number])
        for number in {*requirements, *severities, *tallies}
    }


def _status(own: Counter[Status] | None, gaps: list[tuple[str, str]], requirements: list[Coverage]) -> SectionStatus:
    # A section without vectors of its own has those that test its requirements.
    counts = own or sum((each.counts for each in requirements), Counter[Status]())
    failed = [each for each in requirements if each.status == "failed"]
    ids = list(dict.fromkeys([*(name for name, _ in gaps), *(gap.id for each in failed for gap in each.gaps)]))
    severities = {severity for _, severity in gaps}
    state: SectionState = "untestable" if requirements and not counts and _are_untestable(requirements) else "not run"
    if failed or "error" in severities:
        state = "failed"
    elif "warning" in severities:
        state = "warning"
    elif counts["inconclusive"] or (counts["unscored"] and not counts["passed"]):
        state = "inconclusive"
    elif counts["passed"] or counts["not-claimed"]:
        state = "passed" if counts["passed"] else "not claimed"
    return SectionStatus(state, counts, ids)


def _are_untestable(requirements: list[Coverage]) -> bool:
    return all(each.requirement.untestable for each in requirements)
