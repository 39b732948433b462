"""`compare`: the regressions and fixes between two runs."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from conformance.reports.comparison import as_markdown, as_text
from conformance.reports.style import Style
from conformance.results.comparison import compare
from conformance.results.log import read_run


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD", help="the folder or the log of the earlier run")
    parser.add_argument("new", type=Path, metavar="NEW", help="that of the later run")
    parser.add_argument("--format", type=str.lower, choices=("text", "markdown", "json"), default="text")
    parser.epilog = "Exit status: 1 if there is a regression."


def main(arguments: Namespace) -> int:
    comparison = compare(read_run(arguments.old), read_run(arguments.new))
    if arguments.format == "json":
        sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(comparison)) + b"\n")
    elif arguments.format == "markdown":
        print(*as_markdown(comparison), sep="\n")
    else:
        print(*as_text(comparison, Style(sys.stdout)), sep="\n")
    return 1 if comparison.regressed else 0
