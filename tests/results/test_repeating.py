"""The work that goes into the commands of gaps."""

from unittest.mock import Mock

from conformance.results import repeating
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.vectors.patterns import Patterns
from tests.miniatures import driven, target


def test_gaps_with_the_same_wide_pattern_do_not_each_go_through_the_run(monkeypatch):
    monkeypatch.setattr(repeating, "coverings", lambda names: [Patterns(starts=("",))])
    monkeypatch.setattr(repeating, "_tells", tells := Mock(wraps=repeating._tells))
    (view,) = views_of([driven(Plan([target(validate=lambda data: None)]))])
    assert sum("--vector" not in gap.command for gap in view.gaps) > 100
    assert tells.call_count < 2 * len(view.results)
