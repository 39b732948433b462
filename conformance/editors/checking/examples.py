"""A draft's examples against its prose and against its own grammars."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from conformance.documents.forms.layers import form_of
from conformance.drafts.draft import Draft
from conformance.drafts.model import SEVERITIES
from conformance.editors.checking.findings import DraftFinding
from conformance.editors.checking.grammars import Grammar, section_of
from conformance.editors.checking.listings import Listing, ListingKind, is_shortened
from conformance.util import pointers
from conformance.util.errors import LimitError
from conformance.util.parsing import parse_plain
from conformance.validator.document import Validator

# These rules are errors in an example, because JOSE forbids what they find. The validator only warns of them, since
# implementations have copied the fault from the examples.
_NOT_FOR_EXAMPLES = ("jws.header.repeated", "jwe.header.repeated")


class ExampleRow(Struct, frozen=True):
    place: str
    kind: ListingKind
    form: str | None = None
    # By "prose", "schema" and "cddl". A grammar that does not cover the form is left out.
    verdicts: dict[str, Literal["passes", "fails", "no verdict"]] = {}


def check_examples(
    listings: Sequence[Listing], draft: Draft, grammars: Sequence[Grammar]
) -> tuple[list[ExampleRow], list[DraftFinding]]:
    """A row for each listing, and a finding for each cause."""
    validator, rows = Validator(draft), []
    causes: dict[tuple[str, str, str], list[DraftFinding]] = {}
    for listing in listings:
        try:
            row, findings = _check(listing, validator, grammars)
        except LimitError as error:
            raise LimitError(f"{listing.place}: {error}") from None
        rows.append(row)
        for cause, each in findings:
            causes.setdefault((each.kind, each.section, cause), []).append(replace(each, examples=(listing.place,)))
    return rows, [_folded(findings) for findings in causes.values()]


def _folded(findings: list[DraftFinding]) -> DraftFinding:
    """The worst finding of a cause, with every example that has it and one more place where it reads otherwise."""
    worst = min(findings, key=lambda each: SEVERITIES.index(each.severity))
    alike = [each for each in findings if each.severity == worst.severity]
    others = [each.pointer for each in alike if each.examples == worst.examples and each.message != worst.message]
    message = f"{worst.message} (also at {others[0]})" if others else worst.message
    return replace(worst, message=message, examples=tuple(dict.fromkeys(each.examples[0] for each in alike)))


def _check(
    listing: Listing, validator: Validator, grammars: Sequence[Grammar]
) -> tuple[ExampleRow, list[tuple[str, DraftFinding]]]:
    """The listing's row, and its findings, each with a key for its cause. Values shortened for print are excused."""
    if listing.kind != "example":
        broken = DraftFinding(kind="example.broken", severity="error", message=listing.reason)
        return ExampleRow(listing.place, listing.kind), [(listing.place, broken)] if listing.reason else []

    document, report = parse_plain(listing.data), validator.validate(listing.data)
    findings = []
    for each in report.findings:
        if each.within or not is_shortened(pointers.resolve(document, each.pointer)):
            finding = DraftFinding(
                kind="example.prose",
                severity="error" if each.rule in _NOT_FOR_EXAMPLES else each.severity,
                section=each.section,
                rule=each.rule,
                pointer=each.within + each.pointer,
                message="what it encrypts was not checked" if each.rule == "jwe.sealed" else each.message,
            )
            findings.append((each.rule, finding))
    fails = any(finding.severity == "error" for _, finding in findings)
    row = ExampleRow(listing.place, "example", report.form)
    row.verdicts["prose"] = "fails" if fails else "no verdict" if report.valid is None else "passes"
    for grammar in grammars:
        if document is None:
            row.verdicts[grammar.name] = "no verdict"
        elif form_of(document) in grammar.forms:
            refusals = list(_refusals(grammar, document, validator.draft))
            row.verdicts[grammar.name] = "fails" if refusals else "passes"
            findings += refusals
    return row, findings


def _refusals(grammar: Grammar, document: object, draft: Draft) -> Iterator[tuple[str, DraftFinding]]:
    for pointer, constraint, message in grammar.objections(document):
        if not is_shortened(pointers.resolve(document, pointer)):
            finding = DraftFinding(
                kind=f"example.{grammar.name}",
                severity="error",
                section=section_of(draft, form_of(document), pointer),
                pointer=pointer,
                message=f"{grammar.title} refuses it: {message}",
            )
            yield f"{pointers.generalise(pointer)} {constraint}", finding
