"""What the validator says of the faults that real files have."""

import base64
import json
import re

import pytest

import conformance
from conformance.documents.findings import Fix
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import extension_drafts
from conformance.validator.document import Validator
from conformance.vectors.identities import keyring_of
from conformance.vectors.sets import golden_set
from tests.advice.following import fixed
from tests.samples import data, document
from vectors.source import jose

OGG = base64.urlsafe_b64encode(b"OggS\0\2" + bytes(30)).decode()


def with_dialog(name="base.text", without=(), **members):
    whole = document(name)
    whole["dialog"][0] = {key: value for key, value in whole["dialog"][0].items() if key not in without} | members
    return whole


def with_party(**members):
    whole = document("base.text")
    whole["parties"][0] = members
    return whole


def only(whole, **options):
    (finding,) = conformance.validate(whole, **options).findings
    return finding


@pytest.mark.parametrize(
    ("name", "value", "home"),
    [
        ("id", "desk-4", "uuid"),
        ("id", "did:example:4", "did"),
        ("email", "kim@example.com", "mailto"),
        ("phone", "+12025550142", "tel"),
    ],
)
def test_a_party_is_told_the_home_of_its_value(name, value, home):
    whole = with_party(**{name: value})
    finding = only(whole)
    assert f"write {home}" in finding.message
    assert fixed(whole, finding)["parties"][0] == {home: value}


def test_a_likeness_is_offered_only_where_the_value_would_be_valid():
    assert "did you mean did?" in only(with_party(dids="did:example:4")).message
    assert "did you mean" not in only(with_party(dids="desk-4")).message
    # As a url it would need a hash.
    whole = with_dialog(urls="https://media.invalid/a")
    assert ("did you mean" in only(whole).message, only(whole).fix) == (False, None)
    assert "did you mean" not in only(with_dialog(duration_min=3)).message


def test_a_home_that_is_taken_is_not_overwritten():
    finding = only(with_party(mailto="kim@example.com", email="other@example.com"))
    assert ("has another value" in finding.message, finding.fix) == (True, None)
    first, second = conformance.validate(with_party(phone="+12025550142", telephone="+12025550143")).findings
    assert (first.fix.rename, second.fix) == ({"phone": "tel"}, None)


def test_many_names_for_one_home_are_tried_once(monkeypatch):
    tried = []
    monkeypatch.setattr(Fix, "applied_to", lambda fix, holder: tried.append(fix) or holder)
    names = {name + "_" * count: "https://media.invalid/a" for name in ("url", "signature") for count in range(1, 50)}
    conformance.validate(with_dialog(**names, signature="A" * 86))
    assert len(tried) == 2


def test_data_without_a_home_is_told_how_to_stay():
    for whole in (with_party(meta={"desk": 4}), with_party(shoe_size=9), document(group=[{"uuid": "x"}])):
        finding = only(whole)
        assert ("to keep" in finding.message, finding.fix) == (True, None)
        assert not re.search("remove|leave it out", finding.message)
    # The name is reserved, so an extension alone would not clear the finding.
    assert "rename it" in only(document(group=[{"uuid": "x"}])).message


def test_an_unknown_extension_may_define_any_name():
    finding = only(with_party(id="desk-4") | {"extensions": ["private"]})
    assert (finding.severity, finding.fix) == ("note", None)


def test_a_number_in_quotes_is_told_to_drop_them():
    assert only(with_dialog(duration="12")).fix.put == {"duration": 12}
    assert only(with_dialog(parties=["0", 1])).message.endswith("; drop the quotes")


def test_a_later_name_is_not_told_to_become_an_extension():
    findings = conformance.validate(document("base.text") | {"vcon": "0.0.1"}, draft="0.0.1").findings
    (finding,) = (each for each in findings if each.pointer == "/dialog/0/mediatype")
    assert "it came after 0.0.1; use mimetype in its place, or upgrade" in finding.message


def test_milliseconds_become_seconds():
    whole = with_dialog("base.recording", ["duration"], duration_ms=1500)
    assert "in seconds" in only(whole).message
    assert fixed(whole, only(whole))["dialog"][0]["duration"] == 1.5


@pytest.mark.parametrize(
    ("sample", "written", "meant"),
    [("text", "email", "text"), *(("external", each, "recording") for each in ("conference", "video", "audio"))],
)
def test_a_dialog_type_is_told_the_one_that_fits(sample, written, meant):
    assert f'write "{meant}"' in only(with_dialog(f"base.{sample}", type=written)).message


