import json

from conformance.drafts.catalogue import catalogue
from conformance.results.coverage import coverage
from conformance.results.view import views_of
from conformance.vectors.sets import golden_set
from tests.stored_runs import faithful, lossy, whole_run


def statuses(run):
    return {each.requirement.id: each for each in views_of([run])[0].coverage["core-04"]}


def having(status, run):
    return {name for name, each in statuses(run).items() if each.status == status}


def about(vector_pattern):
    (found,) = (each.id for each in catalogue("core-04") if vector_pattern in each.vectors)
    return found


def judge(wrong_on):
    """A validator that gives the expected verdict, except on the vectors that `wrong_on` picks."""
    vectors = golden_set("core-04")
    asked = (vector for vector in vectors.vectors.values() if "validate" in vector.operations)
    accepted = {vectors.data[vector.id] for vector in asked if bool(vector.valid) != wrong_on(vector)}

    def validate(data):
        if data not in accepted:
            raise ValueError("no")

    return whole_run("judge", validate=validate)


def test_every_requirement_has_a_status_and_what_was_not_claimed_is_not_met():
    run = faithful()
    assert list(statuses(run)) == [each.id for each in catalogue("core-04")]
    assert having("failed", run) == set()
    assert having("untestable", run) == {each.id for each in catalogue("core-04") if each.untestable}
    assert about("vcon.subject.*") in having("met", run)
    assert about("fetch.altered.*") in having("not claimed", run)


def test_a_lost_parameter_fails_its_own_requirement_only():
    assert having("failed", lossy()) == {about("vcon.subject.*")}
    assert [gap.pointer for gap in statuses(lossy())[about("vcon.subject.*")].gaps] == ["/subject"]


def test_accepting_what_breaks_a_rule_fails_the_requirement_of_that_rule():
    run = judge(lambda vector: vector.rule == "analysis.vendor.required")
    assert "mandatory-by-default" in having("failed", run)
    assert "date-format" in having("met", run)


def test_a_refusal_for_another_cause_leaves_a_requirement_inconclusive():
    def validate(data):
        if "created_at" in json.loads(data):
            raise ValueError("no")

    assert "date-format" in having("inconclusive", whole_run("picky", validate=validate))


def test_without_results_nothing_is_met():
    assert {each.status for each in coverage(faithful(), "core-04", [], [])} == {"not run", "untestable"}
    assert coverage(faithful(), "core-99", [], []) == []
