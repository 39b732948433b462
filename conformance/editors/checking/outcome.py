"""The outcome of `spec check`: what is new among its findings, as JSON and as SARIF."""

from collections import Counter

from msgspec import Struct

from conformance.drafts.draft import Draft
from conformance.editors.checking.check import DraftCheck, GrammarRow, Sources, check_draft
from conformance.editors.checking.examples import ExampleRow
from conformance.editors.checking.findings import KINDS, DraftFinding, PlacedFinding, fold
from conformance.editors.checking.known import EarlierCheck, Sifted, key_of
from conformance.editors.reading.commits import checked_out
from conformance.reports.ci.positions import Region
from conformance.reports.ci.sarif import Alert, AlertRule, render_sarif, uri_of
from conformance.util.errors import SetupError

FORMAT, VERSION = "vcon-conformance-spec-check", 1


class DraftOutcome(Struct, frozen=True):
    format: str
    version: int
    source: str
    draft: str
    # Whether the text is an extension that we do not know, which only `draft` has judged.
    is_foreign: bool
    parameter_lines: int
    grammars: list[GrammarRow]
    examples: list[ExampleRow]
    # Worst first. With a baseline or an earlier commit, only the new ones.
    findings: list[DraftFinding]
    # The baseline or the commit, what it has too, and how many of its errors and warnings are gone.
    compared_with: str
    known: list[DraftFinding]
    # None if less was checked than there.
    fixed: int | None

    @property
    def fails(self) -> bool:
        """Where the known findings are set aside, a new warning fails too, unless it is on our reading of the text."""
        is_gate = bool(self.compared_with)
        return any(
            each.severity == "error" or (is_gate and each.severity == "warning" and not each.kind.startswith("text."))
            for each in self.findings
        )


def outcome_of(check: DraftCheck, sifted: Sifted, compared_with: str) -> DraftOutcome:
    new, known = ([each.finding for each in fold(found)] for found in (sifted.new, sifted.known))
    about = str(check.source), check.draft.name, check.is_foreign, check.parameter_lines, check.grammars, check.examples
    return DraftOutcome(FORMAT, VERSION, *about, new, compared_with, known, sifted.fixed)


def found_at(commit: str, sources: Sources, chosen: Draft | None) -> EarlierCheck | str:
    """What the same check finds in the files as they were at a commit, or else why it finds nothing."""
    with checked_out(commit, sources.draft.parent) as checkout:
        if (draft := checkout.then(sources.draft)) is None:
            return f"{sources.draft} is not in {commit}"
        try:
            check = check_draft(Sources(draft, *map(checkout.then, sources[1:])), chosen)
        except SetupError as error:
            return f"{commit} cannot be checked: {checkout.told(error)}"
    return EarlierCheck(Counter(map(key_of, check.found)), check.reach)


def as_sarif(sifted: Sifted) -> str:
    """An alert for each line that has a finding. Those that are known already are waived."""
    alerts = [
        _alert(each, is_known)
        for is_known, found in enumerate((sifted.new, sifted.known))
        for each in fold(found, apart=lambda each: each.finding.position)
    ]
    severities = {alert.rule: alert.severity for alert in reversed(alerts)}
    help = "The section on `spec check` in docs/spec.md of vcon-conformance explains each kind of finding."
    return render_sarif(
        alerts, (AlertRule(kind, severities[kind], KINDS[kind], KINDS[kind], help) for kind in sorted(severities))
    )


def _alert(each: PlacedFinding, is_known: int) -> Alert:
    finding = each.finding
    source = f"{finding.draft} §{finding.section}".strip() if finding.section and not finding.names else ""
    details = ", ".join(
        filter(None, (finding.pointer * (not finding.names), finding.rule * (not finding.names), source))
    )
    return Alert(
        finding.kind,
        finding.severity,
        f"{finding.text} ({details})" if details else finding.text,
        uri_of(finding.file),
        Region(finding.line, 1, finding.line, 1),
        f"{each.cause} {each.subject}".strip(),
        bool(is_known),
    )
