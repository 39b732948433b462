"""Holds the place of your own server: `server.py PORT` keeps vCons in memory, on 127.0.0.1."""

import json
import sys
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from typing import Any

kept: dict[str, bytes] = {}


def ask(vcon: dict[str, Any], question: str) -> object:
    if question != "uuid":
        raise NotImplementedError
    return {"answer": vcon["uuid"]}


def add(vcon: dict[str, Any], addition: dict[str, Any]) -> object:
    """This adds only a party with a number."""
    if [list(person) for person in addition["people"]] != [["phone"]]:
        raise NotImplementedError
    vcon.setdefault("parties", []).append({"tel": addition["people"][0]["phone"]})
    return vcon


class Store(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        document = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            if self.path == "/vcons":
                kept["/vcons/" + json.loads(document)["uuid"]] = document
                self.answer(201)
            else:
                result = (ask if self.path == "/ask" else add)(**json.loads(document))
                self.answer(200, json.dumps(result).encode())
        except NotImplementedError:
            self.answer(501)
        except (ValueError, LookupError, TypeError):
            self.answer(422, b"a vCon is a JSON object with a uuid")

    def do_GET(self) -> None:
        self.answer(200 if self.path in kept else 404, kept.get(self.path, b""))

    def do_DELETE(self) -> None:
        self.answer(204 if kept.pop(self.path, None) else 404)

    def answer(self, status: int, body: bytes = b"") -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


# HTTPServer would first look up the machine's name, which can stall on macOS.
TCPServer(("127.0.0.1", int(sys.argv[1])), Store).serve_forever()
