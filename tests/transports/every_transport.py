"""One library behind each transport. It is a module `library.py` with `validate` and `roundtrip`.

If it has `read` and `append` too, those are connected as well.
"""

import textwrap

TRANSPORTS = ("import", "cli", "process", "http")
WITH_MCP = (*TRANSPORTS, "mcp")

_CLI = """
    import json, sys
    import library
    operation, *arguments = sys.argv[1:]
    if operation == "append":
        arguments = [json.load(open(arguments[0]))]
    try:
        sys.stdout.buffer.write(getattr(library, operation)(sys.stdin.buffer.read(), *arguments) or b"")
    except NotImplementedError:
        sys.exit(3)
    except ValueError as error:
        sys.exit(str(error))
"""
_PROCESS = """
    import base64, json, sys
    import library
    for call in map(json.loads, sys.stdin):
        reply = {"protocol": 1, "operations": dir(library)}
        if "id" in call:
            try:
                names = {"read": ("question", "at", "name", "content"), "append": ("addition",)}
                arguments = [call["arguments"][name] for name in names.get(call["operation"], ())]
                result = getattr(library, call["operation"])(base64.b64decode(call["document"]), *arguments)
                reply = {"id": call["id"], "outcome": "ok", "document": base64.b64encode(result or b"").decode()}
            except NotImplementedError:
                reply = {"id": call["id"], "outcome": "unsupported"}
            except ValueError as error:
                reply = {"id": call["id"], "outcome": "refused", "message": str(error)}
        print(json.dumps(reply), flush=True)
"""
_HTTP = """
    import base64, json, socketserver, sys
    import library

    class Handler(socketserver.StreamRequestHandler):
        def handle(self):
            method, path, _ = self.rfile.readline().decode().split()
            headers = dict(line.lower().split(b":", 1) for line in iter(self.rfile.readline, b"\\r\\n"))
            library.channel = self.wfile
            status, body = 200, b""
            try:
                if method == "POST":
                    document, arguments = self.rfile.read(int(headers[b"content-length"])), {}
                    if path in ("/read", "/append"):
                        arguments = json.loads(document)
                        document = base64.b64decode(arguments.pop("document"))
                    body = getattr(library, path[1:])(document, **arguments) or b""
                    body = b'{"answer": %s}' % body if path == "/read" else body
            except NotImplementedError:
                status = 501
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
        if name in ("read", "append"):
            return getattr(library, name)(arguments.pop("document").encode(), **arguments).decode()
        if name == "put":
            text = library.roundtrip(arguments["text"].encode()).decode()
            records[json.loads(text)["uuid"]] = text
            return ""
        return records[arguments["uuid"]] if name == "get" else records.pop(arguments["uuid"])

    for message in map(json.loads, sys.stdin):
        info = {"name": "mine", "version": "1"}
        names = ("put", "get", "delete", "read", "append")
        tools = [{"name": name, "inputSchema": {"type": "object"}} for name in names]
        answer = {"result": {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": info, "tools": tools}}
        if message["method"] == "server/discover":
            answer = {"error": {"code": -32601, "message": "no such method"}}
        if message["method"] == "tools/call":
            try:
                text = call(message["params"]["name"], message["params"]["arguments"])
                answer = {"result": {"content": [{"type": "text", "text": text}]}}
            except NotImplementedError:
                answer = {"error": {"code": -32601, "message": "no call"}}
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
_READ_AND_APPEND = {
    "mcp": """
        mcp.operations.append = { tool = "append", arguments = { document = "{text}", addition = "{addition}" } }
        [mcp.operations.read]
        tool = "read"
        arguments = {document = "{text}", question = "{question}", at = "{at}", name = "{name}", content = "{content}"}
    """,
    "cli": """
        cli.read.command = ["{python}", "-S", "front.py", "read", "{question}", "{at}", "{name}", "{content}"]
        cli.read.unsupported_exit = [3]
        cli.append = { command = ["{python}", "-S", "front.py", "append", "{addition}"], unsupported_exit = [3] }
    """,
    "http": """
        http.operations.append = { path = "/append", json = { document = "{base64}", addition = "{addition}" } }
        [http.operations.read]
        path = "/read"
        json = { document = "{base64}", question = "{question}", at = "{at}", name = "{name}", content = "{content}" }
        result = "/answer"
    """,
}


def connect(write, transport, library, claims=""):
    """Returns the manifest."""
    write(f"{transport}/library.py", library)
    write(f"{transport}/front.py", {"cli": _CLI, "process": _PROCESS, "http": _HTTP, "mcp": _MCP}.get(transport, ""))
    table = textwrap.dedent(_TABLES[transport])
    if "def read(" in library:
        table += textwrap.dedent(_READ_AND_APPEND.get(transport, ""))
    return write(f"{transport}/adapter.toml", f'name = "{transport}"\ndrafts = ["core-04"]\n{claims}\n{table}')
