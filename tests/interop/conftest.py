import json
from types import SimpleNamespace

import pytest

from conformance.cli.main import main


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """The command line in this process, since an event takes many commands."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status, (stdout, stderr) = main(list(map(str, arguments))), capfd.readouterr()
        return SimpleNamespace(returncode=status, stdout=stdout, stderr=stderr, words=" ".join(stdout.split()))

    return run


@pytest.fixture
def judged(cli, tmp_path):
    """Gives interop.json for these arguments, with its cells by their places."""

    def judge(*arguments):
        cli("interop", *arguments, "--out", "judged", "--quiet")
        event = json.loads((tmp_path / "judged/interop.json").read_bytes())
        return event | {"cells": {(it["exchange"], it["writer"], it["reader"]): it for it in event["cells"]}}

    return judge
