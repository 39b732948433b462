"""A store whose create, get and delete tools are called over standard input and output."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from conformance.transports.commands import runnable_command
from conformance.transports.environments import places_for
from conformance.transports.manifest import Manifest
from conformance.transports.mcp.tables import Tool
from conformance.transports.stores.adapter import StoreAdapter
from conformance.transports.stores.records import Store
from conformance.transports.stores.replies import Lost, StoreReply, part_at
from conformance.transports.stores.tables import Meaning, first_meaning
from conformance.transports.variables import fill, fill_table
from conformance.util.errors import SetupError
from conformance.util.parsing import parse_plain
from conformance.util.text import did_you_mean, quote

if TYPE_CHECKING:
    from conformance.transports.mcp.session import Session

_START_SECONDS = 60.0
# The default meanings. A result that is marked as an error is a crash, since servers report exceptions that way.
_MEANINGS: dict[int | None, Meaning] = {0: "accepted", -32602: "refused", -32002: "absent"}


class _Unsendable(Exception):
    """The tool has no way to be handed this document."""


class McpAdapter(StoreAdapter):
    transport = "mcp"

    def __init__(self, manifest: Manifest, folder: Path, timeout: float) -> None:
        assert manifest.mcp
        self._mcp = mcp = manifest.mcp
        store = Store(self._store, self._fetch, self._delete if mcp.delete else None, None, "uuid" in mcp.store.assigns)
        super().__init__(manifest, mcp, store, folder, timeout)
        self._session: Session | None = None
        # What the last document said where the tool makes up its own.
        self._withheld: dict[str, Any] = {}

    def connect(self) -> tuple[str, str]:
        name = self.manifest.name
        if find_spec("mcp") is None:
            raise SetupError(f"{name} needs the MCP SDK: pip install 'vcon-conformance[mcp]'")
        from conformance.transports.mcp.session import Session

        places = places_for(self.manifest, self.folder)
        command = runnable_command(name, self._mcp.command, places, self.folder)
        self._session = Session(command, self.folder, fill_table(self._mcp.environment, places))
        try:
            version, protocol, tools = self._session.initialise(max(self.timeout, _START_SECONDS))
        except Lost as lost:
            raise SetupError(f"{name} did not start: {lost}") from None
        for tool in filter(None, (self._mcp.store, self._mcp.fetch, self._mcp.delete)):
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

    def _call(self, tool: Tool | None, values: dict[str, Any], members: dict[str, Any] | None = None) -> StoreReply:
        assert tool
        if self._session is None or self._session.ended:
            raise Lost("crash", "the server is not running", sent=tool is not self._mcp.store)
        arguments = {name: self._argument(value, values) for name, value in tool.arguments.items()}
        status, text = self._session.call(tool.tool, arguments | (members or {}), self.timeout)
        # Only a rule for status 0 applies to a success, since a pattern meant for errors could match in the document.
        rules = (rule for rule in tool.outcomes if status != 0 or 0 in rule.statuses)
        meaning = first_meaning(rules, status, text) or _MEANINGS.get(status, "error")
        if meaning != "accepted":
            return StoreReply(meaning, message=text.decode(errors="replace"))
        if (result := part_at(text, tool.result)) is None:
            return StoreReply(
                "error", message=f"the result has nothing at {tool.result}: {text.decode(errors='replace')}"
            )
        return StoreReply(meaning, result)

    def _argument(self, value: object, values: dict[str, Any]) -> object:
        if not isinstance(value, str):
            return value
        return values[value] if value in values else fill(value)

    def _store(self, document: bytes) -> StoreReply:
        tool, values, members = self._mcp.store, dict[str, Any](), None
        try:
            if "{text}" in tool.arguments.values():
                values["{text}"] = document.decode()
            else:
                values["{document}"] = given = self._given(document)
                members = given if tool.members else None
        except UnicodeDecodeError:
            return StoreReply("unsupported", message="a tool's argument cannot hold text that is not UTF-8")
        except _Unsendable as reason:
            return StoreReply("unsupported", message=str(reason))
        reply = self._call(tool, values, members)
        return reply._replace(uuid=reply.content.decode(errors="replace")) if tool.result and reply.content else reply

    def _given(self, document: bytes) -> dict[str, Any]:
        """The members to hand over. Raises _Unsendable if something that the vector tests would not arrive."""
        tool, value = self._mcp.store, parse_plain(document)
        if not isinstance(value, dict):
            raise _Unsendable("a tool's argument can hold only a flawless JSON object")
        try:
            json.dumps(value, allow_nan=False)
        except ValueError:
            raise _Unsendable("a number in it would not arrive as it is") from None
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
        reply = self._call(self._mcp.fetch, {"{uuid}": uuid})
        if not self._withheld or not isinstance(parse_plain(reply.content or b""), dict):
            return reply
        members: dict[str, Any] = msgspec.json.decode(reply.content or b"", type=dict[str, msgspec.Raw])
        members |= {name: own for name, own in self._withheld.items() if name in members}
        return reply._replace(content=msgspec.json.encode(members))

    def _delete(self, uuid: str) -> StoreReply:
        return self._call(self._mcp.delete, {"{uuid}": uuid})


def _without_first_digits(uuid: object) -> object:
    return uuid[8:] if isinstance(uuid, str) else uuid
