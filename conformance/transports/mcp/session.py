"""The official SDK's client session, over the pipes of a child that we bound and end ourselves."""

import logging
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Thread
from typing import Any, NamedTuple, TypeVar

import anyio
import msgspec
from anyio.from_thread import start_blocking_portal
from mcp import ClientSession, MCPError, types
from mcp.shared.message import SessionMessage

from conformance.transports.children import Child
from conformance.transports.stores.replies import Lost
from conformance.util import limits

T = TypeVar("T")

# Silence the SDK's log, which quotes a server unredacted. What a server gets wrong is reported as a result.
for _name in ("mcp", "client"):
    logging.getLogger(_name).addHandler(logging.NullHandler())


class ToolResult(NamedTuple):
    # 0 for success, the code of a JSON-RPC error, or None for a result that is marked as an error.
    status: int | None
    text: bytes


class Session:
    def __init__(self, command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> None:
        self._child = Child(command, folder, environment)
        self._received = 0
        self.ended = False
        self._stack = ExitStack()
        self._portal = self._stack.enter_context(start_blocking_portal())
        self._to_client, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
        outgoing, self._to_server = anyio.create_memory_object_stream[SessionMessage]()
        self._client = self._stack.enter_context(
            self._portal.wrap_async_context_manager(ClientSession(incoming, outgoing))
        )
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

    def initialise(self, timeout: float) -> tuple[str, str, list[str]]:
        """The server's version, the protocol's, and the names of the tools."""

        async def handshake() -> tuple[str, str, list[str]]:
            greeting = await self._client.initialize()
            page = await self._client.list_tools()
            tools = list(page.tools)
            while page.next_cursor:
                page = await self._client.list_tools(params=types.PaginatedRequestParams(cursor=page.next_cursor))
                tools += page.tools
            return greeting.server_info.version, greeting.protocol_version, [tool.name for tool in tools]

        return self._run(handshake, timeout)

    def call(self, tool: str, arguments: dict[str, Any], timeout: float) -> ToolResult:
        async def call_tool() -> ToolResult:
            try:
                result = await self._client.call_tool(tool, arguments)
            except MCPError as error:
                if self.ended:
                    raise
                return ToolResult(error.code, error.message.encode())
            text = next((part.text for part in result.content if isinstance(part, types.TextContent)), None)
            content = msgspec.json.encode(result.structured_content) if text is None else text.encode()
            return ToolResult(None if result.is_error else 0, content)

        return self._run(call_tool, timeout)

    def _run(self, work: Callable[[], Awaitable[T]], timeout: float) -> T:
        async def bounded() -> T:
            with anyio.fail_after(timeout):
                return await work()

        self._received = 0
        self._child.stderr_tail = b""
        try:
            return self._portal.call(bounded)
        except TimeoutError:
            raise Lost("timeout", f"no answer within {timeout:g} s") from None
        except Exception as error:
            if self._received > limits.ADAPTER_OUTPUT_BYTES:
                raise Lost("crash", limits.FLOODED) from None
            if not self.ended:
                raise Lost("crash", f"its answer breaks the protocol: {error}") from None
            self._child.wait(1)
            self._child.kill()
            raise Lost("crash", self._child.last_words()) from None

    def close(self) -> None:
        self._child.kill()
        with suppress(RuntimeError):
            self._portal.call(self._to_server.aclose)
        self._stack.close()
