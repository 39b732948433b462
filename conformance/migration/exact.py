"""JSON that is written as it was read: a body keeps its text, and a number its spelling."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from conformance.util.pointers import Steps

_scan = json.JSONDecoder().raw_decode
_quote = json.JSONEncoder(ensure_ascii=False).encode
_BETWEEN_TOKENS = re.compile(r"[ \t\r\n,:]*")


@dataclass(frozen=True)
class Verbatim:
    """A body, or a number that is not a plain integer."""

    text: str
    value: Any = field(compare=False)


def plain(value: Any) -> Any:
    return value.value if isinstance(value, Verbatim) else value


class Reader:
    """Reads text that is known to be JSON."""

    def __init__(self, text: str) -> None:
        self._text, self._at = text, 0
        # The earlier values of names that occur twice in one object.
        self.shadowed: list[tuple[Steps, Any]] = []

    def read(self, steps: Steps = ()) -> Any:
        opening, is_body = self._peek(), steps[-1:] == ("body",)
        if opening == "[" and not is_body:
            return [self.read((*steps, index)) for index in self._positions()]
        if opening == "{" and not is_body:
            members: dict[str, Any] = {}
            for _ in self._positions():
                name = self.read()
                if name in members:
                    self.shadowed.append(((*steps, name), members[name]))
                members[name] = self.read((*steps, name))
            return members
        start = self._at
        value, self._at = _scan(self._text, start)
        is_respelt = type(value) is float or (opening == "-" and value == 0)
        return Verbatim(self._text[start : self._at], value) if is_body or is_respelt else value

    def _peek(self) -> str:
        if gap := _BETWEEN_TOKENS.match(self._text, self._at):
            self._at = gap.end()
        return self._text[self._at]

    def _positions(self) -> Iterator[int]:
        self._at += 1
        position = 0
        while self._peek() not in "]}":
            yield position
            position += 1
        self._at += 1


def write(value: Any, margin: str = "") -> str:
    """On one line, or indented if `margin` is a line break."""
    if isinstance(value, Verbatim):
        return value.text
    inner = margin and margin + "  "
    if isinstance(value, dict) and value:
        members = (f"{_quote(name)}:{margin and ' '}{write(member, inner)}" for name, member in value.items())
        return f"{{{inner}{f',{inner}'.join(members)}{margin}}}"
    if isinstance(value, list) and value:
        return f"[{inner}{f',{inner}'.join([write(element, inner) for element in value])}{margin}]"
    return _quote(value)
