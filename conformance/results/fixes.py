"""What mending a gap, or a family of gaps, would change."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from conformance.drafts.model import SEVERITIES
from conformance.judge.faults import FAILURES, Fault
from conformance.results.gaps import Gap
from conformance.results.log import Result, Run, Test


class Fixes:
    """Counts vectors by their ids, so one that is cleared in several operations or drafts counts once."""

    def __init__(self, run: Run, results: Sequence[Result], shown: Mapping[Test, Sequence[tuple[Gap, Fault]]]) -> None:
        self._shown = shown
        # A document that shrinking made can show a gap, but is in no count.
        self._counted = {result.test for result in results}
        # The vectors that have no verdict, under the test of their twin.
        self._waiting: dict[Test, list[str]] = defaultdict(list)
        for result in results:
            is_open = result.status == "inconclusive" and result.test not in shown
            if is_open and (twin := run.input_of(result).vector.twin):
                self._waiting[result.draft, result.operation, twin].append(result.vector)

    def clears(self, gaps: Sequence[Gap]) -> int:
        """How many vectors show one of these gaps at its full severity, and no other gap that is as severe."""
        ids = {gap.id for gap in gaps}
        # An error is only a warning on a doubtful vector, and that passes already.
        own = {(gap.id, gap.severity) for gap in gaps}

        def is_cleared(test: Test) -> bool:
            gap, fault = min(self._shown[test], key=lambda e: (SEVERITIES.index(e[1].severity), e[0].id in ids))
            return (gap.id, fault.severity) in own

        return len({test[2] for test in _tests(gaps) & self._counted if is_cleared(test)})

    def hides(self, gaps: Sequence[Gap]) -> int:
        """How many vectors have no verdict because these gaps alone turn their twin away."""
        ids, hidden = {gap.id for gap in gaps}, set[str]()
        for test in _tests(gaps):
            causes = {gap.id for gap, fault in self._shown[test] if fault.kind in FAILURES.values()}
            if causes and causes <= ids:
                hidden.update(self._waiting.get(test, ()))
        return len(hidden)


def _tests(gaps: Iterable[Gap]) -> set[Test]:
    return {test for gap in gaps for test in gap.tests}
