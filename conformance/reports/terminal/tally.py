"""Counting the validator's findings: by cause in one document, and by rule over many."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from operator import attrgetter

from msgspec import Struct

from conformance.documents.findings import Finding, Report

# Severity, rule, section and whether the findings were waived.
RuleKey = tuple[str, str, str, bool]
# With more documents than this to tell of, their findings are summed up by rule.
FEW_DOCUMENTS = 10
MOST_NAMED = 3
_MOST_CAUSES = 100

rule_key = attrgetter("severity", "rule", "section", "waived")


class SharedCause(Struct):
    """Findings that one change in a producer would clear, with the first of them."""

    first: Finding
    source: str
    count: int = 1


def by_cause(findings: Iterable[Finding], source: str) -> dict[object, SharedCause]:
    """Groups the findings that have one rule, one kind of place and one message, whatever value that quotes."""
    causes: dict[object, SharedCause] = {}
    for finding in findings:
        words = "" if _varies_with_the_value(finding.rule) else finding.message
        key = (
            finding.rule,
            finding.severity,
            finding.within,
            finding.pointer.encode().translate(None, b"0123456789"),
            words,
        )
        if cause := causes.get(key):
            cause.count += 1
        else:
            causes[key] = SharedCause(finding, source)
    return causes


@cache
def _varies_with_the_value(rule: str) -> bool:
    """Whether the rule's message can differ for each value. An unknown name or an unlisted value is a cause itself."""
    return not rule.startswith("parameter.") and not rule.endswith((".enum", ".required", ".recommended", ".reserved"))


class RuleReach(Struct, gc=False):
    """How many findings and documents have one `RuleKey`."""

    severity: str
    section: str
    waived: bool
    findings: int = 0
    documents: int = 0
    # The number of the last document that was counted.
    last: int = 0


class Tally:
    """Counts over many reports, in memory that does not grow with their number.

    With `sums_up` it also keeps what is needed to tell of many documents without listing each.
    """

    def __init__(self, sums_up: bool = False) -> None:
        self.sums_up = sums_up
        self.verdicts: Counter[bool | None] = Counter()
        self.count = 0
        self.unreadable = 0
        self.reach: dict[RuleKey, RuleReach] = {}
        # A rule nearly always has the key that it had before, and its id is far quicker to look up.
        self._latest: dict[str, RuleReach] = {}
        self.noteworthy = 0
        self.is_many = False
        self.causes: dict[RuleKey, dict[object, SharedCause]] = {}
        # For each remark on whole documents, how many it holds for, and the first of those.
        self.remarks: Counter[str] = Counter()
        self.named: dict[str, list[str]] = {}

    def add(self, report: Report) -> None:
        self.count += 1
        if report.error:
            self.unreadable += 1
            return
        self.verdicts[report.valid] += 1
        latest, number = self._latest, self.count
        for finding in report.findings:
            reach = latest.get(finding.rule)
            if (
                reach is None
                or reach.severity != finding.severity
                or reach.section != finding.section
                or reach.waived is not finding.waived
            ):
                reach = latest[finding.rule] = self._reach_of(rule_key(finding))
            reach.findings += 1
            if reach.last != number:
                reach.last = number
                reach.documents += 1
        if self.sums_up and is_noteworthy(report):
            self._add_noteworthy(1)
            for key, cause in by_cause(report.findings, report.source).items():
                self._add_cause(key, cause)
            for remark in _remarks(report):
                self._add_remark(remark, 1, [report.source])

    def merge(self, other: "Tally") -> None:
        self.count += other.count
        self.unreadable += other.unreadable
        self._add_noteworthy(other.noteworthy)
        self.verdicts.update(other.verdicts)
        for rule, theirs in other.reach.items():
            ours = self._reach_of(rule)
            ours.findings += theirs.findings
            ours.documents += theirs.documents
        # Only merging limits the causes, so that those kept, and their counts, do not depend on the batches.
        for rule, causes in other.causes.items():
            for key, cause in causes.items():
                if key in (kept := self.causes.get(rule, ())) or len(kept) < _MOST_CAUSES:
                    self._add_cause(key, cause)
        for remark, count in other.remarks.items():
            self._add_remark(remark, count, other.named[remark])

    def _reach_of(self, key: RuleKey) -> RuleReach:
        severity, _, section, waived = key
        return self.reach.setdefault(key, RuleReach(severity, section, waived))

    def _add_noteworthy(self, count: int) -> None:
        self.noteworthy += count
        self.is_many = self.noteworthy > FEW_DOCUMENTS

    def _add_cause(self, key: object, cause: SharedCause) -> None:
        kept = self.causes.setdefault(rule_key(cause.first), {}).setdefault(key, cause)
        if kept is not cause:
            kept.count += cause.count

    def _add_remark(self, remark: str, count: int, sources: list[str]) -> None:
        self.remarks[remark] += count
        named = self.named.setdefault(remark, [])
        named += sources[: MOST_NAMED - len(named)]


def is_noteworthy(report: Report) -> bool:
    """Whether there is more to say of a document than that it is valid."""
    return bool(report.findings or report.signatures or report.resembles)


def is_judged_by_its_names(report: Report) -> bool:
    """Whether the document has no label, and its names chose the revision. A wrong label has a finding."""
    return report.resembles == report.draft and all(finding.pointer != "/vcon" for finding in report.findings)


def _remarks(report: Report) -> Iterable[str]:
    holds = {
        "Invalid": report.valid is False,
        "Without a verdict": report.valid is None,
        "Signed by somebody who is NOT trusted": any(each.trusted is False for each in report.signatures),
        f"Judged by {report.draft}, for their names": is_judged_by_its_names(report),
        f"Valid under {next(iter(report.valid_under), '')}": bool(report.valid_under),
    }
    return (remark for remark, is_true in holds.items() if is_true)
