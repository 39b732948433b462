"""One implementation in one run, with all that is computed from its results. Every report is made from this."""

import fnmatch
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts import DEFAULT_DRAFT
from conformance.drafts.catalogue import Requirement
from conformance.drafts.draft import section_order
from conformance.drafts.model import SEVERITIES
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import known_draft
from conformance.judge.faults import Fault, Status
from conformance.judge.grading import status_beside
from conformance.judge.harm import HARMS, Harm
from conformance.operations import OPERATIONS
from conformance.results.coverage import Coverage, coverage
from conformance.results.families import in_words
from conformance.results.fixes import Fixes
from conformance.results.gaps import Gap, find_gaps, folded
from conformance.results.gating.baseline import Baseline, KnownGap, key_of, waivers_of
from conformance.results.log import Implementation, Input, Result, Run, Test, digest_of
from conformance.results.own import OwnVectors, own_vectors
from conformance.results.repeating import Repeat, Sighted, listen_command, repeats_of
from conformance.results.roles import Detection, RoleSummary, detection, role_summaries
from conformance.util.text import counted
from conformance.vectors.manifest import OWN

Verdict = Literal["conforms", "does not conform", "inconclusive", "not claimed"]


class Counts(Struct, frozen=True, kw_only=True):
    """Of vectors, once for each operation."""

    passed: int
    failed: int
    missed: int = 0
    inconclusive: int
    not_claimed: int


class OperationSummary(Counts, frozen=True):
    draft: str
    operation: str
    verdict: Verdict


class Family(Struct, frozen=True):
    """The gaps of one implementation that are of one family and harm."""

    key: str
    harm: Harm
    # Such as "55 type checks".
    words: str
    # Their ids, the worst first.
    gaps: tuple[str, ...]
    # How many vectors the fix of them all would clear.
    clears: int


def counts_of(statuses: Counter[Status]) -> dict[str, int]:
    scored: tuple[Status, ...] = ("passed", "failed", "missed", "inconclusive", "not-claimed")
    return {status.replace("-", "_"): statuses[status] for status in scored}


