"""No secret reaches the terminal, the log or a report, whatever its name."""

import json
import os

import pytest

from conformance.transports.discovery import find_target
from tests.transports.every_transport import WITH_MCP, connect
from tests.transports.test_worker import HEAD, ask

TELLTALE = """
    import os

    def roundtrip(document):
        said = " ".join((os.environ["GH_PAT"], os.environ["DB"].split(":")[2].split("@")[0], "opensesame", "Xk29fjq0z"))
        if b'"attachments"' in document:
            raise ValueError(said)
        return document.replace(b"Hello", said.encode())

    validate = roundtrip
"""
CLAIMS = """
requires = ["GH_PAT"]
options = { password = "opensesame", salt = "Xk29fjq0z", database = "${DB}", backend = "PostgreSQL 17" }
"""


@pytest.mark.parametrize("transport", WITH_MCP)
def test_secrets_in_messages_documents_and_options_are_hidden(cli, write, tmp_path, transport):
    environment = os.environ | {"GH_PAT": "swordfish", "DB": "postgres://me:tiger-lily@db/calls"}
    manifest = connect(write, transport, TELLTALE, CLAIMS)
    selection = ("--operation", "roundtrip", "--vector", "base.text", "--vector", "base.attachment")

    done = cli("run", manifest, *selection, "--verbose", "--out", "out", env=environment)

    written = "".join(file.read_text() for file in (tmp_path / "out").rglob("*") if file.is_file())
    everything = written + done.stdout + done.stderr
    assert [word for word in ("swordfish", "tiger-lily", "opensesame", "Xk29fjq0z") if word in everything] == []
    assert done.returncode == 1 and "[secret] [secret] [secret] [secret]" in written and "PostgreSQL 17" in written


def test_a_variable_in_a_command_is_hidden(cli, write):
    # It fails on one vector and takes its twin. To find out why it failed on all, the run would start it for hundreds.
    script = "import sys; said = sys.stdin.read(); sys.exit(sys.argv[1] if 'subject' in said else print(said))"
    command = ["{python}", "-Sc", script, "${DB_PASS}"]
    manifest = write("m.toml", f"{HEAD}cli.roundtrip.command = {json.dumps(command)}")
    done = cli(
        "run", manifest, "--vector", "vcon.subject.plain", "--verbose", env=os.environ | {"DB_PASS": "swordfish"}
    )
    assert "[secret]" in done.stdout and "swordfish" not in done.stdout + done.stderr


def test_the_shim_gets_the_real_options_and_the_log_only_the_public_ones(shim, monkeypatch):
    monkeypatch.setenv("ONE", "first-one")
    monkeypatch.setenv("TWO", "second-one")
    source = "kept = {}\nconfigure = kept.update\ndef roundtrip(document): return kept['a'][::-1] + kept['b']"
    manifest = shim(source, claims='public = ["b"]\nversion = "${TWO}"\noptions = { a = "${ONE}", b = "${TWO}" }')

    described = find_target(str(manifest)).manifest

    assert (described.options, described.version) == ({"a": "[secret]", "b": "second-one"}, "second-one")
    assert ask(manifest).document == b"eno-tsrifsecond-one"


def test_a_value_that_is_a_word_of_the_format_stays_in_a_document(shim, monkeypatch):
    monkeypatch.setenv("DB_NAME", "vcon")
    manifest = shim("""def roundtrip(document): return '{"vcon": "0.4.0"}'""", claims='requires = ["DB_NAME"]')
    assert ask(manifest).document == b'{"vcon": "0.4.0"}'
