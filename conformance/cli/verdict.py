"""How `run` and `merge` end: the report and the exit status, with or without a baseline."""

import shlex
import sys
from argparse import ArgumentParser
from pathlib import Path

from conformance.reports import profile, terminal
from conformance.reports.comparison import against_baseline
from conformance.reports.style import Style
from conformance.results.baseline import Baseline, departures
from conformance.results.log import Run
from conformance.results.summary import ImplementationSummary, Summary
from conformance.vectors.profiles import PROFILES


def add_baseline(parser: ArgumentParser) -> None:
    parser.add_argument("--baseline", type=Path, metavar="FILE", help="succeed if the error gaps are exactly these")


def conclude(folder: Path, run: Run, summary: Summary, baseline: Baseline | None, baseline_path: Path | None) -> int:
    style = Style(sys.stdout)
    print(*terminal.render(run, summary, folder, style), sep="\n")
    if summary.selection.profile:
        for implementation in summary.implementations:
            print("", *profile.render(PROFILES[summary.selection.profile], implementation, style), sep="\n")
    if baseline is None:
        return 0 if all(each.conforms for each in summary.implementations) else 1
    found = departures(baseline, run, summary)
    print("", *against_baseline(found, style), sep="\n")
    if found:
        command = shlex.join(("vcon-conformance", "baseline", str(folder), "--output", str(baseline_path)))
        print(style(f"To accept this: {command}"))
    # Part of a run may well show nothing, but a whole run without a verdict is not a known gap.
    if not summary.selection and any(map(_lacks_verdict, summary.implementations)):
        print(style("A baseline does not make up for a missing verdict.", "error"))
        return 1
    return 1 if found else 0


def _lacks_verdict(implementation: ImplementationSummary) -> bool:
    return not implementation.conforms and all(gap.severity != "error" for gap in implementation.gaps)
