"""How `run` and `merge` end: the report and the exit status, with or without a baseline."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from conformance.reports import terminal
from conformance.reports.comparison import against_baseline
from conformance.reports.style import Style
from conformance.results.baseline import Baseline, load_baseline
from conformance.results.gate import gate
from conformance.results.view import View
from conformance.util.errors import SetupError
from conformance.util.shell import command_line


def add_baseline(parser: ArgumentParser) -> None:
    parser.add_argument("--baseline", type=Path, metavar="FILE", help="fail only on what this file does not list")
    parser.add_argument("--fail-on-stale", action="store_true", help="also fail if it lists what has been fixed")


def baseline_of(arguments: Namespace) -> Baseline | None:
    if arguments.fail_on_stale and not arguments.baseline:
        raise SetupError("--fail-on-stale needs a --baseline")
    return load_baseline(arguments.baseline) if arguments.baseline else None


def conclude(folder: Path, views: Sequence[View], baseline: Baseline | None, arguments: Namespace) -> int:
    style = Style(sys.stdout)
    print(*terminal.render(views, folder, style, arguments.verbosity), sep="\n")
    if baseline is None:
        return 0 if all(view.verdict() == "conforms" for view in views) else 1
    outcome = gate(baseline, views, arguments.fail_on_stale)
    print("", *against_baseline(outcome, style, "--fail-on-stale"), sep="\n")
    if any(each.news or each.changes.regressed for each in outcome.gates):
        command = command_line(("vcon-conformance", "baseline", str(folder), "--output", str(arguments.baseline)))
        print(style(f"To bring the baseline up to date: {command}"))
    return 0 if outcome.passes else 1
