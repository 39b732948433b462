import copy
import json
import sys
from pathlib import Path

import pytest

from conformance.editors.checking.check import Sources, check_draft
from conformance.editors.checking.findings import KINDS, fold
from conformance.util.errors import SetupError
from conformance.vectors.sets import golden_set
from tests.editors.small_drafts import EXAMPLE, FORMATS, MARKDOWN, VCON, XML, with_listing

CORE_03 = Path(__file__).parents[3] / "shared" / "drafts" / "core-03"
SCHEMA = {
    "$schema": "http://json-schema.org/draft-07/schema#",
    "type": "object",
    "required": ["uuid", "created_at"],
    "properties": {
        "uuid": {"type": "string", "format": "uuid"},
        "subject": {"type": "string"},
        "analysis": {"items": {"properties": {"vendor": {"type": "string"}}}},
    },
}
CDDL = (
    "vcon = { uuid: tstr, created_at: tstr, ? subject: tstr .size (0..3), ? (amended: {* tstr => any}), * tstr => any }"
)
FOLDED = "== NOTE: '{}' line wrapping per RFC 8792 ==\n\n"


@pytest.fixture
def check(write):
    write("drafts/example.json", EXAMPLE)

    def run(text=MARKDOWN, name="draft.md", schema=None, cddl=None, folder=None):
        files = schema and write("s.json", json.dumps(schema)), cddl and write("g.cddl", cddl)
        return check_draft(Sources(write(f"drafts/{name}", text.encode()), *files, folder))

    return run


def findings(result):
    return [each.finding for each in fold(result.found)]


def causes(result, *kinds):
    return {(each.kind, each.section, each.rule) for each in findings(result) if each.kind.startswith(kinds)}


def errors(result):
    return [(each.kind, each.section) for each in findings(result) if each.severity == "error"]


@pytest.mark.parametrize("name", FORMATS)
def test_the_example_is_found_in_each_format(check, name):
    result = check(FORMATS[name], name)
    assert [(each.place, each.verdicts) for each in result.examples] == [("A", {"prose": "passes"})]
    assert not causes(result, "example")


@pytest.mark.parametrize("name", FORMATS)
def test_a_finding_has_its_line_in_each_format(check, write, name):
    write("drafts/example.json", EXAMPLE.replace('"+15550100"', "15550100"))
    [finding] = [each for each in findings(check(FORMATS[name].replace('"+15550100"', "15550100"), name)) if each.rule]
    assert "15550100" in Path(finding.file).read_text().split("\n")[finding.line - 1]


@pytest.mark.parametrize(
    ("listing", "kind", "expected"),
    [
        (FOLDED.format("\\") + EXAMPLE.replace("created_at", "crea\\\n    ted_at"), "example", []),
        (FOLDED.format("\\\\") + EXAMPLE.replace("created_at", "crea\\\n  \\ted_at"), "example", []),
        (EXAMPLE.replace("-bc92ac6830cd", "..."), "example", []),
        (EXAMPLE.replace('"vcon": "0.4.0"', "..."), "elided", []),
        ('{"payload": "eyJ...", "signatures": []}', "elided", []),
        ('{"type": "text", "parties": [0], "duration": "1"}', "fragment", [("example.prose", "4.3.3")]),
        ('"parties": [{"name": "A"}],', "fragment", []),
        (EXAMPLE.replace('"0.4.0",', '"0.4.0"'), "broken", [("example.broken", "")]),
        (EXAMPLE.replace("created_at", "updated_at"), "example", [("example.prose", "4.1.5")]),
    ],
)
def test_fragments_and_elisions_are_told_from_faults(check, listing, kind, expected):
    result = check(with_listing(listing))
    assert ([each.kind for each in result.examples], errors(result)) == ([kind], expected)


def test_example_files_are_folded_by_cause_and_put_to_the_printed_schema(check, write):
    for name in "ab":
        file = write(f"examples/{name}.vcon", json.dumps(VCON | {"subject": 1}))
    result = check(with_listing(json.dumps(SCHEMA)), folder=file.parent)
    assert errors(result) == [("example.prose", "4.1.7"), ("example.schema", "4.1.7")]
    assert {len(each.examples) for each in findings(result) if each.severity == "error"} == {2}


def test_a_repeated_header_is_an_error_in_an_example(check):
    golden = golden_set("core-04")
    vector = next(each for each in golden.vectors.values() if each.rule == "jws.header.repeated")
    assert errors(check(with_listing(golden.data[vector.id].decode()))) == [("example.prose", "5.2.2")]


@pytest.mark.parametrize("target", ["../outside.json", "link.json", "absent.json"])
def test_an_include_stays_in_the_folder(check, write, tmp_path, target):
    (tmp_path / "drafts/link.json").symlink_to(write("outside.json", EXAMPLE))
    result = check(MARKDOWN.replace("example.json", target))
    assert (errors(result), result.examples) == ([("text.include", "")], [])


