"""The official SDK's client, over the pipes of a child that we bound and end ourselves."""

import logging
import math
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple, TypeVar

import anyio
import msgspec
from anyio.from_thread import start_blocking_portal
from mcp import Client, ClientSession, MCPError, types
from mcp.shared.message import SessionMessage

from conformance.transports.children import Child
from conformance.transports.stores.replies import Lost
from conformance.util import limits
from conformance.util.parsing import parse_plain

T = TypeVar("T")
# How long a server has to end after its input is closed, and again after SIGTERM.
_GRACE_SECONDS = 2.0

# Silence the SDK's log, which quotes a server unredacted. What a server gets wrong is reported as a result.
for _name in ("mcp", "client"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class ToolResult(NamedTuple):
    # 0 for success, the code of a JSON-RPC error, or None for a result that is marked as an error.
    status: int | None
    # The ways in which it gives its content, the best first. There is at least one.
    contents: list[bytes]


class Session:
    def __init__(self, command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> None:
        self._child = Child(command, folder, environment)
        self._received = 0
        self.ended = False
        self._stack = ExitStack()
        self._portal = self._stack.enter_context(start_blocking_portal())
        self._to_client, self._incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        self._outgoing, self._to_server = anyio.create_memory_object_stream[SessionMessage]()
        self.is_legacy = False
        for relay in (self._read, self._write):
            Thread(target=relay, daemon=True).start()

    def _read(self) -> None:
        # The portal and the streams raise various things once the session is closed.
        with suppress(Exception), self._child.stdout as lines:
            while line := lines.readline(limits.ADAPTER_OUTPUT_BYTES + 1):
                self._received += len(line)
                if self._received > limits.ADAPTER_OUTPUT_BYTES:
                    break
                # Like the SDK's own transport, this passes over a line that is no message.
                with suppress(ValueError):
                    message = types.jsonrpc_message_adapter.validate_json(line, by_name=False)
                    self._portal.call(self._to_client.send, SessionMessage(message))
            self.ended = True
            self._portal.call(self._to_client.aclose)

    def _write(self) -> None:
        with suppress(Exception), self._child.stdin as pipe:
            while True:
                message = self._portal.call(self._to_server.receive).message
                pipe.write(message.model_dump_json(by_alias=True, exclude_unset=True).encode() + b"\n")
                pipe.flush()

    @asynccontextmanager
    async def _streams(self) -> AsyncIterator[Any]:
        yield self._incoming, self._outgoing

    @asynccontextmanager
    async def _connected(self, timeout: float, is_legacy: bool) -> AsyncIterator[ClientSession]:
        with anyio.fail_after(timeout) as scope:
            async with Client(self._streams(), mode="legacy" if is_legacy else "auto", cache=None) as client:
                # The time-out is only for agreeing on a revision of the protocol.
                scope.deadline = math.inf
                yield client.session

    def open(self, timeout: float, is_legacy: bool) -> tuple[str, str, list[str]]:
        """The server's version, the protocol's, and the names of the tools.

        Unless `is_legacy`, it is asked `server/discover` first, and `initialize` only if it does not know that.
        """
        with self._losses(timeout):
            connected = self._portal.wrap_async_context_manager(self._connected(timeout, is_legacy))
            self._client = self._stack.enter_context(connected)
        self.is_legacy = self._client.initialize_result is not None

        async def tool_names() -> list[str]:
            page = await self._client.list_tools()
            tools = list(page.tools)
            while page.next_cursor:
                page = await self._client.list_tools(params=types.PaginatedRequestParams(cursor=page.next_cursor))
                tools += page.tools
            return [tool.name for tool in tools]

        version = self._client.server_info.version if self._client.server_info else ""
        return version, str(self._client.protocol_version), self._run(tool_names, timeout)

    def call(self, tool: str, arguments: dict[str, Any], timeout: float) -> ToolResult:
        async def call_tool() -> ToolResult:
            try:
                result = await self._client.call_tool(tool, arguments)
            except MCPError as error:
                if self.ended:
                    raise
                return ToolResult(error.code, [error.message.encode()])
            return ToolResult(None if result.is_error else 0, _contents(result))

        return self._run(call_tool, timeout)

    def _run(self, work: Callable[[], Awaitable[T]], timeout: float) -> T:
        async def bounded() -> T:
            with anyio.fail_after(timeout):
                return await work()

        self._received = 0
        self._child.stderr_tail = b""
        with self._losses(timeout):
            return self._portal.call(bounded)

    @contextmanager
    def _losses(self, timeout: float) -> Iterator[None]:
        """Turn whatever the SDK raises into Lost."""
        try:
            yield
        except TimeoutError:
            raise Lost("timeout", f"no answer within {timeout:g} s") from None
        except Exception as error:
            if self._received > limits.ADAPTER_OUTPUT_BYTES:
                raise Lost("crash", limits.FLOODED) from None
            if not self.ended:
                while isinstance(error, ExceptionGroup):
                    error = error.exceptions[0]
                raise Lost("crash", f"its answer breaks the protocol: {error}") from None
            self._end_server()
            raise Lost("crash", self._child.last_words()) from None

    def _end_server(self) -> None:
        """Close its input and wait, before any signal, as the specification asks."""
        try:
            with suppress(RuntimeError):
                # The writing thread then closes the pipe.
                self._portal.call(self._outgoing.aclose)
            if not self._child.wait(_GRACE_SECONDS):
                self._child.terminate()
                self._child.wait(_GRACE_SECONDS)
        finally:
            self._child.kill()

    def close(self) -> None:
        with self._stack:
            self._end_server()


def _contents(result: types.CallToolResult) -> list[bytes]:
    """The structured content and the text. The text can be a mere summary, but it has the server's exact bytes."""
    text = next((part.text for part in result.content if isinstance(part, types.TextContent)), None)
    structured = msgspec.json.encode(result.structured_content)
    if text is None:
        return [structured]
    if result.structured_content in (None, parse_plain(text.encode())):
        return [text.encode()]
    # The Python SDK wraps a tool's string in an object under `result`.
    is_text_first = result.is_error or result.structured_content == {"result": text}
    return [text.encode(), structured] if is_text_first else [structured, text.encode()]
