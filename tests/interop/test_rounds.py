"""Answers from several rounds: the newest win, and none is ignored."""

import hashlib
import json
import tarfile
from pathlib import Path

import pytest

from conformance.util import base64url
from tests.interop.teams import BUILDS, KEEPS
from tests.interop.test_interop import answer_kit, reference

DROPS = "import json\ndef roundtrip(data): return json.dumps(json.loads(data) | {'subject': None})"
FIXED = "def roundtrip(data): return data"


@pytest.mark.parametrize("version", ["", 'version = "2"'], ids=["same version", "new version"])
def test_live_answers_win_and_then_the_later_folder(cli, shim, version):
    assert cli("interop", shim(DROPS), "--out", "first").returncode == 1
    fixed = shim(FIXED, claims=version)
    for participants in (("first", fixed), (fixed, "first"), ("first", "second")):
        done = cli("interop", *participants, "--out", "third" if "second" in participants else "second")
        assert done.returncode == 0 and "1 answer in first replaced" in done.stdout
    assert cli("interop", "second", "first", "--out", "fourth").returncode == 1


def answer(kit, draft):
    for task in json.loads((kit / "tasks.json").read_text())["tasks"]:
        if task["operation"] == "hash":
            (kit / "answers" / f"{task['task']}.refused").write_text("no")
    (kit / "participant.toml").write_text(f'name = "team"\ndrafts = ["{draft}"]\n')


def test_answers_to_the_kit_of_another_draft_are_refused(cli, tmp_path):
    cli("interop", "--kit", "kit")
    answer(tmp_path / "kit", "core-02")
    done = cli("interop", "kit", "--out", "event")
    assert done.returncode == 2 and "--draft core-02" in done.stderr

    answer(tmp_path / "kit", "core-04")
    (tmp_path / "kit/answers/hash-0123456789abcdef.ok").touch()
    assert "1 answer not judged" in cli("interop", "kit", "--out", "event").stdout


def test_a_later_kit_holds_only_the_new_tasks_in_each_teams_own_revision(cli, shim, judged, tmp_path):
    def tasks(kit):
        return json.loads((tmp_path / kit / "tasks.json").read_text())["tasks"]

    def hand_back(kit):
        answer_kit(tmp_path / kit, "old", roundtrip=lambda data: data)
        (tmp_path / kit / "participant.toml").write_text('name = "old"\ndrafts = ["0.0.1"]')
        cli("interop", "--join", "event", kit)

    cli("interop", "--kit", "first", "--draft", "0.0.1")
    hand_back("first")
    cli("interop", "--join", "event", shim(BUILDS, "new"), "--kit", "second")
    assert [(it["operation"], it["arguments"], it["for"]) for it in tasks("second")] == [
        ("roundtrip", {"draft": "0.0.1"}, ["old"])
    ] * 4
    hand_back("second")
    assert judged("event")["cells"]["build", "new", "old"]["passed"] == 4
    assert "Wrote 0 tasks" in cli("interop", "event", "--kit", "third").stdout


def test_a_new_version_is_asked_again_for_all_that_it_drops_and_passes_only_then(cli, write, shim, tmp_path):
    def hand_back(kit, version, **operations):
        answer_kit(tmp_path / kit, "closed", **operations)
        write(f"{kit}/participant.toml", f'name = "closed"\nversion = "{version}"\ndrafts = ["core-04"]')
        return cli("interop", "--join", "event", kit)

    def sha512(data):
        return b"sha512-" + base64url.encode(hashlib.sha512(data).digest()).encode()

    def next_kit(name):
        cli("interop", "event", "--kit", name)
        return {each["operation"] for each in json.loads((tmp_path / name / "tasks.json").read_text())["tasks"]}

    cli("interop", "--kit", "first")
    assert hand_back("first", "7.0", hash=lambda data: b"sha512-AAAA").returncode == 1
    cli("report", "event", "--output", "grid.html")
    assert "Nothing to fix" not in (tmp_path / "grid.html").read_text()
    cli("interop", "--join", "event", shim(BUILDS + KEEPS))
    next_kit("second")
    done = hand_back("second", "7.1", roundtrip=lambda data: data)
    assert done.returncode == 2 and "the kit of closed is not complete" in done.words and "dropped" in done.words
    assert "Fixed" not in (told := cli("compare", "event").stdout) and "Not yet confirmed as fixed: closed" in told

    assert next_kit("third") == {"hash", "roundtrip"}
    assert hand_back("third", "7.1", hash=sha512, roundtrip=reference.roundtrip).returncode == 0
    told = cli("compare", "event").stdout
    assert "Fixed: closed" in told and "from 1 error (" in told and "Version: closed: from 7.0 to 7.1" in told
    assert next_kit("fourth") == set()


def test_a_file_of_changes_is_the_revision_of_the_kit_and_the_relay(cli, shim, write, judged, tmp_path):
    changes = 'name = "core-04-next"\nbase = "core-04"\nsyntax = "0.4.1"\n'
    path = write("next.toml", changes + '[[change]]\nadd = "party.language"\ntype = "String"\noptional = true')
    cli("interop", "--kit", "kit", "--draft", path)
    assert 'drafts = ["core-04"]' in (tmp_path / "kit/participant.toml").read_text()
    answer_kit(tmp_path / "kit", "closed", roundtrip=lambda data: data)
    forgets = shim(KEEPS.replace("return data", "return data.replace(b'language', b'tongue')"))
    event = judged("kit", forgets, "--draft", path)
    assert event["scores"][0]["passed"] and event["left_out"] == []
    assert [[fault["pointer"] for fault in leg["faults"]] for leg in event["relay"]] == [[], ["/parties/*/language"]]
    path.unlink()
    assert "party.language" in cli("report", "judged").stdout


def test_what_release_0_1_0_wrote_opens_whole(cli, judged, tmp_path):
    """The archive has an event, a returned kit and the two judged together, without the log of that."""
    with tarfile.open(Path(__file__).with_name("release-0.1.0.tar.xz")) as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (path := tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())
    stored = json.loads((tmp_path / "scoreboard/interop.json").read_bytes())

    def counts(cells):
        return {(it["exchange"], it["writer"], it["reader"], it["passed"], it["tried"]) for it in cells if it["tried"]}

    for sources in (["scoreboard"], ["event", "kit"]):
        event = judged(*sources)
        assert counts(event["cells"].values()) == counts(stored["cells"])
        ((now,), (then,)) = event["scores"], stored["scores"]
        assert then.items() <= now.items() and event["left_out"] == []
    assert {place[0] for place in counts(stored["cells"])} == {"build", "sign", "encrypt"}
    assert cli("report", "scoreboard", "--output", "grid.html").returncode == 0
    assert "loses subject" in (tmp_path / "grid.html").read_text()
    assert "<testsuite" in cli("report", "judged", "--format", "junit").stdout
    assert cli("compare", "event", "scoreboard").returncode == 0
