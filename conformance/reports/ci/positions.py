"""From a JSON Pointer to lines and columns, in text that may not be JSON."""

import re
from array import array
from bisect import bisect_right
from contextlib import suppress
from typing import NamedTuple

from jiter import from_json

from conformance.util import pointers
from conformance.util.scanning import Scanner

_UNDECODED = re.compile("[\udc80-\udcff]")
_JITER_PLACE = re.compile(r"at line (\d+) column (\d+)$")


class Region(NamedTuple):
    """Counted from 1, in code points. The end is just past the last character."""

    line: int
    column: int
    end_line: int
    end_column: int


class _Member(NamedTuple):
    start: int
    value: int
    # The end of what is marked, which is all of a plain value but only the opening of an object or an array.
    end: int


class Positions:
    """Each object and array is scanned once, and only if a pointer leads into it."""

    def __init__(self, data: bytes, first_line: int = 1) -> None:
        self._text = data.decode("utf-8-sig", errors="surrogateescape")
        self._first_line = first_line
        self._line_starts = array("q", [0])
        self._line_starts.extend(match.end() for match in re.finditer("\n", self._text))
        self._members: dict[int, dict[str, _Member]] = {}
        start = 0 if self._text.isspace() else len(self._text) - len(self._text.lstrip(" \t\r\n"))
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
        """The members of the container at `start`. Of two with one name the later counts, as in the validator."""
        scanner, members = Scanner(self._text, start), dict[str, _Member]()
        with suppress(ValueError, RecursionError):
            for step, at in scanner.members() if self._text.startswith(("{", "["), start) else ():
                opening, value = scanner.peek(), scanner.at
                scanner.take(build=False)
                members[str(step)] = _Member(at, value, value + 1 if opening in "{[" else scanner.at)
        return members

    def _region(self, start: int, end: int) -> Region:
        return Region(*self._place(start), *self._place(end))

    def _place(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset) - 1
        return line + self._first_line, offset - self._line_starts[line] + 1
