"""`validate`: documents against a draft."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

import msgspec

from conformance.cli.batches import Rendering, validate_all
from conformance.cli.console import complain
from conformance.cli.options import add_verbosity, count
from conformance.cli.progress import progress_bar
from conformance.documents.findings import Report
from conformance.reports.style import Style
from conformance.reports.terminal.findings import render_report, rule_table, summed_up, total_line
from conformance.reports.terminal.tally import Tally
from conformance.util.collecting import collecting_seldom, skip_last_collection
from conformance.util.errors import SetupError
from conformance.util.stored import read_bytes
from conformance.util.text import without_commands
from conformance.validator.api import Options
from conformance.validator.document import rules_matching
from conformance.validator.sources import STDIN, PassedOverCount, find_files
from conformance.workers import usable_cores

_FOR_PROGRAMS = ("jsonl", "sarif")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders; - is standard input")
    parser.add_argument("--draft", help="default: core-05 for a document with its label or names, and else core-04")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=("text", "summary", "jsonl", "sarif"),
        default="text",
        help="a line for each cause, only the counts by rule, a JSON line for each document, or SARIF 2.1.0",
    )
    parser.add_argument(
        "--waive", action="append", default=[], metavar="RULE", help="report a rule's findings without failing on them"
    )
    parser.add_argument(
        "--rule", action="append", default=[], metavar="RULE", help="list each document with findings of this rule"
    )
    add_verbosity(parser)
    parser.add_argument("--jobs", type=count, default=usable_cores(), metavar="N", help="default: one for each core")
    forms = parser.add_argument_group("signed and encrypted forms", "Each takes a PEM file and can be repeated.")
    for option, purpose in (
        ("--key", "a private key that decrypts"),
        ("--anchor", "a trusted root; trust is reported apart from validity"),
        ("--certificate", "the signer's chain, for a signature that has only x5u"),
    ):
        forms.add_argument(option, action="append", default=[], type=Path, metavar="FILE", help=purpose)
    context = parser.add_argument_group("beyond the document")
    context.add_argument("--prior", type=Path, metavar="FILE", help="the version that was amended or redacted")
    context.add_argument("--content", type=Path, metavar="DIR", help="check hashes against the files in a folder")
    context.add_argument("--fetch", action="store_true", help="check hashes by fetching each url over HTTPS")
    context.add_argument("--ca-file", type=Path, metavar="FILE", help="the roots that --fetch trusts")


def _options(arguments: Namespace) -> Options:
    if arguments.ca_file and not arguments.fetch:
        raise SetupError("--ca-file has no effect without --fetch")
    if arguments.format in _FOR_PROGRAMS and (arguments.rule or arguments.verbosity == "quiet"):
        raise SetupError(f"--format {arguments.format} has every finding, so it takes neither --rule nor --quiet")
    return Options(
        draft=arguments.draft,
        waive=_patterns(arguments.waive),
        keys=[read_bytes(path) for path in arguments.key],
        certificates=[read_bytes(path) for path in arguments.certificate],
        anchors=[read_bytes(path) for path in arguments.anchor],
        prior=read_bytes(arguments.prior) if arguments.prior else None,
        content=arguments.content,
        fetch=arguments.fetch,
        ca_file=arguments.ca_file,
        advice=not _counts_only(arguments),
    )


def _patterns(given: list[str]) -> list[str]:
    return [pattern.strip() for patterns in given for pattern in patterns.split(",")]


def _counts_only(arguments: Namespace) -> bool:
    return bool(arguments.format == "summary" or arguments.verbosity == "quiet")


def _as_json_line(report: Report) -> bytes:
    return msgspec.json.encode(report) + b"\n"


def _as_text(style: Style, folds: bool, rules: frozenset[str] | None, report: Report) -> bytes:
    return render_report(report, style, folds, rules).encode()


def _as_nothing(report: Report) -> bytes:
    return b""


def _write(output: bytes | bytearray) -> None:
    # A terminal gets text, so that it appears above the progress bar and in the terminal's own encoding.
    text = without_commands(output.decode())
    if sys.stdout.isatty():
        sys.stdout.write(text)
    else:
        sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()


@collecting_seldom()
def main(arguments: Namespace) -> int:
    if not arguments.paths and sys.stdin and sys.stdin.isatty():
        raise SetupError("name a file or a folder to validate, or pipe a document in")
    skip_last_collection()
    options, paths = _options(arguments), arguments.paths or [STDIN]
    rules = rules_matching(_patterns(arguments.rule), arguments.draft) or None
    style, tally, passed_over = Style(sys.stdout), Tally(), PassedOverCount()
    rendering, log = Rendering(_as_json_line if arguments.format == "jsonl" else _as_nothing), None
    if arguments.format == "sarif":
        from conformance.reports.ci import alerts

        rendering, log = Rendering(alerts.alerts_of), alerts.start_log()
    elif arguments.format == "text" and not _counts_only(arguments):
        folds = arguments.verbosity != "verbose"
        rendering = Rendering(partial(_as_text, style, folds, rules), sums_up=folds and not rules)
    # The first documents wait until it is known that there are only a few. Those of a pipe cannot wait.
    waiting = bytearray()
    with progress_bar() as progress:
        for piece in validate_all(find_files(paths, passed_over), options, rendering, arguments.jobs):
            tally.merge(piece.tally)
            for path, reason in piece.passed_over:
                passed_over(path, reason)
            for complaint in piece.complaints:
                complain(complaint)
            if log:
                log.add(piece.output, piece.complaints)
            elif tally.is_many:
                waiting.clear()
            elif rendering.sums_up and STDIN not in paths:
                waiting += piece.output
            else:
                _write(piece.output)
            progress("documents", tally.count, None)
    if log:
        for part in log.close(alerts.broken_rules(tally, arguments.draft), succeeded=bool(tally.verdicts)):
            _write(part)
        if log.notice:
            print(log.notice, file=sys.stderr)
    _write(waiting)
    is_for_people = arguments.format not in _FOR_PROGRAMS and tally.verdicts
    has_table = tally.reach and (arguments.format == "summary" or tally.verdicts.total() > 1)
    if tally.is_many:
        print(*summed_up(tally, style), sep="\n")
    elif is_for_people and has_table and arguments.verbosity != "quiet":
        print("", *rule_table(tally, style, rules), "", sep="\n")
    for line in passed_over.lines():
        print(line, file=sys.stdout if is_for_people else sys.stderr)
    if is_for_people:
        print(total_line(tally))
    if not tally.verdicts and not tally.unreadable:
        return complain("no document was found")
    return 2 if tally.unreadable else 1 if tally.verdicts[False] or tally.verdicts[None] else 0
