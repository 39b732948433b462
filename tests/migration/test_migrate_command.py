import gzip
import json
import os

import pytest

from conformance.cli.main import main
from tests.legacy_documents import OLDEST, OLDEST_UPGRADED, call, dumped, vcon

OLD = dumped(OLDEST)
UNDATED = dumped(vcon("0.0.1", dialog=[call(start="2025-03-04T10:00:00")]))
SIGNED = dumped({"payload": "e30", "signatures": []})


def test_one_file_goes_to_stdout_and_its_report_to_stderr(cli, write):
    path = write("old.vcon", OLD)
    done = cli("migrate", path, "--to", "CORE-04")
    assert (done.returncode, json.loads(done.stdout), path.read_bytes()) == (0, OLDEST_UPGRADED, OLD)
    assert "/dialog/0/mimetype: now mediatype" in done.stderr


def test_errors_that_remain_give_status_1_and_text_stays_text(cli):
    done = cli("migrate", "-", stdin=UNDATED[:-1] + ',"\x9b31m":1,"\x9b31m":1}'.encode())
    assert (done.returncode, json.loads(done.stdout)["vcon"]) == (1, "0.4.0")
    assert "time zone" in done.stderr
    assert "\x9b" not in done.stderr


def test_a_folder_keeps_its_paths_and_containers(cli, write, tmp_path):
    write("in/a/old.vcon.gz", gzip.compress(OLD))
    write("in/lines.jsonl", OLD + b"\n" + dumped(vcon()) + b"\n" + UNDATED)
    write("in/list.json", b"[" + OLD + b"]")
    assert cli("migrate", "in", "--out", "out").returncode == 1
    out = tmp_path / "out"
    assert json.loads(gzip.decompress((out / "a/old.vcon.gz").read_bytes())) == OLDEST_UPGRADED
    assert [json.loads(line)["vcon"] for line in (out / "lines.jsonl").read_text().splitlines()] == ["0.4.0"] * 3
    assert json.loads((out / "list.json").read_text()) == [OLDEST_UPGRADED]
    report = json.loads((out / "migration-report.json").read_text())
    assert list(report.items())[:2] == [("format", "vcon-conformance-migration"), ("version", 1)]
    assert (report["complete"], report["remaining"]) == (True, [])
    assert [document["valid"] for document in report["documents"]] == [True, True, False, True, True]

    assert cli("migrate", "out", "--out", "again").returncode == 1
    for name in ("a/old.vcon.gz", "lines.jsonl", "list.json"):
        assert (tmp_path / "again" / name).read_bytes() == (out / name).read_bytes()


def test_a_refused_file_does_not_stop_the_others(cli, write, tmp_path):
    done = cli("migrate", write("signed.vcon", SIGNED), write("old.vcon", OLD), "--out", "out")
    assert (done.returncode, "signed.vcon: the document is signed" in done.stderr) == (2, True)
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"old.vcon", "migration-report.json"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["a"], "need --out"),
        (["a/old.vcon", "--out", "a"], "exists"),
        (["a", "--out", "a/new"], "inside the input"),
        (["a", "b", "--out", "out"], "would both be"),
        (["a/old.vcon", "--to", "core-02"], "the targets are"),
        (["missing.vcon"], "no such file"),
        (["a", "missing.vcon", "--out", "out"], "No such file"),
        (["empty", "--out", "out"], "holds no file"),
        (["a/old.vcon", "--out", "new.JSON"], "--out takes a folder"),
        (["a", "--out", "b/old.vcon"], "--out takes a folder"),
    ],
)
def test_usage_faults_write_nothing(cli, write, tmp_path, arguments, words):
    inputs = {write("a/old.vcon", OLD): OLD, write("b/old.vcon", OLD): OLD}
    (tmp_path / "empty").mkdir()
    done = cli("migrate", *arguments)
    assert (done.returncode, done.stdout, words in done.stderr) == (2, "", True)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == inputs


@pytest.mark.parametrize(("cause", "status"), [(KeyboardInterrupt(), 130), (OSError(28, "No space left"), 2)])
def test_work_that_is_cut_short_says_what_is_left(write, tmp_path, monkeypatch, capsys, cause, status):
    paths = [str(write(f"in/{name}.vcon", OLD)) for name in "abc"]
    rename = os.rename

    def stop_at_the_second(staged, path):
        if path.endswith("b.vcon"):
            raise cause
        rename(staged, path)

    monkeypatch.setattr(os, "rename", stop_at_the_second)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert main(["migrate", *paths, "--out", str(tmp_path / "out")]) == status
    report = json.loads((tmp_path / "out/migration-report.json").read_text())
    assert (report["complete"], report["remaining"], len(report["documents"])) == (False, paths[1:], 1)
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"a.vcon", "migration-report.json"}
    said = capsys.readouterr().err
    assert "holds 1 of 3 files" in said
    assert "again with an empty folder" in said


@pytest.mark.parametrize("command", ["migrate", "validate"])
@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("a.jsonl", json.dumps([OLDEST, OLDEST], indent=2).encode(), "array"),
        ("a.NDJSON.gz", gzip.compress(b"\xef\xbb\xbf[" + OLD + b",\r\n" + OLD + b"]\r\n"), "array"),
        ("a.jsonl", json.dumps(OLDEST, indent=2).encode(), "object"),
    ],
    ids=["indented", "gzipped", "object"],
)
def test_one_value_that_is_named_as_json_lines_gets_one_message(cli, write, command, name, data, kind):
    done = cli(command, write(name, data))
    assert (done.returncode, (done.stdout + done.stderr).count(f"one JSON {kind}, not JSON Lines")) == (2, 1)


def test_json_lines_with_a_broken_first_line_are_not_taken_for_an_array(cli, write):
    assert "a.jsonl:1: " in cli("migrate", write("a.jsonl", b"[\n" + OLD + b"\n" + OLD)).stderr


def test_what_a_refusal_holds_back_is_counted_and_recorded(run, write):
    write("in/a.jsonl", OLD + b'\n{"cut\n' + OLD + b"\n")
    write("in/b.vcon", OLD)
    write("in/c.jsonl", b'{"cut\n')
    done = run("in", out="out")
    assert (done.status, done.report["held_back"]) == (2, [{"source": os.path.join("in", "a.jsonl"), "documents": 2}])
    assert b"5 documents to core-04: 1 valid, 0 with errors left, 2 refused, 2 held back." in done.stdout


@pytest.mark.parametrize("others", [[], ["in/a.vcon"]], ids=["alone", "beside a vCon"])
def test_a_zip_in_a_folder_is_to_be_unpacked(run, write, others):
    for name in ("in/calls.ZIP", *others):
        write(name, OLD)
    done = run("in", out="out")
    said = done.stdout.decode() + done.stderr
    assert "calls.ZIP" in said and "unpack it" in said and "name it" not in said
