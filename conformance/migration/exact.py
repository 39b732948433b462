"""JSON that is written as it was read: a body keeps its text, and a number its spelling."""

import json
from dataclasses import dataclass, field
from typing import Any

from conformance.util.pointers import Steps
from conformance.util.scanning import Scanner

_quote = json.JSONEncoder(ensure_ascii=False).encode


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
    if isinstance(value, Verbatim):
        return value.text
    inner = margin and margin + "  "
    if isinstance(value, dict) and value:
        members = (f"{_quote(name)}:{margin and ' '}{write(member, inner)}" for name, member in value.items())
        return f"{{{inner}{f',{inner}'.join(members)}{margin}}}"
    if isinstance(value, list) and value:
        return f"[{inner}{f',{inner}'.join([write(element, inner) for element in value])}{margin}]"
    return _quote(value)
