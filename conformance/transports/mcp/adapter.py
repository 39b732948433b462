"""A server whose tools are called over standard input and output."""

import json
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from conformance.operations import OPERATIONS
from conformance.transports.commands import runnable_command
from conformance.transports.environments import places_for
from conformance.transports.interface import Request
from conformance.transports.manifest import Manifest
from conformance.transports.mcp.tables import StoreTool, Tool
from conformance.transports.stores.adapter import StoreAdapter
from conformance.transports.stores.records import Store
from conformance.transports.stores.replies import Lost, StoreReply, part_at
from conformance.transports.stores.tables import Meaning, first_meaning, slots
from conformance.transports.variables import fill, fill_table
from conformance.util.errors import SetupError
from conformance.util.parsing import parse_plain
from conformance.util.text import did_you_mean, quote

if TYPE_CHECKING:
    from conformance.transports.mcp.session import Session

_START_SECONDS = 60.0
# The default meanings, by JSON-RPC error code.
_MEANINGS: dict[int | None, Meaning] = {0: "accepted", -32602: "refused", -32002: "absent"}
_METHOD_NOT_FOUND = -32601
# The Python SDK reports an exception that the tool did not raise on purpose in these words, with no reason after them.
_UNEXPECTED = re.compile(rb"Error executing tool [^\s:]+")


class _Unsendable(Exception):
    """The tool has no way to be handed this document."""


