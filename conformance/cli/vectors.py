"""`vectors`: the golden set, for use with or without the runner."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.options import add_selection, selection_of
from conformance.drafts import DEFAULT_DRAFT
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import extension_drafts
from conformance.reports.style import Style
from conformance.util.errors import SetupError
from conformance.util.text import counted, printable
from conformance.vectors.sets import export, with_large_vectors


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    listing = actions.add_parser("list", help="print each vector's id, section and expected result")
    listing.add_argument("--draft", default=DEFAULT_DRAFT, help="default: %(default)s")
    add_selection(listing)
    exporting = actions.add_parser(
        "export", help="write the vectors to a folder, with all that is needed to score them"
    )
    exporting.add_argument("folder", nargs="?", type=Path, metavar="DIR")
    exporting.add_argument("--out", type=Path, metavar="DIR", help="the same as DIR")
    exporting.add_argument("--draft", action="append", default=[], help="default: every draft")


def main(arguments: Namespace) -> int:
    if arguments.action == "export":
        if (folder := arguments.folder or arguments.out) is None:
            raise SetupError("name the folder to export to")
        from conformance.scoring import scoring_files

        drafts = arguments.draft or [*revision_names(), *(draft.name for draft in extension_drafts())]
        count = export(drafts, folder, scoring_files(drafts))
        print(printable(f"Wrote {counted(count, 'vector')} to {folder}"))
        return 0
    vectors = selection_of(arguments).pick(list(with_large_vectors(arguments.draft).vectors.values()))
    rows = [(vector.id, vector.section, vector.expect, vector.summary) for vector in vectors]
    print(*Style(sys.stdout).table("<<<<", [("vector", "section", "expect", ""), *rows]), sep="\n")
    return 0
