"""The import and process transports."""

import json
import os
import sys

import pytest

from conformance.operations import OPERATIONS
from conformance.transports.discovery import find_target
from conformance.transports.interface import Request
from conformance.util.errors import SetupError
from tests.transports.every_transport import connect
from tests.transports.processes import needs_proc

HEAD = 'name = "mine"\ndrafts = ["core-04"]\n'


def ask(manifest, operation="roundtrip", document=b"{}", timeout=30, **arguments):
    with find_target(str(manifest)).adapter(timeout) as adapter:
        return adapter.call(Request(operation, document, arguments))


@pytest.mark.parametrize(
    ("body", "outcome", "said"),
    [
        ("raise ValueError('not so')", "refused", "not so"),
        ("raise ValueError('\\ud800')", "refused", "?"),
        ("raise KeyError('uuid')", "crash", "KeyError: 'uuid' (shim.py, line 3)"),
        ("raise NotImplementedError", "crash", "NotImplementedError"),
        ("sys.exit(0)", "crash", "SystemExit"),
        ("os.write(2, b'last words'); os._exit(3)", "crash", "exited with status 3\nlast words"),
        ("return input()", "crash", "EOFError"),
    ],
)
def test_what_a_shim_does_is_an_answer(shim, body, outcome, said):
    answer = ask(shim(f"import os, sys\ndef roundtrip(document):\n    {body}"))

    assert answer.outcome == outcome and said in answer.message


@pytest.mark.parametrize("transport", ["import", "process"])
def test_bytes_arrive_exactly_despite_stray_stdout_and_flooded_stderr(write, transport):
    library = """
        import os
        print("loading")
        def roundtrip(document):
            print('{"level": "info", "id": 1}\\n\\nno line break', end="", flush=True)
            os.write(2, b"x" * 5_000_000)
            return document
    """
    document = bytes(range(256)) * 1000

    assert ask(connect(write, transport, library), document=document).document == document


def test_a_shim_gets_its_options_and_the_arguments_that_it_names(shim):
    source = """
        kept = {}
        configure = kept.update
        async def sign(document, key):
            return key + kept["mode"]
        def verify(document, **arguments):
            return " ".join(arguments)
    """
    manifest = shim(source, claims='options.mode = "strict"')

    assert ask(manifest, "sign", key="k", chain=[]).document == b"kstrict"
    assert ask(manifest, "verify", key="k", chain=[]).document == b"key chain"


@pytest.mark.parametrize(
    ("source", "operation", "said"),
    [
        ("import no_such_library", "validate", "did not start.*\n.*No module named 'no_such_library'"),
        ("def validate(:", "validate", r"SyntaxError.*[/\\]shim.py, line 1"),
        ("def check(document): pass", "validate", "offers none of the operations"),
        ("def validate(document): return False", "validate", "raise ValueError to refuse"),
        ("def validate(): pass", "validate", "is broken: validate.. takes 0"),
        ("def roundtrip(document): return {}", "roundtrip", "returned dict, not bytes"),
    ],
)
def test_a_broken_shim_is_a_set_up_fault(shim, source, operation, said):
    with pytest.raises(SetupError, match=said):
        ask(shim(source), operation)


def scripted(write, *lines):
    """A process that prints one of the lines for each line that it reads."""
    write("p.py", f"for line in {lines!r}:\n    input()\n    print(line, flush=True)\ninput()")
    return write("p.toml", HEAD + 'process.command = ["{python}", "-S", "p.py"]')


READY = '{"protocol": 1, "operations": ["roundtrip"]}'


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (['{"protocol": 2, "operations": ["validate"]}'], "speaks protocol 2"),
        (['{"operations": ["validate"]}'], "did not start.*protocol"),
        ([READY, '{"id": 1, "outcome": "ok"}'], "has no document"),
        ([READY, '{"id": 1, "outcome": "adapter-error", "message": "no licence"}'], "no licence"),
    ],
)
def test_a_broken_process_is_a_set_up_fault(write, lines, said):
    with pytest.raises(SetupError, match=said):
        ask(scripted(write, *lines))


@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        ('{"id": 7, "outcome": "refused"}', "crash"),
        ('{"id": 1, "outcome": "ok", "document": "!"}', "crash"),
        ("refused", "timeout"),
    ],
)
def test_garbage_is_never_a_verdict(write, line, outcome):
    answer = ask(scripted(write, READY, line), timeout=0.2 if outcome == "timeout" else 30)

    assert answer.outcome == outcome and "no reply" in answer.message


