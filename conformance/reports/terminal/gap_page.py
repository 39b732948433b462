"""The pages of `explain` that are about a run: one gap, a list of gaps, and the results on one vector."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from conformance.drafts.catalogue import catalogue
from conformance.extensions.discovery import known_draft
from conformance.operations import OPERATIONS
from conformance.reports.cases import line, quoted_lines
from conformance.reports.own import account_of
from conformance.reports.style import Style
from conformance.reports.terminal.gap_lines import short_gap, whole_gap
from conformance.reports.terminal.role_page import DUTIES
from conformance.reports.terminal.rule_page import requirement_line
from conformance.results.gaps import Gap
from conformance.results.repeating import is_found_here
from conformance.results.view import View
from conformance.util.text import counted

# More of a gap's vectors than this are counted and not named.
_NAMED = 20


def gap_page(view: View, gap: Gap, folder: Path, style: Style) -> Iterator[str]:
    yield style(f"{view.label}, in {folder}", "dim")
    yield from (*whole_gap(view, gap, folder, style), "")
    if not (view.claims.received or is_found_here(view.claims.adapter)):
        yield from (*style.wrap("The paths in that command start from where the run was made.", "warning"), "")
    draft, requirements = known_draft(gap.draft), view.requirements_of(gap)
    for requirement in requirements:
        yield from style.wrap(requirement_line(requirement), indent=2)
    if rule := draft and draft.rules.get(next(iter(gap.rules), "")):
        yield from style.wrap(f"Rule {rule.id}: {rule.text}", indent=2)
    elif not requirements:
        role = OPERATIONS[gap.operation].role
        # Nobody may refuse a valid vCon in `validate`, whether or not they claim its role.
        duty = "to take any valid vCon" if role == "validator" else f"of the role {role}, which {DUTIES[role]}"
        listed = catalogue(draft.name) if draft else ()
        # What a section only allows is no ground for a gap. What it requires of a writer tells a reader what is valid.
        binding = [each for each in listed if gap.section in each.sections and each.level != "MAY"]
        related = [each for each in binding if role in each.roles or gap.harm == "refusal"]
        yield from style.wrap(f"It rests on the duty {duty}." + " Its section requires:" * bool(related))
        for requirement in related:
            yield from style.wrap(f"  {requirement_line(requirement)}", indent=4)
    if draft:
        yield style(draft.cited(gap.section))
    more = f", and {len(gap.vectors) - _NAMED:,} more" if gap.vectors[_NAMED:] else ""
    yield from style.wrap(f"Vectors: {', '.join(gap.vectors[:_NAMED])}{more}", indent=2, most=_NAMED + 1)


def gap_list(view: View, gaps: Sequence[Gap], what: str, style: Style) -> Iterator[str]:
    fixes = "their fixes" if gaps[1:] else "its fix"
    cleared = f"; {fixes} would clear {counted(view.fixes.clears(gaps), 'vector')}" if gaps else ""
    yield from style.wrap(f"{view.label}: {counted(len(gaps), 'gap')} {what}{cleared}", "bold")
    yield from (line for gap in gaps for line in short_gap(gap, style, 4, view.tested_drafts[0]))


def results_on(view: View, draft: str, vector: str, style: Style) -> Iterator[str]:
    gaps = {gap.id: gap for gap in view.gaps}
    for result in (each for each in view.results if (each.draft, each.vector) == (draft, vector)):
        outcome = f" (outcome: {result.outcome})" * bool(result.outcome)
        yield style(f"{view.label} in {result.operation}: {result.status}{outcome}", "bold")
        if (sent := view.run.input_of(result).vector).is_own:
            yield from (style(f"  {line(each)}") for each in account_of(sent, result))
        else:
            yield from (style(f"  {each}") for each in quoted_lines("", result.message))
        yield from (each for gap in view.gaps_of(result) for each in short_gap(gaps[gap.id], style, 4, draft))
