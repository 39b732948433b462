"""A draft's examples against its prose and against its own grammars."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts.draft import Draft
from conformance.drafts.model import SEVERITIES
from conformance.editors.checking.findings import Remark
from conformance.editors.checking.grammars import Grammar
from conformance.editors.checking.listings import Kind, Listing, form_of, is_shortened
from conformance.util import pointers
from conformance.util.parsing import parse_plain
from conformance.validator.document import Validator

# JOSE forbids these. The validator is lenient only because implementations have copied them from the examples.
_NOT_FOR_EXAMPLES = ("jws.header.repeated", "jwe.header.repeated")


class Example(Struct, frozen=True):
    place: str
    kind: Kind
    form: str | None = None
    # By "prose", "schema" and "cddl". A grammar that does not cover the form is left out.
    verdicts: dict[str, Literal["passes", "fails", "no verdict"]] = {}


def check_examples(
    listings: Sequence[Listing], draft: Draft, grammars: Sequence[Grammar]
) -> tuple[list[Example], list[Remark]]:
    validator, examples = Validator(draft.name), []
    causes: dict[tuple[str, str, str], list[tuple[Remark, str]]] = {}
    for listing in listings:
        example, remarks = _check(listing, validator, grammars)
        examples.append(example)
        for cause, remark in remarks:
            causes.setdefault((remark.kind, remark.section, cause), []).append((remark, listing.place))
    folded = []
    for cases in causes.values():
        worst = min((remark for remark, _ in cases), key=lambda remark: SEVERITIES.index(remark.severity))
        alike = [(remark, place) for remark, place in cases if remark.severity == worst.severity]
        message = _joined(remark.message for remark, place in alike if place == alike[0][1])
        places = dict.fromkeys(place for _, place in alike)
        folded.append(replace(worst, message=message, examples=tuple(places)))
    return examples, folded


def _joined(messages: Iterable[str]) -> str:
    """The first two different faults. A message is "fault; fix", and neither part is said twice."""
    by_fault: dict[str, str] = {}
    for message in messages:
        by_fault.setdefault(message.partition("; ")[0], message)
    (fault, first), *others = by_fault.items()
    if not others:
        return first
    second = others[0][1]
    return f"{fault}, and {second}" if first.partition("; ")[2] == second.partition("; ")[2] else f"{first}. {second}"


def _check(
    listing: Listing, validator: Validator, grammars: Sequence[Grammar]
) -> tuple[Example, list[tuple[str, Remark]]]:
    if listing.kind != "example":
        broken = Remark(kind="example.broken", severity="error", message=listing.reason)
        return Example(listing.place, listing.kind), [(listing.place, broken)] if listing.reason else []

    document, report = parse_plain(listing.data), validator.validate(listing.data)

    def is_shown(pointer: str) -> bool:
        """A value that the draft shortens for print is not at fault."""
        return not is_shortened(pointers.resolve(document, pointer))

    remarks = [
        (
            each.rule,
            Remark(
                kind="example.prose",
                severity="error" if each.rule in _NOT_FOR_EXAMPLES else each.severity,
                section=each.section,
                rule=each.rule,
                pointer=each.within + each.pointer,
                message="what it encrypts was not checked" if each.rule == "jwe.sealed" else each.message,
            ),
        )
        for each in report.findings
        if each.within or is_shown(each.pointer)
    ]
    fails = any(remark.severity == "error" for _, remark in remarks)
    example = Example(listing.place, "example", report.form)
    example.verdicts["prose"] = "fails" if fails else "no verdict" if report.valid is None else "passes"
    for grammar in grammars:
        if document is not None and form_of(document) in grammar.forms:
            refusals = [each for each in _refusals(grammar, document, validator.draft) if is_shown(each[1].pointer)]
            example.verdicts[grammar.name] = "fails" if refusals else "passes"
            remarks += refusals
    return example, remarks


def _refusals(grammar: Grammar, document: object, draft: Draft) -> Iterator[tuple[str, Remark]]:
    for pointer, constraint, message in grammar.objections(document):
        remark = Remark(
            kind=f"example.{grammar.name}",
            severity="error",
            section=section_of(pointer, form_of(document), draft),
            pointer=pointer,
            message=f"{grammar.title} refuses it: {message}",
        )
        yield f"{pointers.generalise(pointer)} {constraint}", remark


def section_of(pointer: str, form: str, draft: Draft) -> str:
    if form == "unsigned":
        return draft.locate(pointer).section
    return draft.rules["jws.compact" if form == "signed" else "jwe.compact"].section
