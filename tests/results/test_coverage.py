import json
import random
import sys
from functools import cache
from importlib import import_module
from unittest.mock import patch

import pytest

from conformance.drafts.catalogue import catalogue
from conformance.results.coverage import coverage
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.transports.manifest import Manifest
from conformance.util import bundled
from conformance.vectors.sets import golden_set
from tests.miniatures import call, driven, target, viewed

FORMS = ("unsigned", "signed", "encrypted", "gzip")
VALIDATOR = {"roles": ("validator",)}


@cache
def reference():
    """The reference's operations, which import one another as top-level modules."""
    with patch.object(sys, "path", [str(bundled.ADAPTERS / "reference"), *sys.path]):
        shim = import_module("adapters.reference.shim")
    return {name: getattr(shim, name) for name in shim.__all__}


def rows(view, draft="core-04"):
    return {each.requirement.id: each for each in view.coverage[draft]}


def having(status, view, draft="core-04"):
    return {name for name, each in rows(view, draft).items() if each.status == status}


def whole(draft="core-04", forms=("unsigned",), claims=None, **operations):
    """A run in which every operation is selected, so that those which are lacking show as not claimed."""
    return views_of([driven(Plan([target(draft, forms, claims=claims, **operations)], [draft]))])[0]


def spoilt(operation, change):
    """The reference's operation, with `change` applied to the JSON that it gives."""

    def faulty(data, **arguments):
        output = call(reference()[operation], data, arguments)
        document = json.loads(output)
        change(document)
        return output if document == json.loads(output) else json.dumps(document).encode()

    return faulty


def in_each(array, change):
    return lambda document: [change(each) for each in document.get(array, ())]


def pass_through(data):
    if b'"critical"' in data and b'"critical": []' not in data and b'"critical":[]' not in data:
        raise ValueError("unsupported")
    return data


@pytest.mark.parametrize("draft", ["core-04", "core-05"])
def test_the_reference_meets_every_requirement_that_has_a_test(draft):
    operations = {name: each for name, each in reference().items() if name not in ("validate", "migrate")}
    view = viewed(draft, FORMS, **operations)
    assert {each.status for each in view.coverage[draft]} == {"met", "untestable"}


@pytest.mark.parametrize("forms", [("unsigned",), FORMS])
def test_a_pass_through_meets_only_what_binds_stores(forms):
    view = whole(forms=forms, roundtrip=pass_through)
    assert list(rows(view)) == [each.id for each in catalogue("core-04")]
    assert having("met", view) == ({"storage-keeps-signature", "gzip-is-accepted"} if "signed" in forms else set())
    critical = rows(view)["unsupported-critical-is-refused"]
    assert (critical.status, critical.by_role["store"]) == ("not claimed", "met")


def test_hashing_alone_meets_nothing():
    assert having("met", whole(hash=reference()["hash"])) == set()


def test_a_validator_is_no_evidence_for_a_writer():
    assert having("met", viewed(claims=VALIDATOR, validate=reference()["validate"])) == set()


def test_a_writer_that_ignores_the_scenario_meets_nothing_about_what_it_leaves_out():
    plainest = golden_set("core-04").data["build.one-person"]
    view = viewed(build=lambda data, draft: reference()["build"](plainest, draft))
    assert {rows(view)[name].requirement.sections[0][:3] for name in having("met", view)} <= {
        "3",
        "4",
        "4.1",
        "4.2",
        "6.3",
    }
    assert having("met", view).isdisjoint({"did-is-did-uri", "subject-is-free-text", "top-level-arrays"})


def test_a_redactor_that_names_no_source_meets_nothing_about_the_reference():
    view = viewed(redact=spoilt("redact", lambda document: document.pop("redacted", None)))
    assert "redacted-names-source" in having("failed", view)
    assert {"redacted-has-uuid", "redacted-has-type"} <= having("inconclusive", view)


def test_declining_a_task_that_may_be_declined_shows_nothing():
    def sign(data, **keys):
        if b'"payload"' in data:
            raise ValueError("signed already")
        return call(reference()["sign"], data, keys)

    view = viewed(sign=sign)
    assert rows(view)["updated-at-is-signing-time"].status == "inconclusive"
    assert rows(view)["signature-has-certificates"].status == "met"


def test_a_broken_rule_fails_its_own_requirements_only():
    view = viewed(build=spoilt("build", in_each("analysis", lambda each: each.pop("vendor"))))
    assert having("failed", view) == {"analysis-has-vendor", "mandatory-by-default"}
    assert [gap.pointer for gap in rows(view)["analysis-has-vendor"].gaps] == ["/analysis/*/vendor"]
    assert rows(view)["mandatory-by-default"].by_role == {
        "writer": "failed",
        "processor": "not run",
        "redactor": "not run",
    }
    assert "analysis-has-type" in having("met", view)


