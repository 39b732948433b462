"""`validate`: documents against a draft."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import msgspec

from conformance.cli.main import complain
from conformance.cli.progress import progress_bar
from conformance.errors import SetupError
from conformance.reports.findings import Tally, render_report
from conformance.reports.style import Style
from conformance.stored import read_bytes
from conformance.validator.api import Options, make_validator, validate_file
from conformance.validator.sources import STDIN, find_files


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="files and folders; - is standard input")
    parser.add_argument("--draft", help="default: core-04")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=("text", "summary", "jsonl"),
        default="text",
        help="every finding, only the counts by rule, or a JSON line for each document",
    )
    parser.add_argument(
        "--waive", action="append", default=[], metavar="RULE", help="report a rule's findings without failing on them"
    )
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
    if arguments.ca_file:
        read_bytes(arguments.ca_file)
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


def main(arguments: Namespace) -> int:
    if not arguments.paths and sys.stdin.isatty():
        raise SetupError("name a file or a folder to validate, or pipe a document in")
    validator = make_validator(**_options(arguments))
    style, tally, encoder = Style(sys.stdout), Tally(), msgspec.json.Encoder()
    with progress_bar() as progress:
        reports = (
            report for file in find_files(arguments.paths or [STDIN]) for report in validate_file(validator, file)
        )
        for done, report in enumerate(reports, 1):
            tally.add(report)
            if report.error:
                complain(f"{report.source}: {report.error}")
            if arguments.format == "jsonl":
                sys.stdout.buffer.write(encoder.encode(report) + b"\n")
            elif arguments.format == "text" and (report.findings or report.signatures):
                sys.stdout.write(render_report(report, style))
            progress("documents", done, None)
    if not tally.verdicts:
        return 2 if tally.unreadable else complain("no document was found")
    if arguments.format != "jsonl":
        if tally.findings and (arguments.format == "summary" or tally.verdicts.total() > 1):
            print("", *tally.by_rule(style), "", sep="\n")
        print(tally.total())
    return 2 if tally.unreadable else 1 if tally.verdicts[False] or tally.verdicts[None] else 0
