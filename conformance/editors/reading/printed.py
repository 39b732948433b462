"""JSON as drafts print it: with comments, with parts left out, and with the names of types in place of values."""

import json
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from conformance.editors.reading.manuscript import Line, Position, text_of
from conformance.util import limits, pointers
from conformance.util.errors import LimitError
from conformance.util.text import quote

ELLIPSIS = re.compile(r"\.\.\.|…")
_FOLDED = re.compile(r"NOTE: '(\\\\?)' line wrapping per RFC 8792")
# A string can go on in the next line, even between a backslash and the character that it escapes.
_TOKEN = re.compile(
    r"""(?P<string>"(?>(?:[^"\\]++|\\(?:\n\ *)?.)*)"?) | (?P<comment>//[^\n]* | /\*.*?(?:\*/|\Z))
    | (?P<gap>\.{3,} | … | <[^<>\n]+>) | (?P<word>(?:[\w+-]|\.(?!\.)|(?<=\w)\[\])+) | (?P<mark>\S)""",
    re.DOTALL | re.VERBOSE,
)
# Each type that a sketch can name, in the words of JSON Schema or of the core draft.
_SAMPLES: dict[str, type] = {
    **dict.fromkeys(("string", "date", "mediatype", "contenthash"), str),
    **dict.fromkeys(("number", "integer", "unsignedint", "unsignedfloat", "float", "int"), int),
    "boolean": bool,
    "object": dict,
    "array": list,
}
_NOT_TYPES = ("True", "False", "None", "NaN", "Infinity")


class Misprint(ValueError):
    def __init__(self, message: str, position: Position) -> None:
        super().__init__(message)
        self.position = position


@dataclass
class Printed:
    """A listing's value. The sets hold JSON Pointers into it."""

    value: Any = None
    # The listing as it stands, if that is JSON once its long strings are joined.
    exact: bytes | None = None
    # The objects and arrays of which a part is left out.
    partial: set[str] = field(default_factory=set)
    # The values that are shortened or left out.
    unknown: set[str] = field(default_factory=set)
    # The values of which only the type is given.
    typed: set[str] = field(default_factory=set)
    positions: dict[str, Position] = field(default_factory=dict)

    def position_of(self, pointer: str) -> Position:
        """Where the pointer leads, or for something absent, the nearest thing that should hold it."""
        while pointer not in self.positions:
            pointer = pointers.holder(pointer)
        return self.positions[pointer]

    def read_as_sketch(self) -> None:
        """If most values are the names of types, put a value of the type in the place of each such string."""
        values = {at: pointers.resolve(self.value, at) for at in self.positions}
        plain = {at: value for at, value in values.items() if type(value) not in (dict, list)}
        named = {
            at: sample for at, text in plain.items() if type(text) is str and (sample := _sample(text)) is not None
        }
        if 2 * (len(named) + len(self.typed)) > len(plain):
            for at, sample in named.items():
                holder, step = values[pointers.holder(at)], pointers.split(at)[-1]
                holder[int(step) if type(holder) is list else step] = sample
            self.typed.update(named)


def unfold(lines: Sequence[Line]) -> list[Line]:
    """Undo the folding of RFC 8792, in either of its strategies."""
    first = next((number for number, line in enumerate(lines) if line.text.strip()), 0)
    if not (header := _FOLDED.search(text_of(lines[first : first + 1]))):
        return list(lines)
    mark, groups = header[1][1:], list[list[Line]]()
    for line in lines[first + 1 :]:
        rest = line.text.lstrip(" ")
        if groups and (last := groups[-1][-1]).text.endswith("\\") and rest.startswith(mark):
            groups[-1][-1:] = [last._replace(text=last.text[:-1]), line._replace(text=rest.removeprefix(mark))]
        else:
            groups.append([line])
    return [Line("".join(each.text for each in group), group[0].position) for group in groups]


def read_printed(lines: Sequence[Line]) -> Printed:
    """Raises Misprint for what is not JSON in any of the ways that drafts have."""
    try:
        return _PrintedParser(lines).read()
    except RecursionError:
        raise LimitError(f"{lines[0].position}: {limits.TOO_DEEP}") from None


def _joined(string: str) -> str:
    """Undo a draft's unmarked folding, in which a long string goes on in the next line after an indent."""
    first, *rest = string.split("\n")
    indent = min((len(line) - len(line.lstrip(" ")) for line in rest), default=0)
    return first + "".join(line[indent:] for line in rest)


