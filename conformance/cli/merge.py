"""`merge`: the shards of a run, or the runs of a CI matrix, as one run."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.options import add_out, add_verbosity
from conformance.cli.verdict import add_baseline, baseline_of, conclude
from conformance.results.folder import claimed, clear, save
from conformance.results.merging import Part, merge
from conformance.results.reading import read_run
from conformance.util.collecting import collecting_seldom


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("parts", nargs="+", type=Path, metavar="DIR", help="the folder or the log of each part")
    add_out(parser)
    add_verbosity(parser)
    add_baseline(parser)


@collecting_seldom()
def main(arguments: Namespace) -> int:
    baseline = baseline_of(arguments)
    run = merge([Part(str(path), read_run(path)) for path in arguments.parts])
    with claimed(arguments.out) as folder:
        clear(folder)
        views = save(folder, run)
    return conclude(folder, views, baseline, arguments)
