"""`spec check` in a draft's repository: its terminal output, SARIF, a baseline and an earlier commit."""

import json
import re
from pathlib import Path

import pytest

from tests.editors.small_drafts import VCON, fenced, listed, manuscript

NAME = "draft-ietf-vcon-vcon-core-04"
FAULTY = "# First example\n" + fenced(VCON | {"subject": 1})
OTHER = "# Second example\n" + fenced(VCON | {"subject": 2, "parties": [{"name": "A", "language": 3}]})
PARTY = '# Party Object\n\n* name: "String" (optional)\n* dept: "String" (optional)\n\n'
SCHEMA = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "A", "description": "B"}
NEW_LINE = '# Party Object\n\n* language: "String" (optional)\n\n'
SHORT = """\
draft.md, checked as core-04-edited
2 of 2 examples judged, 2 with errors; 1 parameter line
judged with these edits: add party.language

error   expected a string, found 1
        draft.md:21 and 1 more place, §4.1.7, vcon.subject.type
error   expected a string, found 3
        draft.md:34, §4.2, party.language.type
warning say how the name was checked; write "none" if it was not
        draft.md:32, §4.2.7, party.validation.recommended
note    the text is an excerpt (what it lacks of core-04 is taken to be
        unchanged)
        draft.md:1, text.prose

2 errors, 1 warning, 2 notes
"""


def test_the_short_output(spec, write):
    write("draft.md", manuscript(NAME, NEW_LINE + FAULTY + OTHER).encode())
    assert spec("check", "draft.md").out == SHORT
    assert spec("check", "draft.md", "--quiet").out == SHORT.splitlines(keepends=True)[-1]


@pytest.mark.parametrize("width", [40, 80, 200])
def test_many_findings_fit_the_screen_worst_first(spec, write, monkeypatch, width):
    broken = "".join(f"# Example {'with a long title ' * 9}{number}\n{fenced('{oops}')}" for number in range(60))
    write("draft.md", manuscript(NAME, OTHER + broken).encode())
    monkeypatch.setenv("COLUMNS", str(width))
    short, verbose = (spec("check", "draft.md", *options).out.splitlines() for options in ((), ("--verbose",)))
    assert 70 < len(short) <= 80 and max(map(len, short)) <= width and "--verbose" in "".join(short)
    assert not any(line.startswith("warning") for line in short)
    assert sum(line.startswith("error") for line in verbose) == 61 and any(
        line.startswith("warning") for line in verbose
    )


def test_a_baseline_survives_moved_lines_and_renumbered_sections(spec, checked, write):
    assert checked(manuscript(NAME, FAULTY), "--write-baseline", "known.json")["status"] == 0
    moved = checked(manuscript(NAME, f"# Preface\n\nWords.\n\n{FAULTY}"), "--baseline", "known.json")
    assert (moved["status"], moved["findings"], moved["fixed"]) == (0, [], 0)
    spread = checked(manuscript(NAME, OTHER + FAULTY), "--baseline", "known.json")
    assert (spread["status"], [each["examples"] for each in spread["findings"] if each["severity"] == "error"]) == (
        1,
        [["1"]],
    )
    twice = checked(manuscript(NAME, FAULTY + fenced(VCON | {"subject": 1})), "--baseline", "known.json")
    assert (twice["status"], listed(twice, "example")) == (1, ["vcon.subject.type"])
    assert checked(manuscript(NAME, "# Example\n" + fenced(VCON)), "--baseline", "known.json")["fixed"] == 1


def test_a_baseline_keeps_its_reasons_and_replaces_no_other_file(spec, checked):
    checked(manuscript(NAME, FAULTY), "--write-baseline", "known.json")
    file = Path("known.json")
    file.write_bytes(file.read_text().replace('"reason": ""', '"reason": "agreed"', 1).encode("utf-8-sig"))
    checked(manuscript(NAME, OTHER + FAULTY), "--write-baseline", "known.json")
    assert file.read_text().count("agreed") == 1
    for options in (("--write-baseline", "draft.md"), ("--baseline", "draft.md"), ("--baseline", "absent.json")):
        assert spec("check", "draft.md", *options).status == 2
    assert Path("draft.md").read_text() == manuscript(NAME, OTHER + FAULTY)


def test_sarif_has_each_place_and_waives_what_is_known(spec, checked, write):
    checked(manuscript(NAME, FAULTY), "--write-baseline", "known.json")
    lines = write("draft.md", manuscript(NAME, OTHER + FAULTY).encode()).read_text().split("\n")
    done = spec("check", "draft.md", "--baseline", "known.json", "--format", "sarif")
    [run], places = json.loads(done.out)["runs"], {}
    for result in run["results"]:
        place = result["locations"][0]["physicalLocation"]
        places[place["artifactLocation"]["uri"], lines[place["region"]["startLine"] - 1].strip()] = result["level"]
    assert done.status == 1 and places.items() >= {
        (("draft.md", '"subject": 2'), "error"),
        (("draft.md", '"subject": 1'), "note"),
    }
    assert {result["ruleId"] for result in run["results"]} == {rule["id"] for rule in run["tool"]["driver"]["rules"]}


