"""What a baseline or an earlier run knows of an implementation, and how one result stands against that."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, get_args

from msgspec import Struct

from conformance.judge.faults import FAILURES, Fault, Status
from conformance.operations import OPENING
from conformance.results.gaps import Gap
from conformance.results.gating.baseline import Baseline, KnownGap, entry_of, key_of
from conformance.results.gating.traces import Trace, can_hide, trace_of
from conformance.results.log import Result, Test
from conformance.results.view import View
from conformance.vectors.derived import FUZZED, RECEIVED, WAY, underived
from conformance.vectors.manifest import OWN, Vector

# The worst comes first. uncovered: a fault that the past has kept from showing.
# untested: the past has nothing on the vector. known: the past has the fault.
Novelty = Literal["regression", "uncovered", "untested", "known"]
# The faults of one test that a baseline has to list, each with its gap.
Gated = list[tuple[Gap, Trace]]
Loss = Literal["not-claimed", "inconclusive", "crash"]
# How the ids of the vectors that come with --vectors start.
FURTHER = (OWN, "generated.", *FUZZED)


class Standing(NamedTuple):
    """One result, held against the past."""

    # One for each of its gated faults.
    novelties: list[Novelty]
    # The entries on its vector that still show, and those that do not.
    known: list[KnownGap]
    gone: list[KnownGap]

    @property
    def novelty(self) -> Novelty | None:
        return min(self.novelties, key=get_args(Novelty).index, default=None)


class Withdrawal(Struct, frozen=True):
    """Vectors that had a verdict, and now earn nothing."""

    draft: str
    operation: str
    # crash: it used to pass, and now crashes or hangs where that is no error.
    status: Loss
    # Empty if a baseline of version 1 has lost the whole operation.
    vectors: list[str]

    @property
    def is_regression(self) -> bool:
        """Claiming less is one, or it would be a way to pass."""
        return self.status != "inconclusive"


def withdrawals(status: Loss, tests: Iterable[Test]) -> list[Withdrawal]:
    grouped = groupby(sorted(tests), lambda test: test[:2])
    return [Withdrawal(draft, operation, status, [test[2] for test in own]) for (draft, operation), own in grouped]


def is_unclaimed(result: Result) -> bool:
    return result.status == "not-claimed" or (result.outcome == "unsupported" and WAY in result.vector)


def claimed_tests(view: View) -> set[Test]:
    """Those that were answered and scored. Of a vector that was not sent, there is no telling."""
    return {each.test for each in view.results if each.outcome and each.status not in ("not-claimed", "unscored")}


def lasting_claims(view: View) -> set[Test]:
    """The claims that a baseline keeps: those on the suite's own vectors, which every run can have."""
    return {test for test in claimed_tests(view) if not test[2].startswith((*FURTHER, RECEIVED))}


def is_gated(fault: Fault, result: Result, gap: Gap | None = None) -> bool:
    """Whether a baseline has to list the fault: an error, a missed check, or a refusal whose cause is an error."""
    is_refusal_in_error = gap is not None and gap.severity == "error" and fault.kind in FAILURES.values()
    return (
        fault.severity == "error" or fault.kind == "accepts-invalid" or result.status == "missed" or is_refusal_in_error
    )


def gated_faults(view: View) -> dict[Test, Gated]:
    found = {
        result.test: [
            (gap, trace_of(fault, view.run.input_of(result).vector, result.operation))
            for gap, fault in view.shown[result.test]
            if is_gated(fault, result, gap)
        ]
        for result in view.results
        if result.test in view.shown
    }
    return {test: faults for test, faults in found.items() if faults}


def ungated_gaps(view: View, result: Result) -> list[Gap]:
    shown = view.shown.get(result.test, ())
    return list({gap.id: gap for gap, fault in shown if not is_gated(fault, result, gap)}.values())


