"""Bringing a baseline up to date with a run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from conformance.drafts.draft import section_order
from conformance.judge.harm import HARMS
from conformance.results.gaps import Gap
from conformance.results.gating.baseline import (
    Baseline,
    FamilyReason,
    KnownGap,
    Tested,
    entries_for,
    grouped_ids,
    key_of,
    reason_of,
)
from conformance.results.gating.changes import fixed_on, standings
from conformance.results.gating.past import (
    FURTHER,
    BaselinePast,
    covers,
    entries_by_key,
    gated_faults,
    is_unclaimed,
    lasting_claims,
)
from conformance.results.view import View
from conformance.vectors.derived import is_narrowed


def updated(baseline: Baseline, views: Sequence[View]) -> Baseline:
    """The baseline that the run meets. Reasons stay, and so does all that the run did not reach."""
    names = {view.claims.name: view for view in views}
    entries = [entry for entry in baseline.entries if entry.implementation not in names]
    entries += (entry for view in views for entry in _entries(baseline, view))
    tested = [each for each in baseline.tested if each.implementation not in names]
    tested += (each for view in views for each in _tested(baseline, view))
    entries.sort(key=lambda e: (e.implementation, e.draft, section_order(e.section), e.operation, e.id))
    tested.sort(key=lambda each: (each.implementation, each.draft, each.operation))
    return Baseline(families=_families(baseline, entries), entries=tuple(entries), tested=tuple(tested))


def _families(baseline: Baseline, entries: Sequence[KnownGap]) -> tuple[FamilyReason, ...]:
    """Each reason that was written, and room for one for each family that has several gaps."""
    sizes = Counter(each[:2] for each in {(entry.implementation, entry.family, entry.id) for entry in entries})
    reasons = {(name, family): "" for (name, family), size in sizes.items() if family and size > 1}
    reasons |= {(each.implementation, each.family): each.reason for each in baseline.families if each.reason}
    return tuple(FamilyReason(implementation=key[0], family=key[1], reason=reasons[key]) for key in sorted(reasons))


def _entries(baseline: Baseline, view: View) -> Iterator[KnownGap]:
    name = view.claims.name
    past, shown, written = BaselinePast(baseline, name), gated_faults(view), baseline.entries_of(name)
    held = standings(past, view)
    gone = {
        (key_of(entry), result.vector)
        for result in view.results
        if result.test in held
        for entry in fixed_on(result, held[result.test].gone)
    }
    dropped = {(each.draft, each.operation) for each in past.withdrawn(view)}
    statuses = {result.test: result.status for result in view.results}
    vectors: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for test, faults in shown.items():
        for (gap, _), novelty in zip(faults, held[test].novelties, strict=True):
            # Part of a run can name another cause than the whole, so it adds only the vectors that are new.
            if covers(view, *test[:2]) or novelty != "known":
                vectors[key_of(gap)].add(test[2])

    def is_kept(entry: KnownGap, vector: str) -> bool:
        test = entry.draft, entry.operation, vector
        if (key_of(entry), vector) in gone or not covers(view, *test[:2]):
            return (key_of(entry), vector) not in gone
        if test not in statuses:
            # Further vectors may be given again. One of the suite's own has been withdrawn, or was made by shrinking.
            is_further = vector.startswith(FURTHER) and not is_narrowed(vector)
            return is_further and test[:2] not in dropped
        return statuses[test] != "not-claimed" and all(gap.kind != entry.kind for gap, _ in shown.get(test, ()))

    left = {key_of(entry): {vector for vector in entry.vectors if is_kept(entry, vector)} for entry in written}
    listed = [gap for gap in view.placed_gaps if key_of(gap) in vectors]
    fresh, earlier = entries_by_key(name, shown), {key_of(entry): entry for entry in written}
    remaining = [entry for entry in written if left[key_of(entry)] and key_of(entry) not in vectors]
    reasons = _reasons(listed, written, {entry.id for entry in remaining if entry.reason})
    for gap in listed:
        key = key_of(gap)
        entry = replace(fresh[key], reason=reasons[key], vectors=tuple(sorted(vectors[key])))
        unreached = tuple(left.pop(key, set()) - vectors[key])
        yield _joined(entry, replace(earlier[key], vectors=unreached)) if unreached else entry
    for entry in written:
        if rest := left.get(key_of(entry)):
            yield replace(entry, vectors=tuple(sorted(rest)))


def _reasons(gaps: Sequence[Gap], written: Sequence[KnownGap], explained: set[str]) -> dict[tuple[str, ...], str]:
    """A reason stays in its own draft and operation. It moves to one other entry only if its gap would have none."""
    old = {key_of(gap): entries_for(gap, written, gaps) for gap in gaps}
    reasons: dict[tuple[str, ...], str] = {
        key: reason_of(each for each in own if key_of(each)[1:] == key[1:]) for key, own in old.items()
    }
    explained = explained | {key[0] for key, reason in reasons.items() if reason}
    for key, own in old.items():
        if key[0] not in explained and (reason := reason_of(own)):
            reasons[key] = reason
            explained.add(key[0])
    return reasons


def _joined(entry: KnownGap, old: KnownGap) -> KnownGap:
    """The entry, widened to stand also for the vectors of its gap that the run did not reach."""
    rules, pointers, vectors = (
        tuple(sorted({*getattr(entry, name), *getattr(old, name)})) for name in ("rules", "pointers", "vectors")
    )
    harm = min(filter(None, (entry.harm, old.harm)), key=HARMS.index)
    return replace(entry, harm=harm, rules=rules, pointers=() if old.is_vague else pointers, vectors=vectors)


def _tested(baseline: Baseline, view: View) -> Iterator[Tested]:
    name, listed, claims = view.claims.name, gated_faults(view), lasting_claims(view)
    earlier = {(each.draft, each.operation): each for each in baseline.tested if each.implementation == name}
    kept = {task: each for task, each in earlier.items() if not covers(view, *task)}
    for row in view.operations:
        task = row.draft, row.operation
        results = [each for each in view.results if each.test[:2] == task]
        claimed = {each.vector for each in results if each.test in claims}
        unclear = {each.vector for each in results if each.status == "inconclusive" and each.test not in listed}
        # Part of a run changes only the vectors that it has reached.
        if before := kept.pop(task, None):
            claimed |= before.claimed_vectors - {each.vector for each in results if is_unclaimed(each)}
            unclear |= set(before.inconclusive) - {each.vector for each in results}
        if claimed or unclear:
            yield Tested(
                implementation=name,
                draft=row.draft,
                operation=row.operation,
                partial=before.partial if before else not covers(view, *task),
                claimed=grouped_ids(claimed),
                inconclusive=tuple(sorted(unclear)),
            )
    yield from kept.values()
