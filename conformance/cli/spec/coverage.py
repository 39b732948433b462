"""`spec coverage`: which of a draft's BCP 14 sentences are tested, and which have changed."""

import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import get_args

from msgspec.structs import replace

from conformance.cli.spec.check import add_source, print_json
from conformance.editors.coverage import sentences
from conformance.editors.coverage.matching import Change, Pair, pair_sentences, revision_of
from conformance.editors.coverage.tested import Entry, Standing, cover
from conformance.editors.reading.formats import read_draft
from conformance.editors.reading.manuscript import Manuscript
from conformance.reports.style import Style
from conformance.util.errors import SetupError
from conformance.util.text import counted, printable

FORMAT, VERSION = "vcon-conformance-spec-coverage", 1
_COLOURS = {"tested": "good", "untestable": "dim", "not covered": "warning"}


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--changes", action="store_true", help="list only the new, reworded and gone sentences")
    parser.add_argument("--fingerprints", type=Path, metavar="FILE", help="compare with these, in place of ours")
    parser.add_argument(
        "--write-fingerprints", type=Path, metavar="FILE", help="record this text, keeping the links to requirements"
    )


def main(arguments: Namespace) -> int:
    manuscript = read_draft(arguments.source)
    found = sentences.find_sentences(manuscript)
    given = sentences.load_fingerprints(arguments.fingerprints) if arguments.fingerprints else None
    draft = revision_of(manuscript, found, arguments.draft or (given.draft if given else None))
    shipped = sentences.shipped_fingerprints()
    known = given or shipped.get(draft.name)
    if not known and not arguments.write_fingerprints:
        raise SetupError(f"there are no fingerprints of {draft.name}; compare with --draft {' or '.join(shipped)}")
    if unread := manuscript.unread:
        others = f" (and {len(unread) - 1} more)" if unread[1:] else ""
        without = f"going on without {counted(len(unread), 'include')}"
        print(f"note: {without}: {printable(unread[0])}{others}", file=sys.stderr)

    pairs = pair_sentences(found, known.sentences if known else ())
    entries = cover(pairs, draft)
    if arguments.write_fingerprints:
        _write(arguments.write_fingerprints, draft.name, pairs)
    listed = [entry for entry in entries if entry.change != "same" or not arguments.changes]
    if arguments.format == "json":
        head = {"format": FORMAT, "version": VERSION, "source": str(arguments.source), "draft": draft.name}
        print_json(head | {"counts": _counts(entries), "sentences": listed})
    else:
        style = Style(sys.stdout)
        print(style(f"{arguments.source}, compared with {arguments.fingerprints or draft.name}", "bold"))
        print(*_lines(listed, manuscript, style), "", _summary(entries), sep="\n")
    return int(not arguments.write_fingerprints and any(entry.severity == "error" for entry in entries))


def _write(path: Path, draft: str, pairs: Sequence[Pair]) -> None:
    if path.exists():
        try:
            sentences.load_fingerprints(path)
        except SetupError:
            raise SetupError(f"{path} exists and holds something other than fingerprints") from None
    kept = [
        replace(found.fingerprint, requirements=known.requirements if known else ())
        for *_, found, known in pairs
        if found
    ]
    path.write_bytes(sentences.encode_fingerprints(draft, kept))


def _counts(entries: Sequence[Entry]) -> dict[str, int]:
    counts = Counter[str](entry.change for entry in entries)
    counts.update(entry.standing for entry in entries if entry.change != "gone")
    return {name: counts[name] for name in (*get_args(Standing), *get_args(Change))}


def _summary(entries: Sequence[Entry]) -> str:
    counts = _counts(entries)
    standings, changes = (", ".join(f"{counts[name]} {name}" for name in get_args(each)) for each in (Standing, Change))
    return f"{counted(len(entries) - counts['gone'], 'sentence')}: {standings}; {changes}"


def _lines(entries: Sequence[Entry], manuscript: Manuscript, style: Style) -> Iterator[str]:
    for section, group in groupby(entries, key=lambda entry: entry.section):
        yield ""
        yield style(f"§{section} {manuscript.titles.get(section, '')}".rstrip(), "bold")
        for entry in group:
            text = entry.text or f"(a sentence with {', '.join(entry.known_keywords)})"
            yield f"  {style(f'{entry.standing:<11}', _COLOURS[entry.standing])} {style(text)}"
            if entry.severity:
                yield " " * 14 + style(f"{entry.severity}: {_change(entry)}", entry.severity)
            if entry.requirements:
                tests = f"{counted(len(entry.rules), 'rule')}, {counted(entry.vectors, 'vector')}"
                detail = " ".join(entry.untestable) if entry.standing == "untestable" else tests
                yield " " * 14 + style(f"{', '.join(entry.requirements)}: {detail}", "dim")


def _change(entry: Entry) -> str:
    if entry.change == "reworded" and entry.keywords != entry.known_keywords:
        return f"reworded from {', '.join(entry.known_keywords)} to {', '.join(entry.keywords)}"
    return entry.change
