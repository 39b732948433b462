"""JSON that is written as it was read: a body keeps its text, and a number its spelling."""

import json
from dataclasses import dataclass, field
from json.encoder import encode_basestring as _quote
from typing import Any

from msgspec import Raw
from msgspec.json import Decoder

from conformance.util.pointers import Steps
from conformance.util.scanning import Scanner

_split_object, _split_array = Decoder(dict[str, Raw]).decode, Decoder(list[Raw]).decode


@dataclass(slots=True, unsafe_hash=True)
class Verbatim:
    """A body, or a number that is not a plain integer."""

    text: str
    value: Any = field(compare=False)


def plain(value: Any) -> Any:
    return value.value if isinstance(value, Verbatim) else value


def as_written(text: bytes | Raw, value: Any) -> Any:
    """What a Reader gives, in a fraction of the time, for JSON that has no finding and whose value is at hand."""
    if type(value) is dict:
        texts = _split_object(text)
        return {
            name: Verbatim(str(texts[name], "utf-8"), member)
            if name == "body"
            else member
            if type(member) is str
            else as_written(texts[name], member)
            for name, member in value.items()
        }
    if type(value) is list:
        return list(map(as_written, _split_array(text), value))
    is_respelt = type(value) is float or (value == 0 and bytes(text) == b"-0")
    return Verbatim(str(text, "utf-8"), value) if is_respelt else value


class Reader:
    """Reads text that is known to be JSON, even with repeated names or lone surrogates."""

    def __init__(self, text: str) -> None:
        self._scanner = Scanner(text)
        # The earlier values of names that occur twice in one object.
        self.shadowed: list[tuple[Steps, Any]] = []

    def read(self, steps: Steps = ()) -> Any:
        scanner = self._scanner
        opening, is_body = scanner.peek(), steps[-1:] == ("body",)
        if opening == "[" and not is_body:
            return [self.read((*steps, index)) for index, _ in scanner.members()]
        if opening == "{" and not is_body:
            members: dict[str | int, Any] = {}
            for name, _ in scanner.members():
                if name in members:
                    self.shadowed.append(((*steps, name), members[name]))
                members[name] = self.read((*steps, name))
            return members
        start, value = scanner.at, scanner.take()
        is_respelt = type(value) is float or (opening == "-" and value == 0)
        return Verbatim(scanner.text[start : scanner.at], value) if is_body or is_respelt else value


def write(value: Any, margin: str = "") -> str:
    """The JSON text of a value: on one line, or indented if `margin` is a line break."""
    kind = type(value)
    if kind is str:
        return _quote(value)
    if kind is Verbatim:
        return str(value.text)
    if kind is int:
        return str(value)
    inner, colon = (margin + "  ", ": ") if margin else ("", ":")
    if kind is dict and value:
        members = [f"{_quote(name)}{colon}{write(member, inner)}" for name, member in value.items()]
        return f"{{{inner}{f',{inner}'.join(members)}{margin}}}"
    if kind is list and value:
        return f"[{inner}{f',{inner}'.join([write(element, inner) for element in value])}{margin}]"
    return json.dumps(value)
