"""The implementations of one or more runs, side by side. Every format of `report` is made from this."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from dataclasses import replace as revised
from functools import cached_property

from msgspec.structs import replace

from conformance.drafts import DEFAULT_DRAFT
from conformance.operations import OPERATIONS
from conformance.results.baseline import Baseline, Entry
from conformance.results.coverage import Coverage, coverage, known_draft
from conformance.results.gaps import Gap, find_gaps
from conformance.results.log import Implementation, Result, Run
from conformance.results.summary import OperationSummary, Verdict, operation_summaries
from conformance.util.text import counted

SELF_ASSESSED = "This is self-assessed by whoever ran the suite, and is no certificate."


@dataclass(frozen=True)
class Column:
    """One implementation in one run."""

    # Unique within a matrix.
    label: str
    claims: Implementation
    # With the results of this implementation only.
    run: Run
    # By the id of the gap.
    waivers: dict[str, Entry]

    @cached_property
    def results(self) -> list[Result]:
        return [result for result in self.run.results if not result.control]

    @cached_property
    def outputs(self) -> dict[tuple[str, str, str], bytes]:
        return {result.key[1:]: result.output for result in self.run.results if result.output is not None}

    @cached_property
    def gaps(self) -> list[Gap]:
        return find_gaps(self.run, self.claims, self.run.results)

    @cached_property
    def operations(self) -> list[OperationSummary]:
        return list(operation_summaries(self.results))

    @cached_property
    def drafts(self) -> list[str]:
        # An extension that is all outside the vCon has no results, and still has requirements to show.
        chosen = (name for name in self.claims.drafts if name in (self.run.header.drafts or self.claims.drafts))
        outside = (name for name in chosen if (draft := known_draft(name)) and draft.extension and not draft.rules)
        return list(dict.fromkeys((*(row.draft for row in self.operations), *outside)))

    @cached_property
    def coverage(self) -> dict[str, list[Coverage]]:
        return {draft: coverage(self.run, self.claims, self.gaps, draft) for draft in self.drafts}

    @property
    def is_partial(self) -> bool:
        return bool(self.run.header.selection)

    def verdict(self, draft: str | None = None) -> Verdict:
        found = {row.verdict for row in self.operations if draft in (None, row.draft)}
        worst_first: tuple[Verdict, ...] = ("does not conform", "inconclusive", "conforms")
        return next((verdict for verdict in worst_first if verdict in found), "not claimed")

    def row(self, draft: str, operation: str) -> OperationSummary | None:
        return next((row for row in self.operations if (row.draft, row.operation) == (draft, operation)), None)

    def gap_counts(self, draft: str | None = None) -> str:
        severities = Counter(gap.severity for gap in self.gaps if draft in (None, gap.draft))
        return f"{counted(severities['error'], 'error')}, {counted(severities['warning'], 'warning')}"

    def cases(self) -> Iterator[tuple[Result, list[Gap]]]:
        """Each result with the gaps that it shows."""
        shown: dict[tuple[str, str, str], list[Gap]] = defaultdict(list)
        for gap in self.gaps:
            for vector in gap.vectors:
                shown[gap.draft, gap.operation, vector].append(gap)
        return ((result, shown.get(result.key[1:], [])) for result in self.results)


def columns_of(runs: Sequence[Run], baseline: Baseline | None = None) -> list[Column]:
    columns: dict[str, Column] = {}
    for run in runs:
        results: dict[str, list[Result]] = defaultdict(list)
        for result in run.results:
            results[result.implementation].append(result if known_draft(result.draft) else _with_plain_causes(result))
        for claims in run.implementations:
            label = title = f"{claims.name.removesuffix(f'-{claims.version}')} {claims.version}".strip()
            number = 1
            while label in columns:
                number += 1
                label = f"{title} ({number})"
            own = revised(run, implementations=[claims], results=results[claims.name])
            waivers = {e.id: e for e in (baseline or Baseline()).entries if e.implementation == claims.name}
            columns[label] = Column(label, claims, own, waivers)
    return list(columns.values())


def _with_plain_causes(result: Result) -> Result:
    """Without the draft's description no feature can be blamed for a refusal, so the vector's own place stands in."""
    faults = (replace(f, cause=f"{f.section} {f.pointer}") if f.cause is None else f for f in result.faults)
    return replace(result, faults=tuple(faults))


def lasting_name(column: Column, columns: Sequence[Column]) -> str:
    """Without the version, which would break a case's history, unless it is needed to tell two apart."""
    is_alone = sum(other.claims.name == column.claims.name for other in columns) == 1
    return column.claims.name if is_alone else column.label


def drafts_of(columns: Sequence[Column]) -> list[str]:
    """The default draft comes first, and then those that most were tested on."""
    counts = Counter(draft for column in columns for draft in column.drafts)
    return sorted(counts, key=lambda draft: (draft != DEFAULT_DRAFT, -counts[draft], draft))


def operations_of(columns: Sequence[Column], draft: str) -> list[str]:
    present = {row.operation for column in columns for row in column.operations if row.draft == draft}
    return [operation for operation in OPERATIONS if operation in present]


def section_title(draft: str, section: str) -> str:
    known = known_draft(draft)
    return known.outline.get(section, "") if known else ""


def section_link(draft: str, section: str) -> str | None:
    """Only to a section that this release knows, so that no part of an address comes from a log."""
    known = known_draft(draft)
    return known.link(section) if known and section in known.outline else None
