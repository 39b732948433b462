"""The validator's reports, for reading in a terminal."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator

from conformance.documents.findings import Finding, Report
from conformance.documents.forms.model import Signature
from conformance.drafts import get_revision
from conformance.drafts.model import SEVERITIES
from conformance.extensions.discovery import get_draft
from conformance.reports.style import Cell, Style
from conformance.reports.terminal.tally import (
    MOST_NAMED,
    RuleKey,
    SharedCause,
    Tally,
    by_cause,
    is_judged_by_its_names,
    is_noteworthy,
)
from conformance.util.text import counted

_UNKNOWN_SIGNER = "an unknown signer"
_VERDICTS = {True: ("valid", "good"), False: ("invalid", "error"), None: ("no verdict", "warning")}
# How many causes of one rule are shown for one document, and for many.
_CAUSES_IN_ONE, _CAUSES_IN_MANY = 10, 4
# Each rule gets two lines. Its further causes are shown as far as the whole stays within this many.
_LINES_FOR_MANY = 120


def render_report(report: Report, style: Style, folds: bool = True, rules: Container[str] | None = None) -> str:
    """A line for each cause, or without `folds` for each finding. With `rules`, only the findings of those."""
    findings = report.findings if rules is None else [each for each in report.findings if each.rule in rules]
    if not (is_noteworthy(report) if rules is None else findings):
        return ""
    lines = [f"{style(report.source, 'bold')}: {style(*_VERDICTS[report.valid])}"]
    lines += (f"  {_signature(signature, style)}" for signature in report.signatures)
    lines += _folded(findings, report, style) if folds else (_line(each, 1, report, style) for each in findings)
    if rules is None:
        lines += (f"  {remark}" for remark in _on_revisions(report))
    return "\n".join(lines) + "\n"


def _folded(findings: list[Finding], report: Report, style: Style) -> Iterator[str]:
    shown, left = Counter[str](), Counter[str]()
    for cause in by_cause(findings, report.source).values():
        shown[cause.first.rule] += 1
        if shown[cause.first.rule] > _CAUSES_IN_ONE:
            left[cause.first.rule] += cause.count
        else:
            yield _line(cause.first, cause.count, report, style)
    for rule, count in left.items():
        yield style(f"  and {counted(count, 'more finding')} of {rule}, which --verbose lists", "dim")


def _line(finding: Finding, count: int, report: Report, style: Style) -> str:
    draft = "" if finding.draft == report.draft else f"{finding.draft} "
    source = style(f"[{finding.rule}, {draft}§{finding.section}{_doubt(finding)}]", "dim")
    place = _place(finding) + (f" and {count - 1:,} more like it" if count > 1 else "")
    return f"  {_label(finding, style)} {style(place)}: {style(finding.message)} {source}"


def _label(finding: Finding, style: Style) -> str:
    return style("waived ", "dim") if finding.waived else style(f"{finding.severity:7}", finding.severity)


def _place(finding: Finding) -> str:
    return (finding.pointer or "(document)") + (f" in {finding.within}" if finding.within else "")


def _doubt(finding: Finding) -> str:
    rule = get_draft(finding.draft).rules.get(finding.rule)
    return ", contested" if rule and rule.contested else ""


def _on_revisions(report: Report) -> Iterator[str]:
    if is_judged_by_its_names(report):
        yield f"It was judged by {report.draft}, because it has no label and uses that revision's names."
    elif report.resembles:
        yield f"Its parameter names are those of {report.resembles}, whatever its label says."
    if report.valid_under:
        is_later = get_revision(report.draft).is_older_than(get_revision(report.valid_under[0]))
        way = f"--draft {report.valid_under[0]} judges it by that" if is_later else "the migrate command upgrades it"
        yield f"It is valid under {', '.join(report.valid_under)}; {way}."


def _signature(signature: Signature, style: Style) -> str:
    state = {True: "verifies", False: "does not verify", None: "was not checked"}[signature.verified]
    trust = {
        True: style("trusted", "good"),
        False: style(f"NOT trusted: {signature.distrust}", "error"),
        None: style("trust not checked", "dim"),
    }[signature.trusted]
    return f"{style(f'signature of {signature.signer or _UNKNOWN_SIGNER} {state}')}; {trust}"


def rule_table(tally: Tally, style: Style, rules: Container[str] | None = None) -> Iterator[str]:
    rows: list[list[str | Cell]] = [["severity", "rule", "section", "findings", "documents"]]
    for key in _in_order({key: reach.findings for key, reach in tally.reach.items()}):
        severity, rule, section, waived = key
        if rules is None or rule in rules:
            label = ("waived", "dim") if waived else (severity, severity)
            rows.append([label, rule, section, f"{tally.reach[key].findings:,}", f"{tally.reach[key].documents:,}"])
    return style.table("<<<>>", rows)


def _in_order(counts: dict[RuleKey, int]) -> list[RuleKey]:
    return sorted(counts, key=lambda key: (key[3], SEVERITIES.index(key[0]), -counts[key], key))


def summed_up(tally: Tally, style: Style) -> Iterator[str]:
    """Many documents by rule: how far each rule reaches, and its commonest causes with their advice."""
    yield f"The findings of {tally.noteworthy:,} documents, summed up by rule:"
    yield ""
    groups = {key: _commonest(causes.values()) for key, causes in tally.causes.items()}
    further = sorted((-count, key, rank) for key in groups for rank, (count, _) in enumerate(groups[key]) if rank)
    shown = Counter(key for _, key, _ in further[: max(0, _LINES_FOR_MANY - 2 * len(groups))])
    for key in _in_order({key: reach.documents for key, reach in tally.reach.items()}):
        earliest, count = next(iter(tally.causes[key].values())), tally.reach[key].findings
        first = earliest.first
        reach = f"{counted(count, 'finding')} in {counted(tally.reach[key].documents, 'document')}"
        detail = style(f"§{first.section}{_doubt(first)}: {reach}, first in {earliest.source}", "dim")
        yield f"{_label(first, style)} {style(first.rule, 'bold')}, {detail}"
        for share, words in groups[key][: 1 + shown[key]]:
            yield style(f"        {f'{share:,} such as ' * (share < count)}{words}")
    yield ""
    for remark, count in sorted(tally.remarks.items()):
        more = f" and {count - MOST_NAMED:,} more" if count > MOST_NAMED else ""
        yield style(f"{remark}: {', '.join(tally.named[remark])}{more}")
    yield "--rule RULE lists the documents with findings of one rule, and --verbose every finding."


def _commonest(causes: Iterable[SharedCause]) -> list[tuple[int, str]]:
    """The count and the words for the commonest causes of a rule. Causes with the same message count as one."""
    counts, firsts = Counter[str](), dict[str, Finding]()
    for cause in causes:
        counts[cause.first.message] += cause.count
        firsts.setdefault(cause.first.message, cause.first)
    return [(count, f"{_place(firsts[words])}: {words}") for words, count in counts.most_common(_CAUSES_IN_MANY)]


def total_line(tally: Tally) -> str:
    parts = [f"{tally.verdicts[True]:,} valid", f"{tally.verdicts[False]:,} invalid"]
    if tally.verdicts[None]:
        parts.append(f"{tally.verdicts[None]:,} without a verdict")
    if waived := sum(reach.findings for reach in tally.reach.values() if reach.waived):
        parts.append(f"{counted(waived, 'finding')} waived")
    unread = f"; {counted(tally.unreadable, 'input')} could not be read" if tally.unreadable else ""
    return f"{counted(tally.verdicts.total(), 'document')}: {', '.join(parts)}{unread}"
