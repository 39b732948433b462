"""`spec coverage`: which of a draft's BCP 14 sentences are tested, and which have changed."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.spec.options import add_format, add_source, core_revision, show
from conformance.editors.coverage.matching import match_sentences, record_fingerprints, revision_of
from conformance.editors.coverage.page import as_text
from conformance.editors.coverage.sentences import find_sentences, load_fingerprints, shipped_fingerprints
from conformance.editors.coverage.tested import cover
from conformance.editors.reading.formats import read_draft
from conformance.reports.style import Style
from conformance.util.errors import SetupError
from conformance.util.text import counted, printable


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_format(parser, "text")
    parser.add_argument("--changes", action="store_true", help="list only the new, reworded and gone sentences")
    parser.add_argument("--fingerprints", type=Path, metavar="FILE", help="compare with these, in place of ours")
    parser.add_argument(
        "--write-fingerprints", type=Path, metavar="FILE", help="record this text, keeping the links to requirements"
    )
    parser.epilog = (
        "Exit status: 1 if a sentence is new or gone or its keywords have changed, unless --write-fingerprints is"
        " given, 2 usage or set-up fault, otherwise 0."
    )


def main(arguments: Namespace) -> int:
    manuscript = read_draft(arguments.source)
    found = find_sentences(manuscript)
    given = load_fingerprints(arguments.fingerprints) if arguments.fingerprints else None
    chosen = arguments.draft or (given and given.draft)
    # A file of changes has no sentences of its own, so its base stands in.
    draft = core_revision(core_revision(chosen).claimed_as) if chosen else revision_of(manuscript, found)
    shipped = shipped_fingerprints()
    known = given or shipped.get(draft.name)
    if not known and not arguments.write_fingerprints:
        raise SetupError(f"there are no fingerprints of {draft.name}; compare with --draft {' or '.join(shipped)}")
    if unread := manuscript.unread:
        reasons = "\n  ".join(printable(str(each)) for each in unread)
        print(f"note: going on without {counted(len(unread), 'include')}: {reasons}", file=sys.stderr)

    matches = match_sentences(found, known.sentences if known else ())
    coverage = cover(arguments.source, matches, draft, arguments.changes)
    if arguments.write_fingerprints:
        record_fingerprints(arguments.write_fingerprints, manuscript, draft, matches)
    lines = as_text(coverage, arguments.fingerprints or draft.name, manuscript.titles, Style(sys.stdout))
    show(arguments.format, coverage, lines)
    return int(not arguments.write_fingerprints and any(each.severity == "error" for each in coverage.sentences))
