"""`fuzz`: generated vectors through implementations, with what fails shrunk."""

import math
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from conformance.cli.generate import add_recipe, recipe_of
from conformance.cli.options import add_out, add_python, add_timeout, add_verbosity, count, python_of, seconds
from conformance.cli.progress import progress_bar
from conformance.extensions.discovery import get_draft
from conformance.generation.recipes import usable_sites
from conformance.operations import GENERAL
from conformance.reports.style import Style
from conformance.reports.terminal import overview
from conformance.runner import disagreements
from conformance.runner.disagreements import Disagreement
from conformance.runner.fuzzing import FOUND, Campaign, fuzz
from conformance.runner.plan import Plan, claimed_drafts
from conformance.transports.discovery import Target, find_target
from conformance.util.text import counted, shorten
from conformance.vectors.selection import Selection

_DEFAULT_COUNT = 1000


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("adapters", nargs="+", metavar="ADAPTER", help="a name or a manifest")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="default: %(default)s")
    parser.add_argument("--count", type=count, metavar="N", help=f"stop after N documents (default: {_DEFAULT_COUNT})")
    parser.add_argument("--time", type=seconds, metavar="SECONDS", help="stop after this time")
    add_out(parser)
    parser.add_argument("--draft", action="append", default=[], help="default: each draft that an adapter claims")
    parser.add_argument("--operation", action="append", default=[], type=str.lower, choices=GENERAL)
    add_timeout(parser)
    add_python(parser)
    add_verbosity(parser)
    add_recipe(parser)


def main(arguments: Namespace) -> int:
    python = python_of(arguments)
    targets = [find_target(reference, python) for reference in arguments.adapters]
    names = arguments.draft or [name for target in targets for name in _default_drafts(target, arguments)]
    recipes = [recipe_of(arguments, draft.name) for draft in dict.fromkeys(map(get_draft, names))]
    # The verdicts are about these vectors, and say nothing of the golden ones.
    selection = Selection(vectors=(f"fuzzed.{arguments.seed}.*", "found.*"), operations=tuple(arguments.operation))
    plan = Plan(targets, arguments.draft, selection, arguments.timeout, python_options=python.options)
    most = arguments.count or (math.inf if arguments.time else _DEFAULT_COUNT)
    with progress_bar() as progress:
        campaign = Campaign(plan, recipes, arguments.seed, most, arguments.time or math.inf)
        folder, views, documents = fuzz(campaign, arguments.out, progress)
    style = Style(sys.stdout)
    found = disagreements.disagreements(views)
    if len(targets) > 1:
        disagreements.write(folder, found)

    def added(most: int | None) -> Iterator[str]:
        yield from _disagreements(found, most, folder, style) if len(targets) > 1 else ()
        where = f"{folder / FOUND}" if most is None else f"{FOUND}, beside the results"
        saved = f" The evidence is a set of vectors in {where}." if (folder / FOUND).exists() else ""
        words = f"Generated {counted(documents, 'document')} from the seed {arguments.seed}.{saved}"
        yield from [style(words)] if most is None else style.wrap(words)

    print(*overview.render(views, folder, style, arguments.verbosity, added), sep="\n")
    return 0 if all(view.verdict() == "conforms" for view in views) else 1


def _default_drafts(target: Target, arguments: Namespace) -> Iterator[str]:
    for draft in map(get_draft, claimed_drafts(target.manifest)):
        if not draft.extension or (usable_sites(draft) and not arguments.bodies and not arguments.parameters):
            yield draft.name


def _disagreements(found: list[Disagreement], most: int | None, folder: Path, style: Style) -> Iterator[str]:
    """Each is on the evidence of a gap, so a short report has fewer of them than of gaps."""
    shown, line = (found, style) if most is None else (found[: most // 2], style.fit)
    folder = folder if most is None else Path()
    left_out = f", {len(found) - len(shown):,} not shown" if len(shown) < len(found) else ""
    yield line(f"{counted(len(found), 'disagreement')}{left_out}: {folder / disagreements.FILE}", "bold")
    for each in shown:
        yield line(f"  {each.draft} §{each.section} {each.operation} of {folder / each.input}")
        yield from (line(f"    {name}: {shorten(answer, 100)}") for name, answer in each.answers.items())
    yield ""
