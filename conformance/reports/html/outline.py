"""What the report shows, gathered from the views in the order of the page."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from conformance.drafts.draft import section_order
from conformance.drafts.model import SEVERITIES
from conformance.extensions.discovery import known_draft
from conformance.judge.harm import MEANINGS
from conformance.operations import OPERATIONS
from conformance.reports.matrix import drafts_of
from conformance.results.coverage import REQUIREMENT_STATUSES
from conformance.results.gaps import Gap
from conformance.results.gating.gate import Gate
from conformance.results.gating.news import News, Topic
from conformance.results.independence import ENOUGH, OURS, Adoption, adoptions, code_bases
from conformance.results.passage import PASSAGE_STATUSES, SAFETIES, FeaturePassages, passages
from conformance.results.roles import role_operations
from conformance.results.sections import NOT_RUN, SectionStatus, section_statuses
from conformance.results.view import Family, View

# The mark of a gap that the baseline does not account for.
_CHANGES: dict[Topic, str] = {"new": "new", "spread": "spread", "uncovered": "uncovered", "untested": "newly tested"}
# So many rows are on the first screen.
_IN_SIGHT = 4
# The values that the filters offer.
VOCABULARY = {
    "novelties": (*_CHANGES.values(), "known"),
    "harms": {harm: f"It {meaning}." for harm, meaning in MEANINGS.items()},
    "severities": SEVERITIES,
    "operations": tuple(OPERATIONS),
    "roles": role_operations(),
    "statuses": REQUIREMENT_STATUSES,
    "passages": PASSAGE_STATUSES,
    "safeties": SAFETIES,
}


class DraftTables(NamedTuple):
    name: str
    is_known: bool
    # Those that were run on this draft. Each table has a column for each.
    views: list[View]
    # By label. None for the suite's own code.
    code_bases: dict[str, str | None]
    sections: dict[str, list[SectionStatus]]
    # Each with the word for how many independent implementations meet it.
    requirements: list[tuple[Adoption, str]]
    features: list[FeaturePassages]


class GapListing(NamedTuple):
    """The gaps of one implementation."""

    view: View
    # Those that have a row of their own, with what is new first.
    leading: list[Gap]
    # Those to fix first, unless their rows are on the first screen anyway.
    foremost: list[Gap]
    families: list[tuple[Family, list[Gap]]]
    # By id, if there is a baseline: how the gap has changed, or "known".
    novelties: dict[str, str]
    fixed: list[News]
    # By id and draft: the requirements that a gap is against, and the sections whose requirements it fails.
    requirements: dict[tuple[str, str], list[str]]
    sections: dict[tuple[str, str], list[str]]


def draft_tables(all_views: Sequence[View]) -> list[DraftTables]:
    bases, tables = code_bases(all_views), []
    others = {label: None if base == OURS else base for label, base in bases.items()}
    for name in drafts_of(all_views):
        draft, views = known_draft(name), [view for view in all_views if name in view.drafts]
        statuses = [section_statuses(view, name) for view in views]
        numbers = sorted(set[str]().union(*statuses), key=section_order)
        sections = {number: [each.get(number, NOT_RUN) for each in statuses] for number in numbers}
        rows = adoptions(name, views, bases) if draft else ()
        ordered = sorted(rows, key=lambda each: section_order(each.requirement.sections[0]))
        features = passages(draft, views) if draft and not draft.extension else []
        requirements = [(each, _met_by(each)) for each in ordered]
        tables.append(DraftTables(name, bool(draft), views, others, sections, requirements, features))
    return tables


def _met_by(adoption: Adoption) -> str:
    if adoption.requirement.untestable:
        return "untestable"
    return "two" if adoption.independent >= ENOUGH else "one" if adoption.independent else "none"


def gap_tally(view: View) -> Counter[tuple[str, ...]]:
    """How many gaps show in each draft, and in each draft and operation."""
    places = {(gap.id, *key) for gap in view.placed_gaps for key in ((gap.draft,), (gap.draft, gap.operation))}
    return Counter(each[1:] for each in places)


def listing_of(view: View) -> GapListing:
    requirements: dict[tuple[str, str], list[str]] = defaultdict(list)
    sections: dict[tuple[str, str], list[str]] = defaultdict(list)
    for draft, coverage in view.coverage.items():
        for each in coverage:
            for gap in each.gaps:
                requirements[gap.id, draft].append(each.requirement.id)
                if each.status == "failed":
                    sections[gap.id, draft].append(each.requirement.sections[0])
    news = Gate(view, view.baseline, fail_on_stale=False).news if view.baseline.entries or view.baseline.tested else []
    changed: dict[str, str] = {}
    for item in news:
        if item.topic in _CHANGES:
            changed.setdefault(item.gap.id, _CHANGES[item.topic])
    rest = {gap.id: gap for gap in view.gaps}
    novelties = {name: "known" for name in rest if name in view.waivers} | changed
    new = [rest.pop(name) for name in changed if name in rest]
    lenient = (each for each in view.families if each.harm == "leniency")
    families = [(each, own) for each in lenient if (own := [rest.pop(name) for name in each.gaps if name in rest])]
    fixed = [item for item in news if item.topic in ("fixed", "partly fixed")]
    foremost = [] if new or all(gap in view.gaps[:_IN_SIGHT] for gap in view.foremost_gaps) else view.foremost_gaps
    return GapListing(view, [*new, *rest.values()], foremost, families, novelties, fixed, requirements, sections)