def test_a_fix_that_brings_another_error_names_it_and_is_not_offered():
    finding = only(with_dialog(type="chat", without=["mediatype"]))
    assert ("after that, mend mediatype" in finding.message, finding.fix) == (True, None)


def test_a_type_is_not_offered_that_an_index_would_refuse():
    whole = document("base.recording-set")
    whole["dialog"][0] = with_dialog(type="email")["dialog"][0]
    finding = conformance.validate(whole).errors[0]
    assert ("an index asks for a recording" in finding.message, finding.fix) == (True, None)


def test_a_misspelt_member_of_a_jwe_is_named():
    sealed = document("jwe.text")
    sealed["cyphertext"] = sealed.pop("ciphertext")
    (error,) = conformance.validate(sealed).errors
    assert error.message == 'ciphertext is missing; "cyphertext" is a misspelling of it'


@pytest.mark.parametrize(("digest", "name"), [("Qw3-" + "a" * 39 + "=", "sha256"), ("ab-" + "A" * 83, "sha512")])
def test_a_bare_digest_with_a_hyphen_lacks_its_algorithm(digest, name):
    message = only(with_dialog("base.external", content_hash=digest)).message
    assert message.startswith("the algorithm is missing") and f'"{name}-"' in message


def test_a_likeness_to_a_revision_needs_evidence():
    assert conformance.validate(document("base.attachment", vcon="0.0.1")).resembles == "core-04"
    assert conformance.validate(document(events=[{"what": "lunch"}])).resembles is None
    assert conformance.validate(document(appended={})).resembles is None
    mixed = document("base.attachment", vcon="0.0.2")
    mixed["dialog"][0]["mimetype"] = mixed["dialog"][0].pop("mediatype")
    assert conformance.validate(mixed).resembles is None


@pytest.mark.parametrize(("name", "empty"), [("appended", {}), ("group", [])])
def test_an_empty_former_name_is_left_out(name, empty):
    finding = only(document(**{name: empty}))
    assert ("leave it out" in finding.message, "amended" in finding.message) == (True, False)


@pytest.mark.parametrize(
    "other",
    [
        {"title": "timetable", "sessions": [{"start": "09:00"}]},
        {"v": 2, "parties": [{"name": "Kim"}], "calls": [], "notes": [], "attachments": []},
        {"uuid": "0195a1b2-c3d4-8e5f-832a-bc92ac6830cd", "price": 3, "stock": 9},
    ],
)
def test_other_json_is_called_no_vcon(other):
    report = conformance.validate(other)
    assert (report.valid, report.resembles, report.valid_under) == (False, None, ())
    assert only(other).message.startswith("This is not a vCon")
    assert conformance.validate(other, waive=["form.unknown"]).valid is None


@pytest.mark.parametrize("hold", [lambda each: [each], json.dumps, dict])
def test_a_wrapper_that_is_given_as_one_document_is_named(hold):
    whole = document("base.text")
    finding = only({"uuid": whole["uuid"], "created_at": whole["created_at"], "vcon": hold(whole)})
    assert (finding.rule, 'a wrapper with a vCon at "/vcon' in finding.message) == ("form.unknown", True)


@pytest.mark.parametrize(("packed", "name"), [(b"PK\x03\x04\xff", "zip"), (b"a" * 257 + b"ustar\x0000", "tar")])
def test_an_archive_that_is_given_as_one_document_is_named(packed, name):
    assert f"this is a {name} archive" in only(packed).message


def test_words_that_are_labelled_base64url_are_not_only_told_to_lose_their_spaces():
    assert 'set encoding to "none"' in only(with_dialog(body="Good morning", encoding="base64url")).message


@pytest.mark.parametrize("faulty", [{}, {"parties": [{}], "dialog": [], "meta": 1}, {"vcon": "0.4.0", "a": 1, "b": 2}])
def test_a_vcon_without_a_uuid_is_still_a_vcon(faulty):
    assert "vcon.uuid.required" in [finding.rule for finding in conformance.validate(faulty).findings]


