"""The revisions before core-04, each where it differs from its neighbour."""

import json
from pathlib import Path

import pytest

from conformance.extensions.discovery import get_draft
from conformance.validator.document import Validator

OLDER = ("core-03", "core-02", "0.3.0", "0.0.2", "0.0.1")
NOW = "2025-03-04T10:30:00Z"
OWN, OTHER = "019543a1-7c00-8000-832a-bc92ac6830cd", "019543a1-7c00-8001-832a-bc92ac6830cd"
URL, DIGEST = "https://files.invalid/a", "A" * 86
HASH = f"sha512-{DIGEST}"
CALL = {"type": "incomplete", "start": NOW, "parties": [0, 1], "disposition": "busy"}
TEXT = {"type": "text", "start": NOW, "parties": 0, "body": "Hello", "encoding": "none"}
RECORDING = {"type": "recording", "start": NOW, "parties": [0, 1], "url": URL}
TRANSFER = {"type": "transfer", "start": NOW, "transferee": 0, "transferor": 1}
ANALYSIS = {"type": "summary", "vendor": "v", "schema": "s", "encoding": "json"}
PLAIN_TEXT = TEXT | {"mediatype": "text/plain"}
SIGNED = RECORDING | {"alg": "SHA-512", "signature": DIGEST}
ARRAYS = [PLAIN_TEXT, CALL, TRANSFER | {"transfer_target": [0, 1], "original": [0], "target_dialog": [1]}]
HYPHENS = [PLAIN_TEXT, CALL, TRANSFER | {"transfer-target": 0, "original": 0, "target-dialog": 1}]
ADDITION = {"appended": {"uuid": OTHER}, "analysis": [ANALYSIS | {"dialog": 0, "body": "{}"}]}
INLINE = {"uuid": OTHER, "type": "pii", "encoding": "json"}
ABSENT = object()


def judged(name, changes):
    document = {"vcon": get_draft(name).syntax, "uuid": OWN, "created_at": NOW, "parties": [{}, {}]} | changes
    return Validator(name).validate(json.dumps({k: v for k, v in document.items() if v is not ABSENT}).encode())


@pytest.mark.parametrize("name", OLDER)
def test_everything_cites_a_section_of_its_own_outline(name):
    draft = get_draft(name)
    parameters = [parameter for owner in draft.objects.values() for parameter in owner.parameters.values()]
    assert {each.section for each in (*draft.rules.values(), *parameters)} <= draft.outline.keys()


@pytest.mark.parametrize("name", OLDER)
def test_a_legacy_name_points_at_a_name_of_the_revision(name):
    for owner in get_draft(name).objects.values():
        assert set(owner.legacy_names.values()) <= owner.parameters.keys()
        assert not owner.legacy_names.keys() & owner.parameters.keys()


@pytest.mark.parametrize(
    ("rule", "sections"),
    [
        ("analysis.vendor.required", "4.5.6 4.5.5 4.5.5 4.4.5 4.4.5"),
        ("attachment.content.recommended", "4.4.7 4.4.7 4.4.7 4.5.6 4.5.6"),
        ("party_history.event.enum", "4.3.13.1 4.3.11.1 4.3.11.1 4.3.10.1 4.3.10.1"),
        ("dialog.parties.forbidden", "4.3.14 4.3.12 4.3.12 4.3.11 4.3.11"),
        ("party.gmlpos.syntax", "4.2.8 4.2.8 4.2.9 4.2.7 4.2.7"),
        ("redacted.type.required", "4.1.8.1 4.1.8.1 4.1.8.1 4.1.6 4.1.6"),
        ("jws.signature.invalid", "5.2 5.2 5.2 5.2 5.2"),
    ],
)
def test_a_rule_keeps_its_id_and_moves_with_the_text(rule, sections):
    assert [get_draft(name).rules[rule].section for name in OLDER] == sections.split()


