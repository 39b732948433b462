"""The grading rules, on implementations with known habits."""

import json
from datetime import UTC, datetime

import pytest

import conformance
from conformance.drafts.model import Text
from conformance.extensions.discovery import get_draft
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.vectors.selection import Selection
from tests.miniatures import driven, examine, objects_in, reader, target

DRAFT = get_draft()


def gaps(result):
    return [(gap.kind, gap.severity, gap.section, gap.pointer) for gap in result.gaps]


def members(document):
    return [(owner, holder, name) for owner, holder in objects_in(DRAFT, document) for name in list(holder)]


def refuse(_):
    raise ValueError("no")


def strict(data):
    if not conformance.validate(data).valid:
        raise ValueError("invalid")


def normalise(document):
    for owner, holder, name in members(document):
        value, parameter = holder[name], owner.parameters.get(name)
        if parameter and parameter.kind == Text("date") and isinstance(value, str) and ":60" not in value:
            holder[name] = datetime.fromisoformat(value).astimezone(UTC).isoformat(timespec="microseconds")
        elif name == "duration" and value is not None:
            holder[name] = float(value)
        elif parameter and name != "body" and value in (None, []) and name != "recordings":
            del holder[name]
    document.update(vcon="0.4.0", updated_at="2030-01-01T00:00:00Z")
    reordered = sorted(document.items())
    document.clear()
    document.update(reordered)


def test_harmless_normalisation_has_no_gap():
    result = examine(roundtrip=reader(normalise))
    assert (result.conforms, result.gaps) == (True, [])


def test_refusing_everything_passes_nothing_and_is_one_gap():
    result = examine(validate=refuse, roundtrip=refuse)
    assert [row.passed for row in (*result.operations, *result.sections) if row.passed] == []
    assert gaps(result) == [("rejects-valid", "error", "4", "")]
    assert [place.operation for place in result.gaps[0].places] == ["validate", "roundtrip"]


def test_a_crash_on_a_document_that_could_be_refused_is_a_warning_in_each_operation():
    def crash_on_empty_amended(data):
        if b'"amended": {}' in data:
            raise KeyError("uuid")

    def validate(data):
        crash_on_empty_amended(data)
        strict(data)

    result = examine(validate=validate, roundtrip=lambda data: crash_on_empty_amended(data) or reader(len)(data))
    assert {(gap.kind, gap.severity, gap.harm) for gap in result.gaps} == {("crash", "warning", "refusal")}
    assert {place.operation for gap in result.gaps for place in gap.places} == {"validate", "roundtrip"}


def test_a_crash_in_appending_to_a_valid_vcon_without_parties_is_a_warning():
    def append(data, addition):
        vcon = json.loads(data)
        vcon["parties"].append({"tel": addition["people"][0]["phone"]})
        return json.dumps(vcon)

    plan = Plan([target(append=append)], selection=Selection(vectors=("append.party.absent",)))
    assert [(gap.kind, gap.severity) for gap in views_of([driven(plan)])[0].gaps] == [("crash", "warning")]


def test_a_crash_is_never_a_rejection():
    def crash_on_odd_vendor(data):
        if any(finding.rule == "analysis.vendor.type" for finding in conformance.validate(data).findings):
            raise KeyError("vendor")
        strict(data)

    assert gaps(examine(validate=crash_on_odd_vendor)) == [("crash", "warning", "4.5.6", "/analysis/*/vendor")]


def test_a_validator_that_misses_one_rule_has_one_gap():
    def lax(data):
        if not conformance.validate(data, waive=["dialog.type.enum"]).valid:
            raise ValueError("invalid")

    (gap,) = examine(validate=lax).gaps
    assert (gap.kind, gap.section, gap.pointer, gap.rules) == (
        "accepts-invalid",
        "4.3.1",
        "/dialog/*/type",
        ("dialog.type.enum",),
    )


