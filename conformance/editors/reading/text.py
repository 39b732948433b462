"""The plain text of an Internet-Draft, with or without pages."""

import re
from collections.abc import Iterator
from itertools import groupby

from conformance.editors.reading.manuscript import JOINED, Line, Manuscript, Position, TableRow, lines_of

_WIDTH = 72
_FOOTER = re.compile(r"\S.*\[Page \d+\]")
_HEADER = re.compile(r"(Internet-Draft|RFC \d+)  .*\d{4}")
_HEADING = re.compile(r"(?:Appendix ([A-Z])\.?|(\d+(?:\.\d+)*|[A-Z](?:\.\d+)+)\.) +(\S.*)")
_MARKER = re.compile(r" +(?:[*o+-]  |\d+\.  ?)(?=\S)")
_TABLE = re.compile(r" *(\+[-=]|\|)")
_BROKEN_WORD = re.compile(r"\w[-/]$")
_JSON = re.compile(r""" *(\{|\[ *($|[{"])|"[\w-]+" *: *([\[{"\d]|true|false|null)|.*line wrapping per RFC 8792)""")
_CDDL = re.compile(r" *(;|[\w$-]+ += )")


def read_plain(text: str, manuscript: Manuscript) -> None:
    if name := re.search(r"^ +(draft-[a-z0-9-]+) *$", text[:5000], re.MULTILINE):
        manuscript.name = name[1]
    body: list[list[Line]] = []
    unpaged = _without_pages(lines_of(text, Position(str(manuscript.path), 1)))
    for filled, group in groupby(unpaged, key=lambda line: bool(line.text)):
        lines = list(group)
        if not filled:
            continue
        first, position = lines[0]
        heading = _HEADING.fullmatch(" ".join(line.text.strip() for line in lines))
        if first.startswith(" ") or not (heading or (manuscript.section and first[0].isalpha())):
            body.append(lines)
            continue
        _read_section(body, manuscript)
        body = []
        manuscript.open_section(*((heading[1] or heading[2], heading[3]) if heading else ("", first)), position)
    _read_section(body, manuscript)


def _without_pages(paged: list[Line]) -> list[Line]:
    lines: list[Line] = []
    at_break = False
    for raw, position in paged:
        line = Line(raw.replace("\f", "").rstrip(), position)
        if "\f" in raw or _FOOTER.fullmatch(line.text) or _HEADER.fullmatch(line.text):
            at_break = True
        elif not at_break:
            lines.append(line)
        elif line.text:
            while lines and not lines[-1].text:
                lines.pop()
            lines += [line] if lines and _runs_on(lines[-1].text, line.text) else [Line("", position), line]
            at_break = False
    return lines


def _runs_on(last: str, line: str) -> bool:
    """Whether a page ended inside a paragraph: the next word would not have fitted on the last line."""
    if _TABLE.match(last) or _TABLE.match(line):
        return bool(_TABLE.match(last) and _TABLE.match(line))
    if not (last.startswith(" ") and line.startswith(" ")) or _MARKER.match(line) or _JSON.match(line):
        return False
    marker = _MARKER.match(last)
    is_aligned = _indent(line) == (marker.end() if marker else _indent(last))
    next_words = re.match(r"(?:Section |Appendix )?\S+", line.lstrip())
    return line.lstrip()[0].islower() or (is_aligned and len(f"{last}  {next_words and next_words[0]}") > _WIDTH)


def _read_section(body: list[list[Line]], manuscript: Manuscript) -> None:
    is_grammar = "CDDL" in manuscript.titles.get(manuscript.section, "")
    at = 0
    while at < len(body):
        start, first = at, body[at][0].text
        at += 1
        if is_grammar and _CDDL.match(first):
            at = len(body)
        elif _JSON.match(first):
            while at < len(body) and _listing_goes_on(first, body[at - 1][-1].text, body[at][0].text):
                at += 1
        elif _TABLE.match(first):
            manuscript.add_table(list(_rows(body[start])))
            continue
        else:
            for item in _items(body[start]):
                manuscript.add_paragraph(item)
            continue
        manuscript.add_figure([line for lines in body[start:at] for line in lines])


def _listing_goes_on(first: str, last: str, line: str) -> bool:
    if "RFC 8792" in last or last.endswith("\\"):
        return True
    is_closed = _indent(last) <= _indent(first) and last.endswith(("}", "]"))
    return not is_closed and (_indent(line) > _indent(first) or line.lstrip().startswith(("}", "]", '"')))


def _items(lines: list[Line]) -> Iterator[list[Line]]:
    """Yield the paragraph, or each item of a list without blank lines. Words broken at a hyphen are joined."""
    is_list, item = _MARKER.match(lines[0].text), list[Line]()
    for text, position in lines:
        if is_list and (marker := _MARKER.match(text)):
            yield item
            item, text = [], text[marker.end() :]
        item.append(Line(text + JOINED * bool(_BROKEN_WORD.search(text[-2:])), position))
    yield item


def _rows(lines: list[Line]) -> Iterator[TableRow]:
    """Yield the rows of a table, each of which has the lines between two rules."""
    for is_row, group in groupby(lines, key=lambda line: line.text.lstrip().startswith("|")):
        if is_row and (row := list(group)):
            columns = zip(*(line.text.strip()[1:-1].split("|") for line in row), strict=False)
            parts = ([each.strip() for each in column] for column in columns)
            cells = ["".join(each if _BROKEN_WORD.search(each[-2:]) else f"{each} " for each in cell) for cell in parts]
            yield TableRow([" ".join(cell.split()) for cell in cells], row[0].position)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
