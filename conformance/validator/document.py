"""Validating one document in any form."""

from collections.abc import Iterable
from copy import copy
from fnmatch import filter as matching
from functools import lru_cache
from typing import TYPE_CHECKING

from conformance.documents.findings import Finding, Report, worded
from conformance.documents.forms.layers import open_layers
from conformance.documents.forms.model import Form, Keyring, Opened, RawFinding, Signature
from conformance.documents.inspection import Inspection
from conformance.documents.recognition import why_not_a_vcon
from conformance.drafts import DEFAULT_DRAFT, draft_for_label, later_drafts
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.drafts.registry import description
from conformance.extensions.discovery import extension_drafts, get_draft, supported_tokens
from conformance.util.collecting import collecting_seldom
from conformance.util.errors import SetupError
from conformance.util.parsing import parse_plain
from conformance.util.streams import check_size
from conformance.util.text import did_you_mean, quote
from conformance.validator.compiler import compile_checks
from conformance.validator.extensions import check_extensions
from conformance.validator.external import ContentSource, check_content, first_at_hand
from conformance.validator.relations.top_level import names_in
from conformance.validator.revisions import compare_revisions, later_revisions_shown_by
from conformance.validator.wrappers import why_a_wrapper

if TYPE_CHECKING:
    from conformance.validator.pairs import Prior

_NOT_A_VCON = "form.unknown"
# From about this size on, the garbage collector would go through a parsed document again and again.
_LARGE_BYTES = 1 << 16


class Validator:
    """Validates any number of documents with the same options."""

    def __init__(
        self,
        draft: str | Draft | None = None,
        waive: Iterable[str] = (),
        keyring: Keyring | None = None,
        prior: bytes | None = None,
        content: ContentSource | None = None,
        advises: bool = True,
        only_errors: bool = False,
    ) -> None:
        """Without `advises` the findings are the same, but have no advice, and other revisions are not tried.

        With `only_errors`, milder findings can be missing, which is quicker.
        """
        self._advises, self._only_errors = advises, only_errors
        chosen = draft if isinstance(draft, Draft) else get_draft(draft or DEFAULT_DRAFT)
        self.draft = chosen.core
        # A draft that is given as an object takes the place of the registered one of its name.
        self._override = chosen if chosen.extension else None
        self._goes_by_label = draft is None
        self._waived = rules_matching(waive, self.draft)
        self._keyring = keyring or Keyring()
        self._prior: Prior | None = None
        if prior is not None:
            # Imported here because few runs have a prior version, and it would slow every start.
            from conformance.validator.pairs import read_prior

            self._prior = read_prior(prior, self._keyring)
        self._content = content

    def validate(self, data: bytes, source: str = "", parsed: JsonObject | None = None) -> Report:
        """The report on one document, whose value may be at hand. Raises LimitError for input past a stated limit."""
        if len(data) < _LARGE_BYTES:
            return self._validate(data, source, parsed)
        check_size(len(data))
        with collecting_seldom():
            return self._validate(data, source, parsed)

    def _validate(self, data: bytes, source: str, parsed: JsonObject | None) -> Report:
        value = parsed or parse_plain(data)
        # Skip opening layers for plain JSON with a vCon's name and no mark of another form, as nearly all are.
        is_named = type(value) is dict and ("uuid" in value or "vcon" in value)
        if is_named and "payload" not in value and "ciphertext" not in value:
            doc = self._inspect(value)
            report = self._conclude(source, doc.draft, "unsigned", doc.findings)
        else:
            opened = self.open(data)
            report, value = self.judge(opened, source), opened.document
            if any(finding.within != opened.within for finding in report.errors):
                return report
        if not self._advises or value is None:
            return report
        if report.draft != self.draft.name and "vcon" not in value:
            report.resembles = report.draft
        elif report.findings and report.findings[-1].rule != _NOT_A_VCON:
            compare_revisions(report, self._draft_for(value).revision, value)
        return report

    def with_content(self, source: ContentSource) -> "Validator":
        """A validator that looks for content in `source` first."""
        other = copy(self)
        other._content = first_at_hand(source, self._content)
        return other

    def open(self, data: bytes) -> Opened:
        return open_layers(data, self._keyring)

    def judge(self, opened: Opened, source: str = "") -> Report:
        doc = self._inspect(opened.document) if opened.document is not None else Inspection(self.draft, {})
        for finding in doc.findings:
            finding.within = opened.within
        findings = [_finding(doc.draft, raw) for raw in dict.fromkeys(opened.findings) if raw.rule in doc.draft.rules]
        findings += doc.findings
        for finding in findings:
            # Replace a message about decrypted data by the rule's text, since a message can quote the document.
            if "/ciphertext" in finding.within:
                text = get_draft(finding.draft).rules[finding.rule].text
                finding.message, finding.fix = worded(text, finding.severity), None
        form = opened.forms[0] if opened.forms else None
        report = self._conclude(source, doc.draft, form, findings, tuple(opened.signatures))
        if opened.document is None:
            # Withhold the verdict on an unreadable document, even if the finding that says so is waived.
            report.valid = report.valid and None
        return report

    def _draft_for(self, document: JsonObject) -> Draft:
        if self._goes_by_label and (label := document.get("vcon", self.draft.syntax)) != self.draft.syntax:
            return draft_for_label(label)
        return self.draft

    def _inspect(self, document: JsonObject) -> Inspection:
        draft = self.draft if document.get("vcon") == self.draft.syntax else self._draft_for(document)
        doc = self._check(draft, document, self._prior, self._content)
        if not doc.findings:
            return doc
        if (reason := why_a_wrapper(document) or why_not_a_vcon(document)) and _count_errors(doc):
            doc.findings.clear()
            doc.report(_NOT_A_VCON, "", f"This is not a vCon: {reason}")
            return doc
        if "vcon" not in document and self._goes_by_label and (later := later_revisions_shown_by(document)):
            # Judge by a later revision whose names the document uses, unless that finds more errors.
            draft = min((*map(description, later), draft), key=lambda each: _count_errors(self._check(each, document)))
            doc = doc if draft is doc.draft else self._check(draft, document, self._prior, self._content)
        if doc.findings and self._advises:
            # Imported here because a document without findings needs no advice.
            from conformance.validator.advising import Adviser

            Adviser(doc, lambda changed: self._check(draft, changed).findings).advise()
        return doc

    def _check(
        self, draft: Draft, document: JsonObject, prior: "Prior | None" = None, content: ContentSource | None = None
    ) -> Inspection:
        if draft.former:
            # Imported here because only a small revision needs them.
            from conformance.documents.renaming import in_former_terms
            from conformance.validator.former import with_real_findings

            prior = prior and prior._replace(document=in_former_terms(draft, prior.document))
            known = self._check(draft.former.draft, in_former_terms(draft, document), prior, content)
            return with_real_findings(draft, document, known.findings)
        doc = Inspection(draft, document, self._only_errors)
        compile_checks(draft)(doc, "", document)
        if draft.critical in document and not self._supports_critical(doc):
            return doc
        # Look for extensions only where there can be any: declared, in an attachment, or found unknown by core.
        if doc.findings or "extensions" in document or "attachments" in document:
            check_extensions(doc, self._override)
        if prior:
            from conformance.validator.pairs import check_pair

            check_pair(doc, prior)
        if content:
            check_content(doc, content)
        return doc

    def _supports_critical(self, doc: Inspection) -> bool:
        """Whether each critical extension is supported.

        If not, only the findings about `critical` are kept, since that extension may redefine any other rule.
        """
        critical, before = doc.draft.critical, len(doc.findings)
        rule = f"vcon.{critical}.unsupported"
        for index, name in names_in(doc.root, critical).items():
            if name not in supported_tokens(doc.draft):
                message = f"the critical extension {quote(name)} is not supported, so no verdict is possible"
                doc.report(rule, f"/{critical}/{index}", message)
        if len(doc.findings) == before or rule in self._waived:
            return True
        doc.findings = [finding for finding in doc.findings if finding.rule.startswith(f"vcon.{critical}.")]
        return False

    def _conclude(
        self,
        source: str,
        draft: Draft,
        form: Form | None,
        findings: list[Finding],
        signatures: tuple[Signature, ...] = (),
    ) -> Report:
        valid: bool | None = True
        for finding in findings:
            if finding.rule in self._waived:
                finding.waived = True
                # Waiving cannot make a vCon of something else.
                valid = valid and None if finding.rule == _NOT_A_VCON else valid
            elif finding.rule in draft.withholding_rules:
                valid = valid and None
            elif finding.severity == "error":
                valid = False
                # Nothing later can change that, so go on only to mark what is waived.
                if not self._waived:
                    break
        return Report(source, draft.name, form, valid, findings, None, signatures)


