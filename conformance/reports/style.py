"""Colour, width and tables for terminals. Every piece of text is made printable on its way through."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, TextIO

from conformance.util.text import counted, printable

# How many lines a command prints unless it is told to be verbose.
MOST_LINES = 80
_CODES = {"error": "31", "warning": "33", "note": "36", "good": "32", "bold": "1", "dim": "2"}
_LEAST_WIDTH = 30

Verbosity = Literal["quiet", "short", "verbose"]
# Text, and the name of its colour.
Cell = tuple[str, str]


def columns(text: str) -> int:
    """How many columns printable text takes. An East Asian character or an emoji takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _start(text: str, width: int) -> str:
    """As much of printable text as fits the width."""
    text = text[: max(width, 0)]
    while text and columns(text) > width:
        text = text[:-1]
    return text


def cut(text: str, width: int) -> str:
    return text if columns(text) <= width else _start(text, width - 1).rstrip() + "…"


class Style:
    def __init__(self, stream: TextIO) -> None:
        self._coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        # COLUMNS if that is set, then the width of the terminal, and 80 without one.
        self.width = max(shutil.get_terminal_size().columns, _LEAST_WIDTH)

    def __call__(self, text: str, colour: str = "") -> str:
        text = printable(text)
        return f"\x1b[{_CODES[colour]}m{text}\x1b[0m" if self._coloured and colour else text

    def fits(self, text: str) -> bool:
        return columns(printable(text)) <= self.width

    def fit(self, text: str, colour: str = "") -> str:
        """One line, cut to the width."""
        return self(cut(printable(text), self.width), colour)

    def wrap(self, text: str, colour: str = "", indent: int = 0, most: int = 10, tail: str = "") -> list[str]:
        """At most `most` lines that fit the width, with `indent` spaces before each but the first.

        `tail` is never cut, and stands dim at the right end of the last line.
        """
        tail = _start(printable(tail), self.width - indent - 4)
        room = self.width - (columns(tail) + 2 if tail else 0)
        lines: list[str] = []
        rest = printable(text)
        while columns(rest) > room and len(lines) < most - 1:
            start = _start(rest, self.width)
            space = (rest + " ").rfind(" ", 0, len(start) + 1)
            end = space if space > len(start) // 2 else len(start)
            lines.append(self(rest[:end].rstrip(), colour))
            # The start of a new line can make a command for a CI runner of what was harmless within a line.
            rest = printable(" " * indent + rest[end:].lstrip())
        rest = cut(rest, room)
        ending = " " * (self.width - columns(rest) - columns(tail)) + self(tail, "dim") if tail else ""
        return [*lines, self(rest, colour) + ending] if rest.strip() or tail else lines

    def table(self, alignment: str, rows: Sequence[Sequence[str | Cell]], fit: bool = False) -> Iterator[str]:
        """Lines of a table whose first row is its heading. `alignment` has `<` or `>` for each column.

        To `fit` the width, the widest columns are cut, and those at the right are left out if that is not enough.
        """
        cells = [[cell if isinstance(cell, tuple) else (cell, "") for cell in row] for row in rows]
        widths = [max(columns(printable(text)) for text, _ in column) for column in zip(*cells, strict=True)]
        widths = self._narrowed(widths) if fit else widths
        for number, row in enumerate(cells):
            parts = []
            for (text, colour), align, width in zip(row, alignment, widths, strict=False):
                text = cut(printable(text), width)
                padding, text = " " * (width - columns(text)), self(text, colour if number else "dim")
                parts.append(text + padding if align == "<" else padding + text)
            yield ("  " + "  ".join(parts)).rstrip()

    def _narrowed(self, widths: list[int]) -> list[int]:
        widths = [min(each, self.width) for each in widths]
        while sum(widths) + 2 * len(widths) > self.width:
            # A column of this width still holds any count, and the headings that we give to counts.
            if max(widths) > 12:
                widths[widths.index(max(widths))] -= 1
            else:
                widths.pop()
        return widths


def fitting(lines_with: Callable[[int], Iterable[str]], style: Style, most: int = MOST_LINES) -> list[str]:
    """The fullest report of at most `most` lines. `lines_with(n)` gives it with `n` entries in each of its lists."""
    lines = list(lines_with(0))
    if len(lines) > most:
        left_out = f"… and {counted(len(lines) - most + 1, 'more line')}, which --verbose shows"
        return [*lines[: most - 1], style.fit(left_out, "dim")]
    for count in range(1, most):
        if len(fuller := list(lines_with(count))) > most:
            break
        lines = fuller
    return lines
