"""The GitHub Action's script, the example workflow and the pre-commit hook."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.samples import encoded
from tests.small_suite import make_adapter, summary_in

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = ACTION["runs"]["steps"]


@pytest.fixture
def action(tmp_path):
    """Runs the step as a runner does, and gives its exit status, its output `status` and the job summary."""

    def run(**given):
        inputs = {name: each.get("default", "") for name, each in ACTION["inputs"].items()}
        inputs |= {"python": sys.executable, **given}
        variables = {name: inputs[re.search(r"inputs\.(\w+)", value)[1]] for name, value in STEPS[1]["env"].items()}
        files = {"GITHUB_OUTPUT": tmp_path / "output", "GITHUB_STEP_SUMMARY": tmp_path / "page"}
        for path in files.values():
            path.write_text("")
        line = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[1]["run"]]
        done = subprocess.run(line, cwd=tmp_path, env=os.environ | variables | files, timeout=300)
        return done.returncode, *(path.read_text().strip() for path in files.values())

    return run


def test_no_input_becomes_shell_text():
    assert not any("${{" in step["run"] for step in STEPS)


def test_a_missing_or_surplus_input_is_a_set_up_fault(action):
    assert action() == action(adapter="reference", merge="parts") == (2, "status=2", "")


@pytest.mark.field
def test_shards_pass_and_the_merge_gives_the_verdict(action, cli, tmp_path):
    folder = "my $(touch ran) adapter"
    make_adapter(tmp_path / folder, "drops:subject")
    for number in (1, 2):
        assert action(merge="parts")[:2] == (2, "status=2")
        inputs = {"shard": f"{number}/2", "out": f"parts/part {number}", "arguments": "--vector=vcon.subject.*\r\n\n"}
        assert action(adapter=f"{folder}/adapter.toml\n", draft="core-04", **inputs) == (0, "status=1", "")
    status, output, page = action(merge="parts")
    assert (status, output) == (1, "status=1") and "does not conform" in page
    assert summary_in(tmp_path / "vcon-results")["selection"] == {"vectors": ["vcon.subject.*"]}
    cli("baseline", "vcon-results", "--output", "known gaps.json")
    assert action(merge="parts", baseline="known gaps.json")[:2] == (0, "status=0")
    assert not (tmp_path / "ran").exists()


@pytest.mark.field
def test_the_linters_pass_the_workflow_and_the_action(write, tmp_path):
    """With the action as a local one, actionlint also checks the inputs that the workflow gives it."""
    workflow = (ROOT / "docs/examples/conformance.yml").read_text()
    write(".github/workflows/given.yml", workflow.encode())
    write(".github/workflows/local.yml", re.sub(r"OWNER/\S+", "./", workflow).encode())
    write("action.yml", (ROOT / "action.yml").read_bytes())
    (tmp_path / ".git").mkdir()
    subprocess.run(["actionlint"], cwd=tmp_path, check=True)
    for step in STEPS:
        subprocess.run(["shellcheck", "--shell=bash", "-"], input=step["run"], text=True, check=True)


def test_the_hook_takes_vcon_files_and_fails_on_an_invalid_one(cli, write):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    names = ["a.vcon", "calls/B.VCON.gz", "c.vcon.json", "package.json", "vcon.md"]
    assert [name for name in names if re.search(hook["files"], name)] == names[:3]
    program, *arguments = shlex.split(hook["entry"])
    assert program == "vcon-conformance"
    assert cli(*arguments, write("a.vcon", encoded(uuid="x"))).returncode == 1
