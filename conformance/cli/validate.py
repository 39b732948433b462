"""`validate`: documents against a draft."""

import sys
from argparse import ArgumentParser, Namespace

import msgspec

from conformance.cli.main import complain
from conformance.cli.progress import progress_bar
from conformance.errors import SetupError
from conformance.reports.findings import Tally, render_report
from conformance.reports.style import Style
from conformance.validator.api import validate_file
from conformance.validator.document import Validator
from conformance.validator.sources import STDIN, find_files


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders; - is standard input")
    parser.add_argument("--draft", help="default: core-04")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=("text", "summary", "jsonl"),
        default="text",
        help="every finding, only the counts by rule, or a JSON line for each document",
    )
    parser.add_argument(
        "--waive", action="append", default=[], metavar="RULE", help="report a rule's findings without failing on them"
    )


def main(arguments: Namespace) -> int:
    if not arguments.paths and sys.stdin.isatty():
        raise SetupError("name a file or a folder to validate, or pipe a document in")
    validator = Validator(arguments.draft, [rule.strip() for rules in arguments.waive for rule in rules.split(",")])
    style, tally, encoder = Style(sys.stdout), Tally(), msgspec.json.Encoder()
    with progress_bar() as progress:
        reports = (
            report for file in find_files(arguments.paths or [STDIN]) for report in validate_file(validator, file)
        )
        for done, report in enumerate(reports, 1):
            tally.add(report)
            if report.error:
                complain(f"{report.source}: {report.error}")
            if arguments.format == "jsonl":
                sys.stdout.buffer.write(encoder.encode(report) + b"\n")
            elif arguments.format == "text" and report.findings:
                sys.stdout.write(render_report(report, style))
            progress("documents", done, None)
    if not tally.verdicts:
        return 2 if tally.unreadable else complain("no document was found")
    if arguments.format != "jsonl":
        if tally.findings and (arguments.format == "summary" or tally.verdicts.total() > 1):
            print("", *tally.by_rule(style), "", sep="\n")
        print(tally.total())
    return 2 if tally.unreadable else 1 if tally.verdicts[False] or tally.verdicts[None] else 0
