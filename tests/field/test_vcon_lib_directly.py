"""Each gap in a verdict that we publish against vcon-lib shows when the library is called without our shim."""

import json
import subprocess

import pytest

from conformance.transports.discovery import find_target
from conformance.transports.environments import interpreter_for

pytestmark = pytest.mark.field

DIRECT_CALLS = """
import json, pathlib, sys
from vcon import Vcon

def outcome(operation, text):
    try:
        if operation == "validate":
            if not Vcon.validate_json(text)[0]:
                return "refused"
            tokens = [each for each in ("lawful_basis", "wtf_transcription") if each in text]
            results = Vcon.build_from_json(text).validate_extensions() if tokens else {}
            return "ok" if all(results[each]["is_valid"] for each in tokens if each in results) else "refused"
        Vcon.build_from_json(text).to_json()
    except ValueError:
        return "refused"
    except Exception:
        return "crash"
    return "ok"

calls = json.load(sys.stdin)
outcomes = [outcome(operation, pathlib.Path(path).read_bytes().decode()) for operation, path in calls]
pathlib.Path("outcomes.json").write_text(json.dumps(outcomes))
"""
OUTCOMES = {"accepts-invalid": "ok", "rejects-valid": "refused", "crash": "crash"}


def test_each_gap_shows_in_a_direct_call(cli, tmp_path):
    assert cli("run", "vcon-lib", "--operation", "validate", "--operation", "roundtrip", "--out", ".").returncode == 1
    gaps = json.loads((tmp_path / "summary.json").read_text())["implementations"][0]["gaps"]
    # The other tests in this folder cover output, and the further ways.
    gaps = [gap for gap in gaps if gap["kind"] in OUTCOMES and not gap["message"].startswith("only with")]
    target = find_target("vcon-lib")
    calls = json.dumps([(gap["operation"], gap["input"]) for gap in gaps]).encode()
    python = interpreter_for(target.manifest, target.folder)
    subprocess.run([python, "-c", DIRECT_CALLS], input=calls, cwd=tmp_path, capture_output=True, check=True)
    assert len(gaps) > 100
    assert json.loads((tmp_path / "outcomes.json").read_text()) == [OUTCOMES[gap["kind"]] for gap in gaps]
