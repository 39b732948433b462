"""The first question of the room: does vcon-lib read what python-vcon writes?"""

import json

import pytest

pytestmark = pytest.mark.field


def test_vcon_lib_reads_all_that_python_vcon_writes_although_they_share_no_syntax(cli, tmp_path):
    cli("interop", "python-vcon", "vcon-lib", "--out", "event")
    cells = json.loads((tmp_path / "event/interop.json").read_bytes())["cells"]
    of_pair = {
        each["exchange"]: each for each in cells if (each["writer"], each["reader"]) == ("python-vcon", "vcon-lib")
    }
    built, signed = of_pair["build"], of_pair["sign"]
    assert built["state"] == "no shared syntax" and built["passed"] == built["tried"] >= 16
    assert signed["passed"] == signed["verdict_only"] == signed["tried"] > 0
