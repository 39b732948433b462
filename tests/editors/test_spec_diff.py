import html
import json
import re
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from conformance.cli.main import main
from conformance.drafts.changes import SetPresence
from conformance.drafts.model import Presence
from conformance.drafts.registry import revision_names
from conformance.editors.diff.changes import changes
from conformance.editors.diff.flips import on_vectors
from conformance.editors.markup import with_code
from conformance.extensions.discovery import get_draft
from conformance.vectors.sets import golden_set
from tests.drafts.toy import TOY, revised

CALLS = ("transfer_target", "original", "consultation", "target_dialog")
# What the text of core-04 changes, by subject, and the lines of the diff that say so.
CORE_04 = {
    "Top-level `parties`": ["loosened vcon.parties", "added vcon.content.recommended"],
    "Dialog `{}`": ["tightened dialog", "added dialog.consultation.placeholder", "reworded dialog.content.recommended"],
    "Dialog `start`, `parties`": [
        *("loosened dialog.start", "loosened dialog.parties"),
        *("renumbered dialog.parties.forbidden", "renumbered dialog.originator.forbidden"),
    ],
    "`transfer_target`, `original`, `consultation`, `target_dialog`": [
        *(f"tightened dialog.{name}" for name in CALLS),
        "loosened dialog.transfer_target",
    ],
    "`mediatype`, `filename`": ["tightened dialog.mediatype", "tightened dialog.filename"],
    "`session_id`, `party_history`": ["tightened dialog.session_id", "tightened dialog.party_history"],
    "`message_id`": ["tightened dialog.message_id"],
    "Recognising gzip": ["renumbered gzip.corrupt"],
    # No document is judged otherwise: these only spell out what held, or lie outside the prose.
    **{name: [] for name in ("Inline prior vCon", "Party `uuid`", "Inline attachment `mediatype`", "Schema", "CDDL")},
    # core-03 has no optional mark on it, but its section 4.5 and its examples already treat it as a SHOULD.
    "Inline analysis `mediatype`": [],
}
# A note from the new table, and the end of a contest now that the examples have `created_at`.
WITHOUT_EFFECT = ["tightened dialog.duration", "tightened vcon.created_at.required"]


def lines(old, new):
    return {(each.kind, each.subject, each.detail) for each in changes(get_draft(old), get_draft(new))}


@cache
def flips():
    return on_vectors(get_draft("core-03"), get_draft("core-04"))


def test_core_04_changes_exactly_what_its_text_does():
    expected = {line for row in CORE_04.values() for line in row} | set(WITHOUT_EFFECT)
    assert {f"{kind} {subject}" for kind, subject, _ in lines("core-03", "core-04")} == expected


def test_presence_is_compared_by_dialog_type():
    assert {
        ("tightened", "dialog.mediatype", "forbidden on recording-set and incomplete; was optional"),
        ("tightened", "dialog.session_id", "forbidden on transfer; was optional"),
        ("tightened", "dialog.message_id", "forbidden on recording-set, transfer and incomplete; was optional"),
        ("loosened", "dialog.start", "optional on transfer; was required"),
        ("loosened", "dialog.parties", "optional on incomplete; was required"),
    } <= lines("core-03", "core-04")


def test_vectors_flip_on_just_the_rules_that_changed():
    barred = ("mediatype", "filename", "session_id", "party_history", "message_id")
    tighter = {"dialog.type.required", *(f"dialog.{n}.type" for n in CALLS), *(f"dialog.{n}.forbidden" for n in barred)}
    assert {rule for flip in flips().become_invalid for rule in flip.rules} == tighter
    looser = {rule for flip in flips().become_valid for rule in flip.rules}
    assert looser == {"dialog.start.required", "dialog.parties.required"}


@pytest.mark.shared
def test_it_agrees_with_the_comparison_of_the_texts_row_by_row():
    page = (Path(__file__).parents[3] / "shared/spec/core-04.md").read_text("utf-8")
    rows = [[cell.strip() for cell in line.split("|")] for line in re.findall(r"^\| V\d.*", page, re.MULTILINE)]
    changed = {subject: now for _, _, subject, _, _, now, _ in rows if now != "Same"}
    assert changed.keys() == CORE_04.keys()
    for subject, now in changed.items():
        assert ("**Tighter**" in now) == any(line.startswith("tightened") for line in CORE_04[subject]), subject


def test_a_renamed_parameter_is_one_change():
    found = [line for line in lines("0.0.1", "0.0.2") if re.search("mediatype|mimetype", line[1])]
    assert sorted(found) == [
        ("renamed", f"{o}.mediatype", "was mimetype") for o in ("analysis", "attachment", "dialog")
    ]
    assert ("renamed", "vcon.redacted", "was redacted_from") in lines("core-05", "core-04")
    assert ("renamed", "vcon.critical", "was must_support") in lines("0.3.0", "core-02")
    assert [line for line in lines("0.3.0", "core-02") if line[1].startswith("amended.")] == []
    # Two parameters became this one.
    assert "added" in {kind for kind, subject, _ in lines("0.0.1", "0.0.2") if subject == "dialog.content_hash"}