def entries_by_key(name: str, gated: Mapping[Test, Gated]) -> dict[tuple[str, ...], KnownGap]:
    """An entry without vectors for each gap, draft and operation."""
    gaps, traces = {}, defaultdict(list)
    for faults in gated.values():
        for gap, trace in faults:
            gaps[key_of(gap)] = gap
            traces[key_of(gap)].append(trace)
    return {key: entry_of(name, gap, traces[key]) for key, gap in gaps.items()}


class Past:
    """What was known of one implementation before."""

    version = ""

    def __init__(self, listed: Mapping[Test, Sequence[KnownGap]], claimed: set[Test]) -> None:
        self.listed, self.claimed = listed, claimed
        # Only a run has these: its other gaps on each test, and each gap in full under the key of its entry.
        self.warnings: Mapping[Test, Sequence[Gap]] | None = None
        self.gaps: Mapping[tuple[str, ...], Gap] = {}

    def status(self, test: Test, vector: Vector) -> Status | None:
        """That of a vector without a listed fault, or None if there is no telling."""
        raise NotImplementedError

    def had_passed(self, test: Test, vector: Vector) -> bool:
        return test not in self.listed and self.status(test, vector) == "passed"

    def withdrawn(self, view: View) -> list[Withdrawal]:
        now = {each.test: each for each in view.results}

        def is_lost(test: Test) -> bool:
            if test in now:
                return is_unclaimed(now[test])
            # A draft or a way that is given up leaves no results. Nor does a vector that the suite no longer has.
            is_given_up = test[0] not in view.claims.drafts or (*test[:2], underived(test[2])) in now
            return is_given_up and covers(view, *test[:2])

        return withdrawals("not-claimed", filter(is_lost, self.claimed))

    def standing(self, result: Result, vector: Vector, traces: Sequence[Trace]) -> Standing:
        """Hold the gated faults of a result against the entries on its vector."""
        entries = self.listed.get(result.test, ())
        if not entries:
            return Standing([self._unlisted(result, vector) for _ in traces], [], [])
        known = [entry for entry in entries if any(map(entry.lists, traces))]
        new = [trace for trace in traces if not any(entry.lists(trace) for entry in known)]
        for entry in entries:
            if entry.is_vague:
                # It stands for one cause of its kind, or for one for each of its rules.
                causes = list(dict.fromkeys(each.cause for each in new if each.kind == entry.kind))
                causes = causes[: len(entry.rules) or 1]
                known += [entry] * bool(causes)
                new = [each for each in new if each.kind != entry.kind or each.cause not in causes]
        gone = [entry for entry in entries if entry not in known]
        # A refusal that stays can still be got round in more ways than before, by reshaping the vector.
        hiding = [trace for each in entries if each in gone or each.kind in FAILURES.values() for trace in each.traces]
        # Of several omissions that are one gap, each can be mended alone.
        shown = {trace.pointer for trace in traces}
        mended = {at for each in known if each.rules[1:] for at in each.pointers if at and at not in shown}

        def novelty(trace: Trace) -> Novelty:
            if trace not in new:
                return "known"
            is_uncovered = trace.pointer in mended or any(can_hide(old, trace) for old in hiding)
            return "uncovered" if is_uncovered else "regression"

        return Standing(list(map(novelty, traces)), known, gone)

    def _unlisted(self, result: Result, vector: Vector) -> Novelty:
        status = self.status(result.test, vector)
        takes_forgery = result.operation in OPENING and vector.expect == "reject" and result.status == "failed"
        if status == "inconclusive" and takes_forgery:
            # The forgery used to be kept out, for whatever reason. No longer checking at all is no fix.
            return "regression"
        return "regression" if status == "passed" else "uncovered" if status == "inconclusive" else "untested"


