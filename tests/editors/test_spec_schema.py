import json
import random
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
import regress
from jsonschema import Draft7Validator, Draft202012Validator

from conformance.cli.main import main
from conformance.drafts.changes import AddParameter, RenameParameter, SetSeverity
from conformance.drafts.registry import revision_names
from conformance.editors.schema.builder import build_schema
from conformance.editors.schema.patterns import portable
from conformance.extensions.discovery import get_draft
from conformance.validator.document import Validator
from conformance.vectors.sets import golden_set
from tests.drafts.toy import TOY, revised
from tests.miniatures import objects_in


@cache
def built(draft):
    return build_schema(get_draft(draft))


@cache
def checker(draft):
    return Draft202012Validator(built(draft).schema)


@cache
def documents(draft):
    """Each vector that is JSON text and has a verdict."""
    vectors, found = golden_set(draft), []
    for vector in vectors.vectors.values():
        if vector.file.endswith(".vcon") and vector.valid is not None:
            with suppress(ValueError):
                found.append((vector, json.loads(vectors.data[vector.id].decode("utf-8-sig"), parse_constant=int)))
    return found


def is_wrapped(document):
    return isinstance(document, dict) and not document.keys().isdisjoint(("payload", "ciphertext"))


def patterns_in(value):
    for name, member in value.items() if isinstance(value, dict) else enumerate(value):
        if name == "pattern":
            yield member
        elif name == "patternProperties":
            yield from member
        elif isinstance(member, dict | list):
            yield from patterns_in(member)


@pytest.mark.parametrize("draft", revision_names())
def test_no_valid_vector_is_rejected(draft):
    valid = [(vector.id, document) for vector, document in documents(draft) if vector.valid]
    assert len(valid) > 500
    assert [name for name, document in valid if not checker(draft).is_valid(document)] == []


@pytest.mark.parametrize("draft", revision_names())
def test_each_error_is_caught_or_named_in_the_description(draft):
    schema, partly, unexpressed = built(draft)
    assert all(rule in schema["description"] for rule in (*partly, *unexpressed))
    expressed = get_draft(draft).rules.keys() - {*partly, *unexpressed} - get_draft(draft).withholding_rules
    missed = []
    for vector, document in documents(draft):
        errors = {finding.rule for finding in vector.findings if finding.severity == "error"}
        if is_wrapped(document):
            is_outer = vector.rule and vector.rule.startswith("jws." if "payload" in document else "jwe.")
            errors = {vector.rule} & errors if is_outer and not vector.id.startswith("jws.nested") else set()
        if errors & expressed and "__REDACTED_REF_" not in str(document) and checker(draft).is_valid(document):
            missed.append(vector.id)
    assert missed == []


@pytest.mark.parametrize("draft", ["core-05", "core-04", "0.0.1"])
def test_it_agrees_with_the_validator_on_mutated_documents(draft):
    rng, described, validator = random.Random(draft), get_draft(draft), Validator(draft)
    plain = [document for vector, document in documents(draft) if vector.valid and not is_wrapped(document)]
    donors = {}
    for _, document in documents(draft):
        for owner, value in objects_in(described, document):
            for name in value.keys() & owner.parameters.keys():
                donors.setdefault(name, {})[json.dumps(value[name])[:200]] = value[name]
    _, partly, unexpressed = built(draft)
    rejected = 0
    for _ in range(700):
        document = json.loads(json.dumps(rng.choice(plain)))
        for owner, value in rng.choices(list(objects_in(described, document)), k=2):
            name = rng.choice(list(owner.parameters))
            value[name] = rng.choice([None, {}, "", *list(donors.get(name, {}).values())[:60]])
            if rng.random() < 0.25:
                del value[rng.choice(list(value))]
            value.update(json.loads(json.dumps(value)))
        report = validator.validate(json.dumps(document).encode())
        if not checker(draft).is_valid(document):
            rejected += 1
            assert report.valid is False, document
        elif report.valid is False and "__REDACTED_REF_" not in str(document):
            own = {finding.rule for finding in report.errors if finding.draft == draft}
            assert own <= {*partly, *unexpressed} or document.get(described.critical), (own, document)
    assert 100 < rejected < 600


