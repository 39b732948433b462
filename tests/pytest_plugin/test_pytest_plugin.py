"""The plug-in, in pytest sessions of its own."""
# ruff: noqa: F811

import json
import os
import re
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.small_suite import command, gaps_in, make_adapter, summary_in  # noqa: F401

FAULTS = ("refuses:address", "drops:subject", "allows:vcon.uuid.required")
ADAPTER = "--vcon-adapter=adapter/adapter.toml"
XDIST = ("-p", "xdist.plugin", "-n", "2")


@pytest.fixture
def session(tmp_path):
    def run(*arguments, plugins=("pytest_vcon_conformance", "tests.small_suite"), cwd=tmp_path):
        environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(Path(__file__).parents[2])}
        loaded = [f"-p{name}" for name in plugins]
        line = [sys.executable, "-m", "pytest", "--strict-markers", "--assert=plain", *loaded, *arguments]
        done = subprocess.run(line, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300)
        assert "Traceback" not in done.stdout + done.stderr
        return done

    return run


def test_installing_the_suite_installs_the_plug_in():
    assert "pytest_vcon_conformance" in {each.value for each in entry_points(group="pytest11")}


@pytest.mark.parametrize("options", [(), XDIST], ids=["one process", "xdist"])
def test_the_gaps_are_those_of_a_plain_run(session, command, tmp_path, options):
    make_adapter(tmp_path / "adapter", *FAULTS)
    command("run", "adapter/adapter.toml", "--out", "plain")
    done = session(ADAPTER, "--vcon-out=out", "-rs", *options)
    assert done.returncode == 1
    assert len(gaps_in(tmp_path / "plain")["mine"]) == 3
    assert gaps_in(tmp_path / "out") == gaps_in(tmp_path / "plain")
    assert summary_in(tmp_path / "out")["selection"] == {}
    assert "+ /subject: (absent)" in done.stdout and "inconclusive: the vector's valid twin" in done.stdout


@pytest.mark.field
def test_all_vectors_give_the_same_gaps_in_every_way(session, cli, tmp_path):
    make_adapter(tmp_path / "adapter", *FAULTS)
    cli("run", "adapter/adapter.toml", "--out", "plain")
    for number in (1, 2):
        cli("run", "adapter/adapter.toml", "--shard", f"{number}/2", "--out", number)
    cli("merge", 1, 2, "--out", "merged")
    session(ADAPTER, "--vcon-out=out", *XDIST, plugins=["pytest_vcon_conformance"])
    assert gaps_in(tmp_path / "plain")["mine"]
    assert gaps_in(tmp_path / "plain") == gaps_in(tmp_path / "merged") == gaps_in(tmp_path / "out")


def test_a_baseline_lists_expected_failures(session, command, tmp_path):
    make_adapter(tmp_path / "adapter", *FAULTS)
    command("run", "adapter/adapter.toml", "--out", "plain")
    command("baseline", "plain", "--output", "known.json")
    baseline = json.loads((tmp_path / "known.json").read_text())
    baseline["families"] = [{"implementation": "mine", "family": "leniency", "reason": "we are no validator"}]
    (tmp_path / "known.json").write_text(json.dumps(baseline))
    known = session(ADAPTER, "--vcon-baseline=known.json", "--junitxml=junit.xml")
    assert known.returncode == 0 and " xfailed" in known.stdout and "meets the baseline" in known.stdout
    assert ": we are no validator" in (tmp_path / "junit.xml").read_text()

    make_adapter(tmp_path / "adapter", "refuses:address", "drops:subject", "drops:uuid")
    session(ADAPTER, "--vcon-baseline=known.json", "--junitxml=junit.xml")
    cases = ElementTree.parse(tmp_path / "junit.xml").iter("testcase")
    failures = {
        (case.get("classname").rpartition(".")[2], "XPASS" in case[0].text)
        for case in cases
        if case.find("failure") is not None
    }
    assert failures == {("roundtrip", False)}


def test_a_fix_passes_unless_stale_entries_are_to_fail(session, command, tmp_path):
    command("run", make_adapter(tmp_path / "adapter", "unread:subject", "drops:subject"), "--out", "plain")
    command("baseline", "plain", "--output", "known.json")
    make_adapter(tmp_path / "adapter", "drops:subject")
    done = session(ADAPTER, "--vcon-baseline=known.json")
    assert done.returncode == 0 and "uncovered" in done.stdout and "stale" in done.stdout
    assert session(ADAPTER, "--vcon-baseline=known.json", "--vcon-fail-on-stale").returncode == 1


