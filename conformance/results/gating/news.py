"""Changes as people are told them: one item for each gap, whatever its drafts and operations."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from conformance.judge.harm import HARMS
from conformance.results.gaps import Gap
from conformance.results.gating.baseline import KnownGap
from conformance.results.gating.changes import Changes, GapChange
from conformance.results.log import Test

# In the order in which they are told. The first two are regressions.
Topic = Literal["new", "spread", "uncovered", "untested", "fixed", "partly fixed"]
TOPICS: tuple[Topic, ...] = get_args(Topic)


class News(NamedTuple):
    topic: Topic
    # As it is in the first draft and operation in which it changed. Of a fixed gap, a baseline has only its entry.
    gap: Gap | KnownGap
    # Where it came or went.
    tests: list[Test]

    @property
    def vectors(self) -> list[str]:
        return list(dict.fromkeys(vector for *_, vector in self.tests))

    @property
    def is_regression(self) -> bool:
        return self.topic in ("new", "spread")

    @property
    def is_fix(self) -> bool:
        return self.topic in ("fixed", "partly fixed")


def news_of(changes: Changes, ranked: Sequence[Gap]) -> list[News]:
    """By topic, and then in the order of `ranked`. A fixed gap is not in that, and goes by harm and reach."""
    leads = {gap.id: (gap.draft, gap.operation) for gap in ranked}
    told: list[tuple[Topic, GapChange]] = []
    told += (("new" if each.whole else "spread", each) for each in changes.regressions)
    told += (("uncovered" if each.uncovered else "untested", each) for each in changes.newly_tested)
    told += (("fixed" if each.whole else "partly fixed", each) for each in changes.fixes)
    folded: dict[tuple[Topic, str], News] = {}
    for topic, change in sorted(told, key=lambda e: (e[1].gap.draft, e[1].gap.operation) != leads.get(e[1].gap.id)):
        gap = change.gap
        tests = folded.setdefault((topic, gap.id), News(topic, gap, [])).tests
        tests += ((gap.draft, gap.operation, vector) for vector in sorted(change.vectors))
    ranks = {name: rank for rank, name in enumerate(leads)}

    def order(each: News) -> tuple[object, ...]:
        weight = HARMS.index(each.gap.harm or "refusal"), -len(each.tests)
        return TOPICS.index(each.topic), ranks.get(each.gap.id, len(ranks)), *weight, each.gap.id

    return sorted(folded.values(), key=order)
