"""The CLI transport."""

import json

import pytest

from conformance.util.errors import SetupError
from tests.transports.processes import needs_proc
from tests.transports.test_worker import HEAD, ask

PATTERNS = 'accept_pattern = "^good$"\nrefuse_pattern = "^bad$"'


@pytest.fixture
def tool(write):
    def make(source, *arguments, operation="validate", settings=""):
        write("tool.py", f"import os, sys, time\n{source}")
        command = json.dumps(["{python}", "-S", "tool.py", *arguments])
        return write("tool.toml", f"{HEAD}[cli.{operation}]\ncommand = {command}\n{settings}")

    return make


@pytest.mark.parametrize(
    ("source", "settings", "outcome"),
    [
        ("", "", "ok"),
        ("sys.exit(1)", "", "refused"),
        ("sys.exit(3)", "accept_exit = [0, 3]", "ok"),
        ("sys.exit(2)", "refuse_exit = [1]", "crash"),
        ("sys.exit(139)", "", "crash"),
        ("os.kill(os.getpid(), 9)", "", "crash"),
        ("1 / 0", "", "crash"),
        ("sys.stderr = sys.stdout; 1 / 0", "", "crash"),
        ("sys.exit('panic: nil map')", "", "crash"),
        ("sys.exit('TypeError: x\\n    at f (/a/b.js:1:2)')", "", "crash"),
        ("sys.exit('bad date\\n    at dialog 0, 10:00:00')", "", "refused"),
        ("1 / 0", 'refuse_pattern = "^ZeroDivisionError"', "refused"),
        ("print('Traceback (most recent call last): handled', file=sys.stderr)", "", "ok"),
        ("print('internal error')", 'crash_pattern = "internal"', "crash"),
        ("print('good', end='\\r\\n')", PATTERNS, "ok"),
        ("print('bad')", PATTERNS, "refused"),
        ("print('usage')", PATTERNS, "crash"),
        ("print('no')", 'accept_pattern = "^good"', "refused"),
        ("print('Traceback (most recent call last)')", 'accept_pattern = "^good"', "crash"),
        ("os.write(2, b'x' * 5_000_000)", "", "ok"),
    ],
)
def test_verdict(tool, source, settings, outcome):
    assert ask(tool(source, settings=settings), "validate", b"unread" * 100_000).outcome == outcome


@pytest.mark.parametrize(
    ("source", "arguments"),
    [
        ("sys.stdout.buffer.write(sys.stdin.buffer.read())", []),
        ("print('working'); os.rename(sys.argv[1][3:], sys.argv[2])", ["-i={input}", "{output}"]),
    ],
)
def test_bytes_travel_exactly_by_pipe_or_file(tool, source, arguments):
    document = bytes(range(256)) * 1000

    assert ask(tool(source, *arguments, operation="roundtrip"), document=document).document == document


def test_keys_travel_in_files(tool):
    manifest = tool(
        "print(*(open(name).read() for name in sys.argv[1:]))", "{key}", "{chain}", "{chain...}", operation="sign"
    )

    assert ask(manifest, "sign", key="K", chain=["A", "B"]).document.split() == [b"K", b"AB", b"A", b"B"]


def test_a_missing_output_file_is_a_crash(tool):
    assert ask(tool("", "{output}", operation="roundtrip")).outcome == "crash"


def test_a_command_that_cannot_run_is_a_set_up_fault(tool, write):
    with pytest.raises(SetupError, match="could not be run"):
        ask(tool("sys.exit(127)"), "validate")
    with pytest.raises(SetupError, match="no-such-tool was not found"):
        ask(write("m.toml", HEAD + 'cli.validate.command = ["no-such-tool"]'), "validate")


@needs_proc
def test_a_daemon_that_holds_the_pipes_loses_no_output(tool):
    source = "print('{}', flush=True)\nif not os.fork():\n    os.setsid()\n    time.sleep(600)\ntime.sleep(0.05)"

    assert ask(tool(source, operation="roundtrip")).document == b"{}\n"


@pytest.mark.parametrize(
    ("source", "settings"),
    [("sys.exit(3)", "unsupported_exit = [3]"), ("raise NotImplementedError", 'unsupported_pattern = "^NotImpl"')],
)
def test_only_an_operation_that_can_be_partly_offered_can_decline(tool, source, settings):
    assert ask(tool(source, operation="read", settings=settings), "read", b"{}").outcome == "unsupported"
    with pytest.raises(SetupError, match="validate cannot be offered in part"):
        ask(tool(source, settings=settings), "validate", b"{}")
