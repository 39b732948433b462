"""What the field set and the check for invented members show of real libraries."""

import json
import os
import shutil

import pytest

from conformance.util import bundled

pytestmark = pytest.mark.field


def titles(cli, tmp_path, adapter, *vectors):
    selection = (part for vector in vectors for part in ("--vector", vector))
    done = cli("run", adapter, "--operation", "roundtrip", *selection, "--out", "out")
    assert done.returncode == 0, done.stdout + done.stderr
    (library,) = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    return [gap["message"].partition(", seen in")[0] for gap in library["gaps"]]


def test_vcon_lib_crashes_on_a_null_array(cli, tmp_path):
    assert "crashes on null for an optional array or value" in titles(
        cli, tmp_path, "vcon-lib", "base.text", "parameter.null.vcon.dialog"
    )


def test_pydantic_vcon_refuses_the_placeholders_of_most_public_vcons(cli, tmp_path):
    found = titles(cli, tmp_path, "pydantic-vcon", "redacted.empty", "field.placeholders")
    assert [each for each in found if each.startswith("refuses")] == ['refuses "redacted": {}']


def test_vcon_lib_adds_members_to_a_signed_form_that_it_loads_and_saves(cli, tmp_path):
    for folder in ("vcon-lib", "shared"):
        shutil.copytree(bundled.ADAPTERS / folder, tmp_path / folder)
    manifest = tmp_path / "vcon-lib/adapter.toml"
    manifest.write_text('forms = ["unsigned", "signed"]\n' + manifest.read_text())
    found = titles(cli, tmp_path, str(manifest), "jws.text")
    assert 'adds members to a signed or encrypted form: "attachments", "created_at"' in found


@pytest.mark.skipif("VCON_JS" not in os.environ, reason="needs a copy of vcon-js")
def test_vcon_js_invents_empty_tags(cli, tmp_path):
    assert titles(cli, tmp_path, "vcon-js", "base.text") == ['invents empty members: "analysis", "attachments", "tags"']
