"""A run, for reading in a terminal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from conformance.operations import OPERATIONS
from conformance.reports.cases import diff_lines, elsewhere, scope_notes
from conformance.reports.roles import role_lines, verdict_in_words
from conformance.reports.style import Cell, Style
from conformance.results.gaps import Gap
from conformance.results.log import Input
from conformance.results.summary import FILE_NAME, ImplementationSummary, summary_of
from conformance.results.view import Counts, View
from conformance.util.text import counted, shorten
from conformance.vectors.excerpt import excerpt

_VERDICT_COLOURS = {"conforms": "good", "does not conform": "error", "inconclusive": "warning", "not claimed": "dim"}
_COUNT_HEADINGS = ("passed", "failed", "missed", "inconclusive", "not claimed")


def render(views: Sequence[View], folder: Path, style: Style) -> Iterator[str]:
    """The lines for a run. The worst gaps and then the verdicts come last, where they stay on the screen."""
    for view in views:
        implementation, claims = summary_of(view), view.claims
        title = f"{implementation.name} {implementation.version}".strip()
        yield style(title, "bold") + style(f" ({', '.join(filter(None, (claims.transport, claims.runtime)))})")
        yield ""
        yield from _sections(implementation, style)
        for gap in reversed(implementation.gaps):
            yield ""
            yield from _gap(view, gap, folder, style)
        yield ""
        yield from _operations(implementation, style)
        yield from _layouts(implementation, style)
        yield ""
        yield _verdict(title, view, style)
        yield from (style(f"  {line}") for line in role_lines(view))
        yield from (style(note, "warning") for note in scope_notes(view))
        yield ""
    if views[0].run.header.selection.shard:
        yield style("This is one shard. The causes of refusals are settled when all are merged.", "warning")
    yield style(f"Results: {folder / FILE_NAME}")


def _gap(view: View, gap: Gap, folder: Path, style: Style) -> Iterator[str]:
    place = style(f"{gap.draft} §{gap.section}", "bold")
    weight = style(f"{gap.severity} ({gap.harm})", gap.severity)
    yield f"{place} {weight} {style(f'{gap.kind} in {gap.operation}: {gap.message}')}"
    evidence = view.input_of(gap)
    if gap.difference:
        yield from (
            style(f"  {line}", colour)
            for line, colour in zip(diff_lines(gap.difference), ("error", "good"), strict=True)
        )
    elif shown := _excerpt(gap, evidence):
        yield style(f"  at      {shown}")
    if gap.finding:
        yield style(f"  finding {shorten(gap.finding, 300)}")
    if gap.places[1:]:
        yield style(f"  also in {elsewhere(gap)}")
    if gap.rules[1:]:
        yield style(f"  rules   {shorten(', '.join(gap.rules), 110)}")
    if gap.answer:
        yield style(f"  said    {shorten(' '.join(gap.answer.split()), 300)}")
    more = f", and {counted(len(gap.vectors) - 1, 'more vector')}" if len(gap.vectors) > 1 else ""
    size = "a likeness, as only --show-values keeps your values" if evidence.digest else f"{len(evidence.data):,} bytes"
    yield style(f"  input   {folder / gap.input} ({size}{more})")
    if gap.output:
        yield style(f"  output  {folder / gap.output}")
    yield style(f"  repeat  {gap.command}", "dim")


def _excerpt(gap: Gap, evidence: Input) -> str:
    if evidence.digest or OPERATIONS[gap.operation].takes != "vcon" or gap.kind == "writes-invalid":
        return gap.pointer
    return excerpt(evidence.data, evidence.vector.pointer if gap.rules else gap.pointer)


def _count_cells(counts: Counts) -> list[Cell]:
    numbers = (
        (counts.passed, ""),
        (counts.failed, "error"),
        (counts.missed, "warning"),
        (counts.inconclusive, "warning"),
        (counts.not_claimed, ""),
    )
    return [(str(number), colour) if number else ("-", "dim") for number, colour in numbers]


def _sections(implementation: ImplementationSummary, style: Style) -> Iterator[str]:
    for draft in dict.fromkeys(row.draft for row in implementation.sections):
        rows: list[list[str | Cell]] = [[draft, "", *_COUNT_HEADINGS, "untestable"]]
        for row in implementation.sections:
            if row.draft == draft:
                untestable = str(row.untestable) if row.untestable else ("-", "dim")
                rows.append([(row.section, "error" if row.failed else ""), row.title, *_count_cells(row), untestable])
        yield from style.table("<<>>>>>>", rows)


def _operations(implementation: ImplementationSummary, style: Style) -> Iterator[str]:
    rows: list[list[str | Cell]] = [["draft", "operation", "verdict", *_COUNT_HEADINGS]]
    rows += (
        [row.draft, row.operation, (row.verdict, _VERDICT_COLOURS[row.verdict]), *_count_cells(row)]
        for row in implementation.operations
    )
    yield from style.table("<<<>>>>>", rows)
    if contested := dict.fromkeys(case.vector for case in implementation.contested):
        yield ""
        yield style(f"  Contested and not scored, where it reads the draft otherwise: {', '.join(contested)}", "dim")


def _layouts(implementation: ImplementationSummary, style: Style) -> Iterator[str]:
    """One line for each set of header layouts that is taken. It names drafts only where they differ in that."""
    by_task = {(row.draft, row.operation): ", ".join(sorted(row.taken)) or "none" for row in implementation.layouts}
    for taken in dict.fromkeys(by_task.values()):
        tasks = [task for task, each in by_task.items() if each == taken]
        drafts, operations = (dict.fromkeys(names) for names in zip(*tasks, strict=True))
        differs = any(each != taken for (_, operation), each in by_task.items() if operation in operations)
        where = ", ".join(operations) + (f" ({', '.join(drafts)})" if differs else "")
        yield style(f"  Header layouts that it takes in {where}: {taken}", "dim")


def _verdict(title: str, view: View, style: Style) -> str:
    severities = Counter(gap.severity for gap in view.gaps)
    scope = " on the selected vectors" if view.is_partial else ""
    if view.verdict() == "conforms":
        words = verdict_in_words(view)
        verdict = style(f"{title} {words}{scope}", "good" if view.has_earned() else "bold")
    elif severities["error"]:
        verdict = style(f"{title} does not conform{scope}", "error")
    else:
        verdict = style(f"{title} has no verdict{scope}, as nothing was shown to pass", "warning")
    sections = len({(gap.draft, gap.section) for gap in view.gaps if gap.severity == "error"})
    errors = counted(severities["error"], "error") + (f" in {counted(sections, 'section')}" if sections else "")
    return f"{verdict}: {errors}, {counted(severities['warning'], 'warning')}."
