"""How `run --gap` ends: with 0 if the gap is gone, whatever else the run shows."""

import sys
from pathlib import Path

from conformance.reports.style import Style, Verbosity
from conformance.reports.terminal.gap_lines import whole_gap
from conformance.results.repeating import GapCheck
from conformance.results.view import View
from conformance.util.text import counted


def conclude_gap(check: GapCheck, view: View, folder: Path, verbosity: Verbosity) -> int:
    style, remains, answered = Style(sys.stdout), check.remains(view.sighted), check.answered(view.logged)
    left = [gap for gap in view.gaps if gap.id in remains]
    vectors = counted(len({name for gap in left for name in gap.vectors}), "vector")
    is_gone = not left and answered >= max(check.answers, 1)
    if check.gap in remains:
        verdict = f"is still there, on {vectors}"
    elif left:
        verdict = f"is not gone: it shows as {counted(len(left), 'new gap')}, on {vectors}"
    elif not is_gone:
        verdict = f"is not shown to be gone: only {answered:,} of {max(check.answers, 1):,} answers could show it"
    else:
        verdict = "is gone" + (f"; {counted(len(view.gaps), 'other gap')} on these vectors" if view.gaps else "")
    # What keeps the vectors from being answered is among the other gaps.
    telling = left or ([] if is_gone else view.gaps)
    for gap in {"quiet": [], "short": telling[:3], "verbose": view.gaps}[verbosity]:
        print(*whole_gap(view, gap, folder, style), "", sep="\n")
    print(style(f"Gap {check.gap} {verdict}.", "good" if is_gone else "error"))
    return 0 if is_gone else 1
