"""The words for a run of `listen`, and its table."""

from collections import Counter
from collections.abc import Iterator

from conformance.documents.findings import Report
from conformance.drafts.draft import section_order
from conformance.extensions.discovery import known_draft
from conformance.reports.style import Cell, Style
from conformance.results.log import Reception
from conformance.results.view import View
from conformance.util.text import counted


def arrival_line(report: Report, style: Style) -> str:
    if report.error:
        return style.fit(f"{report.source} was not judged: {report.error}", "error")
    severities = Counter(each.severity for each in report.findings)
    figures = f"{counted(severities['error'], 'error')}, {counted(severities['warning'], 'warning')}"
    rules = ", ".join(dict.fromkeys(each.rule for each in report.errors))
    words = "no verdict" if report.valid is None else figures + f": {rules}" * bool(rules)
    return style.fit(f"{report.source}: {words}", "error" if rules else "")


def notes(received: Reception) -> Iterator[str]:
    """What the verdict rests on, after what it lacks."""
    if received.shortfalls:
        yield f"The verdict is not whole: {'; '.join(received.shortfalls)}."
    basis = f"the {counted(received.documents, 'document')} that the producer chose to send"
    yield f"This rests on {basis} ({received.faulty:,} with an error), so it earns no role."
    if received.undecided:
        yield f"{received.undecided:,} got no verdict, for want of a key or a critical extension."
    if received.other_requests:
        yield f"{counted(received.other_requests, 'other request')} carried no document."


def gap_verdict(gap: str, view: View, is_gone: bool) -> str:
    assert view.claims.received
    documents = counted(view.claims.received.documents, "document")
    if shown := next((each for each in view.gaps if each.id == gap), None):
        return f"The gap {gap} still shows, in {shown.documents:,} of {documents}: {shown.message}"
    if is_gone:
        return f"The gap {gap} does not show in the {documents} that came."
    return f"The gap {gap} may still be there, as not all that was to come could be read."


def by_section(view: View, style: Style) -> Iterator[str]:
    """The gaps of each section that has any."""
    tally = Counter((gap.draft, gap.section, gap.severity) for gap in view.placed_gaps)
    for draft in view.tested_drafts:
        titles = known.outline if (known := known_draft(draft)) else {}
        rows: list[list[Cell]] = [[(name, "") for name in (f"{draft}, gaps by section", "errors", "warnings")]]
        sections = sorted({section for own, section, _ in tally if own == draft}, key=section_order)
        for section in sections:
            counts = ((tally[draft, section, each], each) for each in ("error", "warning"))
            title = f"{section:<{max(map(len, sections))}} {titles.get(section, '')}"
            rows.append([(title, ""), *((str(count), colour) if count else ("-", "dim") for count, colour in counts)])
        yield from style.table("<>>", rows, fit=True) if sections else ()
