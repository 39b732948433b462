"""Validating, loading and saving."""

import json
from datetime import UTC, datetime

import conformance
from conformance.drafts.change_files import parse_changes
from conformance.drafts.proposals import propose
from conformance.util.streams import inflated

# The findings that only say that a form was not opened. It can still be stored and passed on.
_UNOPENED = ("jwe.sealed", "jws.x5u.unresolved")


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def refuse_unless_valid(report: conformance.Report) -> None:
    if not report.valid:
        reasons = report.errors or report.findings
        raise ValueError("; ".join(f"{finding.pointer}: {finding.message}" for finding in reasons))


def validate(document: bytes, draft: str | None = None, changes: str = "") -> None:
    if changes:
        draft = propose(parse_changes(changes.encode(), "changes")).name
    report = conformance.validate(document, draft=draft, advice=False)
    if report.errors or not any(finding.rule in _UNOPENED for finding in report.findings):
        refuse_unless_valid(report)


def roundtrip(document: bytes, draft: str | None = None, changes: str = "") -> bytes:
    validate(document, draft, changes)
    return json.dumps(json.loads(inflated(document))).encode()
