"""The validator's reports, for reading in a terminal."""

from collections import Counter
from collections.abc import Iterator

from conformance.documents.findings import Report
from conformance.documents.forms.model import Signature
from conformance.drafts.model import SEVERITIES
from conformance.extensions.discovery import get_draft
from conformance.reports.style import Cell, Style
from conformance.util.text import counted

_UNKNOWN_SIGNER = "an unknown signer"
_VERDICTS = {True: ("valid", "good"), False: ("invalid", "error"), None: ("no verdict", "warning")}


def render_report(report: Report, style: Style) -> str:
    lines = [f"{style(report.source, 'bold')}: {style(*_VERDICTS[report.valid])}\n"]
    lines += (f"  {_signature(signature, style)}\n" for signature in report.signatures)
    for finding in report.findings:
        label = style("waived ", "dim") if finding.waived else style(f"{finding.severity:7}", finding.severity)
        draft = "" if finding.draft == report.draft else f"{finding.draft} "
        rule = get_draft(finding.draft).rules.get(finding.rule)
        doubt = ", contested" if rule and rule.contested else ""
        source = style(f"[{finding.rule}, {draft}§{finding.section}{doubt}]", "dim")
        place = (finding.pointer or "(document)") + (f" in {finding.within}" if finding.within else "")
        lines.append(f"  {label} {style(place)}: {style(finding.message)} {source}\n")
    if report.resembles:
        lines.append(f"  Its parameter names are those of {report.resembles}, whatever its label says.\n")
    if report.valid_under:
        lines.append(f"  It is valid under {', '.join(report.valid_under)}; the migrate command upgrades it.\n")
    return "".join(lines)


def _signature(signature: Signature, style: Style) -> str:
    state = {True: "verifies", False: "does not verify", None: "was not checked"}[signature.verified]
    trust = {
        True: style("trusted", "good"),
        False: style(f"NOT trusted: {signature.distrust}", "error"),
        None: style("trust not checked", "dim"),
    }[signature.trusted]
    return f"{style(f'signature of {signature.signer or _UNKNOWN_SIGNER} {state}')}; {trust}"


class Tally:
    """Counts over many reports, in memory that does not grow with their number."""

    def __init__(self) -> None:
        self.verdicts: Counter[bool | None] = Counter()
        self.count = 0
        self.unreadable = 0
        # By severity, rule, section and whether it was waived.
        self.findings: Counter[tuple[str, str, str, bool]] = Counter()
        self.documents: Counter[tuple[str, str, str, bool]] = Counter()

    def add(self, report: Report) -> None:
        self.count += 1
        if report.error:
            self.unreadable += 1
            return
        self.verdicts[report.valid] += 1
        if report.findings:
            keys = [(finding.severity, finding.rule, finding.section, finding.waived) for finding in report.findings]
            self.findings.update(keys)
            self.documents.update(set(keys))

    def merge(self, other: "Tally") -> None:
        self.count += other.count
        self.unreadable += other.unreadable
        self.verdicts.update(other.verdicts)
        self.findings.update(other.findings)
        self.documents.update(other.documents)

    def by_rule(self, style: Style) -> Iterator[str]:
        rows: list[list[str | Cell]] = [["severity", "rule", "section", "findings", "documents"]]
        for key in sorted(self.findings, key=lambda key: (key[3], SEVERITIES.index(key[0]), -self.findings[key], key)):
            severity, rule, section, waived = key
            label = ("waived", "dim") if waived else (severity, severity)
            rows.append([label, rule, section, f"{self.findings[key]:,}", f"{self.documents[key]:,}"])
        return style.table("<<<>>", rows)

    def total(self) -> str:
        parts = [f"{self.verdicts[True]:,} valid", f"{self.verdicts[False]:,} invalid"]
        if self.verdicts[None]:
            parts.append(f"{self.verdicts[None]:,} without a verdict")
        if waived := sum(count for key, count in self.findings.items() if key[3]):
            parts.append(f"{counted(waived, 'finding')} waived")
        unread = f"; {counted(self.unreadable, 'input')} could not be read" if self.unreadable else ""
        return f"{counted(self.verdicts.total(), 'document')}: {', '.join(parts)}{unread}"
