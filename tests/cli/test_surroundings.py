"""Commands among links, pipes, closed streams, private files and hostile names."""

import json
import os
import re
import signal
import stat
import subprocess
import threading
import time
from pathlib import Path

import pytest

from tests.conftest import PYTHON
from tests.samples import data, document

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, pipes and permissions")

VALID = json.dumps(document("base.text")).encode()
INVALID = json.dumps(document("base.text", created_at="soon")).encode()
BASELINE = {"adapters": {"a" * 200: []}, "format": "vcon-conformance-baseline", "version": 1}


def redirected(tmp_path, redirection, *arguments):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", PYTHON, "-m", "conformance", *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120, umask=0o022)
    assert "Traceback" not in done.stderr
    assert "Exception ignored" not in done.stderr
    return done


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize("command", [("validate",), ("migrate", "--out", "out")])
def test_a_linked_folder_is_read_once(cli, write, tmp_path, command):
    write("in/sub/a.vcon", VALID)
    write("elsewhere/b.vcon", INVALID)
    for name, target in {"again": "sub", "linked": "../elsewhere", "twice": "linked", "sub/loop": ".."}.items():
        (tmp_path / "in" / name).symlink_to(target)
    done = cli(*command, "in")
    assert (done.returncode, "2 documents" in done.stdout) == (1, True)
    assert "3 paths (a folder that was already read): in/again, in/twice, in/sub/loop" in done.stdout


@pytest.mark.parametrize("command", [("validate",), ("validate", "--format", "jsonl"), ("migrate", "--out", "out")])
def test_what_is_passed_over_is_counted_and_named(write, tmp_path, command):
    for name in ("a.vcon", ".hidden.vcon", "1.txt", "2.txt", "3.txt", "4.txt"):
        write(f"in/{name}", VALID)
    write("in/known.json", b"\xef\xbb\xbf" + json.dumps(BASELINE, indent=4).encode())
    os.mkfifo(tmp_path / "in/pipe.vcon")
    (tmp_path / "in/gone").symlink_to("nowhere")
    done = redirected(tmp_path, "", *command, "in")
    assert done.returncode == 0
    assert re.findall("Passed over (.*)", done.stderr if "jsonl" in command else done.stdout) == [
        "1 path (a dangling link): in/gone",
        "1 path (a pipe or a device): in/pipe.vcon",
        "1 path (a record of this suite): in/known.json",
        "4 paths (another ending): in/1.txt, in/2.txt, in/3.txt and 1 more",
        "1 path (hidden): in/.hidden.vcon",
    ]


def test_a_missing_document_behind_a_link_and_a_record_inside_a_vcon_do_not_pass(cli, write, tmp_path):
    write("in/a.vcon", json.dumps(json.loads(INVALID) | {"x": BASELINE}))
    (tmp_path / "in/gone.vcon").symlink_to("nowhere")
    (tmp_path / "in/self.vcon").symlink_to("self.vcon")
    assert "0 valid, 1 invalid; 2 inputs could not be read" in cli("validate", "in").stdout


def test_migrated_files_are_no_more_readable_than_their_sources(write, tmp_path):
    for name, bits in {"open.vcon": 0o644, "team.vcon": 0o640, "own.vcon": 0o600, "shut/a.vcon": 0o644}.items():
        write(f"in/{name}", VALID).chmod(bits)
    (tmp_path / "in").chmod(0o755)
    (tmp_path / "in/shut").chmod(0o700)
    redirected(tmp_path, "", "migrate", "in", "--out", "out")
    assert {path.name: mode(path) for path in (tmp_path / "out").rglob("*")} == {
        "open.vcon": 0o644,
        "team.vcon": 0o640,
        "own.vcon": 0o600,
        "shut": 0o700,
        "a.vcon": 0o600,
        "migration-report.json": 0o600,
    }
    redirected(tmp_path, "> new.vcon", "migrate", "in/own.vcon")
    assert (mode(tmp_path / "new.vcon"), (tmp_path / "new.vcon").read_bytes()) == (0o600, VALID)


