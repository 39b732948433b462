"""Connections that serve one request each, and whose time-out holds however slowly the bytes come."""

import io
import socket
import time
from functools import cache
from http.client import HTTPResponse
from typing import Any

_INTERIM_RESPONSES = 1000
# The most that one TLS record holds.
_PIECE_BYTES = 1 << 14


class _Deadline:
    """Makes a socket's time-out count from now on. Left alone, it starts anew with each byte."""

    def __init__(self, link: socket.socket) -> None:
        self._link = link
        self._end = time.monotonic() + (link.gettimeout() or 0)

    def enforce(self) -> None:
        if (left := self._end - time.monotonic()) <= 0:
            raise TimeoutError
        self._link.settimeout(left)


class _TimedReader(io.RawIOBase):
    def __init__(self, link: socket.socket, stream: Any) -> None:
        self._stream, self._deadline = stream, _Deadline(link)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> Any:
        self._deadline.enforce()
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _FinalResponse(HTTPResponse):
    """Passes over every 1xx response, as RFC 9110, 15.2 demands. The standard library does so only for 100."""

    def __init__(self, link: socket.socket, *arguments: Any, **options: Any) -> None:
        super().__init__(link, *arguments, **options)
        self.fp = io.BufferedReader(_TimedReader(link, self.fp.detach()))

    def begin(self) -> None:
        for _ in range(_INTERIM_RESPONSES):
            # `begin` reads the next response only while it has no headers.
            self.headers = None  # type: ignore[assignment]
            super().begin()
            if self.status >= 200:
                break
        # No connection is kept, so one that the server has closed is never taken for a crash.
        self.will_close = True


class _SingleUse:
    response_class = _FinalResponse
    sock: socket.socket | None

    def send(self, data: bytes) -> None:
        send = super().send  # type: ignore[misc]
        if self.sock is None or len(data) <= _PIECE_BYTES:
            send(data)
            return
        deadline = _Deadline(self.sock)
        for start in range(0, len(data), _PIECE_BYTES):
            deadline.enforce()
            send(data[start : start + _PIECE_BYTES])


@cache
def single_use(connection: type) -> type:
    """The same for one of urllib3's classes of connection, which differ in TLS and in the kind of proxy."""
    return type(connection.__name__, (_SingleUse, connection), {})