@pytest.mark.skipif(pytest.version_tuple < (8, 3), reason="-m takes arguments from pytest 8.3")
def test_selection_in_a_project(session, write, tmp_path):
    make_adapter(tmp_path / "adapter", *FAULTS)
    write("pytest.ini", "[pytest]\ntestpaths = checks")
    write("checks/test_own.py", "import os\ndef test_own(): os.chdir('checks')")
    chosen = "not vcon or vcon(draft='core-04', section='4.2', operation='validate', level='MUST')"
    done = session(ADAPTER, "-v", "-m", chosen, "-k", "own or party.name", "--vcon-out=out")
    ran = [line.split()[0] for line in done.stdout.splitlines() if "PASSED" in line]
    assert done.returncode == 0 and ran[0] == "checks/test_own.py::test_own"
    assert ran[1:] and all(name.startswith("vcon/mine/core-04::validate::party.name.") for name in ran[1:])
    assert len(summary_in(tmp_path / "out")["selection"]["vectors"]) == len(ran[1:])


def test_what_is_not_claimed_is_one_test_and_all_in_the_log(session, command, write, tmp_path):
    command("run", make_adapter(tmp_path / "adapter"), "--out", "before")
    command("baseline", "before", "--output", "known.json")
    write("adapter/shim.py", (tmp_path / "adapter/shim.py").read_text() + "del validate\n")
    command("run", "adapter/adapter.toml", "--out", "plain")
    done = session(ADAPTER, "--vcon-out=out", "-rs")
    assert done.returncode == 0 and " 1 skipped" in done.stdout
    assert re.search(r"not claimed: \d+ tests \(validate \d+", done.stdout)
    assert summary_in(tmp_path / "out")["implementations"] == summary_in(tmp_path / "plain")["implementations"]
    less = session(ADAPTER, "--vcon-baseline=known.json", "vcon/mine::not-claimed")
    assert less.returncode == 1 and "claims less than in the baseline: validate in core-04" in less.stdout


def test_the_ids_that_are_printed_can_be_given_back(session, write, tmp_path):
    def failed(*arguments):
        done = session(f"--vcon-adapter={tmp_path / 'adapter'}", *arguments, cwd=tmp_path / "checks")
        return sorted(re.findall(r"^FAILED (\S+)", done.stdout, re.MULTILINE)), done.stdout.splitlines()[-1]

    make_adapter(tmp_path / "adapter", "drops:subject", name="@a/b[c]")
    write("pytest.ini", "[pytest]")
    write("checks/test_own.py", "def test_own(): assert False")
    (first, *ours, own), _ = failed()
    assert own == "test_own.py::test_own" and first.startswith("../vcon/@a%2Fb%5Bc%5D/core-04::roundtrip::")
    again, total = failed("--lf", "--deselect", first)
    assert again == [*ours, own] and "passed" not in total
    again, total = failed(first, ours[0].removeprefix("../"), *XDIST)
    assert again == [first, ours[0]] and "passed" not in total
    slip = session(ADAPTER, first.removeprefix("../").rpartition("::")[0] + "::base.minimall")
    assert slip.returncode == 4 and "::roundtrip::base.minimal?" in slip.stderr


def test_nothing_is_loaded_without_the_option(session, write):
    write("test_own.py", "import sys\ndef test_own(): assert 'conformance.runner' not in sys.modules")
    assert "1 passed in" in session(plugins=["pytest_vcon_conformance"]).stdout


def test_a_set_up_fault_stops_the_session_without_a_verdict(session, tmp_path):
    missing = session("--vcon-adapter=absent.toml")
    assert missing.returncode == 4 and "neither a manifest" in missing.stderr
    make_adapter(tmp_path / "adapter")
    (tmp_path / "adapter/shim.py").write_text("raise SystemExit('broken on purpose')")
    done = session(ADAPTER, "--vcon-out=out")
    assert done.returncode == 2 and "1 failed in" in done.stdout and "broken on purpose" in done.stdout
    assert not (tmp_path / "out/summary.json").exists()


def test_allure_gets_labels_and_evidence(session, tmp_path):
    make_adapter(tmp_path / "adapter", "drops:subject")
    session(ADAPTER, "-pallure_pytest.plugin", "--alluredir=allure", "-k", "roundtrip and vcon.subject")
    results = [json.loads(path.read_text()) for path in (tmp_path / "allure").glob("*-result.json")]
    assert len({each["historyId"] for each in results}) == len(results)
    failed = next(each for each in results if each["status"] == "failed")
    labels = {each["name"]: each["value"] for each in failed["labels"]}
    assert labels["epic"] == "core-04" and "subject" in labels["feature"] and labels["story"]
    files = {each["name"]: (tmp_path / "allure" / each["source"]).read_text() for each in failed["attachments"]}
    assert '"subject"' in files["input"] and '"subject"' not in files["output"] and "/subject" in files["diff"]