@pytest.mark.parametrize("draft", revision_names())
def test_it_is_a_schema_whose_patterns_mean_the_same_in_ecmascript(draft):
    Draft202012Validator.check_schema(built(draft).schema)
    strings = {
        member
        for _, document in documents(draft)
        for _, value in objects_in(get_draft(draft), document)
        for member in value.values()
        if isinstance(member, str) and len(member) < 200 and member.isprintable()
    }
    strings |= {f"{text}\n" for text in strings} | {"did:a:b/\u00a0", "\u0662025-03-04T10:30:00Z"}
    for pattern in set(patterns_in(built(draft).schema)):
        ecma, python = regress.Regex(pattern, "u"), re.compile(pattern)
        # Only the dot differs, on a line feed that the alphabet beside it refuses anyway.
        compared = [text for text in strings if ".{1024}" not in pattern or "\n" not in text]
        assert [text for text in compared if bool(ecma.find(text)) != bool(python.search(text))] == [], pattern


def test_portable_patterns():
    assert portable(r"(?i:a-b:)?[\w.]++\d*+\S\..") == r"(?:[Aa]-[Bb]:)?[A-Za-z0-9_.]+[0-9]*[^ \t-\r]\.[^\n]"


@pytest.mark.parametrize(("length", "is_valid"), [(0, True), (1, False), (1025, False), (4098, True), (5001, False)])
def test_the_length_of_a_base64url_body(length, is_valid):
    document = json.loads(golden_set("core-04").data["base.text"])
    document["dialog"][0] |= {"encoding": "base64url", "body": "A" * length}
    assert checker("core-04").is_valid(document) == is_valid


def test_a_file_of_changes_has_a_schema(capsys, tmp_path):
    (tmp_path / "next.toml").write_text(TOY)
    assert main(["spec", "schema", "--draft", str(tmp_path / "next.toml")]) == 0
    schema = Draft202012Validator(json.loads(capsys.readouterr().out))
    document = json.loads(golden_set("core-05").data["base.minimal"]) | {"vcon": "0.6.0", "subject": "Tea"}
    assert schema.is_valid(document | {"parties": [{"language": "en", "department": "Sales", "dept": 1}]})
    for change in (
        {"subject": None},
        {"vcon": "0.5.0"},
        {"parties": [{"language": 1}]},
        {"parties": [{"department": 1}]},
        {"parties": [{"type": "robot"}]},
    ):
        assert not schema.is_valid(document | change), change


def test_a_schema_follows_a_new_type_a_milder_rule_and_a_new_name():
    changes = [
        AddParameter("party.present", "Boolean", optional=True),
        SetSeverity("party.name.type", "warning"),
        RenameParameter("attachment.content_hash", to="digest"),
    ]
    schema = build_schema(revised("core-04", *changes)).schema
    accepts, document = Draft202012Validator(schema).is_valid, json.loads(golden_set("core-04").data["base.text"])
    attachment = {"start": document["created_at"], "party": 0, "dialog": 0, "url": "https://example.com/a"}
    assert accepts(document | {"parties": [{"present": True, "name": 1}]})
    assert not accepts(document | {"parties": [{"present": "yes"}]})
    assert accepts(document | {"attachments": [attachment | {"digest": "sha512-" + "A" * 86}]})
    assert not accepts(document | {"attachments": [attachment | {"content_hash": "sha512-" + "A" * 86}]})


def test_the_command(cli):
    assert json.loads(cli("spec", "schema").stdout) == built("core-04").schema
    assert json.loads(cli("spec", "schema", "--draft", "CORE-05").stdout) == built("core-05").schema
    refused = cli("spec", "schema", "--draft", "CC")
    assert (refused.returncode, refused.stdout) == (2, "")
    assert "is an extension" in refused.stderr


@pytest.mark.shared
def test_it_is_stricter_than_the_working_groups_schema():
    # Unlike jsonschema, it checks dates and URIs without further packages.
    import jsonschema_rs

    theirs = json.loads((Path(__file__).parents[3] / "shared/drafts/core-03/schema.json").read_bytes())
    unsigned = [(vector, document) for vector, document in documents("core-03") if vector.forms == ("unsigned",)]
    unsigned = [(vector, document) for vector, document in unsigned if not is_wrapped(document)]
    counts = {}
    for name, each in (
        ("ours", checker("core-03")),
        ("theirs", Draft7Validator(theirs)),
        ("theirs with formats", jsonschema_rs.Draft7Validator(theirs, validate_formats=True)),
    ):
        rejected = [vector.valid for vector, document in unsigned if not each.is_valid(document)]
        counts[name] = rejected.count(False)
        print(f"{name}: rejects {rejected.count(False)} invalid and {rejected.count(True)} valid vectors")
    print(f"of {sum(not vector.valid for vector, _ in unsigned)} invalid and {sum(v.valid for v, _ in unsigned)} valid")
    assert counts["ours"] > counts["theirs with formats"] >= counts["theirs"] > 0
