"""From an edited draft to its file of changes."""

import json
import os
import random
import re
from pathlib import Path

import pytest

from conformance.drafts import get_revision
from conformance.drafts.change_files import parse_changes
from conformance.drafts.changes import title_of
from conformance.editors.coverage.sentences import shipped_fingerprints
from conformance.editors.reading.formats import read_draft
from conformance.editors.reading.parameters import find_parameter_lines
from tests.editors.small_drafts import VCON, fenced, listed, manuscript

DRAFTS = Path(__file__).parents[3] / "shared" / "drafts"
NAME = "draft-ietf-vcon-vcon-core-04"
TEXT = manuscript(
    NAME,
    """\
# Party Object

## tel

* tel: "String" (optional)

A tel SHOULD be a number. People like numbers.

## type

* type: "String" (optional)

Its value SHOULD be on this list:

* "person"
* "bot"
* "organization"

## dept

* dept: "String" (optional)

Each party SHOULD be polite.

# Inline Files

* encoding: "String"

* "base64url"
* "json"
* "none"

# Dialog Object

* duration: "UnsignedInt" \\| "UnsignedFloat" (optional)
* encoding: "String"

| Parameter | recording | text, incomplete |
| --- | --- | --- |
| duration | O | O |

# Attachment Object

* party: "UnsignedInt"

To say who sent it, the party index MUST be specified.

# Signature Object

* header: "Header"
""",
)
DEPT = '* dept: "String" (optional)'
LINKS = (["tel-is-tel-url"], ["party-type-values"], ["one-party-per-participant"], ["attachment-has-party"])


@pytest.fixture
def changes(spec, write):
    """The titles of the changes that an edit of TEXT makes, and the lines on those that cannot be expressed."""
    write("old.md", TEXT.encode())
    spec("coverage", "old.md", "--write-fingerprints", "known.json")
    known = json.loads(Path("known.json").read_text())
    for sentence, links in zip(known["sentences"], LINKS, strict=True):
        sentence["requirements"] = links
    known["sentences"][0]["rules"], known["sentences"][1]["rules"] = ["party.tel.syntax"], ["party.type.enum"]
    write("known.json", json.dumps(known))

    def run(old, new):
        assert old in TEXT
        write("new.md", TEXT.replace(old, new).encode())
        return outcome(spec("changes", "new.md", "--fingerprints", "known.json"))

    return run


def outcome(done):
    assert done.status == 0, done.err
    left = [line for line in done.err.splitlines() if ": not expressed: " in line]
    assert all(line.partition(": not expressed: ")[2] in done.out for line in left)
    return [title_of(each) for each in parse_changes(done.out.encode(), "").changes], left


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (DEPT, DEPT, []),
        (DEPT, f'{DEPT}\n* language: "String[]" (optional)', ["add party.language"]),
        (DEPT, f'{DEPT}\n* age: "String" (SHOULD be provided)', ["add party.age", "recommend party.age"]),
        ("dept", "department", ["rename party.dept to department"]),
        ("tel", "phone", ["rename party.tel to phone"]),
        (DEPT, '* unit: "Date"\n* depot: "String" (optional)', ["rename party.dept to depot", "add party.unit"]),
        (DEPT, '* dept: "String"', ["require party.dept"]),
        (DEPT, '* dept: "String" (REQUIRED)', ["require party.dept"]),
        (DEPT, f"{DEPT}\n\nThe dept parameter MUST be present.", ["require party.dept"]),
        (DEPT, '* dept: "UnsignedInt" (optional)', ["retype party.dept to UnsignedInt"]),
        (DEPT, '* born: "Date" (optional)', ["remove party.dept", "add party.born"]),
        ('* "bot"', '* "robot"', ["add_value party.type robot", "remove_value party.type bot"]),
        ("tel SHOULD", "tel MUST", ["rule party.tel.syntax error"]),
        ("value SHOULD", "value MAY", ["rule party.type.enum off"]),
        ("index MUST", "index SHOULD", ["recommend attachment.party"]),
        ('* "none"', '* "none"\n* "hex"', ["add_value dialog.encoding hex"]),
        (DEPT, f'{DEPT}\n\n## age\n\n* age: "Date" (optional)\n\nIt MAY be a guess.', ["add party.age"]),
        ("| duration | O |", "| duration | M |", ["require dialog.duration"]),
        (DEPT, f'{DEPT}\n* pet: "Pet" (optional)\n\n### Pet Object\n\n* legs: "UnsignedInt"',
         ["add_object pet", "add party.pet", "add pet.legs"]),
    ],
)  # fmt: skip
def test_an_edit_lands_in_the_file(changes, old, new, expected):
    assert changes(old, new) == (expected, [])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("party SHOULD", "party MUST", "no rule of a document changes"),
        ("tel SHOULD", "tel SHOULD NOT", "no change reverses a rule"),
        ("be a number.", "be a long number.", "reworded"),
        ("People like numbers.", "People MUST like numbers.", "what it demands cannot be read"),
        ("Each party SHOULD be polite.", "", "a sentence with SHOULD is gone"),
        (DEPT, '* dept: "String" (optional on Sundays)', "the condition on party.dept"),
        (DEPT, '* dept: "Strnig" (optional)', "did you mean String"),
        (DEPT, f"{DEPT}\n* language: String (optional)", "not read: language"),
        ('"Header"', '"String"', "the signed and the encrypted form"),
    ],
)
def test_an_edit_that_no_change_says_is_named_with_its_line(changes, old, new, cause):
    landed, [left] = changes(old, new)
    assert landed == [] and cause in left and re.match(r"new\.md:\d+: ", left)