CASES = [
    *((name, {}, "") for name in OLDER),
    *((name, {"vcon": ABSENT}, "") for name in OLDER[:2]),
    *((name, {"vcon": ABSENT}, "error:vcon.vcon.required") for name in OLDER[2:]),
    ("core-03", {"parties": ABSENT}, "warning:vcon.parties.recommended"),
    ("core-03", {"dialog": [{}]}, ""),
    ("core-03", {"dialog": [{"type": "text"}]}, "error:dialog.start.required error:dialog.parties.required"),
    ("core-03", {"dialog": [CALL | {"filename": "a", "message_id": "b"}]}, ""),
    ("core-03", {"dialog": ARRAYS}, ""),
    ("core-02", {"dialog": ARRAYS}, ""),
    ("core-02", {"parties": ABSENT}, "error:vcon.parties.required"),
    ("core-02", {"parties": [{"org": "a"}]}, "warning:parameter.unknown"),
    ("core-02", {"dialog": [{"type": "recording-set", "start": NOW}]}, "error:dialog.type.enum"),
    ("core-02", {"dialog": [CALL | {"parties": [0, None]}]}, "error:dialog.parties.type"),
    ("core-02", {"analysis": [ANALYSIS | {"body": '{"a": 1}'}]}, ""),
    ("core-02", {"analysis": [ANALYSIS | {"body": {"a": 1}}]}, "warning:content.body.value"),
    ("core-02", {"analysis": [ANALYSIS | {"body": "prose"}]}, "warning:content.body.json"),
    ("0.3.0", {"dialog": [{}]}, "error:dialog.type.required error:dialog.start.required"),
    (
        "0.3.0",
        {"dialog": ARRAYS},
        "error:dialog.transfer_target.type error:dialog.original.type error:dialog.target_dialog.type",
    ),
    ("0.3.0", {"dialog": [CALL | {"session_id": "ab;remote=cd"}]}, ""),
    ("0.3.0", {"dialog": [CALL | {"session_id": {}}]}, "error:dialog.session_id.type"),
    ("0.3.0", {"critical": ["x"]}, "warning:parameter.unknown"),
    ("0.3.0", {"must_support": ["x"]}, "warning:vcon.must_support.undeclared error:vcon.must_support.unsupported"),
    ("0.3.0", {"appended": {"uuid": OWN}}, "warning:amended.uuid.self"),
    ("0.3.0", {"appended": {"uuid": OTHER}, "group": []}, ""),
    ("0.3.0", {"appended": {"uuid": OTHER}, "group": [{"uuid": OTHER}]}, "error:vcon.prior.exclusive"),
    ("0.3.0", {"appended": {"uuid": OTHER}, "redacted": {"uuid": OTHER, "type": "a"}}, "error:vcon.prior.exclusive"),
    ("0.3.0", {"group": [{"uuid": OTHER, "body": {}, "encoding": "json"}, {"uuid": OTHER}]}, ""),
    ("0.3.0", {"group": [{"uuid": OTHER, "body": {}}]}, "error:content.encoding.required"),
    ("0.3.0", {"group": [{"url": URL}]}, "warning:group.uuid.recommended error:group.content_hash.required"),
    ("0.3.0", ADDITION, "error:analysis.dialog.range"),
    ("0.0.2", ADDITION, "warning:analysis.dialog.range"),
    ("0.0.2", {"dialog": HYPHENS}, ""),
    ("0.0.2", {"dialog": [CALL | {"target-dialog": 0}]}, "error:dialog.target-dialog.forbidden"),
    ("0.0.2", {"parties": [{"role": "agent"}, {}], "dialog": [CALL | {"skill": 1}]}, "error:dialog.skill.type"),
    ("0.0.2", {"dialog": [TEXT | {"mimetype": "a/b"}]}, "warning:parameter.legacy error:dialog.mediatype.required"),
    ("0.0.2", {"appended": {"body": "{}", "encoding": "json"}}, "warning:amended.uuid.recommended"),
    ("0.0.2", {"appended": {"encoding": "json"}}, "error:amended.reference.required"),
    ("0.0.2", {"redacted": INLINE | {"body": '{"ciphertext": "a"}'}}, ""),
    ("0.0.2", {"redacted": INLINE | {"body": '{"parties": []}'}}, "error:redacted.body.encrypted"),
    ("0.0.2", {"redacted": INLINE | {"body": "e30", "encoding": "base64url"}}, "error:redacted.body.encrypted"),
    ("0.0.1", {"dialog": [SIGNED, TEXT | {"mimetype": "text/plain"}]}, ""),
    ("0.0.1", {"dialog": [PLAIN_TEXT]}, "warning:parameter.unknown error:dialog.mimetype.required"),
    (
        "0.0.1",
        {"dialog": [RECORDING | {"content_hash": HASH}]},
        "warning:parameter.unknown error:content.alg.required error:content.signature.required",
    ),
    ("0.0.1", {"dialog": [SIGNED | {"signature": "abc"}]}, "error:content.signature.digest"),
    ("0.0.1", {"dialog": [SIGNED | {"signature": f"{DIGEST}=="}]}, "warning:content.signature.digest"),
    ("0.0.1", {"dialog": [SIGNED | {"alg": "SHA-256", "signature": "abc"}]}, "warning:dialog.alg.enum"),
    ("0.0.1", {"attachments": [{"start": NOW, "party": 0, "url": URL, "alg": "SHA-512", "signature": DIGEST}]}, ""),
]


@pytest.mark.parametrize(("name", "changes", "expected"), CASES)
def test_findings(name, changes, expected):
    found = [f"{finding.severity}:{finding.rule}" for finding in judged(name, changes).findings]
    assert sorted(found) == sorted(expected.split())


def test_an_unsupported_must_support_withholds_the_verdict():
    assert judged("0.3.0", {"extensions": ["x"], "must_support": ["x"]}).valid is None


@pytest.mark.shared
def test_the_examples_of_core_03_lack_only_what_its_text_demands():
    examples = (Path(__file__).parents[3] / "shared/drafts/core-03/examples").glob("*.vcon")
    findings = [finding for path in examples for finding in Validator("core-03").validate(path.read_bytes()).findings]
    errors = {finding.rule for finding in findings if finding.severity == "error"}
    assert errors == {"vcon.created_at.required", "vcon.uuid.required", "form.unknown"}
