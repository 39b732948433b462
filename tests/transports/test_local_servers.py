"""Servers that the run starts: the example stores, and one that dies."""

import io
import json
import os
import sys

import pytest

from conformance.reports.style import Style
from conformance.reports.terminal import profile
from conformance.runner.plan import Plan
from conformance.runner.run import execute
from conformance.transports.discovery import find_target
from conformance.transports.interface import Request
from conformance.util.errors import SetupError
from conformance.vectors.profiles import PROFILES
from conformance.vectors.selection import Selection
from tests.miniatures import viewed
from tests.transports.mock_store import ROUTES

STORAGE = PROFILES["storage"]
FRAGILE = """
import os, sys, time
from http.server import BaseHTTPRequestHandler, HTTPServer

class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        if body == b"exit":
            os._exit(3)
        if body == b"hang":
            time.sleep(600)
        self.send_response(200)
        self.end_headers()

print(os.getpid(), file=open("pids", "a"), flush=True)
HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""


def checked(name, folder, **selection):
    plan = Plan([find_target(name)], selection=Selection(vectors=STORAGE.vector_patterns, **selection))
    return execute(plan, folder)[1][0]


def test_the_faulty_store_shows_each_fault_as_its_own_gap(tmp_path):
    summary = checked("example-store-faulty", tmp_path)
    items = profile.checklist(STORAGE, summary)
    assert [(item.state, len(item.gaps)) for item in items] == [("found", 1)] * len(STORAGE.checks)
    assert len({item.gaps[0].id for item in items}) == len(items)
    assert list(profile.render(STORAGE, summary, Style(io.StringIO())))[-1] == "12 of 12 listed faults found."


def test_the_corrected_store_shows_none(tmp_path):
    summary = checked("example-store", tmp_path)
    assert summary.verdict() == "conforms" and not summary.gaps
    assert {item.state for item in profile.checklist(STORAGE, summary)} == {"clear"}


def test_what_was_refused_or_never_asked_is_not_clear():
    def refuse(_):
        raise ValueError("no")

    items = profile.checklist(STORAGE, viewed(validate=refuse))
    assert {(item.check.operation, item.state) for item in items} == {
        ("validate", "inconclusive"),
        ("roundtrip", "not tested"),
    }


def local(write, command, routes):
    text = f'name = "mine"\ndrafts = ["core-04"]\n[http]\nserver.command = {json.dumps(command)}\n{routes}'
    return find_target(str(write("adapter.toml", text))).bare_adapter(10)


def test_a_server_that_exits_or_hangs_is_started_again_and_none_survives(write, tmp_path):
    write("server.py", FRAGILE)
    with local(write, ["{python}", "server.py", "{port}"], 'operations.validate.path = "/"') as adapter:
        outcomes = []
        for document in (b"exit", b"{}", b"hang", b"{}"):
            adapter.timeout = 0.3 if document == b"hang" else 10
            outcomes.append(adapter.call(Request("validate", document)).outcome)
    assert outcomes == ["crash", "ok", "timeout", "ok"]
    pids = (tmp_path / "pids").read_text().split()
    assert len(pids) == 3
    for pid in pids:
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


def test_a_server_that_does_not_start_is_quoted(write):
    with (
        pytest.raises(SetupError, match=r"exited with status 1\nno database"),
        local(write, [sys.executable, "-c", "raise SystemExit('no database')"], ROUTES),
    ):
        pass
