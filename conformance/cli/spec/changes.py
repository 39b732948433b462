"""`spec changes`: the file of changes that an edited draft makes to the revision that it started from."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from conformance.cli.console import print_bytes
from conformance.cli.spec.options import add_source, core_revision
from conformance.drafts.change_files import parse_changes
from conformance.drafts.changes import titles_of
from conformance.editors.coverage.matching import revision_of
from conformance.editors.coverage.sentences import find_sentences, load_fingerprints, shipped_fingerprints
from conformance.editors.edits.revising import as_toml, edits_since, name_for, read_edits, write_changes
from conformance.editors.reading.commits import checked_out
from conformance.editors.reading.formats import read_draft
from conformance.editors.reading.manuscript import Manuscript
from conformance.editors.reading.parameters import find_parameter_lines
from conformance.util.errors import SetupError
from conformance.util.text import counted, printable


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--name", type=str.lower, help="for the new revision (default: from the draft's name)")
    parser.add_argument("--fingerprints", type=Path, metavar="FILE", help="compare with these, in place of ours")
    parser.add_argument("--since", metavar="COMMIT", help="leave out the edits that this commit of its repository had")
    parser.add_argument("--output", type=Path, metavar="FILE", help="default: standard output")


def main(arguments: Namespace) -> int:
    manuscript, shipped = read_draft(arguments.source), shipped_fingerprints()
    given = load_fingerprints(arguments.fingerprints) if arguments.fingerprints else None
    chosen = arguments.draft or (given and given.draft)
    draft = core_revision(chosen) if chosen else revision_of(manuscript, find_sentences(manuscript))
    base = core_revision(draft.revision.described.name)
    if not (known := given or shipped.get(base.name)):
        raise SetupError(f"there are no fingerprints of {base.name}; compare with --draft {' or '.join(shipped)}")
    if not known.lines:
        raise SetupError(f"{arguments.fingerprints} has no parameter lines; record it again with `spec coverage`")
    if not (find_parameter_lines(manuscript, base) or find_sentences(manuscript)):
        raise SetupError(f"nothing was compared: {arguments.source} has no parameter line or BCP 14 sentence")

    edited = read_edits(manuscript, base, known, arguments.name or name_for(manuscript, base))
    if arguments.since is not None:
        earlier = read_edits(_read_at(arguments.since, arguments.source), base, known, edited.file.name)
        edited = edits_since(earlier, edited, manuscript.position_of())
    text = as_toml(edited, arguments.source, compares_prose=bool(known.prose))
    # Reading the text back refuses a name that no such file can have.
    parse_changes(text.encode(), "the file of changes")
    if arguments.output:
        write_changes(arguments.output, text)
    else:
        print_bytes(text.encode())
    left = [edit for edit in edited.edits if edit.obstacle and not edit.is_slight]
    lines = [f"note: going on without {counted(len(manuscript.unread), 'include')}"] * bool(manuscript.unread)
    lines += [f"{edit.position}: not expressed: {edit.words} ({edit.obstacle})" for edit in left]
    made = counted(len(titles_of(edited.file.changes)), "change")
    lines += [f"{made} to {base.name}, {counted(len(left), 'edit')} not expressed"]
    print(*map(printable, lines), sep="\n", file=sys.stderr)
    return 0


def _read_at(commit: str, source: Path) -> Manuscript:
    with checked_out(commit, source.parent) as checkout:
        if (earlier := checkout.then(source)) is None:
            raise SetupError(f"{source} is not in {commit}; leave --since out to have every edit")
        try:
            return read_draft(earlier)
        except SetupError as error:
            raise SetupError(f"{commit} cannot be read: {checkout.told(error)}") from None
