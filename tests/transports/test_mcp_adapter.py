"""The MCP adapter against a small server that speaks the protocol by hand."""

import json
import os

import pytest

from conformance.transports.discovery import find_target
from conformance.transports.interface import Answer, Request
from conformance.transports.mcp import adapter as mcp_adapter
from conformance.util import limits
from conformance.util.errors import SetupError
from conformance.vectors.sets import golden_set

DATA = golden_set("core-04").data
SERVER = """
import json, os, sys, time
print(os.getpid(), file=open("pids", "a"), flush=True)
records = {}

def text(value, **more):
    return {"result": {"content": [{"type": "text", "text": json.dumps(value)}], **more}}

def call(name, arguments):
    if name == "get":
        found = records.get(arguments["uuid"])
        return text({"vcon": found}) if found else text("not found", isError=True)
    if name == "delete":
        del records[arguments["uuid"]]
        return text({})
    vcon = arguments["vcon"] if name == "put" else {"uuid": os.urandom(4).hex(), "created_at": "now", **arguments}
    subject = vcon.get("subject")
    if subject == "exit":
        sys.exit("bye " + os.environ["KEY"])
    if subject == "hang":
        time.sleep(600)
    while subject == "flood":
        print("x" * 10000)
    if subject in ("refuse", "garbage", "raise"):
        refusal = {"error": {"code": -32602, "message": "no"}}
        return {"refuse": refusal, "garbage": {"result": {"content": 7}}, "raise": text("oops", isError=True)}[subject]
    assert len(records) < 2
    records[vcon["uuid"]] = vcon
    return text({"uuid": vcon["uuid"]})

for message in map(json.loads, sys.stdin):
    if message["method"] == "initialize":
        info = {"name": "mock", "version": "7"}
        answer = {"result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": info}}
    elif message["method"] == "tools/list":
        names = ("put", "create", "get", "delete")
        answer = {"result": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in names]}}
    elif message["method"] == "tools/call":
        answer = call(message["params"]["name"], message["params"]["arguments"])
    elif "id" in message:
        answer = {"error": {"code": -32601, "message": "no such method"}}
    else:
        continue
    print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
"""
MANIFEST = """
name = "mine"
drafts = ["core-04"]
[mcp]
command = ["{python}", "server.py"]
environment.KEY = "s3cr3t"
delete = { tool = "delete", arguments.uuid = "{uuid}" }
fetch.tool = "get"
fetch.arguments.uuid = "{uuid}"
fetch.result = "/vcon"
fetch.outcomes = [{ body = "not found", outcome = "absent" }]
"""
WHOLE = 'store = { tool = "put", arguments.vcon = "{document}" }'
PARTS = """[mcp.store]
tool = "create"
members = ["vcon", "parties", "dialog"]
assigns = ["uuid", "created_at"]
result = "/uuid"
"""


@pytest.fixture
def adapter(write):
    write("server.py", SERVER)
    return lambda store: find_target(str(write("adapter.toml", MANIFEST + store))).adapter(10)


def about(subject):
    return json.dumps(json.loads(DATA["base.text"]) | {"subject": subject}).encode()


def test_a_tool_that_takes_the_whole_document(adapter):
    with adapter(WHOLE) as started:
        assert (started.identity.version, started.identity.operations) == ("7", ("validate", "roundtrip"))
        assert started.call(Request("roundtrip", about("not found"))) == Answer("ok", about("not found"))
        assert started.call(Request("validate", about("refuse"))) == Answer("refused", message="no")
        assert started.call(Request("validate", about("raise"))).outcome == "refused"
        for name in ("json.syntax.comment", "json.duplicate.equal", "json.object.array"):
            assert started.call(Request("validate", DATA[name])).outcome == "unsupported"


def test_a_tool_that_takes_parts_is_not_asked_about_the_rest(adapter):
    with adapter(PARTS) as started:
        assert json.loads(started.call(Request("roundtrip", DATA["base.text"])).document) == json.loads(
            DATA["base.text"]
        )
        for name in ("base.analysis", "vcon.uuid.short", "vcon.uuid.absent", "vcon.created_at.month-13"):
            assert started.call(Request("validate", DATA[name])).outcome == "unsupported"


def test_a_failure_costs_one_call_and_no_process_survives(adapter, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ADAPTER_OUTPUT_BYTES", 100_000)
    answers = {}
    with adapter(WHOLE) as started:
        for fault in ("exit", "hang", "flood", "garbage"):
            started._inner.timeout = 0.3 if fault == "hang" else 10
            answers[fault] = started.call(Request("validate", about(fault)))
            started._inner.timeout = 10
            assert started.call(Request("validate", about("sound"))).outcome == "ok"
    assert [answer.outcome for answer in answers.values()] == ["crash", "timeout", "crash", "crash"]
    assert answers["exit"].message == "the process exited with status 1\nbye [secret]"
    for pid in (tmp_path / "pids").read_text().split():
        with pytest.raises(ProcessLookupError):
            os.kill(int(pid), 0)


def test_set_up_faults(adapter, monkeypatch):
    with pytest.raises(SetupError, match="did you mean create"), adapter(WHOLE.replace("put", "creat")):
        pass
    with pytest.raises(SetupError, match="needs members"):
        adapter('store.tool = "put"')
    monkeypatch.setattr(mcp_adapter, "find_spec", lambda _: None)
    with pytest.raises(SetupError, match=r"vcon-conformance\[mcp\]"), adapter(WHOLE):
        pass
