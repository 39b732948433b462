"""A draft's text, whichever format it came in, and the files that it includes."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from conformance.util.errors import LimitError, SetupError
from conformance.util.limits import MIB

# The limit on one draft, on all that it includes, and on one schema or grammar.
SOURCE_BYTES = 16 * MIB
# Ends a line whose last word goes on in the next.
JOINED = "\u2060"


class Position(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Line(NamedTuple):
    text: str
    position: Position


class Paragraph(NamedTuple):
    section: str
    text: str
    # The offset in the text at which each line of the source starts, and where that line is.
    starts: Sequence[int]
    positions: Sequence[Position]

    def position_of(self, offset: int = 0) -> Position:
        return self.positions[bisect_right(self.starts, offset) - 1]


class Figure(NamedTuple):
    """A listing or a diagram, as it is printed."""

    section: str
    lines: Sequence[Line]
    # The paragraph before it in its section, which often says what it shows.
    lead: str


class TableRow(NamedTuple):
    cells: Sequence[str]
    position: Position


class PrintedTable(NamedTuple):
    section: str
    # The first row is the heading.
    rows: Sequence[TableRow]


class UnreadInclude(NamedTuple):
    name: str
    reason: str
    position: Position

    def __str__(self) -> str:
        return f"{self.name} is included but was not read: {self.reason}"


@dataclass
class Manuscript:
    path: Path
    # As the draft calls itself, such as draft-ietf-vcon-vcon-core-latest.
    name: str = ""
    # By section number. A section without a number goes by its title.
    titles: dict[str, str] = field(default_factory=dict)
    headings: dict[str, Position] = field(default_factory=dict)
    paragraphs: list[Paragraph] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    tables: list[PrintedTable] = field(default_factory=list)
    unread: list[UnreadInclude] = field(default_factory=list)
    # The section being read, which is empty in the front matter.
    section: str = ""
    _numbers: list[int] = field(default_factory=list)
    _in_appendix: bool = False
    _included: int = 0

    def position_of(self, section: str = "") -> Position:
        """The heading of the section or of the nearest one around it, or else the draft's first line."""
        known = (self.headings[each] for each in enclosing(section) if each in self.headings)
        return next(known, Position(str(self.path), 1))

    def titles_around(self, section: str) -> list[str]:
        """The titles of the section and of those around it, the innermost first."""
        return [self.titles[each] for each in enclosing(section) if each in self.titles]

    def open_section(self, number: str, title: str, position: Position) -> None:
        self.section = number or title
        self.titles[self.section], self.headings[self.section] = title, position

    def count_section(self, depth: int, title: str, numbered: bool, position: Position) -> None:
        """Open the next section, numbering it as xml2rfc does."""
        if not numbered:
            self.open_section("", title, position)
            return
        self._numbers = (self._numbers + [0] * depth)[:depth]
        self._numbers[-1] += 1
        first, *rest = self._numbers
        letter = chr(ord("A") + (first - 1) % 26)
        self.open_section(".".join(map(str, (letter if self._in_appendix else first, *rest))), title, position)

    def open_appendices(self) -> None:
        self._numbers, self._in_appendix = [], True

    def add_paragraph(self, lines: Iterable[Line]) -> None:
        """Lines are joined by a space, unless one ends in `JOINED`."""
        filled = [line for line in lines if line.text.strip()]
        parts = [f"{' '.join(line.text.split())} ".removesuffix(f"{JOINED} ") for line in filled]
        if self.section and parts:
            starts, positions = [0, *accumulate(map(len, parts[:-1]))], [line.position for line in filled]
            self.paragraphs.append(Paragraph(self.section, "".join(parts).rstrip(), starts, positions))

    def add_figure(self, lines: Sequence[Line]) -> None:
        if self.section and any(line.text.strip() for line in lines):
            lead = [each.text for each in self.paragraphs[-1:] if each.section == self.section]
            self.figures.append(Figure(self.section, lines, "".join(lead)))

    def add_table(self, rows: Sequence[TableRow]) -> None:
        if self.section and rows:
            self.tables.append(PrintedTable(self.section, rows))

    def leave_out(self, name: object, reason: object, position: Position) -> None:
        self.unread.append(UnreadInclude(str(name), str(reason), position))

    def include(self, name: str, position: Position) -> list[Line]:
        """The lines of a plain file in or below the draft's folder. Anything else is noted and left out."""
        folder = self.path.resolve().parent
        try:
            path = (folder / name).resolve()
            if not path.is_relative_to(folder):
                raise SetupError("it is outside the draft's folder")
            if not path.is_file():
                raise SetupError("there is no such file beside the draft")
            text = read_text(path)
        except (SetupError, OSError, ValueError, RuntimeError) as error:
            self.leave_out(name, error, position)
            return []
        self._included += len(text)
        if self._included > SOURCE_BYTES:
            raise LimitError(f"{self.path}: its includes pass the limit of {SOURCE_BYTES // MIB} MiB")
        return lines_of(text, Position(str(self.path.parent / name), 1))


def enclosing(section: str) -> Iterator[str]:
    """The section, and each one around it."""
    while section:
        yield section
        section = section.rpartition(".")[0]


def lines_of(text: str, start: Position) -> list[Line]:
    return [Line(line, Position(start.file, number)) for number, line in enumerate(text.split("\n"), start.line)]


def text_of(lines: Iterable[Line]) -> str:
    return "\n".join(line.text for line in lines)


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(SOURCE_BYTES + 1)
    if len(data) > SOURCE_BYTES:
        raise LimitError(f"{path}: larger than the limit of {SOURCE_BYTES // MIB} MiB")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise SetupError(f"{path}: the byte at offset {error.start} is not UTF-8; save it as UTF-8") from None
