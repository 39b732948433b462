"""A statement as an SVG badge."""

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, tostring

from conformance.drafts import DEFAULT_DRAFT
from conformance.reports.cases import line
from conformance.reports.statement import Statement, render
from conformance.util.errors import SetupError
from conformance.util.text import counted, shorten

_RED = "#c4262e"
_PARTS = {
    "earned": ("conforms as", "#1a7f37"),
    "incomplete": ("incomplete as", "#8a6100"),
    "failed": ("fails as", _RED),
}
_PADDING = 7


def draw(statement: Statement) -> str:
    """A badge names one draft: the main one if a role is claimed on it, and otherwise that with most roles earned."""
    claimed = [each for each in statement.roles if each.verdict != "not claimed"]
    if not claimed:
        raise SetupError(f"{statement.implementation} claims no role, so there is no badge; docs/roles.md lists them")
    earned = Counter(each.draft for each in claimed if each.verdict == "earned")
    draft = min((each.draft for each in claimed), key=lambda name: (name != DEFAULT_DRAFT, -earned[name]))
    roles = {
        verdict: [each.role for each in claimed if (each.draft, each.verdict) == (draft, verdict)] for verdict in _PARTS
    }
    has_other_errors = statement.errors and not roles["failed"]
    waived = f", {counted(len(statement.waivers), 'waiver')}" if statement.waivers else ""
    parts = [
        (shorten(f"{statement.implementation} {statement.implementation_version}".strip(), 40), "#30363d"),
        (shorten(f"vCon {draft}", 50), "#555d66"),
        *(
            (f"{words} {', '.join(roles[verdict])}", colour)
            for verdict, (words, colour) in _PARTS.items()
            if roles[verdict]
        ),
        *[(f"{counted(statement.errors, 'error')} elsewhere", _RED)] * bool(has_other_errors),
        (f"self-assessed{waived}", "#555d66"),
    ]
    font = {"font-family": "Verdana,DejaVu Sans,sans-serif", "font-size": "11"}
    svg = Element("svg", font, xmlns="http://www.w3.org/2000/svg", height="20", role="img")
    SubElement(svg, "title").text = line(statement.declaration)
    SubElement(svg, "metadata").text = render(statement)
    left = 0
    for text, colour in parts:
        width = _width(line(text))
        SubElement(svg, "rect", x=str(left), width=str(width + 2 * _PADDING), height="20", fill=colour)
        SubElement(svg, "text", x=str(left + _PADDING), y="14", fill="#fff", textLength=str(width)).text = line(text)
        left += width + 2 * _PADDING
    svg.set("width", str(left))
    return tostring(svg, encoding="unicode") + "\n"


def _width(text: str) -> int:
    """Near enough for Verdana. `textLength` makes any other font fit."""
    return sum(4 if char in " .,:-fijlrt" else 10 if char in "mwMW" or not char.isascii() else 7 for char in text)
