"""What `spec check` found, as text for a terminal."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

from conformance.drafts import get_revision
from conformance.drafts.model import SEVERITIES
from conformance.editors.checking.check import DraftCheck
from conformance.editors.checking.findings import DraftFinding
from conformance.reports.style import Cell, Style
from conformance.util.text import counted

_COLOURS = {"passes": "good", "fails": "error", "broken": "error"}
_INDENT = " " * 10


def as_text(check: DraftCheck, folder: Path | None, style: Style) -> Iterator[str]:
    """The warnings and notes, the table that numbers the example files, and last the errors, which stay in sight."""
    files = [each.place for each in check.examples if folder and Path(each.place).is_relative_to(folder)]
    numbers = {place: f"#{number}" for number, place in enumerate(files, 1)}
    errors = [finding for finding in check.findings if finding.severity == "error"]
    others = [finding for finding in check.findings if finding.severity != "error"]
    yield style(f"{check.source}, checked as {check.draft}", "bold")
    yield from _findings("Warnings and notes", others, check.draft, numbers, style)
    if check.examples:
        yield from ("", style(f"Examples, with the files in {folder}" if files else "Examples", "bold"))
        labels = {place: f"{number:<3} {_within(place, folder)}" for place, number in numbers.items() if folder}
        yield from _examples(check, labels, style)
    for grammar in check.grammars:
        verdicts = [example.verdicts[grammar.name] for example in check.examples if grammar.name in example.verdicts]
        passing = f"{verdicts.count('passes')} of {counted(len(verdicts), 'example')} pass"
        yield style(f"{grammar.name} ({grammar.source}): {counted(grammar.vectors, 'vector')} tried, {passing}")
    yield from _findings("Errors", errors, check.draft, numbers, style)
    counts = Counter(finding.severity for finding in check.findings)
    totals = {severity: counted(counts[severity], severity) for severity in SEVERITIES}
    if contested := sum(bool(finding.contested) for finding in errors):
        totals["error"] += f" ({contested} contested)"
    yield from ("", f"{counted(len(check.examples), 'example')}: {', '.join(totals.values())}")


def _within(place: str, folder: Path) -> str:
    """The path below the folder, or the file's name where `--examples` names a single file."""
    inner = Path(place).relative_to(folder)
    return str(inner) if inner.name else folder.name


def _examples(check: DraftCheck, labels: Mapping[str, str], style: Style) -> Iterator[str]:
    judges = ["prose", *(grammar.name for grammar in check.grammars)]
    rows: list[list[str | Cell]] = [["example", "is", *judges]]
    for example in check.examples:
        cells = (example.form or example.kind, *(example.verdicts.get(judge, "-") for judge in judges))
        rows.append([labels.get(example.place, example.place), *((cell, _COLOURS.get(cell, "")) for cell in cells)])
    return style.table("<" * len(rows[0]), rows)


def _findings(
    title: str, findings: Sequence[DraftFinding], draft: str, numbers: Mapping[str, str], style: Style
) -> Iterator[str]:
    outline = get_revision(draft).outline
    if findings:
        yield from ("", style(title, "bold"))
    for section, group in groupby(findings, key=lambda finding: finding.section):
        yield style(f"§{section} {outline.get(section, '')}".rstrip() if section else "The whole draft", "bold")
        for each in group:
            label = style(f"[{each.kind} {each.rule}".rstrip() + "]", "dim")
            yield f"  {style(f'{each.severity:<7}', each.severity)} {style(each.message)} {label}"
            if each.contested:
                yield _INDENT + style(f"contested: {each.contested}", "warning")
            if each.examples:
                places = ", ".join(numbers.get(place, place) for place in each.examples)
                yield _INDENT + style(f"{each.pointer} in {places}".lstrip())
            if each.vectors:
                others = f" and {len(each.vectors) - 1:,} more" if each.vectors[1:] else ""
                yield style(f"{_INDENT}vector {each.vectors[0]}{others}  {each.excerpt}".rstrip(), "dim")
