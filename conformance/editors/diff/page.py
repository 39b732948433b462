"""Two revisions compared, as data, text and Markdown."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct

from conformance.editors.diff.changes import Change
from conformance.editors.diff.flips import Effect, by_rule
from conformance.reports import markdown
from conformance.reports.style import Style
from conformance.util.text import counted

FORMAT = "vcon-conformance-revision-diff"
VERSION = 1
_RULES_SHOWN = 20


class RevisionDiff(Struct, frozen=True):
    format: str
    version: int
    old: str
    new: str
    changes: list[Change]
    vectors: Effect
    corpus: Effect | None


class _Part(NamedTuple):
    title: str
    summary: str
    headings: list[str]
    rows: list[list[str]]


def _parts(diff: RevisionDiff) -> Iterator[_Part]:
    for kind, group in groupby(diff.changes, lambda change: change.kind):
        rows = [[change.section, change.subject, change.detail] for change in group]
        yield _Part(
            kind.capitalize(), "", [f"in {diff.old if kind == 'removed' else diff.new}", "subject", "change"], rows
        )
    for title, noun, effect in (("Vectors", "vector", diff.vectors), ("Corpus", "document", diff.corpus)):
        if effect:
            summary = (
                f"Of {counted(effect.documents, noun)}, {effect.valid_before:,} valid under {diff.old} and "
                f"{effect.valid_after:,} under {diff.new}, the label aside: {len(effect.become_invalid):,} become "
                f"invalid and {len(effect.become_valid):,} become valid."
            )
            rows = [
                [verdict, rule, f"{count:,}", example]
                for verdict, flips in (("invalid", effect.become_invalid), ("valid", effect.become_valid))
                for rule, count, example in by_rule(flips)[:_RULES_SHOWN]
            ]
            if any(len(by_rule(flips)) > _RULES_SHOWN for flips in (effect.become_invalid, effect.become_valid)):
                summary += f" These are the {_RULES_SHOWN} commonest rules each way; the JSON format has them all."
            yield _Part(title, summary, ["become", "by the rule", f"{noun}s", "such as"], rows)


def _tally(diff: RevisionDiff) -> str:
    counts = Counter(change.kind for change in diff.changes)
    return ", ".join(f"{count} {kind}" for kind, count in counts.items()) or "no change"


def as_text(diff: RevisionDiff, style: Style) -> str:
    lines = [style(f"From {diff.old} to {diff.new}: {_tally(diff)}.", "bold")]
    for title, summary, headings, rows in _parts(diff):
        lines += ["", style(title, "bold"), *([f"  {summary}"] if summary else [])]
        lines += style.table("<" * len(headings), [headings, *rows]) if rows else ()
    return "\n".join(lines) + "\n"


def as_markdown(diff: RevisionDiff) -> str:
    lines = [f"# vCon from {diff.old} to {diff.new}", "", f"{_tally(diff).capitalize()}."]
    for title, summary, headings, rows in _parts(diff):
        lines += ["", f"## {title}", *(["", summary] if summary else [])]
        if rows:
            # A rule's text is ours and has its names in backticks already. A file's name is the user's.
            cells = [[*row[:-1], markdown.code(row[-1]) if summary else row[-1]] for row in rows]
            coded = ([first, markdown.code(subject), *rest] for first, subject, *rest in cells)
            lines += ["", *markdown.table([heading.capitalize() for heading in headings], coded)]
    return "\n".join(lines) + "\n"
