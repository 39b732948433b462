"""Where the texts of the revisions agree the verdicts do, and nobody is failed for what a text allows."""

import json

import pytest

from conformance.validator.document import Validator
from tests.samples import data

DOUBLES = """
    import json

    def as_double(digits):
        return int(float(digits))

    def roundtrip(document):
        return json.dumps(json.loads(document, parse_int=as_double))
"""
WANTS_ENCODING = """
    import json

    def roundtrip(document):
        if any("body" in dialog and "encoding" not in dialog for dialog in json.loads(document).get("dialog", ())):
            raise ValueError("no encoding")
        return document
"""
REFUSES_ONE = """
    def roundtrip(document):
        if document == {refused!r}:
            raise ValueError("not this one")
        return document
"""


def findings(vector, draft):
    return [(finding.severity, finding.rule) for finding in Validator(draft).validate(data(vector, draft)).findings]


@pytest.mark.parametrize(("draft", "expected"), [("0.0.1", [("error", "content.encoding.required")]), ("core-02", [])])
def test_an_empty_body_needs_an_encoding_before_core_02(draft, expected):
    assert findings("dialog.encoding.absent", draft) == expected


def test_refusing_an_empty_body_without_an_encoding_is_no_error(cli, shim):
    done = cli("run", shim(WANTS_ENCODING), "--vector", "dialog.encoding.absent", "--vector", "dialog.body.empty")
    assert done.returncode == 0, done.stdout


def test_rounding_a_number_to_a_double_is_a_warning(cli, shim, tmp_path):
    done = cli("run", shim(DOUBLES), "--vector", "*.beyond-*", "--out", "out")
    (mine,) = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    assert done.returncode == 0, done.stdout
    assert {(gap["kind"], gap["severity"]) for gap in mine["gaps"]} == {("data-changed", "warning")}


@pytest.mark.parametrize("draft", ["0.3.0", "core-04", "core-05"])
@pytest.mark.parametrize(
    ("vector", "expected"),
    [
        ("party.sip.no-scheme", ("warning", "party.sip.syntax")),
        ("amended.uuid.self", ("warning", "amended.uuid.self")),
        ("dialog.content_hash.array.empty", ("error", "hash.empty")),
    ],
)
def test_the_same_words_give_the_same_verdict(draft, vector, expected):
    assert findings(vector, draft) == [expected]


@pytest.mark.parametrize(
    ("draft", "vector"),
    [
        ("core-04", "dialog.start.zero-fraction"),
        ("core-03", "analysis.mediatype.schema-instead"),
        ("core-02", "vcon.vcon.absent"),
        ("0.0.2", "group.body.unsigned"),
        ("0.0.2", "redacted.removed.attachment-content"),
        ("0.0.1", "redacted.removed.analysis-body"),
    ],
)
def test_refusing_what_a_text_does_not_clearly_allow_is_no_error(cli, write, draft, vector):
    write("shim.py", REFUSES_ONE.format(refused=data(vector, draft)))
    manifest = write("adapter.toml", f'name = "strict"\ndrafts = ["{draft}"]\n[import]\nfile = "shim.py"\n')
    done = cli("run", manifest, "--vector", vector, "--vector", "base.minimal")
    assert done.returncode == 0, done.stdout
