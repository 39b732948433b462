"""Stepping through JSON text, for code that needs to know where each value stands or how it is spelt."""

import json
import re
from collections.abc import Iterator
from typing import Any

_TOKEN_START = re.compile(r"[^ \t\r\n,:]")
_BUILD = json.JSONDecoder()
_SKIP = json.JSONDecoder(parse_int=len, parse_float=len, object_pairs_hook=len)


class Scanner:
    """A place in JSON text. It does not check commas and colons, and raises ValueError where it cannot go on."""

    def __init__(self, text: str, at: int = 0) -> None:
        self.text, self.at = text, at

    def peek(self) -> str:
        """Move to the next token and return its first character."""
        if not (token := _TOKEN_START.search(self.text, self.at)):
            raise ValueError("the text ends too soon")
        self.at = token.start()
        return token[0]

    def take(self, build: bool = True) -> Any:
        """Move past the value that starts here and return it. Without `build`, the result is useless but cheap."""
        value, self.at = (_BUILD if build else _SKIP).raw_decode(self.text, self.at)
        return value

    def members(self) -> Iterator[tuple[str | int, int]]:
        """The name or index of each member of the container here, and where it starts. The caller takes each value."""
        is_object, index = self.text[self.at] == "{", 0
        self.at += 1
        while self.peek() not in "]}":
            start = self.at
            yield self.take() if is_object else index, start
            index += 1
        self.at += 1
