"""`compare`: the regressions and fixes between two runs."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.console import print_bytes
from conformance.reports.comparison import as_markdown, as_text
from conformance.reports.style import Style
from conformance.results.comparison import compare
from conformance.results.reading import read_run
from conformance.util import stored


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD", help="the folder or the log of the earlier run")
    parser.add_argument("new", type=Path, metavar="NEW", help="that of the later run")
    parser.add_argument("--format", type=str.lower, choices=("text", "markdown", "json"), default="text")
    parser.epilog = "Exit status: 1 if there is a regression."


def main(arguments: Namespace) -> int:
    comparison = compare(read_run(arguments.old), read_run(arguments.new))
    if arguments.format == "json":
        print_bytes(stored.encode(comparison))
    elif arguments.format == "markdown":
        print_bytes("\n".join([*as_markdown(comparison), ""]).encode())
    else:
        print_bytes("\n".join([*as_text(comparison, Style(sys.stdout)), ""]).encode())
    return 1 if comparison.regressed else 0
