"""What git, drives and other people do to the folder of an event."""

import json
import os
import shutil
from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from conformance.interop.folder import file_name, hand_in, read_event
from conformance.interop.likeness import is_alike
from conformance.interop.publishing import Scrubber
from conformance.transports.interface import Answer, Request
from conformance.vectors.identities import arguments_of, keyring_of
from tests.interop.teams import BUILDS, FORGETS, KEEPS
from tests.interop.test_interop import reference
from tests.miniatures import call
from tests.samples import data

CELL = ("build", "writer", "reader")


@pytest.fixture(scope="module")
def played():
    return {}


@pytest.fixture
def rounds(played, cli, shim, tmp_path):
    """The reader's two files in an event where it loses the subject in round 1, and keeps it in round 2."""
    if not played:
        for source, name in ((BUILDS + KEEPS, "writer"), (FORGETS, "reader"), (KEEPS, "reader")):
            cli("interop", "--join", "event", shim(source, name))
        played.update({path.relative_to(tmp_path): path.read_bytes() for path in tmp_path.glob("event/**/*.json")})
    for name, content in played.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    return sorted(tmp_path.glob("event/teams/reader-*/*"))


def edit(path, to=None, claims=(), **members):
    content = json.loads(path.read_bytes())
    content["participants"][0] |= members
    content["participants"][0]["claims"] |= dict(claims)
    (to or path).write_text(json.dumps(content))


