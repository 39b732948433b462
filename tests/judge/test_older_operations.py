"""Building and the signed form in the revisions other than core-04."""

import json

import pytest

from adapters.reference import building
from conformance.drafts.registry import revision_names
from conformance.judge.checks.jose import check_verify
from conformance.judge.exchange import Exchange
from conformance.migration.api import migrate
from conformance.transports.interface import Answer
from conformance.vectors.sets import golden_set
from tests.miniatures import examine


def gaps_of_builder(name, change):
    def build(scenario, draft):
        return change(building.build(scenario, draft))

    return examine(name, build=build).gaps


@pytest.mark.parametrize("name", revision_names())
def test_the_reference_builds_each_revision_without_a_gap(name):
    result = examine(name, build=building.build)

    assert result.gaps == []
    assert sum(row.passed for row in result.sections) >= 55


@pytest.mark.parametrize(
    ("name", "own", "later", "section"),
    [
        ("0.0.2", b'"target-dialog"', b'"target_dialog"', "4.3.11"),
        ("0.0.1", b'"signature"', b'"content_hash"', "2.4.3"),
        ("0.0.1", b'"mimetype": "multipart', b'"mediatype": "multipart', "4.3.6"),
    ],
)
def test_the_name_of_a_later_revision_misses_the_fact(name, own, later, section):
    gaps = gaps_of_builder(name, lambda built: built.replace(own, later))

    assert {gap.section for gap in gaps if gap.severity == "error"} == {section}


def test_a_json_body_can_be_the_value_as_in_the_examples_of_core_02():
    def with_values(built):
        document = json.loads(built)
        for analysis in document.get("analysis", ()):
            if analysis.get("encoding") == "json":
                analysis["body"] = json.loads(analysis["body"])
        return json.dumps(document)

    assert gaps_of_builder("core-02", with_values) == []


def test_a_disposition_that_the_scenario_did_not_give_is_not_called_lost():
    (gap,) = gaps_of_builder("core-04", lambda built: built.replace(b', "disposition": "failed"', b""))

    assert (gap.kind, gap.severity) == ("writes-invalid", "warning")
    assert "no known reason" in gap.message


@pytest.mark.parametrize(("declared", "is_gap"), [("0.0.2", False), ("core-04", True), (None, True)])
def test_a_verifier_can_hand_back_only_the_newer_syntax_that_it_declares(declared, is_gap):
    golden = golden_set("0.0.1")
    answer = Answer("ok", migrate(golden.data["base.text"], "0.0.2").document)

    faults = check_verify(Exchange(golden, "verify", golden.vectors["jws.text"], {"jws.text": answer}, (), declared))

    assert bool(faults) == is_gap


def test_a_verifier_that_migrates_is_still_compared_in_its_own_syntax():
    golden = golden_set("0.0.2")
    answer = Answer("ok", golden.data["base.text"].replace(b"Hello", b"Goodbye"))

    assert check_verify(Exchange(golden, "verify", golden.vectors["jws.text"], {"jws.text": answer}, (), "0.0.2"))
