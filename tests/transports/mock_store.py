"""An HTTP store in the test's own process, which misbehaves as it is told."""

import json
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from typing import NamedTuple
from urllib.parse import unquote

from conformance.transports.stores.uuids import uuid_of

ROUTES = 'store.path = "/vcons"\nfetch.path = "/vcons/{uuid}"\ndelete.path = "/vcons/{uuid}"\n'


class Seen(NamedTuple):
    method: str
    path: str
    headers: object
    body: bytes


class MockStore(ThreadingHTTPServer):
    """`hook(seen, handler)` returns None to behave, True if it has answered, or (status, body[, headers])."""

    request_queue_size = 64

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http{'s' * bool(tls)}://127.0.0.1:{self.server_port}"
        self.records, self.seen, self.stopped = {}, [], Event()
        self.hook = lambda seen, handler: None
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()

    def behave(self, seen):
        if seen.method == "POST":
            self.records[uuid_of(seen.body)] = seen.body
            return 201, b""
        uuid = unquote(seen.path.partition("?")[0].removeprefix("/vcons/"))
        if uuid not in self.records:
            return 404, b""
        return (200, self.records[uuid]) if seen.method == "GET" else (200, self.records.pop(uuid))


class _Handler(BaseHTTPRequestHandler):
    def handle_any(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        seen = Seen(self.command, self.path, self.headers, body)
        self.server.seen.append(seen)
        with suppress(OSError):
            if (answer := self.server.hook(seen, self) or self.server.behave(seen)) is not True:
                self.answer(*answer)

    do_GET = do_POST = do_PUT = do_DELETE = do_HEAD = handle_any

    def answer(self, status, body, headers=()):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
