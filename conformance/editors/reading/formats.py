"""Reading a draft in any of its three formats."""

import re
from pathlib import Path

from conformance.editors.reading.manuscript import Manuscript, read_text
from conformance.editors.reading.markdown import read_markdown
from conformance.editors.reading.text import read_plain
from conformance.editors.reading.xml import read_xml
from conformance.util.errors import SetupError

_READERS = {".md": read_markdown, ".mkd": read_markdown, ".xml": read_xml, ".txt": read_plain}


def read_draft(path: Path) -> Manuscript:
    text, manuscript = read_text(path), Manuscript(path)
    by_content = read_xml if text.lstrip().startswith("<") else read_markdown if text.startswith("---") else read_plain
    _READERS.get(path.suffix.lower(), by_content)(text, manuscript)
    if not any(re.fullmatch(r"\d+", section) for section in manuscript.titles):
        raise SetupError(f"{path}: no numbered section found; give a draft as text, kramdown Markdown or xml2rfc XML")
    return manuscript
