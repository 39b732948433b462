"""Holding a run against a baseline, and bringing the baseline up to date."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from conformance.drafts.draft import section_order
from conformance.results.baseline import Baseline, KnownGap, Tested, entries_for, entry_of, key_of, reason_of
from conformance.results.changes import BaselinePast, Changes, changes_since, claimed_count, covers, gaps_by_test
from conformance.results.view import View
from conformance.vectors.derived import is_narrowed
from conformance.vectors.manifest import OWN

# How the ids of the vectors that come with --vectors start.
_FURTHER = (OWN, "generated.", "found.", "fuzzed.")


class GateResult(NamedTuple):
    changes: list[Changes]
    # The implementations that showed no error in a whole run, and no pass either.
    without_verdict: list[str]
    fail_on_stale: bool

    @property
    def is_stale(self) -> bool:
        return any(each.fixes for each in self.changes)

    @property
    def passes(self) -> bool:
        is_broken = self.without_verdict or any(each.regressed for each in self.changes)
        return not is_broken and not (self.fail_on_stale and self.is_stale)


def gate(baseline: Baseline, views: Sequence[View], fail_on_stale: bool = False) -> GateResult:
    changes = [changes_since(BaselinePast(baseline, view.claims.name), view) for view in views]
    unclear = (view for view in views if not view.is_partial and view.verdict() in ("inconclusive", "not claimed"))
    return GateResult(changes, [view.claims.name for view in unclear], fail_on_stale)


def updated(baseline: Baseline, views: Sequence[View]) -> Baseline:
    """The baseline that the run meets. Reasons stay, and so does all that the run did not reach."""
    names = {view.claims.name: view for view in views}
    entries = [entry for entry in baseline.entries if entry.implementation not in names]
    entries += (entry for view in views for entry in _entries(baseline, view))
    tested = [
        each
        for each in baseline.tested
        if each.implementation not in names or not covers(names[each.implementation], each.draft, each.operation)
    ]
    tested += (each for view in views for each in _tested(view))
    entries.sort(key=lambda e: (e.implementation, e.draft, section_order(e.section), e.operation, e.id))
    tested.sort(key=lambda each: (each.implementation, each.draft, each.operation))
    return Baseline(entries=tuple(entries), tested=tuple(tested))


def _entries(baseline: Baseline, view: View) -> Iterator[KnownGap]:
    past, shown = BaselinePast(baseline, view.claims.name), gaps_by_test(view)
    changes = changes_since(past, view)
    fixed = {(key_of(each.gap), vector) for each in changes.fixes for vector in each.vectors}
    dropped = {(each.draft, each.operation) for each in changes.withdrawn if each.status == "not-claimed"}
    statuses = {result.test: result.status for result in view.results}
    # Part of a run can name another cause than the whole, so it adds only the vectors that are new.
    new = {(key_of(each.gap), vector) for each in changes.regressions + changes.newly_tested for vector in each.vectors}
    vectors: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for (draft, operation, vector), gaps in shown.items():
        for gap in gaps:
            if covers(view, draft, operation) or (key_of(gap), vector) in new:
                vectors[key_of(gap)].add(vector)

    def is_kept(entry: KnownGap, vector: str) -> bool:
        test = entry.draft, entry.operation, vector
        if (key_of(entry), vector) in fixed or not covers(view, *test[:2]):
            return (key_of(entry), vector) not in fixed
        if test not in statuses:
            # Further vectors may be given again. One of the suite's own has been withdrawn, or was made by shrinking.
            is_further = vector.startswith(_FURTHER) and not is_narrowed(vector)
            return is_further and test[:2] not in dropped
        return statuses[test] != "not-claimed" and all(gap.kind != entry.kind for gap in shown.get(test, ()))

    left = {key_of(entry): {vector for vector in entry.vectors if is_kept(entry, vector)} for entry in past.entries}
    listed = [gap for gap in view.placed_gaps if key_of(gap) in vectors]
    for gap in listed:
        # A reason stays in its own draft and operation, and is copied to another only if that has none.
        old = entries_for(gap, past.entries, listed)
        reason = reason_of(each for each in old if key_of(each)[1:] == key_of(gap)[1:]) or reason_of(old)
        yield entry_of(view.claims.name, gap, vectors[key_of(gap)] | left.pop(key_of(gap), set()), reason)
    for entry in past.entries:
        if rest := left.get(key_of(entry)):
            yield replace(entry, vectors=tuple(sorted(rest)))


def _tested(view: View) -> Iterator[Tested]:
    listed = gaps_by_test(view)
    for row in view.operations:
        if row.verdict != "not claimed" and covers(view, row.draft, row.operation):
            results = [each for each in view.results if (each.draft, each.operation) == (row.draft, row.operation)]
            unclear = (each.vector for each in results if each.status == "inconclusive" and each.test not in listed)
            yield Tested(
                implementation=view.claims.name,
                draft=row.draft,
                operation=row.operation,
                claimed=claimed_count(results),
                inconclusive=tuple(sorted(unclear)),
            )