@needs_proc
def test_a_daemon_that_holds_the_pipes_does_not_turn_a_crash_into_a_hang(write):
    library = """
        import os, time
        def roundtrip(document):
            if not os.fork():
                os.setsid()
                time.sleep(600)
            os._exit(5)
    """
    assert "exited with status 5" in ask(connect(write, "process", library)).message


def test_a_command_takes_variables_and_keeps_secret_ones_out_of_messages(write, monkeypatch):
    manifest = write("p.toml", HEAD + 'process.command = ["${MY_PYTHON}", "-c", "exit(\'key ${MY_KEY}\')"]')
    with pytest.raises(SetupError, match="environment variables MY_PYTHON, MY_KEY"):
        ask(manifest)
    monkeypatch.setenv("MY_KEY", "hunter22")
    monkeypatch.setenv("MY_PYTHON", "/no/such/python")
    with pytest.raises(SetupError, match="MY_PYTHON} was not found"):
        ask(manifest)
    monkeypatch.setenv("MY_PYTHON", sys.executable)
    with pytest.raises(SetupError, match=r"key \[secret\]"):
        ask(manifest)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("name = ", "not TOML"),
        (HEAD, "exactly one of"),
        (HEAD + 'import.fiel = "shim.py"', "fiel"),
        (HEAD + 'import.file = "absent.py"', "absent.py does not exist"),
        (HEAD + 'cli.valdate.command = ["x"]', "did you mean validate"),
        (HEAD + 'cli.validate = {command = ["x"], refuse_pattern = "("}', "no regular expression"),
        (HEAD + 'import.file = "m.toml"\npython.executable = "absent"', "no interpreter at absent"),
    ],
)
def test_a_wrong_manifest_is_named(write, text, said):
    with pytest.raises(SetupError, match=said):
        ask(write("m.toml", text))


def test_an_entry_point_plugs_an_adapter_in(cli, shim, write, tmp_path):
    manifest = shim("def roundtrip(document): return document")
    write("site/plug.py", f"MANIFEST = {str(manifest)!r}")
    write("site/plug-1.dist-info/METADATA", "Name: plug\nVersion: 1\n")
    entries = "[vcon_conformance.adapters]\nplugged = plug:MANIFEST\nunplugged = plug:ABSENT\n"
    write("site/plug-1.dist-info/entry_points.txt", entries)
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}

    done = cli("run", "plugged", "--vector", "analysis.schema.*", "--out", "out", env=environment)
    rows = {line.split()[0]: line for line in cli("adapter", "list", env=environment).stdout.splitlines()}

    assert done.returncode == 0
    assert json.loads((tmp_path / "out/summary.json").read_text())["implementations"][0]["name"] == "mine"
    assert " ready " in rows["plugged"] and "broken" in rows["unplugged"]


def test_a_json_log_on_standard_output_is_no_reply(cli, write):
    library = """
        print('{"level": "info", "operations": ["validate"]}')
        def roundtrip(document):
            print('{"level": "info", "id": 1, "outcome": "success"}\\n{"outcome": "ok"}', flush=True)
            print('{"msg": "no line break"}', end="")
            return document
    """
    done = cli("run", connect(write, "process", library), "--operation", "roundtrip", "--vector", "base.*")
    assert done.returncode == 0


def test_a_shim_can_offer_a_new_operation(shim, monkeypatch):
    monkeypatch.setitem(OPERATIONS, "sniff", OPERATIONS["permit"]._replace(name="sniff"))
    manifest = shim("def sniff(document):\n    if not document: raise NotImplementedError")

    assert [ask(manifest, "sniff", document).outcome for document in (b"x", b"")] == ["ok", "unsupported"]


@pytest.mark.parametrize(
    ("source", "offered"),
    [
        ("def read(path): pass\ndef append(items, item): pass", ()),
        ("from os import read\nappend = []", ()),
        ("from json import loads as read", ()),
        ("def read(document, question): pass\ndef append(document, **given): pass", ("read", "append")),
    ],
)
def test_a_helper_is_not_taken_for_the_operation_of_its_name(shim, source, offered):
    with find_target(str(shim(f"{source}\ndef roundtrip(document): return document"))).adapter(30) as adapter:
        assert adapter.identity.operations == ("roundtrip", *offered)
