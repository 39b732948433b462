"""`spec check`: a draft's examples, JSON Schema and CDDL against its prose."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.spec.options import add_source, core_revision, show
from conformance.editors.checking.check import check_draft
from conformance.editors.checking.page import as_text
from conformance.reports.style import Style


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--schema", type=Path, metavar="FILE", help="its JSON Schema (default: the one that it prints)")
    parser.add_argument("--cddl", type=Path, metavar="FILE", help="its CDDL (default: the one that it prints)")
    parser.add_argument("--examples", type=Path, metavar="DIR", help="a folder of example files to check as well")


def main(arguments: Namespace) -> int:
    grammars = {"schema": arguments.schema, "cddl": arguments.cddl}
    chosen = core_revision(arguments.draft) if arguments.draft else None
    check = check_draft(arguments.source, chosen, grammars, arguments.examples)
    show(arguments.format, check, as_text(check, arguments.examples, Style(sys.stdout)))
    return int(any(finding.severity == "error" for finding in check.findings))
