"""A draft's examples and fragments against its prose and against its own grammars."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from conformance.documents.findings import Finding
from conformance.documents.forms.layers import form_of
from conformance.drafts.draft import Draft
from conformance.drafts.model import Severity
from conformance.editors.checking.extent import Extent
from conformance.editors.checking.findings import PlacedFinding, occurrence
from conformance.editors.checking.grammars import Grammar, section_at
from conformance.editors.checking.listings import Listing, ListingKind
from conformance.editors.checking.placing import Slot, find_slot, is_partial, set_in_vcon, slots_of
from conformance.editors.reading.manuscript import Position
from conformance.editors.reading.printed import ELLIPSIS
from conformance.reports.ci.positions import Positions
from conformance.util import pointers
from conformance.util.errors import LimitError
from conformance.util.parsing import parse_plain
from conformance.validator.document import Validator
from conformance.validator.sources import Document, Unreadable

# These rules are errors in an example, because JOSE forbids what they find. The validator only warns of them, since
# implementations have copied the fault from the examples.
_NOT_FOR_EXAMPLES = ("jws.header.repeated", "jwe.header.repeated")
# The token of whichever extension a fragment relies on.
_SOME_EXTENSION = "x-fragment"


class ExampleRow(Struct, frozen=True):
    # A section, with a count where it has several listings, or a file.
    place: str
    kind: ListingKind
    file: str
    line: int
    form: str | None = None
    # Where in a vCon a fragment was set.
    pointer: str = ""
    # By "prose" and by each grammar that covers the form. Empty for a listing that was not judged.
    verdicts: dict[str, Literal["passes", "fails", "no verdict"]] = {}


class _Specimen(NamedTuple):
    """A document to judge."""

    row: ExampleRow
    # A name that stays when lines move and sections are renumbered.
    name: str
    data: bytes
    position_of: Callable[[str], Position]
    # Whether what is printed shows a fault at this pointer, of this rule and severity.
    shows: Callable[[str, str, Severity], bool]


class ExampleJudge:
    """Collects a row for each example, and what is wrong with them."""

    def __init__(self, draft: Draft, grammars: Sequence[Grammar], is_core: bool, unsettled: Collection[str]) -> None:
        """`unsettled` has the parameters and checks of which the text says something that `draft` does not."""
        self._draft, self._grammars, self._unsettled = draft, grammars, unsettled
        # An extension that we do not know may name itself in `critical`, and its examples are still judged.
        critical = f"vcon.{draft.critical}.unsupported"
        self._validator = Validator(draft, waive=[] if is_core or critical not in draft.core.rules else [critical])
        self._is_foreign = not is_core and not draft.extension
        token = draft.extension and draft.extension.token
        self._tokens = [token or _SOME_EXTENSION]
        self.rows: list[ExampleRow] = []
        self.found: list[PlacedFinding] = []

    def add_listing(self, listing: Listing) -> None:
        value, name = listing.printed.value, listing.title
        row = ExampleRow(listing.place, listing.kind, *listing.position)
        if listing.kind == "broken":
            self._refuse(row, name, listing.reason)
        elif type(value) is dict and form_of(value) != "unsigned" and listing.kind != "example":
            self._pass_over(row, name, "a signed or encrypted form cannot be opened once it is shortened")
        elif listing.kind in ("example", "elided"):
            self._judge(self._specimen(listing, row, slots_of(self._draft)[0]))
        elif isinstance(slot := find_slot(value, self._draft, listing.words), str):
            self._pass_over(row, name, slot)
        else:
            self._judge(self._specimen(listing, row, slot))

    def _specimen(self, listing: Listing, row: ExampleRow, slot: Slot) -> _Specimen:
        printed, name, is_whole = listing.printed, listing.title, listing.kind in ("example", "elided")
        if listing.is_abridged and not is_whole:
            printed.partial.update(at for at in printed.positions if type(pointers.resolve(printed.value, at)) is dict)
        elif not is_whole and type(printed.value) is dict and is_partial(printed.value, slot):
            printed.partial.add("")
        if not is_whole or printed.partial or printed.unknown:
            # Whether a marker of redaction stands for something depends on a list elsewhere.
            printed.unknown.update(at for at in printed.positions if _is_masked(pointers.resolve(printed.value, at)))
        document, at = set_in_vcon(printed.value, slot, self._draft, self._tokens)
        if at and any("redact" in text.lower() for text in listing.words):
            document = {self._draft.references["redacted"]: {"type": "example"}} | document
        # What a listing leaves out is taken from the frame: its other members, or the elements of an array.
        frame, _ = set_in_vcon({}, slots_of(self._draft)[0], self._draft, self._tokens)
        if not at:
            left_out = {key: frame[key] for key in frame if f"/{key}" in printed.partial and document[key] == []}
            document = (document if "" in printed.partial else printed.value) | left_out
        data = printed.exact if is_whole and printed.exact else json.dumps(document).encode()
        extent, row = Extent(printed, at, document, self._draft), replace(row, pointer=at)
        return _Specimen(row, name, data, lambda to: printed.position_of(to.removeprefix(at)), extent.shows)

    def add_file(self, item: Document | Unreadable, name: str) -> None:
        if isinstance(item, Unreadable):
            self._refuse(ExampleRow(item.source, "broken", item.source, 1), name, item.reason)
            return
        document, start = parse_plain(item.data), _start_of(item.source, item.container)
        positions = Positions(item.data)

        def position_of(pointer: str) -> Position:
            region = positions.of_unreadable("") if document is None else positions.of_pointer(pointer)
            return start if item.container else start._replace(line=region.line)

        def shows(pointer: str, rule: str, severity: Severity) -> bool:
            value = pointers.resolve(document, pointer)
            return not (isinstance(value, str) and ELLIPSIS.search(value))

        row = ExampleRow(item.source, "example", *start)
        self._judge(_Specimen(row, name, item.data, position_of, shows))

    def _refuse(self, row: ExampleRow, name: str, reason: str) -> None:
        row.verdicts["prose"] = "fails"
        self._add(row, "example.broken", "error", reason, name)

    def _pass_over(self, row: ExampleRow, name: str, reason: str) -> None:
        self._add(row, "example.unjudged", "note", f"not judged: {reason}", name)

    def _add(self, row: ExampleRow, kind: str, severity: Severity, message: str, name: str) -> None:
        self.rows.append(row)
        position = Position(row.file, row.line)
        cause = name if kind == "example.broken" else message
        self.found.append(occurrence(kind, severity, message, position, cause, name, examples=(row.place,)))

    def _judge(self, specimen: _Specimen) -> None:
        row = specimen.row
        try:
            report = self._validator.validate(specimen.data)
        except LimitError as error:
            raise LimitError(f"{row.file}:{row.line}: {error}") from None
        found = [self._of_prose(each, specimen) for each in report.findings if self._counts(each, specimen)]
        fails = any(each.finding.severity == "error" for each in found)
        row.verdicts["prose"] = "fails" if fails else "no verdict" if report.valid is None else "passes"
        document = parse_plain(specimen.data)
        for grammar in self._grammars:
            if document is None:
                row.verdicts[grammar.name] = "no verdict"
            elif form_of(document) in grammar.forms and (row.kind == "example" or not grammar.stops_early):
                refusals = list(self._of_grammar(grammar, document, specimen))
                row.verdicts[grammar.name] = "fails" if refusals else "passes"
                found += refusals
        self.rows.append(replace(row, form=report.form))
        self.found += found

    def _counts(self, finding: Finding, specimen: _Specimen) -> bool:
        place = self._draft.core.locate(finding.pointer)
        name = place.parameter.name if place.parameter else place.pattern.rpartition("/")[2]
        subject, check = f"{place.owner.name}.{name}", finding.rule.rpartition(".")[2]
        if finding.waived or subject in self._unsettled or f"{subject}.{check}" in self._unsettled:
            return False
        # The names and values that core does not know are the very subject of an extension that we do not know.
        if self._is_foreign and finding.rule in ("parameter.unknown", "analysis.type.enum"):
            return False
        return bool(finding.within) or specimen.shows(finding.pointer, finding.rule, finding.severity)

    def _of_prose(self, finding: Finding, specimen: _Specimen) -> PlacedFinding:
        pointer = finding.within + finding.pointer
        return occurrence(
            "example.prose",
            "error" if finding.rule in _NOT_FOR_EXAMPLES else finding.severity,
            "what it encrypts was not checked" if finding.rule == "jwe.sealed" else finding.message,
            specimen.position_of(pointer),
            finding.rule,
            f"{specimen.name} {pointers.generalise(pointer)}",
            draft=finding.draft,
            section=finding.section,
            rule=finding.rule,
            pointer=pointer,
            examples=(specimen.row.place,),
        )

    def _of_grammar(self, grammar: Grammar, document: Any, specimen: _Specimen) -> Iterator[PlacedFinding]:
        for objection in grammar.objections(document):
            if specimen.shows(pointer := objection.pointer, objection.constraint.replace("/", "."), "error"):
                yield occurrence(
                    f"example.{grammar.name}",
                    "error",
                    f"{grammar.title} refuses it: {objection.message}",
                    specimen.position_of(pointer),
                    f"{pointers.generalise(pointer)} {objection.constraint}",
                    specimen.name,
                    pointer=pointer,
                    examples=(specimen.row.place,),
                    **section_at(self._draft, document, pointer),
                )


def _is_masked(value: object) -> bool:
    return type(value) is str and "__REDACTED_REF_" in value


def _start_of(source: str, container: str) -> Position:
    """The file that holds a document, and for JSON Lines its line."""
    file, _, part = source.rpartition(":" if container == "lines" else "#")
    return Position(file, int(part) if container == "lines" else 1) if container and file else Position(source, 1)
