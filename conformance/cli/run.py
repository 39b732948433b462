"""`run`: golden vectors through implementations."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.adapters.discovery import find_target
from conformance.adapters.interface import OPERATIONS
from conformance.cli.options import add_selection, seconds, selection_of
from conformance.cli.progress import progress_bar
from conformance.reports import terminal
from conformance.reports.style import Style
from conformance.runner.run import DEFAULT_TIMEOUT, Plan, execute


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "adapters",
        nargs="*",
        default=["reference"],
        metavar="ADAPTER",
        help="a name or a manifest (default: reference)",
    )
    parser.add_argument("--draft", action="append", default=[], help="default: each draft that the adapter claims")
    parser.add_argument("--out", type=Path, metavar="DIR", help="default: a new folder in ./reports")
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for each call (default: %(default)g)",
    )
    parser.add_argument("--operation", action="append", default=[], type=str.lower, choices=OPERATIONS)
    add_selection(parser)


def main(arguments: Namespace) -> int:
    targets = [find_target(reference) for reference in arguments.adapters]
    plan = Plan(targets, arguments.draft, selection_of(arguments), arguments.timeout)
    with progress_bar() as progress:
        folder, run, summary = execute(plan, arguments.out, progress)
    print(*terminal.render(run, summary, folder, Style(sys.stdout)), sep="\n")
    return 0 if all(implementation.conforms for implementation in summary.implementations) else 1