class BaselinePast(Past):
    """A baseline expects each vector that it does not list to pass."""

    def __init__(self, baseline: Baseline, name: str) -> None:
        self.entries = baseline.explained_entries_of(name)
        listed: dict[Test, list[KnownGap]] = defaultdict(list)
        for entry in self.entries:
            for vector in entry.vectors:
                listed[entry.draft, entry.operation, vector].append(entry)
        own = {(each.draft, each.operation): each for each in baseline.tested if each.implementation == name}
        self._inconclusive = {(*task, vector) for task, each in own.items() for vector in each.inconclusive}
        # The drafts and operations that were run whole.
        self._tested = {task for task, each in own.items() if each.claimed and not each.partial}
        super().__init__(dict(listed), {(*task, name) for task, each in own.items() for name in each.claimed_vectors})

    def status(self, test: Test, vector: Vector) -> Status | None:
        if test in self._inconclusive:
            return "inconclusive"
        if test[:2] in self._tested or not self.entries:
            return "passed"
        # Version 1 lists only errors. An invalid vector was inconclusive there if its valid twin failed.
        twin = self.listed.get((*test[:2], vector.twin or ""), ())
        if vector.expect != "accept" and any(each.kind in FAILURES.values() for each in twin):
            return "inconclusive"
        return "passed"

    def had_passed(self, test: Test, vector: Vector) -> bool:
        # Only a whole run in version 2 lists all that was inconclusive.
        return test[:2] in self._tested and super().had_passed(test, vector)

    def _unlisted(self, result: Result, vector: Vector) -> Novelty:
        novelty = super()._unlisted(result, vector)
        # Version 1 does not list a miss where the draft only says SHOULD, so it cannot tell whether one is new.
        is_unlisted = self.entries and result.test[:2] not in self._tested and vector.severity != "error"
        return "untested" if novelty == "regression" and is_unlisted and result.status == "missed" else novelty

    def withdrawn(self, view: View) -> list[Withdrawal]:
        found = super().withdrawn(view)
        # Version 1 has no claims, but it shows that an operation with an entry was offered.
        offered = {test[:2] for test in self.listed} - {test[:2] for test in self.claimed}
        offered -= {each.test[:2] for each in view.results if not is_unclaimed(each)}
        return found + [Withdrawal(*task, "not-claimed", []) for task in sorted(offered) if covers(view, *task)]


class RunPast(Past):
    """An earlier run, without the vectors that have changed since."""

    def __init__(self, view: View, changed: set[tuple[str, str]]) -> None:
        self.version = view.claims.version
        self.statuses = {each.test: each.status for each in view.results if (each.draft, each.vector) not in changed}
        gated = gated_faults(view)
        entries = entries_by_key(view.claims.name, gated)
        keys = {test: dict.fromkeys(key_of(gap) for gap, _ in gated[test]) for test in gated if test in self.statuses}
        listed = {test: [entries[key] for key in own] for test, own in keys.items()}
        super().__init__(listed, claimed_tests(view) & self.statuses.keys())
        self.warnings = {each.test: gaps for each in view.results if (gaps := ungated_gaps(view, each))}
        self.gaps = {key_of(gap): gap for gap in view.placed_gaps}

    def status(self, test: Test, vector: Vector) -> Status | None:
        return self.statuses.get(test)

    def withdrawn(self, view: View) -> list[Withdrawal]:
        unclear = {each.test for each in view.results if each.status == "inconclusive"}
        unclear -= {each.test for each in unexcused_crashes(view)}
        passed = (test for test in unclear if self.statuses.get(test) == "passed")
        return super().withdrawn(view) + withdrawals("inconclusive", passed)


def covers(view: View, draft: str, operation: str) -> bool:
    """Whether the run was to have every vector of a draft in an operation."""
    header = view.run.header
    return draft in (header.drafts or [draft]) and header.selection.has_all_of(operation)


def unexcused_crashes(view: View) -> Iterator[Result]:
    """The crashes and hangs that are no error, as their vectors could have been refused, and whose twins were taken."""
    taken = {each.test for each in view.logged if each.outcome == "ok" and each.vector == each.stands_for}
    for each in view.results:
        is_open = each.status == "inconclusive" and each.outcome in ("crash", "timeout")
        if is_open and (each.draft, each.operation, view.run.input_of(each).vector.twin) in taken:
            yield each
