"""How an implementation has changed since a baseline or another run, vector by vector. docs/ci.md has the rules."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct

from conformance.extensions.discovery import known_draft
from conformance.judge.faults import FAILURES, Fault, Status
from conformance.results.baseline import Baseline, KnownGap, key_of
from conformance.results.gaps import Gap
from conformance.results.log import Result, Test
from conformance.results.view import View
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet, golden_set

# known: the past has these faults. uncovered: a fault that the past has kept them from showing.
# untested: the past has nothing on the vector.
Novelty = Literal["known", "regression", "uncovered", "untested"]


class GapChange(Struct, frozen=True):
    """A gap, with the vectors on which it came or went."""

    gap: Gap | KnownGap
    vectors: list[str]
    # Whether the other side has no such gap at all.
    whole: bool
    uncovered: bool = False


class Withdrawal(Struct, frozen=True):
    """Vectors that had a verdict, and now earn nothing."""

    draft: str
    operation: str
    # crash: it used to pass, and now crashes or hangs where that is no error.
    status: Literal["not-claimed", "inconclusive", "crash"]
    vectors: list[str]

    @property
    def is_regression(self) -> bool:
        """Claiming less is one, or it would be a way to pass."""
        return self.status != "inconclusive"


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


def is_gated(fault: Fault, result: Result, gap: Gap | None = None) -> bool:
    """Whether a baseline has to list the fault: an error, a missed check, or a refusal whose cause is an error."""
    is_refusal_in_error = gap is not None and gap.severity == "error" and fault.kind in FAILURES.values()
    return (
        fault.severity == "error" or fault.kind == "accepts-invalid" or result.status == "missed" or is_refusal_in_error
    )


def gaps_by_test(view: View, gated: bool = True) -> dict[Test, list[Gap]]:
    """The gaps that each counted result shows: those that a baseline lists, or else the others."""
    found = {
        result.test: list(
            {gap.id: gap for gap, fault in view.shown[result.test] if is_gated(fault, result, gap) == gated}.values()
        )
        for result in view.results
        if result.test in view.shown
    }
    return {test: gaps for test, gaps in found.items() if gaps}


class Past:
    """What was known of one implementation before."""

    version = ""

    def __init__(self, listed: Mapping[Test, Sequence[Gap | KnownGap]]) -> None:
        self.listed = listed
        self.warnings: Mapping[Test, Sequence[Gap]] | None = None

    def status(self, test: Test, vector: Vector) -> Status | None:
        """That of a vector without a listed fault, or None if there is no telling."""
        raise NotImplementedError

    def had_passed(self, test: Test, vector: Vector) -> bool:
        return test not in self.listed and self.status(test, vector) == "passed"

    def withdrawn(self, view: View) -> Iterator[Withdrawal]:
        raise NotImplementedError

    def novelty(self, result: Result, vector: Vector, faults: Iterable[Fault]) -> Novelty:
        """Hold a result's gated faults against the past. Kinds are counted, since ids depend on the other results."""
        old = Counter[str]()
        for each in self.listed.get(result.test, ()):
            # One gap can stand for several rules that the same output breaks.
            old[each.kind] += max(len(each.rules), 1) if each.kind == "writes-invalid" else 1
        causes = {(fault.kind, fault.cause): fault.habit for fault in sorted(faults, key=lambda each: bool(each.habit))}
        new = Counter[str](kind for kind, _ in {(kind, habit or cause) for (kind, cause), habit in causes.items()})
        if not new - old:
            return "known"
        if not old:
            status = self.status(result.test, vector)
            return "regression" if status == "passed" else "uncovered" if status == "inconclusive" else "untested"
        # Where there was no output, none of its faults could show. Where one fault went, it may have hidden another.
        had_output, has_output = (kinds.keys().isdisjoint(FAILURES.values()) for kinds in (old, new))
        return "uncovered" if not had_output or (has_output and old - new) else "regression"


