"""`run`: vectors through implementations."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.gap_check import conclude_gap
from conformance.cli.options import (
    add_out,
    add_python,
    add_selection,
    add_show_values,
    add_timeout,
    add_verbosity,
    count,
    python_of,
    selection_of,
    shard,
)
from conformance.cli.progress import progress_bar
from conformance.cli.verdict import add_baseline, baseline_of, conclude
from conformance.operations import OPERATIONS
from conformance.results.log import PARTIAL_NAME
from conformance.results.repeating import GapCheck
from conformance.runner.plan import Plan
from conformance.runner.run import execute
from conformance.transports.discovery import find_target
from conformance.util import limits
from conformance.util.collecting import collecting_seldom, skip_last_collection
from conformance.util.errors import SetupError
from conformance.workers import usable_cores


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "adapters",
        nargs="*",
        default=["reference"],
        metavar="ADAPTER",
        help="a name, a manifest or its folder (default: reference)",
    )
    parser.add_argument("--draft", action="append", default=[], help="default: each draft that the adapter claims")
    add_out(parser)
    add_timeout(parser)
    parser.add_argument(
        "--vectors",
        action="append",
        default=[],
        type=Path,
        metavar="DIR",
        help="add a generated set, or your own vCons",
    )
    add_show_values(parser)
    add_python(parser)
    jobs, default = min(usable_cores(), limits.COPIES), f"default: one for each core, up to {limits.COPIES}"
    parser.add_argument("--jobs", type=count, default=jobs, metavar="N", help=f"worker processes; {default}")
    parser.add_argument("--resume", action="store_true", help="go on with the run that was cut short in --out")
    parser.add_argument("--operation", action="append", default=[], type=str.lower, choices=OPERATIONS)
    parser.add_argument("--profile", type=str.lower, choices=("storage",), help="run a checklist of known faults")
    parser.add_argument("--shard", type=shard, metavar="I/N", help="run one of N parts, to be merged later")
    parser.add_argument("--gap", metavar="CHECK", help="as a gap's command has it: exit with 0 only if that is gone")
    add_verbosity(parser)
    add_baseline(parser)
    add_selection(parser)


@collecting_seldom()
def main(arguments: Namespace) -> int:
    skip_last_collection()
    baseline = baseline_of(arguments)
    check = None if arguments.gap is None else GapCheck.parse(arguments.gap)
    if check and (arguments.baseline or arguments.adapters[1:]):
        raise SetupError("--gap takes one adapter and no --baseline")
    python = python_of(arguments)
    targets = [find_target(reference, python) for reference in arguments.adapters]
    selection = selection_of(arguments)
    plan = Plan(
        targets, arguments.draft, selection, arguments.timeout, arguments.vectors, arguments.show_values, python.options
    )
    with progress_bar() as progress:
        try:
            folder, views = execute(plan, arguments.out, progress, arguments.resume, arguments.jobs)
        except KeyboardInterrupt:
            if arguments.out and (arguments.out / PARTIAL_NAME).exists():
                print("To go on from here, repeat the command with --resume.", file=sys.stderr)
            raise
    if check:
        return conclude_gap(check, views[0], folder, arguments.verbosity)
    return conclude(folder, views, baseline, arguments)