def test_a_new_parameter_whose_section_says_when_it_is_present_is_not_demanded(changes, spec):
    landed, left = changes(DEPT, f'{DEPT}\n* boss: "String"\n\nThe boss parameter MUST be present in a bot.')
    assert landed == ["add party.boss"] and "party.boss has a condition" in left[-1]
    assert "optional = true" in spec("changes", "new.md", "--fingerprints", "known.json").out


def test_the_prose_of_a_new_parameter_gives_its_index_and_its_types(changes, spec):
    section = (
        '## by\n\nThis is the index into the Party Object array.\n\n* by: "UnsignedInt"\n\n'
        'The by parameter MUST be present in "text" or "recording" Dialog Objects.\n'
        "The by parameter MUST NOT be present in other Dialog Object types.\n\n"
    )
    assert changes("# Attachment Object", f"{section}# Attachment Object")[1] == []
    done = spec("changes", "new.md", "--fingerprints", "known.json")
    added, required, forbidden = parse_changes(done.out.encode(), "").changes
    assert (added.index, added.optional) == ("parties", True)
    assert (required.presence, set(required.on)) == ("required", {"text", "recording"})
    assert (forbidden.presence, set(forbidden.on)) == ("forbidden", {"transfer", "incomplete", "recording-set"})


def test_a_text_with_nothing_to_compare_is_refused(spec, write):
    done = spec("changes", write("notes.md", manuscript(NAME, "# Notes\n\nNothing yet.").encode()))
    assert done.status == 2 and "nothing was compared" in done.err


def test_other_prose_is_named_and_only_our_own_file_is_replaced(changes, spec):
    changes("People like", "People hate")
    for _ in range(2):
        assert spec("changes", "new.md", "--fingerprints", "known.json", "--output", "next.toml").status == 0
    assert "new.md:7: other prose is edited" in Path("next.toml").read_text()
    assert "is no name for a revision" in spec("changes", "new.md", "--name", "my draft").err
    assert spec("changes", "new.md", "--output", "old.md").status == 2 and Path("old.md").read_text() == TEXT


@pytest.mark.parametrize(
    ("kind", "value", "rules"), [("String", "de", []), ("String", 7, ["party.language.type"]), ("Tongue", "de", [])]
)
def test_examples_are_judged_by_the_edited_text(checked, kind, value, rules):
    example = fenced(VCON | {"parties": [{"language": value}]})
    report = checked(manuscript(NAME, f'# Party Object\n\n* language: "{kind}" (optional)\n\n# Example\n{example}'))
    assert listed(report, "example") == rules
    assert listed(report, "text.changed", "text.edit") == ["text.changed" if kind == "Tongue" else "add party.language"]


