"""One real implementation by import and by its command, installed from the registry."""

import json

import pytest

pytestmark = pytest.mark.field


def test_python_vcon_has_the_same_gaps_by_import_and_by_its_command(cli, tmp_path):
    selection = ("--draft", "0.0.2", "--vector", "sign.minimal", "--vector", "legacy.mimetype.attachment")

    done = cli("run", "python-vcon", "python-vcon-cli", *selection, "--out", "out")

    assert done.returncode == 1, done.stderr
    library, command = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    for each, transport in ((library, "import"), (command, "cli")):
        assert (each["version"], each["claims"]["transport"]) == ("0.6.0", transport)
        assert "stand-ins for pyjq" in each["claims"]["runtime"]
    messages = [gap["message"] for gap in library["gaps"]]
    assert messages == [gap["message"] for gap in command["gaps"]]
    # Its migration looks for `attachment`, and so passes over `attachments`.
    assert any("mimetype" in message for message in messages)
    assert any("jws.header.repeated" in message for message in messages)


def test_python_vcon_is_tried_on_the_forgeries_although_it_refuses_the_drafts_layouts(cli, tmp_path):
    cli("run", "python-vcon", "--operation", "verify", "--operation", "decrypt", "--out", "out")

    (library,) = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    assert [row["inconclusive"] < 10 for row in library["operations"]] == [True] * 4
    taken = {(row["operation"], *row["taken"]) for row in library["layouts"]}
    assert taken == {("verify", "repeated"), ("decrypt", "protected", "repeated")}
