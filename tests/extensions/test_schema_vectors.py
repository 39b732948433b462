"""The vectors that come from a data file's schemas, and asking whether a library keeps its data."""

import json

import jsonschema
import pytest

from conformance.extensions.discovery import get_draft
from conformance.reports.roles import role_lines
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from conformance.util.errors import SetupError
from conformance.vectors.from_schemas import samples
from conformance.vectors.sets import golden_set, load_set
from tests.extensions.conftest import ATTACHED, HEAD
from tests.miniatures import driven, target
from tests.packaging.manual import ROOT

DOCUMENTED = {file.name: file.read_text("utf-8") for file in (ROOT / "docs/examples/feedback").iterdir()}
DRAWN = {}


@pytest.fixture
def feedback(added, monkeypatch):
    """The extension of the docs. The tests share what is drawn for it."""
    draw = samples.drawn
    monkeypatch.setattr(samples, "drawn", lambda *asked: DRAWN.get("all") or DRAWN.setdefault("all", draw(*asked)))
    text = DOCUMENTED["extension.toml"].replace("schema.json", "poll.json")
    return added(DOCUMENTED["schema.json"].encode(), text, "feedback-00")


def test_another_validator_agrees_with_each_label(feedback):
    made, schemas = golden_set(feedback), json.loads(DOCUMENTED["schema.json"])["$defs"]
    for name, vector in made.vectors.items():
        document = json.loads(made.data[name])
        data = [("answers", each["body"]) for each in document["attachments"] if each["purpose"] == "feedback"]
        data += [("party", each) for each in document["parties"]]
        faults = [
            error for part, value in data for error in jsonschema.Draft202012Validator(schemas[part]).iter_errors(value)
        ]
        # That validator checks no format.
        assert len(faults) == (not vector.valid and vector.rule != "feedback.answers.asked_at.syntax"), name
        assert name.startswith("generated.") and vector.optional
        assert vector.valid or made.vectors[vector.twin].expect == "accept"
    broken = {vector.rule.removeprefix("feedback.") for vector in made.vectors.values() if vector.rule}
    assert broken == {
        *("answers.score.required", "answers.score.type", "answers.score.range"),
        *("answers.asked_at.type", "answers.asked_at.syntax", "party.language.type", "party.language.syntax"),
    }


def test_another_process_makes_the_same_vectors(feedback, cli, tmp_path):
    arguments = ("--extension", "feedback-00/extension.toml", "--draft", "feedback")
    assert cli("vectors", "export", "out", *arguments).returncode == 0
    exported, made = load_set(tmp_path / "out/feedback-00"), golden_set(feedback)
    assert (exported.vectors, dict(exported.data)) == (made.vectors, dict(made.data))


def test_a_schema_that_allows_nothing_is_named(added, monkeypatch):
    monkeypatch.setattr(samples, "drawn", lambda schemas, count: [[] for _ in schemas])
    with pytest.raises(SetupError, match=r"no vector can be made for poll\.body.*examples"):
        golden_set(added({"required": ["a"]}, HEAD + ATTACHED))


def asked(draft, change, core=None):
    """The view of a library that claims only core, and makes this change to whatever it saves."""

    def roundtrip(data):
        change(document := json.loads(data))
        return json.dumps(document).encode()

    def append(data, addition):
        document = json.loads(roundtrip(data))
        document["analysis"].append({"type": "summary", "vendor": "Example", "dialog": [0]})
        return json.dumps(document).encode()

    run = driven(Plan([target(core or draft.core.name, roundtrip=roundtrip, append=append)], [draft.name]))
    return views_of([run])[0]


def lose_languages(document):
    for party in document["parties"]:
        party.pop("language", None)


def lose_scores(document):
    for each in document["attachments"]:
        if each["purpose"] == "feedback":
            del each["body"]["score"]


def lose_attachments(document):
    document["attachments"] = [each for each in document["attachments"] if each["purpose"] != "feedback"]


def refuse_the_token(document):
    if "extensions" in document:
        raise ValueError("unknown extension")


@pytest.mark.parametrize(
    ("change", "severity"),
    [
        (lambda document: None, None),
        (lose_languages, "warning"),
        (lose_scores, "error"),
        (lose_attachments, "error"),
        (lambda document: document.pop("extensions", None), "error"),
        (refuse_the_token, "error"),
    ],
)
def test_a_loss_weighs_what_it_does_in_core(feedback, change, severity):
    view = asked(feedback, change)
    assert {gap.severity for gap in view.gaps} == ({severity} if severity else set())
    assert {each.operation for each in view.results if each.faults} == ({"roundtrip", "append"} if severity else set())
    assert not view.has_earned()
    assert ("does not keep" if severity else "keeps its data") in next(role_lines(view))


def test_a_library_of_another_revision_is_asked_and_bound_to_nothing(feedback):
    assert {gap.severity for gap in asked(feedback, lose_scores, "0.0.2").gaps} == {"warning"}


def skip_new_events(document):
    document["events"] = [each for each in document["events"] if each["type"] == "join"]


def refuse_new_events(document):
    if len(document["events"]) > 1:
        raise ValueError("unknown type of event")


@pytest.mark.parametrize("change", [skip_new_events, refuse_new_events])
def test_a_type_that_core_does_not_have_binds_nobody(change):
    view = asked(get_draft("tool-invocation-00"), change)
    assert {gap.severity for gap in view.gaps} == {"warning"}
    assert not [each for each in view.results if each.outcome and "critical" in each.vector]


@pytest.mark.field
def test_the_docs_lead_from_a_schema_to_a_run_against_vcon_lib(cli, write):
    for name, text in DOCUMENTED.items():
        write(f"feedback/{name}", text)
    options = "--extension", "feedback", "--draft", "feedback-00"
    exported = cli("vectors", "export", "made", *options)
    validated = cli("validate", "made/feedback-00/generated/feedback.answers.score.range.vcon", *options[:2])
    ran = cli("run", "vcon-lib", *options, "--out", "out")
    assert (exported.returncode, validated.returncode, ran.returncode) == (0, 1, 0)
    assert "/attachments/1/body/score" in validated.stdout
    assert "feedback-00: not claimed; keeps its data in roundtrip and append" in ran.stdout
