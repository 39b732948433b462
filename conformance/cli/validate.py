"""`validate`: documents against a draft."""

import atexit
import gc
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

import msgspec

from conformance.cli.batches import Render, validate_all
from conformance.cli.console import complain
from conformance.cli.options import count
from conformance.cli.progress import progress_bar
from conformance.cli.workers import usable_cores
from conformance.documents.findings import Report
from conformance.reports.findings import Tally, render_report
from conformance.reports.style import Style
from conformance.util.errors import SetupError
from conformance.util.stored import read_bytes
from conformance.util.text import without_commands
from conformance.validator.api import Options
from conformance.validator.sources import STDIN, PassedOverCount, find_files


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders; - is standard input")
    parser.add_argument("--draft", help="default: core-05 for a 0.5.0 document and core-04 for any other")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=("text", "summary", "jsonl", "sarif"),
        default="text",
        help="every finding, only the counts by rule, a JSON line for each document, or SARIF 2.1.0",
    )
    parser.add_argument(
        "--waive", action="append", default=[], metavar="RULE", help="report a rule's findings without failing on them"
    )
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
    return Options(
        draft=arguments.draft,
        waive=[rule.strip() for rules in arguments.waive for rule in rules.split(",")],
        keys=[read_bytes(path) for path in arguments.key],
        certificates=[read_bytes(path) for path in arguments.certificate],
        anchors=[read_bytes(path) for path in arguments.anchor],
        prior=read_bytes(arguments.prior) if arguments.prior else None,
        content=arguments.content,
        fetch=arguments.fetch,
        ca_file=arguments.ca_file,
    )


def _as_json_line(report: Report) -> bytes:
    return msgspec.json.encode(report) + b"\n"


def _as_text(style: Style, report: Report) -> bytes:
    return render_report(report, style).encode() if report.findings or report.signatures else b""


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


def main(arguments: Namespace) -> int:
    if not arguments.paths and sys.stdin and sys.stdin.isatty():
        raise SetupError("name a file or a folder to validate, or pipe a document in")
    # Skip Python's last search for garbage, which takes a tenth of the time for one file.
    atexit.register(gc.freeze)
    style, tally, passed_over = Style(sys.stdout), Tally(), PassedOverCount()
    renderers: dict[str, Render] = {"jsonl": _as_json_line, "text": partial(_as_text, style), "summary": _as_nothing}
    log = None
    if arguments.format == "sarif":
        from conformance.reports import alerts

        log, renderers["sarif"] = alerts.start_log(), alerts.alerts_of
    files = find_files(arguments.paths or [STDIN], passed_over)
    with progress_bar() as progress:
        for piece in validate_all(files, _options(arguments), renderers[arguments.format], arguments.jobs):
            tally.merge(piece.tally)
            for path, reason in piece.passed_over:
                passed_over(path, reason)
            for complaint in piece.complaints:
                complain(complaint)
            if log:
                log.add(piece.output, piece.complaints)
            else:
                _write(piece.output)
            progress("documents", tally.count, None)
    if log:
        for part in log.close(alerts.broken_rules(tally, arguments.draft), succeeded=bool(tally.verdicts)):
            _write(part)
        if log.notice:
            print(log.notice, file=sys.stderr)
    is_for_people = arguments.format in ("text", "summary") and tally.verdicts
    if is_for_people and tally.findings and (arguments.format == "summary" or tally.verdicts.total() > 1):
        print("", *tally.by_rule(style), "", sep="\n")
    for line in passed_over.lines():
        print(line, file=sys.stdout if is_for_people else sys.stderr)
    if is_for_people:
        print(tally.total())
    if not tally.verdicts and not tally.unreadable:
        return complain("no document was found")
    return 2 if tally.unreadable else 1 if tally.verdicts[False] or tally.verdicts[None] else 0
