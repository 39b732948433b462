"""An extension that is a data file: reading it, and the findings that its schemas give."""

import json
import subprocess
import sys

import pytest

from conformance.extensions import read_extension
from conformance.extensions.built_in import FILES
from conformance.extensions.discovery import add_folders, extensions_named, get_draft
from conformance.migration.api import migrate
from conformance.util.errors import SetupError
from conformance.validator.document import Validator
from conformance.vectors.sets import golden_set
from tests.extensions.conftest import ATTACHED, HEAD
from vectors.source.revision_tables import EXTENSION_TABLES, tables

SCORE = {"type": "object", "required": ["score"], "properties": {"score": {"type": "integer", "maximum": 5}}}


def golden(draft, name):
    return json.loads(golden_set(draft).data[name])


def holding(body, token="poll"):
    document = golden("lawful-basis-02", "lb.plain")
    document["attachments"][0] |= {"purpose": token, "body": body}
    return document | {"extensions": [token]}


def findings(document, draft=None):
    found = Validator(draft).validate(json.dumps(document).encode()).findings
    return {(each.rule, each.severity, each.pointer.removeprefix("/attachments/0/body")) for each in found}


def members(**schemas):
    return {"properties": schemas}


TREE = {"$defs": {"node": members(size={"type": "integer"}, parts={"items": {"$ref": "#/$defs/node"}})}}
SHAPES = {"oneOf": [members(kind={"const": "dot"}), members(kind={"const": "line"}) | {"required": ["to"]}]}
OLD = {"$schema": "http://json-schema.org/draft-07/schema#", "definitions": {"a": {"type": "string"}}}


@pytest.mark.parametrize(
    ("schema", "body", "rule", "pointer"),
    [
        (SCORE, {}, "body.score.required", "/score"),
        (SCORE, {"score": 6}, "body.score.range", "/score"),
        (SCORE, {"score": "5"}, "body.score.type", "/score"),
        (SCORE, [], "body.object", ""),
        ({"allOf": [{}, {"allOf": [SCORE]}]}, {"score": 6}, "body.score.range", "/score"),
        (SCORE | {"additionalProperties": False}, {"score": 1, "a/b": 1}, "body.closed", "/a~1b"),
        (members(**{"Odd name": False}), {"Odd name": 1}, "body.odd_name.forbidden", "/Odd name"),
        (members(at={"format": "date-time"}), {"at": "noon"}, "body.at.syntax", "/at"),
        (members(who={"items": {"x-index": "parties"}}), {"who": [1, 2]}, "body.who.range", "/who/1"),
        (members(text={"maxLength": 1}), {"text": "\ud800 and more"}, "body.text.length", "/text"),
        ({"dependentRequired": {"a": ["b"]}}, {"a": 1}, "body.b.required", "/b"),
        ({"type": "array", "items": SCORE}, [{"score": 1}, {}], "body.score.required", "/1/score"),
        (
            TREE | {"$ref": "#/$defs/node"},
            {"parts": [{"parts": [{"size": ""}]}]},
            "node.size.type",
            "/parts/0/parts/0/size",
        ),
        ({"unevaluatedProperties": {"type": "string"}}, {"a": 1}, "body.closed", "/a"),
        (SHAPES, {"kind": "line"}, "body.to.required", "/to"),
        (SHAPES, {"kind": "circle"}, "body.shape", ""),
        (members(a={"$ref": "other.json#top"}), {"a": {}}, "top.score.required", "/a/score"),
        (
            {"$id": "https://a.invalid/poll.json"} | members(a={"$ref": "https://a.invalid/other.json#top"}),
            {"a": 1},
            "body.a.type",
            "/a",
        ),
        (
            OLD | members(a={"$ref": "#/definitions/a", "maxLength": 0}, b=False),
            {"a": "a", "b": 1},
            "body.b.forbidden",
            "/b",
        ),
    ],
)
def test_a_fault_has_its_rule_and_its_pointer(added, schema, body, rule, pointer):
    added(schema, other={"$defs": {"top": SCORE | {"$anchor": "top"}}})
    assert {each for each in findings(holding(body)) if each[0].startswith("poll.")} == {
        (f"poll.{rule}", "error", pointer)
    }


