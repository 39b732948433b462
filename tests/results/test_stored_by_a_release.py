"""What release 0.1.0 wrote opens whole. That release itself wrote the logs, the baseline and the statement here."""

import json
import lzma
from pathlib import Path

import pytest

from conformance.results.reading import read_run
from conformance.results.view import views_of

RELEASE = Path(__file__).with_name("release-0.1.0")


@pytest.fixture
def log(write):
    return lambda name: write(f"{name}/results.jsonl", lzma.decompress((RELEASE / f"{name}.jsonl.xz").read_bytes()))


@pytest.mark.parametrize("name", ["run", "fuzz"])
def test_a_log_has_the_gaps_that_it_had(log, name):
    (view,) = views_of([read_run(log(name))])
    assert sorted(gap.message for gap in view.gaps) == sorted(json.loads((RELEASE / f"{name}.gaps.json").read_text()))


def test_the_gaps_of_an_old_log_have_the_ids_of_a_new_run(cli, log, tmp_path):
    old = log("run")
    cli("run", RELEASE, "--out", "new")
    before, after = ({gap.id for gap in views_of([read_run(each)])[0].gaps} for each in (old, tmp_path / "new"))
    assert before == after
    assert cli("compare", old, "new").returncode == 0


def test_a_baseline_goes_on_working_with_its_reasons(cli, write):
    known = write("known.json", (RELEASE / "baseline.json").read_bytes())
    reasons = {entry["reason"] for entry in json.loads(known.read_text())["entries"]}
    assert cli("run", RELEASE, "--baseline", known, "--out", "out").returncode == 0
    page = cli("report", "out", "--baseline", known).stdout
    assert all(f"**Waived:** {reason}" in page for reason in reasons) and "not seen" not in page

    cli("baseline", "out", "--output", known)
    assert {entry["reason"] for entry in json.loads(known.read_text())["entries"]} == reasons
    assert cli("run", RELEASE, "--baseline", known, "--fail-on-stale", "--out", "out").returncode == 0


def test_an_old_baseline_does_not_let_a_new_fault_through(cli, write):
    write("worse/adapter.toml", (RELEASE / "adapter.toml").read_bytes())
    write("worse/shim.py", (RELEASE / "shim.py").read_bytes().replace(b'pop("gmlpos"', b'pop("org"'))
    assert cli("run", "worse", "--baseline", RELEASE / "baseline.json").returncode == 1


def test_a_statement_is_still_borne_out_by_its_log(cli, log, write):
    old, stated = log("run"), json.loads((RELEASE / "statement.json").read_text())
    done = cli("report", old, "--check", RELEASE / "statement.json")
    assert done.returncode == 0, done.stdout
    assert (
        cli("report", old, "--check", write("false.json", json.dumps(stated | {"verdict": "conforms"}))).returncode == 1
    )


def test_the_values_in_an_old_log_show_only_on_request(cli, log):
    old = log("own")
    assert "jane-roe" not in cli("report", old, "--format", "html").stdout
    assert cli("report", old, "--format", "html", "--show-values").returncode == 0
    assert b"jane-roe" in b"".join(each.data for each in read_run(old, show_values=True).inputs.values())
    assert b"jane-roe" not in b"".join(each.data for each in read_run(old).inputs.values())
