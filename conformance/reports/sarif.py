"""The validator's reports as SARIF 2.1.0, written piece by piece."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from conformance.documents.findings import Finding, Report
from conformance.drafts import DEFAULT_DRAFT, later_drafts
from conformance.extensions.discovery import extension_drafts, get_draft
from conformance.reports.findings import Tally
from conformance.reports.positions import Positions, Region
from conformance.util import bundled, pointers
from conformance.util.errors import LimitError
from conformance.util.streams import GZIP_ERRORS, inflating, read_limited, read_line
from conformance.util.text import printable
from conformance.validator.sources import STDIN

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_OPENING = f'{{"version":"2.1.0","$schema":"{_SCHEMA}","runs":[{{"columnKind":"unicodeCodePoints","results":['.encode()
_REGION = ("startLine", "startColumn", "endLine", "endColumn")
_PART = re.compile(r"(.*)(?::(\d+)|#(/\d+))", re.DOTALL)
_BRACKET = re.compile(r"(\\*)([\[\]])")


class _Source(NamedTuple):
    path: str
    # The document's line in JSON Lines, or its pointer in an array of documents.
    line: int = 0
    element: str = ""


class Log:
    """Frames the output of `results`. The rules come last, since only then is it known which were broken."""

    def __init__(self) -> None:
        _reread.cache_clear()
        self._is_open = False
        self._complaints: list[str] = []

    def add(self, output: bytes | bytearray, complaints: Iterable[str]) -> bytes:
        self._complaints += complaints
        if self._is_open or not output:
            return bytes(output)
        self._is_open = True
        return _OPENING + output[1:]

    def close(self, tally: Tally, draft: str | None) -> bytes:
        notifications = [{"level": "error", "message": _message(complaint)} for complaint in self._complaints]
        driver = {"name": "vcon-conformance", "version": bundled.VERSION, "rules": list(_rules(tally, draft))}
        succeeded = bool(tally.verdicts) and not notifications
        rest = {
            "tool": {"driver": driver},
            "invocations": [{"executionSuccessful": succeeded, "toolExecutionNotifications": notifications}],
        }
        return (b"" if self._is_open else _OPENING) + b"\n]," + msgspec.json.encode(rest)[1:] + b"]}\n"


def results(report: Report) -> bytes:
    """Each finding as a result, with a comma before it."""
    if not report.findings:
        return b""
    source = _source_of(report.source)
    artifact, positions = _artifact(source.path), _positions(source)
    return b"".join(
        b",\n" + msgspec.json.encode(_result(each, source, artifact, positions)) for each in report.findings
    )


def _result(finding: Finding, source: _Source, artifact: object, positions: Positions | None) -> dict[str, Any]:
    physical: dict[str, Any] = {"artifactLocation": artifact}
    if positions:
        physical["region"] = dict(zip(_REGION, _region(finding, source, positions), strict=True))
    elif source.line:
        physical["region"] = {"startLine": source.line}
    place = (finding.pointer or "(document)") + (f" in {finding.within}" if finding.within else "")
    logical = {"fullyQualifiedName": source.element + finding.within + finding.pointer}
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": _message(f"{place}: {finding.message} ({finding.draft} §{finding.section})"),
        "locations": [{"physicalLocation": physical, "logicalLocations": [logical]}],
        "suppressions": [{"kind": "external", "justification": "waived"}] if finding.waived else [],
        "properties": {"draft": finding.draft, "section": finding.section},
    }


def _region(finding: Finding, source: _Source, positions: Positions) -> Region:
    if finding.within:
        # Point at the encoded member, whose content has no lines of its own.
        return positions.of_pointer(source.element + pointers.join(pointers.split(finding.within)[:1]))
    if finding.rule in ("json.syntax", "json.encoding"):
        return positions.of_unreadable(source.element)
    return positions.of_pointer(source.element + finding.pointer)


def _message(text: str) -> dict[str, str]:
    """A message with its brackets and braces escaped, which SARIF would read as links and placeholders."""
    return {"text": _BRACKET.sub(r"\1\1\\\2", printable(text)).replace("{", "{{").replace("}", "}}")}


def _rules(tally: Tally, chosen: str | None) -> Iterator[dict[str, Any]]:
    drafts = [*map(get_draft, (chosen or DEFAULT_DRAFT, DEFAULT_DRAFT)), *later_drafts(), *extension_drafts()]
    for name, section in sorted({key[1]: key[2] for key in sorted(tally.findings, reverse=True)}.items()):
        having = [draft for draft in drafts if name in draft.rules]
        draft = next((each for each in having if each.rules[name].section == section), having[0])
        rule = draft.rules[name]
        yield {
            "id": name,
            "shortDescription": {"text": rule.text},
            "helpUri": draft.link(rule.section),
            "defaultConfiguration": {"level": rule.severity},
        }


def _source_of(name: str) -> _Source:
    part = None if os.path.exists(name) else _PART.fullmatch(name)
    return _Source(part[1], int(part[2] or 0), part[3] or "") if part else _Source(name)


def _artifact(path: str) -> dict[str, Any]:
    """The location of a file, relative where it can be so that code scanning finds it in a repository."""
    if path == STDIN:
        return {"description": {"text": "standard input"}}
    file = Path(os.path.abspath(path))
    is_below = file.is_relative_to(Path.cwd())
    return {"uri": quote(os.fsencode(file.relative_to(Path.cwd()).as_posix())) if is_below else file.as_uri()}


def _positions(source: _Source) -> Positions | None:
    """Read a file with findings a second time, to find their lines. None for a pipe, which is read only once."""
    if source.path != STDIN and os.path.isfile(source.path):
        with suppress(OSError, LimitError, *GZIP_ERRORS):
            return _reread(source.path).line(source.line) if source.line else _reread(source.path).whole
    return None


class _File:
    def __init__(self, path: str) -> None:
        self._path = path
        self._lines = self._read()
        self._last = 0

    @cached_property
    def whole(self) -> Positions:
        with open(self._path, "rb") as file:
            return Positions(read_limited(inflating(file)))

    def line(self, number: int) -> Positions:
        if number <= self._last:
            self._lines, self._last = self._read(), 0
        data = next(islice(self._lines, number - self._last - 1, None), b"")
        self._last = number
        return Positions(data.rstrip(b"\r\n"), number)

    def _read(self) -> Iterator[bytes]:
        with open(self._path, "rb") as file:
            yield from iter(partial(read_line, inflating(file)), b"")


# Only the latest file is kept, since the documents of a file arrive together and in order.
_reread = lru_cache(maxsize=1)(_File)
