"""Teams that have only files, and what an organiser supplies."""

import base64
import json

import pytest

from conformance.interop.files_only import read_vcons
from conformance.interop.grid import Grids
from conformance.interop.supplies import read_supplies
from conformance.util import bundled
from conformance.util.errors import SetupError
from conformance.vectors.sets import golden_set
from tests.interop.teams import KEEPS
from tests.interop.test_interop import participant, reference
from tests.samples import data

SCENARIO = {
    "format": "vcon-conformance-scenario",
    "people": [{"phone": "+12025550100"}, {"phone": "+12025550101"}],
    "exchanges": [
        {
            "kind": "call",
            "at": "2025-04-18T14:04:28Z",
            "among": [0, 1],
            "content": {"media_type": "audio/x-wav", "file": "media/call.wav"},
        }
    ],
}
IMPORTS = """
from building import build
from protecting import decrypt, encrypt, sign, verify
from reading import roundtrip
"""
READER = {name: getattr(reference, name) for name in ("validate", "roundtrip", "read", "append", "verify", "decrypt")}


def test_each_file_goes_to_the_grid_of_its_form_and_the_row_of_its_label(write, tmp_path):
    for name in ("base.text", "jws.text", "jwe.text"):
        write(f"ours/teams/{name}.vcon", data(name))
    write("ours/old.json", data("base.text", "0.0.2"))
    write("ours/wrong.vcon", json.dumps(json.loads(data("base.text")) | {"subject": 1}))
    write("ours/cut.vcon", data("base.text")[:50])
    cells = Grids([read_vcons(tmp_path / "ours"), participant("r", **READER)]).cells()
    shown = {(each.exchange, each.row): (each.state, each.passed, each.tried) for each in cells}
    assert {place: shown[place] for place in shown if place[0] not in ("read", "append")} == {
        ("build", "ours (0.0.2)"): ("no shared syntax", 0, 1),
        ("build", "ours (0.4.0)"): ("fails", 1, 3),
        ("sign", "ours"): ("works", 1, 1),
        ("encrypt", "ours"): ("works", 1, 1),
    }
    assert {(each.blame, each.tasks) for each in cells[1].problems} == {
        ("writer", ("wrong.vcon",)),
        ("writer", ("cut.vcon",)),
    }


def test_no_golden_vector_as_a_file_gets_a_sound_reader_blamed(write, tmp_path):
    vectors = golden_set("core-04")
    for name in sorted(name for name, each in vectors.vectors.items() if "validate" in each.operations)[::12]:
        write(f"ours/{name}.vcon", vectors.data[name])
    for path in (tmp_path / "ours").iterdir():
        if b"{" not in path.read_bytes()[:9]:
            path.unlink()
    cells = Grids([read_vcons(tmp_path / "ours"), participant("r", **READER)]).cells()
    blames = {each.blame for cell in cells for each in cell.problems}
    assert sum(cell.passed for cell in cells) > 100 and "writer" in blames and "reader" not in blames


def test_a_folder_that_is_handed_in_again_takes_back_what_it_no_longer_holds(cli, judged, write, shim):
    write("ours/a.vcon", data("base.text"))
    withdrawn = write("ours/b.vcon", data("base.minimal"))
    assert cli("interop", "--join", "event", "ours").returncode == 0
    withdrawn.unlink()
    cli("interop", "--join", "event", "ours")
    assert judged("event", shim(KEEPS))["cells"]["build", "ours", "mine"]["through"] == ["a.vcon"]


def test_a_link_among_the_files_is_not_followed(write, tmp_path):
    write("ours/a.vcon", data("base.text"))
    (tmp_path / "ours/more").symlink_to(write("private/b.vcon", data("base.text")).parent)
    with pytest.raises(SetupError, match="link"):
        read_vcons(tmp_path / "ours")


@pytest.fixture
def assets(write):
    write("assets/media/call.wav", b"RIFF\r\n\xff\x00")
    write("assets/Call.scenario", b"\xef\xbb\xbf" + json.dumps(SCENARIO).encode())
    for part in ("key", "chain"):
        pem = (bundled.PKI / f"direct.{part}.pem").read_bytes()
        write(f"assets/ours.{part}.pem", pem.replace(b"\n", b"\r\n"))


def test_the_organisers_scenarios_media_and_keys_reach_every_team(assets, cli, judged, write, tmp_path):
    assert cli("interop", "--join", "event", "--supply", "assets").returncode == 0
    write("team/shim.py", f"import sys\nsys.path.insert(0, {str(bundled.ADAPTERS / 'reference')!r})\n" + IMPORTS)
    manifest = 'name = "team"\ndrafts = ["core-04"]\n[python]\nsuite = true\n[import]\nfile = "shim.py"'
    event = judged("event", write("team/adapter.toml", manifest))
    through = {task for cell in event["cells"].values() for task in cell["through"] if task.startswith("supplied.")}
    assert through == {"supplied.call", "supplied.sign.ours", "supplied.encrypt.ours"}
    (name,) = (each["name"] for each in event["documents"] if each["task"] == "supplied.call")
    answers = json.loads((tmp_path / "judged/answers.json").read_bytes())["participants"][1]["answers"]
    assert json.loads(base64.b64decode(answers[name]["document"]))["dialog"][0]["body"] == "UklGRg0K_wA"


def test_an_expired_key_is_taken_and_no_verifier_is_blamed_for_refusing_it(write, tmp_path):
    for part in ("key", "chain"):
        write(f"assets/old.{part}.pem", (bundled.PKI / f"expired.{part}.pem").read_bytes())
    warnings = []
    organiser = read_supplies(tmp_path / "assets", 60, warnings.append)
    (cell,) = Grids([participant("team", sign=reference.sign, verify=reference.verify)], organiser).cells()
    assert len(warnings) == 1 and [(it.blame, it.tasks) for it in cell.problems] == [
        ("neither", ("supplied.sign.old",))
    ]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("Call.scenario", json.dumps(SCENARIO).replace("media/", "../secret/"), "not a file within its folder"),
        ("Call.scenario", json.dumps(SCENARIO).replace("[0, 1]", "[0, 7]"), "cannot build with call"),
        ("ours.key.pem", (bundled.PKI / "signer.key.pem").read_bytes(), "the reference cannot"),
        ("ours.chain.pem", "", "no certificate"),
        ("theirs.key.pem", "", "needs both"),
    ],
    ids=["outside", "index", "other key", "no chain", "half"],
)
def test_an_organisers_slip_is_refused_before_a_team_is_blamed_for_it(
    assets, cli, write, tmp_path, name, content, words
):
    write("secret/call.wav", "x")
    write(f"assets/{name}", content)
    done = cli("interop", "--join", "event", "--supply", "assets")
    assert done.returncode == 2 and words in done.stderr and not (tmp_path / "event").exists()


def test_json_that_was_never_meant_as_a_vcon_is_named_and_blames_nobody(judged, write, shim):
    write("ours/call.json", data("base.text"))
    write("ours/package.json", '{"name": "ours"}')
    event = judged("ours", shim("def roundtrip(data): return data", "r"))
    assert event["cells"]["build", "ours", "r"]["through"] == ["call.json"] and "package.json" in event["left_out"][0]