class McpAdapter(StoreAdapter):
    transport = "mcp"
    no_call_status = _METHOD_NOT_FOUND

    def __init__(self, manifest: Manifest, folder: Path, timeout: float) -> None:
        assert manifest.mcp
        self._mcp = mcp = manifest.mcp
        self.direct_operations = tuple(mcp.operations)
        delete = self._delete if mcp.delete else None
        store = Store(self._store, self._fetch, delete, None, "uuid" in mcp.store.assigns) if mcp.store else None
        super().__init__(manifest, mcp, store, folder, timeout)
        self._session: Session | None = None
        # Whether the server is known to want the `initialize` handshake of the revisions before 2026-07-28.
        self._is_legacy = False
        # What the last document said where the tool makes up its own.
        self._withheld: dict[str, Any] = {}

    def connect(self) -> tuple[str, str]:
        name = self.manifest.name
        if find_spec("mcp") is None:
            raise SetupError(f'{name} needs the MCP SDK: pip install "vcon-conformance[mcp]"')
        from conformance.transports.mcp.session import Session

        places = places_for(self.manifest, self.folder)
        command = runnable_command(name, self._mcp.command, places, self.folder)
        environment = fill_table(self._mcp.environment, places)
        while True:
            self._session = session = Session(command, self.folder, environment)
            try:
                version, protocol, tools = session.open(max(self.timeout, _START_SECONDS), self._is_legacy)
                break
            except Lost as lost:
                if self._is_legacy or not session.ended:
                    raise SetupError(f"{name} did not start: {lost}") from None
            # Some servers exit when their first request is not `initialize`.
            self.disconnect()
            self._is_legacy = True
        self._is_legacy = session.is_legacy
        for tool in filter(None, (self._mcp.store, self._mcp.fetch, self._mcp.delete, *self._mcp.operations.values())):
            if tool.tool not in tools:
                raise SetupError(f"{name} has no tool {quote(tool.tool)}{did_you_mean(tool.tool, tools)}")
        return version, f"MCP {protocol}"

    def revive(self, hung: bool) -> None:
        self.disconnect()
        self.connect()

    def disconnect(self) -> None:
        session, self._session = self._session, None
        if session:
            session.close()

    def _call(self, tool: Tool, arguments: dict[str, Any], on_error: Meaning, as_json: bool = False) -> StoreReply:
        """`on_error` is what a result with `isError` means, unless a rule says otherwise."""
        if self._session is None or self._session.ended:
            raise Lost("crash", "the server is not running", sent=tool in (self._mcp.fetch, self._mcp.delete))
        status, contents = self._session.call(tool.tool, arguments, self.timeout)
        said = b"\n".join(contents)
        # Only a rule for status 0 applies to a success, since a pattern meant for errors could match in the document.
        rules = (rule for rule in tool.outcomes if status != 0 or 0 in rule.statuses)
        is_deliberate = status is None and not _UNEXPECTED.fullmatch(said)
        meaning = first_meaning(rules, status, said) or (on_error if is_deliberate else _MEANINGS.get(status, "error"))
        if meaning != "accepted":
            return StoreReply(meaning, message=said.decode(errors="replace"), status=status)
        for content in contents:
            if (result := part_at(content, tool.result, as_json)) is not None:
                return StoreReply(meaning, result)
        return StoreReply("error", message=f"the result has nothing at {tool.result}: {said.decode(errors='replace')}")

    def _send(self, tool: Tool, document: bytes, arguments: Mapping[str, Any], as_json: bool = False) -> StoreReply:
        """Hand a document to a tool. MCP has it report invalid input with `isError`, so that is a refusal."""
        values, members = slots(arguments, document), dict[str, Any]()
        try:
            if tool.has_any(["{text}"]):
                values["{text}"] = document.decode()
            if (has_members := isinstance(tool, StoreTool) and bool(tool.members)) or tool.has_any(["{document}"]):
                whole = _as_object(document)
                values["{document}"] = self._given(tool, whole) if isinstance(tool, StoreTool) else whole
                members = values["{document}"] if has_members else {}
        except UnicodeDecodeError:
            return StoreReply("unsupported", message="a tool's argument cannot hold text that is not UTF-8")
        except _Unsendable as reason:
            return StoreReply("unsupported", message=str(reason))
        return self._call(tool, _filled(tool, values) | members, "refused", as_json)

    def _ask_about(self, tool: Tool | None, uuid: str) -> StoreReply:
        assert tool
        return self._call(tool, _filled(tool, {"{uuid}": uuid}), "error")

    def call_directly(self, request: Request) -> StoreReply:
        tool, operation = self._mcp.operations[request.operation], OPERATIONS[request.operation]
        return self._send(tool, request.document, request.arguments, operation.gives_json)

    def _store(self, document: bytes) -> StoreReply:
        tool = self._mcp.store
        assert tool
        reply = self._send(tool, document, {})
        return reply._replace(uuid=reply.content.decode(errors="replace")) if tool.result and reply.content else reply

    def _given(self, tool: StoreTool, value: dict[str, Any]) -> dict[str, Any]:
        """The members to hand over. Raises _Unsendable if something that the vector tests would not arrive."""
        if tool.members and (others := value.keys() - {*tool.members, *tool.assigns}):
            raise _Unsendable(f"{tool.tool} has no argument for {quote(min(others))}")
        ordinary = parse_plain(self.control) or {}
        for name in tool.assigns:
            usual, own = (
                _without_first_digits(each.get(name)) if name == "uuid" else each.get(name)
                for each in (ordinary, value)
            )
            if own != usual or (name in value) != (name in ordinary):
                raise _Unsendable(f"{tool.tool} makes up its own {name}")
        given = {name: member for name, member in value.items() if name not in tool.assigns}
        if "uuid" in tool.assigns and str(value.get("uuid")).lower() in json.dumps(given).lower():
            raise _Unsendable(f"it refers to its own uuid, which {tool.tool} makes up")
        # The assigned values are put back after the fetch, except the syntax version, which is judged.
        self._withheld = {name: value[name] for name in tool.assigns if name in value and name != "vcon"}
        return given

    def _fetch(self, uuid: str) -> StoreReply:
        reply = self._ask_about(self._mcp.fetch, uuid)
        if not self._withheld or not isinstance(parse_plain(reply.content or b""), dict):
            return reply
        members: dict[str, Any] = msgspec.json.decode(reply.content or b"", type=dict[str, msgspec.Raw])
        members |= {name: own for name, own in self._withheld.items() if name in members}
        return reply._replace(content=msgspec.json.encode(members))

    def _delete(self, uuid: str) -> StoreReply:
        return self._ask_about(self._mcp.delete, uuid)


def _filled(tool: Tool, values: Mapping[str, Any]) -> dict[str, Any]:
    def argument(value: object) -> object:
        if not isinstance(value, str):
            return value
        return values[value] if value in values else fill(value)

    return {name: argument(value) for name, value in tool.arguments.items()}


def _as_object(document: bytes) -> dict[str, Any]:
    if not isinstance(value := parse_plain(document), dict):
        raise _Unsendable("a tool's argument can hold only a flawless JSON object")
    try:
        json.dumps(value, allow_nan=False)
    except ValueError:
        raise _Unsendable("a number in it would not arrive as it is") from None
    return value


def _without_first_digits(uuid: object) -> object:
    return uuid[8:] if isinstance(uuid, str) else uuid
