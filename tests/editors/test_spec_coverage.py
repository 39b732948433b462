import json
import os
from pathlib import Path

import pytest

from conformance.drafts.catalogue import catalogue
from conformance.editors.coverage.sentences import find_sentences, shipped_fingerprints
from conformance.editors.reading.formats import read_draft
from tests.editors.small_drafts import EXAMPLE, FORMATS, MARKDOWN, XML

DRAFTS = Path(__file__).parents[3] / "shared" / "drafts"


@pytest.fixture
def changes(cli, write, tmp_path):
    """Records the small draft, links its sentences, and compares an edited copy with it."""
    write("example.json", EXAMPLE)
    assert cli("spec", "coverage", write("old.md", MARKDOWN), "--write-fingerprints", "known.json").returncode == 0
    known = json.loads((tmp_path / "known.json").read_text())
    known["sentences"][0]["requirements"] = ["created-at-is-present"]
    known["sentences"][1]["requirements"] = ["bcc-policy"]
    write("known.json", json.dumps(known))

    def compare(text, *options):
        done = cli(
            "spec", "coverage", write("new.md", text), "--fingerprints", "known.json", "--format", "JSON", *options
        )
        return done.returncode, json.loads(done.stdout)["sentences"]

    return compare


def test_the_three_formats_give_the_same_sentences(write):
    write("example.json", EXAMPLE)
    saved_on_windows = (write(name, text.replace("\n", "\r\n").encode("utf-8-sig")) for name, text in FORMATS.items())
    markdown, xml, text = ([each.fingerprint for each in find_sentences(read_draft(path))] for path in saved_on_windows)
    assert markdown == xml == text
    assert [(each.section, *each.keywords) for each in text] == [("1", "MUST"), ("1", "MAY"), ("1.1", "SHOULD")]


def test_each_sentence_has_a_standing(changes):
    status, sentences = changes(MARKDOWN)
    assert status == 0
    assert [each["standing"] for each in sentences] == ["tested", "untestable", "not covered"]
    assert "vcon.created_at.required" in sentences[0]["rules"]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("**MUST**", "SHOULD", (1, [("reworded", "1", "error")])),
        ("cold water", "fresh water", (0, [("reworded", "1", "warning")])),
        ("Owners MAY", "Owners may", (1, [("gone", "1", "error")])),
        ("It is loud.", "Guests SHALL NOT complain about noise.", (1, [("new", "1", "error")])),
        ("# Kettles", "# Preface\n\n# Kettles", (0, [])),
    ],
)
def test_one_edit_gives_the_matching_change(changes, old, new, expected):
    status, sentences = changes(MARKDOWN.replace(old, new), "--changes")
    assert (status, [(each["change"], each["section"], each["severity"]) for each in sentences]) == expected


def test_remade_fingerprints_keep_the_links_and_no_words(changes, tmp_path):
    edited = MARKDOWN.replace("**MUST**", "SHOULD")
    changes(edited, "--write-fingerprints", "known.json")
    status, sentences = changes(edited)
    assert (status, sentences[0]["requirements"]) == (0, ["created-at-is-present"])
    assert "kettle" not in (tmp_path / "known.json").read_text()


def test_recording_again_keeps_the_links_in_the_file(changes, cli):
    assert cli("spec", "coverage", "old.md", "--write-fingerprints", "known.json").returncode == 0
    assert changes(MARKDOWN)[1][0]["requirements"] == ["created-at-is-present"]


def test_fingerprints_are_written_whole_or_not_at_all(changes, cli, tmp_path):
    resource = pytest.importorskip("resource")
    before = (tmp_path / "known.json").read_bytes()

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    options = {"preexec_fn": fill_disk, "env": os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}}
    assert cli("spec", "coverage", "old.md", "--write-fingerprints", "known.json", **options).returncode == 2
    assert (tmp_path / "known.json").read_bytes() == before


