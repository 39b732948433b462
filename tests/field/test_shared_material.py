"""Documents that other people's software wrote."""

from pathlib import Path

import pytest

import conformance

pytestmark = pytest.mark.shared

SHARED = Path(__file__).parents[3] / "shared"
EXAMPLES = SHARED / "drafts/core-03/examples"


def test_the_corpus_and_the_drafts_examples_all_get_a_report():
    reports = list(conformance.validate_paths(SHARED / "corpus", EXAMPLES))
    assert len(reports) == 145 + len(list(EXAMPLES.glob("*.vcon")))
    assert [report.source for report in reports if report.error] == []


def test_the_drafts_signed_example_verifies_with_warnings_on_its_headers():
    report = conformance.validate((EXAMPLES / "ab_call_ext_rec_signed.vcon").read_bytes())
    assert [signature.verified for signature in report.signatures] == [True]
    assert [(f.rule, f.severity, f.pointer) for f in report.findings if not f.within] == [
        ("jws.header.repeated", "warning", "/signatures/0/header/x5c"),
        ("jws.header.repeated", "warning", "/signatures/0/header/alg"),
    ]


def test_the_hash_of_the_drafts_external_recording_is_right():
    report = conformance.validate((EXAMPLES / "ab_call_ext_rec.vcon").read_bytes(), content=EXAMPLES)
    assert [finding.rule for finding in report.findings if finding.rule.startswith("content.")] == []
