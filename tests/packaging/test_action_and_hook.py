"""The GitHub Action's script, the example workflow and the pre-commit hook."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest
import yaml
from markdown_it import MarkdownIt

from tests.packaging.environments import CRYPTOGRAPHY_USER, ROOT, environment_with, versions_in
from tests.samples import encoded
from tests.small_suite import make_adapter, summary_in

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
STEPS = ACTION["runs"]["steps"]
ONE_VECTOR = "--vector=base.text"
ECHO = "def roundtrip(document): return document"
PLUG_IN = """
    [build-system]
    requires = ["hatchling"]
    build-backend = "hatchling.build"
    [project]
    name = "plugged"
    version = "1"
    entry-points."vcon_conformance.adapters".plugged = "plugged:MANIFEST"
"""


@pytest.fixture
def action(tmp_path, tmp_path_factory):
    """Runs the steps as a runner does. Unless `installs` is set, this Python stands in for the first step's."""

    def run(installs=False, job=None, **given):
        inputs = {name: each.get("default", "") for name, each in ACTION["inputs"].items()}
        inputs |= {"python": sys.executable, **given}
        context = {f"inputs.{name}": str(value) for name, value in inputs.items()}
        context["steps.install.outputs.python"] = sys.executable
        runner = tmp_path_factory.mktemp("runner")
        output, page = runner / "output", runner / "page"
        page.touch()
        variables = os.environ | (job or {}) | {"RUNNER_TEMP": runner, "GITHUB_ACTION_PATH": ROOT}
        variables |= {"GITHUB_OUTPUT": output, "GITHUB_STEP_SUMMARY": page}
        for step in STEPS if installs else STEPS[1:]:
            output.write_text("")
            own = {name: context[value.strip("${ }")] for name, value in step["env"].items()}
            line = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
            done = subprocess.run(line, cwd=tmp_path, env=variables | own, capture_output=True, text=True, timeout=600)
            outputs = dict(each.split("=", 1) for each in output.read_text().splitlines())
            context |= {f"steps.{step.get('id')}.outputs.{name}": value for name, value in outputs.items()}
            if done.returncode:
                break
        ending = done.returncode, outputs.get("status")
        return SimpleNamespace(ending=ending, page=page.read_text("utf-8"), log=done.stdout + done.stderr)

    return run


def test_no_input_becomes_shell_text():
    assert not any("${{" in step["run"] for step in STEPS)


def test_a_missing_or_surplus_input_is_a_set_up_fault(action):
    for done in (action(), action(adapter="reference", merge="parts")):
        assert done.ending == (2, "2") and "Give either" in done.page and "\n::error title=" in done.log


def test_the_cause_of_a_set_up_fault_is_text_in_the_summary_and_in_an_annotation(action, shim, write):
    library = write("library/broken.py", 'raise ImportError("50%0A\\r<img src=c>\\n\\n# h\\n::add-mask::a")')
    done = action(adapter=shim(f"import sys\nsys.path.append({str(library.parent)!r})\nimport broken"))
    *_, resumed, annotation = done.log.splitlines()
    assert done.ending == (2, "2") and re.fullmatch(r"::\w+::", resumed)
    assert annotation.startswith("::error title=") and "50%250A" in annotation and f"{library}, line 1" in annotation
    page = MarkdownIt("commonmark").render(done.page)
    assert "&lt;img src=c&gt;" in page and "<img" not in page and "<h1>h" not in page and str(library) in page


def test_a_failed_installation_is_in_the_summary_and_in_an_annotation(action, tmp_path):
    (tmp_path / "bash").symlink_to(shutil.which("bash"))
    done = action(installs=True, job={"PATH": str(tmp_path)}, python="absent", adapter="reference")
    assert done.ending[0] == 2 and "needs Python 3.11" in done.page and done.log.startswith("::error title=")


def test_a_merge_takes_arguments(action, cli, shim):
    cli("run", shim("def roundtrip(document): return b'{}'"), ONE_VECTOR, "--out", "before")
    cli("baseline", "before", "--output", "known.json")
    cli("run", shim(ECHO), ONE_VECTOR, "--out", "parts/1")
    done = action(merge="parts", baseline="known.json", arguments="--fail-on-stale")
    assert done.ending == (1, "1") and "told to fail on that" in done.page


