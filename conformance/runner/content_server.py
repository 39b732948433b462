"""A loopback HTTPS server for implementations that fetch external content."""

import mimetypes
import ssl
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Thread
from typing import Any

from conformance.util import bundled

# Where vectors say that their content is.
VECTOR_ORIGIN = b"https://media.invalid/"


class _Handler(BaseHTTPRequestHandler):
    timeout = 10

    def do_GET(self) -> None:
        name = self.path.partition("?")[0].rpartition("/")[2]
        file = next((path for path in bundled.CONTENT.iterdir() if path.name == name), None)
        if file is None:
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        data = file.read_bytes()
        self.send_response(HTTPStatus.OK)
        # This is Python's own table of types, since the system's differs by machine.
        self.send_header("Content-Type", mimetypes.MimeTypes().guess_type(name)[0] or "application/octet-stream")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(data)

    do_HEAD = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingTCPServer):
    """HTTPServer would look up the machine's name when it starts, which can take half a minute on macOS."""

    daemon_threads = True

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A client that does not trust the test root hangs up, which its own answer reports."""


@contextmanager
def serve_content(handler: type[BaseHTTPRequestHandler] = _Handler) -> Iterator[bytes]:
    """Serves vectors/content under the test root's certificate, and gives the origin that stands for VECTOR_ORIGIN."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(bundled.PKI / "localhost.chain.pem", bundled.PKI / "localhost.key.pem")
    with _Server(("127.0.0.1", 0), handler) as server:
        # The handshake then happens in the request's own thread, where a silent client holds up nobody.
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"https://127.0.0.1:{server.server_address[1]}/".encode()
        finally:
            server.shutdown()
