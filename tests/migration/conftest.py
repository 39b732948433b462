import json
from types import SimpleNamespace

import pytest

from conformance.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsysbinary):
    """Runs `migrate` in this process. With `out`, the result has that folder's report."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def migrate(*arguments, out=None):
        status = main(["migrate", *map(str, arguments), *(("--out", out) if out else ())])
        stdout, stderr = capsysbinary.readouterr()
        path = tmp_path / str(out) / "migration-report.json"
        report = json.loads(path.read_bytes()) if path.exists() else None
        return SimpleNamespace(status=status, stdout=stdout, stderr=stderr.decode(), report=report)

    return migrate
