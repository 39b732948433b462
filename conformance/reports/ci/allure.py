"""Allure results, by draft, section and rule."""

import hashlib
import json
import uuid
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from conformance.judge.faults import Fault
from conformance.reports.cases import diff_lines, line
from conformance.reports.ci.outcomes import Case, case_of, case_of_gate
from conformance.reports.matrix import lasting_name, section_link, section_title
from conformance.results.gaps import Gap
from conformance.results.gating.gate import GateResult
from conformance.results.log import Input, Result
from conformance.results.view import View

_SEVERITIES = {"error": "critical", "warning": "minor", "note": "trivial"}


class Attachment(NamedTuple):
    name: str
    body: bytes
    media_type: str
    extension: str

    @property
    def source(self) -> str:
        return f"{_digest(self.body)}-attachment.{self.extension}"


class Annotations(NamedTuple):
    # Names with values.
    labels: list[tuple[str, str]]
    # Names with addresses.
    links: list[tuple[str, str]]
    attachments: list[Attachment]


def annotations(result: Result, sent: Input, placed: Sequence[Gap | Fault]) -> Annotations:
    """What Allure is told of one result. A failure is filed under the section of its gaps, or of its faults."""
    vector = sent.vector
    causes = [each.section for each in placed if each.severity == "error" and result.status == "failed"]
    section = vector.section if vector.section in causes or not causes else causes[0]
    heading = f"§{section} {section_title(result.draft, section)}".strip()
    rule = next((fault.rule for fault in result.faults if fault.rule and fault.section == section), None)
    labels = {
        "epic": result.draft,
        "feature": heading,
        "story": rule or (section == vector.section and vector.rule) or "no single rule",
        "parentSuite": result.implementation,
        "suite": result.draft,
        "subSuite": result.operation,
        "severity": _SEVERITIES[vector.severity],
    }
    link = section_link(result.draft, section)
    attachments = [_document("input", sent.data)] if result.outcome and not (sent.digest or vector.recipe) else []
    if result.output is not None:
        attachments.append(_document("output", result.output))
    if diff := [each for fault in result.faults if fault.difference for each in diff_lines(fault.difference)]:
        attachments.append(Attachment("diff", "\n".join(diff).encode(), "text/plain", "txt"))
    return Annotations(
        [(name, line(value)) for name, value in labels.items()],
        [(f"{result.draft} §{section}", link)] if link else [],
        attachments,
    )


def _document(name: str, data: bytes) -> Attachment:
    """Attach it as plain text, because Allure would parse JSON and so hide a repeated name or round a number."""
    try:
        data.decode()
    except UnicodeDecodeError:
        return Attachment(name, data, "application/octet-stream", "bin")
    return Attachment(name, data, "text/plain", "txt")


def render(views: Sequence[View], outcome: GateResult | None = None) -> dict[str, bytes]:
    """The files of a results folder. Each is named by a digest, never by text from a log."""
    files: dict[str, bytes] = {}
    for view in views:
        name, gate = lasting_name(view, views), outcome.of(view) if outcome else None
        if gate:
            filed = Annotations([("parentSuite", line(view.claims.name)), ("suite", "baseline")], [], [])
            files |= _files(view, (name, "baseline", "claims and verdict"), case_of_gate(gate), filed, {})
        for result in view.results:
            sent = view.run.input_of(result)
            filed = annotations(result, sent, view.gaps_of(result))
            parameters = {"implementation": name, "operation": result.operation, "about": sent.vector.summary}
            place = (name, result.draft, result.operation, result.vector)
            files |= _files(view, place, case_of(view, result, gate), filed, parameters)
    return files


def _files(
    view: View, place: tuple[str, ...], case: Case, filed: Annotations, parameters: dict[str, str]
) -> dict[str, bytes]:
    labels, links, attachments = filed
    started = _milliseconds(view.run.header.started)
    record = {
        "historyId": _digest(json.dumps(place).encode()),
        "name": line(place[-1]),
        "fullName": line(f"{'.'.join(place[:-1])}#{place[-1]}"),
        "status": case.status,
        "statusDetails": {"message": case.message or None, "trace": case.details or None, "known": case.is_known},
        "stage": "finished",
        "start": started,
        "stop": started,
        "labels": [{"name": label, "value": value} for label, value in labels],
        "links": [{"type": "link", "name": text, "url": url} for text, url in links],
        "parameters": [{"name": key, "value": line(value)} for key, value in parameters.items()],
        "attachments": [{"name": each.name, "source": each.source, "type": each.media_type} for each in attachments],
    }
    identity = str(uuid.UUID(_digest(json.dumps(record).encode())))
    files = {each.source: each.body for each in attachments}
    return files | {f"{identity}-result.json": json.dumps({"uuid": identity, **record}).encode()}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def _milliseconds(started: str) -> int | None:
    try:
        return int(datetime.fromisoformat(started).timestamp() * 1000)
    except (ValueError, OverflowError):
        return None