def test_a_rejection_counts_only_if_the_twin_was_accepted():
    def no_analyses(data):
        strict(data)
        if json.loads(data).get("analysis"):
            raise ValueError("no")

    result = examine(validate=no_analyses)
    vendor = next(row for row in result.sections if row.section == "4.5.6")
    assert (vendor.passed, vendor.failed) == (0, 0)
    assert vendor.inconclusive
    assert [gap.kind for gap in result.gaps] == ["rejects-valid"]


def test_a_reader_may_take_invalid_input_but_not_an_unsupported_critical_name():
    assert gaps(examine(roundtrip=lambda data: data)) == [("accepts-invalid", "error", "4.1.4", "/critical")]


def test_a_pervasive_fault_hides_no_other_and_leaves_the_rest_green():
    def change(document):
        document["created_at"] = "2030-01-01T00:00:00Z"
        for owner, holder, name in members(document):
            if (owner.name, name) == ("analysis", "schema"):
                holder["schema_version"] = holder.pop("schema")
            elif (owner.name, name) == ("dialog", "disposition") and holder[name] == "busy":
                raise ValueError("no")

    result = examine(roundtrip=reader(change))
    assert [(gap.section, gap.message) for gap in result.gaps if gap.severity == "error"] == [
        ("4.1.5", "changes created_at"),
        ("4.5.8", 'renames analysis.schema to "schema_version"'),
        ("4.3.11", 'refuses dialog.disposition "busy"'),
    ]
    assert [row.section for row in result.sections if row.failed] == ["4.1.5", "4.3.11", "4.5.8"]
    assert next(row for row in result.sections if row.section == "4.2.1").passed


@pytest.mark.parametrize(
    ("spoil", "habit"),
    [(str.strip, "changes white space"), (lambda text: text.encode("ascii", "replace").decode(), "outside ASCII")],
)
def test_one_habit_on_many_parameters_is_one_gap(spoil, habit):
    def change(document):
        for owner, holder, name in members(document):
            if name in owner.parameters and isinstance(holder[name], str):
                holder[name] = spoil(holder[name])

    (gap,) = examine(roundtrip=reader(change)).gaps
    assert habit in gap.message


def test_losing_unknown_parameters_is_one_warning():
    def change(document):
        for owner, holder, name in members(document):
            if name not in owner.parameters:
                del holder[name]

    result = examine(roundtrip=reader(change))
    assert result.conforms
    assert [(gap.kind, gap.severity, gap.section) for gap in result.gaps] == [("data-lost", "warning", "2.5")]


def test_output_that_means_the_same_but_is_invalid_is_a_gap():
    def change(document):
        document["created_at"] = document["created_at"].replace("T", " ")

    assert gaps(examine(roundtrip=reader(change))) == [("writes-invalid", "error", "2.2", "/created_at")]


def test_output_that_is_no_json_is_a_gap():
    result = examine(roundtrip=lambda data: reader(id)(data)[:-1])
    assert gaps(result) == [("writes-invalid", "error", "3", "")]


def test_the_evidence_is_the_smallest_vector():
    from conformance.vectors.sets import golden_set

    def change(document):
        document.pop("subject", None)

    (gap,) = examine(roundtrip=reader(change)).gaps
    vectors = golden_set("core-04")
    sizes = [len(vectors.data[name]) for name in gap.vectors if vectors.vectors[name].expect == "accept"]
    assert len(vectors.data[gap.vectors[0]]) == min(sizes) < max(sizes)


def test_an_implementation_that_only_hangs_is_not_waited_for():
    calls = []

    def hang(data):
        calls.append(data)
        raise TimeoutError

    result = examine(validate=hang)
    assert (result.conforms, len(calls), {gap.kind for gap in result.gaps}) == (False, 5, {"timeout"})


def test_forms_that_are_not_claimed_are_not_passed():
    unsigned, all_forms = examine(validate=strict), examine(validate=strict, forms=("unsigned", "signed"))
    rows = [next(row for row in each.sections if row.section == "5.2.1") for each in (unsigned, all_forms)]
    assert [bool(row.passed) for row in rows] == [False, True]
    assert rows[0].not_claimed > rows[1].not_claimed


