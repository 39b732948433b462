"""A draft's parameter lines, such as `name: "String" (optional)`, each with the object that it belongs to."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from conformance.drafts.draft import Draft, within
from conformance.drafts.model import Presence
from conformance.editors.reading.manuscript import Manuscript, Paragraph, Position

KEYWORD = re.compile(r"\b(?:(?:MUST|SHALL|SHOULD)(?: NOT)?|(?:NOT )?RECOMMENDED|REQUIRED|MAY|OPTIONAL)\b")
_TYPE = r'(?:"(?:\*|[A-Za-z]\w*)(?:\[\])*"(?:\[\])*|null)'
_CHOICE = rf"{_TYPE}(?: ?\| ?{_TYPE})*"
_OPTION = rf"(?:{_TYPE}|\({_CHOICE}\)\[\])"
# The published drafts have lines without the colon, and one with a stray quotation mark.
_LINE = re.compile(rf'([A-Za-z][\w-]*)(:? ?|" )({_OPTION}(?: ?\| ?{_OPTION})*)(?: -)? ?(?:\((.*)\)\.?|(?<= -) ?\S.*)?')
# What is probably meant as a parameter line.
_ALMOST = re.compile(r'[a-z][\w-]* ?: ?(?:"?(?:[A-Z]\w*|string)(?:\[\])?"?(?: ?[(|].*)?|"[A-Z]\w*(?:\[\])?" .*)')
_VALUE = re.compile(r'"([^" ]+)"(?:$|:| -)')
_INLINE_VALUES = re.compile(r'(?:one of|either)[^".]{0,80}((?:"[^" ]{1,80}"(?:, or|,| or)? ?){2,})')
_CLOSING = re.compile(r"\bMUST (?:be|have the value of) (?:one of|either)\b")
_OBJECT = re.compile(r"(\w+) (?:JSON )?[Oo]bject\b")
_FORM = re.compile(r"\b(Signed|Encrypted) Form\b")
_PRESENCES = {
    "|required|mandatory|MUST be (present|provided|included)": Presence.REQUIRED,
    "recommended|(optional[,;] )?SHOULD be (present|provided|included)": Presence.RECOMMENDED,
    "optional|MAY be (present|provided|included)": Presence.OPTIONAL,
}
_STRAIGHT = str.maketrans("“”", '""')


class ParameterLine(NamedTuple):
    # The model's name for the object, or else the draft's own word. Empty outside any object's section.
    owner: str
    name: str
    # Without quotation marks, such as `UnsignedInt | UnsignedInt[]`.
    type: str
    # What stands in parentheses after the type.
    remark: str
    section: str
    position: Position
    # The values that the text lists for it.
    values: tuple[str, ...] = ()
    # Whether it MUST be one of them.
    is_closed: bool = False
    text: str = ""

    @property
    def presence(self) -> Presence | None:
        """As in the draft, a parameter is mandatory unless noted. None if the remark is a condition."""
        return next((each for pattern, each in _PRESENCES.items() if re.fullmatch(pattern, self.remark, re.I)), None)

    @property
    def has_keyword(self) -> bool:
        return bool(KEYWORD.search(self.remark))

    @property
    def id(self) -> str:
        return f"{self.owner}.{self.name}".lstrip(".")


def find_parameter_lines(manuscript: Manuscript, draft: Draft) -> list[ParameterLine]:
    found: list[ParameterLine] = []
    for paragraph in _candidates(manuscript):
        text = paragraph.text.translate(_STRAIGHT)
        if line := _parsed(text):
            owner = object_of(manuscript, paragraph.section, draft)
            kind = " | ".join(each.strip() for each in line[3].replace('"', "").split("|"))
            section, position = paragraph.section, paragraph.position_of()
            found.append(ParameterLine(owner, line[1], kind, line[4] or "", section, position, text=text))
        elif found and within(paragraph.section, found[-1].section):
            listed, inline = _VALUE.match(text), _INLINE_VALUES.search(text)
            values = [listed[1]] if listed else re.findall(r'"([^" ]+)"', inline[1]) if inline else []
            is_closed = found[-1].is_closed or bool(_CLOSING.search(text))
            found[-1] = found[-1]._replace(values=(*found[-1].values, *values), is_closed=is_closed)
    sections = (list(lines) for _, lines in groupby(found, key=lambda each: each.section))
    return [line for lines in sections for line in _with_inner_object(lines, draft)]


def find_malformed_lines(manuscript: Manuscript) -> list[Paragraph]:
    """The paragraphs that look like a parameter line and cannot be read as one."""
    texts = ((each, each.text.translate(_STRAIGHT)) for each in _candidates(manuscript))
    return [each for each, text in texts if _ALMOST.fullmatch(text) and not _parsed(text)]


def is_declaration(text: str) -> bool:
    """Whether a paragraph is a parameter line, or one of the values listed for a parameter."""
    text = text.translate(_STRAIGHT)
    return bool(_parsed(text) or _VALUE.match(text))


def _parsed(text: str) -> re.Match[str] | None:
    """Without a colon the type has to start with a capital, or a short sentence would pass."""
    line = _LINE.fullmatch(text)
    return line if line and (":" in line[2] or line[3][1].isupper()) else None


def _candidates(manuscript: Manuscript) -> Iterator[Paragraph]:
    """Each paragraph, and each line of a listing that holds nothing but parameter lines."""
    yield from manuscript.paragraphs
    for figure in manuscript.figures:
        lines = [(text.strip(), position) for text, position in figure.lines if text.strip()]
        if all(_parsed(text) for text, _ in lines):
            yield from (Paragraph(figure.section, text, [0], [position]) for text, position in lines)


def object_of(manuscript: Manuscript, section: str, draft: Draft) -> str:
    """The object that the nearest title around the section names, as in "Party Object"."""
    for title in manuscript.titles_around(section):
        if named := _FORM.search(title) or _OBJECT.search(title):
            return object_named(named[1], draft)
    return ""


def object_named(word: str, draft: Draft) -> str:
    """The model's name for an object. A draft can also call it after the parameter that holds it."""
    word, core = word.lower(), draft.core
    holders = (owner.parameters[word] for owner in core.objects.values() if word in owner.parameters)
    held = (owner.name for holder in holders if (owner := core.object_in(holder)))
    return word if word in core.objects else next(held, word)


def _with_inner_object(lines: list[ParameterLine], draft: Draft) -> list[ParameterLine]:
    """Gives the lines after a section's first to an object that has no section of its own, if most are that one's."""
    first, *rest = lines
    objects = draft.core.objects
    holders = objects[first.owner].parameters.values() if first.owner in objects and rest else ()
    for inner in filter(None, map(draft.core.object_in, holders)):
        is_held_here = inner.name in (first.name, first.type.lower())
        if is_held_here and 2 * sum(each.name in inner.parameters for each in rest) > len(rest):
            return [first, *(each._replace(owner=inner.name) for each in rest)]
    return lines
