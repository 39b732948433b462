"""What the HTML report says, as far as that needs no browser. tests/field/test_report_page.py has the rest."""

import re
from dataclasses import replace

import msgspec

from adapters.reference import building
from conformance.reports import html
from conformance.reports.html.evidence import shown_document
from conformance.reports.html.outline import draft_tables
from conformance.results.gating.baseline import Baseline
from conformance.results.gating.updating import updated
from conformance.results.view import views_of
from conformance.runner.plan import Plan
from tests.miniatures import driven, reader, target, viewed
from tests.stored_runs import faithful, lossy


def renamed(name):
    claims = msgspec.structs.replace(faithful().implementations[0], name=name)
    results = [msgspec.structs.replace(each, implementation=name) for each in faithful().results]
    return replace(faithful(), implementations=[claims], results=results)


def test_two_code_bases_count_as_two_and_the_reference_never_counts():
    writer = viewed(build=building.build)

    def met_by(*names):
        views = [
            replace(writer, label=name, claims=msgspec.structs.replace(writer.claims, name=name)) for name in names
        ]
        (draft,) = draft_tables(views)
        return {word for row, word in draft.requirements if all(e.status == "met" for e in row.coverage.values())}

    assert met_by("reference") == {"none"}
    assert met_by("reference", "acme", "acme-server") == {"one"}
    assert met_by("acme", "other") == {"two"}


def test_with_a_baseline_a_new_gap_leads_and_a_known_one_is_marked():
    def without(*names):
        def change(document):
            for name in names if isinstance(document, dict) else ():
                document.pop(name, None)

        return driven(Plan([target(name="lossy", roundtrip=reader(change))]))

    baseline = updated(Baseline(), views_of([lossy()]))
    (view,) = views_of([without("subject", "updated_at")], baseline)
    titles = re.findall(r'<span class="chip \w+">(new|known)</span> ([^<]*)', html.render([view]))
    assert [gap.message for gap in view.urgent_gaps] == ["loses subject", "loses updated_at"]
    assert titles == [("new", "loses updated_at"), ("known", "loses subject")]
    assert "<dt>fixed</dt><dd>§4.1.7 loses subject" in html.render(views_of([renamed("lossy")], baseline))


def test_a_document_is_saved_from_its_text_only_if_that_is_exact():
    plain, escaped, large = (shown_document("", "", data) for data in (b'"<\xc3\xa9"\n', b"a\r\n", b"a" * 40_000))
    assert (plain.text, plain.url, plain.is_cut) == ('"&lt;é"\n', None, False)
    assert (escaped.text, escaped.url.partition(",")[2]) == ("a\\r\n", "YQ0K")
    assert (len(large.text), large.url, large.is_cut) == (1000, None, True)
