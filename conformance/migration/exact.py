"""JSON that is written as it was read: a body keeps its text, and a number its spelling."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain
from json.encoder import encode_basestring as _quote
from typing import Any

from msgspec import Raw, ValidationError
from msgspec.json import Decoder

from conformance.util.pointers import Steps
from conformance.util.scanning import Scanner

_split_object, _split_array = Decoder(dict[str, Raw]).decode, Decoder(list[Raw]).decode
# Splits a vCon of the usual shape down to its bodies, which are then passed over only once.
_split_vcon = Decoder(dict[str, str | dict[str, Raw] | list[str | dict[str, Raw]] | None]).decode


@dataclass(slots=True, unsafe_hash=True)
class Verbatim:
    """A body, or a number that is not a plain integer."""

    text: bytes
    value: Any = field(compare=False)


def plain(value: Any) -> Any:
    return value.value if isinstance(value, Verbatim) else value


def all_plain(value: Any) -> Any:
    """A copy with the value of each Verbatim in its place."""
    if type(value) is dict:
        return {name: member if type(member) is str else all_plain(member) for name, member in value.items()}
    return list(map(all_plain, value)) if type(value) is list else plain(value)


def is_rounded(value: Any) -> bool:
    """Whether a value is a number that has more digits than a float keeps."""
    if not isinstance(value, Verbatim) or type(value.value) is not float:
        return False
    # Decimal refuses a huge exponent, which a float takes for zero or infinity.
    with suppress(ArithmeticError):
        return Decimal(value.text.decode()) != Decimal(repr(value.value))
    return True


def read(data: bytes, parsed: Any) -> Any:
    """What a Reader gives, in a fraction of the time, for JSON that has no finding and whose value is at hand."""
    with suppress(ValidationError):
        if "body" not in parsed:
            return _as_written(_split_vcon(data), parsed)
    return _as_written(Raw(data), parsed)


def _as_written(text: Any, value: Any) -> Any:
    """`text` is the value's own text, or for a container that is split already, that of its members."""
    if type(value) is dict:
        texts = _split_object(text) if type(text) is Raw else text
        members = value.copy()
        for name, member in value.items():
            if name == "body":
                members[name] = Verbatim(bytes(texts[name]), member)
            elif type(member) is not str:
                members[name] = _as_written(texts[name], member)
        return members
    if type(value) is list:
        return list(map(_as_written, _split_array(text) if type(text) is Raw else text, value))
    is_respelt = type(value) is float or (value == 0 and bytes(text) == b"-0")
    return Verbatim(bytes(text), value) if is_respelt else value


class Reader:
    """Reads text that is known to be JSON, even with repeated names or lone surrogates."""

    def __init__(self, text: str) -> None:
        self._scanner = Scanner(text)
        # The place of each name that occurs again in its object, with its earlier and its later value.
        self.repeated: list[tuple[Steps, Any, Any]] = []

    def read(self, steps: Steps = ()) -> Any:
        scanner = self._scanner
        opening, is_body = scanner.peek(), steps[-1:] == ("body",)
        if opening == "[" and not is_body:
            return [self.read((*steps, index)) for index, _ in scanner.members()]
        if opening == "{" and not is_body:
            members: dict[str | int, Any] = {}
            for name, _ in scanner.members():
                member = self.read((*steps, name))
                if name in members:
                    self.repeated.append(((*steps, name), members[name], member))
                members[name] = member
            return members
        start, value = scanner.at, scanner.take()
        is_respelt = type(value) is float or (opening == "-" and value == 0)
        return Verbatim(scanner.text[start : scanner.at].encode(), value) if is_body or is_respelt else value


def write(value: Any) -> str:
    """The JSON text of a value, on one line but for what a body has."""
    return _quote(value) if type(value) is str else write_bytes(value).decode()


def write_bytes(value: Any, margin: str = "") -> bytes:
    """The JSON text of a value, which is indented if `margin` is a line break."""
    kept: list[bytes] = []
    # A lone surrogate is written as the escape that it came from.
    around = _outline(value, margin, kept).encode(errors="backslashreplace").split(b"\0")
    return b"".join(chain.from_iterable(zip(around, [*kept, b""], strict=True)))


def _outline(value: Any, margin: str, kept: list[bytes]) -> str:
    """JSON text with a null character for each Verbatim, whose text goes into `kept` and so is copied only once."""
    kind = type(value)
    if kind is str:
        return _quote(value)
    if kind is Verbatim:
        kept.append(value.text)
        return "\0"
    inner, colon = (margin + "  ", ": ") if margin else ("", ":")
    if kind is dict:
        members = [
            f"{_quote(name)}{colon}{_quote(member) if type(member) is str else _outline(member, inner, kept)}"
            for name, member in value.items()
        ]
        return f"{{{inner}{f',{inner}'.join(members)}{margin}}}" if members else "{}"
    if kind is list:
        elements = [_outline(element, inner, kept) for element in value]
        return f"[{inner}{f',{inner}'.join(elements)}{margin}]" if elements else "[]"
    return str(value) if kind is int else json.dumps(value)
