"""Writing SARIF 2.1.0 that GitHub's code scanning takes, in memory that does not grow with the findings."""

import os
import re
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import blake2b
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple
from urllib.parse import quote

import msgspec

from conformance.drafts.model import Severity
from conformance.reports.ci.positions import Region
from conformance.util import bundled, limits
from conformance.util.text import counted, printable, shorten

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_OPENING = f'{{"version":"2.1.0","$schema":"{_SCHEMA}","runs":[{{"columnKind":"unicodeCodePoints","results":['.encode()
_REGION = ("startLine", "startColumn", "endLine", "endColumn")
_BRACKET = re.compile(r"(\\*+)([\[\]]?)")
_DESCRIPTION_LENGTH = 1024
_IN_MEMORY = 4 * limits.MIB


class Alert(msgspec.Struct, array_like=True, gc=False):
    """One finding at its place in a file."""

    rule: str
    severity: Severity
    message: str
    # From `uri_of`.
    uri: str
    # For a whole line, Region(line, 1, line, its length + 1).
    region: Region
    # A name for the place that stays when lines move, such as a JSON Pointer.
    place: str = ""
    # Code scanning ignores suppressions, so a waived finding is also only a note.
    waived: bool = False
    properties: dict[str, str] = {}


class AlertRule(NamedTuple):
    id: str
    severity: Severity
    summary: str
    description: str
    # What to do about a finding, or where to read more.
    help: str
    link: str = ""


@lru_cache(maxsize=1)
def _uri_from(folder: str, path: str) -> str:
    file, root = Path(path).resolve(), Path(folder).resolve()
    return quote(os.fsencode(file.relative_to(root).as_posix())) if file.is_relative_to(root) else file.as_uri()


def uri_of(path: str | os.PathLike[str]) -> str:
    """A file as code scanning finds it in a repository: without links, and relative where it can be."""
    return _uri_from(os.getcwd(), os.fspath(path))


def render_sarif(alerts: Iterable[Alert], rules: Iterable[AlertRule]) -> str:
    """A whole log, for findings that are all at hand."""
    log = SarifLog()
    log.add(encode_alerts(alerts))
    return b"".join(log.close(rules)).decode()


def encode_alerts(alerts: Iterable[Alert]) -> bytes:
    """Alerts in the form that a worker process hands to `SarifLog.add`."""
    return msgspec.json.Encoder().encode_lines(alerts)


# What the alerts that share a result have in common besides their rule and level, from the finest way to the coarsest.
_FOLDS: tuple[Callable[[Alert], Hashable] | None, ...] = (
    None,
    lambda alert: alert.uri,
    lambda alert: alert.uri if alert.severity == "error" and not alert.waived else "",
    lambda alert: "",
)


class SarifLog:
    """Collects alerts, and writes them with the least folding that keeps to the limits of code scanning."""

    def __init__(self) -> None:
        self._alerts = SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._complaints: list[str] = []
        # Set by `close` if not every finding has a result of its own. It is for the user to see.
        self.notice = ""

    def add(self, alerts: bytes | bytearray, complaints: Iterable[str] = ()) -> None:
        self._alerts.write(alerts)
        self._complaints += complaints

    def close(self, rules: Iterable[AlertRule], succeeded: bool = True) -> Iterator[bytes]:
        """The log, in pieces that end with a whole character."""
        with self._alerts, SpooledTemporaryFile(_IN_MEMORY) as output:
            for fold in _FOLDS:
                results = _SarifResults(output, may_leave_out=fold is _FOLDS[-1])
                if results.write(self._read(), fold):
                    self.notice = results.notice() if fold else ""
                    break
            output.seek(0)
            yield _OPENING
            yield from iter(lambda: b"".join(output.readlines(limits.MIB)), b"")
        notifications = [{"level": "error", "message": _message(complaint)} for complaint in self._complaints]
        notifications += [{"level": "warning", "message": _message(self.notice)}] if self.notice else []
        driver = {"name": "vcon-conformance", "version": bundled.VERSION, "rules": list(map(_descriptor, rules))}
        invocation = {
            "executionSuccessful": succeeded and not self._complaints,
            "toolExecutionNotifications": notifications,
        }
        yield b"\n]," + msgspec.json.encode({"tool": {"driver": driver}, "invocations": [invocation]})[1:] + b"]}\n"

    def _read(self) -> Iterator[Alert]:
        self._alerts.seek(0)
        return map(msgspec.json.Decoder(Alert).decode, self._alerts)


@dataclass
class _AlertGroup:
    first: Alert
    related: list[Alert] = field(default_factory=list)
    left_out: int = 0


