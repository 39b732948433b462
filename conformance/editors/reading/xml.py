"""The XML of xml2rfc, versions 2 and 3."""

from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from conformance.editors.reading.manuscript import Line, Manuscript, Position, TableRow, lines_of
from conformance.util.errors import LimitError, SetupError

_INCLUDE = "xi:include"
_LISTINGS = ("artwork", "sourcecode")
_SKIPPED = ("name", "references", "cref", "iref", "dt", "boilerplate", "toc")
_INLINE = ("bcp14", "em", "strong", "tt", "sub", "sup", "spanx", "u", "xref", "relref", "eref", "contact")
_ENTITY_CHARACTERS = 200


class _Span(NamedTuple):
    """Where an element's start tag begins, and where its end tag does."""

    start: Position
    end: Position


def read_xml(text: str, manuscript: Manuscript) -> None:
    root, spans = _parse(text, manuscript)
    manuscript.name = root.get("docName", "")
    inner = {element.get("anchor") for element in root.iter() if not element.tag.startswith("reference")}
    citations = {each for references in root.iter("references") for each in references.iter(_INCLUDE)}
    try:
        for part in (*root.findall("middle"), *root.findall("back")):
            if part.tag == "back":
                manuscript.open_appendices()
            for include in (each for each in part.iter(_INCLUDE) if each not in citations):
                manuscript.leave_out(include.get("href"), "run xml2rfc --expand first", spans[include].start)
            _XmlReader(manuscript, inner, spans).block(part, 0)
    except RecursionError:
        raise LimitError(f"{manuscript.path}: the elements are nested too deeply") from None


def _parse(text: str, manuscript: Manuscript) -> tuple[Element, dict[Element, _Span]]:
    """Build the tree without reading any other file. An external entity becomes an include of its address."""

    def check_entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value and ("&" in value or len(value) > _ENTITY_CHARACTERS):
            raise SetupError(f"{manuscript.path}: the entity {name} is long or holds another; write its text out")

    def mark_external(context: str, base: str | None, address: str | None, public_id: str | None) -> int:
        start(_INCLUDE, {"href": address or ""})
        end(_INCLUDE)
        return 1

    def here() -> Position:
        return Position(str(manuscript.path), parser.CurrentLineNumber + blank_lines)

    def start(tag: str, attributes: dict[str, str]) -> None:
        spans[builder.start(tag, attributes)] = _Span(here(), here())

    def end(tag: str) -> None:
        element = builder.end(tag)
        spans[element] = spans[element]._replace(end=here())

    spans, blank_lines = dict[Element, _Span](), text.count("\n", 0, len(text) - len(text.lstrip()))
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, check_entity
    parser.ExternalEntityRefHandler = mark_external
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise SetupError(f"{manuscript.path}: not XML: {error}") from None
    return builder.close(), spans


def _cells(table: Element) -> list[list[Element]]:
    """The cells of each row. Version 2 of the format has no element for a row."""
    if not (heads := table.findall("ttcol")):
        return [list(row) for row in table.iter("tr")]
    cells = table.findall("c")
    return [heads, *(cells[at : at + len(heads)] for at in range(0, len(cells), len(heads)))]


class _XmlReader:
    def __init__(self, manuscript: Manuscript, inner_anchors: set[str | None], spans: dict[Element, _Span]) -> None:
        self._manuscript, self._inner_anchors, self._spans = manuscript, inner_anchors, spans
        # The term of a definition list, which text shows at the start of its definition.
        self._term = ""

    def block(self, element: Element, depth: int) -> None:
        manuscript, position = self._manuscript, self._spans[element].start
        if element.tag == "section":
            depth += 1
            name = element.find("name")
            title = element.get("title", "") if name is None else self._words(name)
            manuscript.count_section(
                depth, " ".join(title.split()), element.get("numbered") not in ("false", "no"), position
            )
        run = [element.text or ""]
        for child in element:
            if child.tag in (*_INLINE, _INCLUDE):
                run.append(self._words(child))
            elif child.tag in ("br", "vspace") and child.get("blankLines", "0") == "0":
                run.append(" ")
            elif child.tag not in ("cref", "iref"):
                self._flush(run, position)
                self._nested(child, depth)
                position = self._spans[child].end
            run.append(child.tail or "")
        self._flush(run, position)

    def _nested(self, element: Element, depth: int) -> None:
        manuscript, span = self._manuscript, self._spans[element]
        self._term = self._words(element) if element.tag == "dt" else element.get("hangText", self._term)
        if element.tag in _LISTINGS:
            text, source = element.text or "", element.get("src")
            is_outside = source and not text.strip() and element.get("type") != "svg"
            # Lines are counted back from the end tag, because the start tag can take several.
            inside = lines_of(text, span.end._replace(line=max(span.end.line - text.count("\n"), span.start.line)))
            manuscript.add_figure(manuscript.include(source, span.start) if source and is_outside else inside)
        elif element.tag in ("table", "texttable"):
            manuscript.add_table([self._row(cells) for cells in _cells(element) if cells])
        elif element.tag not in _SKIPPED:
            self.block(element, depth)

    def _row(self, cells: list[Element]) -> TableRow:
        return TableRow([" ".join(self._words(cell).split()) for cell in cells], self._spans[cells[0]].start)

    def _flush(self, run: list[str], position: Position) -> None:
        if (text := "".join(run)).strip():
            self._manuscript.add_paragraph([Line(self._term, position), *lines_of(text, position)])
            self._term = ""
        run.clear()

    def _words(self, element: Element) -> str:
        text = (element.text or "") + "".join(self._words(child) + (child.tail or "") for child in element)
        target = element.get("target")
        if element.tag in ("xref", "relref") and target not in self._inner_anchors:
            section = f"Section {element.get('section')} of " if element.get("section") else ""
            return f"{text} {section}[{target}]".strip()
        return text