def test_only_what_is_new_since_a_commit(spec, checked, write, tmp_path, git):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    text = manuscript(NAME, FAULTY + "# Included example\n" + fenced("{::include call.pp}"))
    write("text/draft.md", text.encode())
    write("text/call.pp", json.dumps(VCON))
    write("samples/old.vcon", json.dumps(VCON | {"updated_at": 1}))
    assert "needs a git repository" in spec("check", "text/draft.md", "--since", "HEAD").err
    git("init")
    git("add", ".")
    git("commit", "-m", "Begin")
    options = "--since", "HEAD", "--examples", "samples"
    assert checked(text.replace("# First", "# Preface\n\n# First"), *options, name="text/draft.md")["findings"] == []

    write("text/call.pp", json.dumps(VCON | {"subject": 1}))
    before = files()
    report = json.loads(spec("check", "text/draft.md", *options, "--format", "json").out)
    assert [Path(each["file"]).name for each in report["findings"]] == ["call.pp"] and files() == before
    assert checked(text, *options, name="text/renamed.md")["known"] == []
    for commit in ("nowhere", "--all", ""):
        done = spec("check", "text/draft.md", f"--since={commit}")
        assert done.status == 2 and "git knows no commit" in done.err


@pytest.fixture
def gate(spec, checked, write, monkeypatch):
    """Records a draft that prints a drifted schema and an example, and then checks it against that."""
    # Trying the schema on the vectors takes long, and has tests of its own.
    monkeypatch.setattr("conformance.editors.checking.check.try_grammar", lambda *_: (1, []))
    write("schema.pp", json.dumps(SCHEMA))
    write("schema.json", json.dumps(SCHEMA | {"title": "Drifted"}))
    write("call.pp", json.dumps(VCON | {"parties": [{"name": "A"}]}))
    write("call.vcon", json.dumps(VCON | {"parties": [{"name": "A"}]}))
    text = manuscript(
        NAME, f"{PARTY}# Example\n{fenced('{::include call.pp}')}# Schema\n{fenced('{::include schema.pp}')}"
    )
    checked(text, "--write-baseline", "known.json")
    return lambda old="", new="": checked(text.replace(old, new), "--baseline", "known.json")


@pytest.mark.parametrize(
    ("file", "content", "kind"),
    [
        ("schema.json", "not json", "schema.unread"),
        ("call.vcon", "not json", "example.broken"),
        ("schema.pp", "not json", "text.lost"),
        ("schema.pp", "", "text.lost"),
        ("schema.pp", "{{", "text.lost"),
        ("schema.pp", json.dumps(SCHEMA | {"type": 7}), "text.lost"),
        ("call.pp", "not json", "text.lost"),
    ],
)
def test_a_destroyed_file_fails_the_gate_and_fixes_nothing(gate, write, file, content, kind):
    assert gate()["status"] == 0
    write(file, content)
    report = gate()
    assert report["status"] == 1 and not report["fixed"]
    assert kind in {each["kind"] for each in report["findings"] if each["severity"] == "error"}


def test_known_drift_hides_no_other_and_a_new_warning_fails(gate, write):
    write("schema.json", json.dumps(SCHEMA | {"title": "Drifted", "description": "Too"}))
    report = gate()
    assert (report["status"], listed(report, "schema")) == (1, ["/description"])
    write("schema.json", json.dumps(SCHEMA))
    assert gate()["fixed"] == 1
    Path("schema.json").unlink()
    assert gate()["fixed"] is None


def test_what_is_said_of_an_edit_does_not_fail_the_gate(gate):
    report = gate("# Example", "A party MUST be polite.\n\n# Example")
    assert (report["status"], [each["severity"] for each in report["findings"]]) == (0, ["warning"])


def test_a_finding_whose_severity_changes_is_not_fixed(spec, checked):
    def text(remark):
        return manuscript(NAME, f'# Party Object\n\n* role: "String" {remark}\n\n# Example\n{fenced(VCON)}')

    checked(text("(SHOULD be provided)"), "--write-baseline", "mild.json")
    worse = checked(text(""), "--baseline", "mild.json")
    assert (worse["status"], listed(worse, "example"), worse["fixed"]) == (1, ["party.role.required"], 0)
    checked(text(""), "--write-baseline", "strict.json")
    milder = checked(text("(SHOULD be provided)"), "--baseline", "strict.json")
    assert (milder["status"], listed(milder, "example"), milder["fixed"]) == (0, [], 0)


def test_known_and_fixed_are_counted_as_new_findings_are(spec, checked, write):
    text = manuscript(NAME, FAULTY + FAULTY + OTHER)
    checked(text, "--write-baseline", "k.json")
    write("draft.md", re.sub(r'"subject": \d', '"subject": "Tea"', text).encode())
    verdict = " ".join(spec("check", "draft.md", "--baseline", "k.json", "--quiet").out.split())
    assert verdict.endswith("Earlier errors and warnings: 2 still there, 1 fixed.")


def test_a_grammar_beside_the_draft_that_was_not_checked_is_named(spec, gate, write):
    write("vcon.cddl", "vcon = {}")
    write("other_schema.json", "{}")
    for options in (("--write-baseline", "known.json"), ("--baseline", "known.json")):
        page = " ".join(spec("check", "draft.md", *options).out.split())
        assert "not checked without the option: --schema other_schema.json, --cddl vcon.cddl " in page
    assert "--cddl" not in spec("check", "draft.md", "--cddl", "vcon.cddl").out
