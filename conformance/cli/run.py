"""`run`: vectors through implementations."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.options import add_out, add_selection, add_timeout, selection_of, shard
from conformance.cli.progress import progress_bar
from conformance.cli.verdict import add_baseline, conclude
from conformance.operations import OPERATIONS
from conformance.results.baseline import load_baseline
from conformance.results.log import PARTIAL_NAME
from conformance.runner.run import Plan, execute
from conformance.transports.discovery import find_target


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
    parser.add_argument("--resume", action="store_true", help="go on with the run that was cut short in --out")
    parser.add_argument("--operation", action="append", default=[], type=str.lower, choices=OPERATIONS)
    parser.add_argument("--profile", type=str.lower, choices=("storage",), help="run a checklist of known faults")
    parser.add_argument("--shard", type=shard, metavar="I/N", help="run one of N parts, to be merged later")
    add_baseline(parser)
    add_selection(parser)


def main(arguments: Namespace) -> int:
    baseline = load_baseline(arguments.baseline) if arguments.baseline else None
    targets = [find_target(reference) for reference in arguments.adapters]
    plan = Plan(targets, arguments.draft, selection_of(arguments), arguments.timeout, arguments.vectors)
    with progress_bar() as progress:
        try:
            folder, run, summary = execute(plan, arguments.out, progress, arguments.resume)
        except KeyboardInterrupt:
            if arguments.out and (arguments.out / PARTIAL_NAME).exists():
                print("To go on from here, repeat the command with --resume.", file=sys.stderr)
            raise
    return conclude(folder, run, summary, baseline, arguments.baseline)
