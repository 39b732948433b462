"""The evidence of a gap, as a page shows it."""

import base64
import html
from pathlib import PurePosixPath
from typing import NamedTuple

from markupsafe import Markup

from conformance.judge.faults import FaultKind
from conformance.results.gaps import Gap
from conformance.results.view import View
from conformance.util.text import printable

# A page holds a document of up to this size whole. Of a larger one it shows the start.
_WHOLE_BYTES = 32 * 1024
_START_BYTES = 1000
_NO_DIFF: dict[FaultKind, str] = {
    "accepts-invalid": "The fault is that it took this input, and not what it made of it.",
    "rejects-valid": "It refused this input, so there is no output to compare.",
    "crash": "It crashed on this input, so there is no output to compare.",
    "timeout": "It gave no answer in time, so there is no output to compare.",
    "writes-invalid": "The output breaks a rule by itself, whatever the input was.",
}


class ShownDocument(NamedTuple):
    title: str
    # The name under which it is saved.
    name: str
    size: int
    text: Markup
    is_cut: bool
    # The bytes as a data URL, if the text has escapes and so cannot be saved as it stands.
    url: Markup | None


def shown_document(title: str, name: str, data: bytes) -> ShownDocument:
    is_cut = len(data) > _WHOLE_BYTES
    lines = (data[:_START_BYTES] if is_cut else data).decode(errors="backslashreplace").split("\n")
    text, url = "\n".join(map(printable, lines)), None
    if not is_cut and text.encode() != data:
        url = Markup("data:application/octet-stream;base64,") + base64.b64encode(data).decode()
    # Between tags a quote needs no escape, which keeps JSON small.
    return ShownDocument(title, name, len(data), Markup(html.escape(text, quote=False)), is_cut, url)


def documents_of(view: View, gap: Gap) -> list[ShownDocument]:
    """Each has the name of its file in the run's folder."""
    sent = view.input_of(gap)
    documents = [shown_document("Likeness" if sent.digest else "Input", PurePosixPath(gap.input).name, sent.data)]
    if gap.output:
        documents.append(shown_document("Output", PurePosixPath(gap.output).name, view.output_of(gap)))
    return documents


def why_no_diff(gap: Gap) -> str:
    return _NO_DIFF.get(gap.kind, "The fault is in the answer as a whole, and in no single value.")
