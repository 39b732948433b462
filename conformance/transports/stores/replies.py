"""What a store says, and how it fails to say anything."""

import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

import msgspec

from conformance.transports.interface import Answer
from conformance.transports.stores.tables import Meaning
from conformance.util import pointers

# A time-out or a gateway's failure may pass, so the call is repeated.
PASSING_STATUSES = (408, 502, 503, 504)


def attempts() -> Iterator[bool]:
    """Three attempts with pauses between them. Yields whether each is a repeat."""
    yield False
    for seconds in (0.05, 0.5):
        time.sleep(seconds)
        yield True


class StoreReply(NamedTuple):
    meaning: Meaning
    content: bytes | None = None
    message: str = ""
    # The name of the record, where the store gives one.
    uuid: str | None = None
    # The HTTP status or JSON-RPC error code, where there is one.
    status: int | None = None
    # What an error counts as.
    failure: Literal["crash", "timeout"] = "crash"

    def answer(self) -> Answer:
        if self.meaning == "accepted":
            return Answer("ok", self.content)
        if self.meaning == "refused":
            return Answer("refused", message=self.message)
        is_declined = self.meaning in ("unsupported", "duplicate")
        return Answer("unsupported" if is_declined else self.failure, message=self.message)


class Lost(Exception):
    """No usable reply came."""

    def __init__(self, outcome: Literal["crash", "timeout"], message: str, sent: bool = True) -> None:
        super().__init__(message)
        self.outcome = outcome
        # False if the document is not to blame: it had not gone out yet, or it went on a connection that was kept.
        self.sent = sent


def part_at(body: bytes, pointer: str, as_json: bool = False) -> bytes | None:
    """The exact bytes of a JSON value. It is not parsed, as that could mend a fault.

    A string gives its content, unless the value is wanted `as_json`.
    """
    if not pointer:
        return body
    with suppress(ValueError, LookupError, RecursionError):
        part = msgspec.Raw(body)
        for step in pointers.split(pointer):
            parts = msgspec.json.decode(part, type=dict[str, msgspec.Raw] | list[msgspec.Raw])
            part = parts[int(step)] if isinstance(parts, list) else parts[step]
        text = bytes(part)
        return msgspec.json.decode(text, type=str).encode() if text.startswith(b'"') and not as_json else text
    return None


def text_at(body: bytes, pointer: str) -> str | None:
    part = part_at(body, pointer)
    return part.decode(errors="replace") if part and part != b"null" else None
