"""The input and output of a gap, as a page shows them."""

import base64
from typing import NamedTuple

from markupsafe import Markup

from conformance.results.gaps import Gap
from conformance.results.view import View
from conformance.util.text import printable

_SHOWN_BYTES = 3000
_SAVED_BYTES = 32 * 1024


class ShownDocument(NamedTuple):
    title: str
    size: int
    text: Markup
    is_cut: bool
    # The exact bytes as a data URL, where the text differs from them and they are few enough.
    url: Markup | None


def evidence_of(column: View, gap: Gap) -> list[ShownDocument]:
    sent = column.input_of(gap)
    documents = [_document("Likeness" if sent.digest else "Input", sent.data)]
    if gap.output:
        documents.append(_document("Output", column.output_of(gap)))
    return documents


def _document(title: str, data: bytes) -> ShownDocument:
    lines = [printable(each) for each in data[:_SHOWN_BYTES].decode(errors="backslashreplace").split("\n")]
    url = None
    if "\n".join(lines).encode() != data and len(data) <= _SAVED_BYTES:
        url = Markup("data:application/octet-stream;base64,") + base64.b64encode(data).decode()
    return ShownDocument(title, len(data), Markup("\n").join(lines), len(data) > _SHOWN_BYTES, url)
