"""Holding a run against a baseline."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from conformance.judge.faults import Fault
from conformance.results.gaps import Gap
from conformance.results.gating.baseline import Baseline, KnownGap, key_of
from conformance.results.gating.changes import Changes, changes_since, standings
from conformance.results.gating.news import News, news_of
from conformance.results.gating.past import BaselinePast, Gated, Standing, gated_faults, lasting_claims
from conformance.results.log import Input, Result, Test
from conformance.results.view import View


class Example(NamedTuple):
    """One vector on which a gap has come."""

    result: Result
    fault: Fault
    sent: Input


@dataclass(frozen=True, eq=False)
class Gate:
    """One implementation, held against a baseline."""

    view: View
    baseline: Baseline
    fail_on_stale: bool

    @cached_property
    def _past(self) -> BaselinePast:
        return BaselinePast(self.baseline, self.view.claims.name)

    @cached_property
    def changes(self) -> Changes:
        return changes_since(self._past, self.view)

    @cached_property
    def news(self) -> list[News]:
        return news_of(self.changes, self.view.urgent_gaps)

    @cached_property
    def standings(self) -> dict[Test, Standing]:
        return standings(self._past, self.view)

    @cached_property
    def known(self) -> list[KnownGap]:
        """An entry for each known gap that the run shows."""
        return list({entry.id: entry for each in self.standings.values() for entry in each.known}.values())

    @cached_property
    def _gated(self) -> dict[Test, Gated]:
        return gated_faults(self.view)

    def new_gaps_on(self, test: Test) -> list[Gap]:
        faults = zip(self._gated[test], self.standings[test].novelties, strict=True)
        return list({gap.id: gap for (gap, _), novelty in faults if novelty == "regression"}.values())

    @cached_property
    def _faulty(self) -> dict[Test, list[Result]]:
        """The results with a fault under their test, for which a reshaped vector counts too."""
        found: dict[Test, list[Result]] = defaultdict(list)
        for each in self.view.logged:
            found[each.test] += [each] if each.faults else []
        return found

    def example_of(self, news: News) -> Example:
        """The gap's own evidence if that is among the vectors that changed, and otherwise the smallest of those."""
        view, gap = self.view, news.gap
        # A new gap's own evidence can be a document that shrinking made, which the gate does not count.
        own = [(gap.draft, gap.operation, gap.vectors[0])] if news.topic == "new" else []
        sighted = (
            Example(result, fault, view.run.input_of(result))
            for test in (*own, *news.tests)
            if test[:2] == (gap.draft, gap.operation)
            for result in self._faulty[test]
            for shown, fault in view.shown[test]
            if shown.id == gap.id and any(each.kind == fault.kind for each in result.faults)
        )

        def size(each: Example) -> tuple[object, ...]:
            is_other = each.result.stands_for != gap.vectors[0]
            return is_other, bool(each.sent.vector.recipe), len(each.sent.data), each.result.vector

        return min(sighted, key=size)

    def input_file(self, news: News, example: Example) -> str | None:
        """The path of the example's input within the run's folder, which has one input for each gap."""
        gap = next(each for each in self.view.gaps if each.id == news.gap.id)
        is_saved = self.view.input_of(gap).vector.id == example.result.vector and key_of(gap) == key_of(news.gap)
        return gap.input if is_saved else None

    @cached_property
    def newly_claimed(self) -> list[Test]:
        """The claims that the baseline lacks, and whose loss it would not notice. Version 1 has no claims to lack."""
        return sorted(lasting_claims(self.view) - self._past.claimed) if self._past.claimed else []

    @property
    def is_stale(self) -> bool:
        return bool(self.changes.fixes or self.newly_claimed)

    @property
    def passes(self) -> bool:
        return not (self.changes.regressed or self.lacks_verdict or (self.fail_on_stale and self.is_stale))

    @property
    def lacks_verdict(self) -> bool:
        """Whether a whole run showed no error, and no pass either, or `listen` has not judged all that was to come."""
        is_open = not self.view.is_partial and self.view.verdict() in ("inconclusive", "not claimed")
        return is_open or bool(self.view.shortfalls)

    @property
    def other_names(self) -> list[str]:
        """If the baseline has nothing under this implementation's name, the names that it does have."""
        names = {each.implementation for part in (self.baseline.entries, self.baseline.tested) for each in part}
        return [] if self.view.claims.name in names else sorted(names)


class GateResult(NamedTuple):
    gates: list[Gate]

    @property
    def is_stale(self) -> bool:
        return any(each.is_stale for each in self.gates)

    @property
    def passes(self) -> bool:
        return all(each.passes for each in self.gates)

    def of(self, view: View) -> Gate:
        return next(each for each in self.gates if each.view is view)


def gate(baseline: Baseline, views: Sequence[View], fail_on_stale: bool = False) -> GateResult:
    return GateResult([Gate(view, baseline, fail_on_stale) for view in views])
