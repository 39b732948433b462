"""Connections that are kept only where that is safe, and whose time-out holds however slowly the bytes come."""

import io
import socket
import time
from functools import cache
from http.client import HTTPResponse
from typing import Any

_INTERIM_RESPONSES = 1000
# The most that one TLS record holds.
_PIECE_BYTES = 1 << 14
# On a kept connection, a server that writes head and body apart waits 40 ms for our acknowledgement of the head.
# This option sends that at once. Where it is missing, a new connection is the quicker way.
_QUICK_ACK: int | None = getattr(socket, "TCP_QUICKACK", None)
CAN_KEEP = _QUICK_ACK is not None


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
        self._link, self._stream, self._deadline = link, stream, _Deadline(link)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> Any:
        self._deadline.enforce()
        if _QUICK_ACK is not None:
            self._link.setsockopt(socket.IPPROTO_TCP, _QUICK_ACK, 1)
        return self._stream.readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()


class _FinalResponse(HTTPResponse):
    """Passes over every 1xx response, as RFC 9110, 15.2 demands. The standard library does so only for 100."""

    may_keep = False
    _method: str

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
        # After a refusal the server may not have read the whole document, and after HEAD it may wrongly send a body.
        is_clean = self.status < 300 or (self.status in (404, 410) and self._method in ("GET", "DELETE"))
        self.will_close = bool(self.will_close) or not (self.may_keep and is_clean and self._method != "HEAD")


class _KeepingResponse(_FinalResponse):
    may_keep = True


class _Timed:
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
def timed(connection: type, may_keep: bool) -> type:
    """The same for one of urllib3's classes of connection, which differ in TLS and in the kind of proxy."""
    response = _KeepingResponse if may_keep else _FinalResponse
    return type(connection.__name__, (_Timed, connection), {"response_class": response})
