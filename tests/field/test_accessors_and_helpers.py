"""Faults in the accessors and helpers of two libraries are reported, and each shows without our shim too."""

import json
import subprocess

import pytest

from conformance.transports.discovery import find_target
from conformance.transports.environments import interpreter_for
from conformance.util import bundled
from conformance.vectors.sets import golden_set

pytestmark = pytest.mark.field

PRELUDE = """
import asyncio, json, sys
from vcon import Vcon

text = open(sys.argv[1]).read()

def raises(call):
    try:
        call()
    except Exception as error:
        return repr(error)
    return ""

def loaded():
    if hasattr(Vcon, "build_from_json"):
        return Vcon.build_from_json(text)
    vcon = Vcon()
    vcon.loads(text)
    return vcon

def after(change):
    vcon = Vcon.build_new()
    change(vcon)
    return vcon.to_dict()
"""
START = "'2025-03-04T10:00:00Z'"
# For each library and its draft: a vector that fails, and what is then true of a direct call.
FAULTS = {
    ("vcon-lib", "core-04"): {
        "build.analysis.binary": "'padding' in raises(lambda: Vcon.build_new().add_analysis("
        "type='tts', dialog=0, vendor='v', body='QQ', encoding='base64url'))",
        "build.failed~add_incomplete_dialog": f"'body' in after(lambda v: v.add_incomplete_dialog({START}, 'busy'))"
        "['dialog'][0]",
        "read.find.dialog.absent": "'KeyError' in raises(lambda: loaded().find_dialogs_by_type('text'))",
        "read.find.analysis.absent": "'KeyError' in raises(lambda: loaded().find_analysis_by_type('summary'))",
        "party.org.plain~strict": "'org' not in Vcon.build_from_json(text, 'strict').parties[0]",
        "party.dept.plain~strict": "'dept' not in Vcon.build_from_json(text, 'strict').parties[0]",
        "base.recording-set~strict": "'recordings' not in Vcon.build_from_json(text, 'strict').dialog[1]"
        " and 'recording_set' not in Vcon.build_from_json(text, 'strict').dialog[0]",
    },
    ("python-vcon", "0.0.2"): {
        "read.prior.amended": "loaded().amended is None and 'appended' in json.loads(text)",
        "read.uuid.encrypted": "loaded().uuid is None and json.loads(text)['unprotected']['uuid']",
        "read.text.base64url": "asyncio.run(loaded().get_dialog_text(0))[0]['text'] == 'R3LDvMOfZQ'",
        "read.originator.implied.text": "'duration' in raises(lambda: asyncio.run(loaded().get_dialog_text(0)))",
        "read.body.none.dialog.empty~get_dialog_body": "'no body' in raises(lambda: asyncio.run("
        "loaded().get_dialog_body(0)))",
    },
}


@pytest.mark.parametrize(("name", "draft"), FAULTS)
def test_each_fault_is_an_error_and_shows_in_a_direct_call(cli, tmp_path, name, draft):
    faults, target = FAULTS[name, draft], find_target(name)
    selection = [part for vector in faults for part in ("--vector", vector)]

    assert cli("run", name, "--draft", draft, *selection, "--out", "out").returncode == 1

    gaps = json.loads((tmp_path / "out/summary.json").read_text())["implementations"][0]["gaps"]
    assert {vector for gap in gaps if gap["severity"] == "error" for vector in gap["vectors"]} >= faults.keys()
    python = interpreter_for(target.manifest, target.folder)
    for vector, shown in faults.items():
        file = bundled.VECTORS / draft / golden_set(draft).vectors[vector.partition("~")[0]].file
        done = subprocess.run([python, "-c", f"{PRELUDE}\nassert {shown}", file], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, (vector, done.stderr)
