"""What changed since another run, for terminals and for Markdown."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from conformance.reports import markdown
from conformance.reports.news import HEADINGS, headline, some, withdrawal_line
from conformance.reports.style import Style
from conformance.results.gaps import Gap
from conformance.results.gating.changes import Changes, GapChange
from conformance.results.gating.comparison import Comparison
from conformance.util.text import counted


class _Block(NamedTuple):
    title: str
    colour: str
    # Each a line with its details.
    items: list[tuple[str, ...]]


def _repeat(change: GapChange) -> Iterator[str]:
    """The gap's command, if its evidence is on a vector that changed."""
    if isinstance(change.gap, Gap) and change.gap.vectors[0] in change.vectors:
        yield f"repeat: {change.gap.command}"


def _reach(change: GapChange, partly: str) -> str:
    reshaped = set(change.reshaped)
    names = [name + " (refused; seen on a reshaped copy)" * (name in reshaped) for name in change.vectors]
    return f"{'on' if change.whole else partly} {counted(len(names), 'vector')}: {some(names)}"


def _changes(changes: Sequence[GapChange], partly: str, repeat: bool = True) -> list[tuple[str, ...]]:
    """One item for each gap, as in the gate's report, with a line for each draft and operation."""
    by_gap: dict[str, list[GapChange]] = defaultdict(list)
    for change in changes:
        by_gap[change.gap.id].append(change)
    return [
        (
            f"{headline(first.gap)} [{first.gap.id}]",
            _reach(first, partly),
            *(f"in {each.gap.draft} {each.gap.operation}, {_reach(each, partly)}" for each in others),
            *dict.fromkeys(line for each in (first, *others) if repeat for line in _repeat(each)),
        )
        for first, *others in by_gap.values()
    ]


def _blocks_of(each: Changes) -> Iterator[_Block]:
    versions = " to ".join(dict.fromkeys(filter(None, (each.old_version, each.new_version))))
    title = f"{each.name} {versions}".strip()
    yield _Block(f"Regressions in {title}", "error", _changes(each.regressions, "spread to"))
    yield _Block(f"Fixes in {title}", "good", _changes(each.fixes, "in part, on", repeat=False))
    for uncovered, heading in ((True, HEADINGS["uncovered"]), (False, HEADINGS["untested"])):
        chosen = [change for change in each.newly_tested if change.uncovered == uncovered]
        yield _Block(f"{heading}, in {title}", "warning", _changes(chosen, "also on"))
    yield _Block(f"New warnings and notes in {title}", "warning", _changes(each.new_warnings, "spread to"))
    withdrawn: list[tuple[str, ...]] = [(withdrawal_line(lost),) for lost in each.withdrawn]
    yield _Block(f"No longer passed by {title}", "error" if each.regressed else "warning", withdrawn)


def _blocks(comparison: Comparison) -> list[_Block]:
    blocks = [block for each in comparison.implementations for block in _blocks_of(each)]
    for verb in ("added", "removed", "changed"):
        by_draft = getattr(comparison, f"vectors_{verb}").items()
        items: list[tuple[str, ...]] = [
            (f"{draft}, {counted(len(ids), 'vector')}", some(ids)) for draft, ids in by_draft
        ]
        blocks.append(_Block(f"Vectors {verb}", "bold", items))
    blocks.append(_Block("Only in the new run", "bold", [(name,) for name in comparison.implementations_added]))
    blocks.append(_Block("Only in the old run", "bold", [(name,) for name in comparison.implementations_removed]))
    return [block for block in blocks if block.items]


def _total(changes: Sequence[Changes]) -> str:
    regressions = len({(each.name, change.gap.id) for each in changes for change in each.regressions})
    regressions += sum(lost.is_regression for each in changes for lost in each.withdrawn)
    fixes = len({(each.name, change.gap.id) for each in changes for change in each.fixes})
    return f"{counted(regressions, 'regression')}, {counted(fixes, 'fix', 'fixes')}"


def _lines(blocks: Iterable[_Block], style: Style) -> Iterator[str]:
    for block in blocks:
        if block.items:
            yield style(block.title, block.colour)
            for line, *details in block.items:
                yield style(f"  {line}")
                yield from (style(f"    {detail}", "dim") for detail in details)
            yield ""


def as_text(comparison: Comparison, style: Style) -> Iterator[str]:
    yield from _lines(_blocks(comparison), style)
    yield style(f"{_total(comparison.implementations)}.", "error" if comparison.regressed else "good")


def as_markdown(comparison: Comparison) -> Iterator[str]:
    yield f"## vCon conformance: {_total(comparison.implementations)}"
    for block in _blocks(comparison):
        yield from ("", f"### {markdown.text(block.title)}", "")
        rows = ([markdown.text(line), "<br>".join(map(markdown.text, details))] for line, *details in block.items)
        yield from markdown.table(["What", "Evidence"], rows)
