"""What core-05 says of a core-04 vector, where the two drafts differ."""

from fnmatch import fnmatchcase
from typing import TypeVar

from msgspec.structs import replace

from conformance.drafts.model import RULED, Severity
from conformance.vectors.manifest import Expectation, ExpectedFinding
from vectors.source.case import EXPECTATIONS, Case
from vectors.source.sections import renumber_for_core05

_T = TypeVar("_T")

_RENAMED_RULES = {
    "vcon.redacted.type": "vcon.redacted_from.type",
    "vcon.amended.type": "vcon.amended_from.type",
    "attachment.dialog.required": "attachment.scope.required",
}
# The severities that core-05 gives otherwise than core-04, by patterns for the ids of rules.
_SEVERITIES: dict[str, Severity] = {
    # 4.1.3: each name in `critical` MUST be in `extensions` too.
    "vcon.critical.undeclared": "error",
    # 4.6.4: an attachment MUST name a dialog or a session, and a vCon without dialogs can have a session.
    "attachment.scope.required": "error",
    # 5: a redactor that removes an element MUST revise the indices.
    "*.range": "error",
    # 6.2.2 and 6.3: a name MUST NOT be in more than one header.
    "jws.header.repeated": "error",
    "jwe.header.repeated": "error",
    # The text and the grammars differ on these.
    "session_id.uuid.syntax": RULED,
    "amended.uuid.required": RULED,
}
# What these rules objected to is now allowed, or left open, in this section.
_LIFTED: dict[str, tuple[Expectation, str]] = {
    "date.zero-fraction": ("either", "2.2"),
    "jws.alg.placement": ("accept", "6.2.2"),
    "jwe.enc.placement": ("accept", "6.3.1"),
    "jwe.alg.placement": ("accept", "6.3.3"),
}
_ALG_UNPROTECTED = ExpectedFinding("jws.alg.unprotected", "warning", "/signatures/0/header/alg")
_SEVERAL_SENDERS = ExpectedFinding("dialog.parties.single", "warning", "/dialog/0/parties")

# Findings that come first, and those that come last, by patterns for the ids of vectors.
_PRIMARY = {
    "jws.alg.unprotected": _ALG_UNPROTECTED,
    "jws.protected.empty": ExpectedFinding("jws.protected.empty", "error", "/signatures/0/protected"),
    "jwe.enc.with-recipient": ExpectedFinding("jwe.enc.shared", "error", "/unprotected/enc"),
    "redacted.pair.masked": ExpectedFinding("redacted.string.masked", "warning", "/attachments/0/body"),
}
_FURTHER = {
    "jws.protected.empty": _ALG_UNPROTECTED,
    "amended.lost.element": ExpectedFinding("amended.data.lost", RULED, "/sessions/0/dialog/1"),
    "jws.payload.dangling-index": _SEVERAL_SENDERS,
}
_EXPECTATIONS: dict[str, Expectation] = {
    # The prose and the grammars differ on these.
    "vcon.vcon.absent": "either",
    "vcon.extensions.without-version": "either",
    "*.mediatype.charset": "either",
    # An empty list can be taken for a missing one.
    "analysis.dialog.array.empty": "either",
    "analysis.attachment.array.empty": "either",
}
_SECTIONS = {"redacted.placeholder.*": "5", "redacted.pair.*-placeholder": "5", "redact.first-*": "5"}


def rejudge(case: Case) -> bool:
    """Set the findings, expectation and section. False for a vector about a rule that core-05 lacks."""
    before = case.findings
    # 6.2.1 asks for `protected` only where it is not empty.
    if any(finding.rule == "jws.protected.required" for finding in before):
        return False
    kept = [_weighed(finding) for finding in before if finding.rule not in _LIFTED]
    case.findings = (*_matching(case.id, _PRIMARY), *kept, *_matching(case.id, _FURTHER), *_unstated_inputs(case))
    renumber_for_core05(case)
    if before and not case.findings:
        case.expect, case.section = _LIFTED[before[0].rule]
    elif case.expect != "refuse" and (worst := _worst(case.findings)) != _worst(before):
        case.expect = EXPECTATIONS.get(worst, RULED)
        case.section, case.pointer = None, case.findings[0].pointer
        if case.expect == "reject":
            case.leave_to_validators_if_protected()
    elif before and before[0].rule in _LIFTED:
        case.pointer = case.findings[0].pointer
    case.expect = next(iter(_matching(case.id, _EXPECTATIONS)), case.expect)
    case.section = next(iter(_matching(case.id, _SECTIONS)), case.section)
    case.summary = case.summary.replace("the draft's example has", "the examples of earlier drafts have")
    # A control has to be clearly valid.
    while case.expect not in ("either", RULED) and case.twin and case.twin.expect != "accept" and case.twin.twin:
        case.twin = case.twin.twin
    return True


def _matching(id: str, table: dict[str, _T]) -> list[_T]:
    return [value for pattern, value in table.items() if fnmatchcase(id, pattern)]


def _weighed(finding: ExpectedFinding) -> ExpectedFinding:
    rule = _RENAMED_RULES.get(finding.rule, finding.rule)
    return replace(finding, rule=rule, severity=next(iter(_matching(rule, _SEVERITIES)), finding.severity))


def _worst(findings: tuple[ExpectedFinding, ...]) -> Severity:
    order: tuple[Severity, ...] = ("error", RULED, "warning")
    return next((severity for severity in order if any(each.severity == severity for each in findings)), "note")


def _unstated_inputs(case: Case) -> list[ExpectedFinding]:
    analyses = case.document.get("analysis") if isinstance(case.document, dict) else None
    return [
        ExpectedFinding("analysis.input.recommended", "warning", f"/analysis/{index}/dialog")
        for index, analysis in enumerate(analyses if isinstance(analyses, list) else ())
        if isinstance(analysis, dict)
        and not analysis.keys() & {"dialog", "attachment"}
        and (analysis or "redacted_from" not in case.document)
    ]
