"""Validating one document."""

from collections.abc import Iterable
from fnmatch import filter as matching

from conformance.errors import SetupError
from conformance.requirements import DEFAULT_DRAFT, get_draft
from conformance.requirements.draft import Draft
from conformance.text import did_you_mean, quote
from conformance.validator.compiler import compile_checks
from conformance.validator.findings import Form, Report
from conformance.validator.inspection import Inspection
from conformance.validator.parsing import NotJson, Problem, parse
from conformance.validator.relations.top_level import names_in

_UNSUPPORTED = "vcon.critical.unsupported"


class Validator:
    """Validates any number of documents with the same options."""

    def __init__(self, draft: str | Draft | None = None, waive: Iterable[str] = ()) -> None:
        self.draft = draft if isinstance(draft, Draft) else get_draft(draft or DEFAULT_DRAFT)
        self.waived = frozenset(rule for pattern in waive for rule in matching_rules(self.draft, pattern))
        self._check = compile_checks(self.draft)

    def validate(self, data: bytes, source: str = "") -> Report:
        """Raises LimitError for input past a stated limit."""
        try:
            value, problems = parse(data)
        except NotJson as error:
            return self.unreadable(error.rule, str(error), source)
        return self.validate_value(value, source, problems)

    def validate_value(self, value: object, source: str = "", problems: Iterable[Problem] = ()) -> Report:
        """Validate what a JSON parser returned."""
        if type(value) is not dict:
            found = "an array" if type(value) is list else "a string" if type(value) is str else quote(value)
            return self.unreadable("json.object", f"a vCon is a JSON object, and this is {found}", source)
        doc = Inspection(self.draft, value)
        for rule, message in problems:
            doc.report(rule, "", message)
        self._check(doc, "", value)
        if "critical" in value and not self._supports_critical(doc):
            return Report(source, self.draft.name, "unsigned", None, doc.findings)
        return self._conclude(doc, source, "unsigned")

    def unreadable(self, rule: str, message: str, source: str) -> Report:
        doc = Inspection(self.draft, {})
        doc.report(rule, "", message)
        report = self._conclude(doc, source, None)
        # Waiving the fault does not make the rest readable.
        report.valid = report.valid and None
        return report

    def _supports_critical(self, doc: Inspection) -> bool:
        """If not, only the findings about `critical` are kept, since the extension may redefine any other rule."""
        before = len(doc.findings)
        for index, name in names_in(doc.root, "critical").items():
            message = f"the critical extension {quote(name)} is not supported, so no verdict is possible"
            doc.report(_UNSUPPORTED, f"/critical/{index}", message)
        if len(doc.findings) == before or _UNSUPPORTED in self.waived:
            return True
        doc.findings = [finding for finding in doc.findings if finding.rule.startswith("vcon.critical.")]
        return False

    def _conclude(self, doc: Inspection, source: str, form: Form | None) -> Report:
        valid = True
        for finding in doc.findings:
            if finding.rule in self.waived:
                finding.waived = True
            elif finding.severity == "error":
                valid = False
        return Report(source, self.draft.name, form, valid, doc.findings)


def matching_rules(draft: Draft, pattern: str) -> list[str]:
    """The ids of the rules that a name or a pattern such as `party.*` stands for."""
    rules = matching(draft.rules, pattern.lower())
    if not rules:
        raise SetupError(f"{draft.name} has no rule {quote(pattern)}{did_you_mean(pattern, draft.rules)}")
    return rules