@dataclass(frozen=True, eq=False)
class View:
    # The name and version, made unique among the views that are shown together.
    label: str
    claims: Implementation
    run: Run
    # The implementation's results, controls included.
    logged: list[Result]
    baseline: Baseline = field(default_factory=Baseline)

    @cached_property
    def results(self) -> list[Result]:
        return [result for result in self.logged if not result.control]

    @property
    def contested(self) -> list[Result]:
        """Those on which readers of the draft can differ, and on which the implementation differs from us."""
        return [result for result in self.results if result.faults and result.status == "unscored"]

    @cached_property
    def _found(self) -> Sighted:
        return find_gaps(self.run, self.claims, self.logged)

    @cached_property
    def _repeats(self) -> dict[str, Repeat]:
        return repeats_of(self.run, self.logged, self._found)

    def command_of(self, gap: Gap, from_anywhere: bool = False) -> str:
        if self.claims.received:
            return listen_command(self.claims.received, gap)
        return self._repeats[gap.id].command(self.run, self.claims, from_anywhere)

    @cached_property
    def sighted(self) -> Sighted:
        """Each placed gap with the faults that show it."""
        return [(replace(gap, command=self.command_of(gap)), sightings) for gap, sightings in self._found]

    @cached_property
    def placed_gaps(self) -> list[Gap]:
        """Each gap once for each draft and operation in which it shows."""
        return [gap for gap, _ in self.sighted]

    @cached_property
    def gaps(self) -> list[Gap]:
        """One for each cause, the worst first."""
        return self._folded(self.placed_gaps)

    def gaps_in(self, draft: str) -> list[Gap]:
        return self._folded(gap for gap in self.placed_gaps if gap.draft == draft)

    def _folded(self, placed: Iterable[Gap]) -> list[Gap]:
        return [replace(gap, clears=self.fixes.clears([gap]), hides=self.fixes.hides([gap])) for gap in folded(placed)]

    @cached_property
    def fixes(self) -> Fixes:
        # The vectors of `listen` are no documents, so there is no sense in counting those that a fix clears.
        return Fixes(self.run, [] if self.claims.received else self.results, self.shown)

    @cached_property
    def urgent_gaps(self) -> list[Gap]:
        """The gaps in the order in which they earn a place where only some fit.

        Errors come before warnings. Among each, what is unsafe or spoils a whole operation leads, and then the harms
        take turns, so that many gaps of one harm cannot push out the worst of the next. Within a turn the core
        draft goes before its extensions. Leniency is last.
        """
        sent = Counter(each.test[:2] for each in self.results if each.outcome and each.status != "not-claimed")
        turns: Counter[tuple[str, str]] = Counter()

        def urgency(gap: Gap) -> tuple[bool, int, int, bool]:
            spoils = any(len(each.vectors) >= sent[each.draft, each.operation] for each in gap.places)
            turns[gap.harm, gap.severity] += 1
            turn = 0 if gap.harm == "unsafe" or spoils else turns[gap.harm, gap.severity]
            draft = known_draft(gap.draft)
            return gap.harm == "leniency", SEVERITIES.index(gap.severity), turn, bool(draft and draft.extension)

        return sorted(self.gaps, key=urgency)

    @property
    def foremost_gaps(self) -> list[Gap]:
        """The three to fix first."""
        return [gap for gap in self.urgent_gaps[:3] if gap.harm != "leniency"]

    @cached_property
    def families(self) -> list[Family]:
        """By harm, and then the largest first."""
        members: dict[tuple[Harm, str], list[Gap]] = defaultdict(list)
        for gap in self.gaps:
            if gap.family:
                members[gap.harm, gap.family].append(gap)
        found = (
            Family(key, harm, in_words(key, len(gaps)), tuple(gap.id for gap in gaps), self.fixes.clears(gaps))
            for (harm, key), gaps in members.items()
        )
        return sorted(found, key=lambda each: (HARMS.index(each.harm), -len(each.gaps), each.key))

    @cached_property
    def _by_draft(self) -> dict[str, list[Result]]:
        return {draft: [each for each in self.logged if each.draft == draft] for draft in self.drafts}

    @cached_property
    def roles(self) -> list[RoleSummary]:
        return [
            each for draft, own in self._by_draft.items() for each in role_summaries(self.run, self.claims, draft, own)
        ]

    @cached_property
    def detections(self) -> list[Detection]:
        return [found for draft, own in self._by_draft.items() if (found := detection(self.run, draft, own))]

    @cached_property
    def shown(self) -> dict[Test, list[tuple[Gap, Fault]]]:
        """The faults of each test, each with the gap that it belongs to."""
        shown = defaultdict(list)
        for gap, sightings in self.sighted:
            for fault, result in sightings:
                shown[result.test].append((gap, fault))
        return dict(shown)

    def input_of(self, gap: Gap) -> Input:
        """The gap's evidence, as it was sent to this implementation."""
        result = self._evidence[key_of(gap)]
        return self.run.input_of(result).in_full_for(result)

    def output_of(self, gap: Gap) -> bytes:
        return self._evidence[key_of(gap)].output or b""

    @cached_property
    def _evidence(self) -> dict[tuple[str, ...], Result]:
        return {key_of(gap): sightings[0].result for gap, sightings in self.sighted}

    def gaps_of(self, result: Result) -> list[Gap]:
        return list({gap.id: gap for gap, _ in self.shown.get(result.test, ())}.values())

    @cached_property
    def waivers(self) -> dict[str, KnownGap]:
        """The baseline's entries, each under the id of its gap if the run shows that."""
        return waivers_of(self.baseline.explained_entries_of(self.claims.name), self.placed_gaps)

    @property
    def is_partial(self) -> bool:
        return bool(self.run.header.selection)

    @property
    def shortfalls(self) -> list[str]:
        """What keeps a run of `listen` from passing, however good its documents were."""
        return self.claims.received.shortfalls if self.claims.received else []

    @property
    def results_digest(self) -> str:
        return self.run.stored_digests.get(self.claims.name) or digest_of((each.key, each) for each in self.results)

    @cached_property
    def operations(self) -> list[OperationSummary]:
        tallies: dict[tuple[str, str], Counter[Status]] = defaultdict(Counter)
        for result in self.results:
            tallies[result.draft, result.operation][result.status] += 1
        # An error can also rest on a document that shrinking made, which is in no count.
        broken = {(gap.draft, gap.operation) for gap in self.placed_gaps if gap.severity == "error"}
        rows = []
        for draft, operation in sorted(tallies, key=lambda key: (key[0], list(OPERATIONS).index(key[1]))):
            # In a run of `listen`, the counts are of documents.
            received = self.claims.received
            tally = Counter(received.statuses.get(draft)) if received else tallies[draft, operation]
            verdict: Verdict = "conforms" if tally["passed"] and not self.shortfalls else "inconclusive"
            if tally["failed"] or (draft, operation) in broken:
                verdict = "does not conform"
            elif tally.keys() == {"not-claimed"}:
                verdict = "not claimed"
            rows.append(OperationSummary(draft=draft, operation=operation, verdict=verdict, **counts_of(tally)))
        return rows

    def row(self, draft: str, operation: str) -> OperationSummary | None:
        return next((row for row in self.operations if (row.draft, row.operation) == (draft, operation)), None)

    def verdict(self, draft: str | None = None) -> Verdict:
        found = {row.verdict for row in self.operations if draft in (None, row.draft)}
        worst_first: tuple[Verdict, ...] = ("does not conform", "inconclusive", "conforms")
        return next((verdict for verdict in worst_first if verdict in found), "not claimed")

    def has_earned(self, draft: str | None = None) -> list[str]:
        """The roles that it has earned on this draft, or on any."""
        roles = (each for each in self.roles if each.verdict == "earned" and draft in (None, each.draft))
        return list(dict.fromkeys(each.role for each in roles))

    def gap_counts(self, draft: str | None = None) -> str:
        severities = Counter(gap.severity for gap in (self.gaps_in(draft) if draft else self.gaps))
        return f"{counted(severities['error'], 'error')}, {counted(severities['warning'], 'warning')}"

    @cached_property
    def drafts(self) -> list[str]:
        # An extension that is all outside the vCon has no results, and still has requirements to show.
        chosen = (name for name in self.claims.drafts if name in (self.run.header.drafts or self.claims.drafts))
        outside = (name for name in chosen if (draft := known_draft(name)) and draft.extension and not draft.rules)
        return list(dict.fromkeys((*(row.draft for row in self.operations), *outside)))

    @cached_property
    def unclaimed_extensions(self) -> list[str]:
        """Those of which it was only asked whether it keeps their data."""
        others = (known_draft(name) for name in self.drafts if name not in self.claims.drafts)
        return [draft.name for draft in others if draft and draft.extension]

    @cached_property
    def tested_drafts(self) -> list[str]:
        """Those with a verdict. The main draft is first, then the other revisions from the latest, then extensions."""
        tested = [name for name in self.drafts if self.verdict(name) != "not claimed"]
        revisions = [name for name in dict.fromkeys((DEFAULT_DRAFT, *revision_names())) if name in tested]
        return list(dict.fromkeys((*revisions, *tested)))

    @cached_property
    def placed(self) -> list[tuple[Result, str, Status]]:
        """Each result with a section in which it counts. A failure counts in the section of each of its gaps."""
        placed: list[tuple[Result, str, Status]] = []
        for result in self.results:
            own = self.run.input_of(result).vector.section
            if result.status != "failed":
                placed.append((result, own, result.status))
                continue
            sections = {gap.section for gap in self.gaps_of(result) if gap.severity == "error"}
            placed += ((result, section, "failed") for section in sections)
            if own not in sections:
                placed.append((result, own, status_beside(own, result.outcome, result.faults)))
        return placed

    @cached_property
    def sections(self) -> dict[tuple[str, str], Counter[Status]]:
        """The counts by draft and section, in the order of each draft."""
        tallies: dict[tuple[str, str], Counter[Status]] = defaultdict(Counter)
        for result, section, status in self.placed:
            tallies[result.draft, section][status] += 1
        return {key: tallies[key] for key in sorted(tallies, key=lambda key: (key[0], section_order(key[1])))}

    @cached_property
    def coverage(self) -> dict[str, list[Coverage]]:
        """The status of each requirement, by draft."""
        return {draft: coverage(draft, self.results, self.placed_gaps) for draft in self.drafts}

    def requirements_of(self, gap: Gap) -> list[Requirement]:
        """Those that the gap counts against, or else those that its rules stand for."""
        known = self.coverage.get(gap.draft, [])
        against = [each.requirement for each in known if any(other.id == gap.id for other in each.gaps)]
        by_rule = (each.requirement for each in known)
        return against or [each for each in by_rule if any(fnmatch.filter(gap.rules, rule) for rule in each.rules)]

    @cached_property
    def own(self) -> OwnVectors:
        return own_vectors(self.run, self.claims, self.results)

    @cached_property
    def is_only_own(self) -> bool:
        """Whether only the user's own vCons were selected. The run then asks whether they are kept, not about roles."""
        is_chosen = self.run.header.selection.vectors and self.results
        return bool(is_chosen) and all(result.vector.startswith(OWN) for result in self.results)

    @property
    def shown_roles(self) -> list[RoleSummary]:
        return [] if self.is_only_own else self.roles


