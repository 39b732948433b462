"""Holding a run against a baseline."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from conformance.results.baseline import Baseline, KnownGap
from conformance.results.changes import Changes, changes_since, standings
from conformance.results.log import Test
from conformance.results.news import News, news_of
from conformance.results.past import BaselinePast, Standing
from conformance.results.view import View


@dataclass(frozen=True, eq=False)
class Gate:
    """One implementation, held against a baseline."""

    view: View
    baseline: Baseline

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

    @property
    def lacks_verdict(self) -> bool:
        """Whether a whole run showed no error, and no pass either."""
        return not self.view.is_partial and self.view.verdict() in ("inconclusive", "not claimed")

    @property
    def other_names(self) -> list[str]:
        """If the baseline has nothing under this implementation's name, the names that it does have."""
        names = {each.implementation for part in (self.baseline.entries, self.baseline.tested) for each in part}
        return [] if self.view.claims.name in names else sorted(names)


class GateResult(NamedTuple):
    gates: list[Gate]
    fail_on_stale: bool

    @property
    def is_stale(self) -> bool:
        return any(each.changes.fixes for each in self.gates)

    @property
    def passes(self) -> bool:
        is_broken = any(each.changes.regressed or each.lacks_verdict for each in self.gates)
        return not is_broken and not (self.fail_on_stale and self.is_stale)

    def of(self, view: View) -> Gate:
        return next(each for each in self.gates if each.view is view)


def gate(baseline: Baseline, views: Sequence[View], fail_on_stale: bool = False) -> GateResult:
    return GateResult([Gate(view, baseline) for view in views], fail_on_stale)