def test_an_edited_condition_excuses_only_a_missing_parameter(checked):
    example = fenced(VCON | {"analysis": [{"type": "report"}, {"type": "report", "vendor": 7}]})
    text = f'# Analysis Object\n\n* vendor: "String" (optional on Sundays)\n\n# Example\n{example}'
    rules = listed(checked(manuscript(NAME, text)), "example")
    assert [each for each in rules if "vendor" in each] == ["analysis.vendor.type"]


def test_a_schema_is_judged_by_the_edited_text(checked, write):
    def refusals(kind):
        schema = {"properties": {"parties": {"items": {"properties": {"dept": {"type": kind}, "org": {"const": 1}}}}}}
        text = manuscript(NAME, '# Party Object\n\n* dept: "UnsignedInt" (optional)')
        found = checked(text, "--schema", write("s.json", json.dumps(schema)))["findings"]
        return {each["pointer"].rpartition("/")[2] for each in found if each["severity"] == "error"}

    assert (refusals("integer"), refusals("string")) == ({"org"}, {"org", "dept"})


def test_a_new_demand_does_not_hide_the_faults_of_a_schema(checked, write):
    schema = {"properties": {"parties": {"items": {"properties": {"org": {"const": 1}}}}}}
    text = manuscript(NAME, '# vCon Object\n\n* subject: "String"')
    found = checked(text, "--schema", write("s.json", json.dumps(schema)))["findings"]
    assert [each["pointer"] for each in found if each["severity"] == "error"] == ["/parties/0/org"]


def test_a_file_of_changes_that_lags_behind_the_text(checked, write):
    write("next.toml", 'name = "next"\nbase = "core-04"\n[[change]]\nadd = "party.a"\ntype = "String"\noptional = true')
    text = manuscript(NAME, '# Party Object\n\n* a: "String" (optional)\n* b: "String" (optional)')
    [finding] = [each for each in checked(text, "--draft", "next.toml")["findings"] if each["kind"] == "text.changed"]
    assert "party.b is new" in finding["message"]


@pytest.mark.parametrize("name", shipped_fingerprints())
def test_the_recorded_lines_and_rules_are_those_of_the_model(name):
    known, draft = shipped_fingerprints()[name], get_revision(name)
    in_model = {f"{owner.name}.{each}" for owner in draft.objects.values() for each in owner.parameters}
    assert in_model ^ {line.id for line in known.lines if line.owner in draft.objects} == {
        "session_id.local",
        "session_id.remote",
    }
    assert {rule for each in known.sentences for rule in each.rules or ()} <= draft.rules.keys()


@pytest.mark.shared
@pytest.mark.parametrize("file", ["core-02/draft.md", "core-03/draft.md", "core-03/draft.txt"])
def test_a_published_draft_has_no_changes(spec, file):
    done = spec("changes", DRAFTS / file)
    assert outcome(done) == ([], []) and "Also seen" not in done.out


EDITS = {
    "add party.language": (
        "## Dialog Object\n",
        '### language\n\n* language: "String" (optional)\n\n## Dialog Object\n',
    ),
    "rename party.dept to department": ("* dept:", "* department:"),
    "require vcon.subject": ('subject: "String" (optional)', 'subject: "String"'),
    "retype party.name to UnsignedInt": ('* name: "String"', '* name: "UnsignedInt"'),
    "rule party.type.enum error": ("type parameter SHOULD be one", "type parameter MUST be one"),
}


@pytest.mark.shared
@pytest.mark.parametrize("chosen", [*([each] for each in EDITS), list(EDITS)], ids=lambda each: str(len(each)))
def test_five_edits_of_core_03(spec, write, chosen):
    text = (DRAFTS / "core-03/draft.md").read_text("utf-8")
    for title in chosen:
        text = text.replace(*EDITS[title], 1)
    landed, left = outcome(spec("changes", write("draft.md", text.encode())))
    assert (sorted(landed), left) == (chosen, [])


