"""What the MCP specification allows a server, shown with the SDK's own server and with ones written by hand."""

import json

import pytest

from conformance.transports.discovery import find_target
from conformance.transports.interface import Answer, Request
from conformance.transports.mcp import session
from conformance.util.errors import SetupError

HEAD = 'name = "mine"\ndrafts = ["core-04"]\nmcp.command = ["{python}", "server.py"]\n'
HASH = 'mcp.operations.hash = { tool = "work", arguments.given = "{text}" }\n'
BY_SDK = """
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
server = MCPServer("mine", version="7")

@server.tool()
def work(given: str) -> str:
    if given == "invalid":
        raise ToolError("that is no vCon")
    return given.upper() if given != "bug" else 1 / 0

server.run()
"""
# It speaks only 2026-07-28, and its tool gives the result that it is handed.
BY_HAND = """
import json, signal, sys, time
COMMON = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
def note(event):
    print(event, file=open("events", "a"), flush=True)

def answer(method, params):
    if params.get("_meta", {}).get("io.modelcontextprotocol/protocolVersion") != "2026-07-28":
        return {"error": {"code": -32022, "message": "no", "data": {"supported": ["2026-07-28"], "requested": ""}}}
    if method == "server/discover":
        return {"result": {**COMMON, "supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}}}
    if method == "tools/list":
        return {"result": {**COMMON, "tools": [{"name": "work", "inputSchema": {"type": "object"}}]}}
    return {"result": {"resultType": "complete", **json.loads(params["arguments"]["given"])}}

signal.signal(signal.SIGTERM, lambda *_: note("SIGTERM"))
for message in map(json.loads, sys.stdin):
    if "id" in message:
        reply = answer(message["method"], message.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **reply}), flush=True)
note("end of input")
"""
INSISTS_ON_INITIALIZE = """
import json, sys
for count, message in enumerate(map(json.loads, sys.stdin)):
    assert count or message["method"] == "initialize"
    result = {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": "mine", "version": "1"}}
    result["tools"] = [{"name": "work", "inputSchema": {"type": "object"}}]
    if "id" in message:
        print(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}), flush=True)
"""


@pytest.fixture
def adapter(write):
    def make(server, table=HASH):
        write("server.py", server)
        return find_target(str(write("adapter.toml", HEAD + table))).bare_adapter(30)

    return make


def test_an_error_result_is_a_refusal_unless_the_sdk_marks_it_as_unexpected(adapter):
    with adapter(BY_SDK) as started:
        assert started.identity.version == "7"
        sound, invalid, bug = (started.call(Request("hash", given)) for given in (b"a", b"invalid", b"bug"))
    assert sound == Answer("ok", b"A")
    assert (invalid.outcome, bug.outcome) == ("refused", "crash")
    assert "that is no vCon" in invalid.message


@pytest.mark.parametrize(("revision", "server"), [("2026-07-28", BY_HAND), ("2025-06-18", INSISTS_ON_INITIALIZE)])
def test_a_server_may_speak_only_one_revision(adapter, revision, server):
    with adapter(server) as started:
        assert started.identity.runtime == f"MCP {revision}"


@pytest.mark.parametrize(
    ("pointer", "text", "structured", "expected"),
    [
        ("", "Here is your vCon.", {"a": 1}, b'{"a":1}'),
        ("/vcon", "Found one.", {"vcon": {"a": 1}}, b'{"a":1}'),
        ("/vcon", '{"vcon": {"a": 1.50}}', {"vcon": {"a": 1.5}}, b'{"a": 1.50}'),
        ("/vcon", '{"vcon": {"a": 1}}', {"found": True}, b'{"a": 1}'),
    ],
)
def test_structured_content_counts_beside_text(adapter, pointer, text, structured, expected):
    result = {"content": [{"type": "text", "text": text}], "structuredContent": structured}
    with adapter(BY_HAND, HASH.replace(" }", f', result = "{pointer}" }}')) as started:
        assert started.call(Request("hash", json.dumps(result).encode())) == Answer("ok", expected)


def test_a_server_that_ends_with_its_input_gets_no_signal(adapter, tmp_path, monkeypatch):
    monkeypatch.setattr(session, "_GRACE_SECONDS", 30)
    with adapter(BY_HAND + "time.sleep(0.2)\nnote('saved')"):
        pass
    assert (tmp_path / "events").read_text().splitlines() == ["end of input", "saved"]


def test_a_server_that_stays_is_asked_to_end_before_it_is_killed(adapter, tmp_path, monkeypatch):
    monkeypatch.setattr(session, "_GRACE_SECONDS", 1)
    with adapter(BY_HAND + "time.sleep(600)"):
        pass
    assert (tmp_path / "events").read_text().splitlines() == ["end of input", "SIGTERM"]


@pytest.mark.parametrize(
    ("server", "table", "complaint"),
    [
        (BY_HAND, "", r"needs \[mcp.store\] or"),
        (BY_HAND, 'mcp.operations.read.tool = "work"', "needs an argument"),
        (BY_HAND, HASH.replace("hash", "hashs"), "did you mean hash"),
        (BY_HAND, HASH.replace("work", "works"), "did you mean work"),
        ("raise SystemExit('no database')", HASH, "(?s)did not start.*no database"),
    ],
)
def test_set_up_faults(adapter, server, table, complaint):
    with pytest.raises(SetupError, match=complaint), adapter(server, table):
        pass
