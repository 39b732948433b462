"""The JSON lines between the suite and a worker. Bytes travel as base64."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct

PROTOCOL = 1


class Start(Struct):
    """The first line that a worker is sent."""

    operation: Literal["start"] = "start"
    protocol: int = PROTOCOL
    options: Mapping[str, str] = {}


class Ready(Struct):
    """The worker's answer to Start."""

    protocol: int
    operations: list[str]
    version: str = ""
    runtime: str = ""


class Call(Struct):
    """One operation on one document."""

    id: int
    operation: str
    document: bytes
    arguments: Mapping[str, Any]


class Reply(Struct):
    """The worker's answer to a Call."""

    id: int
    outcome: Literal["ok", "refused", "unsupported", "crash", "adapter-error"]
    document: bytes | None = None
    message: str = ""