def _sample(notation: str) -> Any:
    """A value of the first type that the words name, such as `integer|string`. None if they name no type."""
    names = [name.strip().lower() for name in notation.split("|")]
    if not all(name.removesuffix("[]") in _SAMPLES for name in names):
        return None
    return [] if names[0].endswith("[]") else _SAMPLES[names[0]]()


class _PrintedParser:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines, self._text = lines, text_of(lines)
        self._breaks = [match.end() for match in re.finditer("\n", self._text)]
        self._tokens = _TOKEN.finditer(self._text)
        self._printed, self._is_exact, self._end = Printed(), True, 0
        self._at = self._last_comment = -1
        self._advance()

    def read(self) -> Printed:
        printed = self._printed
        printed.positions[""] = self._position()
        if self._kind in ("string", "gap"):
            # Members without their braces are a part of an object.
            self._is_exact, printed.value = False, self._container("", {}, "")
            printed.partial.add("")
        else:
            printed.value = self._value("")
            if self._word in (",", ";") or self._kind == "gap":
                self._is_exact = False
                while self._word in (",", ";") or self._kind == "gap":
                    self._advance()
        if self._kind != "end":
            raise self._misprint("the end of the listing")
        if self._is_exact:
            printed.exact = _TOKEN.sub(lambda token: _joined(token[0]), self._text).encode()
        return printed

    def _advance(self) -> None:
        """Move past comments to the next token. A comment on a line of its own can stand for members."""
        self._follows_comment = False
        for token in self._tokens:
            starts_line = "\n" in self._text[self._end : token.start()]
            self._kind, self._word, (self._at, self._end) = token.lastgroup, token[0], token.span()
            if self._kind != "comment":
                return
            self._is_exact = False
            self._follows_comment |= starts_line or bool(ELLIPSIS.search(self._word))
            self._last_comment = self._at
        self._kind, self._word = "end", ""

    def _position(self) -> Position:
        return self._lines[bisect_right(self._breaks, self._at)].position

    def _misprint(self, expected: str) -> Misprint:
        found = quote(self._word.strip('"'), 30) if self._word else "the end of the listing"
        return Misprint(f"not JSON: expected {expected}, but found {found}", self._position())

    def _container(self, pointer: str, value: Any, closer: str) -> Any:
        start, needs_comma, has_comma = self._at, False, False
        if closer:
            self._advance()
        while True:
            if self._follows_comment or self._kind == "gap":
                self._printed.partial.add(pointer)
                has_comma = False
            if self._kind == "gap":
                self._is_exact = needs_comma = False
                self._advance()
                if self._word == ",":
                    self._advance()
                continue
            if self._word == closer:
                break
            if needs_comma:
                if self._word != ",":
                    raise self._misprint(f"a comma or {closer or 'the end'}")
                needs_comma, has_comma = False, True
                self._advance()
                continue
            self._member(pointer, value)
            needs_comma, has_comma = True, False
        if has_comma and closer:
            raise self._misprint("a member after the comma")
        if not value and self._last_comment > start:
            self._printed.partial.add(pointer)
        self._advance()
        return value

    def _member(self, outer: str, holder: Any) -> None:
        position = self._position()
        step: str | int = len(holder)
        if isinstance(holder, dict):
            if self._kind != "string":
                raise self._misprint("a name in quotes")
            step = self._plain()
            if self._word != ":":
                raise self._misprint("a colon")
            self._advance()
        else:
            holder.append(None)
        pointer = outer + pointers.join([step])
        self._printed.positions[pointer] = position
        holder[step] = self._value(pointer)

    def _value(self, pointer: str) -> Any:
        if self._word in ("{", "["):
            return self._container(pointer, *(({}, "}") if self._word == "{" else ([], "]")))
        is_type = self._kind == "word" and self._word[0].isupper() and self._word not in _NOT_TYPES
        if self._kind == "gap" or is_type:
            sample, self._is_exact = _sample(self._word), False
            (self._printed.unknown if sample is None else self._printed.typed).add(pointer)
            value = self._word if sample is None else sample
            self._advance()
        else:
            value = self._plain()
            if isinstance(value, str) and ELLIPSIS.search(value):
                self._printed.unknown.add(pointer)
        # Of alternatives such as "sent" | "received", the first stands for all.
        while self._word == "|":
            self._is_exact = False
            self._advance()
            self._advance()
        return value

    def _plain(self) -> Any:
        try:
            if self._word.lstrip("-") in _NOT_TYPES:
                raise ValueError
            value = json.loads(_joined(self._word))
        except ValueError:
            raise self._misprint("a well-formed string" if self._kind == "string" else "a value") from None
        self._advance()
        return value