def test_weights_and_sections_come_from_the_schema(added):
    draft = added(
        {"x-section": "4", "allOf": [SCORE, {"x-severity": "warning", "x-section": "4.1", "required": ["why"]}]}
    )
    assert findings(holding({"score": 1})) == {("poll.body.why.recommended", "warning", "/why")}
    assert [draft.rules[f"poll.body.{each}"].section for each in ("score.range", "why.recommended")] == ["4", "4.1"]
    unlisted = holding({"why": 1}) | {"extensions": ["other"]}
    assert findings(unlisted) == {
        ("poll.body.score.required", "warning", "/score"),
        ("poll.token.listed", "warning", "/extensions"),
    }


def test_sessions_and_events_hold_data_on_core_05(added):
    data = '[[data]]\non = "session"\nparameters = "poll.json"\n'
    data += '[[data]]\non = "Event"\ntype = "vote"\nparameters = "poll.json"\nbody = "poll.json"'
    added(SCORE, b"\xef\xbb\xbf" + (HEAD.replace("core-04", "Core-05") + data).replace("\n", "\r\n").encode())
    document = golden("tool-invocation-00", "tool.plain") | {"extensions": ["poll"]}
    document["sessions"][0]["score"] = 5
    document["events"][0] |= {"type": "vote", "score": 5, "encoding": "json", "body": {"score": 5}}
    assert findings(document) == set()
    document["sessions"][0]["score"] = document["events"][0]["score"] = 6
    assert findings(document) == {(f"poll.{on}.score.range", "error", f"/{on}s/0/score") for on in ("session", "event")}
    del document["extensions"]
    assert ("event.type.enum", "error", "/events/0/type") in findings(document)


def test_a_closed_schema_lets_cores_parameters_pass(added):
    added(SCORE | {"additionalProperties": False}, HEAD + '[[data]]\non = "party"\nparameters = "poll.json"')
    document = holding({})
    document["parties"][0]["score"] = 5
    assert findings(document) == set()
    document["parties"][0]["scale"] = 5
    assert findings(document) == {("poll.party.closed", "error", "/parties/0/scale")}


def test_one_revision_judges_a_document(added):
    document = golden("lawful-basis-02", "lb.body.expiration.absent")

    def judges(draft=None):
        return [each.draft for each in Validator(draft).validate(json.dumps(document).encode()).findings]

    assert (judges(), judges("lawful-basis-00")) == (["lawful-basis-02"], ["lawful-basis-00"])
    text = (HEAD + ATTACHED).replace('"poll"', '"lawful_basis"')
    added(SCORE, text.replace("poll-00", "lawful-basis-09").replace("core-04", "core-05"), "lawful-basis-09")
    assert judges() == ["lawful-basis-02"]
    assert [each.name for each in extensions_named(["lawful_basis"], get_draft("core-05"))] == ["lawful-basis-09"]
    added(SCORE, text.replace("poll-00", "lawful-basis-03"), "lawful-basis-03")
    assert (judges(), judges("lawful-basis-02")) == (["lawful-basis-03"], ["lawful-basis-02"])
    assert get_draft("lawful_basis").name == "lawful-basis-03"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format_version = 1", "", "format_version is missing"),
        ("format_version = 1", "format_version = 2", "needs a later release"),
        ("token =", "tokn =", "did you mean token"),
        ('"poll-00"', "poll", "this is not TOML"),
        ('"poll-00"', '"a b"', "is no name"),
        ('"poll-00"', '"cc-02"', "two extensions have the name cc-02"),
        ("base =", 'prefix = "lb"\nbase =', "two extensions have the name lb"),
        ("core-04", "0.0.1", "base takes the revision of core that it extends: core-05, core-04"),
        ("[[data]]", "[data]", "each headed [[data]]"),
        ('"attachment"', '"attachments"', "did you mean attachment"),
        ('"attachment"', '"event"', "core-04 has no such object"),
        ('"attachment"', '"analysis"', "purpose does not mark any analysis; write type"),
        ('purpose = "poll"', "", "say which have it with purpose"),
        ('purpose = "poll"', "purpose = 1", "data 1: purpose takes a string, or a list"),
        ('body = "poll.json"', "", "it has no schema"),
        ('"poll.json"', '"pol.json"', "names no file"),
        ('"poll.json"', '"poll.json#/propertys"', "did you mean properties"),
        (ATTACHED, ATTACHED * 2, "data 2: an earlier"),
        (ATTACHED, ATTACHED + '[milder]\n"poll.body.scor.type" = "note"', "did you mean poll.body.score.type"),
        ("base =", 'vectors = "none"\nbase =', "vectors names no folder"),
    ],
)
def test_a_mistake_in_the_file_is_named(added, old, new, message):
    with pytest.raises(SetupError) as raised:
        added(SCORE, (HEAD + ATTACHED).replace(old, new))
    assert message in str(raised.value)


