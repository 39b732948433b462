"""One gap for a terminal: in a line or two, or with all its evidence."""

from collections.abc import Iterator
from pathlib import Path

from conformance.drafts import DEFAULT_DRAFT
from conformance.operations import OPERATIONS
from conformance.reports.cases import diff_lines, elsewhere, quoted_lines
from conformance.reports.style import Style
from conformance.results.gaps import Gap
from conformance.results.log import Input
from conformance.results.view import View
from conformance.util.text import counted, shorten
from conformance.vectors.excerpt import excerpt


def short_gap(gap: Gap, style: Style, lines: int = 2, draft: str = DEFAULT_DRAFT, note: str = "") -> list[str]:
    """Its title, `note` or else what its fix would clear, and its id. Its draft is named unless it is `draft`."""
    operations = list(dict.fromkeys(place.operation for place in gap.places))
    where = counted(len(operations), "operation") if operations[2:] else ", ".join(operations)
    section = f"§{gap.section}" if gap.draft == draft else f"{gap.draft} §{gap.section}"
    if gap.documents:
        note, where = counted(gap.documents, "document"), "" if gap.pointer in gap.message else gap.pointer
    # A bare 0 would read as if the fix were of no use.
    clears = f"clears {gap.clears:,}" if gap.clears else f"clears 0 of {len(gap.vectors):,}"
    tail = f"{note or clears}  {gap.id}"
    # The operations are left out where that saves a line.
    texts = (
        f"  {gap.severity} {place}: {gap.message}" for place in (f"{section} in {where}" if where else section, section)
    )
    first, *rest = min((style.wrap(text, indent=4, most=lines, tail=tail) for text in texts), key=len)
    return [first.replace(gap.severity, style(gap.severity, gap.severity), 1), *rest]


def whole_gap(view: View, gap: Gap, folder: Path, style: Style) -> Iterator[str]:
    """No line is wrapped, so that the paths and the command can be copied."""
    place = style(f"{gap.draft} §{gap.section}", "bold")
    weight = style(f"{gap.severity} ({gap.harm})", gap.severity)
    yield f"{place} {weight} {style(f'{gap.kind} in {gap.operation}: {gap.message}')}"
    evidence = view.input_of(gap)
    if gap.difference:
        yield from (
            style(f"  {line}", colour)
            for line, colour in zip(diff_lines(gap.difference), ("error", "good"), strict=True)
        )
    elif shown := excerpt_of(gap, evidence):
        yield style(f"  at      {shown}")
    if gap.documents:
        yield style(f"  seen in {evidence.vector.summary}")
    yield from (style(f"  {line}") for line in quoted_lines(gap.finding, gap.answer))
    if gap.places[1:]:
        yield style(f"  also in {elsewhere(gap)}")
    if gap.rules[1:]:
        yield style(f"  rules   {shorten(', '.join(gap.rules), 110)}")
    yield style(f"  gap     {gap.id}: {_effect(view, gap)}")
    size = "a likeness, as only --show-values keeps your values" if evidence.digest else f"{len(evidence.data):,} bytes"
    if gap.documents and evidence.digest:
        size = "a stand-in with this fault; --show-values or --keep saves yours"
    yield style(f"  input   {folder / gap.input} ({size})")
    if gap.output:
        yield style(f"  output  {folder / gap.output}")
    yield style(f"  repeat  {gap.command}", "dim")


def _effect(view: View, gap: Gap) -> str:
    if gap.documents:
        return f"shows in {counted(gap.documents, 'document')}"
    hidden = f", and let {gap.hides:,} more be judged" if gap.hides else ""
    is_shared = any(other.id != gap.id for test in gap.tests for other, _ in view.shown.get(test, ()))
    shared = ", as other gaps show there too" if is_shared and not gap.clears else ""
    return f"shows on {counted(len(gap.vectors), 'vector')}; its fix alone would clear {gap.clears:,}{shared}{hidden}"


def excerpt_of(gap: Gap, evidence: Input) -> str:
    if evidence.digest or OPERATIONS[gap.operation].takes != "vcon" or gap.kind == "writes-invalid":
        return gap.pointer
    return excerpt(evidence.data, evidence.vector.pointer if gap.rules else gap.pointer)
