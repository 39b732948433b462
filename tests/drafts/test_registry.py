"""The order of the revisions, and a built-in one that is only a file of changes."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import conformance
from conformance.drafts import get_revision
from conformance.drafts.registry import revision_names
from tests.drafts.toy import TOY
from tests.legacy_documents import dumped, vcon
from vectors.source.revision_tables import TABLES, tables


def test_revisions_are_ordered_by_time_and_compared_by_label():
    assert revision_names()[-7:] == ("core-05", "core-04", "core-03", "core-02", "0.3.0", "0.0.2", "0.0.1")
    drafts = [get_revision(name) for name in ("0.0.2", "core-03", "core-04", "core-05")]
    assert [[one.is_older_than(other) for other in drafts].count(True) for one in drafts] == [3, 1, 1, 0]


def test_the_tables_are_those_of_the_files_of_changes():
    assert json.loads(TABLES.read_bytes()) == json.loads(tables()), "run python -m vectors.source"


def test_a_file_of_changes_in_the_package_is_a_built_in_revision(tmp_path):
    shutil.copytree(Path(conformance.__file__).parent, tmp_path / "conformance")
    (tmp_path / "conformance/drafts/revisions/core06.toml").write_text(TOY)
    old = dumped(vcon(subject="Billing", parties=[{"dept": "Sales"}]))

    def run(*arguments, stdin):
        command = [sys.executable, "-m", "conformance", *arguments]
        return subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True, check=True).stdout

    new = run("migrate", "-", "--to", "core-06", stdin=old)
    assert json.loads(new)["parties"] == [{"department": "Sales"}]
    assert b'"core-06"' in run("validate", "-", "--format", "jsonl", stdin=new)
    requirements = run("explain", "--requirements", "--draft", "core-06", stdin=b"")
    assert b"dialog-has-type" in requirements and b"vcon-subject-required" in requirements
