"""The state of checking one document."""

import sys
from collections.abc import Callable
from typing import Any

from conformance.documents.findings import Finding, worded
from conformance.documents.markers import listed_references, markers_in
from conformance.drafts.draft import Draft
from conformance.drafts.model import SEVERITIES, Circumstance, JsonObject, Rule, Severity

_MILDNESS = {severity: rank for rank, severity in enumerate(SEVERITIES)}


class Inspection:
    """The checking of one vCon. A check reads the whole document as `root`, and calls `report` for each finding."""

    __slots__ = ("draft", "findings", "memo", "only_errors", "root", "sizes")

    def __init__(self, draft: Draft, root: JsonObject, only_errors: bool = False) -> None:
        self.draft = draft
        # Whether a check may skip a finding that is no error.
        self.only_errors = only_errors
        self.root = root
        self.findings: list[Finding] = []
        # Results that checks keep, so as not to repeat their work for each element.
        self.memo: dict[object, Any] = {}
        self.sizes: dict[str, int] = {}
        for array in draft.indexed_arrays:
            elements = root.get(array)
            # Let any index into an array of the wrong type, which has its own finding.
            self.sizes[array] = 0 if elements is None else len(elements) if type(elements) is list else sys.maxsize

    def report(self, rule_id: str, pointer: str, message: str, noticed: Circumstance | None = None) -> None:
        """Add a finding, if this draft has the rule. `noticed` is a circumstance that only the check can see."""
        if rule := self.draft.rules.get(rule_id):
            severity = rule.severity
            if rule.excuses:
                severity = (not noticed and self.memo.get(rule_id)) or self.severity_of(rule_id, noticed) or severity
            if severity != "error" and "must" in message:
                message = worded(message, severity)
            self.findings.append(Finding(rule_id, severity, self.draft.name, rule.section, pointer, message))

    def severity_of(self, rule_id: str, noticed: Circumstance | None) -> Severity | None:
        """The severity that a finding would have here, which is kept. None if this draft lacks the rule."""
        key = (rule_id, noticed) if noticed else rule_id
        known: Severity | None = self.memo.get(key)
        if known is None and (rule := self.draft.rules.get(rule_id)):
            known = self.memo[key] = self.severity(rule, noticed)
        return known

    def severity(self, rule: Rule, noticed: Circumstance | None) -> Severity:
        """The rule's severity, lowered by each of its excuses that holds. Nothing else adjusts a severity."""
        severity = rule.severity
        for excuse in rule.excuses:
            test = _OF_DOCUMENTS.get(excuse.when)
            if (test(self) if test else excuse.when is noticed) and _MILDNESS[excuse.severity] > _MILDNESS[severity]:
                severity = excuse.severity
        return severity

    @property
    def redacted(self) -> bool:
        return bool(self.root.get(self.draft.references["redacted"]))

    @property
    def declared(self) -> Any:
        """The document's `extensions`, in a revision that has them."""
        return self.root.get("extensions") if "extensions" in self.draft.root.parameters else None

    def is_masked(self, text: str) -> bool:
        """Whether a string holds the marker of a listed redaction, which no syntax can be asked of."""
        if "redacted_strings" not in self.root or "redacted_strings" not in self.draft.root.parameters:
            return False
        if "references" not in self.memo:
            self.memo["references"] = listed_references(self.root)
        return not self.memo["references"].isdisjoint(markers_in(text))

    def element(self, array: str, index: object) -> JsonObject:
        """The object at `index` of a top-level array, or `{}` if there is none."""
        elements = self.root.get(array)
        if type(elements) is list and type(index) is int and 0 <= index < len(elements):
            element = elements[index]
            if type(element) is dict:
                return element
        return {}


def _token_is_unlisted(doc: Inspection) -> bool:
    if "unlisted" not in doc.memo:
        token = doc.draft.extension and doc.draft.extension.token
        doc.memo["unlisted"] = token and not (type(doc.declared) is list and token in doc.declared)
    return bool(doc.memo["unlisted"])


# The tests for the circumstances of a whole document.
_OF_DOCUMENTS: dict[Circumstance, Callable[[Inspection], object]] = {
    Circumstance.REDACTED: lambda doc: doc.redacted,
    Circumstance.AMENDED: lambda doc: doc.root.get(doc.draft.references["amended"]),
    Circumstance.ANY_EXTENSION: lambda doc: doc.declared,
    Circumstance.TOKEN_UNLISTED: _token_is_unlisted,
}
