"""The suite works outside its checkout, installed from a wheel or from git."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

pytestmark = pytest.mark.field

ROOT = Path(__file__).parents[2]


def uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *map(str, arguments)], check=True)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_runs_when_installed(source, tmp_path):
    if source == "wheel":
        uv("build", "--wheel", "--out-dir", tmp_path, ROOT)
    package = next(tmp_path.glob("*.whl")) if source == "wheel" else f"git+{ROOT.as_uri()}"
    uv("venv", "--python", sys.executable, tmp_path / "environment")
    uv("pip", "install", "--python", tmp_path / "environment", package)
    (site,) = tmp_path.glob("environment/**/site-packages")
    assert not (site / "vectors").exists()

    command = next(tmp_path.glob("environment/*/vcon-conformance*"))
    for arguments, status in (
        (("run", "reference", "vcon-lib", "--draft", "core-04", "--out", "out"), 1),
        (("report", "out", "--output", "report.html"), 0),
        (("vectors", "export", "vectors", "--draft", "core-04"), 0),
        (("validate", "vectors/core-04/valid/base.text.vcon"), 0),
        (("adapter", "init", "python", "mine"), 0),
    ):
        assert subprocess.run([command, *arguments], cwd=tmp_path, capture_output=True).returncode == status, arguments
    reference, library = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    assert (reference["conforms"], library["conforms"], library["version"]) == (True, False, "0.10.0")
