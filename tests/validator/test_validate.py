"""The validator's findings and advice, through the Python call."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import conformance
from conformance.drafts.registry import revision_names
from tests.miniatures import objects_in
from tests.samples import data, document

HASH = document("base.external")["dialog"][0]["content_hash"]


def only(report):
    (finding,) = report.findings
    return finding


def test_reports_every_finding_with_its_pointer_and_section():
    broken = document(uuid="nope", created_at="yesterday")
    del broken["analysis"][0]["vendor"]
    broken["dialog"][0]["parties"] = [0, 7]
    report = conformance.validate(broken)
    assert (report.valid, report.form, report.draft) == (False, "unsigned", "core-04")
    assert [(f.rule, f.section, f.pointer) for f in report.findings] == [
        ("uuid.syntax", "4.1.2", "/uuid"),
        ("date.syntax", "2.2", "/created_at"),
        ("dialog.parties.range", "4.3.4", "/dialog/0/parties/1"),
        ("analysis.vendor.required", "4.5.6", "/analysis/0/vendor"),
    ]


@pytest.mark.parametrize("given_as", [bytes, bytes.decode, json.loads])
def test_takes_bytes_text_and_parsed_json(given_as):
    assert conformance.validate(given_as(data("base.analysis"))) == conformance.Report(
        "", "core-04", "unsigned", True, []
    )


@pytest.mark.parametrize(
    ("date", "advice"),
    [
        ("2025-03-04 10:30:00Z", 'write "2025-03-04T10:30:00Z"'),
        ("2025-03-04t10:30:00z", 'write "2025-03-04T10:30:00Z"'),
        ("2025-03-04T10:30:00.000Z", 'write "2025-03-04T10:30:00Z"'),
        ("20250304T103000Z", 'write "2025-03-04T10:30:00Z"'),
        ("2025-03-04T10:30:00,5+0100", 'write "2025-03-04T10:30:00.5+01:00"'),
        ("2025-03-04T10:30:00", 'has no offset; if it is UTC, write "2025-03-04T10:30:00Z"'),
        ("2025-03-04", "has no time"),
        ("2025-02-29T10:30:00Z", "does not exist"),
        (1741084200, "write a Date like"),
    ],
)
def test_says_what_to_write_for_a_wrong_date(date, advice):
    assert advice in only(conformance.validate(document(created_at=date))).message


@pytest.mark.parametrize(
    ("token", "advice"),
    [
        (HASH + "==", "drop the = padding"),
        (HASH[:20] + "+" + HASH[21:], "write - for + and _ for /"),
        ("SHA512" + HASH[6:], 'start with "sha512-"'),
        ("sha-512" + HASH[6:], 'start with "sha512-"'),
        ("sha512:" + HASH[7:], "a hyphen follows the algorithm name"),
        (HASH[7:], "the algorithm is missing"),
        (HASH[:-2], "has 84 characters; that of sha512 has 86"),
        ("sha512-" + "00" * 64, f'in hex, not base64url; write "sha512-{"A" * 86}"'),
    ],
)
def test_says_what_to_write_for_a_wrong_hash(token, advice):
    broken = document("base.external")
    broken["dialog"][0]["content_hash"] = token
    assert advice in only(conformance.validate(broken)).message


@pytest.mark.parametrize(
    ("name", "rule", "advice"),
    [
        ("mimetype", "parameter.legacy", "write mediatype"),
        ("mediaType", "parameter.unknown", "write mediatype"),
        ("mediatpye", "parameter.unknown", "did you mean mediatype?"),
    ],
)
def test_names_the_parameter_that_was_meant(name, rule, advice):
    broken = document("base.text")
    broken["dialog"][0][name] = broken["dialog"][0].pop("mediatype")
    messages = {finding.rule: finding.message for finding in conformance.validate(broken).findings}
    assert advice in messages[rule]
    assert f'it replaces "{name}"' in messages["dialog.mediatype.required"]


def test_a_message_never_repeats_a_url():
    broken = document("base.external")
    broken["dialog"][0]["url"] = "http://user:hunter2@media.invalid/a?token=hunter2"
    assert "hunter2" not in only(conformance.validate(broken)).message


def test_a_waived_finding_is_kept_and_does_not_decide():
    report = conformance.validate(document(uuid="nope"), waive=["UUID.*"])
    assert (report.valid, only(report).waived, only(report).severity) == (True, True, "error")


def test_waiving_broken_json_gives_no_pass():
    assert conformance.validate(b"{", waive=["json.syntax"]).valid is None


def test_a_misspelt_rule_or_draft_is_refused():
    with pytest.raises(conformance.SetupError, match=r"did you mean uuid\.syntax"):
        conformance.validate(b"{}", waive=["uuid.sintax"])
    with pytest.raises(conformance.SetupError, match="the drafts are"):
        conformance.validate(b"{}", draft="core-4")


def test_an_unknown_critical_extension_withholds_the_verdict():
    report = conformance.validate(document(uuid="nope", extensions=["x"], critical=["x"]))
    assert (report.valid, only(report).rule) == (None, "vcon.critical.unsupported")


def test_the_label_picks_core_05_and_nothing_older():
    assert conformance.validate(data("base.minimal", "core-05")).draft == "core-05"
    report = conformance.validate(data("base.text", "0.0.1"))
    assert (report.draft, report.valid, report.valid_under) == ("core-04", False, ("0.0.1",))
    assert "migrate" in report.findings[0].message


def test_says_which_revision_a_mislabelled_document_resembles():
    assert conformance.validate(document("base.text", "0.0.1", vcon="0.4.0")).resembles == "0.0.1"
    assert conformance.validate(document("base.text", "core-05", vcon="0.4.0")).resembles == "core-05"
    assert conformance.validate(document(uuid="nope")).resembles is None


def test_says_when_an_earlier_revision_with_the_same_label_allows_it():
    transfer = document("base.transfer")
    transfer["dialog"][2]["original"] = [0]
    assert conformance.validate(transfer).valid_under == ("core-03", "core-02")


@pytest.mark.parametrize(("text", "limit"), [(b"[" * 300 + b"]" * 300, "200 levels"), (b"9" * 5000, "4300 digits")])
def test_input_past_a_limit_is_refused_and_not_called_invalid(text, limit):
    with pytest.raises(conformance.LimitError, match=limit):
        conformance.validate(b'{"a": ' + text + b"}")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["type", "uuid", "a"]), inner),
    max_leaves=5,
)


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.sampled_from(revision_names()), st.sampled_from(["call", "transfer", "conference", "redacted"]), st.data())
def test_any_value_anywhere_gives_findings_and_no_exception(draft, topic, choices):
    from conformance.extensions.discovery import get_draft
    from conformance.vectors.sets import golden_set

    names = [name for name in golden_set(draft).vectors if name.startswith(("conversation.", "base."))]
    damaged = document(choices.draw(st.sampled_from([name for name in names if topic in name] or names)), draft)
    owner, holder = choices.draw(st.sampled_from(list(objects_in(get_draft(draft), damaged))))
    holder[choices.draw(st.sampled_from(list(owner.parameters)))] = choices.draw(JSON)
    report = conformance.validate(damaged, draft=draft)
    assert (report.valid is True) == (not report.errors)
