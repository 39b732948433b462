import json
import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest

from conformance.cli.main import main


@pytest.fixture
def spec(tmp_path, monkeypatch, capsys):
    """Runs a `spec` command in this process, in a folder of its own and on a terminal 80 columns wide."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")

    def run(*arguments):
        status = main(["spec", *map(str, arguments)])
        output = capsys.readouterr()
        return SimpleNamespace(status=status, out=output.out, err=output.err)

    return run


@pytest.fixture
def checked(spec, write):
    """Checks a text, and gives the JSON report with the exit status in it."""

    def run(text, *options, name="draft.md"):
        write(name, text.encode())
        done = spec("check", name, "--format", "json", *options)
        return json.loads(done.out) | {"status": done.status}

    return run


@pytest.fixture
def git(tmp_path, monkeypatch):
    """Runs git in the test's folder, without the user's settings."""
    if not shutil.which("git"):
        pytest.skip("needs git")
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    command = ["git", "-c", "user.name=A", "-c", "user.email=a@example.com"]
    return lambda *arguments: subprocess.run([*command, *arguments], cwd=tmp_path, check=True, capture_output=True)
