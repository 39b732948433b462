"""An implementation report in the manner of RFC 7942, as data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from conformance.drafts.catalogue import Level
from conformance.drafts.draft import Draft, section_order
from conformance.editors.report.support import faulty, supported
from conformance.extensions.discovery import known_draft
from conformance.operations import Role
from conformance.reports.matrix import drafts_of
from conformance.results.coverage import RequirementStatus
from conformance.results.features import FeatureKind, features
from conformance.results.independence import OURS, adoptions, code_bases, independent
from conformance.results.log import Implementation, Result
from conformance.results.roles import RoleSummary
from conformance.results.view import Verdict, View
from conformance.vectors.manifest import Vector

FORMAT, VERSION = "vcon-conformance-implementation-report", 1
_FAILURES = {"refused": "refuses", "crash": "crashes", "timeout": "hangs"}


class ImplementationRow(Struct, frozen=True):
    # How the rest of the report names it.
    label: str
    # None for one of this suite's own.
    code_base: str | None
    claims: Implementation
    # By draft: whether there is an error in what was claimed. Only `roles` says what it conforms as.
    verdicts: dict[str, Verdict]
    roles: list[RoleSummary]
    # Whether only a selection of the vectors was run.
    partial: bool
    tested: str
    suite_version: str


class RequirementRow(Struct, frozen=True):
    id: str
    section: str
    level: Level
    text: str
    roles: tuple[Role, ...]
    untestable: str
    # By label: as a whole, and in each of its roles.
    standings: dict[str, RequirementStatus]
    by_role: dict[str, dict[Role, RequirementStatus]]
    # How many code bases other than ours meet it.
    independent: int


class ErrorRow(Struct, frozen=True):
    """An error gap that fails none of the listed requirements."""

    section: str
    operation: str
    message: str
    failed_by: list[str]


class FeatureRow(Struct, frozen=True):
    kind: FeatureKind
    name: str
    section: str
    implemented_by: list[str]
    # Those that have it and also an error gap against it. They do not count as independent.
    with_errors: list[str]
    independent: int


class ContestedRow(Struct, frozen=True):
    vector: str
    section: str
    summary: str
    # Whether the vector is valid by our reading.
    valid: bool | None
    # By operation and then by label.
    behaviour: dict[str, dict[str, str]]


class DraftReport(Struct, frozen=True):
    draft: str
    requirements: list[RequirementRow]
    other_errors: list[ErrorRow]
    features: list[FeatureRow]
    contested: list[ContestedRow]


class ImplementationReport(Struct, frozen=True):
    format: str
    version: int
    implementations: list[ImplementationRow]
    # Only the drafts that this release knows.
    drafts: list[DraftReport]


def compile_report(views: Sequence[View], same: Iterable[Sequence[str]] = ()) -> ImplementationReport:
    bases = code_bases(views, same)
    implementations = [
        ImplementationRow(
            view.label,
            None if bases[view.label] == OURS else bases[view.label],
            view.claims,
            {draft: view.verdict(draft) for draft in view.drafts},
            view.roles,
            view.is_partial,
            view.run.header.started,
            view.run.header.suite_version,
        )
        for view in views
    ]
    drafts = []
    for draft in filter(None, map(known_draft, drafts_of(views))):
        if tested := [view for view in views if view.verdict(draft.name) != "not claimed"]:
            requirements, rows = list(_requirements(draft, tested, bases)), list(_features(draft, tested, bases))
            errors = _other_errors(draft, tested)
            drafts.append(DraftReport(draft.name, requirements, errors, rows, _contested(draft, tested)))
    return ImplementationReport(FORMAT, VERSION, implementations, drafts)


def _requirements(draft: Draft, views: list[View], bases: dict[str, str]) -> Iterator[RequirementRow]:
    for each, covered, count in adoptions(draft.name, views, bases):
        standings = {label: own.status for label, own in covered.items()}
        by_role = {label: own.by_role for label, own in covered.items()}
        yield RequirementRow(
            each.id, each.sections[0], each.level, each.text, each.roles, each.why_untestable, standings, by_role, count
        )


def _other_errors(draft: Draft, views: list[View]) -> list[ErrorRow]:
    rows: dict[tuple[str, str, str], ErrorRow] = {}
    for view in views:
        shown = {gap.id for each in view.coverage[draft.name] if each.status == "failed" for gap in each.gaps}
        errors = (gap for gap in view.placed_gaps if gap.draft == draft.name and gap.severity == "error")
        for key in dict.fromkeys((gap.section, gap.operation, gap.message) for gap in errors if gap.id not in shown):
            rows.setdefault(key, ErrorRow(*key, [])).failed_by.append(view.label)
    return sorted(rows.values(), key=lambda row: section_order(row.section))


def _features(draft: Draft, views: list[View], bases: dict[str, str]) -> Iterator[FeatureRow]:
    shown = {view.label: supported(view, draft) for view in views}
    flawed = {view.label: faulty(view, draft) for view in views}
    for feature, section in features(draft):
        having = [label for label, own in shown.items() if feature in own]
        sound = [label for label in having if feature not in flawed[label]]
        with_errors = [label for label in having if label not in sound]
        yield FeatureRow(feature.kind, feature.name, section, sound, with_errors, independent(sound, bases))


def _contested(draft: Draft, views: list[View]) -> list[ContestedRow]:
    vectors: dict[str, Vector] = {}
    behaviour: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for view in views:
        own = [result for result in view.logged if result.draft == draft.name]
        taken = {(result.operation, result.vector) for result in own if result.outcome == "ok"}
        for result in own:
            vector = view.run.input_of(result).vector
            if vector.expect == "contested" and result.outcome not in (None, "unsupported") and not result.control:
                vectors.setdefault(vector.id, vector)
                took_twin = vector.twin is None or (result.operation, vector.twin) in taken
                behaviour[vector.id][result.operation][view.label] = _behaviour(result, took_twin)
    ordered = sorted(vectors.values(), key=lambda vector: (section_order(vector.section), vector.id))
    return [ContestedRow(each.id, each.section, each.summary, each.valid, behaviour[each.id]) for each in ordered]


def _behaviour(result: Result, took_twin: bool) -> str:
    if result.outcome != "ok":
        # The failure is inconclusive if the plain twin failed as well.
        return _FAILURES[str(result.outcome)] if took_twin else "inconclusive"
    is_altered = any(fault.kind in ("data-lost", "data-changed") for fault in result.faults)
    return "accepts and alters" if is_altered else "accepts"
