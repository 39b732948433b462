"""`spec impact`: what a file of changes does to vectors, to a corpus and to implementations."""

import sys
from argparse import ArgumentParser, Namespace

from conformance.cli.options import add_python, add_timeout, python_of
from conformance.cli.progress import progress_bar
from conformance.cli.spec.options import add_format, show
from conformance.drafts import get_revision
from conformance.drafts.changes import titles_of
from conformance.drafts.draft import Draft
from conformance.drafts.proposals import read_proposal
from conformance.drafts.registry import labelled
from conformance.editors.impact import documents, page
from conformance.editors.impact.implementations import HARMFUL, try_implementation
from conformance.editors.impact.parts import parts_of
from conformance.editors.reading.corpus import Corpus
from conformance.reports.style import Style, fitting
from conformance.runner.plan import Plan
from conformance.transports.discovery import built_in, find_target
from conformance.util.collecting import collecting_seldom
from conformance.util.errors import SetupError
from conformance.vectors.sets import golden_set

_SCREEN_LINES = 40
# A vector that is longer than this makes no small example.
_EXAMPLE_BYTES = 2000


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a file of changes")
    # With nargs="*", argparse would take the list for empty as soon as an option follows FILE.
    purpose = "the implementations to try the new shapes on"
    parser.add_argument("adapters", nargs="+", default=[], metavar="ADAPTER", help=purpose).required = False
    parser.usage = "%(prog)s [options] FILE [ADAPTER ...]"
    purpose = "a file or a folder of vCons to judge by both; can be repeated"
    parser.add_argument("--corpus", action="append", metavar="PATH", help=purpose)
    add_format(parser, "text", "markdown")
    parser.add_argument("-v", "--verbose", action="store_true", help="print everything")
    add_timeout(parser)
    add_python(parser)
    parser.epilog = (
        "Exit status: 1 if a document of the corpus breaks or an implementation loses, alters or refuses a new shape,"
        " 2 usage or set-up fault, otherwise 0."
    )


@collecting_seldom()
def main(arguments: Namespace) -> int:
    draft = read_proposal(arguments.file)
    base, corpus = get_revision(draft.claimed_as), Corpus(arguments.corpus or ())
    plan = Plan([find_target(each, python_of(arguments)) for each in arguments.adapters], timeout=arguments.timeout)
    with progress_bar() as progress:
        of_corpus = documents.on_corpus(base, draft, corpus, progress) if arguments.corpus else None
        parts = parts_of(draft) if plan.targets else []
        tried = [try_implementation(plan, target, draft, progress) for target in plan.targets]
    of_vectors = documents.on_vectors(base, draft)
    impact = page.Impact(
        format=page.FORMAT,
        version=page.VERSION,
        name=draft.name,
        base=base.name,
        syntax=draft.syntax if draft.syntax != base.syntax else None,
        changes=titles_of(draft.revision.changes),
        unchecked=dict(draft.unchecked),
        vectors=of_vectors,
        examples=_examples(base, of_vectors),
        corpus=of_corpus,
        passed_over=list(corpus.passed_over.lines()),
        implementations=tried,
        without_shape=[part.title for part in parts if not part.shapes],
        untried=[] if tried else _claiming(base),
    )
    show(arguments.format, impact, _lines(impact, arguments))
    faults = [*corpus.unreadable, *(f"{each.name} was not tried: {each.not_tried}" for each in tried if each.not_tried)]
    if faults:
        raise SetupError("\n".join(faults))
    is_harmed = any(reaction.response in HARMFUL for each in tried for reaction in each.reactions)
    return int(is_harmed or bool(of_corpus and of_corpus.become_invalid))


def _examples(base: Draft, effects: documents.Effects) -> dict[str, str]:
    golden, names = golden_set(base), (row.vectors[0].source for row in page.rule_rows(effects, None))
    small = (
        name for name in names if len(golden.data[name]) <= _EXAMPLE_BYTES and "gzip" not in golden.vectors[name].forms
    )
    return {name: golden.data[name].decode(errors="replace").strip() for name in small}


def _claiming(base: Draft) -> list[str]:
    manifests = (target.manifest for target in map(find_target, built_in()) if not target.is_ours())
    return [each.name for each in manifests if any(own.name in each.drafts for own in labelled(base.syntax))]


def _lines(impact: page.Impact, arguments: Namespace) -> list[str]:
    style = Style(sys.stdout)
    if arguments.format != "text":
        return list(page.as_markdown(impact))
    if arguments.verbose:
        return list(page.as_text(impact, style, None))
    return fitting(lambda most: page.as_text(impact, style, most), style, _SCREEN_LINES)
