"""The tables of a run's counts, for a terminal."""

from collections.abc import Iterator

from conformance.reports.style import Cell, Style
from conformance.results.chapters import chapters
from conformance.results.summary import ImplementationSummary
from conformance.results.view import Counts, View

_VERDICT_COLOURS = {"conforms": "good", "does not conform": "error", "inconclusive": "warning", "not claimed": "dim"}
_COUNT_HEADINGS = ("passed", "failed", "missed", "inconclusive", "not claimed")


def _count_cells(counts: Counts) -> list[Cell]:
    numbers = (
        (counts.passed, ""),
        (counts.failed, "error"),
        (counts.missed, "warning"),
        (counts.inconclusive, "warning"),
        (counts.not_claimed, ""),
    )
    return [(str(number), colour) if number else ("-", "dim") for number, colour in numbers]


def by_section(implementation: ImplementationSummary, style: Style) -> Iterator[str]:
    for draft in dict.fromkeys(row.draft for row in implementation.sections):
        rows: list[list[str | Cell]] = [[draft, "", *_COUNT_HEADINGS, "untestable"]]
        for row in implementation.sections:
            if row.draft == draft:
                untestable = str(row.untestable) if row.untestable else ("-", "dim")
                rows.append([(row.section, "error" if row.failed else ""), row.title, *_count_cells(row), untestable])
        yield from style.table("<<>>>>>>", rows)


def by_operation(implementation: ImplementationSummary, style: Style) -> Iterator[str]:
    rows: list[list[str | Cell]] = [["draft", "operation", "verdict", *_COUNT_HEADINGS]]
    rows += (
        [row.draft, row.operation, (row.verdict, _VERDICT_COLOURS[row.verdict]), *_count_cells(row)]
        for row in implementation.operations
    )
    yield from style.table("<<<>>>>>", rows)
    if contested := dict.fromkeys(case.vector for case in implementation.contested):
        yield ""
        yield style(f"  Contested and not scored, where it reads the draft otherwise: {', '.join(contested)}", "dim")


def layouts(implementation: ImplementationSummary, style: Style) -> Iterator[str]:
    """One line for each set of header layouts that is taken. It names drafts only where they differ in that."""
    by_task = {(row.draft, row.operation): ", ".join(sorted(row.taken)) or "none" for row in implementation.layouts}
    for taken in dict.fromkeys(by_task.values()):
        tasks = [task for task, each in by_task.items() if each == taken]
        drafts, operations = (dict.fromkeys(names) for names in zip(*tasks, strict=True))
        differs = any(each != taken for (_, operation), each in by_task.items() if operation in operations)
        where = ", ".join(operations) + (f" ({', '.join(drafts)})" if differs else "")
        yield style(f"  Header layouts that it takes in {where}: {taken}", "dim")


def by_chapter(view: View, draft: str, style: Style) -> Iterator[str]:
    """The compact table. It leaves out a column that has no count."""
    rows: list[list[Cell]] = [[(name, "") for name in (f"{draft}, by section", *_COUNT_HEADINGS)]]
    found = chapters(view, draft)
    width = max((len(each.section) for each in found), default=0)
    for section, title, counts in found:
        rows.append([(f"{section:<{width}} {title}", "error" if counts.failed else ""), *_count_cells(counts)])
    kept = [column for column in zip(*rows, strict=True) if any(text != "-" for text, _ in column[1:])]
    return style.table("<".ljust(len(kept), ">"), list(zip(*kept, strict=True)), fit=True)
