"""What each listing in a draft is: an example, part of one, a schema or a grammar."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from conformance.documents.forms.layers import form_of
from conformance.drafts.draft import Draft
from conformance.editors.reading.manuscript import Figure, Line, Manuscript, Position, text_of
from conformance.editors.reading.printed import Misprint, Printed, read_printed, unfold

ListingKind = Literal["example", "fragment", "sketch", "elided", "broken", "schema", "cddl"]

_JSON_START = re.compile(r'(?>(?:\s*+//.*\n)*)\s*+(\{|\[\s*[{"]|"[\w-]+"\s*:)')
_CDDL_RULE = re.compile(r"^ *[\w$-]+ +=\s", re.MULTILINE)
_SCHEMA_KEYWORDS = {"type", "properties", "required", "title", "description", "additionalProperties", "definitions"}
_SHORTENED = re.compile(r"(?:been|are|is) (?:omitted|left out|not shown)|simplified|brevity|abridged", re.IGNORECASE)


class Listing(NamedTuple):
    # A section, with a count where it has several listings.
    place: str
    section: str
    kind: ListingKind
    position: Position
    lines: Sequence[Line]
    # The paragraph before it, and the titles around it, the innermost first.
    lead: str
    titles: Sequence[str]
    printed: Printed
    # Whether its section says that members are left out.
    is_abridged: bool = False
    # Why a broken one cannot be read.
    reason: str = ""

    @property
    def title(self) -> str:
        return self.titles[0]

    @property
    def words(self) -> list[str]:
        return [self.title, self.lead, *self.titles[1:]]


def find_listings(manuscript: Manuscript, draft: Draft) -> Iterator[Listing]:
    """Yield the listings that are JSON or CDDL, which leaves out diagrams."""
    seen, prose = Counter[str](), defaultdict[str, list[str]](list)
    for paragraph in manuscript.paragraphs:
        prose[paragraph.section].append(paragraph.text)
    abridged = {section for section, texts in prose.items() if any(map(_SHORTENED.search, texts))}
    for figure in manuscript.figures:
        section, lines = figure.section, unfold(figure.lines)
        text, words = text_of(lines), (figure.lead, manuscript.titles_around(section))
        listing = Listing(section, section, "cddl", _start(figure), lines, *words, Printed(), section in abridged)
        if _JSON_START.match(text):
            seen[section] += 1
            yield _read(listing._replace(place=f"{section} ({seen[section]})") if seen[section] > 1 else listing, draft)
        elif "CDDL" in manuscript.titles[section] and _CDDL_RULE.search(text):
            yield listing


def _start(figure: Figure) -> Position:
    return next(line.position for line in figure.lines if line.text.strip())


def _read(listing: Listing, draft: Draft) -> Listing:
    try:
        printed = read_printed(listing.lines)
    except Misprint as error:
        return listing._replace(kind="broken", position=error.position, reason=str(error))
    is_showcase = any("example" in title.lower() for title in listing.titles)
    return listing._replace(kind=_kind(printed, draft, is_showcase), printed=printed)


def _kind(printed: Printed, draft: Draft, is_showcase: bool) -> ListingKind:
    value = printed.value
    if type(value) is dict and _is_schema(value):
        return "schema"
    printed.read_as_sketch()
    if printed.typed:
        return "sketch"
    if type(value) is not dict:
        return "fragment"
    if form_of(value) != "unsigned":
        return "elided" if printed.unknown or not printed.exact else "example"
    # Take it for a whole vCon if it has two top-level names and no `type`. Inner objects with two have a `type`.
    names = value.keys() & draft.root.parameters.keys()
    is_whole = "type" not in value and len(names) > 1 and (is_showcase or {"uuid", "created_at"} <= names)
    if not is_whole or (2 * len(names) <= len(value) and "uuid" not in names):
        return "fragment"
    return "example" if printed.exact else "elided"


def _is_schema(value: dict[str, Any]) -> bool:
    """Whether it says that it is one, or has properties and only the keywords of one."""
    has_properties = type(value.get("properties")) is dict and value.get("type", "object") == "object"
    return "$schema" in value or (has_properties and all(name in _SCHEMA_KEYWORDS or name[:1] == "$" for name in value))
