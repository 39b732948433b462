"""`report`: stored runs, rendered for other people and tools."""

import sys
from argparse import ArgumentParser, Namespace
from functools import reduce
from operator import and_
from pathlib import Path
from typing import Any

from conformance.cli.console import print_bytes
from conformance.cli.options import add_show_values
from conformance.cli.verdict import baseline_of
from conformance.interop.folder import is_event
from conformance.reports import badge, markdown, statement
from conformance.reports.ci import allure, annotations, gate_page, junit
from conformance.reports.roles import role_lines
from conformance.reports.style import Style
from conformance.results import log
from conformance.results.gating.gate import GateResult, gate
from conformance.results.reading import read_runs
from conformance.results.view import View, views_of
from conformance.util import files, stored
from conformance.util.collecting import collecting_seldom
from conformance.util.errors import SetupError
from conformance.util.text import counted, did_you_mean, quote
from conformance.vectors.sets import write_new_files

_FORMATS = ("html", "junit", "markdown", "annotations", "allure", "badge", "statement")
_BY_SUFFIX = {
    ".html": "html",
    ".htm": "html",
    ".xml": "junit",
    ".md": "markdown",
    ".svg": "badge",
    ".json": "statement",
}
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".pdf")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "runs",
        nargs="+",
        type=Path,
        metavar="DIR",
        help="a run's folder or log, or an event; several make a matrix",
    )
    parser.add_argument("--format", type=str.lower, choices=_FORMATS, help="default: by --output's ending, or markdown")
    parser.add_argument("--output", "-o", type=Path, metavar="PATH", help="default: stdout; a folder for allure")
    parser.add_argument("--implementation", action="append", default=[], metavar="NAME", help="leave out the others")
    purpose = "mark each gap as known, new or fixed by this file; the exit status does not depend on it"
    parser.add_argument("--baseline", type=Path, metavar="FILE", help=purpose)
    parser.add_argument("--fail-on-stale", action="store_true", help="show it as a failure if it lists what is fixed")
    parser.add_argument("--check", type=Path, metavar="STATEMENT", help="check a statement against its log instead")
    parser.add_argument("--follow", action="store_true", help="write an event's page again as answers come in")
    add_show_values(parser)
    parser.epilog = "Exit status: 0 written or borne out by the log, 1 not borne out, 2 usage or set-up fault."


@collecting_seldom()
def main(arguments: Namespace) -> int:
    if arguments.check and (arguments.format or arguments.output):
        raise SetupError("--check writes no report, so it takes neither --format nor --output")
    output: Path | None = None if arguments.output == Path("-") else arguments.output
    form = arguments.format or _BY_SUFFIX.get(output.suffix.lower() if output else "", "markdown")
    if output and output.suffix.lower() in _PICTURES:
        raise SetupError(f"no report is a {output.suffix} file; a badge is .svg, and a page is .html")
    if form == "allure" and (output is None or output.is_file()):
        raise SetupError("Allure results are many files; name a folder for them with --output")
    if output:
        _protect_records(output, form, arguments.baseline)
    if _is_about_an_event(arguments, form):
        from conformance.cli.events import report_event

        return report_event(arguments.runs[0], form, output, arguments.follow)
    baseline = baseline_of(arguments)
    runs = read_runs(arguments.runs, arguments.show_values)
    views = _chosen(views_of(runs, baseline), arguments.implementation)
    if arguments.check:
        return _check(arguments.check, views, baseline is not None)
    mode = reduce(and_, (run.mode for run in runs))
    outcome = gate(baseline, views, arguments.fail_on_stale) if baseline else None
    if output is None and form == "annotations":
        # These lines are meant for the runner to obey, so they are not escaped as all other output is.
        sys.stdout.buffer.write(_render(form, views, outcome))
    elif output is None:
        print_bytes(_render(form, views, outcome))
    elif form == "allure":
        write_new_files(output, allure.render(views, outcome), mode)
    else:
        files.write_whole(output, _render(form, views, outcome), mode)
    return 0


