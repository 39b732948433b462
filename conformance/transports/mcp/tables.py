"""The [mcp] table of a manifest. docs/mcp.md is its reference."""

from typing import Any

from msgspec import field

from conformance.transports.stores.tables import OutcomeRule, Pointer, StoreTable
from conformance.transports.tables import Command, Table


class Tool(Table, frozen=True):
    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)
    outcomes: tuple[OutcomeRule, ...] = ()
    # Where in the JSON result the vCon is, or for `store` the uuid.
    result: Pointer = ""


class StoreTool(Tool, frozen=True):
    # For a tool that takes parts of a vCon: the members that are its arguments, and those that it makes up itself.
    members: tuple[str, ...] = ()
    assigns: tuple[str, ...] = ()


class McpTransport(StoreTable, frozen=True):
    command: Command
    store: StoreTool
    fetch: Tool
    delete: Tool | None = None
    environment: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.store.members and not {"{document}", "{text}"} & set(map(str, self.store.arguments.values())):
            raise ValueError('[mcp.store] needs members, or an argument whose value is "{document}" or "{text}"')
        if "uuid" in self.store.assigns and not self.store.result:
            raise ValueError("[mcp.store] needs a result, which points at the uuid that the tool assigned")
        for name, tool in (("fetch", self.fetch), ("delete", self.delete)):
            if tool and "{uuid}" not in tool.arguments.values():
                raise ValueError(f'[mcp.{name}] needs an argument whose value is "{{uuid}}"')
