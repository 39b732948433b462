"""A statement as an SVG badge."""

from xml.etree.ElementTree import Element, SubElement, tostring

from conformance.reports.cases import line
from conformance.reports.statement import Statement, render
from conformance.util.text import counted, shorten

_COLOURS = {"conforms": "#1a7f37", "does not conform": "#c4262e"}
_NO_VERDICT = "#8a6100"
_PADDING = 7
# More names than this are counted, not listed.
_LISTED = 3


def draw(statement: Statement) -> str:
    deciding = dict.fromkeys(row.operation for row in statement.operations if row.verdict == statement.verdict)
    operations = _listed(list(deciding), "operation")
    waived = f", {counted(len(statement.waivers), 'waiver')}" if statement.waivers else ""
    parts = [
        (shorten(f"{statement.implementation} {statement.implementation_version}".strip(), 40), "#30363d"),
        (shorten(f"vCon {_listed(statement.drafts, 'draft')}", 50), "#555d66"),
        (f"{statement.verdict}: {operations}{waived}", _COLOURS.get(statement.verdict, _NO_VERDICT)),
        ("self-assessed", "#555d66"),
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


def _listed(names: list[str], noun: str) -> str:
    return ", ".join(names) if len(names) <= _LISTED else counted(len(names), noun)


def _width(text: str) -> int:
    """Near enough for Verdana. `textLength` makes any other font fit."""
    return sum(4 if char in " .,:-fijlrt" else 10 if char in "mwMW" or not char.isascii() else 7 for char in text)
