"""What changed between two runs. docs/ci.md describes the JSON."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from conformance.results.attribution import NARROWED
from conformance.results.gaps import Gap
from conformance.results.log import Result, Run
from conformance.results.summary import ImplementationSummary, summarise
from conformance.util.errors import SetupError

FORMAT = "vcon-conformance-comparison"
VERSION = 1

# A draft, an operation and a vector.
_Key = tuple[str, str, str]
_VERDICT_KINDS = ("rejects-valid", "accepts-invalid", "crash", "timeout")


class Change(Struct, frozen=True):
    """A gap, with the vectors on which it came or went."""

    gap: Gap
    vectors: list[str]
    # Whether the other run has no such gap at all.
    whole: bool


class Withdrawal(Struct, frozen=True):
    """Vectors that passed, and now earn nothing."""

    draft: str
    operation: str
    status: Literal["not-claimed", "inconclusive"]
    vectors: list[str]


class ImplementationComparison(Struct, frozen=True, kw_only=True):
    name: str
    old_version: str
    new_version: str
    regressions: list[Change]
    fixes: list[Change]
    # Errors that the old run had no way to show, such as those on new vectors. They are no regressions.
    newly_tested: list[Change]
    new_warnings: list[Change]
    withdrawn: list[Withdrawal]


class Comparison(Struct, frozen=True, kw_only=True):
    format: str = FORMAT
    version: int = VERSION
    regressed: bool
    implementations: list[ImplementationComparison]
    implementations_added: list[str]
    implementations_removed: list[str]
    # By draft.
    vectors_added: dict[str, list[str]]
    vectors_removed: dict[str, list[str]]
    vectors_changed: dict[str, list[str]]


class _Side:
    def __init__(self, run: Run, summary: ImplementationSummary, changed: set[tuple[str, str]]) -> None:
        self.summary = summary
        self.results: dict[_Key, Result] = {
            result.key[1:]: result
            for result in run.results
            if result.implementation == summary.name and not result.control
            if (result.draft, result.vector) not in changed
        }
        self.gaps = {gap.id: gap for gap in summary.gaps}

    def could_show(self, key: _Key, gap: Gap) -> bool:
        """A fault in the output shows only where there is output."""
        result = self.results.get(key)
        if result is None or result.status not in ("passed", "failed"):
            return False
        return result.outcome == "ok" or gap.kind in _VERDICT_KINDS

    def faults(self, key: _Key, gap: Gap) -> set[str | None]:
        """By cause and not by gap, since the gap that a refusal is put down to depends on the other answers."""
        faults = self.results[key].faults if key in self.results else ()
        return {fault.cause for fault in faults if (fault.kind, fault.severity) == (gap.kind, gap.severity)}


def compare(old: Run, new: Run) -> Comparison:
    before, after = ({each.name: each for each in summarise(run).implementations} for run in (old, new))
    if len(before) == len(after) == 1:
        # Two runs of one implementation each are compared even under different names.
        before = dict(zip(after, before.values(), strict=True))
    if before.keys().isdisjoint(after):
        raise SetupError(f"the runs share no implementation: one has {', '.join(before)} and one {', '.join(after)}")
    old_vectors, new_vectors = _vectors(old), _vectors(new)
    changed = {key for key in old_vectors & new_vectors if _content(old, key) != _content(new, key)}
    pairs = [(_Side(old, before[name], changed), _Side(new, after[name], changed)) for name in after if name in before]
    if all(old_side.results.keys().isdisjoint(new_side.results) for old_side, new_side in pairs):
        raise SetupError("the runs share no vector in any operation, so there is nothing to compare")
    implementations = [_compare(*pair) for pair in pairs]
    return Comparison(
        regressed=any(each.regressions for each in implementations),
        implementations=implementations,
        implementations_added=sorted(after.keys() - before.keys()),
        implementations_removed=sorted(before.keys() - after.keys()),
        vectors_added=_by_draft(new_vectors - old_vectors),
        vectors_removed=_by_draft(old_vectors - new_vectors),
        vectors_changed=_by_draft(changed),
    )


def _vectors(run: Run) -> set[tuple[str, str]]:
    return {(result.draft, result.vector) for result in run.results if not result.control}


def _content(run: Run, key: tuple[str, str]) -> tuple[object, ...]:
    sent = run.inputs[key]
    return sent.data, sent.vector.expect, sent.vector.severity, sent.vector.arguments, sent.vector.facts


def _by_draft(keys: set[tuple[str, str]]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for draft, vector in sorted(keys):
        grouped.setdefault(draft, []).append(vector)
    return grouped


def _compare(old: _Side, new: _Side) -> ImplementationComparison:
    appeared = list(_only_in(new, old, judged=True))
    return ImplementationComparison(
        name=new.summary.name,
        old_version=old.summary.version,
        new_version=new.summary.version,
        regressions=[change for change in appeared if change.gap.severity == "error"],
        fixes=list(_fixes(old, new)),
        newly_tested=[change for change in _only_in(new, old, judged=False) if change.gap.severity == "error"],
        new_warnings=[change for change in appeared if change.gap.severity != "error"],
        withdrawn=_withdrawn(old, new),
    )


def _only_in(side: _Side, other: _Side, judged: bool) -> Iterator[Change]:
    """The gaps of one side, on the vectors where the other lacks them: having been judged on them, or not."""
    for gap in side.gaps.values():
        shared = set(other.gaps[gap.id].vectors) if gap.id in other.gaps else set()
        keys = ((gap.draft, gap.operation, vector) for vector in gap.vectors if vector not in shared)
        vectors = [
            key[2]
            for key in keys
            if other.could_show(key, gap) == judged and (not judged or side.faults(key, gap) - other.faults(key, gap))
        ]
        if vectors:
            yield Change(gap, vectors, gap.id not in other.gaps)


def _fixes(old: _Side, new: _Side) -> Iterator[Change]:
    """A wrong verdict that gave way to a crash or a hang was not fixed."""
    for change in _only_in(old, new, judged=True):
        gap = change.gap
        outcomes = {vector: new.results[gap.draft, gap.operation, vector].outcome for vector in change.vectors}
        if answered := [vector for vector, outcome in outcomes.items() if outcome in ("ok", "refused")]:
            yield Change(gap, answered, change.whole and len(answered) >= sum(NARROWED not in v for v in gap.vectors))


def _withdrawn(old: _Side, new: _Side) -> list[Withdrawal]:
    grouped: dict[tuple[str, str, Literal["not-claimed", "inconclusive"]], list[str]] = defaultdict(list)
    for key, result in new.results.items():
        if (
            result.status in ("not-claimed", "inconclusive")
            and key in old.results
            and old.results[key].status == "passed"
        ):
            grouped[result.draft, result.operation, result.status].append(result.vector)
    return [Withdrawal(*key, sorted(vectors)) for key, vectors in sorted(grouped.items())]
