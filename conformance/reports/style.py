"""Colour and tables for terminals. Every piece of text is made printable on its way through."""

import os
from collections.abc import Iterator, Sequence
from typing import TextIO

from conformance.util.text import printable

_CODES = {"error": "31", "warning": "33", "note": "36", "good": "32", "bold": "1", "dim": "2"}

# Text, and the name of its colour.
Cell = tuple[str, str]


class Style:
    def __init__(self, stream: TextIO) -> None:
        self._coloured = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"

    def __call__(self, text: str, colour: str = "") -> str:
        text = printable(text)
        return f"\x1b[{_CODES[colour]}m{text}\x1b[0m" if self._coloured and colour else text

    def table(self, alignment: str, rows: Sequence[Sequence[str | Cell]]) -> Iterator[str]:
        """Lines of a table whose first row is its heading. `alignment` has `<` or `>` for each column."""
        cells = [[cell if isinstance(cell, tuple) else (cell, "") for cell in row] for row in rows]
        widths = [max(len(printable(text)) for text, _ in column) for column in zip(*cells, strict=True)]
        for number, row in enumerate(cells):
            parts = (
                self(f"{printable(text):{align}{width}}", colour if number else "dim")
                for (text, colour), align, width in zip(row, alignment, widths, strict=True)
            )
            yield ("  " + "  ".join(parts)).rstrip()
