"""What a valid document can hold that no reader is bound to take or to keep, by the suite's rulings.

A golden vector says so of itself. In a document that a team has written, the common cases are known by sight, so that
no question is asked about them. `open_cases` finds all the others, by trying a reader that has failed.
"""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from conformance.documents.findings import Finding
from conformance.documents.forms.model import Opened
from conformance.documents.walking import sites
from conformance.drafts.draft import Draft
from conformance.util import pointers

if TYPE_CHECKING:
    from cryptography.x509 import Certificate

_DATE_TRAITS = {
    re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:60"): "a leap second",
    re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}"): "a date finer than a microsecond",
}
# The notes that come with vectors which a reader can refuse.
_NOTES = {
    "content.hash.inline": "a hash beside an inline body",
    "redacted.placeholder.empty": "an empty element in place of a redacted one",
    "dialog.originator.redundant": "an originator that the order of the parties implies",
}


class OpenPoint(NamedTuple):
    # Empty where it is about the signed form.
    pointer: str
    section: str
    words: str


def open_points(draft: Draft, opened: Opened, findings: Iterable[Finding]) -> Iterator[OpenPoint]:
    yield from (OpenPoint(it.pointer, it.section, _NOTES[it.rule]) for it in findings if it.rule in _NOTES)
    section = draft.rules["jws.flattened"].section
    if opened.forms.count("signed") > 1:
        yield OpenPoint("", section, "a signed form within another")
    if any(each.trusted is False for each in opened.signatures):
        yield OpenPoint("", section, "a chain that does not lead to the anchor")
    if any(map(is_self_signed, opened.signers)):
        yield OpenPoint("", section, "a signer's certificate that is self-signed")
    for site in sites(draft, opened.document) if opened.document else ():
        if words := _trait_of(site.parameter.name, site.value):
            yield OpenPoint(pointers.join(site.steps), site.parameter.section, words)


def is_self_signed(certificate: "Certificate") -> bool:
    return certificate.issuer == certificate.subject


def _trait_of(name: str, value: Any) -> str | None:
    if name in ("body", "duration") and _has_long_number(value):
        return "a number with more digits than a double holds"
    if name == "body" or not isinstance(value, str):
        return None
    if name in ("mediatype", "mimetype") and not value.partition(";")[0].islower():
        return "a media type with capitals"
    return next((words for pattern, words in _DATE_TRAITS.items() if pattern.match(value)), None)


def _has_long_number(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_has_long_number, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int | float) and abs(value) > 2**53
