"""A draft against itself: its prose, its examples, its JSON Schema and its CDDL."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts.draft import Draft, section_order
from conformance.drafts.model import SEVERITIES
from conformance.editors.checking.examples import Example, check_examples
from conformance.editors.checking.findings import Remark
from conformance.editors.checking.grammars import Grammar, load_cddl, load_schema
from conformance.editors.checking.listings import Listing, find_listings, unfold
from conformance.editors.checking.trials import check_grammar
from conformance.editors.coverage.matching import pair_sentences, revision_of
from conformance.editors.coverage.sentences import Sentence, find_sentences, shipped_fingerprints
from conformance.editors.reading.formats import read_draft
from conformance.editors.reading.manuscript import read_text
from conformance.extensions.discovery import extension_drafts
from conformance.util.errors import SetupError
from conformance.util.parsing import parse_plain
from conformance.util.text import counted
from conformance.validator.sources import Unreadable, find_files, read_documents

FORMAT, VERSION = "vcon-conformance-spec-check", 1
_LOADERS: dict[str, Callable[[str, object], Grammar]] = {"schema": load_schema, "cddl": load_cddl}


class GrammarUsed(Struct, frozen=True):
    name: str
    # A file, or the section that prints it.
    source: str
    vectors: int


class Check(Struct, frozen=True):
    format: str
    version: int
    source: str
    draft: str
    grammars: list[GrammarUsed]
    examples: list[Example]
    findings: list[Remark]


def check_draft(path: Path, revision: str | None, grammar_files: dict[str, Path | None], folder: Path | None) -> Check:
    """`grammar_files` is by "schema" and "cddl". Without a file, the one that the draft prints is used."""
    manuscript = read_draft(path)
    sentences = find_sentences(manuscript)
    draft = revision_of(manuscript, sentences, revision)
    listings = list(find_listings(manuscript, draft))
    remarks = [Remark(kind="text.include", severity="error", message=reason) for reason in manuscript.unread]
    remarks += _changed_text(sentences, draft)

    grammars, used = [], []
    for name in _LOADERS:
        printed = [listing for listing in listings if listing.kind == name]
        if chosen := _choose_grammar(name, grammar_files.get(name), printed, remarks):
            grammar, source = chosen
            tried, found = check_grammar(grammar, draft)
            grammars.append(grammar)
            used.append(GrammarUsed(name, source, tried))
            remarks += found

    shown = [listing for listing in listings if listing.kind not in _LOADERS]
    examples, found = check_examples([*shown, *(_example_files(folder) if folder else ())], draft, grammars)
    remarks = [_with_ruling(remark, draft) for remark in (*remarks, *found)]
    remarks.sort(key=lambda each: (section_order(each.section), SEVERITIES.index(each.severity), each.kind, each.rule))
    return Check(FORMAT, VERSION, str(path), draft.name, used, examples, remarks)


def _with_ruling(remark: Remark, draft: Draft) -> Remark:
    rules = (each.rules[remark.rule] for each in (draft, *extension_drafts()) if remark.rule in each.rules)
    rule = next(rules, None)
    return replace(remark, contested=rule.ruling or rule.text) if rule and rule.contested else remark


def _choose_grammar(
    name: str, file: Path | None, printed: Sequence[Listing], remarks: list[Remark]
) -> tuple[Grammar, str] | None:
    """The grammar and its source. One that the user named has to be usable; a fault in a printed one is a finding."""
    if file:
        text = unfold(read_text(file)) if name == "cddl" else read_text(file)
        grammar = _LOADERS[name](text, file)
        if name == "schema" and printed and _squeezed(printed[0].data) != _squeezed(text.encode()):
            message = f"the schema printed in {printed[0].place} is not the one in {file}"
            remarks.append(Remark(kind="schema.copy", severity="warning", message=message))
        return grammar, str(file)
    if not printed:
        return None
    text = b"\n".join(listing.data for listing in (printed if name == "cddl" else printed[:1])).decode()
    try:
        return _LOADERS[name](text, printed[0].place), printed[0].place
    except SetupError as error:
        remarks.append(Remark(kind=f"{name}.unread", severity="warning", message=f"not checked: {error}"))
        return None


def _squeezed(data: bytes) -> str:
    """Without spaces, since print loses those at which a line is broken."""
    return json.dumps(parse_plain(data), sort_keys=True).replace(" ", "")


def _changed_text(sentences: Sequence[Sentence], draft: Draft) -> Iterator[Remark]:
    known = shipped_fingerprints().get(draft.name)
    pairs = pair_sentences(sentences, known.sentences) if known else []
    if count := sum(pair.change != "same" for pair in pairs):
        changed = counted(count, "BCP 14 sentence")
        message = f"the prose is taken to be {draft.name}'s, but differs from it in {changed}; see `spec coverage`"
        yield Remark(kind="text.changed", severity="warning", message=message)


def _example_files(folder: Path) -> Iterator[Listing]:
    for file in find_files([folder]):
        for item in (file,) if isinstance(file, Unreadable) else read_documents(file):
            if not isinstance(item, Unreadable):
                yield Listing(item.source, "example", item.data)
            elif item.rule:
                yield Listing(item.source, "broken", b"", item.reason)
            else:
                raise SetupError(f"{item.source}: {item.reason}")
