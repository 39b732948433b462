"""The input and output of a gap, as a page shows them."""

import base64
from typing import NamedTuple

from markupsafe import Markup

from conformance.reports.matrix import Column
from conformance.results.gaps import Gap
from conformance.util.text import printable

_SHOWN_BYTES = 3000
_SAVED_BYTES = 32 * 1024


class Document(NamedTuple):
    title: str
    size: int
    text: Markup
    is_cut: bool
    # The exact bytes as a data URL, where the text differs from them and they are few enough.
    url: Markup | None


def evidence_of(column: Column, gap: Gap) -> list[Document]:
    key = gap.draft, gap.operation, gap.vectors[0]
    documents = [_document("Input", column.run.inputs[gap.draft, gap.vectors[0]].data)]
    if gap.output:
        documents.append(_document("Output", column.outputs[key]))
    return documents


def _document(title: str, data: bytes) -> Document:
    lines = [printable(each) for each in data[:_SHOWN_BYTES].decode(errors="backslashreplace").split("\n")]
    url = None
    if "\n".join(lines).encode() != data and len(data) <= _SAVED_BYTES:
        url = Markup("data:application/octet-stream;base64,") + base64.b64encode(data).decode()
    return Document(title, len(data), Markup("\n").join(lines), len(data) > _SHOWN_BYTES, url)
