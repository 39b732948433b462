"""`spec check`: a draft's examples, IANA tables, JSON Schema and CDDL against its prose."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from conformance.cli.console import complain
from conformance.cli.options import add_verbosity
from conformance.cli.spec.options import add_format, add_source, show
from conformance.editors.checking.check import Sources, check_draft
from conformance.editors.checking.known import EarlierCheck, load_known, sift, write_known
from conformance.editors.checking.outcome import as_sarif, found_at, outcome_of
from conformance.editors.checking.page import as_text
from conformance.extensions.discovery import get_draft
from conformance.reports.style import Style


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_format(parser, "text", "sarif")
    add_verbosity(parser)
    parser.add_argument("--schema", type=Path, metavar="FILE", help="its JSON Schema (default: the one that it prints)")
    parser.add_argument("--cddl", type=Path, metavar="FILE", help="its CDDL (default: the one that it prints)")
    parser.add_argument("--examples", type=Path, metavar="DIR", help="a folder of example files to check as well")
    parser.add_argument(
        "--core-schema", type=Path, metavar="FILE", help="core's schema, to apply beside an extension's"
    )
    gate = parser.add_mutually_exclusive_group()
    gate.add_argument("--since", metavar="COMMIT", help="report only what this commit of its repository did not have")
    gate.add_argument("--baseline", type=Path, metavar="FILE", help="report only what this file does not list")
    gate.add_argument("--write-baseline", type=Path, metavar="FILE", help="list the present findings as known")


def main(arguments: Namespace) -> int:
    sources = Sources(arguments.source, arguments.schema, arguments.cddl, arguments.examples, arguments.core_schema)
    chosen = get_draft(arguments.draft) if arguments.draft else None
    check, known = check_draft(sources, chosen), EarlierCheck(Counter(), {})
    if arguments.write_baseline and not check.is_empty:
        write_known(arguments.write_baseline, check)
    elif arguments.baseline:
        known = load_known(arguments.baseline)
    elif arguments.since is not None:
        if isinstance(earlier := found_at(arguments.since, sources, chosen), str):
            complain(f"every finding counts as new, because {earlier}")
        else:
            known = earlier
    sifted = sift(check, known)
    outcome = outcome_of(check, sifted, str(arguments.baseline or arguments.since or ""))
    if arguments.format == "sarif":
        show("sarif", outcome, [as_sarif(sifted).rstrip()])
    else:
        show(arguments.format, outcome, as_text(outcome, Style(sys.stdout), arguments.verbosity))
    fails = not arguments.write_baseline and outcome.fails
    if check.is_empty and not fails:
        return complain(f"nothing was checked: {sources.draft} has no example, grammar or parameter line to judge")
    return int(fails)