def test_a_value_that_is_lost_neither_keeps_nor_breaks_the_rule_on_its_spelling():
    view = viewed(build=spoilt("build", in_each("parties", lambda each: each.pop("did", None))))
    assert (rows(view)["did-is-did-uri"].status, having("failed", view)) == ("inconclusive", set())


def test_a_library_that_lacks_one_call_meets_what_does_not_need_it():
    def build(data, draft):
        if b'"transfer"' in data:
            raise NotImplementedError
        return reference()["build"](data, draft)

    view = viewed(build=build)
    assert {"transfer-has-no-parties", "dialog-type-values"} <= having("not claimed", view)
    assert {"dialog-has-start", "attachment-has-start"} <= having("met", view)
    assert rows(view)["date-format"].by_role["writer"] == "met"


def test_a_refusal_for_another_cause_leaves_a_requirement_inconclusive():
    def build(data, draft):
        raise ValueError("no")

    assert rows(viewed(build=build))["date-format"].status == "inconclusive"


def test_without_results_nothing_is_met():
    assert {each.status for each in coverage("core-04", [], [])} == {"not run", "untestable"}
    assert coverage("core-99", [], []) == coverage("core-02", [], []) == []


CHANGES = (
    lambda document: document.update(uuid="0195f1c2-7a10-8b3e-832a-bc92ac6830cd"),
    lambda document: document.pop("redacted", None),
    in_each("dialog", lambda each: each.pop("start", None)),
    in_each("dialog", lambda each: each.get("type") == "transfer" and each.update(parties=[0])),
    in_each("attachments", lambda each: each.update(start="yesterday", party=9)),
    in_each("signatures", lambda each: each.pop("header", None)),
)


def seeded(operation, chance):
    """The reference's operation, which on some inputs refuses, lets anything through or spoils its output."""
    salt, faulty = chance.random(), spoilt(operation, chance.choice(CHANGES))

    def double(data, **arguments):
        luck = random.Random(f"{salt}{data}").random()
        if luck < 0.02:
            raise ValueError("no")
        if operation == "validate":
            return None if luck < 0.3 else call(reference()[operation], data, arguments)
        is_json = data.startswith(b"{")
        return faulty(data, **arguments) if is_json and luck < 0.3 else call(reference()[operation], data, arguments)

    return double


def met_in_roles(view):
    covered = (each for own in view.coverage.values() for each in own)
    return {(each.requirement.id, role) for each in covered for role, own in each.by_role.items() if own == "met"}


def without(function, inputs):
    def partial(data, **arguments):
        if data in inputs:
            raise NotImplementedError
        return function(data, **arguments)

    return partial


@pytest.mark.parametrize("seed", range(3))
def test_withdrawing_an_operation_a_form_or_a_task_never_meets_a_requirement(seed):
    chance = random.Random(seed)
    operations = {
        name: seeded(name, chance) for name in ("read", "build", "sign", "redact", "amend", "append", "verify")
    }
    operations["hash"] = lambda data: "sha512-wrong"
    operations |= {"roundtrip": lambda data: data} if seed == 0 else {}
    full = viewed(forms=FORMS, **operations)
    before = met_in_roles(full)
    assert before and having("failed", full)

    # The cheapest way to a green mark would be to withdraw just what went wrong.
    wrong = [full.run.input_of(each).data for each in full.results if each.faults or each.status != "passed"]
    for inputs in (set(wrong), set(chance.sample(wrong, len(wrong) // 2))):
        partial = {
            name: without(lambda data, f=each, **a: call(f, data, a), inputs) for name, each in operations.items()
        }
        assert met_in_roles(viewed(forms=FORMS, **partial)) <= before
    kept = dict(chance.sample(sorted(operations.items()), 4))
    assert met_in_roles(viewed(forms=FORMS, **kept)) <= before
    assert met_in_roles(viewed(forms=("unsigned",), **operations)) <= before


def test_withdrawing_a_check_or_the_validator_role_never_meets_a_requirement(monkeypatch):
    def validate(data):
        if data != golden_set("lawful-basis-02").data["lb.attachment.party.dangling"]:
            reference()["validate"](data)

    def status(function, **claims):
        view = viewed("lawful-basis-02", claims=claims, validate=function)
        return rows(view, "lawful-basis-02")["lawful-references-resolve"].status

    assert status(reference()["validate"], **VALIDATOR) == "met"
    # The check that it misses is core's too, so the gap is listed under core.
    assert status(validate, **VALIDATOR) == "inconclusive"
    assert status(validate) == "inconclusive"
    monkeypatch.setattr(Manifest, "checks", ("attachment.dialog.*", "lb.*"))
    assert status(validate, **VALIDATOR) == "not claimed"


def test_a_reader_that_misreads_offsets_fails_dates_as_a_reader_only():
    def read(data, **arguments):
        return call(reference()["read"], data.replace(b"+05:30", b"-05:30"), arguments)

    view = viewed(read=read, build=reference()["build"])
    assert having("failed", view) == {"date-format"}
    assert rows(view)["date-format"].by_role == {"reader": "failed", "writer": "met"}
