"""Validating one document in any form."""

from collections.abc import Iterable
from fnmatch import filter as matching

from conformance.documents.findings import Finding, Report
from conformance.documents.forms.layers import open_layers
from conformance.documents.forms.model import Form, Keyring, Opened, RawFinding, Signature
from conformance.documents.inspection import Inspection
from conformance.drafts import DEFAULT_DRAFT, draft_for_label, later_drafts
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.extensions.discovery import extension_drafts, get_draft, supported_tokens
from conformance.util.errors import SetupError
from conformance.util.parsing import parse_plain
from conformance.util.streams import check_size
from conformance.util.text import did_you_mean, quote
from conformance.validator.compiler import compile_checks
from conformance.validator.extensions import check_extensions
from conformance.validator.external import ContentSource, check_content
from conformance.validator.pairs import Prior, check_pair, read_prior
from conformance.validator.relations.top_level import names_in
from conformance.validator.revisions import compare_revisions


class Validator:
    """Validates any number of documents with the same options."""

    def __init__(
        self,
        draft: str | Draft | None = None,
        waive: Iterable[str] = (),
        keyring: Keyring | None = None,
        prior: bytes | None = None,
        content: ContentSource | None = None,
    ) -> None:
        chosen = draft if isinstance(draft, Draft) else get_draft(draft or DEFAULT_DRAFT)
        self.draft = chosen.core
        # A draft that is given as an object takes the place of the registered one of its name.
        self._override = chosen if chosen.extension else None
        self._goes_by_label = draft is None
        drafts = (self.draft, *later_drafts(), *extension_drafts()) if waive else ()
        self._waived = frozenset(rule for pattern in waive for rule in matching_rules(pattern, *drafts))
        self._keyring = keyring or Keyring()
        self._prior: Prior | None = None if prior is None else read_prior(prior, self._keyring)
        self._content = content

    def validate(self, data: bytes, source: str = "") -> Report:
        """The report on one document. Raises LimitError for input past a stated limit."""
        check_size(len(data))
        value = parse_plain(data)
        # Skip opening layers for plain JSON with a uuid and no mark of another form, which is nearly every document.
        if type(value) is dict and "uuid" in value and "payload" not in value and "ciphertext" not in value:
            doc = self._inspect(value)
            report = self._conclude(source, doc.draft, "unsigned", doc.findings)
        else:
            opened = self.open(data)
            report, value = self.judge(opened, source), opened.document
            if any(finding.within != opened.within for finding in report.errors):
                return report
        if report.findings and value is not None:
            compare_revisions(report, self._draft_for(value).revision, value)
        return report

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
                finding.message = get_draft(finding.draft).rules[finding.rule].text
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
        draft = self._draft_for(document)
        if not draft.former:
            return self._check(Inspection(draft, document), self._prior)
        # Imported here because only a small revision needs them.
        from conformance.documents.renaming import in_former_terms
        from conformance.validator.former import with_real_findings

        prior = self._prior and self._prior._replace(document=in_former_terms(draft, self._prior.document))
        known = self._check(Inspection(draft.former.draft, in_former_terms(draft, document)), prior)
        return with_real_findings(draft, document, known.findings)

    def _check(self, doc: Inspection, prior: Prior | None) -> Inspection:
        document = doc.root
        compile_checks(doc.draft)(doc, "", document)
        if doc.draft.critical in document and not self._supports_critical(doc):
            return doc
        # Look for extensions only where there can be any: declared, in an attachment, or found unknown by core.
        if doc.findings or "extensions" in document or "attachments" in document:
            check_extensions(doc, self._override)
        if prior:
            check_pair(doc, prior)
        if self._content:
            check_content(doc, self._content)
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
            elif finding.rule in draft.withholding_rules:
                valid = valid and None
            elif finding.severity == "error":
                valid = False
        return Report(source, draft.name, form, valid, findings, None, signatures)


def _finding(draft: Draft, raw: RawFinding) -> Finding:
    rule = draft.rules[raw.rule]
    return Finding(rule.id, rule.severity, draft.name, rule.section, raw.pointer, raw.message, within=raw.within)


def matching_rules(pattern: str, *drafts: Draft) -> list[str]:
    """The ids of the rules that a name or a pattern such as `party.*` stands for."""
    known = {rule: None for draft in drafts for rule in draft.rules}
    rules = matching(known, pattern.lower())
    if not rules:
        raise SetupError(f"{drafts[0].name} has no rule {quote(pattern)}{did_you_mean(pattern, known)}")
    return rules
