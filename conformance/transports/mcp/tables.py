"""The [mcp] table of a manifest. docs/servers.md is its reference."""

from collections.abc import Container
from typing import Any

from msgspec import field

from conformance.transports.stores.tables import OutcomeRule, Pointer, StoreTable
from conformance.transports.tables import Command, Table, check_operations

# The ways in which a tool can be handed the document.
_DOCUMENT = ("{document}", "{text}", "{base64}")


class Tool(Table, frozen=True):
    tool: str
    arguments: dict[str, Any] = field(default_factory=dict)
    outcomes: tuple[OutcomeRule, ...] = ()
    # Where in the JSON result the vCon or the answer is, or for `store` the uuid.
    result: Pointer = ""

    def has_any(self, slots: Container[str]) -> bool:
        return any(isinstance(value, str) and value in slots for value in self.arguments.values())


class StoreTool(Tool, frozen=True):
    # For a tool that takes parts of a vCon: the members that are its arguments, and those that it makes up itself.
    members: tuple[str, ...] = ()
    assigns: tuple[str, ...] = ()


class McpTransport(StoreTable, frozen=True):
    command: Command
    store: StoreTool | None = None
    fetch: Tool | None = None
    delete: Tool | None = None
    operations: dict[str, Tool] = field(default_factory=dict)
    environment: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not self.store and not self.operations:
            raise ValueError("[mcp] needs [mcp.store] or an [mcp.operations.OPERATION]")
        if bool(self.store) != bool(self.fetch) or (self.delete and not self.store):
            raise ValueError("[mcp.store] and [mcp.fetch] go together, and delete needs them")
        check_operations(self.operations)
        wanted = 'an argument whose value is "{document}", "{text}" or "{base64}"'
        if self.store and not self.store.members and not self.store.has_any(_DOCUMENT):
            raise ValueError(f"[mcp.store] needs members, or {wanted}")
        for name, operation in self.operations.items():
            if not operation.has_any(_DOCUMENT):
                raise ValueError(f"[mcp.operations.{name}] needs {wanted}")
        if self.store and "uuid" in self.store.assigns and not self.store.result:
            raise ValueError("[mcp.store] needs a result, which points at the uuid that the tool assigned")
        for name, tool in (("fetch", self.fetch), ("delete", self.delete)):
            if tool and not tool.has_any(["{uuid}"]):
                raise ValueError(f'[mcp.{name}] needs an argument whose value is "{{uuid}}"')