def _is_about_an_event(arguments: Namespace, form: str) -> bool:
    """Other formats and options are about the log of an event's returned kits, if it has one."""
    folder, *others = arguments.runs
    is_plain = not (others or arguments.check or arguments.baseline or arguments.implementation)
    if arguments.follow and not (is_plain and folder.is_dir()):
        raise SetupError("--follow takes the folder of one event, and no option but --output")
    # A folder that is followed can be empty until the first team joins.
    if is_plain and (
        (is_event(folder) and form in ("html", "markdown")) or (arguments.follow and not _has_log(folder))
    ):
        return True
    if arguments.follow:
        raise SetupError(f"{folder} is a run, and --follow is for the page of an event")
    if event := next((each for each in arguments.runs if is_event(each) and not _has_log(each)), None):
        raise SetupError(f"{event} is an event, whose report is HTML or Markdown, and of that folder alone")
    return False


def _has_log(folder: Path) -> bool:
    return (folder / log.FILE_NAME).exists()


def _protect_records(output: Path, form: str, baseline: Path | None) -> None:
    """Refuse to write over a log or a baseline, which unlike a report cannot be made again."""
    is_record = stored.is_ours(output) and not (form == "statement" and stored.is_ours(output, statement.FORMAT))
    if is_record or (baseline and baseline.resolve() == output.resolve()):
        raise SetupError(f"{output} is a log, a baseline or another record of this suite; choose another --output")


def _chosen(views: list[View], names: list[str]) -> list[View]:
    def is_named(view: View, name: str) -> bool:
        return name.lower() in (view.claims.name.lower(), view.label.lower())

    if not views:
        raise SetupError("the log holds no implementation")
    for name in names:
        if not any(is_named(view, name) for view in views):
            hint = did_you_mean(name, (view.claims.name for view in views))
            raise SetupError(f"no implementation in the log is named {quote(name)}{hint}")
    return [view for view in views if not names or any(is_named(view, name) for name in names)]


def _render(form: str, views: list[View], outcome: GateResult | None) -> bytes:
    if form == "html":
        from conformance.reports import html

        return html.render(views).encode()
    if form == "markdown":
        return (gate_page.render(outcome) if outcome else markdown.render(views)).encode()
    if render := {"junit": junit.render, "annotations": annotations.render}.get(form):
        return render(views, outcome).encode()
    if len(views) > 1:
        labels = ", ".join(quote(view.label) for view in views)
        raise SetupError(f"a {form} is about one implementation; choose with --implementation among {labels}")
    issued = statement.issue(views[0])
    return (badge.draw(issued) if form == "badge" else statement.render(issued)).encode()


def _check(path: Path, views: list[View], has_baseline: bool) -> int:
    if path.suffix.lower() == ".svg":
        raise SetupError(f"{path} is a badge; --check takes the statement that --format statement writes")
    read = stored.load(path, statement.Statement, statement.FORMAT, statement.VERSION)
    plain = stored.load(path, dict[str, Any], statement.FORMAT, statement.VERSION)
    named = [view for view in views if view.claims.name == read.implementation] or views[:1]
    outcomes = [(statement.discrepancies(plain, read, view, has_baseline), view) for view in named]
    found, view = min(outcomes, key=lambda outcome: len(outcome[0]))
    style = Style(sys.stdout)
    if found:
        print(style(f"{path} does NOT agree with the log, in {counted(len(found), 'member')}:", "error"))
        print(*(style(f"  {name}: {words}") for name, words in found.items()), sep="\n")
        if statement.is_from_another_run(found):
            print(style("It is from another run, and this one bears out all its claims, verdicts and counts.", "good"))
    else:
        print(style(f"{path} agrees with the log.", "good"))
        if members := statement.unchecked(read, view):
            print(
                style(f"It is from before there were roles, so these are not checked: {', '.join(members)}.", "warning")
            )
            print(*(style(f"By today's rules, on {line}") for line in role_lines(view)), sep="\n")
        else:
            print(style(read.declaration))
    print(statement.provenance(view))
    return 1 if found else 0
