"""`spec diff`: what changes between two revisions, and what that does to vectors and to a corpus."""

import sys
from argparse import ArgumentParser, Namespace

import msgspec

from conformance.cli.console import complain
from conformance.cli.progress import progress_bar
from conformance.editors.diff import flips, page
from conformance.editors.diff.changes import changes
from conformance.editors.revisions import revision
from conformance.reports.style import Style
from conformance.util.errors import SetupError


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="A", help="a revision, such as core-03")
    parser.add_argument("new", metavar="B", help="another, earlier or later")
    parser.add_argument(
        "--corpus", action="extend", nargs="+", metavar="PATH", help="files and folders of vCons to judge by both"
    )
    parser.add_argument("--format", type=str.lower, choices=("text", "markdown", "json"), default="text")
    parser.epilog = "Exit status: 1 if a document of the corpus becomes invalid, 2 usage or set-up fault, otherwise 0."


def main(arguments: Namespace) -> int:
    old, new = revision(arguments.old), revision(arguments.new)
    corpus = None
    if arguments.corpus:
        with progress_bar() as progress:
            corpus = flips.on_corpus(old, new, arguments.corpus, lambda done: progress("documents", done, None))
        if not corpus.documents:
            raise SetupError("\n".join(corpus.unreadable) or "no document was found in the corpus")
    found = page.RevisionDiff(
        page.FORMAT, page.VERSION, old.name, new.name, changes(old, new), flips.on_vectors(old, new), corpus
    )
    if arguments.format == "json":
        sys.stdout.buffer.write(msgspec.json.format(msgspec.json.encode(found)) + b"\n")
    elif arguments.format == "markdown":
        sys.stdout.buffer.write(page.as_markdown(found).encode())
    else:
        sys.stdout.write(page.as_text(found, Style(sys.stdout)))
    if corpus and corpus.unreadable:
        return complain("\n".join(corpus.unreadable))
    return int(bool(corpus and corpus.become_invalid))
