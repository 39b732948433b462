"""What a store says, and how it fails to say anything."""

from contextlib import suppress
from typing import Literal, NamedTuple

import msgspec

from conformance.transports.interface import Answer
from conformance.transports.stores.tables import Meaning
from conformance.util import pointers


class Reply(NamedTuple):
    meaning: Meaning
    content: bytes | None = None
    message: str = ""
    # The name of the record, where the store gives one.
    uuid: str | None = None

    def answer(self) -> Answer:
        if self.meaning == "accepted":
            return Answer("ok", self.content)
        if self.meaning == "refused" or self.meaning == "unsupported":
            return Answer(self.meaning, message=self.message)
        return Answer("crash", message=self.message)


class Lost(Exception):
    """No usable reply came."""

    def __init__(self, outcome: Literal["crash", "timeout"], message: str, sent: bool = True) -> None:
        super().__init__(message)
        self.outcome = outcome
        # False if this happened before the document went out, which is then not to blame.
        self.sent = sent


def part_at(body: bytes, pointer: str) -> bytes | None:
    """The exact bytes of a JSON value, or the content of a string. Parsing it would mend what is being judged."""
    if not pointer:
        return body
    with suppress(ValueError, LookupError, RecursionError):
        part = msgspec.Raw(body)
        for step in pointers.split(pointer):
            parts = msgspec.json.decode(part, type=dict[str, msgspec.Raw] | list[msgspec.Raw])
            part = parts[int(step)] if isinstance(parts, list) else parts[step]
        text = bytes(part)
        return msgspec.json.decode(text, type=str).encode() if text.startswith(b'"') else text
    return None


def text_at(body: bytes, pointer: str) -> str | None:
    part = part_at(body, pointer)
    return part.decode(errors="replace") if part and part != b"null" else None
