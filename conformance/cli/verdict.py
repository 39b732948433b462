"""How `run` and `merge` end: the report and the exit status, with or without a baseline."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from conformance.cli.console import complain
from conformance.reports.style import Style
from conformance.reports.terminal import gate_lines, overview
from conformance.results.gating.baseline import Baseline, load_baseline
from conformance.results.gating.gate import gate
from conformance.results.view import View
from conformance.util.errors import SetupError
from conformance.util.text import counted


def add_baseline(parser: ArgumentParser) -> None:
    parser.add_argument("--baseline", type=Path, metavar="FILE", help="fail only on what this file does not list")
    parser.add_argument("--fail-on-stale", action="store_true", help="also fail if it lists what has been fixed")


def baseline_of(arguments: Namespace) -> Baseline | None:
    if arguments.fail_on_stale and not arguments.baseline:
        raise SetupError("--fail-on-stale needs a --baseline")
    return load_baseline(arguments.baseline) if arguments.baseline else None


def _status(views: Sequence[View], passes: bool) -> int:
    if not passes:
        return 1
    # Otherwise a store would pass on an archive by not claiming its signed or older vCons.
    for view in views:
        if view.is_only_own and (unsent := view.own.sound_not_sent) and not view.run.header.selection.shard:
            sys.stdout.flush()
            return complain(
                f"the verdict is not whole: {view.claims.name} was not sent {counted(unsent, 'vCon')} without errors"
            )
    return 0


def conclude(folder: Path, views: Sequence[View], baseline: Baseline | None, arguments: Namespace) -> int:
    style = Style(sys.stdout)
    if baseline is None or arguments.verbosity == "verbose":
        print(*overview.render(views, folder, style, arguments.verbosity), *[""] * bool(baseline), sep="\n")
    if baseline is None:
        return _status(views, all(view.verdict() == "conforms" for view in views))
    outcome = gate(baseline, views, arguments.fail_on_stale)
    print(*gate_lines.render(outcome, style, arguments.verbosity, folder, arguments.baseline), sep="\n")
    return _status(views, outcome.passes)