def _count_errors(doc: Inspection) -> int:
    return sum(finding.severity == "error" for finding in doc.findings)


def _finding(draft: Draft, raw: RawFinding) -> Finding:
    rule = draft.rules[raw.rule]
    message = worded(raw.message, rule.severity)
    return Finding(rule.id, rule.severity, draft.name, rule.section, raw.pointer, message, within=raw.within)


def rules_matching(patterns: Iterable[str], chosen: str | Draft | None) -> frozenset[str]:
    """The rules that the patterns stand for, among all that a document can be judged by."""
    if not patterns:
        return frozenset()
    draft = chosen if isinstance(chosen, Draft) else get_draft(chosen or DEFAULT_DRAFT).core
    drafts = (draft, *later_drafts(), *extension_drafts())
    return _rules_among(tuple(patterns), drafts)


# A run makes a validator for each answer, with the same few waivers.
@lru_cache(maxsize=32)
def _rules_among(patterns: tuple[str, ...], drafts: tuple[Draft, ...]) -> frozenset[str]:
    return frozenset(rule for pattern in patterns for rule in matching_rules(pattern, *drafts))


def matching_rules(pattern: str, *drafts: Draft) -> list[str]:
    """The ids of the rules that a name or a pattern such as `party.*` stands for."""
    known = {rule: None for draft in drafts for rule in draft.rules}
    rules = matching(known, pattern.lower())
    if not rules:
        raise SetupError(f"{drafts[0].name} has no rule {quote(pattern)}{did_you_mean(pattern, known)}")
    return rules
