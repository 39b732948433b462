"""A draft against itself: its prose, its examples, its JSON Schema and its CDDL."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts.draft import Draft, section_order
from conformance.drafts.model import SEVERITIES
from conformance.drafts.rulings import ruling_on
from conformance.editors.checking.examples import ExampleRow, check_examples
from conformance.editors.checking.findings import DraftFinding
from conformance.editors.checking.grammars import LOADERS, Grammar
from conformance.editors.checking.listings import Listing, find_listings, unfold
from conformance.editors.checking.trials import try_grammar
from conformance.editors.coverage.matching import match_sentences, revision_of
from conformance.editors.coverage.sentences import find_sentences, shipped_fingerprints
from conformance.editors.reading.corpus import Corpus
from conformance.editors.reading.formats import read_draft
from conformance.editors.reading.manuscript import read_text
from conformance.extensions.discovery import extension_drafts
from conformance.util.errors import SetupError
from conformance.util.parsing import parse_plain
from conformance.util.text import counted
from conformance.validator.sources import Document

FORMAT, VERSION = "vcon-conformance-spec-check", 1


class GrammarRow(Struct, frozen=True):
    name: str
    # A file, or the section that prints it.
    source: str
    vectors: int


class DraftCheck(Struct, frozen=True):
    format: str
    version: int
    source: str
    draft: str
    grammars: list[GrammarRow]
    examples: list[ExampleRow]
    findings: list[DraftFinding]


def check_draft(path: Path, chosen: Draft | None, files: Mapping[str, Path | None], folder: Path | None) -> DraftCheck:
    """`files` has the grammars by "schema" and "cddl". Without a file, the one that the draft prints is used."""
    manuscript = read_draft(path)
    sentences = find_sentences(manuscript)
    draft = chosen or revision_of(manuscript, sentences)
    listings = list(find_listings(manuscript, draft))
    findings = [DraftFinding(kind="text.include", severity="error", message=reason) for reason in manuscript.unread]
    known = shipped_fingerprints().get(draft.name)
    if known and (count := sum(each.change != "same" for each in match_sentences(sentences, known.sentences))):
        changed = counted(count, "BCP 14 sentence")
        message = f"the prose is taken to be {draft.name}'s, but differs from it in {changed}; see `spec coverage`"
        findings.append(DraftFinding(kind="text.changed", severity="warning", message=message))

    grammars, rows = [], []
    for name in LOADERS:
        printed = [listing for listing in listings if listing.kind == name]
        if grammar := _choose_grammar(name, files.get(name), printed, findings):
            tried, found = try_grammar(grammar, draft)
            grammars.append(grammar)
            rows.append(GrammarRow(name, str(files.get(name) or printed[0].place), tried))
            findings += found

    shown = [listing for listing in listings if listing.kind not in LOADERS]
    examples, found = check_examples([*shown, *(_example_files(folder, findings) if folder else ())], draft, grammars)
    findings = [_with_ruling(finding, draft) for finding in (*findings, *found)]
    findings.sort(key=lambda each: (section_order(each.section), SEVERITIES.index(each.severity), each.kind, each.rule))
    return DraftCheck(FORMAT, VERSION, str(path), draft.name, rows, examples, findings)


def _with_ruling(finding: DraftFinding, draft: Draft) -> DraftFinding:
    rule = next((each.rules[finding.rule] for each in (draft, *extension_drafts()) if finding.rule in each.rules), None)
    return replace(finding, contested=ruling_on(draft, rule) or rule.text) if rule and rule.contested else finding


def _choose_grammar(
    name: str, file: Path | None, printed: Sequence[Listing], findings: list[DraftFinding]
) -> Grammar | None:
    """Load the user's file, which has to be usable, or else the printed grammar, whose faults become findings."""

    def warn(kind: str, message: str) -> None:
        findings.append(DraftFinding(kind=f"{name}.{kind}", severity="warning", message=message))

    # The listings of CDDL make up one grammar, but each schema stands alone.
    used = printed if name == "cddl" else printed[:1]
    for other in printed[len(used) :]:
        warn("unread", f"not checked: {other.place}: only the draft's first schema is used")
    if file:
        text = unfold(read_text(file))
        grammar = LOADERS[name](text, file)
        if name == "schema" and used and _squeezed(used[0].data) != _squeezed(text.encode()):
            warn("copy", f"the schema printed in {used[0].place} is not the one in {file}")
        return grammar
    try:
        return LOADERS[name](b"\n".join(each.data for each in used).decode(), used[0].place) if used else None
    except SetupError as error:
        warn("unread", f"not checked: {error}")
        return None


def _squeezed(data: bytes) -> str:
    """The JSON without any spaces, since print loses those at which a line is broken."""
    return json.dumps(parse_plain(data), sort_keys=True).replace(" ", "")


def _example_files(folder: Path, findings: list[DraftFinding]) -> Iterator[Listing]:
    """Yield the documents in the folder, and add a note on whatever else is there."""
    corpus = Corpus([folder])
    for item in corpus:
        if isinstance(item, Document):
            yield Listing(item.source, "example", item.data)
        else:
            yield Listing(item.source, "broken", b"", item.reason)
    if corpus.unreadable:
        raise SetupError("\n".join(corpus.unreadable))
    for line in corpus.passed_over.lines():
        findings.append(DraftFinding(kind="example.unread", severity="note", message=line))