def _with_what_was_hidden(logged: list[Result]) -> list[Result]:
    """Give each inconclusive result the status of its reshaped vector. That has faults only if the original counts."""
    if not (copies := [each for each in logged if each.stands_for != each.vector]):
        return logged
    counted = {each.test for each in logged if not each.control}
    worst_last: tuple[Status, ...] = ("passed", "missed", "failed")
    statuses = {each.test: status for status in worst_last for each in copies if each.status == status}

    def settled(result: Result) -> Result:
        if result.control:
            return result if result.near or result.test in counted else replace(result, status="unscored", faults=())
        is_open = result.status == "inconclusive" and not result.faults
        return replace(result, status=statuses[result.test]) if is_open and result.test in statuses else result

    return list(map(settled, logged))


def views_of(runs: Sequence[Run], baseline: Baseline | None = None) -> list[View]:
    views: dict[str, View] = {}
    for run in runs:
        results: dict[str, list[Result]] = defaultdict(list)
        for result in run.results:
            results[result.implementation].append(result)
        for claims in run.implementations:
            label = title = f"{claims.name.removesuffix(f'-{claims.version}')} {claims.version}".strip()
            number = 1
            while label in views:
                number += 1
                label = f"{title} ({number})"
            views[label] = View(label, claims, run, _with_what_was_hidden(results[claims.name]), baseline or Baseline())
    return list(views.values())
