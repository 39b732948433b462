"""A revision that is declared in one place, and all that follows from it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import conformance
from conformance.drafts import get_revision
from conformance.drafts.catalogue import catalogue
from conformance.drafts.registry import registered, revision_names
from conformance.drafts.revision import AddParameter, RenameParameter, RequireParameter, RetypeParameter, SetSeverity
from conformance.drafts.revisions import CORE_04, CORE_05
from conformance.migration.api import Refused, migrate
from conformance.util.errors import SetupError
from tests.drafts.toy import TOY, toy  # noqa: F401
from tests.legacy_documents import dumped, text, vcon

with_toy = pytest.mark.usefixtures("toy")


def found(document, draft=None):
    report = conformance.validate(dumped(document), draft=draft)
    return report.draft, sorted(f"{each.severity} {each.rule} {each.pointer}" for each in report.findings)


def test_revisions_are_ordered_by_time_and_compared_by_label():
    assert revision_names()[-7:] == ("core-05", "core-04", "core-03", "core-02", "0.3.0", "0.0.2", "0.0.1")
    drafts = [get_revision(name) for name in ("0.0.2", "core-03", "core-04", "core-05")]
    assert [[one.is_older_than(other) for other in drafts].count(True) for one in drafts] == [3, 1, 1, 0]


@with_toy
def test_the_label_picks_the_toy_and_each_change_is_checked():
    assert found(vcon("0.6.0", subject="Billing", parties=[{"language": "en", "department": "Sales"}])) == (
        "toy-06",
        [],
    )
    assert found(vcon("0.6.0", parties=[{"language": 1, "dept": "Sales"}]))[1] == [
        "error party.language.type /parties/0/language",
        "error vcon.subject.required /subject",
        "warning parameter.legacy /parties/0/dept",
    ]
    assert found(vcon("0.5.0", parties=[{"dept": "Sales"}])) == ("core-05", [])


@with_toy
def test_the_toy_inherits_traits_and_requirements():
    redacted = {"subject": "", "redacted_from": {"type": "pii"}, "sessions": [{"parties": [9]}]}
    assert "error session.parties.range /sessions/0/parties/0" in found(vcon("0.6.0", **redacted))[1]
    added = set(catalogue("toy-06")) - set(catalogue("core-05"))
    assert {each.rules for each in added} == {
        ("party.language.type",),
        ("party.department.type",),
        ("vcon.subject.required",),
    }
    assert len(catalogue("toy-06")) == len(catalogue("core-05")) + 3


@with_toy
@pytest.mark.parametrize("start", ["core-04", "core-05"])
def test_a_document_migrates_to_the_toy(start):
    old = migrate(dumped(vcon(subject="Billing", parties=[{"dept": "Sales"}, {}], dialog=[text()])), start).document
    migration = migrate(old, "toy-06")
    new = json.loads(migration.document)
    assert (new["vcon"], new["parties"][0], len(new["sessions"])) == ("0.6.0", {"department": "Sales"}, 1)
    assert found(new) == ("toy-06", [])
    assert migrate(migration.document, "toy-06").notes == []
    with pytest.raises(Refused, match="downgrade"):
        migrate(migration.document, start)


@with_toy
def test_a_migration_does_not_invent_what_the_toy_requires():
    assert [error.rule for error in migrate(dumped(vcon()), "toy-06").errors] == ["vcon.subject.required"]


@with_toy
def test_a_further_revision_can_retype_reweigh_and_reuse_a_name():
    changes = [
        RetypeParameter("party.org", "UnsignedInt[]"),
        SetSeverity("party.type.enum", "error"),
        AddParameter("party.dept", "Boolean"),
        RenameParameter("party.civicaddress", "address"),
        RenameParameter("civicaddress.pc", "postcode"),
    ]
    with registered(TOY.followed_by("toy-07", "0.7.0", changes)):
        document = vcon("0.7.0", subject="", parties=[{"org": ["Acme"], "type": "robot", "dept": True}])
        assert found(document) == (
            "toy-07",
            ["error party.org.type /parties/0/org/0", "error party.type.enum /parties/0/type"],
        )
        assert migrate(dumped(document), "toy-07").document == dumped(document)
        old = vcon(parties=[{"dept": "Sales", "civicaddress": {"pc": "1"}}])
        new = json.loads(migrate(dumped(old), "toy-07").document)
        assert new["parties"] == [{"department": "Sales", "address": {"postcode": "1"}}]
    assert "toy-07" not in revision_names()


def test_checks_across_parameters_follow_a_rename():
    changes = [RenameParameter("dialog.mediatype", "format"), RenameParameter("dialog.originator", "caller")]
    with registered(CORE_04.followed_by("toy-05", None, changes)):
        dialog = text(caller=0)
        mediatype = dialog.pop("mediatype")
        assert found(vcon(parties=[{}, {}], dialog=[dialog, dialog | {"format": mediatype, "caller": 1}]), "toy-05")[
            1
        ] == [
            "error dialog.mediatype.required /dialog/0/format",
            "note dialog.originator.redundant /dialog/0/caller",
        ]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (RequireParameter("vcon.subjet"), "did you mean subject"),
        (AddParameter("person.age", "UnsignedInt"), "does not start with an object"),
        (AddParameter("party.age", "Integer"), "no type"),
        (AddParameter("party.a'b", "String"), "no name for a parameter"),
        (RenameParameter("party.dept", "org"), "already"),
        (RenameParameter("vcon.parties", "people"), "takes a full description"),
        (SetSeverity("party.type.enum", "fatal"), "not one of"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(change, reason):
    with pytest.raises(SetupError, match=reason), registered(CORE_05.followed_by("toy-06", changes=[change])):
        pass


def test_the_one_file_that_the_docs_show_adds_a_revision(tmp_path):
    package = Path(conformance.__file__).parent
    shutil.copytree(package, tmp_path / "conformance")
    page = (package.parent / "docs/revisions.md").read_text("utf-8")
    (tmp_path / "conformance/drafts/revisions/core06.py").write_text(page.split("```python\n")[1].split("```")[0])
    old = dumped(vcon(subject="Billing", parties=[{"dept": "Sales"}]))

    def run(*arguments, stdin):
        command = [sys.executable, "-m", "conformance", *arguments]
        return subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True, check=True).stdout

    new = run("migrate", "-", "--to", "core-06", stdin=old)
    assert json.loads(new)["parties"] == [{"department": "Sales"}]
    assert b'"core-06"' in run("validate", "-", "--format", "jsonl", stdin=new)