def test_an_unlabelled_document_is_judged_by_the_revision_whose_names_it_has():
    later = document("base.attachment", "core-05")
    del later["vcon"]
    report = conformance.validate(later)
    assert (report.draft, report.valid, report.findings, report.resembles) == ("core-05", True, [], "core-05")
    assert conformance.validate(later, advice=False).draft == "core-05"
    assert conformance.validate(later, draft="core-04").draft == "core-04"


def test_private_events_do_not_make_a_valid_document_invalid():
    private = document(events=[{"type": "lunch", "time": "noon"}])
    del private["vcon"]
    report = conformance.validate(private)
    assert (report.draft, report.valid) == ("core-04", True)


def test_a_later_label_is_not_sent_to_migrate():
    message = conformance.validate(data("base.minimal", "core-05"), draft="core-04").errors[0].message
    assert ("--draft core-05" in message, "migrate" in message) == (True, False)


def test_a_url_without_a_hash_has_a_way_out():
    whole = with_dialog("base.external", ["content_hash"])
    finding = only(whole)
    assert finding.severity == "error"
    assert "vcon-core/issues/40" in finding.message and "--waive content.hash.required" in finding.message
    assert conformance.validate(whole, waive=["content.hash.required"]).valid


def test_an_unlisted_extension_names_the_data_that_needs_it():
    whole = with_party(role="chair")
    assert re.match(r'/parties/0/role .* add "CC" to extensions$', only(whole).message)
    assert conformance.validate(fixed(whole, only(whole))).findings == []


@pytest.mark.parametrize(("value", "severity"), [("ANSWERED", "error"), ("busy", "warning")])
def test_a_disposition_on_a_recording_is_one_finding(value, severity):
    finding = only(with_dialog("base.recording", disposition=value))
    assert finding.severity == severity
    assert "is for the type incomplete, not recording; remove it" in finding.message


def test_only_an_error_says_must():
    undivided = document("base.attachment")
    del undivided["dialog"], undivided["attachments"][0]["dialog"]
    assert (only(undivided).severity, only(undivided).message) == ("warning", "dialog should be present")
    assert '"we must go"' in only(document(**{"we must go": 1})).message


@pytest.mark.parametrize("name", [*revision_names()[:2], *(draft.name for draft in extension_drafts())])
def test_no_warning_on_any_vector_says_must(name):
    validator = Validator(name)
    findings = (finding for each in golden_set(name).data.values() for finding in validator.validate(each).findings)
    assert [each for each in findings if each.severity != "error" and re.search(r"\bmust\b", each.message)] == []


def test_the_value_under_a_former_name_is_checked():
    finding = only(with_dialog("base.external", ["mediatype"], mimetype="sound"))
    assert "write mediatype" in finding.message and '"sound" is not a media type' in finding.message
    assert (finding.severity, finding.fix) == ("warning", None)


def test_the_first_bytes_of_a_body_are_compared_with_its_labels():
    finding = only(with_dialog("base.recording", encoding="none"))
    assert (finding.rule, finding.severity) == ("content.encoding.mismatch", "warning")
    assert finding.fix.put == {"encoding": "base64url"}
    finding = only(with_dialog("base.recording", mediatype="audio/x-mp3", body=OGG))
    assert (finding.rule, finding.severity) == ("dialog.mediatype.mismatch", "warning")
    assert "audio/ogg" in finding.message


@pytest.mark.parametrize(
    "members",
    [{"body": OGG}, {"body": OGG, "encoding": "base64url", "mediatype": "Audio/Ogg; codecs=opus"}, {"body": "AAAA é"}],
)
def test_a_body_that_may_be_what_it_says_has_no_finding(members):
    assert conformance.validate(with_dialog(**members)).findings == []


def test_a_fix_repeats_no_url_and_nothing_decrypted():
    whole = with_dialog("base.external", url=["https://kim:hunter2@media.invalid/a"])
    assert "hunter2" not in repr(only(whole))
    sealed = jose.encrypt(jose.sign(document(created_at="2025-03-04 10:30:00Z")))
    report = Validator(keyring=keyring_of("recipient")).validate(json.dumps(sealed).encode())
    assert [(finding.rule, finding.fix) for finding in report.errors] == [("date.syntax", None)]


def test_without_advice_the_findings_are_the_same():
    def places(**options):
        reports = (conformance.validate(each, **options) for each in list(golden_set("core-04").data.values())[::5])
        return [(report.valid, [(each.rule, each.pointer) for each in report.findings]) for report in reports]

    assert places(advice=False) == places()
