"""`spec check`: a draft's examples, JSON Schema and CDDL against its prose."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path

import msgspec

from conformance.drafts.model import SEVERITIES
from conformance.editors.checking.check import Check, check_draft
from conformance.editors.checking.findings import Remark
from conformance.extensions.discovery import get_draft
from conformance.reports.style import Cell, Style
from conformance.util.text import counted

_COLOURS = {"passes": "good", "fails": "error", "broken": "error"}


def add_source(parser: ArgumentParser) -> None:
    """The options that `spec coverage` has too."""
    parser.add_argument("source", type=Path, metavar="DRAFT", help="as text, kramdown Markdown or xml2rfc XML")
    parser.add_argument("--draft", help="the revision that it is, or is closest to (default: found from its text)")
    parser.add_argument("--format", type=str.lower, choices=("text", "json"), default="text")


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--schema", type=Path, metavar="FILE", help="its JSON Schema (default: the one that it prints)")
    parser.add_argument("--cddl", type=Path, metavar="FILE", help="its CDDL (default: the one that it prints)")
    parser.add_argument("--examples", type=Path, metavar="DIR", help="a folder of example files to check as well")


def main(arguments: Namespace) -> int:
    grammars = {"schema": arguments.schema, "cddl": arguments.cddl}
    check = check_draft(arguments.source, arguments.draft, grammars, arguments.examples)
    if arguments.format == "json":
        print_json(check)
    else:
        print(*_lines(check, arguments.examples, Style(sys.stdout)), sep="\n")
    return int(any(finding.severity == "error" for finding in check.findings))


def print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value), indent=2))


def _lines(check: Check, folder: Path | None, style: Style) -> Iterator[str]:
    """The errors come last, where a terminal leaves them in sight, and just below the table that numbers the files."""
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
    """`--examples` can also name one file."""
    inner = Path(place).relative_to(folder)
    return str(inner) if inner.name else folder.name


def _examples(check: Check, labels: Mapping[str, str], style: Style) -> Iterator[str]:
    judges = ["prose", *(grammar.name for grammar in check.grammars)]
    rows: list[list[str | Cell]] = [["example", "is", *judges]]
    for example in check.examples:
        cells = (example.form or example.kind, *(example.verdicts.get(judge, "-") for judge in judges))
        rows.append([labels.get(example.place, example.place), *((cell, _COLOURS.get(cell, "")) for cell in cells)])
    yield from style.table("<" * len(rows[0]), rows)


def _findings(
    title: str, findings: Sequence[Remark], draft: str, numbers: Mapping[str, str], style: Style
) -> Iterator[str]:
    outline = get_draft(draft).outline
    if findings:
        yield from ("", style(title, "bold"))
    for section, group in groupby(findings, key=lambda finding: finding.section):
        yield style(f"§{section} {outline.get(section, '')}".rstrip() if section else "The whole draft", "bold")
        for finding in group:
            yield from _finding(finding, numbers, style)


def _finding(finding: Remark, numbers: Mapping[str, str], style: Style) -> Iterator[str]:
    label = " ".join(filter(None, (finding.kind, finding.rule)))
    yield f"  {style(f'{finding.severity:<7}', finding.severity)} {style(finding.message)} {style(f'[{label}]', 'dim')}"
    if finding.contested:
        yield " " * 10 + style(f"contested: {finding.contested}", "warning")
    if finding.examples:
        places = ", ".join(numbers.get(place, place) for place in finding.examples)
        yield " " * 10 + style(f"{finding.pointer} in {places}".lstrip())
    if finding.vectors:
        others = f" and {len(finding.vectors) - 1:,} more" if finding.vectors[1:] else ""
        yield style(f"          vector {finding.vectors[0]}{others}  {finding.excerpt}".rstrip(), "dim")
