"""One library behind each transport. It is a module `library.py` with `validate` and `roundtrip`."""

import textwrap

TRANSPORTS = ("import", "cli", "process", "http")
WITH_MCP = (*TRANSPORTS, "mcp")

_CLI = """
    import sys
    import library
    try:
        sys.stdout.buffer.write(getattr(library, sys.argv[1])(sys.stdin.buffer.read()) or b"")
    except ValueError as error:
        sys.exit(str(error))
"""
_PROCESS = """
    import base64, json, sys
    import library
    for call in map(json.loads, sys.stdin):
        reply = {"protocol": 1, "operations": ["validate", "roundtrip"]}
        if "id" in call:
            try:
                result = getattr(library, call["operation"])(base64.b64decode(call["document"]))
                reply = {"id": call["id"], "outcome": "ok", "document": base64.b64encode(result or b"").decode()}
            except ValueError as error:
                reply = {"id": call["id"], "outcome": "refused", "message": str(error)}
        print(json.dumps(reply), flush=True)
"""
_HTTP = """
    import socketserver, sys
    import library

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            method, path, _ = self.rfile.readline().decode().split()
            headers = dict(line.lower().split(b":", 1) for line in iter(self.rfile.readline, b"\\r\\n"))
            library.channel = self.wfile
            status, body = 200, b""
            try:
                if method == "POST":
                    body = getattr(library, path[1:])(self.rfile.read(int(headers[b"content-length"]))) or b""
            except ValueError as error:
                status, body = 422, str(error).encode()
            except Exception:
                status = 500
            self.wfile.write(b"HTTP/1.0 %d -\\r\\nContent-Length: %d\\r\\n\\r\\n%s" % (status, len(body), body))

    socketserver.TCPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
"""
_MCP = """
    import json, sys
    import library
    records = {}

    def call(name, arguments):
        if name == "put":
            text = library.roundtrip(arguments["text"].encode()).decode()
            records[json.loads(text)["uuid"]] = text
            return ""
        return records[arguments["uuid"]] if name == "get" else records.pop(arguments["uuid"])

    for message in map(json.loads, sys.stdin):
        info = {"name": "mine", "version": "1"}
        tools = [{"name": name, "inputSchema": {"type": "object"}} for name in ("put", "get", "delete")]
        answer = {"result": {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": info, "tools": tools}}
        if message["method"] == "tools/call":
            try:
                text = call(message["params"]["name"], message["params"]["arguments"])
                answer = {"result": {"content": [{"type": "text", "text": text}]}}
            except Exception as error:
                code = -32602 if isinstance(error, ValueError) else -32002 if isinstance(error, KeyError) else -32603
                answer = {"error": {"code": code, "message": str(error)}}
        if "id" in message:
            print(json.dumps({"jsonrpc": "2.0", "id": message["id"], **answer}), flush=True)
"""
_TABLES = {
    "mcp": """
        mcp.command = ["{python}", "-S", "front.py"]
        mcp.store = { tool = "put", arguments.text = "{text}" }
        mcp.fetch = { tool = "get", arguments.uuid = "{uuid}" }
        mcp.delete = { tool = "delete", arguments.uuid = "{uuid}" }
    """,
    "import": '[import]\nfile = "library.py"',
    "cli": """
        cli.validate.command = ["{python}", "-S", "front.py", "validate"]
        cli.roundtrip.command = ["{python}", "-S", "front.py", "roundtrip"]
    """,
    "process": 'process.command = ["{python}", "-S", "front.py"]',
    "http": """
        http.server.command = ["{python}", "-S", "front.py", "{port}"]
        http.operations.validate.path = "/validate"
        http.operations.roundtrip.path = "/roundtrip"
    """,
}


def connect(write, transport, library, claims=""):
    """Returns the manifest."""
    write(f"{transport}/library.py", library)
    write(f"{transport}/front.py", {"cli": _CLI, "process": _PROCESS, "http": _HTTP, "mcp": _MCP}.get(transport, ""))
    table = textwrap.dedent(_TABLES[transport])
    return write(f"{transport}/adapter.toml", f'name = "{transport}"\ndrafts = ["core-04"]\n{claims}\n{table}')