def test_a_shifted_block_is_one_line():
    assert {line[1:] for line in lines("core-02", "core-03") if line[0] == "renumbered"} == {
        ("4.3.6 to 4.3.14", "now 4.3.8 to 4.3.16"),
        ("4.5.3 to 4.5.8", "now 4.5.4 to 4.5.9"),
    }
    assert ("renumbered", "4.2 to 4.5", "now 4.4 to 4.7") in lines("core-04", "core-05")


@pytest.mark.parametrize(("new", "old"), list(pairwise(revision_names())))
def test_no_rule_comes_or_goes_unreported(old, new):
    before, after = get_draft(old), get_draft(new)
    for found in (changes(before, after), changes(after, before)):
        assert (before.rules.keys() ^ after.rules.keys()) - {rule for each in found for rule in each.rules} == set()
    assert changes(after, after) == []


def test_one_edit_gives_one_change():
    old = get_draft()
    new = revised(old.name, SetPresence("party.org", Presence.REQUIRED))
    assert [(each.kind, each.subject, each.rules) for each in changes(old, new)] == [
        ("tightened", "party.org", ("party.org.required",))
    ]
    assert [each.kind for each in changes(new, old)] == ["loosened"]
    assert [
        each.kind for each in changes(old, replace(old, revision=old.revision.followed_by("next", strict_indices=True)))
    ] == ["tightened"]


def test_a_corpus_is_judged_with_the_label_aside(cli, write):
    vectors = golden_set("core-04").data
    write("corpus/label-only.vcon", b"\xef\xbb\xbf" + vectors["base.minimal"])
    write("corpus/<b>|`x`.vcon", vectors["base.text"])
    write("corpus/broken.vcon", "{")
    done = cli("spec", "diff", "CORE-04", "core-05", "--corpus", "corpus", "--format", "JSON")
    assert done.returncode == 1
    assert json.loads(done.stdout)["corpus"] == {
        "documents": 3,
        "valid_before": 2,
        "valid_after": 1,
        "become_invalid": [{"source": "corpus/<b>|`x`.vcon", "rules": ["vcon.sessions.required"]}],
        "become_valid": [],
        "unreadable": [],
    }
    page = cli("spec", "diff", "0.0.2", "0.0.2", "--corpus", "corpus", "missing")
    assert page.returncode == 2 and "no change" in page.stdout and "missing: no such file" in page.stderr


@pytest.mark.parametrize("format", ["text", "markdown", "json"])
def test_a_corpus_is_accounted_for_without_its_values(cli, write, tmp_path, format):
    golden = golden_set("core-04")
    sealed = next(name for name, each in golden.vectors.items() if each.forms[0] == "encrypted" and each.valid)
    call = json.loads(golden.data["base.text"]) | {"subject": "Zebedee", "dialog": [{}], "Zebedee": 1}
    write("corpus/sealed.vcon", golden.data[sealed])
    write("corpus/notes.txt", "Zebedee")
    write("corpus/cut.vcon", '{"subject": Zebedee')
    (tmp_path / "corpus/linked").symlink_to(write("elsewhere/call.vcon", json.dumps(call)).parent)
    done = cli("spec", "diff", "core-03", "core-04", "--corpus", "corpus", "--format", format)
    assert done.returncode == 1
    assert [name for name in ("linked/call.vcon", "sealed.vcon", "notes.txt") if name not in done.stdout] == []
    assert "Zebedee" not in done.stdout + done.stderr


def test_a_file_of_changes_is_compared(capsys, tmp_path):
    (tmp_path / "next.toml").write_text(TOY)
    assert main(["spec", "diff", "core-05", str(tmp_path / "next.toml"), "--format", "json"]) == 0
    diff = json.loads(capsys.readouterr().out)
    assert {(each["kind"], each["subject"], each["detail"]) for each in diff["changes"]} == {
        ("added", "party.language", "the parameter, a string"),
        ("tightened", "vcon.subject", "required; was optional"),
        ("tightened", "party.name", "a whole number from 0; was a string"),
        ("tightened", "party.type.enum", "error; was warning"),
        ("renamed", "party.department", "was dept"),
        ("renamed", "vcon.vcon", 'the label "0.5.0" is now "0.6.0"'),
    }
    flipped = diff["vectors"]["become_invalid"]
    assert {rule for each in flipped for rule in each["rules"]} == {
        *(
            "vcon.subject.required",
            "party.name.type",
            "party.type.enum",
            "party.language.type",
            "party.department.type",
        ),
    }


def test_markdown_keeps_a_rules_words_as_text():
    words = "<b>, *any*, __REDACTED_REF_1__, [link](x), &amp; and a_b"
    page = MarkdownIt().renderInline(with_code(f"`<name>` {words}"))
    assert page == f"<code>&lt;name&gt;</code> {html.escape(words)}"


def test_markdown_keeps_a_files_name_as_text(cli, write):
    write("corpus/<b>|`x`.vcon", golden_set("core-03").data["dialog.empty.original"])
    page = cli("spec", "diff", "core-03", "core-04", "--corpus", "corpus", "--format", "markdown").stdout
    assert "<td><code>corpus/&lt;b&gt;|`x`.vcon</code></td>" in MarkdownIt().enable("table").render(page)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["core-03", "core-9"], "unknown draft"), (["core-03", "core-04", "--corpus", "nowhere"], "nowhere: no such")],
)
def test_bad_input(cli, arguments, message):
    done = cli("spec", "diff", *arguments)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr
