"""What each listing in a draft is: an example, part of one, a schema or a grammar."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Literal, NamedTuple

from conformance.documents.forms.layers import form_of
from conformance.drafts.draft import Draft, within
from conformance.editors.reading.manuscript import Manuscript
from conformance.util.parsing import NotJson, parse

ListingKind = Literal["example", "fragment", "elided", "broken", "schema", "cddl"]

_FOLDED = re.compile(r"\A\s*+.*NOTE: '(\\\\?)' line wrapping per RFC 8792.*\n")
# Matches a JSON string, even one whose line ends between a backslash and the character that it escapes.
_STRING = re.compile(r'"(?:[^"\\]|\\(?:\n *)?.)*+"?', re.DOTALL)
_JSON_START = re.compile(r'\s*(\{|\[\s*[{"]|"[\w-]+"\s*:)')
_CDDL_RULE = re.compile(r"^ *[\w$-]+ +=\s", re.MULTILINE)
_ELLIPSIS = re.compile(r"\.\.\.|…")
# Outside strings: what stands for something left out, and a type's name in place of a value.
_GAP = re.compile(rf"{_ELLIPSIS.pattern}|<[^<>\n]+>|/\*|//")
_TYPE_NAME = re.compile(r":\s*(?!True|False|None|NaN|Infinity)[A-Z][a-z]")


class Listing(NamedTuple):
    # A section, with a count where it has several listings, or a file.
    place: str
    kind: ListingKind
    data: bytes
    # Why a broken one cannot be read.
    reason: str = ""


def find_listings(manuscript: Manuscript, draft: Draft) -> Iterator[Listing]:
    """Yield the listings that are JSON or CDDL, which leaves out diagrams."""
    seen = Counter[str]()
    showcases = [section for section, title in manuscript.titles.items() if "example" in title.lower()]
    for section, printed in manuscript.listings:
        text = unfold(printed)
        if _JSON_START.match(text):
            seen[section] += 1
            place = section if seen[section] == 1 else f"{section} ({seen[section]})"
            yield _classify(place, _join_strings(text), draft, any(within(section, each) for each in showcases))
        elif "CDDL" in manuscript.titles[section] and _CDDL_RULE.search(text):
            yield Listing(section, "cddl", text.encode())


def unfold(text: str) -> str:
    """Undo the folding of RFC 8792, in either of its strategies."""
    if not (header := _FOLDED.match(text)):
        return text
    return re.sub(r"\\\n *" if header[1] == "\\" else r"\\\n *\\", "", text[header.end() :])


def _join_strings(text: str) -> str:
    """Undo the draft's own unmarked folding, in which a long string goes on in the next line after an indent."""

    def join(string: re.Match[str]) -> str:
        first, *rest = string[0].split("\n")
        indent = min((len(line) - len(line.lstrip(" ")) for line in rest), default=0)
        return first + "".join(line[indent:] for line in rest)

    return _STRING.sub(join, text)


def _classify(place: str, text: str, draft: Draft, is_showcase: bool) -> Listing:
    data = text.encode()
    is_members = text.lstrip().startswith('"')
    try:
        value, _ = parse(b"{%b}" % data.rstrip().removesuffix(b",") if is_members else data)
    except NotJson as error:
        skeleton = _STRING.sub('""', text)
        # Ignore the slashes of URLs, which an odd quotation mark would leave outside the strings like a comment.
        if _GAP.search(skeleton.replace("://", "")):
            return Listing(place, "elided", data)
        if _TYPE_NAME.search(skeleton) and not is_showcase:
            return Listing(place, "fragment", data)
        return Listing(place, "broken", data, str(error))
    if is_members or not isinstance(value, dict):
        return Listing(place, "fragment", data)
    if "$schema" in value:
        return Listing(place, "schema", data)
    if form_of(value) != "unsigned":
        return Listing(place, "elided" if is_shortened(json.dumps(value, ensure_ascii=False)) else "example", data)
    # Take it for a whole vCon if it has two top-level names and no `type`. Inner objects with two have a `type`.
    names = value.keys() & draft.root.parameters.keys()
    is_whole = "type" not in value and len(names) > 1 and (is_showcase or {"uuid", "created_at"} <= names)
    return Listing(place, "example" if is_whole else "fragment", data)


def is_shortened(value: object) -> bool:
    return isinstance(value, str) and bool(_ELLIPSIS.search(value))
