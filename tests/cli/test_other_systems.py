"""What differs on Windows and macOS, by simulation. None of this has run on those systems."""

import io
import os
import socket
import sys
from concurrent.futures import ThreadPoolExecutor, process

import pytest

from conformance.cli.console import prepare_streams
from conformance.cli.main import _parse
from conformance.runner.content_server import serve_content
from conformance.transports.programs import as_started, find_program
from conformance.util.errors import SetupError
from conformance.workers import in_order


@pytest.fixture
def windows(monkeypatch, write, tmp_path):
    for name in ("tools/npm", "tools/npm.cmd", "tools/node.exe", "adapter/bin/shim.exe", "adapter/run.bat"):
        write(name, b"")
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setenv("PATH", f'{tmp_path / "absent"}{os.pathsep}"{tmp_path / "tools"}"')
    monkeypatch.setenv("COMSPEC", "cmd.exe")
    return tmp_path


def test_a_program_is_found_from_the_manifest_and_by_its_ending(windows):
    folder = windows / "adapter"
    assert as_started(["bin/shim", "a b"], folder) == [str(folder / "bin/shim.exe"), "a b"]
    assert find_program("./run.bat", folder) == str(folder / "run.bat")
    assert find_program("node", folder) == str(windows / "tools/node.exe")
    assert find_program("npm", folder) == str(windows / "tools/npm.cmd")
    assert find_program("shim", folder) is None and find_program("shim", folder, str(folder / "bin"))


def test_the_arguments_of_a_batch_file_are_never_commands(windows):
    line = as_started(["npm", "run", "a&b"], windows)
    assert line.startswith('cmd.exe /d /v:off /s /c "') and "npm.cmd" in line and line.endswith(' run "a&b""')
    with pytest.raises(SetupError, match="line break"):
        as_started(["npm", "a\nb"], windows)


def test_redirected_output_is_utf_8(windows, monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, io.TextIOWrapper(io.BytesIO(), "cp1252"))
    prepare_streams()
    print("§ 通話", end="", flush=True)
    assert sys.stdout.buffer.getvalue() == "§ 通話".encode()


def test_wildcards_are_expanded(monkeypatch, write, tmp_path):
    for name in ("b.vcon", "a[1].vcon", "a1.vcon"):
        write(name, b"")
    monkeypatch.chdir(tmp_path)
    words = ["validate", "a*.vcon", "a[1].vcon", "-", "c*"]
    assert _parse(words).paths == words[1:]
    monkeypatch.setattr(sys, "platform", "win32")
    assert _parse(words).paths == ["a1.vcon", "a[1].vcon", "a[1].vcon", "-", "c*"]


def test_windows_gets_at_most_61_workers(monkeypatch):
    sizes = []
    monkeypatch.setattr(process, "ProcessPoolExecutor", lambda size, **_: sizes.append(size) or ThreadPoolExecutor(1))
    monkeypatch.setattr(sys, "platform", "win32")
    assert list(in_order(abs, [-1, -2], 128)) == [1, 2] and sizes == [61]


def test_the_content_server_looks_up_no_name(monkeypatch):
    monkeypatch.delattr(socket, "getfqdn")
    with serve_content() as origin:
        assert origin.startswith(b"https://127.0.0.1:")
