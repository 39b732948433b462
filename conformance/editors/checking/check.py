"""A draft against itself: its prose, its examples, its IANA tables, its JSON Schema and its CDDL."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts.draft import Draft
from conformance.drafts.rulings import ruling_on
from conformance.editors.checking.choosing import choose_grammars
from conformance.editors.checking.copies import compare_copy, original_of
from conformance.editors.checking.examples import ExampleJudge, ExampleRow
from conformance.editors.checking.findings import DraftFinding, PlacedFinding, occurrence
from conformance.editors.checking.inventories import compare_grammar, compare_model, compare_registries
from conformance.editors.checking.listings import Listing, find_listings
from conformance.editors.checking.subject import subject_of
from conformance.editors.checking.trials import try_grammar
from conformance.editors.reading.corpus import Corpus
from conformance.editors.reading.formats import read_draft
from conformance.editors.reading.manuscript import Manuscript, Position
from conformance.editors.reading.parameters import find_parameter_lines
from conformance.extensions.discovery import extension_drafts
from conformance.util.errors import SetupError


class Sources(NamedTuple):
    """The files of a draft. Without a file for a grammar, the one that the draft prints is used."""

    draft: Path
    schema: Path | None = None
    cddl: Path | None = None
    examples: Path | None = None
    # Core's schema, beside an extension's.
    core_schema: Path | None = None


class GrammarRow(Struct, frozen=True):
    name: str
    # A file, or the section that prints it.
    source: str
    vectors: int


class DraftCheck(NamedTuple):
    source: Path
    draft: Draft
    # Whether the text is an extension that we do not know, which only core has judged.
    is_foreign: bool
    parameter_lines: int
    grammars: list[GrammarRow]
    examples: list[ExampleRow]
    found: list[PlacedFinding]
    # How much of each thing was checked, as `_reach` gives it.
    reach: dict[str, int]

    @property
    def is_empty(self) -> bool:
        """Whether there was nothing to check."""
        is_tried = any(each.vectors for each in self.grammars)
        return not (self.parameter_lines or is_tried or any(each.verdicts for each in self.examples))


def check_draft(sources: Sources, chosen: Draft | None = None) -> DraftCheck:
    manuscript = read_draft(sources.draft)
    draft, is_core, found, unsettled = subject_of(manuscript, chosen)
    is_foreign = not is_core and not draft.extension
    found += [occurrence("text.include", "error", str(each), each.position, each.name) for each in manuscript.unread]
    listings, lines = list(find_listings(manuscript, draft)), find_parameter_lines(manuscript, draft)
    found += compare_registries(manuscript, lines, draft)
    found += () if is_foreign else compare_model(lines, draft)

    files = {"schema": sources.schema, "cddl": sources.cddl, "core-schema": sources.core_schema}
    grammars, rows = choose_grammars(listings, files, draft, is_core, found), []
    for grammar in grammars:
        is_own = grammar.name != "core-schema"
        tried, shown = try_grammar(grammar, draft) if is_own and not is_foreign else (0, [])
        found += [*shown, *(compare_grammar(grammar, lines, draft) if is_own else ())]
        rows.append(GrammarRow(grammar.name, grammar.source, tried))

    judge = ExampleJudge(draft, grammars, is_core, unsettled)
    for listing in (each for each in listings if each.kind not in ("schema", "cddl")):
        judge.add_listing(listing)
    if sources.examples:
        found += _judge_files(sources.examples, judge, manuscript)
    copies = list(_copies(listings, sources))
    found += [*judge.found, *(each for pair in copies for each in compare_copy(*pair))]
    found += _unchecked(sources, listings, [original for _, original in copies])
    found = [each._replace(finding=_completed(each.finding, draft, is_foreign)) for each in found]
    # Parameter lines were checked only if there was a model, a table or a grammar to compare them with.
    is_compared = (
        not is_foreign or grammars or any(table.rows[0].cells[:1] == ["Parameter Name"] for table in manuscript.tables)
    )
    reach = _reach(manuscript, listings, rows, judge.rows, len(copies))
    return DraftCheck(sources.draft, draft, is_foreign, len(lines) * bool(is_compared), rows, judge.rows, found, reach)


def _reach(
    manuscript: Manuscript,
    listings: Sequence[Listing],
    grammars: Sequence[GrammarRow],
    examples: Sequence[ExampleRow],
    copies: int,
) -> dict[str, int]:
    """A grammar and an included file have 1 or 0. The rest can be taken out of a draft, and so never has 0."""
    used, listed = {each.name for each in grammars}, {each.position.file for each in listings}
    starts = (each.lines[0].position for each in manuscript.figures)
    judged = sum(bool(each.verdicts) and each.kind != "broken" for each in examples)
    return {
        **{f"the {name}": int(name in used) for name in ("schema", "cddl", "core-schema")},
        **{
            Path(os.path.relpath(file, manuscript.path.parent)).as_posix(): int(file in listed)
            for file, line in starts
            if line == 1
        },
        **+Counter({"examples": judged, "copies": copies, "tables": len(manuscript.tables)}),
    }


def _completed(finding: DraftFinding, draft: Draft, is_foreign: bool) -> DraftFinding:
    """With our ruling, and with its draft only where that is not the one that is checked."""
    drafts = (draft, draft.core, *extension_drafts())
    rule = next((each.rules[finding.rule] for each in drafts if finding.rule in each.rules), None)
    contested = (ruling_on(draft.core, rule) or rule.text) if rule and rule.contested and not finding.names else ""
    return replace(
        finding, contested=contested, draft=finding.draft if is_foreign or finding.draft != draft.name else ""
    )


def _copies(listings: Sequence[Listing], sources: Sources) -> Iterator[tuple[Listing, Path]]:
    beside = sources.draft.parent
    folders = [folder for folder in (sources.examples, beside / "examples", beside) if folder]
    given = next((each for each in listings if each.kind == "schema" and sources.schema), None)
    for listing in (each for each in listings if each.kind not in ("broken", "cddl")):
        if original := sources.schema if listing is given else original_of(listing, folders):
            yield listing, original


def _unchecked(sources: Sources, listings: Sequence[Listing], originals: Sequence[Path]) -> Iterator[PlacedFinding]:
    """Name each file beside the draft that is called like a grammar and was not read."""
    read = (*filter(None, sources), *originals, *(Path(each.position.file) for each in listings))
    seen = {os.path.realpath(each) for each in read}
    for option, pattern in (("--schema", "*schema*.json"), ("--cddl", "*.cddl")):
        for file in sorted(sources.draft.parent.glob(pattern)):
            if os.path.realpath(file) not in seen:
                message, position = "not checked without the option", Position(str(file), 1)
                yield occurrence(
                    "text.unchecked", "note", message, position, "", file.name, names=(f"{option} {file}",)
                )


def _judge_files(folder: Path, judge: ExampleJudge, manuscript: Manuscript) -> list[PlacedFinding]:
    """Judge the documents in the folder, and give a note on whatever else is there."""
    corpus = Corpus([folder])
    for item in corpus:
        judge.add_file(item, os.path.relpath(item.source, folder).replace(os.sep, "/"))
    if corpus.unreadable:
        raise SetupError("\n".join(corpus.unreadable))
    lines = enumerate(corpus.passed_over.lines())
    return [occurrence("example.unread", "note", line, manuscript.position_of(), str(number)) for number, line in lines]
