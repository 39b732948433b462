"""The features of a draft, and which of them one implementation was shown to have."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, reduce
from operator import and_
from typing import Literal, NamedTuple

from conformance.diagnosis.features import Rank, features_of
from conformance.drafts.draft import Draft
from conformance.drafts.model import Choice, leaves
from conformance.judge.faults import Difference
from conformance.operations import GENERAL, OPERATIONS
from conformance.results.log import Result
from conformance.results.view import View
from conformance.util.text import quote
from conformance.vectors.sets import golden_set

FeatureKind = Literal["parameter", "value", "form", "operation"]
_KINDS: dict[Rank, FeatureKind] = {Rank.PRESENCE: "parameter", Rank.LISTED_VALUE: "value"}
_FORM_OF = {"sign": "signed", "verify": "signed", "encrypt": "encrypted", "decrypt": "encrypted"}


class DraftFeature(NamedTuple):
    kind: FeatureKind
    name: str


def features(draft: Draft) -> Iterator[tuple[DraftFeature, str]]:
    """Each with its section. Of an extension, only the operations."""
    vectors = golden_set(draft.name).vectors.values()
    if not draft.extension:
        for owner in draft.objects.values():
            for parameter in owner.parameters.values():
                name = f"{owner.name}.{parameter.name}".removeprefix("vcon.")
                yield DraftFeature("parameter", name), parameter.section
                values = (value for leaf in leaves(parameter.kind) if isinstance(leaf, Choice) for value in leaf.values)
                yield from ((DraftFeature("value", f"{name} {quote(value)}"), parameter.section) for value in values)
        used = {form for vector in vectors for form in vector.forms}
        rules = {"signed": "jws.compact", "encrypted": "jwe.compact", "gzip": "gzip.corrupt"}
        forms = {"unsigned": draft.root.section} | {form: draft.rules[rule].section for form, rule in rules.items()}
        yield from ((DraftFeature("form", form), section) for form, section in forms.items() if form in used)
    offered = {operation for vector in vectors for operation in vector.operations}
    yield from ((DraftFeature("operation", operation), "") for operation in OPERATIONS if operation in offered)


def supported(column: View, draft: Draft) -> set[DraftFeature]:
    """Those that it handled rightly in most of the clearly valid vectors that tell."""
    votes: Counter[DraftFeature] = Counter()
    results = [result for result in column.results if result.draft == draft.name and result.outcome]
    # Keeping a parameter shows more than not objecting to it.
    reading = "roundtrip" if any(result.operation == "roundtrip" for result in results) else "validate"
    found: set[DraftFeature] = set()
    for result in results:
        sent = column.run.input_of(result)
        if sent.vector.expect != "accept":
            continue
        if result.status == "passed":
            found.add(DraftFeature("operation", result.operation))
            found.update(DraftFeature("form", form) for form in [_FORM_OF.get(result.operation)] if form)
        if result.operation in GENERAL and result.outcome == "ok":
            found.update(DraftFeature("form", form) for form in sent.vector.forms)
        # A refusal tells nothing of the other parameters in a document, and one that is never taken gets no vote.
        if result.operation == reading and result.outcome == "ok" and not draft.extension:
            for feature, pattern in _shown(draft, sent.data):
                votes[feature] += -1 if _is_damaged(result, pattern) else 1
    return found | set(+votes)


def faulty(column: View, draft: Draft) -> set[DraftFeature]:
    """Those that an error gap is against. A gap in a parameter is not also against what holds it."""
    results = [result for result in column.results if result.draft == draft.name and result.outcome]
    sent = {result.vector: column.run.input_of(result) for result in results}
    by_place: dict[str, set[DraftFeature]] = defaultdict(set)
    for each in sent.values():
        if each.vector.expect == "accept" and not draft.extension:
            for feature, pattern in _shown(draft, each.data):
                by_place[_place(pattern)].add(feature)

    def at(pointer: str, message: str, difference: Difference | None) -> Iterator[DraftFeature]:
        for feature in by_place[_place(pointer)]:
            is_harmed = difference and feature.name.endswith(f" {difference.sent}")
            if feature.kind == "parameter" or is_harmed or feature.name in message:
                yield feature

    found: set[DraftFeature] = set()
    for gap in column.gaps:
        if gap.draft == draft.name and gap.severity == "error":
            found.update([DraftFeature("operation", gap.operation), *at(gap.pointer, gap.message, gap.difference)])
            # A form is to blame only if the gap never shows without it. Every other form wraps the unsigned one.
            forms = [set(sent[name].vector.forms) - {"unsigned"} for name in gap.vectors if name in sent]
            blamed = [_FORM_OF[gap.operation]] if gap.operation in _FORM_OF else reduce(and_, forms or [set()])
            found.update(DraftFeature("form", form) for form in blamed)
    # A gap gives one place and one value, though its cause can show at several.
    for fault in (fault for result in results if result.status == "failed" for fault in result.faults):
        if fault.severity == "error" and fault.difference:
            found.update(at(fault.pointer, "", fault.difference))
    return found


def _place(pattern: str) -> str:
    return f"{pattern.replace('/*', '')}/"


@cache
def _shown(draft: Draft, data: bytes) -> list[tuple[DraftFeature, str]]:
    plain = (each for each in features_of(draft, data) if each.rank in _KINDS and not each.variant)
    return [(DraftFeature(_KINDS[each.rank], each.label), each.pattern) for each in plain]


def _is_damaged(result: Result, pattern: str) -> bool:
    """Whether the parameter, or something that holds it, was lost or changed."""
    harms = (fault for fault in result.faults if fault.kind in ("data-lost", "data-changed"))
    return any(_place(pattern).startswith(_place(fault.pointer)) for fault in harms)
