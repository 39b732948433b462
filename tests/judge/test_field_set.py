"""The shapes that public producers write, and the members that a reader invents or loses without changing a value."""

import json

import pytest

from conformance.results.roles import required_vectors
from conformance.results.summary import summary_of
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.vectors.selection import Selection
from conformance.vectors.sets import golden_set
from tests.miniatures import driven, examine, reader, target
from vectors.source.field.shapes import SHAPES
from vectors.source.field.survey import survey

REVISIONS = ("core-04", "core-03", "core-02", "0.3.0", "0.0.2", "0.0.1")


def gaps(summary):
    return [(gap.kind, gap.severity, gap.harm, gap.message) for gap in summary.gaps]


def role(summary, name):
    return next(each.verdict for each in summary.roles if each.role == name)


def on(vectors, draft="core-04", forms=("unsigned",), claims=None, **operations):
    selection = Selection(vectors=vectors, operations=tuple(operations))
    plan = Plan([target(draft, forms, claims=claims, **operations)], [draft], selection)
    return summary_of(views_of([driven(plan)])[0])


def failing(error, test):
    def change(document):
        if test(document):
            raise error

    return reader(change)


def has_video(document):
    return any(dialog and dialog.get("type") == "video" for dialog in document.get("dialog") or ())


def test_a_crash_on_a_null_array_is_a_warning_that_costs_no_role():
    summary = examine(roundtrip=reader(lambda document: len(document.get("dialog", ()))))
    title = "crashes on null for an optional array or value, seen in 1 of 3,181 public vCons, from 1 of 12 producers"
    assert gaps(summary) == [("crash", "warning", "refusal", title)]
    assert role(summary, "store") == "earned"


@pytest.mark.parametrize("draft", ["core-04", "0.0.2"])
def test_refusing_two_placeholders_together_is_one_warning_that_says_how_common_they_are(draft):
    both = failing(ValueError(), lambda document: document.get("redacted") == {} and document.get("group") == [])
    summary = on(("field.*",), draft, roundtrip=both)
    title = 'refuses "redacted": {} together with "group": [], seen in 3,064 of 3,181 public vCons, from 7 of 12'
    assert gaps(summary) == [("rejects-valid", "warning", "refusal", f"{title} producers")]


def test_a_combination_is_not_blamed_for_one_of_its_shapes():
    no_group = failing(ValueError(), lambda document: "group" in document)
    assert [gap.vectors for gap in examine(roundtrip=no_group).gaps] == [("vcon.group.empty",)]
    assert on(("field.placeholders",), roundtrip=no_group).gaps == []


def test_one_shape_is_one_gap_in_all_operations():
    def check(data):
        if "id" in json.loads(data)["parties"][0]:
            raise ValueError("no")

    def read(data):
        return check(data) or json.dumps(json.loads(data)["uuid"])

    def append(data, addition):
        check(data)
        document = json.loads(data)
        document["parties"].append({"tel": addition["people"][0]["phone"]})
        return json.dumps(document)

    operations = {"validate": check, "roundtrip": lambda data: check(data) or data, "read": read, "append": append}
    (gap,) = on(("field.party-id", "field.append.party-id"), **operations).gaps
    assert [place.operation for place in gap.places] == list(operations)


@pytest.mark.parametrize(
    ("operation", "roles", "error", "kinds"),
    [
        ("roundtrip", (), ValueError, ["rejects-valid"]),
        ("roundtrip", ("validator",), ValueError, []),
        ("validate", (), ValueError, []),
        ("roundtrip", ("validator",), KeyError, ["crash"]),
        ("validate", ("validator",), KeyError, ["crash"]),
    ],
)
def test_only_a_validator_may_refuse_an_invalid_shape_and_nobody_may_crash(operation, roles, error, kinds):
    operations = {"validate": failing(ValueError, has_video), operation: failing(error, has_video)}
    summary = on(("dialog.type.video",), claims={"roles": roles}, **operations)
    assert [(gap.kind, gap.severity, gap.harm) for gap in summary.gaps] == [(k, "warning", "refusal") for k in kinds]


