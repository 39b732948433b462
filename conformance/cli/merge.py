"""`merge`: the shards of a run, or the runs of a CI matrix, as one run."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.options import add_out
from conformance.cli.verdict import add_baseline, conclude
from conformance.results.baseline import load_baseline
from conformance.results.folder import save
from conformance.results.log import read_run
from conformance.results.merging import Part, merge


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("parts", nargs="+", type=Path, metavar="DIR", help="the folder or the log of each part")
    add_out(parser)
    add_baseline(parser)


def main(arguments: Namespace) -> int:
    baseline = load_baseline(arguments.baseline) if arguments.baseline else None
    run = merge([Part(str(path), read_run(path)) for path in arguments.parts])
    folder, summary = save(run, arguments.out)
    return conclude(folder, run, summary, baseline, arguments.baseline)