@pytest.mark.shared
def test_a_revision_is_known_under_the_next_label_and_with_its_objects_in_another_order(spec, write):
    text = (DRAFTS / "core-03/draft.md").read_text("utf-8").replace("vcon-core-03", "vcon-core-latest")
    first, second, end = map(text.index, ("## Attachment Object\n", "## Analysis Object\n", "# Security Consid"))
    text = text[:first] + text[second:end] + text[first:second] + text[end:]
    text = re.sub(r"\bamended\b", "amends", text.replace('value: "0.4.0"', 'value: "0.5.0"'))
    done = spec("changes", write("draft.md", text.encode()))
    assert outcome(done) == (["rename vcon.amended to amends", "renumber 4.4 to 4.5", "renumber 4.5 to 4.4"], [])
    assert 'base = "core-03"\nsyntax = "0.5.0"' in done.out and "2 changes to" in done.err


@pytest.mark.shared
def test_a_deleted_row_and_an_edited_example_of_core_03(checked):
    text = (DRAFTS / "core-03/draft.txt").read_text("utf-8")
    text = re.sub(r" *\| stir  .*\n.*\n.*\n", "", text).replace('"name": "Alice"', '"name": "Alicia"', 1)
    report = checked(text, "--examples", DRAFTS / "core-03/examples", name="draft.txt")
    assert listed(report, "iana.missing") == ["party.did", "party.stir", "party_history.button"]
    assert [each["examples"] for each in report["findings"] if each["kind"] == "example.copy"] == [["A.1"]]


def mechanical_edits(path):
    """Each edit as the number and the new text of its line, and the change that it should give."""
    lines = path.read_text("utf-8").split("\n")
    for each in find_parameter_lines(read_draft(path), get_revision("core-03")):
        number, line = each.position.line - 1, lines[each.position.line - 1]
        bare = line[: line.rindex(f"({each.remark[:6]}")].rstrip(" -") if each.remark else line
        start = re.match(r' *\* [\w\\]+\W+?(?=\(?")', line)[0]
        yield number, f'{line}\n\n* novel: "Date" (optional)', f"add {each.owner}.novel"
        yield number, line.replace(each.name, "zebra", 1), f"rename {each.id} to zebra"
        yield number, f'{start}"Boolean"{line[len(bare) :]}', f"retype {each.id} to Boolean"
        yield from [(number, bare, f"require {each.id}")] * bool(each.remark)
    for number, line in enumerate(lines):
        for word in re.finditer(r"\bSHOULD\b", line):
            yield number, f"{line[: word.start()]}MUST{line[word.end() :]}", None


@pytest.mark.shared
def test_no_mechanical_edit_of_core_03_is_missed(spec, write):
    """Ten of the edits, or with EVERY_EDIT=1 all 500."""
    path = DRAFTS / "core-03/draft.md"
    lines, edits = path.read_text("utf-8").split("\n"), list(mechanical_edits(path))
    for number, line, title in edits if os.environ.get("EVERY_EDIT") else random.Random(1).sample(edits, 10):
        write("draft.md", "\n".join([*lines[:number], line, *lines[number + 1 :]]).encode())
        landed, left = outcome(spec("changes", "draft.md"))
        # A line right after that of `civicaddress` is taken for the first of the address's own.
        assert (landed or left) and (title is None or landed in ([], [title], ["add civicaddress.novel"]))


def test_only_the_edits_since_a_commit(spec, changes, write, git):
    merged = TEXT.replace("* tel:", "* phone:").replace(DEPT, f'{DEPT}\n* nick: "String" (optional)')
    merged = merged.replace("be polite.", "be polite. It MUST bow.")
    write("draft.md", merged.encode())
    for command in (["init"], ["add", "draft.md"], ["commit", "-m", "Begin"]):
        git(*command)

    def since(text, name="draft.md"):
        return spec("changes", write(name, text.encode()), "--fingerprints", "known.json", "--since", "HEAD")

    assert outcome(since(merged)) == ([], [])
    assert outcome(since(merged.replace(DEPT, '* dept: "String"'))) == (["require party.dept"], [])
    made, [left] = outcome(since(merged.replace("* phone:", "* tel:")))
    assert not made and "rename party.tel to phone" in left
    assert "other.md is not in HEAD" in since(merged, "other.md").err