def test_line_ends_file_times_copies_and_litter_change_nothing(rounds, judged, cli, tmp_path):
    before = judged("event")
    for path in tmp_path.glob("event/**/*.json"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    os.utime(rounds[1], (0, 0))
    shutil.copy(rounds[0], rounds[0].with_name("zz (Ann's conflicted copy).json"))
    shutil.copytree(rounds[0].parent, f"{rounds[0].parent} (1)")
    (rounds[0].parent / ".syncthing.round-3.json.tmp").write_text("{")
    assert judged("event") == before and before["cells"][CELL]["state"] == "works"
    assert "replaced by its newest, of round 2" in cli("report", "event").stdout


@pytest.mark.parametrize(
    ("spoil", "state", "words"),
    [
        (lambda first, second: second.write_bytes(second.read_bytes()[:200]), "fails", "may be damaged"),
        (lambda first, second: second.write_text(f"<<<<<<< HEAD\n{second.read_text()}"), "fails", "may be damaged"),
        (lambda first, second: (second.unlink(), second.symlink_to(first)), "fails", "not a plain file"),
        (
            lambda first, second: second.write_text('{"format": "vcon-conformance-answers", "version": 9}'),
            "fails",
            "later",
        ),
        (lambda first, second: edit(second, id="../../x"), "fails", "may be damaged"),
        (lambda first, second: edit(second, claims={"name": "writer"}), "fails", "whose folder this is not"),
        (lambda first, second: first.unlink(), None, "until its earlier files have arrived"),
        (lambda first, second: edit(first, first.with_name("other.json"), id="ab", time="9"), "works", "give way"),
    ],
    ids=["cut", "conflict", "link", "later", "id", "impostor", "hole", "second laptop"],
)
def test_a_bad_file_is_named_and_costs_only_its_own_team(rounds, judged, spoil, state, words):
    spoil(*rounds)
    event = judged("event")
    assert event["cells"].get(CELL, {}).get("state") == state and words in "".join(event["left_out"])
    assert event["cells"]["build", "writer", "writer"]["state"] == "works"


def test_claims_that_this_release_does_not_know_spoil_nothing_and_are_not_rewritten(rounds, cli, tmp_path):
    edit(rounds[1], claims={"drafts": ["core-99", "../x.toml", "core-04"], "migrates_on_load": "core-99"})
    done = cli("interop", "--join", "event")
    assert done.returncode == 0 and "nothing new to share" in done.stdout


def test_no_name_leaves_the_folder_or_meets_another(rounds, tmp_path):
    names = ["Team", "team", "../../team", "con", "C:\\team", "チーム", "隊", "x" * 300]
    assert len({file_name(each).lower() for each in names}) == len(names)
    record = read_event(tmp_path / "event")[0][0][0]
    for name in names:
        path = hand_in(tmp_path / "other", replace(record, claims=replace(record.claims, name=name)))
        assert path.resolve().parents[1] == tmp_path.resolve() / "other/teams"
    assert sorted(history[0].claims.name for history in read_event(tmp_path / "other")[0]) == sorted(names)


def test_nothing_is_written_through_a_link(rounds, cli, shim, tmp_path):
    (tmp_path / "private").mkdir()
    (tmp_path / "event/teams" / file_name("third")).symlink_to(tmp_path / "private")
    done = cli("interop", "--join", "event", shim(KEEPS, "third"))
    assert (done.returncode, list((tmp_path / "private").iterdir())) == (2, []) and "is a link" in done.stderr


def test_a_dropped_team_is_gone_until_it_joins_again(rounds, cli, judged, shim):
    assert CELL not in judged("event", "--drop", "Reader")["cells"] and CELL in judged("event")["cells"]
    assert "did you mean reader" in cli("interop", "event", "--drop", "reeader").stderr
    assert "reader is dropped" in cli("interop", "--join", "event", "--drop", "reader").stdout
    assert CELL not in judged("event")["cells"]
    cli("interop", "--join", "event", shim(KEEPS, "reader"))
    assert judged("event")["cells"][CELL]["state"] == "works"


def test_a_team_that_goes_down_midway_keeps_only_its_earlier_answers(rounds, cli, judged, shim):
    tires = "calls = []\ndef roundtrip(data):\n    calls.append(1)\n    assert len(calls) < 3\n    return b'{}'"
    before = judged("event")["cells"]
    done = cli("interop", "--join", "event", shim(tires, "reader"), shim(tires, "third"))
    assert done.returncode == 0 and "reader is unavailable; its answers of round 2 stand" in done.words
    after = judged("event")["cells"]
    assert after[CELL] == before[CELL] and after["build", "writer", "third"]["state"] == "unavailable"


def test_an_adapter_that_does_not_start_is_unavailable_wherever_it_is_named(rounds, judged, shim):
    broken = shim("import no_such_library", "reader")
    for order in (("event", broken), (broken, "event")):
        (team,) = (each for each in judged(*order)["teams"] if each["name"] == "reader")
        assert (team["presence"], team["round"]) == ("unavailable", 2)


def test_to_offer_less_is_a_regression_and_no_fix(rounds, cli, shim, tmp_path):
    rounds[1].unlink()
    shutil.copytree(tmp_path / "event", tmp_path / "before")
    cli("interop", "--join", "event", shim("def hash(data): return data", "reader"))
    done = cli("compare", "before", "event", "--format", "markdown")
    assert done.returncode == 1 and "2 tasks no longer offered" in done.stdout and "- Fixed" not in done.stdout


def test_one_folder_tells_what_changed_over_the_whole_event(rounds, cli, shim):
    """The late team's fault comes and goes after the first round, and a further round follows."""
    for source, version in ((FORGETS, "1"), (KEEPS, "2"), (KEEPS, "3")):
        cli("interop", "--join", "event", shim(source, "late", claims=f'version = "{version}"'))
    done = cli("compare", "event")
    assert done.returncode == 0 and {
        "Fixed: reader (reader) §4.1.7: loses subject",
        "Fixed: late (reader) §4.1.7: loses subject",
        "Relay: late: now kept everything (before: loses subject)",
        "Version: late: from 1 to 3",
        "Better: writer to late, build and read: from 2/4 to 4/4",
    } <= set(done.stdout.splitlines())


@pytest.mark.parametrize("folder", ["evnt", ".", "event/teams/mine"])
def test_to_join_the_wrong_folder_is_told(rounds, cli, write, folder):
    write("ours/a.vcon", data("base.text"))
    told = cli("interop", "--join", folder, "ours").words
    assert "Started a new event" in told and "If you meant the event in event" in told
    assert "new event" not in cli("interop", "--join", folder, "ours").words


def test_the_page_follows_the_folder_until_it_is_stopped(rounds, cli, monkeypatch, tmp_path):
    fix, pages = rounds[1].read_bytes(), []
    steps = [lambda: rounds[1].write_bytes(fix[:99]), lambda: rounds[1].write_bytes(fix)]

    def pause(_):
        pages.append((tmp_path / "grid.html").read_text())
        if not steps:
            raise KeyboardInterrupt
        steps.pop(0)()

    rounds[1].unlink()
    monkeypatch.setattr("conformance.cli.events.sleep", pause)
    assert cli("report", "event", "--output", "grid.html", "--follow").returncode == 0
    assert [("still syncing" in each, "Fixed: reader" in each) for each in pages] == [(0, 0), (1, 0), (0, 1)]
    assert "location.reload" in pages[-1] and "location.reload" not in (tmp_path / "grid.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("report event --follow", "--output grid.html"),
        ("report event --format junit", "HTML or Markdown"),
        ("report event --output event/teams/grid.html", "another --output"),
        ("compare event nowhere", "only be compared with another"),
        ("compare nowhere", "name the later run too"),
        ("interop event --out event", "--join"),
    ],
)
def test_a_slip_is_told_what_to_do(rounds, cli, arguments, words):
    done = cli(*arguments.split())
    assert done.returncode == 2 and words in done.stderr


