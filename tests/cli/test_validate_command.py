"""The `validate` and `explain` commands, on files as users bring them."""

import gzip
import json
import os

import pytest

from tests.samples import data, document, encoded

GOOD, BAD = encoded(), encoded(uuid="nope")
PRETTY = json.dumps(document(), indent=2).encode()


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def verdicts(done):
    return [(line["source"], line["valid"]) for line in lines(done)]


def test_a_json_line_has_the_public_fields(cli, write):
    broken = document()
    del broken["analysis"][0]["vendor"]
    write("a.vcon", json.dumps(broken))
    done = cli("validate", "a.vcon", "--format", "JSONL", "--draft", "Core-04")
    assert done.returncode == 1
    finding = {
        "rule": "analysis.vendor.required",
        "severity": "error",
        "draft": "core-04",
        "section": "4.5.6",
        "pointer": "/analysis/0/vendor",
        "message": "vendor must be present",
    }
    assert lines(done) == [
        {"source": "a.vcon", "draft": "core-04", "form": "unsigned", "valid": False, "findings": [finding]}
    ]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.vcon", PRETTY.replace(b"\n", b"\r\n"), [("a.vcon", True)]),
        ("a.vcon", b"\xef\xbb\xbf" + PRETTY, [("a.vcon", True)]),
        ("a.vcon", GOOD + b"\n\n\n", [("a.vcon", True)]),
        ("appel é 1.txt", gzip.compress(PRETTY), [("appel é 1.txt", True)]),
        ("a.txt", GOOD + b"\r\n\r\n" + BAD + b"\r\n", [("a.txt:1", True), ("a.txt:3", False)]),
        ("a.jsonl.gz", gzip.compress(b"{oops\n" + GOOD), [("a.jsonl.gz:1", False), ("a.jsonl.gz:2", True)]),
        ("a.json", b"\xef\xbb\xbf[\n" + PRETTY + b"," + BAD + b"]", [("a.json#/0", True), ("a.json#/1", False)]),
    ],
)
def test_reads_each_container(cli, write, name, content, expected):
    write(name, content)
    assert verdicts(cli("validate", name, "--format", "jsonl")) == expected


def test_reads_standard_input(cli):
    assert verdicts(cli("validate", "--format", "jsonl", stdin=gzip.compress(GOOD + b"\n" + BAD))) == [
        ("-:1", True),
        ("-:2", False),
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"uuid": 1,}', "trailing comma at line 1 column 12"),
        (b"", "the input is empty"),
        (b"[]", "this is an array"),
        (PRETTY.decode().encode("utf-16"), "UTF-16"),
        ('{"subject": "é"}'.encode("latin-1"), "byte 0xe9 at offset 13 is not UTF-8"),
        (gzip.compress(GOOD)[:-9], "the gzip data is corrupt"),
    ],
)
def test_bad_input_gets_one_message_that_names_the_cause(cli, write, content, cause):
    write("a.vcon", content)
    done = cli("validate", "a.vcon", "--format", "jsonl")
    ((finding,),) = (line["findings"] for line in lines(done))
    assert done.returncode == 1
    assert cause in finding["message"]


def test_one_bad_path_does_not_end_a_batch(cli, write):
    write("tree/b/2.vcon.json", BAD)
    write("tree/a/1.VCON", GOOD)
    write("tree/a/deep.json", b"[" * 500)
    write("tree/notes.txt", "not looked at")
    write("tree/.git/x.json", "hidden")
    done = cli("validate", "missing.vcon", "tree", "--format", "jsonl")
    assert done.returncode == 2
    assert [valid for _, valid in verdicts(done)] == [None, True, None, False]
    assert "missing.vcon: no such file" in done.stderr
    assert "limit of 200 levels" in done.stderr


def test_an_empty_folder_is_no_pass(cli, tmp_path):
    (tmp_path / "empty").mkdir()
    done = cli("validate", "empty")
    assert done.returncode == 2
    assert "holds no file" in done.stderr


def test_a_gzip_bomb_is_refused(cli, write):
    write("bomb.vcon", gzip.compress(b" " * 2**24) * 64)
    done = cli("validate", "bomb.vcon")
    assert done.returncode == 2
    assert "larger than the limit of 256 MiB" in done.stderr


def test_the_summary_counts_by_rule_and_shows_waivers(cli, write):
    for name in ("a.vcon", "b.vcon"):
        write(name, BAD)
    done = cli("validate", ".", "--waive", "uuid.syntax", "--format", "summary")
    assert done.returncode == 0
    assert ["waived", "uuid.syntax", "4.1.2", "2", "2"] in [line.split() for line in done.stdout.splitlines()]
    assert "2 documents: 2 valid, 0 invalid, 2 findings waived" in done.stdout


def test_control_characters_stay_text(cli, write):
    write("a.vcon", encoded(**{"\x1b[2J\u202e": 1}))
    done = cli("validate", "a.vcon")
    assert "\\x1b[2J\\u202e" in done.stdout
    assert "\x1b" not in done.stdout


def test_many_files_give_the_same_on_one_core_and_on_several(cli, write):
    for number in range(1100):
        write(f"tree/{number:04}.vcon", BAD if number % 7 else GOOD)
    write("tree/0600.jsonl", (GOOD + b"\n") * 150)
    one, several = (cli("validate", "tree", "--jobs", jobs) for jobs in (1, 3))
    assert one.stdout == several.stdout
    assert "1,250 documents: 308 valid, 942 invalid" in several.stdout


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_a_terminal_gets_a_progress_bar(monkeypatch):
    from conformance.cli import progress

    reader, writer = os.openpty()
    with open(writer, "w") as terminal:
        monkeypatch.setattr("sys.stderr", terminal)
        monkeypatch.setattr(progress, "_PATIENCE_SECONDS", -1)
        monkeypatch.setenv("TERM", "xterm")
        with progress.progress_bar() as update:
            update("documents", 3, 7)
        # A terminal hands on what was written in pieces, so it is read up to a last line.
        print("end", file=terminal, flush=True)
        with open(reader, "rb") as screen:
            shown = b""
            while b"end" not in shown:
                shown += screen.readline()
    assert b"3/7" in shown


def test_explain_shows_a_good_and_a_bad_example(cli):
    done = cli("explain", "Analysis.Vendor.Required")
    assert "#section-4.5.6" in done.stdout
    assert data("base.analysis").decode().strip() in done.stdout
    assert "/analysis/0/vendor: (absent)" in done.stdout


def test_explain_suggests_a_rule(cli):
    done = cli("explain", "analysis.vendor.requird")
    assert done.returncode == 2
    assert "did you mean analysis.vendor.required?" in done.stderr


@pytest.mark.parametrize(("draft", "is_contested"), [("core-03", True), ("core-04", False)])
def test_a_contested_finding_says_so(cli, write, draft, is_contested):
    undated = document()
    del undated["created_at"]
    write("a.vcon", json.dumps(undated))
    shown = cli("validate", "a.vcon", "--draft", draft).stdout
    assert ("vcon.created_at.required" in shown, "contested]" in shown) == (True, is_contested)
