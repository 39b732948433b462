"""The verdicts, counts and gaps of a run. This is what summary.json holds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from conformance.drafts.catalogue import catalogue
from conformance.drafts.draft import section_order
from conformance.extensions.discovery import get_draft
from conformance.judge.faults import Status
from conformance.operations import OPERATIONS
from conformance.results.gaps import Gap, find_gaps
from conformance.results.log import Implementation, Result, Run
from conformance.transports.interface import Outcome
from conformance.vectors.selection import Selection

FORMAT = "vcon-conformance-summary"
VERSION = 1
FILE_NAME = "summary.json"

Verdict = Literal["conforms", "does not conform", "inconclusive", "not claimed"]


class Counts(Struct, frozen=True, kw_only=True):
    """Of vectors, once for each operation."""

    passed: int
    failed: int
    inconclusive: int
    not_claimed: int


class OperationSummary(Counts, frozen=True):
    draft: str
    operation: str
    verdict: Verdict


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


class ImplementationSummary(Struct, frozen=True):
    name: str
    version: str
    conforms: bool
    claims: Implementation
    operations: list[OperationSummary]
    sections: list[SectionSummary]
    gaps: list[Gap]
    contested: list[ContestedCase]


class Summary(Struct, frozen=True):
    format: str
    version: int
    suite_version: str
    started: str
    # Empty for a whole run. Otherwise the verdicts cover the selection only.
    selection: Selection
    implementations: list[ImplementationSummary]


def summarise(run: Run) -> Summary:
    by_name: dict[str, list[Result]] = defaultdict(list)
    for result in run.results:
        by_name[result.implementation].append(result)
    summaries = [
        _summarise(run, implementation, by_name[implementation.name]) for implementation in run.implementations
    ]
    return Summary(FORMAT, VERSION, run.header.suite_version, run.header.started, run.header.selection, summaries)


def _summarise(run: Run, implementation: Implementation, results: list[Result]) -> ImplementationSummary:
    gaps = find_gaps(run, implementation, results)
    counted = [result for result in results if not result.control]
    operations = list(operation_summaries(counted))
    verdicts = {operation.verdict for operation in operations} - {"not claimed"}
    contested = [
        ContestedCase(r.draft, r.operation, r.vector, run.input_of(r).vector.section, r.outcome, r.faults[0].message)
        for r in counted
        if r.status == "unscored" and r.faults
    ]
    return ImplementationSummary(
        implementation.name,
        implementation.version,
        verdicts == {"conforms"},
        implementation,
        operations,
        list(_sections(run, counted, gaps)),
        gaps,
        sorted(contested, key=lambda case: (case.draft, case.vector, case.operation)),
    )


def _counts(statuses: Counter[Status]) -> dict[str, int]:
    scored: tuple[Status, ...] = ("passed", "failed", "inconclusive", "not-claimed")
    return {status.replace("-", "_"): statuses[status] for status in scored}


def operation_summaries(results: list[Result]) -> Iterator[OperationSummary]:
    tallies: dict[tuple[str, str], Counter[Status]] = defaultdict(Counter)
    for result in results:
        tallies[result.draft, result.operation][result.status] += 1
    for draft, operation in sorted(tallies, key=lambda key: (key[0], list(OPERATIONS).index(key[1]))):
        tally = tallies[draft, operation]
        verdict: Verdict = "does not conform" if tally["failed"] else "conforms" if tally["passed"] else "inconclusive"
        if tally.keys() == {"not-claimed"}:
            verdict = "not claimed"
        yield OperationSummary(draft=draft, operation=operation, verdict=verdict, **_counts(tally))


def section_statuses(run: Run, results: list[Result], gaps: list[Gap]) -> Iterator[tuple[Result, str, Status]]:
    """A failure counts in the section of its gap. It leaves the section that the vector is about undamaged."""
    blamed: dict[tuple[str, str, str], set[str]] = defaultdict(set)
    for gap in gaps:
        if gap.severity == "error":
            for vector in gap.vectors:
                blamed[gap.draft, gap.operation, vector].add(gap.section)
    for result in results:
        own = run.input_of(result).vector.section
        if result.status != "failed":
            yield result, own, result.status
            continue
        sections = blamed[result.draft, result.operation, result.vector]
        yield from ((result, section, "failed") for section in sections)
        if own not in sections:
            survived = result.outcome == "ok" and all(fault.section != own for fault in result.faults)
            yield result, own, "passed" if survived else "inconclusive"


def _sections(run: Run, results: list[Result], gaps: list[Gap]) -> Iterator[SectionSummary]:
    tallies: dict[tuple[str, str], Counter[Status]] = defaultdict(Counter)
    for result, section, status in section_statuses(run, results, gaps):
        tallies[result.draft, section][status] += 1
    untestable = Counter(
        (draft, requirement.sections[0])
        for draft in {result.draft for result in results}
        for requirement in catalogue(draft)
        if requirement.untestable
    )
    shown = tallies.keys() if run.header.selection else tallies.keys() | untestable.keys()
    for draft, section in sorted(shown, key=lambda key: (key[0], section_order(key[1]))):
        yield SectionSummary(
            draft=draft,
            section=section,
            title=get_draft(draft).outline.get(section, ""),
            untestable=untestable[draft, section],
            **_counts(tallies[draft, section]),
        )