class BaselinePast(Past):
    """A baseline expects each vector that it does not list to pass."""

    def __init__(self, baseline: Baseline, name: str) -> None:
        self.entries = baseline.entries_of(name)
        listed: dict[Test, list[KnownGap]] = defaultdict(list)
        for entry in self.entries:
            for vector in entry.vectors:
                listed[entry.draft, entry.operation, vector].append(entry)
        super().__init__(dict(listed))
        self._tested = {(each.draft, each.operation): each for each in baseline.tested if each.implementation == name}
        self._inconclusive = {(*task, vector) for task, each in self._tested.items() for vector in each.inconclusive}

    def status(self, test: Test, vector: Vector) -> Status | None:
        if test[:2] in self._tested or not self.entries:
            return "inconclusive" if test in self._inconclusive else "passed"
        # Version 1 lists only errors. An invalid vector was inconclusive there if its valid twin failed.
        twin = self.listed.get((*test[:2], vector.twin or ""), ())
        if vector.expect != "accept" and any(each.kind in FAILURES.values() for each in twin):
            return "inconclusive"
        return "passed"

    def had_passed(self, test: Test, vector: Vector) -> bool:
        # Only a whole run in version 2 lists what was inconclusive.
        return test[:2] in self._tested and super().had_passed(test, vector)

    def novelty(self, result: Result, vector: Vector, faults: Iterable[Fault]) -> Novelty:
        novelty = super().novelty(result, vector, faults)
        # Version 1 does not list a miss where the draft only says SHOULD, so it cannot tell whether one is new.
        is_unlisted = self.entries and result.test[:2] not in self._tested and vector.severity != "error"
        return "untested" if novelty == "regression" and is_unlisted and result.status == "missed" else novelty

    def withdrawn(self, view: View) -> Iterator[Withdrawal]:
        tasks = {(entry.draft, entry.operation): 1 for entry in self.entries}
        for (draft, operation), before in (tasks | {task: each.claimed for task, each in self._tested.items()}).items():
            results = [each for each in view.results if (each.draft, each.operation) == (draft, operation)]
            if covers(view, draft, operation) and claimed_count(results) < before:
                lost = [each.vector for each in results if each.status == "not-claimed"]
                yield Withdrawal(draft, operation, "not-claimed", sorted(lost))


class RunPast(Past):
    """An earlier run, without the vectors that have changed since."""

    def __init__(self, view: View, changed: set[tuple[str, str]]) -> None:
        self.version = view.claims.version
        self.statuses = {each.test: each.status for each in view.results if (each.draft, each.vector) not in changed}
        super().__init__({test: gaps for test, gaps in gaps_by_test(view).items() if test in self.statuses})
        self.warnings = gaps_by_test(view, gated=False)

    def status(self, test: Test, vector: Vector) -> Status | None:
        return self.statuses.get(test)

    def withdrawn(self, view: View) -> Iterator[Withdrawal]:
        now: dict[Test, Status] = {each.test: each.status for each in view.results}
        crashes = {each.test for each in _unexcused_crashes(view)}
        grouped: dict[tuple[str, str, Literal["not-claimed", "inconclusive"]], list[str]] = defaultdict(list)
        for (draft, operation, vector), before in self.statuses.items():
            is_dropped = draft not in view.claims.drafts and covers(view, draft, operation)
            status = now.get((draft, operation, vector), "not-claimed" if is_dropped else None)
            if (status == "not-claimed" and before in ("passed", "failed", "missed")) or (
                status == "inconclusive" and before == "passed" and (draft, operation, vector) not in crashes
            ):
                grouped[draft, operation, status].append(vector)
        return (Withdrawal(*key, sorted(vectors)) for key, vectors in sorted(grouped.items()))


def covers(view: View, draft: str, operation: str) -> bool:
    """Whether the run was to have every vector of a draft in an operation."""
    header = view.run.header
    return draft in (header.drafts or [draft]) and header.selection.has_all_of(operation)


def claimed_count(results: Sequence[Result]) -> int:
    """How many of the golden vectors among one operation's results fell within the claims."""
    golden: VectorSet | None = golden_set(results[0].draft) if results and known_draft(results[0].draft) else None
    return sum(each.status != "not-claimed" and (not golden or each.vector in golden.vectors) for each in results)