@pytest.mark.parametrize(
    ("redirection", "arguments", "status", "message"),
    [
        (">&-", "validate a.vcon", 2, "standard output is closed"),
        (">&-", "explain date.syntax", 2, "standard output is closed"),
        ("<&-", "validate", 2, "standard input is closed"),
        ("<&-", "migrate -", 2, "standard input is closed"),
        ("2>&- <&-", "migrate a.vcon --out out", 0, ""),
        ("2>&-", "validate absent.vcon", 2, ""),
        (">/dev/full", "explain date.syntax", 2, "No space left"),
        ("2>/dev/full", "validate absent.vcon", 2, ""),
    ],
)
def test_a_closed_or_full_stream_gives_a_message(write, tmp_path, redirection, arguments, status, message):
    if "/dev/full" in redirection and not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    write("a.vcon", VALID)
    done = redirected(tmp_path, redirection, *arguments.split())
    assert (done.returncode, message in done.stderr, "vcon-conformance:" in done.stdout) == (status, True, False)


def test_an_endless_file_as_an_option_meets_the_limit(cli, write):
    import resource

    def limit_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    done = cli("validate", write("a.vcon", VALID), "--prior", "/dev/zero", preexec_fn=limit_memory)
    assert (done.returncode, "/dev/zero: larger than the limit" in done.stderr) == (2, True)


@pytest.mark.parametrize("form", ["text", "jsonl", "sarif"])
def test_no_name_or_value_becomes_a_command_to_a_ci_runner(cli, write, form):
    names = ["::error::x.vcon", " ::stop-commands::x.vcon", "a##[error].vcon", "##vso[task.complete].vcon"]
    for name in names:
        write(name, json.dumps(document("base.text", created_at="###[error]", **{"\n::error::x": 1})))
    done = cli("validate", *names, "absent\n::error::x", "--format", form)
    assert not re.search(r"^\s*::|##(vso)?\[", done.stdout + done.stderr, re.MULTILINE)
    if form == "jsonl":
        assert [json.loads(line)["source"] for line in done.stdout.splitlines()][:4] == names
    if form == "text":
        assert done.stdout.count(".vcon: invalid") == 4
        assert "##[" not in cli("validate", "--##[error]").stderr


def _children(parent):
    return Path(f"/proc/{parent}/task/{parent}/children").read_text().split()


def _is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="needs Linux")
def test_workers_end_when_the_command_is_killed(write, tmp_path):
    write("a.vcon", INVALID)
    command = [PYTHON, "-m", "conformance", "validate", "--verbose", "--jobs", "2", *["a.vcon"] * 3000]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        # The rest of the output is never read, which holds the command in mid-run.
        process.stdout.read(1)
        workers = _children(process.pid)
        process.kill()
    deadline = time.monotonic() + 20
    while (left := list(filter(_is_running, workers))) and time.monotonic() < deadline:
        time.sleep(0.05)
    for pid in left:
        os.kill(int(pid), signal.SIGKILL)
    assert (len(workers) >= 2, left) == (True, [])


def test_a_named_pipe_among_many_files_is_read_whole(write, tmp_path):
    write("a.vcon", data("base.text"))
    os.mkfifo(pipe := tmp_path / "pipe.jsonl")
    threading.Thread(target=pipe.write_bytes, args=((INVALID + b"\n") * 150,), daemon=True).start()
    done = redirected(tmp_path, "", "validate", "--jobs", "2", "--format", "summary", pipe, *["a.vcon"] * 1000)
    assert "1,000 valid, 150 invalid" in done.stdout


def test_the_schema_of_an_export_is_passed_over(cli, write):
    write("export/scoring.json", '{"format": "vcon-conformance-scoring", "version": 1}')
    for folder in ("export", "mine"):
        write(f"{folder}/schema.json", '{"type": "object"}')
    done = cli("validate", "export", "mine")
    assert "mine/schema.json: invalid" in done.stdout and "export/schema.json: invalid" not in done.stdout
    assert "2 paths (a record of this suite)" in done.stdout + done.stderr
