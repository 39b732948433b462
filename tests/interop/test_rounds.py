"""Answers from several rounds: the newest win, and none is ignored."""

import json

import pytest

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
