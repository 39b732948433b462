"""A small vCon store on SQLite: `store.py PORT DATABASE [EXTENSION_FOLDERS]`.

It has no keys, and listens on loopback only.
"""

import json
import os
import sqlite3
import sys
from http.server import BaseHTTPRequestHandler
from socketserver import TCPServer
from typing import Any
from urllib.parse import unquote

import conformance
from conformance.extensions.discovery import add_folders

Members = dict[str, Any]

ARRAYS = ("parties", "dialog", "analysis", "attachments")
SCHEMA = """
PRAGMA foreign_keys = ON;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS vcons (uuid TEXT PRIMARY KEY COLLATE NOCASE, members TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS objects (
    id INTEGER PRIMARY KEY,
    vcon TEXT NOT NULL COLLATE NOCASE REFERENCES vcons ON DELETE CASCADE,
    array TEXT NOT NULL,
    members TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS objects_by_vcon ON objects (vcon);
"""


class Store:
    """One row for the vCon, and one for each party, dialog, analysis and attachment."""

    def __init__(self, path: str) -> None:
        self.database = sqlite3.connect(path)
        self.database.executescript(SCHEMA)

    def objections(self, data: bytes) -> list[tuple[str, str]]:
        report = conformance.validate(data)
        if report.form != "unsigned" and not report.errors:
            return [("form", "only the unsigned form is stored")]
        return [(finding.rule, f"{finding.pointer}: {finding.message}") for finding in report.errors]

    def to_row(self, array: str, members: Members | None) -> Members | None:
        return members

    def from_row(self, array: str, row_id: int, members: Members | None) -> Members | None:
        return members

    def save(self, vcon: Members) -> None:
        arrays = {name: vcon[name] for name in ARRAYS if vcon.get(name)}
        with self.database:
            rest: Members = vcon | {name: [] for name in arrays}
            self.database.execute("INSERT INTO vcons VALUES (?, ?)", (vcon["uuid"], json.dumps(rest)))
            self.database.executemany(
                "INSERT INTO objects (vcon, array, members) VALUES (?, ?, ?)",
                [(vcon["uuid"], name, json.dumps(self.to_row(name, each))) for name in arrays for each in arrays[name]],
            )

    def load(self, uuid: str) -> Members | None:
        found = self.database.execute("SELECT members FROM vcons WHERE uuid = ?", (uuid,)).fetchone()
        if found is None:
            return None
        vcon = json.loads(found[0])
        rows = self.database.execute("SELECT id, array, members FROM objects WHERE vcon = ? ORDER BY id", (uuid,))
        for row_id, array, members in rows:
            vcon[array].append(self.from_row(array, row_id, json.loads(members)))
        return vcon

    def delete(self, uuid: str) -> int:
        with self.database:
            return self.database.execute("DELETE FROM vcons WHERE uuid = ?", (uuid,)).rowcount


class Handler(BaseHTTPRequestHandler):
    server_version = "example-store"
    # It serves one connection at a time, and keeps that until it has been idle for so many seconds.
    protocol_version, timeout = "HTTP/1.1", 2
    # The head and the body of an answer go out together.
    wbufsize = -1
    store: Store

    def do_POST(self) -> None:
        data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path != "/vcons":
            return self.answer(404, {"error": "no such route"})
        try:
            if objections := self.store.objections(data):
                raise ValueError("; ".join(message for _, message in objections))
            vcon = json.loads(data)
            self.store.save(vcon)
        except (ValueError, conformance.LimitError) as error:
            return self.answer(422, {"error": str(error)})
        except sqlite3.IntegrityError:
            return self.answer(409, {"error": "that uuid is taken"})
        return self.answer(201, {"uuid": vcon["uuid"]})

    def do_GET(self) -> None:
        vcon = self.store.load(self.uuid())
        self.answer(*((200, vcon) if vcon else (404, {"error": "no such vCon"})))

    def do_DELETE(self) -> None:
        self.answer(*((200, {}) if self.store.delete(self.uuid()) else (404, {"error": "no such vCon"})))

    def uuid(self) -> str:
        return unquote(self.path.removeprefix("/vcons/"))

    def answer(self, status: int, value: object) -> None:
        body = json.dumps(value).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def serve(kind: type[Store]) -> None:
    if len(sys.argv) not in (3, 4) or not sys.argv[1].isdecimal():
        sys.exit("usage: store.py PORT DATABASE [EXTENSION_FOLDERS]")
    add_folders(filter(None, "".join(sys.argv[3:]).split(os.pathsep)))
    Handler.store = kind(sys.argv[2])
    # HTTPServer would first look up the machine's name, which can stall on macOS.
    TCPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()


if __name__ == "__main__":
    serve(Store)
