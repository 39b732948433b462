"""What summary.json holds: the verdicts, counts and gaps of a run."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts.catalogue import catalogue
from conformance.drafts.draft import section_order
from conformance.extensions.discovery import known_draft
from conformance.results.gaps import Gap
from conformance.results.log import Implementation, Run
from conformance.results.own import OwnVectors
from conformance.results.roles import Detection, RoleSummary
from conformance.results.view import Counts, Family, OperationSummary, View, counts_of, views_of
from conformance.transports.interface import Outcome
from conformance.util.collecting import collecting_seldom
from conformance.vectors.selection import Selection

FORMAT = "vcon-conformance-summary"
VERSION = 1


class SectionSummary(Counts, frozen=True):
    draft: str
    section: str
    title: str
    # Of requirements.
    untestable: int


class ContestedCase(Struct, frozen=True):
    """A vector on which readers of the draft can differ, and on which this implementation differs from us."""

    draft: str
    operation: str
    vector: str
    section: str
    outcome: Outcome | None
    message: str


class TakenLayouts(Struct, frozen=True):
    """The header layouts in which an implementation takes a signed or encrypted form."""

    draft: str
    operation: str
    taken: tuple[str, ...]


class ImplementationSummary(Struct, frozen=True):
    name: str
    version: str
    conforms: bool
    roles: list[RoleSummary]
    detection: list[Detection]
    claims: Implementation
    operations: list[OperationSummary]
    sections: list[SectionSummary]
    gaps: list[Gap]
    contested: list[ContestedCase]
    own: OwnVectors
    layouts: list[TakenLayouts] = []
    families: list[Family] = []


class Summary(Struct, frozen=True):
    format: str
    version: int
    suite_version: str
    started: str
    # Empty for a whole run. Otherwise the verdicts cover the selection only.
    selection: Selection
    resumed: bool
    implementations: list[ImplementationSummary]


@collecting_seldom()
def summarise(run: Run, views: Sequence[View] | None = None) -> Summary:
    header, summaries = run.header, list(map(summary_of, views or views_of([run])))
    return Summary(FORMAT, VERSION, header.suite_version, header.started, header.selection, header.resumed, summaries)


def summary_of(view: View) -> ImplementationSummary:
    claims = view.claims
    contested = [
        ContestedCase(
            r.draft, r.operation, r.vector, view.run.input_of(r).vector.section, r.outcome, r.faults[0].message
        )
        for r in sorted(view.contested, key=lambda r: (r.draft, r.vector, r.operation))
    ]
    conforms, sections = view.verdict() == "conforms", list(_sections(view))
    probes = {each.test: each.layouts_taken for each in view.logged if each.layouts_taken is not None}
    layouts = [TakenLayouts(draft, operation, taken) for (draft, operation, _), taken in sorted(probes.items())]
    return ImplementationSummary(
        claims.name,
        claims.version,
        conforms,
        view.roles,
        view.detections,
        claims,
        view.operations,
        sections,
        [replace(gap, command=view.command_of(gap, from_anywhere=True)) for gap in view.gaps],
        contested,
        view.own,
        layouts,
        view.families,
    )


def _sections(view: View) -> Iterator[SectionSummary]:
    drafts = filter(known_draft, {draft for draft, _ in view.sections})
    untestable = Counter((draft, each.sections[0]) for draft in drafts for each in catalogue(draft) if each.untestable)
    shown = view.sections.keys() if view.is_partial else view.sections.keys() | untestable.keys()
    for draft, section in sorted(shown, key=lambda key: (key[0], section_order(key[1]))):
        yield SectionSummary(
            draft=draft,
            section=section,
            title=known.outline.get(section, "") if (known := known_draft(draft)) else "",
            untestable=untestable[draft, section],
            **counts_of(view.sections.get((draft, section), Counter())),
        )
