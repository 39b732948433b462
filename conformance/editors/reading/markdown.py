"""The Markdown of kramdown-rfc."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.token import Token

from conformance.editors.reading.manuscript import Manuscript

_INCLUDE = re.compile(r"^\{::include(?:-[\w-]+)?[ \t]+(.+)\}[ \t]*$", re.MULTILINE)
_PART = re.compile(r"^--- (abstract|middle|back|note_\S+)[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"\{::comment\}.*?(?:\{:/(?:comment)?\}|\Z)", re.DOTALL)
_ATTRIBUTES = re.compile(r"\{[:#][^{}\n]*\}")
_UNNUMBERED = re.compile(r"""numbered=["']?false|\{: *unnumbered""")
# A link whose text is its anchor is dropped, since xml2rfc shows only a section number there.
_BARE_LINK = re.compile(r"\[([\w-]+)\]\(#\1\)")
_CITATION = re.compile(r"\{\{[!?-]?([^{}]*)\}\}")


def read_markdown(text: str, manuscript: Manuscript) -> None:
    front, *parts = _PART.split(text)
    if name := re.search(r"^docname: *(\S+)", front, re.MULTILINE):
        manuscript.name = name[1].strip("\"'")
    for part, body in zip(parts[::2], parts[1::2], strict=True) if parts else [("middle", _without_header(front))]:
        if part == "back":
            manuscript.open_appendices()
        if part in ("middle", "back"):
            whole = _INCLUDE.sub(lambda match: manuscript.include(match[1].strip()), _COMMENT.sub("", body))
            for nested in _INCLUDE.findall(whole):
                manuscript.leave_out(nested.strip(), "an included file cannot include another")
            _read_part(_BARE_LINK.sub("", whole), manuscript, front)


def _without_header(text: str) -> str:
    return re.sub(r"\A---\n.*?\n---\n", "", text, flags=re.DOTALL)


def _read_part(text: str, manuscript: Manuscript, front: str) -> None:
    lines = text.split("\n")
    tokens = MarkdownIt("commonmark").enable("table").parse(text)
    # Collect the names that the front matter gives to references, to tell a citation from a link to a section.
    references = set(re.findall(r"^ +([\w.-]+):", front, re.MULTILINE))
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type in ("fence", "code_block"):
            manuscript.add_listing(token.content)
        elif token.type == "inline" and before and before.map:
            words = _words(token.children or (), references)
            if before.type == "heading_open":
                start, end = before.map
                around = "\n".join(lines[max(start - 1, 0) : end + 1])
                manuscript.count_section(int(before.tag[1]), words.strip(), not _UNNUMBERED.search(around))
            elif before.type == "paragraph_open" and not words.startswith("|"):
                manuscript.add_paragraph(words)


def _words(children: Sequence[Token], references: set[str]) -> str:
    def cite(match: re.Match[str]) -> str:
        *section, target = match[1].rsplit(" of ", 1)
        is_reference = match[0][2] in "!?" or target in references or re.match(r"RFC\d|I-D\.", target)
        return " of ".join([*section, f"[{target}]"]) if section or is_reference else ""

    shown = ("text", "code_inline")
    text = "".join(child.content if child.type in shown else " " * child.type.endswith("break") for child in children)
    return _CITATION.sub(cite, _ATTRIBUTES.sub("", text))
