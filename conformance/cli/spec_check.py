"""`spec check`: a draft's examples, JSON Schema and CDDL against its prose."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import msgspec

from conformance.reports.style import Cell, Style
from conformance.requirements import get_draft
from conformance.requirements.model import SEVERITIES
from conformance.spec.check import Check, check_draft
from conformance.spec.remarks import Remark
from conformance.text import counted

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
        print(*_lines(check, Style(sys.stdout)), sep="\n")
    return int(any(finding.severity == "error" for finding in check.findings))


def print_json(value: object) -> None:
    print(json.dumps(msgspec.to_builtins(value), indent=2))


def _lines(check: Check, style: Style) -> Iterator[str]:
    outline = get_draft(check.draft).outline
    yield style(f"{check.source}, checked as {check.draft}", "bold")
    for section, findings in groupby(check.findings, key=lambda finding: finding.section):
        yield ""
        yield style(f"§{section} {outline.get(section, '')}".rstrip() if section else "The whole draft", "bold")
        for finding in findings:
            yield from _finding(finding, style)
    yield ""
    judges = ["prose", *(grammar.name for grammar in check.grammars)]
    if check.examples:
        rows: list[list[str | Cell]] = [["example", "is", *judges]]
        for example in check.examples:
            cells = (example.form or example.kind, *(example.verdicts.get(judge, "-") for judge in judges))
            rows.append([example.place, *((cell, _COLOURS.get(cell, "")) for cell in cells)])
        yield from style.table("<" * len(rows[0]), rows)
        yield ""
    for grammar in check.grammars:
        verdicts = [example.verdicts[grammar.name] for example in check.examples if grammar.name in example.verdicts]
        passing = f"{verdicts.count('passes')} of {counted(len(verdicts), 'example')} pass"
        yield style(f"{grammar.name} ({grammar.source}): {counted(grammar.vectors, 'vector')} tried, {passing}")
    counts = Counter(finding.severity for finding in check.findings)
    totals = ", ".join(counted(counts[severity], severity) for severity in SEVERITIES)
    yield f"{counted(len(check.examples), 'example')}: {totals}"


def _finding(finding: Remark, style: Style) -> Iterator[str]:
    label = " ".join(filter(None, (finding.kind, finding.rule)))
    yield f"  {style(f'{finding.severity:<7}', finding.severity)} {style(finding.message)} {style(f'[{label}]', 'dim')}"
    if finding.examples:
        yield " " * 10 + style(f"{finding.pointer} in {', '.join(finding.examples)}".lstrip())
    if finding.vectors:
        others = f" and {len(finding.vectors) - 1:,} more" if finding.vectors[1:] else ""
        yield style(f"          vector {finding.vectors[0]}{others}  {finding.excerpt}".rstrip(), "dim")