def test_what_a_team_says_tells_nothing_of_its_machine(monkeypatch, tmp_path):
    monkeypatch.setenv("SOME_SETTING", "acme-internal-7f3a")
    scrub = Scrubber(tmp_path / "my adapter")
    told = {
        f"cannot open {tmp_path}/my adapter/lib/x.py: no": "cannot open [path]/x.py: no",
        f"at file://{tmp_path}/schema.json#": "at file://[path]/schema.json#",
        r"in C:\Users\ann\vcon.py, line 3": "in [path]/vcon.py, line 3",
        "http://build-7:8000/vcon and 192.168.1.4": "http://[host]/vcon and [host]",
        "no tenant acme-internal-7f3a": "no tenant [secret]",
    }
    assert {said: scrub(said) for said in told} == told
    plain = "/dialog/0/type is not text/plain; see https://docs.example.org/errors and 1/2"
    assert scrub(plain) == plain


def test_only_a_real_change_replaces_an_answer():
    now = datetime.now(UTC).strftime("%Y-%m-%dT")
    first, second = "0195a1b2-c3d4-8e5f-832a-bc92ac6830cd", "0195a1b2-c3d4-8fff-832a-bc92ac6830cd"

    def alike(old, new, sent=""):
        return is_alike(Request("build", sent.encode()), Answer("ok", old.encode()), Answer("ok", new.encode()))

    assert alike(f"{first} {now}10:00:00.1Z", f"{second} {now}11:00:00.25Z")
    assert not alike(f"{now}10:00:00", f"{now}10:00:00Z")
    assert not alike("2025-03-04T10:00:00Z", "2025-03-04T11:00:00Z")
    assert not alike(second, first, sent=first)


def test_a_new_encryption_replaces_the_old_one_only_if_it_holds_something_else():
    arguments = {"draft": "core-04"} | arguments_of("recipient", "encrypt")
    request = Request("encrypt", data("encrypt.text"), arguments)
    old, same, other = (
        Answer("ok", call(reference.encrypt, data(name), arguments))
        for name in ("encrypt.text", "encrypt.text", "encrypt.minimal")
    )
    assert old != same
    assert [is_alike(request, old, new, keyring_of("recipient")) for new in (same, other)] == [True, False]
