"""HTTP/1.1 within the stated limits. h11 does the framing, and all runs in one thread."""

import asyncio
import socket
from contextlib import suppress
from http import HTTPStatus
from io import BytesIO

import h11

from conformance.listening.answers import HttpReply, Unjudged, answer
from conformance.listening.inbox import Inbox
from conformance.util import limits
from conformance.util.errors import LimitError, SetupError
from conformance.util.streams import check_size

_PIECE = 1 << 16
# A refused client has so long to stop sending, or it would get a reset in place of the refusal.
_LINGER_SECONDS = 2
_CUT_OFF = "cut off before its end"


def bound(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        reason = (getattr(error, "strerror", None) or "no such address").partition(" (while")[0]
        raise SetupError(f"cannot listen on {host}, port {port}: {reason}") from None


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class ListeningServer:
    def __init__(self, inbox: Inbox) -> None:
        self.inbox = inbox
        # Faults of our own, such as a full disk.
        self.failures: list[Exception] = []
        self._connections: dict[asyncio.Task[None], _Connection] = {}
        # The bytes of all the bodies that are on their way in or out.
        self.held = 0

    async def start(self, listener: socket.socket) -> None:
        self._server = await asyncio.start_server(self._accept, sock=listener, backlog=limits.CONNECTIONS)

    def _accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connection = _Connection(self, reader, writer)
        task = asyncio.create_task(connection.serve(is_one_too_many=len(self._connections) >= limits.CONNECTIONS))
        self._connections[task] = connection
        task.add_done_callback(self._forget)

    def _forget(self, task: asyncio.Task[None]) -> None:
        self._connections.pop(task).close()
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.failures.append(error)

    def is_at_rest(self) -> bool:
        return not any(each.is_busy for each in self._connections.values())

    async def stop(self) -> None:
        self._server.close()
        for task, connection in self._connections.items():
            if connection.is_unjudged and not self.failures:
                self.inbox.miss(_CUT_OFF)
            task.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)


class _Connection:
    def __init__(self, server: ListeningServer, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._server, self._reader, self._writer = server, reader, writer
        self._http = h11.Connection(h11.SERVER, max_incomplete_event_size=limits.HEADER_BYTES)
        # With no allowance, an answer counts as sent only when the system has all of it.
        writer.transport.set_write_buffer_limits(0)
        self._held = 0
        self._is_head = False
        # Whether a request has begun and has no verdict yet, and whether an answer is being sent.
        self.is_unjudged = self._is_answering = False

    @property
    def is_busy(self) -> bool:
        return self.is_unjudged or self._is_answering

    async def serve(self, is_one_too_many: bool) -> None:
        try:
            if is_one_too_many:
                raise Unjudged(HTTPStatus.SERVICE_UNAVAILABLE, f"past the limit of {limits.CONNECTIONS} connections")
            while await self._exchange():
                self._http.start_next_cycle()
                self.is_unjudged, self._is_head = bool(self._http.trailing_data[0]), False
        except Unjudged as refused:
            self.is_unjudged = False
            self._hold(0)
            self._server.inbox.miss(refused.reason)
            await self._send(refused.reply, ("connection", "close"))
            with suppress(OSError):
                async with asyncio.timeout(_LINGER_SECONDS):
                    self._writer.write_eof()
                    while await self._reader.read(_PIECE):
                        pass

    async def _exchange(self) -> bool:
        """Take one request and answer it. Returns whether another can follow."""
        if not isinstance(request := await self._next(), h11.Request):
            return False
        self._is_head, headers = request.method == b"HEAD", dict(request.headers)
        self._hold(int(headers.get(b"content-length", 0)))
        if self._http.they_are_waiting_for_100_continue:
            self._writer.write(self._http.send(h11.InformationalResponse(status_code=100, headers=[])) or b"")
        body = BytesIO()
        while isinstance(piece := await self._next(), h11.Data):
            self._hold(max(self._held, body.tell() + len(piece.data)))
            body.write(piece.data)
        encoding = headers.get(b"content-encoding", b"").lower()
        reply = answer(self._server.inbox, request.method, request.target, encoding, body.getvalue())
        self.is_unjudged = False
        await self._send(reply)
        self._hold(0)
        return self._http.our_state is h11.DONE

    def _hold(self, size: int) -> None:
        """Take room for a body of this size, in place of what the connection had. Raises Unjudged if there is none."""
        try:
            check_size(size)
        except LimitError as error:
            raise Unjudged(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, str(error)) from None
        if (held := self._server.held - self._held + size) > limits.HELD_BYTES:
            reason = f"past the limit of {limits.HELD_BYTES // limits.MIB} MiB for all bodies under way"
            raise Unjudged(HTTPStatus.SERVICE_UNAVAILABLE, reason)
        self._server.held, self._held = held, size

    async def _next(self) -> object:
        """The next event, or None if the connection ends between requests."""
        try:
            while (event := self._http.next_event()) is h11.NEED_DATA:
                async with asyncio.timeout(limits.IDLE_SECONDS):
                    data = await self._reader.read(_PIECE)
                if not data:
                    raise ConnectionResetError
                self.is_unjudged = True
                self._http.receive_data(data)
        except h11.RemoteProtocolError as error:
            # The message of the error can quote a header.
            status = HTTPStatus(error.error_status_hint)
            if status is HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE:
                raise Unjudged(status, f"past the limit of {limits.HEADER_BYTES // 1024} KiB for headers") from None
            raise Unjudged(status, "not well-formed, plain HTTP/1.1") from None
        except OSError as error:
            if not self.is_unjudged:
                return None
            if isinstance(error, TimeoutError):
                raise Unjudged(HTTPStatus.REQUEST_TIMEOUT, f"stalled for {limits.IDLE_SECONDS:g} s") from None
            raise Unjudged(HTTPStatus.BAD_REQUEST, _CUT_OFF) from None
        return event

    async def _send(self, reply: HttpReply, *headers: tuple[str, str]) -> None:
        """A client that does not wait for its answer has still sent its document, so a failure here is no fault."""
        if reply.body:
            headers += (("content-type", "application/json"), ("content-length", str(len(reply.body))))
        head = h11.Response(status_code=reply.status, reason=reply.status.phrase, headers=list(headers))
        events = head, h11.Data(b"" if self._is_head else reply.body), h11.EndOfMessage()
        data = b"".join(self._http.send(each) or b"" for each in events)
        self._is_answering = True
        try:
            if not self._writer.is_closing():
                self._writer.write(data)
                async with asyncio.timeout(limits.IDLE_SECONDS):
                    await self._writer.drain()
        except OSError:
            self._writer.transport.abort()
        self._is_answering = False

    def close(self) -> None:
        self._hold(0)
        self._writer.close()
