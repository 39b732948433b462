"""A draft's text, whichever format it came in, and the files that it includes."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from conformance.util.errors import LimitError, SetupError
from conformance.util.limits import MIB

# The limit on one draft, on all that it includes, and on one schema or grammar.
SOURCE_BYTES = 16 * MIB


class Passage(NamedTuple):
    section: str
    text: str


@dataclass
class Manuscript:
    path: Path
    # As the draft calls itself, such as draft-ietf-vcon-vcon-core-latest.
    name: str = ""
    # By section number. A section without a number goes by its title.
    titles: dict[str, str] = field(default_factory=dict)
    paragraphs: list[Passage] = field(default_factory=list)
    listings: list[Passage] = field(default_factory=list)
    # Why each include that was left out could not be read.
    unread: list[str] = field(default_factory=list)
    # The section being read, which is empty in the front matter.
    section: str = ""
    _numbers: list[int] = field(default_factory=list)
    _in_appendix: bool = False
    _included: int = 0

    def open_section(self, number: str, title: str) -> None:
        self.section = number or title
        self.titles[self.section] = title

    def count_section(self, depth: int, title: str, numbered: bool) -> None:
        """Open the next section, numbering it as xml2rfc does."""
        if not numbered:
            self.open_section("", title)
            return
        self._numbers = (self._numbers + [0] * depth)[:depth]
        self._numbers[-1] += 1
        first, *rest = self._numbers
        letter = chr(ord("A") + (first - 1) % 26)
        self.open_section(".".join(map(str, (letter if self._in_appendix else first, *rest))), title)

    def open_appendices(self) -> None:
        self._numbers, self._in_appendix = [], True

    def add_paragraph(self, text: str) -> None:
        if self.section and text.strip():
            self.paragraphs.append(Passage(self.section, " ".join(text.split())))

    def add_listing(self, text: str) -> None:
        if self.section and text.strip():
            self.listings.append(Passage(self.section, text))

    def leave_out(self, name: object, reason: object) -> None:
        self.unread.append(f"{name} is included but was not read: {reason}")

    def include(self, name: str) -> str:
        """The text of a plain file in or below the draft's folder. Anything else is noted and left out."""
        folder = self.path.resolve().parent
        try:
            path = (folder / name).resolve()
            if not path.is_relative_to(folder):
                raise SetupError("it is outside the draft's folder")
            if not path.is_file():
                raise SetupError("there is no such file beside the draft")
            text = read_text(path)
        except (SetupError, OSError, ValueError, RuntimeError) as error:
            self.leave_out(name, error)
            return ""
        self._included += len(text)
        if self._included > SOURCE_BYTES:
            raise LimitError(f"{self.path}: its includes pass the limit of {SOURCE_BYTES // MIB} MiB")
        return text


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        data = file.read(SOURCE_BYTES + 1)
    if len(data) > SOURCE_BYTES:
        raise LimitError(f"{path}: larger than the limit of {SOURCE_BYTES // MIB} MiB")
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise SetupError(f"{path}: the byte at offset {error.start} is not UTF-8; save it as UTF-8") from None
