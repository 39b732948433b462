"""A ruling is one entry, from which its rules, its vectors and the page of ambiguities follow."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from msgspec import structs

from conformance.drafts import get_revision
from conformance.drafts.changes import SetSeverity
from conformance.drafts.decisions import decided
from conformance.drafts.model import RULED, Rule
from conformance.drafts.rulings import all_rulings, ruling_on
from conformance.vectors.sets import golden_set
from tests.drafts.toy import revised
from tests.vectors.test_vectors import check
from vectors.source.ambiguities import files_from
from vectors.source.folders import PACKAGES, REVISIONS, cases_of, revision_of
from vectors.source.rulings import apply_rulings, decisions_for

ROOT = Path(__file__).parents[2]
RULINGS = all_rulings()
OVERTURNED = """
[sip-04]
topic = "Values"
revisions = ["core-04"]
sections = ["4.2.2"]
question = "Has `sip` a syntax?"
reading = "Any string will do."
severities."party.sip.syntax" = "note"
"""


def test_the_page_and_the_decisions_are_current():
    assert [path.name for path, text in files_from(RULINGS).items() if path.read_text("utf-8") != text.decode()] == []


@pytest.mark.parametrize("name", RULINGS)
def test_an_entry_names_only_what_its_revisions_have(name):
    ruling = RULINGS[name]
    drafts = [get_revision(revision) for revision in ruling.revisions]
    rules, vectors = set(ruling.all_rules), {*ruling.examples, *ruling.expectations}
    assert set(ruling.sections) - drafts[0].outline.keys() == set()
    assert rules.difference(*(draft.rules for draft in drafts)) == set()
    assert vectors and vectors.difference(*(golden_set(draft.name).vectors for draft in drafts)) == set()
    for draft in drafts:
        assert rules & draft.rules.keys() or vectors & golden_set(draft.name).vectors.keys(), draft.name


@pytest.mark.parametrize("revision", REVISIONS)
def test_only_a_ruling_makes_a_vector_contested(revision):
    assert [case.id for case in cases_of(revision) if case.expect == "contested"] == []


@pytest.mark.parametrize("draft", PACKAGES)
def test_no_vector_repeats_the_severity_that_a_ruling_sets(draft):
    severities = decisions_for(revision_of(draft), RULINGS).severities
    findings = ((case.id, finding) for case in cases_of(draft) for finding in case.findings)
    assert [id for id, finding in findings if finding.severity == severities.get(finding.rule)] == []


@pytest.mark.parametrize("revision", ["core-04", "core-05"])
def test_validator_and_vectors_still_agree_with_every_severity_overturned(revision):
    draft, decisions = get_revision(revision), decisions_for(revision, RULINGS)
    overturned = {rule: "note" if was == "error" else "error" for rule, was in decisions.severities.items()}
    rules = {id: rule.with_severity(overturned.get(id, rule.severity)) for id, rule in draft.rules.items()}
    cases = apply_rulings(cases_of(revision), replace(decisions, severities=overturned))
    moved = [case for case in cases if any(finding.rule in overturned for finding in case.findings)]
    draft = replace(draft, rules=rules)
    assert len(moved) > 100
    for case in moved:
        expected = {structs.astuple(finding) for finding in case.findings}
        assert check(draft, golden_set(revision).vectors[case.id])[1] == expected, case.id


def test_overturning_one_entry_changes_its_rule_its_vectors_and_the_page_in_its_revisions_alone(tmp_path):
    for folder in ("conformance", "vectors/source", "vectors/pki"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / "docs").mkdir()
    entries = tmp_path / "conformance/drafts/rulings.toml"
    # The entry is split, to overturn it for core-04 alone. core-03 takes the rule and its vectors from there.
    head, name, tail = entries.read_text("utf-8").partition("\n[sip]\n")
    entries.write_text(head + OVERTURNED + name + tail.replace('"core-04", ', "", 1), "utf-8")

    def python(*arguments):
        return subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True, check=True)

    python("-m", "vectors.source", "core-05", "core-04", "core-03")
    explained = python("-m", "conformance", "explain", "party.sip.syntax").stdout
    assert "party.sip.syntax (note)" in explained and "Any string will do." in explained
    assert "(warning)" in python("-m", "conformance", "explain", "party.sip.syntax", "--draft", "core-03").stdout
    assert "`party.sip.syntax` (note)" in (tmp_path / "docs/ambiguities.md").read_text("utf-8")
    assert moved_in(tmp_path, "core-04") == {
        "party.sip.display-name": (True, "accept"),
        "party.sip.no-scheme": (True, "accept"),
    }
    assert moved_in(tmp_path, "core-03") == moved_in(tmp_path, "core-05") == {}


def moved_in(root, draft):
    now, was = (
        json.loads((each / "vectors" / draft / "manifest.json").read_bytes())["vectors"] for each in (root, ROOT)
    )
    return {new["id"]: (new["valid"], new["expect"]) for new, old in zip(now, was, strict=True) if new != old}


def test_a_ruled_rule_without_an_entry_is_refused():
    with pytest.raises(LookupError, match=r"gives example\.rule a severity in core-04"):
        dict(decided({"example.rule": Rule("example.rule", "4", RULED, "An example.")}, "core-04"))


def test_two_entries_cannot_decide_the_same_rule():
    with pytest.raises(SystemExit, match=r"again: another ruling on core-04 decides party\.sip\.syntax too"):
        decisions_for("core-04", RULINGS | {"again": RULINGS["sip"]})


def test_a_small_revision_has_the_rulings_of_its_parent_unless_it_sets_a_severity():
    draft = revised("core-03", SetSeverity("form.mixed", "error"))
    assert (draft.rules["form.mixed"].severity, draft.rules["date.case"].severity) == ("error", "error")
    assert draft.rules["vcon.created_at.required"].contested
    assert RULINGS["dates"].reading in ruling_on(draft, draft.rules["date.case"])


def test_explain_gives_the_ruling_of_the_revision_that_is_asked_for(cli):
    assert RULINGS["dates"].reading in cli("explain", "date.case").stdout
    assert RULINGS["cddl-patterns"].reading in cli("explain", "date.case", "--draft", "core-05").stdout