def test_a_schema_is_not_blamed_for_formats_or_other_forms(check):
    result = check(schema=SCHEMA)
    assert errors(result) == []
    assert {each.kind for each in findings(result) if "uuid.syntax" in each.names} == {"schema.depends"}
    assert not [each for each in result.found if each.finding.rule.startswith(("jws.", "jwe.", "hash.sha512"))]


def test_a_loose_schema_is_folded_and_not_blamed_for_what_no_schema_can_say(check):
    looser = [each for each in findings(check(schema=SCHEMA)) if each.kind == "schema.looser"]
    [forbidden] = [each for each in looser if "dialog.parties.forbidden" in each.names]
    assert len(forbidden.names) > 15 and all(name.endswith(".forbidden") for name in forbidden.names)
    assert not [name for each in looser for name in (each.rule, *each.names) if name.endswith((".range", ".target"))]


def test_a_format_that_is_stricter_than_the_prose(check):
    schema = copy.deepcopy(SCHEMA)
    schema["properties"]["parties"] = {"items": {"properties": {"uuid": {"format": "uuid"}}}}
    assert causes(check(schema=schema), "schema.format") == {("schema.format", "4.2.10", "")}


def test_one_constraint_gives_one_finding(check):
    looser, stricter = copy.deepcopy(SCHEMA), copy.deepcopy(SCHEMA)
    looser["properties"]["analysis"]["items"]["properties"]["vendor"]["type"] = [
        "string",
        "null",
        "number",
        "object",
        "array",
    ]
    stricter["required"].append("subject")
    before = causes(check(schema=SCHEMA), "schema")
    assert causes(check(schema=looser), "schema") - before == {("schema.looser", "4.5.6", "analysis.vendor.type")}
    assert causes(check(schema=stricter), "schema") - before == {("schema.stricter", "4.1.7", "")}


def test_a_finding_starts_with_its_smallest_vector(check):
    data = golden_set("core-04").data
    [finding] = [each for each in findings(check(schema=SCHEMA)) if each.rule == "vcon.parties.type"]
    assert len(data[finding.vectors[0]]) == min(len(data[name]) for name in finding.vectors)


def test_a_printed_schema_that_has_drifted(check):
    assert not causes(check(with_listing(json.dumps(SCHEMA)), schema=SCHEMA), "schema.copy")
    assert causes(check(with_listing(json.dumps(SCHEMA | {"required": []})), schema=SCHEMA), "schema.copy")


def test_a_reference_to_another_document_is_not_followed(check, write):
    with pytest.raises(SetupError, match="never fetched"):
        check(schema={"$ref": write("other.json", "{}").as_uri()})


def test_cddl(check):
    result = check(cddl=CDDL)
    assert errors(result) == [("cddl.stricter", "4.1.7")]
    kinds = {name: each.kind for each in findings(result) for name in each.names}
    assert (kinds["dialog.parties.forbidden"], kinds["vcon.amended.type"]) == ("cddl.looser", "cddl.depends")


def test_a_socket_without_a_plug_is_no_reason_to_refuse(check):
    cddl = "vcon = { ? dialog: [* d], * tstr => any }\nd = { (t // $$more), * tstr => any }\nt = (type: tstr)"
    assert errors(check(cddl=cddl)) == []


def test_cddl_that_cannot_be_run(check, monkeypatch):
    with pytest.raises(SetupError, match="cannot read the grammar"):
        check(cddl="vcon = { uuid: ")
    monkeypatch.setitem(sys.modules, "cddl_verifier", None)
    with pytest.raises(SetupError, match=r"vcon-conformance\[cddl\]"):
        check(cddl=CDDL)
    assert causes(check(with_listing(CDDL).replace("# Examples", "# CDDL")), "cddl") == {("cddl.unread", "", "")}


def test_the_command(cli, write):
    assert cli("spec", "check", write("good.md", with_listing(EXAMPLE))).returncode == 0
    bad = write("bad.md", with_listing(EXAMPLE.replace("created_at", "\\u001b[31m")))
    text, as_json = cli("spec", "check", bad), cli("spec", "check", bad, "--format", "json", "--draft", "CORE-03")
    assert (text.returncode, as_json.returncode, json.loads(as_json.stdout)["draft"]) == (1, 1, "core-03")
    assert "§4.1.5" in text.stdout
    assert "\x1b" not in text.stdout


def test_a_contested_rule_says_so(cli, write):
    draft = write("draft.md", with_listing(EXAMPLE.replace("created_at", "updated_at")))
    old, new = (cli("spec", "check", draft, "--draft", name, "--verbose").stdout for name in ("core-03", "core-04"))
    assert "contested: No `created_at`. The text demands it" in old and "1 error (1 contested)" in old
    assert "created_at must be present" in new and "contested:" not in new


def test_examples_in_a_linked_folder_are_judged_and_the_rest_is_named(cli, write, tmp_path):
    write("examples/good.vcon", EXAMPLE)
    write("examples/saved.txt", EXAMPLE)
    (tmp_path / "examples/more").symlink_to(write("elsewhere/bad.vcon", json.dumps(VCON | {"subject": 1})).parent)
    done = cli("spec", "check", write("draft.md", with_listing(EXAMPLE)), "--examples", "examples", "--format", "json")
    report = json.loads(done.stdout)
    assert done.returncode == 1
    assert {each["place"]: each["verdicts"]["prose"] for each in report["examples"]} == {
        "A": "passes",
        "examples/good.vcon": "passes",
        "examples/more/bad.vcon": "fails",
    }
    assert [each["kind"] for each in report["findings"] if "examples/saved.txt" in each["message"]] == [
        "example.unread"
    ]


def test_a_folder_without_an_example_is_refused(cli, write):
    write("examples/summary.json", '{"format": "vcon-conformance-summary", "version": 1}')
    done = cli("spec", "check", write("draft.md", with_listing(EXAMPLE)), "--examples", "examples")
    assert (done.returncode, done.stdout) == (2, "") and "no vCon was found in examples" in done.stderr


def test_what_a_schema_was_not_applied_to_is_named(cli, write):
    write("marked.vcon", EXAMPLE.encode("utf-8-sig"))
    text = with_listing(json.dumps(SCHEMA)) + f"\n# Supplement\n\n~~~\n{json.dumps(SCHEMA)}\n~~~\n"
    report = json.loads(
        cli("spec", "check", write("a.md", text), "--examples", "marked.vcon", "--format", "json").stdout
    )
    assert report["examples"][0]["verdicts"].get("schema") == "no verdict"
    assert ["B:" in each["message"] for each in report["findings"] if each["kind"] == "schema.unread"] == [True]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("draft.md", MARKDOWN.replace("example.json", "outer.md")),
        (
            "draft.xml",
            XML.replace("]>\n<rfc", '<!ENTITY in SYSTEM "inner.txt">]>\n<rfc').replace("It is loud.", "&in;"),
        ),
    ],
    ids=["within an include", "entity"],
)
def test_an_include_that_is_not_followed_is_an_error(cli, write, name, text):
    write("example.json", EXAMPLE)
    write("outer.md", "{::include inner.txt}\n")
    done = cli("spec", "check", write(name, text.encode()))
    assert done.returncode == 1 and "inner.txt is included but was not read" in done.stdout


def test_an_entity_among_the_references_is_no_include(check):
    text = XML.replace("]>\n<rfc", '<!ENTITY RFC2119 SYSTEM "reference.xml">]>\n<rfc')
    assert errors(check(text.replace("<back>", "<back><references>&RFC2119;</references>"), "draft.xml")) == []


def test_a_drafts_words_stay_text(cli, write):
    text = with_listing(EXAMPLE).replace("# Examples", '# ::error::Examples ##\\[error]\n{: numbered="false"}')
    for format in ("text", "json"):
        output = cli("spec", "check", write("draft.md", text), "--format", format, "--verbose").stdout
        assert "error]" in output and "##[" not in output
        assert not [line for line in output.splitlines() if line.lstrip().startswith("::")]


def test_a_fault_is_said_once(check):
    dates = {"created_at": "2025-03-04T10:30:00.000Z", "updated_at": "2025-03-05T10:30:00.000Z"}
    found = findings(check(with_listing(json.dumps(VCON | dates))))
    assert [each.message.count("the fraction is zero") for each in found if each.rule == "date.zero-fraction"] == [1]


@pytest.mark.shared
def test_the_known_faults_of_core_03():
    result = check_draft(Sources(CORE_03 / "draft.txt"))
    assert {(each.kind, each.pointer): each.examples for each in findings(result) if each.severity == "error"} == {
        ("example.prose", "/created_at"): ("A.1", "A.4", "A.5", "A.6", "A.8", "A.9"),
        ("example.schema", "/created_at"): ("A.1", "A.4", "A.5", "A.8", "A.9"),
        ("example.schema", "/redacted/type"): ("A.2", "A.3"),
        ("example.prose", "/signatures/0/header/x5c"): ("A.6",),
        ("example.prose", "/unprotected/enc"): ("A.7",),
        ("iana.missing", ""): (),
    }
    names = {kind: {n for each in findings(result) if each.kind == kind for n in each.names} for kind in KINDS}
    assert names["iana.missing"] == {"party.did", "party_history.button"}
    assert names["schema.looser"] >= {"hash.algorithm", "hash.digest", "url.https"}
    assert len(causes(result, "schema.looser")) == 5 and not causes(result, "text.changed", "text.edit", "text.prose")
    assert {each.kind for each in findings(result)} >= {"schema.forms", "schema.should", "schema.depends"}


@pytest.mark.shared
@pytest.mark.parametrize(
    ("required", "expected"),
    [
        (["type"], ("schema.looser", "4.5.6", "analysis.vendor.required")),
        (["type", "vendor", "product"], ("schema.stricter", "4.5.7", "")),
    ],
)
def test_one_constraint_of_the_real_schema(write, required, expected):
    schema = json.loads((CORE_03 / "schema.json").read_text())
    schema["definitions"]["Analysis"]["required"] = required
    before, after = (
        causes(check_draft(Sources(CORE_03 / "draft.txt", file)), "schema")
        for file in (CORE_03 / "schema.json", write("s.json", json.dumps(schema)))
    )
    assert before ^ after == {expected}
