import json
from dataclasses import replace
from functools import cache

from conformance.extensions.discovery import get_draft
from conformance.results.passage import ANYTHING_ELSE, UNDEFINED, passages
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.vectors.selection import Selection
from tests.miniatures import driven, objects_in, reader, target
from tests.stored_runs import faithful, header, lossy

DRAFT = get_draft("core-04")


def table(*runs):
    views = views_of(runs)
    titles = {gap.id: gap.message for view in views for gap in view.gaps}
    rows = passages(DRAFT, views)
    return (
        {row.feature.name: (row.safety, *(each.status for each in row.passages)) for row in rows},
        {row.feature.name: [titles[name] for each in row.passages for name in each.gaps] for row in rows},
    )


def run_of(**operations):
    return driven(Plan([target(claims={"roles": ()}, **operations)]))


@cache
def fussy():
    def change(document):
        for owner, value in list(objects_in(DRAFT, document)):
            if value.get("disposition") == "busy" or (owner.name == "analysis" and "dialog" not in value):
                raise ValueError("no")
            if owner.name == "attachment" and value.get("encoding") == "base64url" and value.get("body"):
                value["body"] = "AAAA"
            if owner.name == "party":
                value.pop("role", None)

    return table(run_of(roundtrip=reader(change)))


def test_a_feature_is_safe_only_if_it_gets_through_all():
    rows, gaps = table(faithful(), lossy())
    assert {name: row for name, row in rows.items() if row[0] == "not safe"} == {
        "subject": ("not safe", "kept", "altered")
    }
    assert gaps["subject"] == ["loses subject"]
    assert rows["party.tel"] == rows["cc-02"] == rows["unsigned"] == ("safe", "kept", "kept")


def test_what_is_not_claimed_or_was_filtered_is_never_safe():
    rows, _ = table(faithful())
    assert rows["signed"] == rows["gzip"] == rows["tags"] == ("not known", "not tested")
    rows, _ = table(replace(lossy(), header=header(selection=Selection(sections=("4",)))))
    assert {name for name, row in rows.items() if row != ("not known", "not tested")} == {"subject"}


def test_a_refused_value_is_against_its_parameter_and_not_against_other_values():
    rows, _ = fussy()
    statuses = [rows[f"dialog.disposition{value}"][1] for value in ("", ' "busy"', ' "failed"')]
    assert statuses == ["partly", "refused", "kept"]


def test_a_changed_body_is_against_its_encoding():
    rows, _ = fussy()
    names = ("attachment.body", 'attachment.encoding "base64url"', 'dialog.encoding "base64url"')
    assert [rows[name][0] for name in names] == ["not safe", "not safe", "safe"]


def test_a_refusal_of_what_lacks_a_parameter_is_not_against_it_and_is_still_shown():
    rows, gaps = fussy()
    assert rows["analysis.dialog"] == ("safe", "kept")
    assert gaps[ANYTHING_ELSE.name] == ["refuses a missing analysis.dialog"]


def test_a_lost_parameter_of_an_extension_is_against_that_extension():
    rows, _ = fussy()
    assert [rows[name][0] for name in ("cc-02", UNDEFINED.name, "wtf-02")] == ["not safe", "not safe", "safe"]


def test_a_validator_shows_that_a_feature_is_accepted_and_not_that_it_is_kept():
    def validate(data):
        if "subject" in json.loads(data):
            raise ValueError("no")

    rows, _ = table(run_of(validate=validate))
    assert (rows["party.tel"], rows["subject"]) == (("safe", "accepted"), ("not safe", "refused"))
