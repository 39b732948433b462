"""An implementation report in the manner of RFC 7942, as data."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from conformance.reports.matrix import Column, drafts_of
from conformance.requirements.catalogue import Level, catalogue
from conformance.requirements.draft import Draft, section_order
from conformance.results.coverage import Standing, known_draft
from conformance.results.log import Implementation, Result
from conformance.results.summary import Verdict
from conformance.spec.independence import OURS, code_bases, independent
from conformance.spec.support import FeatureKind, features, supported
from conformance.vectors.manifest import Vector

FORMAT = "vcon-conformance-implementation-report"
VERSION = 1
_FAILURES = {"refused": "refuses", "crash": "crashes", "timeout": "hangs"}


class Entry(Struct, frozen=True):
    # How the rest of the report names it.
    label: str
    # None for one of this suite's own.
    code_base: str | None
    claims: Implementation
    verdicts: dict[str, Verdict]
    # Whether only a selection of the vectors was run.
    partial: bool
    tested: str
    suite_version: str


class RequirementRow(Struct, frozen=True):
    id: str
    section: str
    level: Level
    text: str
    untestable: str
    standings: dict[str, Standing]
    # How many code bases other than ours meet it.
    independent: int


class FeatureRow(Struct, frozen=True):
    kind: FeatureKind
    name: str
    section: str
    implemented_by: list[str]
    independent: int


class ContestedRow(Struct, frozen=True):
    vector: str
    section: str
    summary: str
    # Our reading.
    valid: bool | None
    # By operation and then by label.
    behaviour: dict[str, dict[str, str]]


class DraftReport(Struct, frozen=True):
    draft: str
    requirements: list[RequirementRow]
    features: list[FeatureRow]
    contested: list[ContestedRow]


class ImplementationReport(Struct, frozen=True):
    format: str
    version: int
    implementations: list[Entry]
    # Without any that this release does not know.
    drafts: list[DraftReport]


def compile_report(columns: Sequence[Column], same: Iterable[Sequence[str]] = ()) -> ImplementationReport:
    bases = code_bases(columns, same)
    entries = [
        Entry(
            column.label,
            None if bases[column.label] == OURS else bases[column.label],
            column.claims,
            {draft: column.verdict(draft) for draft in column.drafts},
            column.is_partial,
            column.run.header.started,
            column.run.header.suite_version,
        )
        for column in columns
    ]
    drafts = []
    for draft in filter(None, map(known_draft, drafts_of(columns))):
        if tested := [column for column in columns if column.verdict(draft.name) != "not claimed"]:
            requirements, rows = list(_requirements(draft, tested, bases)), list(_features(draft, tested, bases))
            drafts.append(DraftReport(draft.name, requirements, rows, _contested(draft, tested)))
    return ImplementationReport(FORMAT, VERSION, entries, drafts)


def _requirements(draft: Draft, columns: list[Column], bases: dict[str, str]) -> Iterator[RequirementRow]:
    for index, each in enumerate(catalogue(draft.name)):
        standings = {column.label: column.coverage[draft.name][index].standing for column in columns}
        count = independent((label for label, standing in standings.items() if standing == "met"), bases)
        yield RequirementRow(each.id, each.sections[0], each.level, each.text, each.untestable, standings, count)


def _features(draft: Draft, columns: list[Column], bases: dict[str, str]) -> Iterator[FeatureRow]:
    shown = {column.label: supported(column, draft) for column in columns}
    for feature, section in features(draft):
        labels = [label for label, own in shown.items() if feature in own]
        yield FeatureRow(feature.kind, feature.name, section, labels, independent(labels, bases))


def _contested(draft: Draft, columns: list[Column]) -> list[ContestedRow]:
    vectors: dict[str, Vector] = {}
    behaviour: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for column in columns:
        own = [result for result in column.run.results if result.draft == draft.name]
        taken = {(result.operation, result.vector) for result in own if result.outcome == "ok"}
        for result in own:
            vector = column.run.input_of(result).vector
            if vector.expect == "contested" and result.outcome not in (None, "unsupported") and not result.control:
                vectors.setdefault(vector.id, vector)
                has_baseline = vector.twin is None or (result.operation, vector.twin) in taken
                behaviour[vector.id][result.operation][column.label] = _behaviour(result, has_baseline)
    ordered = sorted(vectors.values(), key=lambda vector: (section_order(vector.section), vector.id))
    return [ContestedRow(each.id, each.section, each.summary, each.valid, behaviour[each.id]) for each in ordered]


def _behaviour(result: Result, has_baseline: bool) -> str:
    if result.outcome != "ok":
        # Failing on the plain twin too says nothing about the point.
        return _FAILURES[str(result.outcome)] if has_baseline else "inconclusive"
    is_altered = any(fault.kind in ("data-lost", "data-changed") for fault in result.faults)
    return "accepts and alters" if is_altered else "accepts"