@pytest.mark.parametrize("draft", REVISIONS)
def test_no_role_needs_a_field_vector_or_the_loading_of_an_invalid_shape(draft):
    vectors = golden_set(draft).vectors
    for operation in ("validate", "roundtrip", "read", "append"):
        needed = [vectors[name] for name in required_vectors(draft, operation)]
        assert [each.id for each in needed if each.id.startswith("field.")] == []
        assert operation == "validate" or all(each.valid for each in needed if each.shape)


@pytest.mark.parametrize("draft", [*REVISIONS, "tags"])
def test_each_vector_has_the_shape_whose_figure_it_carries(draft):
    vectors = golden_set(draft)
    for vector in (each for each in vectors.vectors.values() if each.shape):
        assert SHAPES[vector.shape.name].is_in(json.loads(vectors.data[vector.id])), vector.id
        assert all(set(vectors.vectors[part].operations) >= set(vector.operations) for part in vector.parts)


def test_the_survey_counts_distinct_vcons_by_producer(write, tmp_path):
    plain = {"uuid": "1", "parties": []}
    for name, content in {
        "a/one.json": plain | {"redacted": {}, "group": []},
        "a/deep/two.vcon": plain | {"redacted": {}},
        "a/package.json": {"name": "a"},
        "b/copy.json": plain | {"redacted": {}},
        "b/three.json": plain | {"group": []},
    }.items():
        write(name, json.dumps(content))
    counts = survey(tmp_path)
    assert counts["files"] == {"a": 2, "b": 1}
    shown = [counts["shapes"][name] for name in ("empty-redacted", "empty-group", "placeholders", "video")]
    assert shown == [{"a": 2}, {"a": 1, "b": 1}, {"a": 1}, {}]


def test_inventing_empty_members_is_one_warning_that_names_them():
    def pad(document):
        for name, nothing in (("attachments", []), ("analysis", []), ("tags", {})):
            document.setdefault(name, nothing)

    summary = examine(roundtrip=reader(pad))
    title = 'invents empty members: "analysis", "attachments", "tags"'
    assert gaps(summary) == [("data-added", "warning", "data-loss", title)]
    assert role(summary, "store") == "earned"


@pytest.mark.parametrize("added", [{"attachments": []}, {"created_at": "2030-01-01T00:00:00Z"}, {"vcon": "0.4.0"}])
def test_adding_any_member_to_a_signed_or_encrypted_form_is_one_warning(added):
    forms = ("unsigned", "signed", "encrypted")
    summary = on(("jws.text", "jwe.text"), forms=forms, roundtrip=lambda data: json.dumps(added | json.loads(data)))
    title = f'adds members to a signed or encrypted form: "{next(iter(added))}"'
    assert ("data-added", "warning", "data-loss", title) in gaps(summary)
    assert [set(gap.vectors) for gap in summary.gaps if gap.code == "form.added"] == [{"jws.text", "jwe.text"}]


@pytest.mark.parametrize(("draft", "name"), [("core-04", "critical"), ("0.3.0", "must_support")])
def test_letting_a_critical_name_through_and_losing_it_are_two_unsafe_gaps(draft, name):
    summary = on(("vcon.critical.*",), draft, roundtrip=reader(lambda document: document.pop(name, None)))
    assert {(gap.kind, gap.severity, gap.harm) for gap in summary.gaps} == {
        ("accepts-invalid", "error", "unsafe"),
        ("data-lost", "error", "unsafe"),
    }
    assert f"loses {name}" in [gap.message for gap in summary.gaps]


def test_losing_the_critical_name_of_a_claimed_extension_is_an_error():
    assert examine("wtf-02", roundtrip=lambda data: data).gaps == []
    summary = examine("wtf-02", roundtrip=reader(lambda document: document.pop("critical", None)))
    assert gaps(summary) == [("data-lost", "error", "data-loss", "loses critical")]


def test_dropping_the_parameters_of_a_transfer_is_an_error_for_each():
    names = ("transferee", "transferor", "transfer_target", "original", "consultation", "target_dialog")

    def drop(document):
        for dialog in filter(None, document.get("dialog") or ()):
            for name in names:
                dialog.pop(name, None)

    summary = examine(roundtrip=reader(drop))
    assert {gap.message for gap in summary.gaps if gap.severity == "error"} == {f"loses dialog.{n}" for n in names}
