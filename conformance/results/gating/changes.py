"""How an implementation has changed since a baseline or another run, vector by vector. See docs/baselines.md."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from conformance.judge.faults import FAILURES
from conformance.results.gaps import Gap
from conformance.results.gating.baseline import KnownGap, key_of
from conformance.results.gating.past import (
    Gated,
    Past,
    Standing,
    Withdrawal,
    gated_faults,
    unexcused_crashes,
    ungated_gaps,
    withdrawals,
)
from conformance.results.gating.received import hides, uncovers
from conformance.results.gating.traces import Trace, is_about_output
from conformance.results.log import Result, Test
from conformance.results.view import View
from conformance.vectors.derived import RECEIVED

AnyGap = TypeVar("AnyGap", Gap, KnownGap)


class GapChange(Struct, frozen=True):
    """A gap, with the vectors on which it came or went."""

    gap: Gap | KnownGap
    vectors: list[str]
    # Whether the other side has no such gap at all.
    whole: bool
    uncovered: bool = False
    # Those of the vectors that are refused, and that show the gap only in a reshaped copy.
    reshaped: list[str] = []


class Changes(Struct, frozen=True, kw_only=True):
    name: str
    old_version: str
    new_version: str
    regressions: list[GapChange]
    fixes: list[GapChange]
    # Errors that the past had no way to show. They are no regressions.
    newly_tested: list[GapChange]
    new_warnings: list[GapChange]
    withdrawn: list[Withdrawal]

    @property
    def regressed(self) -> bool:
        return bool(self.regressions) or any(each.is_regression for each in self.withdrawn)


def standings(past: Past, view: View) -> dict[Test, Standing]:
    """Of each result that has a gated fault or had one."""
    gated = gated_faults(view)
    if view.claims.received:
        return _received_standings(past, gated)
    return {
        each.test: past.standing(each, view.run.input_of(each).vector, [trace for _, trace in gated.get(each.test, ())])
        for each in view.results
        if each.test in gated or each.test in past.listed
    }


def _received_standings(past: Past, gated: dict[Test, Gated]) -> dict[Test, Standing]:
    """In `listen` a vector is a kind of fault, so one that the past lacks is new, whatever the revision."""
    listed = {test[2]: entries for test, entries in past.listed.items()}
    mended = [trace for entry, _ in _not_received(past, gated) for trace in entry.traces]

    def standing(test: Test, traces: list[Trace]) -> Standing:
        if known := listed.get(test[2]):
            return Standing(["known" for _ in traces], list(known), [])
        return Standing(["uncovered" if uncovers(mended, each) else "regression" for each in traces], [], [])

    return {test: standing(test, [trace for _, trace in faults]) for test, faults in gated.items()}


def _not_received(past: Past, gated: dict[Test, Gated]) -> Iterator[tuple[KnownGap, str]]:
    shown = {test[2] for test in gated}
    gone = (test for test in past.listed if test[2] not in shown and test[2].startswith(RECEIVED))
    return ((entry, test[2]) for test in gone for entry in past.listed[test])


def _received_changes(past: Past, view: View, gated: dict[Test, Gated]) -> Iterator[tuple[str, Gap | KnownGap, str]]:
    """What has gone, and the warnings that have come. Nothing is called fixed that may only have been missed."""
    new = [trace for test, faults in gated.items() if test not in past.listed for _, trace in faults]
    is_whole = view.verdict() != "inconclusive" and not view.shortfalls
    for entry, vector in _not_received(past, gated) if is_whole else ():
        if not any(hides(new, each) for each in entry.traces):
            yield "fix", past.gaps.get(key_of(entry), entry), vector
    if past.warnings is not None:
        now = {each.test: ungated_gaps(view, each) for each in view.results}
        yield from (("warning", gap, test[2]) for test in now if test not in past.warnings for gap in now[test])
        gone = (test for test in past.warnings if test not in now and is_whole and not new)
        yield from (("fix", gap, test[2]) for test in gone for gap in past.warnings[test])


def changes_since(past: Past, view: View) -> Changes:
    """The one comparison, behind --baseline, pytest and `compare`."""
    gated, held = gated_faults(view), standings(past, view)
    came: dict[str, list[tuple[Gap | KnownGap, str]]] = defaultdict(list)
    for result in view.results:
        test, gaps = result.test, [gap for gap, _ in gated.get(result.test, ())]
        if standing := held.get(test):
            for gap, novelty in zip(gaps, standing.novelties, strict=True):
                came[novelty].append((gap, result.vector))
            # A fault that has given way to a new one is not fixed.
            fixed = fixed_on(result, standing.gone) if standing.novelty != "regression" else []
            came["fix"] += ((past.gaps.get(key_of(entry), entry), result.vector) for entry in fixed)
        if past.warnings is not None and not view.claims.received:
            before, now = past.warnings.get(test, ()), ungated_gaps(view, result)
            came["fix"] += ((gap, result.vector) for gap in fixed_on(result, _absent_from([*now, *gaps], before)))
            if past.status(test, view.run.input_of(result).vector) == "passed":
                came["warning"] += ((gap, result.vector) for gap in _absent_from(before, now))
    for what, changed, vector in _received_changes(past, view, gated) if view.claims.received else ():
        came[what].append((changed, vector))
    old_ids = {gap.id for listed in (past.listed, past.warnings or {}) for gaps in listed.values() for gap in gaps}
    # A gap that has regressed also shows behind known refusals, and is not told a second time for that.
    regressed = {gap.id for gap, _ in came["regression"]}
    refused = {each.test for each in view.results if each.outcome in FAILURES}
    newly_tested = [
        replace(each, uncovered=novelty == "uncovered", reshaped=_reshaped(each, refused))
        for novelty in ("uncovered", "untested")
        for each in _grouped(came[novelty], old_ids)
        if each.gap.id not in regressed
    ]
    return Changes(
        name=view.claims.name,
        old_version=past.version,
        new_version=view.claims.version,
        regressions=_grouped(came["regression"], old_ids),
        fixes=_grouped(came["fix"], {gap.id for gap in view.gaps}),
        newly_tested=newly_tested,
        new_warnings=_grouped(came["warning"], old_ids),
        withdrawn=[] if view.claims.received else [*past.withdrawn(view), *_new_crashes(past, view)],
    )


def _reshaped(change: GapChange, refused: set[Test]) -> list[str]:
    gap = change.gap
    return [
        name for name in change.vectors if is_about_output(gap.kind) and (gap.draft, gap.operation, name) in refused
    ]


def _new_crashes(past: Past, view: View) -> list[Withdrawal]:
    new = (each for each in unexcused_crashes(view) if past.had_passed(each.test, view.run.input_of(each).vector))
    return withdrawals("crash", (each.test for each in new))


def _absent_from(others: Sequence[Gap], gaps: Sequence[Gap]) -> list[Gap]:
    """The gaps on one vector that the other side lacks. Of a kind of which it has as many, it lacks none."""
    more = Counter(gap.kind for gap in gaps) - Counter(gap.kind for gap in others)
    return [gap for gap in gaps if more[gap.kind] and all(gap.id != other.id for other in others)]


def fixed_on(result: Result, gone: Iterable[AnyGap]) -> list[AnyGap]:
    """Of the gaps that a vector no longer shows, those that a refusal, a crash or a hang does not merely hide."""
    if result.status not in ("passed", "failed", "missed") or result.outcome not in ("ok", "refused"):
        return []
    return [gap for gap in gone if result.outcome == "ok" or gap.kind in ("accepts-invalid", *FAILURES.values())]


def _grouped(found: list[tuple[Gap | KnownGap, str]], others: set[str]) -> list[GapChange]:
    grouped: dict[tuple[str, ...], GapChange] = {}
    for gap, vector in {(key_of(gap), vector): (gap, vector) for gap, vector in found}.values():
        grouped.setdefault(key_of(gap), GapChange(gap, [], gap.id not in others)).vectors.append(vector)
    return list(grouped.values())
