"""`baseline`: the errors and missed checks of a run, as the known gaps."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.console import print_bytes
from conformance.results.gating.baseline import Baseline, load_baseline
from conformance.results.gating.updating import updated
from conformance.results.reading import read_run
from conformance.results.view import views_of
from conformance.util import files, stored
from conformance.util.collecting import collecting_seldom
from conformance.util.errors import SetupError
from conformance.util.text import counted, printable


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="the folder or the log of a run")
    parser.add_argument("--output", type=Path, metavar="FILE", help="a baseline to make or update (default: stdout)")


@collecting_seldom()
def main(arguments: Namespace) -> int:
    output: Path | None = arguments.output
    run = read_run(arguments.run)
    if run.header.selection.shard:
        raise SetupError(f"{arguments.run} is one shard of a run; merge the shards first")
    if output and output.exists() and not output.is_file():
        raise SetupError(f"{output} is not a file")
    # A file that does not load as a baseline is refused, since it may hold reasons with a slip in them.
    old = load_baseline(output) if output and output.exists() and output.stat().st_size else Baseline()
    new = updated(old, views_of([run]))
    if output is None:
        print_bytes(stored.encode(new))
        return 0
    files.write_whole(output, stored.encode(new), run.mode)
    before, after = ({(entry.implementation, entry.id) for entry in each.entries} for each in (old, new))
    changes = f"{len(after - before)} added, {len(before - after)} removed"
    print(printable(f"{output}: {counted(len(after), 'known gap')} ({changes})"))
    return 0
