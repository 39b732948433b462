"""`spec report`: an implementation report from stored runs."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from conformance.cli.spec.options import add_format, show
from conformance.editors.report.page import as_markdown
from conformance.editors.report.rows import compile_report
from conformance.results.privacy import withhold_all
from conformance.results.reading import read_runs
from conformance.results.view import views_of
from conformance.util.errors import SetupError


def _names(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if len(names) < 2:
        raise ArgumentTypeError(f"{text!r} is not two or more names with commas between them")
    return names


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", type=Path, metavar="RUN", help="a run's folder or log")
    add_format(parser, "markdown")
    parser.add_argument(
        "--same",
        action="append",
        default=[],
        type=_names,
        metavar="NAME,NAME",
        help="implementations that share their code, and so count once; can be repeated",
    )
    parser.epilog = "Exit status: 0 written, 2 usage or set-up fault."


def main(arguments: Namespace) -> int:
    runs = read_runs(arguments.runs)
    # The report is for publishing, so values are withheld even from a run that was made with --show-values.
    for run in runs:
        withhold_all(run)
    if not (views := views_of(runs)):
        raise SetupError("the log holds no implementation")
    report = compile_report(views, arguments.same)
    show(arguments.format, report, as_markdown(report))
    return 0