def test_demanding_what_a_type_must_not_have_is_put_down_to_that_parameter():
    def needs_parties(document):
        if any(
            dialog and dialog.get("type") == "transfer" and "parties" not in dialog
            for dialog in document.get("dialog") or ()
        ):
            raise ValueError("dialog: parties is required")

    assert gaps(examine(roundtrip=reader(needs_parties))) == [("rejects-valid", "error", "4.3.4", "/dialog/*/parties")]


def test_demanding_a_foreign_name_blames_no_parameter_of_the_object():
    def needs_type(document):
        if any(attachment and "kind" not in attachment for attachment in document.get("attachments") or ()):
            raise ValueError("no")

    def strictly(data):
        strict(data)
        return reader(needs_type)(data)

    assert gaps(examine(roundtrip=strictly)) == [("rejects-valid", "error", "4.1.13", "/attachments")]


def test_refused_values_of_one_parameter_are_one_gap():
    def few_reasons(document):
        if any(
            dialog and dialog.get("disposition") in ("busy", "congestion") for dialog in document.get("dialog") or ()
        ):
            raise ValueError("no")

    (gap,) = examine(roundtrip=reader(few_reasons)).gaps
    assert gap.message == 'refuses dialog.disposition "busy" and 1 other value'


def test_a_closed_list_is_not_blamed_on_what_an_unlisted_value_happens_to_have():
    def only_listed(document):
        listed = DRAFT.objects["dialog"].parameters["mediatype"].kind.values
        if any(each and each.get("mediatype") not in (None, *listed) for each in document.get("dialog") or ()):
            raise ValueError("no")

    def no_parameters(document):
        if any(";" in str((each or {}).get("mediatype")) for each in document.get("dialog") or ()):
            raise ValueError("no")

    def own_list(document):
        no_parameters(document)
        if any((each or {}).get("mediatype") == "audio/basic" for each in document.get("dialog") or ()):
            raise ValueError("no")

    checks = (only_listed, own_list, no_parameters)
    titles = [[gap.message for gap in examine(roundtrip=reader(each)).gaps] for each in checks]
    assert titles == [
        ["refuses a dialog.mediatype that is not literally on a closed list"],
        ["refuses a dialog.mediatype that is not literally on a closed list"],
        ["refuses dialog.mediatype with media type parameters"],
    ]


def test_demanding_a_name_that_a_vector_has_is_called_that():
    def needs_type(document):
        if any(attachment and "type" not in attachment for attachment in document.get("attachments") or ()):
            raise ValueError("no")

    (gap,) = examine("0.0.2", roundtrip=reader(needs_type)).gaps
    assert gap.message == 'refuses any attachment without "type", which the draft does not define'


def test_a_failure_that_no_feature_explains_has_the_implementations_words():
    def no_tabs(data):
        if b"\t" in data:
            raise ValueError("tabs are not welcome")
        return reader(len)(data)

    assert all('saying "tabs are not welcome"' in gap.message for gap in examine(roundtrip=no_tabs).gaps or [None])


def test_a_list_without_any_type_of_text_is_not_blamed_on_the_type_of_dialog():
    def only_media(document):
        types = (each.get("mediatype", "audio/") for each in document.get("dialog") or () if each)
        if not all(str(each).startswith(("audio/", "video/")) for each in types):
            raise ValueError("invalid mediatype")

    assert [gap.pointer for gap in examine(roundtrip=reader(only_media)).gaps] == ["/dialog/*/mediatype"]


def test_refusing_json_text_in_a_string_is_not_blamed_on_the_encoding():
    def wants_a_value(document):
        bodies = (each.get("body") for each in document.get("analysis") or () if each.get("encoding") == "json")
        if any(isinstance(body, str) for body in bodies):
            raise ValueError("no")

    gaps = examine("0.0.2", validate=reader(wants_a_value), claims={"roles": []}).gaps
    (gap,) = (each for each in gaps if each.kind == "rejects-valid")
    assert gap.message == "refuses any analysis whose body is a string under the encoding json"
