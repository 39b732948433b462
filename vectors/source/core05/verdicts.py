"""What core-05 says of a core-04 vector, where the two drafts differ."""

from fnmatch import fnmatchcase
from typing import TypeVar

from msgspec.structs import replace

from conformance.drafts.draft import renumber
from conformance.drafts.model import Severity
from conformance.drafts.revisions.core05.outline import SECTIONS
from conformance.extensions.discovery import get_draft
from conformance.vectors.manifest import Expectation, ExpectedFinding
from vectors.source.case import Case

_T = TypeVar("_T")

_OLD_RULES, _RULES = get_draft("core-04").rules, get_draft("core-05").rules
_RENAMED_RULES = {
    "vcon.redacted.type": "vcon.redacted_from.type",
    "vcon.amended.type": "vcon.amended_from.type",
    "attachment.dialog.required": "attachment.scope.required",
}
# What these rules objected to is now allowed, or left open.
_LIFTED: dict[str, Expectation] = {
    "date.zero-fraction": "either",
    "jwe.enc.placement": "accept",
    "jwe.alg.placement": "accept",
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
    "amended.lost.element": ExpectedFinding("amended.data.lost", "warning", "/sessions/0/dialog/1"),
    "jws.payload.dangling-index": _SEVERAL_SENDERS,
}
_EXPECTATIONS: dict[str, Expectation] = {
    # The prose and the grammars differ on these.
    "vcon.vcon.absent": "either",
    "vcon.extensions.without-version": "either",
    "*.encoding.absent": "either",
    "*.mediatype.charset": "either",
    "attachment.empty": "contested",
    "analysis.empty": "contested",
    # An empty list can be taken for a missing one.
    "analysis.*.array.empty": "either",
    # Readers can take equal repeats from writers of 0.4.0, and without a key nothing shows who wrote these.
    "jwe.*.repeated": "contested",
    "jwe.header.as-in-draft": "contested",
}
_SECTIONS = {"redacted.placeholder.*": "5", "redacted.pair.*-placeholder": "5", "redact.first-*": "5"}


def rejudge(case: Case) -> bool:
    """Set the findings, expectation and section. False for a vector about a rule that core-05 lacks."""
    before = case.findings
    kept = [_weighed(finding) for finding in before if finding.rule not in _LIFTED]
    if any(finding.rule not in _RULES for finding in kept):
        return False
    case.findings = (*_matching(case, _PRIMARY), *kept, *_matching(case, _FURTHER), *_unstated_inputs(case))
    case.section = case.section and renumber(case.section, SECTIONS)
    if before and not case.findings:
        case.expect, case.section = _LIFTED[before[0].rule], renumber(_OLD_RULES[before[0].rule].section, SECTIONS)
    elif case.expect not in ("refuse", "contested") and _worst(case.findings) != _worst(before):
        case.expect = "reject" if _worst(case.findings) == "error" else "either"
        case.section, case.pointer = None, case.findings[0].pointer
        if case.expect == "reject" and "unsigned" not in case.fields.get("forms", ("unsigned",)):
            # The signature or tag is good, so only a validator has to object.
            case.using(operations=("validate",))
    if any(finding.rule == "hash.empty" for finding in case.findings):
        # A writer can drop an empty array, which would leave a URL without a hash.
        case.using(operations=("validate",))
    case.expect = next(iter(_matching(case, _EXPECTATIONS)), case.expect)
    case.section = next(iter(_matching(case, _SECTIONS)), case.section)
    case.summary = case.summary.replace("the draft's example has", "the examples of earlier drafts have")
    # A control has to be clearly valid.
    while case.expect != "either" and case.twin and case.twin.expect != "accept" and case.twin.twin:
        case.twin = case.twin.twin
    return True


def _matching(case: Case, table: dict[str, _T]) -> list[_T]:
    return [value for pattern, value in table.items() if fnmatchcase(case.id, pattern)]


def _weighed(finding: ExpectedFinding) -> ExpectedFinding:
    rule = _RENAMED_RULES.get(finding.rule, finding.rule)
    # Neither redaction nor a vCon without dialogs excuses an index any longer.
    is_index = rule.endswith(".range") or rule == "attachment.scope.required"
    if rule in _RULES and (is_index or _RULES[rule].severity != _OLD_RULES[finding.rule].severity):
        return replace(finding, rule=rule, severity=_RULES[rule].severity)
    return replace(finding, rule=rule)


def _worst(findings: tuple[ExpectedFinding, ...]) -> Severity | None:
    order: tuple[Severity, ...] = ("error", "warning", "note")
    return next((severity for severity in order if any(each.severity == severity for each in findings)), None)


def _unstated_inputs(case: Case) -> list[ExpectedFinding]:
    analyses = case.document.get("analysis") if isinstance(case.document, dict) else None
    return [
        ExpectedFinding("analysis.input.recommended", "warning", f"/analysis/{index}/dialog")
        for index, analysis in enumerate(analyses if isinstance(analyses, list) else ())
        if isinstance(analysis, dict)
        and not analysis.keys() & {"dialog", "attachment"}
        and (analysis or "redacted_from" not in case.document)
    ]
