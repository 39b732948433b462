"""The HTML report: one self-contained page, with a view for each kind of reader."""

from collections.abc import Sequence

from conformance.reports import matrix
from conformance.reports.cases import scope_notes
from conformance.reports.html import outline
from conformance.reports.html.evidence import documents_of, why_no_diff
from conformance.reports.html.rendering import render_page
from conformance.results.families import in_words
from conformance.results.view import View


def render(views: Sequence[View]) -> str:
    return render_page(
        "report.html",
        styles=["report.css"],
        views=views,
        drafts=outline.draft_tables(views),
        listings=[outline.listing_of(view) for view in views],
        tallies={view.label: outline.gap_tally(view) for view in views},
        vocabulary=outline.VOCABULARY,
        documents_of=documents_of,
        why_no_diff=why_no_diff,
        scope_notes=scope_notes,
        in_words=in_words,
        matrix=matrix,
    )
