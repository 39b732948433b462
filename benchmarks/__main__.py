"""Print every ratio from one run, as a Markdown table."""

import argparse
import os
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from benchmarks import commands, generation, in_process, runs
from benchmarks.timing import Row

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--schema", type=Path, required=True, help="the working group's JSON Schema for core-03")
parser.add_argument("--corpus", type=Path, required=True, help="a folder of folders of real vCons")
parser.add_argument("--old", type=Path, metavar="PYTHON", help="an interpreter with release 0.1.0, to compare with")
parser.add_argument("groups", nargs="*", help="default: all of them")
arguments = parser.parse_args()
schema = arguments.schema.absolute()

with tempfile.TemporaryDirectory() as folder:
    scratch = Path(folder)
    # Every command has its bytecode cached, as by default, whatever this shell says.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    groups: dict[str, Callable[[], Iterable[Row]]] = {
        "validate": lambda: in_process.validating(schema, arguments.corpus),
        "diff": in_process.comparing,
        "large": lambda: (*in_process.large_media(), *in_process.growth()),
        "files": lambda: (*commands.validating(schema, scratch), *commands.memory_and_growth(scratch)),
        "real-files": lambda: commands.real_files(schema, arguments.corpus, arguments.old, scratch),
        "run": lambda: runs.beside_pytest(schema, scratch),
        "transports": lambda: runs.for_each_vector(scratch),
        "cores": lambda: runs.on_all_cores(arguments.old, scratch),
        "http": lambda: runs.over_http(arguments.old, scratch),
        "shrinking": lambda: runs.narrowing(scratch),
        "run-growth": lambda: runs.growth(scratch),
        "generate": lambda: (Row(*row, target="4") for row in generation.measure(schema)),
    }
    if unknown := set(arguments.groups) - groups.keys():
        parser.error(f"there is no group {min(unknown)}; the groups are {', '.join(groups)}")
    print("| Work | Beside | Ours | Theirs | Ratio | Target |\n|---|---|--:|--:|--:|--:|")
    for name in arguments.groups or groups:
        for row in groups[name]():
            ours, theirs = (f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in (row.ours, row.theirs))
            cells = row.work, row.beside, f"{ours} {row.unit}", f"{theirs} {row.unit}", f"{row.ratio:.2f}", row.target
            print(f"| {' | '.join(cells)} |", flush=True)
