"""The plain text of an Internet-Draft, with or without pages."""

import re
from collections.abc import Iterator
from itertools import groupby

from conformance.editors.reading.manuscript import Manuscript

_WIDTH = 72
_FOOTER = re.compile(r"\S.*\[Page \d+\]")
_HEADER = re.compile(r"(Internet-Draft|RFC \d+)  .*\d{4}")
_HEADING = re.compile(r"(?:Appendix ([A-Z])\.?|(\d+(?:\.\d+)*|[A-Z](?:\.\d+)+)\.) +(\S.*)")
_MARKER = re.compile(r" +(?:[*o+-]  |\d+\.  ?)(?=\S)")
_TABLE = re.compile(r" *(\+[-=]|\|)")
_JSON = re.compile(r""" *(\{|\[ *($|[{"])|"[\w-]+" *: *([\[{"\d]|true|false|null)|.*line wrapping per RFC 8792)""")
_CDDL = re.compile(r" *(;|[\w$-]+ += )")


def read_plain(text: str, manuscript: Manuscript) -> None:
    if name := re.search(r"^ +(draft-[a-z0-9-]+) *$", text[:5000], re.MULTILINE):
        manuscript.name = name[1]
    body: list[list[str]] = []
    for filled, group in groupby(_without_pages(text), key=bool):
        lines = list(group)
        if not filled:
            continue
        heading = _HEADING.fullmatch(" ".join(line.strip() for line in lines))
        if lines[0].startswith(" ") or not (heading or (manuscript.section and lines[0][0].isalpha())):
            body.append(lines)
            continue
        _read_section(body, manuscript)
        body = []
        manuscript.open_section(*((heading[1] or heading[2], heading[3]) if heading else ("", lines[0])))
    _read_section(body, manuscript)


def _without_pages(text: str) -> list[str]:
    lines: list[str] = []
    at_break = False
    for raw in text.split("\n"):
        line = raw.replace("\f", "").rstrip()
        if "\f" in raw or _FOOTER.fullmatch(line) or _HEADER.fullmatch(line):
            at_break = True
        elif not at_break:
            lines.append(line)
        elif line:
            while lines and not lines[-1]:
                lines.pop()
            lines += [line] if lines and _runs_on(lines[-1], line) else ["", line]
            at_break = False
    return lines


def _runs_on(last: str, line: str) -> bool:
    """Whether a page ended inside a paragraph: the next word would not have fitted on the last line."""
    if not (last.startswith(" ") and line.startswith(" ")) or _MARKER.match(line) or _JSON.match(line):
        return False
    marker = _MARKER.match(last)
    is_aligned = _indent(line) == (marker.end() if marker else _indent(last))
    next_words = re.match(r"(?:Section |Appendix )?\S+", line.lstrip())
    return line.lstrip()[0].islower() or (is_aligned and len(f"{last}  {next_words and next_words[0]}") > _WIDTH)


def _read_section(body: list[list[str]], manuscript: Manuscript) -> None:
    is_grammar = "CDDL" in manuscript.titles.get(manuscript.section, "")
    at = 0
    while at < len(body):
        start, first = at, body[at][0]
        at += 1
        if is_grammar and _CDDL.match(first):
            at = len(body)
        elif _JSON.match(first):
            while at < len(body) and _listing_goes_on(first, body[at - 1][-1], body[at][0]):
                at += 1
        else:
            for item in () if _TABLE.match(first) else _items(body[start]):
                manuscript.add_paragraph(item)
            continue
        manuscript.add_listing("\n".join(line for lines in body[start:at] for line in lines))


def _listing_goes_on(first: str, last: str, line: str) -> bool:
    if "RFC 8792" in last or last.endswith("\\"):
        return True
    is_closed = _indent(last) <= _indent(first) and last.endswith(("}", "]"))
    return not is_closed and (_indent(line) > _indent(first) or line.lstrip().startswith(("}", "]", '"')))


def _items(lines: list[str]) -> Iterator[str]:
    """Yield the paragraph, or each item of a list without blank lines. Words broken at a hyphen are joined."""
    is_list, item = _MARKER.match(lines[0]), list[str]()
    for line in lines:
        if is_list and (marker := _MARKER.match(line)):
            yield "".join(item)
            item, line = [], line[marker.end() :]
        item.append(line.strip() + ("" if re.search(r"\w[-/]$", line[-2:]) else " "))
    yield "".join(item)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
