"""Mutate a library in a scratch folder, and count the mutants that a run shows as a new failure."""

import argparse
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from difflib import unified_diff
from fnmatch import fnmatchcase
from pathlib import Path

from benchmarks.mutation.mutants import mutants_of, sample
from benchmarks.mutation.subjects import Draw, load_subject
from benchmarks.mutation.trials import Trials
from conformance.transports.discovery import find_target
from conformance.util.errors import SetupError


def main(arguments: argparse.Namespace) -> None:
    target = find_target(arguments.adapter)
    subject = load_subject(arguments.data or Path(__file__).with_name(f"{target.manifest.name}.toml"))
    draw = next((each for each in subject.draws if each.seed == arguments.seed), Draw(arguments.seed, 150))
    counts = Counter[str]()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        trials = Trials(target, subject.package, Path(folder), stack)
        mutants = mutants_of(trials.package, subject)
        chosen = sample(mutants, Draw(draw.seed, arguments.size or draw.size), subject.draws)
        for mutant in chosen:
            if arguments.only and not any(fnmatchcase(mutant.id, pattern) for pattern in arguments.only):
                continue
            source, verdict, test = mutant.source(), "set aside", ""
            if not subject.is_set_aside(mutant.id):
                verdict, test = trials.fate_of(mutant.file, mutant.lines, source)
            counts[verdict] += 1
            print(f"{verdict:10}{mutant.id}  {test}".rstrip(), flush=True)
            if arguments.show and verdict not in ("caught", "set aside"):
                change = unified_diff(mutant.module.code.splitlines(), source.splitlines(), n=0)
                print(*(f"    {line[0]} {line[1:].strip()}" for line in list(change)[3:]), sep="\n")
    scored = counts.total() - counts["set aside"]
    tally = ", ".join(f"{count} {verdict}" for verdict, count in sorted(counts.items()))
    print(f"\n{counts.total()} of {len(mutants)} mutants, seed {draw.seed}: {tally}")
    print(f"Caught {counts['caught']} of {scored}: {counts['caught'] / max(scored, 1):.1%}")


parser = argparse.ArgumentParser(prog="python -m benchmarks.mutation", description=__doc__)
parser.add_argument("adapter", help="vcon-lib, python-vcon, or another Python library's adapter with --data")
parser.add_argument("--data", type=Path, help="the library's data file; default: the one in this folder")
parser.add_argument("--seed", type=int, required=True, help="one that the data file lists, or a new one")
parser.add_argument("--size", type=int, help="default: the size that is listed for the seed, or 150")
parser.add_argument("--only", nargs="+", metavar="PATTERN", help="try only the sample's mutants whose id matches")
parser.add_argument("--show", action="store_true", help="print the change of each survivor")
try:
    main(parser.parse_args())
except SetupError as error:
    sys.exit(str(error))