def test_fingerprints_replace_no_other_file(cli, write):
    draft = write("draft.xml", XML)
    assert cli("spec", "coverage", draft, "--write-fingerprints", draft).returncode == 2
    assert draft.read_text() == XML


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", "<rfc><middle>", "not XML"),
        ("a.xml", '<!DOCTYPE rfc [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><rfc/>', "the entity b"),
        ("a.txt", "Dear diary", "no numbered section"),
        ("a.txt", b"\xff\xfe", "not UTF-8; save it as UTF-8"),
        ("a.md", MARKDOWN.replace("core-04", "core-latest"), "--draft"),
    ],
)
def test_bad_input_names_its_cause(cli, write, name, content, cause):
    done = cli("spec", "coverage", write(name, content))
    assert done.returncode == 2
    assert cause in done.stderr


def test_each_missing_include_is_named(cli, write):
    draft = write("draft.md", MARKDOWN + "\n{::include more.md}\n")
    done = cli("spec", "coverage", draft, "--write-fingerprints", "known.json")
    assert done.returncode == 0 and done.stderr.startswith("note: going on without 2 includes: example.json")
    assert "more.md" in done.stderr


def test_an_external_entity_is_not_read(write):
    outside = write("outside.txt", "Outsiders MUST stay out.")
    text = XML.replace("]>\n<rfc", f'<!ENTITY out SYSTEM "{outside.as_uri()}">]>\n<rfc').replace("It is loud.", "&out;")
    assert len(find_sentences(read_draft(write("draft.xml", text)))) == 3


@pytest.mark.parametrize("draft", ["core-04", "core-05"])
def test_every_requirement_with_a_keyword_has_a_sentence(draft):
    linked = {name for each in shipped_fingerprints()[draft].sentences for name in each.requirements}
    assert linked >= {each.id for each in catalogue(draft) if each.level in ("MUST", "SHOULD", "MAY")}


def test_every_shipped_sentence_is_linked_to_known_requirements():
    for draft, known in shipped_fingerprints().items():
        ids = {each.id for each in catalogue(draft) or catalogue("core-04")}
        assert all(each.requirements and ids.issuperset(each.requirements) for each in known.sentences)


@pytest.mark.shared
@pytest.mark.parametrize("source", ["core-03/draft.txt", "core-03/draft.md", "core-02/draft.md"])
def test_real_drafts_are_recognised_and_unchanged(cli, source):
    report = json.loads(cli("spec", "coverage", DRAFTS / source, "--changes", "--format", "json").stdout)
    assert (report["draft"], report["sentences"]) == (source[:7], [])


@pytest.mark.shared
def test_one_changed_must_in_the_real_draft(cli, write):
    before, _, after = (DRAFTS / "core-03/draft.txt").read_text().partition("index MUST be")
    done = cli(
        "spec", "coverage", write("a.txt", f"{before}index SHOULD be{after}".encode()), "--changes", "--format", "json"
    )
    [change] = json.loads(done.stdout)["sentences"]
    assert (done.returncode, change["section"], change["requirements"]) == (1, "4.4.3", ["attachment-has-party"])
    assert (change["known_keywords"], change["keywords"]) == (["MUST"], ["SHOULD"])


@pytest.mark.parametrize(("draft", "is_said"), [("core-03", True), ("core-04", False)])
def test_a_revision_without_a_list_of_requirements_is_said_to_have_none(cli, write, draft, is_said):
    write("example.json", EXAMPLE)
    page = cli("spec", "coverage", write("new.md", MARKDOWN), "--draft", draft).stdout
    assert "sentences:" in page and (f"{draft} has no list of requirements" in page) == is_said


def test_an_excerpt_is_told_in_a_few_lines_and_does_not_pass(spec, write):
    write("example.json", EXAMPLE)
    done = spec("coverage", write("new.md", MARKDOWN), "--changes")
    assert done.status == 1 and len(done.out.splitlines()) < 25
    assert "is an excerpt or is cut short" in " ".join(done.out.split()) and "A kettle MUST" in done.out
