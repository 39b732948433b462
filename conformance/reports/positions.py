"""From a JSON Pointer to lines and columns, in text that may be flawed."""

import json
import re
from array import array
from bisect import bisect_right
from contextlib import suppress
from typing import NamedTuple

from jiter import from_json

from conformance.util import pointers

_SPACE = re.compile(r"[ \t\r\n]*")
_SEPARATOR = re.compile(r"[ \t\r\n]*[,:]?[ \t\r\n]*")
_UNDECODED = re.compile("[\udc80-\udcff]")
_JITER_PLACE = re.compile(r"at line (\d+) column (\d+)$")
# Used only to step over values, so it builds as little as it can.
_skip = json.JSONDecoder(parse_int=len, parse_float=len, object_pairs_hook=len).raw_decode


class Region(NamedTuple):
    """Counted from 1, in code points. The end is just past the last character."""

    line: int
    column: int
    end_line: int
    end_column: int


class _Member(NamedTuple):
    start: int
    value: int
    # Of what is marked: all of a plain value, and only the opening of an object or an array.
    end: int


class Positions:
    """Each object and array is scanned once, and only if a pointer leads into it."""

    def __init__(self, data: bytes, first_line: int = 1) -> None:
        self._text = data.decode("utf-8-sig", errors="surrogateescape")
        self._first_line = first_line
        self._line_starts = array("q", [0])
        self._line_starts.extend(match.end() for match in re.finditer("\n", self._text))
        self._members: dict[int, dict[str, _Member]] = {}
        start = 0 if self._text.isspace() else self._after(_SPACE, 0)
        self._root = _Member(start, start, min(start + 1, len(self._text)))

    def of_pointer(self, pointer: str) -> Region:
        """Where the pointer leads, or for something absent, the nearest thing that should hold it."""
        found = self._root
        for step in pointers.split(pointer):
            if found.value not in self._members:
                self._members[found.value] = self._scan(found.value)
            if step not in self._members[found.value]:
                break
            found = self._members[found.value][step]
        return self._region(found.start, found.end)

    def of_unreadable(self, pointer: str) -> Region:
        """Where the text stops being UTF-8 or JSON. A pointer names an element of an array that is sound JSON."""
        whole = self.of_pointer(pointer)
        start = self._line_starts[whole.line - self._first_line] + whole.column - 1
        if undecoded := _UNDECODED.search(self._text, start):
            return self._region(*undecoded.span())
        if pointer:
            return whole
        try:
            from_json(self._text.encode(), allow_inf_nan=False)
        except ValueError as error:
            if place := _JITER_PLACE.search(str(error)):
                line, byte = self._line_starts[int(place[1]) - 1], max(int(place[2]) - 1, 0)
                at = line + len(self._text[line : line + byte].encode()[:byte].decode(errors="ignore"))
                return self._region(at, min(at + 1, len(self._text)))
        return whole

    def _scan(self, start: int) -> dict[str, _Member]:
        """Of two members with one name the later counts, as it does for the validator."""
        text, members = self._text, dict[str, _Member]()
        if not text.startswith(("{", "["), start):
            return members
        at = self._after(_SPACE, start + 1)
        with suppress(ValueError, RecursionError):
            while not text.startswith(("}", "]"), at):
                name, value = str(len(members)), at
                if text[start] == "{":
                    name, colon = _skip(text, at)
                    value = self._after(_SEPARATOR, colon)
                _, end = _skip(text, value)
                members[name] = _Member(at, value, value + 1 if text[value] in "{[" else end)
                at = self._after(_SEPARATOR, end)
        return members

    def _after(self, pattern: re.Pattern[str], start: int) -> int:
        match = pattern.match(self._text, start)
        return match.end() if match else start

    def _region(self, start: int, end: int) -> Region:
        return Region(*self._place(start), *self._place(end))

    def _place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset) - 1
        return line + self._first_line, offset - self._line_starts[line] + 1