def test_the_python_of_a_checkout_replaces_the_pins(action, shim):
    manifest = shim(ECHO, claims='python.packages = ["./absent"]')
    done = action(adapter=manifest, arguments="--vector base.text", **{"checkout-python": sys.prefix})
    assert done.ending == (0, "0")


def test_an_implementation_can_write_neither_commands_to_the_log_nor_markup_to_the_summary(action, shim):
    hostile = "x\n::add-mask::a\n##[error]b\n\n</details><img src=c> [d](//e.invalid) ![f](g)\n# h"
    manifest = shim(f"VERSION = {hostile!r}\ndef roundtrip(document): raise KeyError({hostile!r})")
    done = action(adapter=manifest, arguments=ONE_VECTOR)
    assert done.ending == (1, "1"), done.log
    first, *between, last, annotation = done.log.splitlines()
    assert annotation.startswith("::error title=refusal in mine x") and "##[" not in annotation
    assert last == f"::{first.removeprefix('::stop-commands::')}::" and "add-mask" in "".join(between)
    page = MarkdownIt("commonmark").enable("table").render(done.page)
    assert "&lt;img src=c&gt;" in page
    assert "<img" not in page and 'href="//e' not in page and "<h1>h" not in page and page.count("</details>") == 1


@pytest.mark.field
def test_the_job_keeps_its_packages_and_its_shims_run_beside_them(action, shim, write, tmp_path):
    python = environment_with(tmp_path / "job", "pip", *CRYPTOGRAPHY_USER)
    before = versions_in(python)
    write("conformance/__init__.py", "raise SystemExit('the package of the job')")
    write("library/argparse.py", "VERSION = 'on the path of the job'")
    manifest = shim("import OpenSSL\nfrom argparse import VERSION\ndef roundtrip(document): return document")
    write("plug-in/pyproject.toml", PLUG_IN)
    write("plug-in/plugged/__init__.py", f"from pathlib import Path\nMANIFEST = Path({str(shim(ECHO, 'plugged'))!r})")
    job = {
        "PATH": os.pathsep.join((str(python.parent), os.environ["PATH"])),
        "PYTHONPATH": str(tmp_path / "library"),
        "PIP_TARGET": str(tmp_path / "target"),
    }
    inputs = {"adapter": f"{manifest}\nreference\nplugged", "draft": "core-04", "plug-ins": "./plug-in"}
    done = action(installs=True, job=job, python="python", arguments=ONE_VECTOR, **inputs)
    assert versions_in(python) == before and not (tmp_path / "target").exists()
    assert done.ending == (0, "0"), done.log
    assert summary_in(tmp_path / "vcon-results")["implementations"][0]["version"] == "on the path of the job"


@pytest.mark.field
def test_shards_pass_and_the_merge_gives_the_verdict(action, cli, tmp_path):
    folder = "my $(touch ran) adapter"
    make_adapter(tmp_path / folder, "drops:subject")
    for number in (1, 2):
        assert action(merge="parts").ending == (2, "2")
        inputs = {"shard": f"{number}/2", "out": f"parts/part {number}", "arguments": "--vector=vcon.subject.*\r\n\n"}
        part = action(adapter=f"{folder}/adapter.toml\n", draft="core-04", **inputs)
        assert (part.ending, part.page) == ((0, "1"), "")
    merged = action(merge="parts")
    assert merged.ending == (1, "1") and "does not conform" in merged.page
    assert summary_in(tmp_path / "vcon-results")["selection"] == {"vectors": ["vcon.subject.*"]}
    cli("baseline", "vcon-results", "--output", "known gaps.json")
    known = action(merge="parts", baseline="known gaps.json", allure="allure")
    assert known.ending == (0, "0") and known.page.startswith("# ✅ mine 1 meets the baseline")
    assert known.log.splitlines()[-1].startswith("::notice title=mine 1 meets") and "::error" not in known.log
    for pattern in ("vcon-results/junit.xml", "allure/*.json"):
        text = "".join(path.read_text("utf-8") for path in tmp_path.glob(pattern))
        assert "known gap" in text and "<failure" not in text and '"failed"' not in text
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