def changes_since(past: Past, view: View) -> Changes:
    """The one comparison, behind --baseline, pytest and `compare`."""
    gated, warnings = gaps_by_test(view), gaps_by_test(view, gated=False)
    came: dict[str, list[tuple[Gap | KnownGap, str]]] = defaultdict(list)
    for result in view.results:
        test, vector = result.test, view.run.input_of(result).vector
        if test in gated:
            faults = (fault for gap, fault in view.shown[test] if is_gated(fault, result, gap))
            new = _absent_from(past.listed.get(test, ()), gated[test])
            came[past.novelty(result, vector, faults)] += ((gap, result.vector) for gap in new)
        came["fix"] += (
            (gap, result.vector) for gap in fixed_on(result, past.listed.get(test, ()), gated.get(test, ()))
        )
        if past.warnings is not None:
            before, now = past.warnings.get(test, ()), warnings.get(test, ())
            came["fix"] += ((gap, result.vector) for gap in fixed_on(result, before, [*now, *gated.get(test, ())]))
            if past.status(test, vector) == "passed":
                came["warning"] += ((gap, result.vector) for gap in _absent_from(before, now))
    old_ids = {gap.id for listed in (past.listed, past.warnings or {}) for gaps in listed.values() for gap in gaps}
    return Changes(
        name=view.claims.name,
        old_version=past.version,
        new_version=view.claims.version,
        regressions=_grouped(came["regression"], old_ids),
        fixes=_grouped(came["fix"], {gap.id for gap in view.gaps}),
        newly_tested=_grouped(came["uncovered"], old_ids, uncovered=True) + _grouped(came["untested"], old_ids),
        new_warnings=_grouped(came["warning"], old_ids),
        withdrawn=[*past.withdrawn(view), *_new_crashes(past, view)],
    )


def _unexcused_crashes(view: View) -> Iterator[Result]:
    """The crashes and hangs that are no error, as their vectors could have been refused, and whose twins were taken."""
    taken = {each.test for each in view.logged if each.outcome == "ok" and each.vector == each.stands_for}
    for each in view.results:
        is_open = each.status == "inconclusive" and each.outcome in ("crash", "timeout")
        if is_open and (each.draft, each.operation, view.run.input_of(each).vector.twin) in taken:
            yield each


def _new_crashes(past: Past, view: View) -> Iterator[Withdrawal]:
    grouped: dict[tuple[str, str], list[str]] = defaultdict(list)
    for each in _unexcused_crashes(view):
        if past.had_passed(each.test, view.run.input_of(each).vector):
            grouped[each.draft, each.operation].append(each.vector)
    return (Withdrawal(*task, "crash", sorted(vectors)) for task, vectors in sorted(grouped.items()))


def _absent_from(others: Sequence[Gap | KnownGap], gaps: Sequence[Gap | KnownGap]) -> list[Gap | KnownGap]:
    """The gaps on one vector that the other side lacks. Of a kind of which it has as many, it lacks none."""
    more = Counter(gap.kind for gap in gaps) - Counter(gap.kind for gap in others)
    return [gap for gap in gaps if more[gap.kind] and all(gap.id != other.id for other in others)]


def fixed_on(result: Result, before: Sequence[Gap | KnownGap], now: Sequence[Gap]) -> list[Gap | KnownGap]:
    """The gaps that are gone from a vector. One that has given way to a crash or a hang, or is hidden, is not."""
    if result.status not in ("passed", "failed", "missed") or result.outcome not in ("ok", "refused"):
        return []
    gone = _absent_from(now, before)
    return [gap for gap in gone if result.outcome == "ok" or gap.kind in ("accepts-invalid", *FAILURES.values())]


def _grouped(found: list[tuple[Gap | KnownGap, str]], others: set[str], uncovered: bool = False) -> list[GapChange]:
    grouped: dict[tuple[str, ...], GapChange] = {}
    for gap, vector in found:
        grouped.setdefault(key_of(gap), GapChange(gap, [], gap.id not in others, uncovered)).vectors.append(vector)
    return list(grouped.values())
