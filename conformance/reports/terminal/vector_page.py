"""The page of one vector."""

from collections.abc import Iterator

from conformance.extensions.discovery import known_draft
from conformance.reports.style import Style
from conformance.util.text import quote, shorten
from conformance.vectors.excerpt import excerpt
from conformance.vectors.manifest import Expectation, Vector

_EXPECTED: dict[Expectation, str] = {
    "accept": "An implementation has to take it",
    "either": "An implementation may take it or refuse it",
    "reject": "An implementation has to refuse it when asked for a verdict",
    "refuse": "Every implementation has to refuse it",
    "contested": "The draft can be read either way, so it is not scored",
}


def vector_page(draft: str, vector: Vector, data: bytes, style: Style) -> Iterator[str]:
    yield f"{style(vector.id, 'bold')} (vector)"
    yield style(vector.summary)
    weight = "" if vector.severity == "error" else f", or else gets a {vector.severity}"
    yield style(f"{_EXPECTED[vector.expect]}{weight}. Operations: {', '.join(vector.operations) or 'none'}.")
    if known := known_draft(draft):
        yield style(known.cited(vector.section))
    if vector.twin:
        yield style(f"Made by one change from: {vector.twin}")
    yield from (
        style(f"Breaks {each.rule} ({each.severity}) at {each.pointer or 'the top'}") for each in vector.findings
    )
    yield from (style(f"Argument {name}: {quote(value, 300)}") for name, value in vector.arguments.items())
    for fact in vector.facts:
        values = " or ".join("(absent)" if each is None else quote(each) for each in fact.one_of)
        yield style(f"The output has at {fact.pointer}: {values}")
    yield ""
    if vector.recipe:
        yield style(f"  {vector.recipe.size:,} bytes, which `vectors export` writes to {vector.file}")
    else:
        yield from document_lines(data, vector.pointer, style)


def document_lines(data: bytes, pointer: str, style: Style) -> Iterator[str]:
    """The value at the pointer, and then the whole document."""
    if shown := excerpt(data, pointer):
        yield style(f"  {shown}", "bold")
    yield style(f"  {shorten(data.decode(errors='backslashreplace').strip(), 2000)}")
