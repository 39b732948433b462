"""What changed since another run or since a baseline, for terminals and for Markdown."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from conformance.reports import markdown
from conformance.reports.style import Style
from conformance.results.baseline import Departure, Entry
from conformance.results.comparison import Change, Comparison, ImplementationComparison
from conformance.results.gaps import Gap
from conformance.util.text import counted

_NAMED = 5
_DEPARTURES = {"new": "new gap", "spread": "spread gap", "stale": "stale entry"}


class _Block(NamedTuple):
    title: str
    colour: str
    # Each a line with its details.
    items: list[tuple[str, ...]]


def headline(gap: Gap | Entry) -> str:
    return f"{gap.draft} §{gap.section} {gap.kind} in {gap.operation}: {gap.message}"


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_NAMED]) + (f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else "")


def _changes(changes: Sequence[Change], partly: str, repeat: bool = True) -> list[tuple[str, ...]]:
    return [
        (
            headline(change.gap),
            f"{'on' if change.whole else partly} {counted(len(change.vectors), 'vector')}: {_some(change.vectors)}",
            # The command is for the gap's smallest vector, which may not be one of those that changed.
            *[f"repeat: {change.gap.command}"] * (repeat and change.gap.vectors[0] in change.vectors),
        )
        for change in changes
    ]


def _blocks_of(each: ImplementationComparison) -> Iterator[_Block]:
    versions = " to ".join(dict.fromkeys(filter(None, (each.old_version, each.new_version))))
    title = f"{each.name} {versions}".strip()
    yield _Block(f"Regressions in {title}", "error", _changes(each.regressions, "spread to"))
    yield _Block(f"Fixes in {title}", "good", _changes(each.fixes, "in part, on", repeat=False))
    yield _Block(
        f"Errors in {title} that the old run could not show", "warning", _changes(each.newly_tested, "also on")
    )
    yield _Block(f"New warnings and notes in {title}", "warning", _changes(each.new_warnings, "spread to"))
    withdrawn: list[tuple[str, ...]] = [
        (f"now {lost.status.replace('-', ' ')} in {lost.operation}, {lost.draft}", _some(lost.vectors))
        for lost in each.withdrawn
    ]
    yield _Block(f"No longer passed by {title}", "warning", withdrawn)


def _blocks(comparison: Comparison) -> list[_Block]:
    blocks = [block for each in comparison.implementations for block in _blocks_of(each)]
    for verb in ("added", "removed", "changed"):
        by_draft = getattr(comparison, f"vectors_{verb}").items()
        items: list[tuple[str, ...]] = [
            (f"{draft}, {counted(len(ids), 'vector')}", _some(ids)) for draft, ids in by_draft
        ]
        blocks.append(_Block(f"Vectors {verb}", "bold", items))
    blocks.append(_Block("Only in the new run", "bold", [(name,) for name in comparison.implementations_added]))
    blocks.append(_Block("Only in the old run", "bold", [(name,) for name in comparison.implementations_removed]))
    return [block for block in blocks if block.items]


def _total(comparison: Comparison) -> str:
    regressions = sum(len(each.regressions) for each in comparison.implementations)
    fixes = sum(len(each.fixes) for each in comparison.implementations)
    return f"{counted(regressions, 'regression')}, {counted(fixes, 'fix', 'fixes')}."


def as_text(comparison: Comparison, style: Style) -> Iterator[str]:
    for block in _blocks(comparison):
        yield style(block.title, block.colour)
        for line, *details in block.items:
            yield style(f"  {line}")
            yield from (style(f"    {detail}", "dim") for detail in details)
        yield ""
    yield style(_total(comparison), "error" if comparison.regressed else "good")


def as_markdown(comparison: Comparison) -> Iterator[str]:
    yield f"## vCon conformance: {_total(comparison).rstrip('.')}"
    for block in _blocks(comparison):
        yield from ("", f"### {markdown.text(block.title)}", "")
        rows = ([markdown.text(line), "<br>".join(map(markdown.text, details))] for line, *details in block.items)
        yield from markdown.table(["What", "Evidence"], rows)


def against_baseline(departures: Sequence[Departure], style: Style) -> Iterator[str]:
    for change, entry, detail in departures:
        line = f"{entry.implementation}, {headline(entry)} [{entry.id}]" + (f"; {detail}" if detail else "")
        yield f"{style(_DEPARTURES[change], 'error')}: {style(line)}"
    if departures:
        yield style(f"The run departs from the baseline in {counted(len(departures), 'place')}.", "error")
    else:
        yield style("The run meets the baseline: no new gap and no stale entry.", "good")
