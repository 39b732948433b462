"""The XML of xml2rfc, versions 2 and 3."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from conformance.editors.reading.manuscript import Manuscript
from conformance.util.errors import LimitError, SetupError

_INCLUDE = "xi:include"
_LISTINGS = ("artwork", "sourcecode")
_SKIPPED = ("name", "table", "texttable", "references", "cref", "iref", "dt", "boilerplate", "toc")
_INLINE = ("bcp14", "em", "strong", "tt", "sub", "sup", "spanx", "u", "xref", "relref", "eref", "contact")
_ENTITY_CHARACTERS = 200


def read_xml(text: str, manuscript: Manuscript) -> None:
    root = _parse(text, manuscript)
    manuscript.name = root.get("docName", "")
    inner = {element.get("anchor") for element in root.iter() if not element.tag.startswith("reference")}
    citations = {each for references in root.iter("references") for each in references.iter(_INCLUDE)}
    try:
        for part in (*root.findall("middle"), *root.findall("back")):
            if part.tag == "back":
                manuscript.open_appendices()
            for include in (each for each in part.iter(_INCLUDE) if each not in citations):
                manuscript.leave_out(include.get("href"), "run xml2rfc --expand first")
            _XmlReader(manuscript, inner).block(part, 0)
    except RecursionError:
        raise LimitError(f"{manuscript.path}: the elements are nested too deeply") from None


def _parse(text: str, manuscript: Manuscript) -> Element:
    """Build the tree without reading any other file. An external entity becomes an include of its address."""

    def check_entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value and ("&" in value or len(value) > _ENTITY_CHARACTERS):
            raise SetupError(f"{manuscript.path}: the entity {name} is long or holds another; write its text out")

    def mark_external(context: str, base: str | None, address: str | None, public_id: str | None) -> int:
        builder.start(_INCLUDE, {"href": address or ""})
        builder.end(_INCLUDE)
        return 1

    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = builder.data, check_entity
    parser.ExternalEntityRefHandler = mark_external
    try:
        parser.Parse(text.lstrip(), True)
    except expat.ExpatError as error:
        raise SetupError(f"{manuscript.path}: not XML: {error}") from None
    return builder.close()


class _XmlReader:
    def __init__(self, manuscript: Manuscript, inner_anchors: set[str | None]) -> None:
        self._manuscript, self._inner_anchors = manuscript, inner_anchors
        # The term of a definition list, which text shows at the start of its definition.
        self._term = ""

    def block(self, element: Element, depth: int) -> None:
        manuscript = self._manuscript
        if element.tag == "section":
            depth += 1
            name = element.find("name")
            title = element.get("title", "") if name is None else self._words(name)
            manuscript.count_section(depth, title.strip(), element.get("numbered") not in ("false", "no"))
        run = [element.text or ""]
        for child in element:
            if child.tag in (*_INLINE, _INCLUDE):
                run.append(self._words(child))
            elif child.tag in ("br", "vspace") and child.get("blankLines", "0") == "0":
                run.append(" ")
            elif child.tag not in ("cref", "iref"):
                self._flush(run)
                self._nested(child, depth)
            run.append(child.tail or "")
        self._flush(run)

    def _nested(self, element: Element, depth: int) -> None:
        manuscript = self._manuscript
        self._term = self._words(element) if element.tag == "dt" else element.get("hangText", self._term)
        if element.tag in _LISTINGS:
            text, source = element.text or "", element.get("src")
            is_outside = source and not text.strip() and element.get("type") != "svg"
            manuscript.add_listing(manuscript.include(source) if source and is_outside else text)
        elif element.tag not in _SKIPPED:
            self.block(element, depth)

    def _flush(self, run: list[str]) -> None:
        if text := "".join(run).strip():
            self._manuscript.add_paragraph(f"{self._term} {text}")
            self._term = ""
        run.clear()

    def _words(self, element: Element) -> str:
        text = (element.text or "") + "".join(self._words(child) + (child.tail or "") for child in element)
        target = element.get("target")
        if element.tag in ("xref", "relref") and target not in self._inner_anchors:
            section = f"Section {element.get('section')} of " if element.get("section") else ""
            return f"{text} {section}[{target}]".strip()
        return text
