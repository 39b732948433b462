"""The JSON lines between the suite and a worker. Bytes travel as base64. docs/adapters.md is the reference."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

PROTOCOL = 1


class Start(Struct, omit_defaults=True):
    """The first line that a worker is sent."""

    operation: Literal["start"]
    protocol: int
    options: Annotated[Mapping[str, str], Meta(description="The manifest's [options].")]
    extension_folders: Annotated[tuple[str, ...], Meta(description="The folders given with --extension.")] = ()


class Ready(Struct):
    """The worker's answer to Start."""

    protocol: int
    operations: Annotated[list[str], Meta(description="What the worker offers. Unknown names are ignored.")]
    version: Annotated[str, Meta(description="The implementation's version.")] = ""
    runtime: Annotated[str, Meta(description="The language's version.")] = ""


class Call(Struct):
    """One operation on one document."""

    id: int
    operation: str
    document: bytes
    arguments: Mapping[str, Any]


class Reply(Struct):
    """The worker's answer to a Call."""

    id: Annotated[int, Meta(description="That of the call.")]
    outcome: Literal["ok", "refused", "unsupported", "crash", "adapter-error"]
    document: Annotated[bytes | None, Meta(description="The result, unless that is a bare verdict.")] = None
    message: str = ""
    reason: Annotated[str, Meta(description="in-shim, for a crash that comes from the adapter's own code.")] = ""


class HostCall(Struct):
    """A Call to our own import host. So many bytes follow the line as they are, which spares both ends base64."""

    id: int
    operation: str
    size: int
    arguments: Mapping[str, Any]


class HostReply(Reply):
    """The import host's Reply. If it has a document, so many bytes follow the line."""

    size: Annotated[int, Meta(ge=0)] | None = None


def schema() -> dict[str, Any]:
    """A JSON Schema that each line of the protocol meets."""
    messages, definitions = msgspec.json.schema_components([Start, Ready, Call, Reply])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"vcon-conformance worker protocol, version {PROTOCOL}",
        "anyOf": list(messages),
        "$defs": definitions,
    }
