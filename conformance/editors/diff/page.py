"""Two revisions compared, as data, text and Markdown."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from conformance.editors.diff.changes import RevisionChange
from conformance.editors.diff.flips import FlipTally, by_rule
from conformance.editors.markup import with_code
from conformance.reports import markdown
from conformance.reports.style import Style
from conformance.util.text import counted

FORMAT, VERSION = "vcon-conformance-revision-diff", 1
_RULES_SHOWN = 20


class RevisionDiff(Struct, frozen=True, omit_defaults=True):
    format: str
    version: int
    old: str
    new: str
    changes: list[RevisionChange]
    vectors: FlipTally
    corpus: FlipTally | None
    # A line for each reason why part of the corpus was not judged.
    passed_over: list[str] = []


def _parts(diff: RevisionDiff) -> Iterator[tuple[str, str, list[str], list[list[str]]]]:
    """Yield the title, summary, column headings and rows of each part."""
    for kind, group in groupby(diff.changes, lambda change: change.kind):
        headings = [f"in {diff.old if kind == 'removed' else diff.new}", "subject", "change"]
        yield kind.capitalize(), "", headings, [[change.section, change.subject, change.detail] for change in group]
    for title, noun, tally in (("Vectors", "vector", diff.vectors), ("Corpus", "document", diff.corpus)):
        if tally:
            summary = (
                f"Of {counted(tally.documents, noun)}, {tally.valid_before:,} valid under {diff.old} and "
                f"{tally.valid_after:,} under {diff.new}, the label aside: {len(tally.become_invalid):,} become "
                f"invalid and {len(tally.become_valid):,} become valid."
            )
            causes = {"invalid": by_rule(tally.become_invalid), "valid": by_rule(tally.become_valid)}
            if any(each[_RULES_SHOWN:] for each in causes.values()):
                summary += f" These are the {_RULES_SHOWN} commonest rules each way; the JSON format has them all."
            rows = [[verdict, *cause] for verdict, each in causes.items() for cause in each[:_RULES_SHOWN]]
            yield title, summary, ["become", "by the rule", f"{noun}s", "such as"], rows


def _change_counts(diff: RevisionDiff) -> str:
    counts = Counter(change.kind for change in diff.changes)
    return ", ".join(f"{count} {kind}" for kind, count in counts.items()) or "no change"


def as_text(diff: RevisionDiff, style: Style) -> Iterator[str]:
    yield style(f"From {diff.old} to {diff.new}: {_change_counts(diff)}.", "bold")
    for title, summary, headings, rows in _parts(diff):
        yield from ("", style(title, "bold"), *([f"  {summary}"] if summary else []))
        yield from style.table("<" * len(headings), [headings, *rows]) if rows else ()
    yield from (f"  {style(line)}" for line in diff.passed_over)


def as_markdown(diff: RevisionDiff) -> Iterator[str]:
    yield from (f"# vCon from {diff.old} to {diff.new}", "", f"{_change_counts(diff).capitalize()}.")
    for title, summary, headings, rows in _parts(diff):
        yield from ("", f"## {title}", *(["", summary] if summary else []))
        if rows:
            # The last cell is a file's name in a part with a summary, and otherwise the words of a rule.
            escape = markdown.code if summary else with_code
            cells = ([first, markdown.code(subject), *rest, escape(last)] for first, subject, *rest, last in rows)
            yield from ("", *markdown.table([heading.capitalize() for heading in headings], cells))
    for line in diff.passed_over:
        yield from ("", markdown.text(line))
