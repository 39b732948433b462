"""`spec diff`: what changes between two revisions, and what that does to vectors and to a corpus."""

import sys
from argparse import ArgumentParser, Namespace

from conformance.cli.progress import progress_bar
from conformance.cli.spec.options import add_format, core_revision, show
from conformance.editors.diff import flips, page
from conformance.editors.diff.changes import changes
from conformance.editors.reading.corpus import Corpus
from conformance.reports.style import Style
from conformance.util.errors import SetupError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="A", help="a revision, such as core-03")
    parser.add_argument("new", metavar="B", help="another, earlier or later")
    parser.add_argument(
        "--corpus", action="extend", nargs="+", metavar="PATH", help="files and folders of vCons to judge by both"
    )
    # The usual line puts A and B last, where --corpus would take them for paths.
    parser.usage = "%(prog)s A B [options]"
    add_format(parser, "text", "markdown")
    parser.epilog = "Exit status: 1 if a document of the corpus becomes invalid, 2 usage or set-up fault, otherwise 0."


def main(arguments: Namespace) -> int:
    old, new = core_revision(arguments.old), core_revision(arguments.new)
    corpus = Corpus(arguments.corpus or ())
    with progress_bar() as progress:
        tally = flips.on_corpus(old, new, corpus, progress) if arguments.corpus else None
    found = changes(old, new), flips.on_vectors(old, new), tally, list(corpus.passed_over.lines())
    diff = page.RevisionDiff(page.FORMAT, page.VERSION, old.name, new.name, *found)
    lines = page.as_markdown(diff) if arguments.format == "markdown" else page.as_text(diff, Style(sys.stdout))
    show(arguments.format, diff, lines)
    if corpus.unreadable:
        raise SetupError("\n".join(corpus.unreadable))
    return int(bool(tally and tally.become_invalid))
