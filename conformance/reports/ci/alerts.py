"""The validator's findings as SARIF alerts, each at its line and column."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from conformance.documents.findings import Finding, Report
from conformance.drafts import DEFAULT_DRAFT, later_drafts
from conformance.extensions.discovery import extension_drafts, get_draft
from conformance.reports.ci.positions import Positions, Region
from conformance.reports.ci.sarif import Alert, AlertRule, SarifLog, encode_alerts, uri_of
from conformance.reports.terminal.tally import Tally
from conformance.util import pointers
from conformance.util.errors import LimitError
from conformance.util.shell import command_line
from conformance.util.streams import GZIP_ERRORS, inflating, read_limited, read_line
from conformance.validator.sources import MEMBER_MARK, STDIN

# What can follow the path in the name of a document: a member of an archive, a line and a pointer.
_PART = re.compile(rf"{MEMBER_MARK}(?P<member>.+)|(?::(?P<line>\d+))?(?:#(?P<element>/.*))?", re.DOTALL)


class _Source(NamedTuple):
    path: str
    # The document's line in JSON Lines, or its pointer in an array or a wrapper.
    line: int = 0
    element: str = ""
    # Its name in an archive, where code scanning can only point at the archive.
    member: str = ""


def start_log() -> SarifLog:
    _reread.cache_clear()
    return SarifLog()


def alerts_of(report: Report) -> bytes:
    """Each finding, as `SarifLog.add` takes it."""
    if not report.findings:
        return b""
    source = _source_of(report.source)
    uri, positions = "stdin" if source.path == STDIN else uri_of(source.path), _positions(source)
    return encode_alerts(_alert(finding, source, uri, positions) for finding in report.findings)


def _alert(finding: Finding, source: _Source, uri: str, positions: Positions | None) -> Alert:
    place = (finding.pointer or "(document)") + (f" in {finding.within}" if finding.within else "")
    line, member = source.line or 1, f"{source.member}: " * bool(source.member)
    return Alert(
        finding.rule,
        finding.severity,
        f"{member}{place}: {finding.message} ({finding.draft} §{finding.section})",
        uri,
        _region(finding, source, positions) if positions else Region(line, 1, line, 1),
        (f"{line}: " if source.line else member) + source.element + finding.within + finding.pointer,
        finding.waived,
        {"draft": finding.draft, "section": finding.section},
    )


def _region(finding: Finding, source: _Source, positions: Positions) -> Region:
    if finding.within:
        # Point at the encoded member, whose content has no lines of its own.
        return positions.of_pointer(source.element + pointers.join(pointers.split(finding.within)[:1]))
    if finding.rule in ("json.syntax", "json.encoding"):
        return positions.of_unreadable(source.element)
    return positions.of_pointer(source.element + finding.pointer)


def broken_rules(tally: Tally, chosen: str | None) -> Iterator[AlertRule]:
    drafts = [*map(get_draft, (chosen or DEFAULT_DRAFT, DEFAULT_DRAFT)), *later_drafts(), *extension_drafts()]
    for name, section in sorted({key[1]: key[2] for key in sorted(tally.reach, reverse=True)}.items()):
        having = [draft for draft in drafts if name in draft.rules]
        draft = next((each for each in having if each.rules[name].section == section), having[0])
        rule = draft.rules[name]
        link, explain = draft.link(rule.section), command_line(("vcon-conformance", "explain", name))
        description = f"{rule.text} The rule rests on section {rule.section} of {draft.name}."
        help = f"{rule.text} Read {link or draft.name} or run `{explain}` for a valid and an invalid example."
        yield AlertRule(name, rule.severity, rule.text, description, help, link)


def _source_of(name: str) -> _Source:
    for cut in (len(name), *(mark.start() for mark in re.finditer("[!:#]", name))):
        if (part := _PART.fullmatch(name, cut)) and (name[:cut] == STDIN or os.path.exists(name[:cut])):
            return _Source(name[:cut], int(part["line"] or 0), part["element"] or "", part["member"] or "")
    return _Source(name)


def _positions(source: _Source) -> Positions | None:
    """Read a file with findings a second time, to find their lines. None for a pipe, which is read only once."""
    if source.path != STDIN and not source.member and os.path.isfile(source.path):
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
