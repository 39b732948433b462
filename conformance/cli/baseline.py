"""`baseline`: the error gaps of a run, as the known ones."""

import os
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.results.baseline import Baseline, load_baseline, updated
from conformance.results.log import read_run
from conformance.results.summary import summarise
from conformance.util.errors import SetupError
from conformance.util.text import counted, printable


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("run", type=Path, metavar="RUN", help="the folder or the log of a run")
    parser.add_argument("--output", type=Path, metavar="FILE", help="a baseline to make or update (default: stdout)")


def main(arguments: Namespace) -> int:
    output: Path | None = arguments.output
    run = read_run(arguments.run)
    if run.header.selection.shard:
        raise SetupError(f"{arguments.run} is one shard of a run; merge the shards first")
    if output and output.exists() and not output.is_file():
        raise SetupError(f"{output} is not a file")
    # A file that does not load as a baseline is refused, since it may hold reasons with a slip in them.
    old = load_baseline(output) if output and output.exists() and output.stat().st_size else Baseline()
    new = updated(old, run, summarise(run))
    if output is None:
        sys.stdout.buffer.write(new.encode())
        return 0
    _replace(output.resolve(), new.encode())
    before, after = ({(entry.implementation, entry.id) for entry in each.entries} for each in (old, new))
    changes = f"{len(after - before)} added, {len(before - after)} removed"
    print(printable(f"{output}: {counted(len(after), 'known gap')} ({changes})"))
    return 0


def _replace(path: Path, data: bytes) -> None:
    """Renamed into place, so that a full disk never loses the reasons."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        unfinished.write_bytes(data)
        unfinished.replace(path)
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}") from None
    finally:
        unfinished.unlink(missing_ok=True)