class _SarifResults:
    """One attempt at writing the results."""

    def __init__(self, output: IO[bytes], may_leave_out: bool) -> None:
        output.seek(0)
        output.truncate()
        self._output, self._may_leave_out = output, may_leave_out
        self._packer, self._packed_bytes = zlib.compressobj(), 0
        self._results = self._folded = self._left_out = 0

    def write(self, alerts: Iterable[Alert], fold: Callable[[Alert], Hashable] | None) -> bool:
        """Whether the results keep to the limits."""
        groups: dict[Hashable, _AlertGroup] = {}
        scopes: dict[Hashable, Hashable] = {}
        for alert in alerts:
            kind, scope = (alert.rule, alert.severity, alert.waived), fold(alert) if fold else object()
            group = groups.get(kind)
            if group and self._may_leave_out and self._is_full():
                group.left_out += 1
            elif group and scopes[kind] == scope and len(group.related) + 1 < limits.SARIF_LOCATIONS:
                group.related.append(alert)
            elif not fold:
                self._put(_AlertGroup(alert))
            else:
                if group:
                    self._put(group)
                groups[kind], scopes[kind] = _AlertGroup(alert), scope
            if self._is_full() and not self._may_leave_out:
                return False
        for group in groups.values():
            if self._may_leave_out and self._is_full():
                group = _AlertGroup(group.first, [], group.left_out + len(group.related))
            self._put(group)
        return self._may_leave_out or not self._is_full()

    def _is_full(self) -> bool:
        # A tenth of the size is kept for the rules, and for the one result that each rule still gets.
        return self._results > limits.SARIF_RESULTS or self._packed_bytes > 0.9 * limits.SARIF_GZIP_BYTES

    def _put(self, group: _AlertGroup) -> None:
        data = (b",\n" if self._results else b"\n") + msgspec.json.encode(_result(group))
        self._output.write(data)
        self._packed_bytes += len(self._packer.compress(data))
        self._results += 1
        self._folded += len(group.related)
        self._left_out += group.left_out

    def notice(self) -> str:
        text = (
            f"Code scanning takes {limits.SARIF_RESULTS:,} results and {limits.SARIF_GZIP_BYTES / 1e6:g} MB gzipped, "
            f"so the SARIF has {counted(self._folded, 'finding')} as related locations of others"
        )
        return text + (f", and only counts {self._left_out:,} more; --format jsonl has all." if self._left_out else ".")


def _result(group: _AlertGroup) -> dict[str, Any]:
    alert, others = group.first, len(group.related) + group.left_out
    text = "Waived: " * alert.waived + alert.message
    result: dict[str, Any] = {
        "ruleId": alert.rule,
        "level": "note" if alert.waived else alert.severity,
        "message": _message(f"{text}; and {others:,} more of this rule" if others else text),
        "locations": [_location(alert)],
        # GitHub's upload action adds the fingerprint of the line, and warns of one that it did not compute itself.
        "partialFingerprints": {
            "place/v1": blake2b(msgspec.json.encode((alert.rule, alert.uri, alert.place)), digest_size=8).hexdigest()
        },
        "suppressions": [{"kind": "external", "justification": "waived"}] if alert.waived else [],
        "properties": alert.properties,
    }
    if others:
        result["occurrenceCount"] = others + 1
        result["relatedLocations"] = [
            {"id": number, **_location(each), "message": _message(each.message)}
            for number, each in enumerate(group.related, 1)
        ]
    return result


def _location(alert: Alert) -> dict[str, Any]:
    physical = {"artifactLocation": {"uri": alert.uri}, "region": dict(zip(_REGION, alert.region, strict=True))}
    return {"physicalLocation": physical, "logicalLocations": [{"fullyQualifiedName": alert.place}]}


def _message(text: str) -> dict[str, str]:
    """A message with its brackets and braces escaped, which SARIF would read as links and placeholders."""
    text = printable(text)
    if "[" in text or "]" in text:
        text = _BRACKET.sub(lambda found: f"{found[1] * 2}\\{found[2]}" if found[2] else found[0], text)
    return {"text": text.replace("{", "{{").replace("}", "}}")}


def _descriptor(rule: AlertRule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": shorten(rule.summary, _DESCRIPTION_LENGTH)},
        "fullDescription": {"text": shorten(rule.description, _DESCRIPTION_LENGTH)},
        "help": {"text": rule.help},
        "defaultConfiguration": {"level": rule.severity},
    } | ({"helpUri": rule.link} if rule.link else {})
