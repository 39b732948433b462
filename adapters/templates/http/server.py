"""Holds the place of your own server: `server.py PORT` keeps vCons in memory, on 127.0.0.1."""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

kept: dict[str, bytes] = {}


class Store(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        document = self.rfile.read(int(self.headers["Content-Length"]))
        try:
            kept["/vcons/" + json.loads(document)["uuid"]] = document
        except (ValueError, LookupError, TypeError):
            self.answer(422, b"a vCon is a JSON object with a uuid")
        else:
            self.answer(201)

    def do_GET(self) -> None:
        self.answer(200 if self.path in kept else 404, kept.get(self.path, b""))

    def do_DELETE(self) -> None:
        self.answer(204 if kept.pop(self.path, None) else 404)

    def answer(self, status: int, body: bytes = b"") -> None:
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


HTTPServer(("127.0.0.1", int(sys.argv[1])), Store).serve_forever()
