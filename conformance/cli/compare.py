"""`compare`: the regressions and fixes between two runs or two events, or during one event."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.console import print_bytes
from conformance.interop.folder import is_event
from conformance.reports.comparison import as_markdown, as_text
from conformance.reports.style import Style
from conformance.results import log
from conformance.results.gating.comparison import compare
from conformance.results.reading import read_run
from conformance.util import stored
from conformance.util.collecting import collecting_seldom
from conformance.util.errors import SetupError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD", help="the folder or the log of the earlier run, or an event")
    parser.add_argument(
        "new",
        type=Path,
        nargs="?",
        metavar="NEW",
        help="that of the later one; without it, all that changed during the event",
    )
    parser.add_argument("--format", type=str.lower, choices=("text", "markdown", "json"), default="text")
    parser.epilog = "Exit status: 1 if there is a regression."


@collecting_seldom()
def main(arguments: Namespace) -> int:
    events = [each for each in (arguments.old, arguments.new) if each and is_event(each)]
    if len(events) == (2 if arguments.new else 1):
        from conformance.cli.events import compare_events

        return compare_events(arguments.old, arguments.new, arguments.format)
    if not arguments.new:
        raise SetupError(f"{arguments.old} is not the folder of an event, so name the later run too")
    if events and not (events[0] / log.FILE_NAME).exists():
        raise SetupError(f"{events[0]} is an event, and can only be compared with another")
    comparison = compare(read_run(arguments.old), read_run(arguments.new))
    if arguments.format == "json":
        print_bytes(stored.encode(comparison))
    elif arguments.format == "markdown":
        print_bytes("\n".join([*as_markdown(comparison), ""]).encode())
    else:
        print_bytes("\n".join([*as_text(comparison, Style(sys.stdout)), ""]).encode())
    return 1 if comparison.regressed else 0
