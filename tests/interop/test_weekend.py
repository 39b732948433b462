"""Five teams on their own laptops, over three rounds."""

import json
import shutil
import socket

import pytest

from conformance.util import bundled
from tests.interop.teams import BUILDS, FORGETS, KEEPS, MISBUILDS
from tests.samples import data

TEMPLATES = bundled.ADAPTERS / "templates"


def from_template(kind, folder):
    shutil.copytree(TEMPLATES / kind, folder)
    manifest = folder / "adapter.toml"
    manifest.write_text(manifest.read_text().replace('"mine"', f'"{folder.name}"'))
    return manifest


@pytest.fixture
def down(write):
    """Its port is taken, and nothing listens there."""
    with socket.socket() as taken:
        taken.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{taken.getsockname()[1]}"
        table = f'[http]\nurl = "{url}"\nstore.path = "/vcons"\nfetch.path = "/vcons/{{uuid}}"'
        yield write("down/adapter.toml", f'name = "down"\ndrafts = ["core-04"]\n{table}\n')


def test_a_locked_server_is_unavailable_and_the_rest_are_judged(cli, shim, tmp_path):
    locked = from_template("http", tmp_path / "locked")
    server = locked.with_name("server.py")
    server.write_text(server.read_text().replace("self.answer(201)", "self.answer(401)"))
    done = cli("interop", locked, shim(BUILDS + KEEPS), "--out", "event")
    assert done.returncode == 0 and "locked is unavailable" in done.stdout and "401" in done.stderr
    assert "4/4" in done.stdout


@pytest.mark.parametrize("process", ["python", pytest.param("node", marks=pytest.mark.field)])
def test_the_grid_of_a_weekend_is_that_of_a_live_run(cli, judged, shim, write, down, tmp_path, process):
    write("connector/call.vcon", data("conversation.contact-centre"))
    library = shim(MISBUILDS + FORGETS, "library")
    others = [
        from_template(process, tmp_path / "worker"),
        from_template("http", tmp_path / "server"),
        "connector",
        down,
    ]

    def play_round(*teams):
        """Each team has the folder to itself for a moment, and may only add to its own part."""
        for team in teams:
            before = {path: path.read_bytes() for path in tmp_path.glob("event/**/*.*")}
            done = cli("interop", "--join", "event", team)
            after = {path: path.read_bytes() for path in tmp_path.glob("event/**/*.*")}
            assert before.items() <= after.items() and len(after) - len(before) <= 1
            assert done.returncode in (0, 1) and len(done.stdout.splitlines()) <= 80
        return done

    assert "down is unavailable" in play_round(library, *others).stderr
    first = judged("event")
    assert first["cells"]["build", "connector", "worker"]["state"] == "not answered"

    play_round(library, *others[:2])
    second = judged("event")
    shutil.copytree(tmp_path / "event", tmp_path / "saturday")
    assert (first["round"], second["round"]) == (1, 2)
    assert not any(cell["waiting"] for cell in second["cells"].values())
    assert [each["pointer"] for each in second["cells"]["build", "connector", "library"]["problems"]] == ["/subject"]
    assert play_round(library, "connector").words.count("There is nothing new to share.") == 1

    shim(BUILDS + KEEPS, "library")
    assert "replaced by live ones" in play_round(library).words
    # Only the documents that the fix has changed are new, and the answers to the old ones do not count.
    stale = judged("event")["cells"]["build", "library", "server"]
    assert stale["waiting"] == ["build.escapes.subject", "build.subject"] and stale["tried"] == 2
    done = play_round(*others[:2])
    assert done.returncode == 0 and "Fixed: library (reader) §4.1.7: loses subject" in done.words

    weekend, live = judged("event"), judged(library, *others)
    assert weekend["round"] == 3 and weekend["cells"] == live["cells"] and weekend["relay"] == live["relay"]
    assert {place[1:]: cell["state"] for place, cell in live["cells"].items() if place[0] == "build"} == {
        (writer, reader): "unavailable" if "down" in (writer, reader) else "works"
        for writer in ("library", "connector", "down")
        for reader in ("library", "worker", "server", "down")
    }
    shared = "".join(path.read_text() for path in tmp_path.glob("event/**/*.json"))
    assert tmp_path.name not in shared and "127.0.0.1" not in shared

    forward, back = cli("compare", "saturday", "event"), cli("compare", "event", "saturday", "--format", "json")
    assert (forward.returncode, back.returncode) == (0, 1) and "Better: connector to library" in forward.stdout
    assert "loses subject" in [each["message"] for each in json.loads(back.stdout)["causes_new"]]


def test_a_team_that_is_down_is_not_said_to_lack_a_call(cli, down):
    done = cli("interop", "--join", "event", down)
    assert done.returncode == 2 and "down is unavailable" in done.stdout and "Nobody offers" not in done.stdout