DOUBLING = {str(n): members(a={"$ref": f"#/$defs/{n + 1}"}, b={"$ref": f"#/$defs/{n + 1}"}) for n in range(14)}


@pytest.mark.parametrize(
    ("schema", "message"),
    [
        (b'{\n"type": object}', "(line 2)"),
        (
            members(a={"type": "text"}),
            "poll.json#/properties/a/type: this is not JSON Schema: type takes object, array",
        ),
        (members(a={"street": {"type": "string"}}), '"street" is no keyword; a member belongs under "properties"'),
        ({"$defs": {"a": SCORE}}, 'only definitions; name one, as in "poll.json#/$defs/a"'),
        (members(a={"required": True}), "#/properties/a/required"),
        (members(a={"pattern": "("}), "poll.json"),
        ({"requried": ["a"]}, "did you mean required"),
        (members(a={"format": "datetime"}), "did you mean date-time"),
        ({"$schema": "https://schemas.invalid/own"}, "names no dialect"),
        ({"$ref": "https://schemas.invalid/a.json"}, "nothing is ever fetched"),
        ({"$ref": "#/$defs/a"}, "points at no schema"),
        ({"allOf": [{"$ref": "#"}]}, "leads back to itself"),
        ({"$ref": "#/$defs/0", "$defs": DOUBLING | {"14": {}}}, "at most 10,000 subschemas"),
        ({"x-severity": "must"}, "x-severity takes"),
        (members(a={"x-index": "party"}), "x-index takes one of attachments, dialog, parties"),
        ({"type": "string"}, "describes an object or an array"),
    ],
)
def test_a_mistake_in_the_schema_is_named(added, schema, message):
    with pytest.raises(SetupError) as raised:
        added(schema)
    assert message in str(raised.value) and "extension.toml" in str(raised.value)


def test_a_schema_with_only_cores_names_marks_nothing(added):
    with pytest.raises(SetupError, match="adds no parameter to vcon"):
        added(members(parties={"items": SCORE}), HEAD + '[[data]]\non = "vcon"\nparameters = "poll.json"')


def test_a_schema_is_not_taken_for_the_file(added, write):
    with pytest.raises(SetupError, match=r"name the extension's \.toml file"):
        add_folders([str(write("poll.json", "{}"))])


def test_the_built_in_files_are_what_their_tables_say():
    assert json.loads(EXTENSION_TABLES.read_bytes()) == json.loads(tables(EXTENSION_TABLES)), (
        "run python -m vectors.source"
    )
    for file in FILES.glob("*.toml"):
        assert dict(read_extension(file).rules) == dict(get_draft(file.stem).rules)


def test_a_document_without_their_data_loads_nothing_for_the_built_in_files():
    document = golden("lawful-basis-02", "lb.base")
    document["parties"][0]["meta"] = {"party_type": 1}
    program = "import sys, conformance; conformance.validate(sys.stdin.buffer.read()); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], input=json.dumps(document), capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "conformance.extensions.built_in" in loaded
    assert not loaded & {"tomllib", "jsonschema_rs", "conformance.extensions.schemas.joining"}


def test_a_migration_leaves_an_extensions_type_alone():
    document = golden("mcp-session-00", "mcp.base")
    document["dialog"][1]["mediatype"] = "text/plain"
    migrated = migrate(json.dumps(document | {"vcon": "0.3.0"}).encode())
    assert json.loads(migrated.document)["dialog"] == document["dialog"]
