"""A part of the golden vectors that stands in for all of them, so that whole runs are quick.

As a pytest plug-in (`-p tests.small_suite`) it does the same for that session and its workers.
"""

import json
import signal
import textwrap
from functools import cache
from types import SimpleNamespace

import pytest

from conformance.cli.main import main
from conformance.runner import plan as runner
from conformance.vectors.sets import VectorSet, golden_set

_KEPT = (
    "vcon.subject.",
    "vcon.uuid.",
    "party.tel.",
    "party.name.",
    "party.civicaddress.a",
    "civicaddress.a1.",
    "base.",
)

# Each fault is switched on by a word in the file `faults` beside the shim.
SHIM = textwrap.dedent("""
    import json
    from pathlib import Path

    FAULTS = (Path(__file__).parent / "faults").read_text().split()

    def has_party(vcon, name):
        parties = vcon.get("parties") if isinstance(vcon, dict) else None
        return isinstance(parties, list) and any(isinstance(each, dict) and name in each for each in parties)

    def validate(document):
        from conformance import validate as judge

        errors = [each for each in judge(document, draft="core-04").errors if f"allows:{each.rule}" not in FAULTS]
        if "allows:short" in FAULTS and len(str(json.loads(document).get("uuid"))) < 36:
            errors = [each for each in errors if each.rule != "uuid.syntax"]
        if errors or ("refuses:address" in FAULTS and has_party(json.loads(document), "civicaddress")):
            raise ValueError("no")

    def roundtrip(document):
        vcon = json.loads(document)
        if vcon.get("critical") or ("unread:subject" in FAULTS and "subject" in vcon):
            raise ValueError("no")
        if "crashes:subject" in FAULTS and "subject" in vcon:
            raise KeyError("subject")
        if "drops:subject" in FAULTS:
            vcon.pop("subject", None)
        if "drops:uuid" in FAULTS and "subject" in json.loads(document):
            del vcon["uuid"]
        if "marks:subject" in FAULTS and "subject" in vcon:
            vcon["subject"] = "<b>|[x](y)\\x1b[2J"
        return json.dumps(vcon).encode()
""")


@cache
def small_set(draft, starts=_KEPT):
    whole = golden_set(draft)
    kept = set()
    for name in whole.vectors:
        if name.startswith(starts) and "validate" in whole.vectors[name].operations:
            while name:
                kept.add(name)
                name = whole.vectors[name].twin
    return VectorSet(whole.draft, {name: each for name, each in whole.vectors.items() if name in kept}, whole.data)


def pytest_addoption():
    runner.with_large_vectors = small_set


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs the command in this process and on the small set, in a folder of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(runner, "with_large_vectors", small_set)
    monkeypatch.setattr(signal, "signal", lambda *_: None)

    def run(*arguments):
        status = main(list(map(str, arguments)))
        return SimpleNamespace(status=status, **capsys.readouterr()._asdict())

    return run


def make_adapter(folder, *faults, name="mine", version="1", claims=""):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "shim.py").write_text(SHIM)
    (folder / "faults").write_text(" ".join(faults))
    manifest = f'name = "{name}"\nversion = "{version}"\ndrafts = ["core-04"]\n{claims}\n[import]\nfile = "shim.py"\n'
    (folder / "adapter.toml").write_text(manifest)
    return folder / "adapter.toml"


def summary_in(folder):
    return json.loads((folder / "summary.json").read_text())


def gaps_in(folder):
    return {each["name"]: each["gaps"] for each in summary_in(folder)["implementations"]}
