"""`report`: stored runs, rendered for other people and tools."""

import sys
from argparse import ArgumentParser, Namespace
from importlib import import_module
from pathlib import Path
from typing import Any

from conformance.reports import allure, badge, statement
from conformance.reports.matrix import Column, columns_of
from conformance.reports.style import Style
from conformance.results import log
from conformance.results.baseline import load_baseline
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.text import counted, did_you_mean, quote
from conformance.vectors.sets import write_new_files

_FORMATS = ("html", "junit", "markdown", "allure", "badge", "statement")
_BY_SUFFIX = {
    ".html": "html",
    ".htm": "html",
    ".xml": "junit",
    ".md": "markdown",
    ".svg": "badge",
    ".json": "statement",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "runs", nargs="+", type=Path, metavar="DIR", help="a run's folder or log; several make a matrix"
    )
    parser.add_argument("--format", type=str.lower, choices=_FORMATS, help="default: by --output's ending, or markdown")
    parser.add_argument("--output", "-o", type=Path, metavar="PATH", help="default: stdout; a folder for allure")
    parser.add_argument("--implementation", action="append", default=[], metavar="NAME", help="leave out the others")
    parser.add_argument("--baseline", type=Path, metavar="FILE", help="list its known gaps as waivers")
    parser.add_argument("--check", type=Path, metavar="STATEMENT", help="check a statement against its log instead")
    parser.epilog = "Exit status: 0 written or borne out by the log, 1 not borne out, 2 usage or set-up fault."


def main(arguments: Namespace) -> int:
    if arguments.check and (arguments.format or arguments.output):
        raise SetupError("--check writes no report, so it takes neither --format nor --output")
    output: Path | None = None if arguments.output == Path("-") else arguments.output
    form = arguments.format or _BY_SUFFIX.get(output.suffix.lower() if output else "", "markdown")
    if form == "allure" and (output is None or output.is_file()):
        raise SetupError("Allure results are many files; name a folder for them with --output")
    if output:
        _protect_records(output, form, arguments.baseline)
    baseline = load_baseline(arguments.baseline) if arguments.baseline else None
    runs = [log.read_run(path) for path in {path.resolve(): path for path in arguments.runs}.values()]
    columns = _chosen(columns_of(runs, baseline), arguments.implementation)
    if arguments.check:
        return _check(arguments.check, columns, baseline is not None)
    if output is None:
        sys.stdout.buffer.write(_render(form, columns))
    elif form == "allure":
        write_new_files(output, allure.render(columns))
    else:
        data = _render(form, columns)
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_bytes(data)
    return 0


def _protect_records(output: Path, form: str, baseline: Path | None) -> None:
    """A report can be made again. A log or a baseline cannot."""
    is_record = stored.is_ours(output) and not (form == "statement" and stored.is_ours(output, statement.FORMAT))
    if is_record or (baseline and baseline.resolve() == output.resolve()):
        raise SetupError(f"{output} is a log, a baseline or another record of this suite; choose another --output")


def _chosen(columns: list[Column], names: list[str]) -> list[Column]:
    def is_named(column: Column, name: str) -> bool:
        return name.lower() in (column.claims.name.lower(), column.label.lower())

    if not columns:
        raise SetupError("the log holds no implementation")
    for name in names:
        if not any(is_named(column, name) for column in columns):
            hint = did_you_mean(name, (column.claims.name for column in columns))
            raise SetupError(f"no implementation in the log is named {quote(name)}{hint}")
    return [column for column in columns if not names or any(is_named(column, name) for name in names)]


def _render(form: str, columns: list[Column]) -> bytes:
    if form not in ("badge", "statement"):
        page: str = import_module(f"conformance.reports.{form}").render(columns)
        return page.encode()
    if len(columns) > 1:
        labels = ", ".join(quote(column.label) for column in columns)
        raise SetupError(f"a {form} is about one implementation; choose with --implementation among {labels}")
    issued = statement.issue(columns[0])
    return (badge.draw(issued) if form == "badge" else statement.render(issued)).encode()


def _check(path: Path, columns: list[Column], has_baseline: bool) -> int:
    if path.suffix.lower() == ".svg":
        raise SetupError(f"{path} is a badge; --check takes the statement that --format statement writes")
    read = stored.load(path, statement.Statement, statement.FORMAT, statement.VERSION)
    plain = stored.load(path, dict[str, Any], statement.FORMAT, statement.VERSION)
    named = [column for column in columns if column.claims.name == read.implementation] or columns[:1]
    outcomes = [(list(statement.discrepancies(plain, read, column, has_baseline)), column) for column in named]
    found, column = min(outcomes, key=lambda outcome: len(outcome[0]))
    style = Style(sys.stdout)
    if found:
        print(style(f"{path} does NOT agree with the log, in {counted(len(found), 'member')}:", "error"))
        print(*(style(f"  {each}") for each in found), sep="\n")
    else:
        print(style(f"{path} agrees with the log.", "good"))
        print(style(read.declaration))
    print(statement.provenance(column))
    return 1 if found else 0
