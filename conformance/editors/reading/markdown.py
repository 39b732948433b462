"""The Markdown of kramdown-rfc."""

import html
import re
from collections.abc import Callable, Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from conformance.editors.reading.manuscript import Line, Manuscript, Position, TableRow, lines_of, text_of

_INCLUDE = re.compile(r"^\{::include(?:-[\w-]+)?[ \t]+(.+)\}[ \t]*$", re.MULTILINE)
_PART = re.compile(r"^--- (abstract|middle|back|note_\S+)[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"\{::comment\}.*?(?:\{:/(?:comment)?\}|\Z)", re.DOTALL)
_FENCE = re.compile(r" *(`{3,}(?!.*`)|~{3,})")
_LONG_FENCE = "~" * 80
_ARTWORK = re.compile(r" *(?:<figure\b[^<>]*> *)?<(artwork|sourcecode)\b[^<>]*(?<!/)>")
_ATTRIBUTES = re.compile(r"\{[:#][^{}\n]*\}")
_UNNUMBERED = re.compile(r"""numbered=["']?false|\{: *unnumbered""")
# A link whose text is its anchor is dropped, since xml2rfc shows only a section number there.
_BARE_LINK = re.compile(r"\[([\w-]+)\]\(#\1\)")
_CITATION = re.compile(r"\{\{[!?-]?([^{}]*)\}\}")


def read_markdown(text: str, manuscript: Manuscript) -> None:
    def include(match: re.Match[str], position: Position) -> list[Line]:
        return manuscript.include(match[1].strip(), position)

    def refuse(match: re.Match[str], position: Position) -> list[Line]:
        manuscript.leave_out(match[1].strip(), "an included file cannot include another", position)
        return []

    front, *parts = _PART.split(text)
    if name := re.search(r"^docname: *(\S+)", front, re.MULTILINE):
        manuscript.name = name[1].strip("\"'")
    number = 1 + front.count("\n") * bool(parts)
    for part, body in zip(parts[::2], parts[1::2], strict=True) if parts else [("middle", _without_header(front))]:
        if part == "back":
            manuscript.open_appendices()
        if part in ("middle", "back"):
            lines = _replaced(lines_of(body, Position(str(manuscript.path), number)), _COMMENT, lambda *_: [])
            lines = _replaced(_replaced(lines, _INCLUDE, include), _INCLUDE, refuse)
            _read_part(_fenced(lines), manuscript, front)
        number += body.count("\n")


def _without_header(text: str) -> str:
    return re.sub(r"\A---\n.*?\n---\n", lambda header: "\n" * header[0].count("\n"), text, flags=re.DOTALL)


def _replaced(
    lines: list[Line], pattern: re.Pattern[str], new: Callable[[re.Match[str], Position], list[Line]]
) -> list[Line]:
    """Put new lines in the place of each match. What shares a line with the match gets a line of its own."""
    text, result, at, number = text_of(lines), list[Line](), 0, 0
    for match in (*pattern.finditer(text), None):
        kept = text[at : match.start() if match else None].split("\n")
        for offset, each in enumerate(kept):
            is_cut = (offset == 0 and at) or (offset == len(kept) - 1 and match)
            result += [] if is_cut and not each.strip() else [Line(each, lines[number + offset].position)]
        if match:
            number += len(kept) - 1
            result += new(match, lines[number].position)
            at, number = match.end(), number + match[0].count("\n")
    return result


def _fenced(lines: list[Line]) -> list[Line]:
    """Turn each `<artwork>` and `<sourcecode>` into a fenced block, since Markdown ends those at a blank line."""
    result, fence, tag = list[Line](), "", ""
    for text, position in lines:
        if not tag and (mark := _FENCE.match(text)):
            fence = "" if fence and mark[1].startswith(fence) else fence or mark[1]
        elif not tag and not fence and (opening := _ARTWORK.match(text)):
            result += [Line("", position), Line(_LONG_FENCE, position)]
            tag, text = f"</{opening[1]}>", text[opening.end() :]
        if not tag:
            result.append(Line(text, position))
            continue
        inside, closing, _ = text.partition(tag)
        result.append(Line(html.unescape(inside.replace("<![CDATA[", "").replace("]]>", "")), position))
        if closing:
            result.append(Line(_LONG_FENCE, position))
            tag = ""
    return result


def _read_part(lines: list[Line], manuscript: Manuscript, front: str) -> None:
    tokens = MarkdownIt("commonmark").enable("table").parse(_BARE_LINK.sub("", text_of(lines).replace("\r", " ")))
    # Collect the names that the front matter gives to references, to tell a citation from a link to a section.
    references = set(re.findall(r"^ +([\w.-]+):", front, re.MULTILINE))
    rows, cells = list[TableRow](), list[str]()
    for before, token in zip([None, *tokens], tokens, strict=False):
        start, end = token.map or (0, 0)
        if token.type in ("fence", "code_block"):
            inner = lines[start + (token.type == "fence") : end]
            manuscript.add_figure(_placed(token.content.removesuffix("\n"), inner))
        elif token.type == "tr_open":
            rows.append(TableRow(cells := [], lines[start].position))
        elif token.type == "table_close":
            manuscript.add_table(rows)
            rows = []
        elif token.type == "inline" and before:
            words = _words(token.children or (), references)
            if before.type in ("th_open", "td_open"):
                cells.append(words.strip())
            elif before.type == "heading_open" and before.map:
                is_numbered = not _UNNUMBERED.search(text_of(lines[max(start - 1, 0) : before.map[1] + 1]))
                title = " ".join(words.split())
                manuscript.count_section(int(before.tag[1]), title, is_numbered, lines[start].position)
            elif before.type == "paragraph_open" and not words.startswith("|"):
                manuscript.add_paragraph(_placed(words, lines[start:end]))


def _placed(text: str, source: list[Line]) -> list[Line]:
    """The lines of the text, each at the position of the line that it was made from."""
    parts = enumerate(text.split("\n") if source else ())
    return [Line(each, source[min(number, len(source) - 1)].position) for number, each in parts]


def _words(children: Sequence[Token], references: set[str]) -> str:
    def cite(match: re.Match[str]) -> str:
        *section, target = " ".join(match[1].split()).rsplit(" of ", 1)
        is_reference = match[0][2] in "!?" or target in references or re.match(r"RFC\d|I-D\.", target)
        return " of ".join([*section, f"[{target}]"]) if section or is_reference else ""

    shown = ("text", "code_inline")
    text = "".join(child.content if child.type in shown else "\n" * child.type.endswith("break") for child in children)
    return _CITATION.sub(cite, _ATTRIBUTES.sub("", text))
