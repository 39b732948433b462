"""The features of a draft, and which of them one implementation was shown to have."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Literal, NamedTuple

from conformance.diagnosis.features import Rank, listed_features
from conformance.drafts.draft import Draft
from conformance.drafts.model import Choice, leaves
from conformance.operations import GENERAL, OPERATIONS
from conformance.results.log import Result
from conformance.results.view import View
from conformance.util.text import quote
from conformance.vectors.sets import golden_set

FeatureKind = Literal["parameter", "value", "form", "operation"]
_FORM_OF = {"sign": "signed", "verify": "signed", "encrypt": "encrypted", "decrypt": "encrypted"}


class DraftFeature(NamedTuple):
    kind: FeatureKind
    name: str


def features(draft: Draft) -> Iterator[tuple[DraftFeature, str]]:
    """Yield each feature with its section. An extension has only its operations."""
    vectors = golden_set(draft.name).vectors.values()
    if not draft.extension:
        for owner in draft.objects.values():
            for parameter in owner.parameters.values():
                values = (value for leaf in leaves(parameter.kind) if isinstance(leaf, Choice) for value in leaf.values)
                for value in ("", *map(quote, values)):
                    yield _of_parameter(f"{owner.name}.{parameter.name}", value), parameter.section
        used = {form for vector in vectors for form in vector.forms}
        rules = {"signed": "jws.compact", "encrypted": "jwe.compact", "gzip": "gzip.corrupt"}
        forms = {"unsigned": draft.root.section} | {form: draft.rules[rule].section for form, rule in rules.items()}
        yield from ((DraftFeature("form", form), section) for form, section in forms.items() if form in used)
    offered = {operation for vector in vectors for operation in vector.operations}
    yield from ((DraftFeature("operation", operation), "") for operation in OPERATIONS if operation in offered)


def supported(view: View, draft: Draft) -> set[DraftFeature]:
    """The features that the implementation handled rightly, going by most of the clearly valid vectors."""
    results = [result for result in view.results if result.draft == draft.name and result.outcome]
    # Parameters are judged by round trips if there are any, as keeping one shows more than not objecting to it.
    reading = "roundtrip" if any(result.operation == "roundtrip" for result in results) else "validate"
    votes: Counter[DraftFeature] = Counter()
    for result in results:
        if (sent := view.run.input_of(result)).vector.expect != "accept":
            continue
        if result.status == "passed":
            votes.update(_of_operation(result.operation))
        # A refused document gives no votes, since a refusal tells nothing of its other features.
        if result.operation in GENERAL and result.outcome == "ok":
            votes.update(DraftFeature("form", form) for form in sent.vector.forms)
        if result.operation == reading and result.outcome == "ok" and not draft.extension:
            for each in listed_features(draft, sent.data):
                if each.rank in (Rank.PRESENCE, Rank.LISTED_VALUE) and not each.variant:
                    votes[_of_parameter(each.name, each.detail)] += -1 if _is_damaged(result, each.pattern) else 1
    return set(+votes)


def faulty(view: View, draft: Draft) -> set[DraftFeature]:
    """The features that an error gap is against. A gap in a parameter is not also against what holds it."""
    found: set[DraftFeature] = set()
    for gap in view.placed_gaps:
        if gap.draft == draft.name and gap.severity == "error":
            found.update(_of_operation(gap.operation), _at(draft, gap.pointer))
            if gap.operation not in _FORM_OF:
                # Blame a form only if the gap never shows without it. Every other form wraps the unsigned one.
                forms = set.intersection(*(set(view.run.inputs[gap.draft, name].vector.forms) for name in gap.vectors))
                found.update(DraftFeature("form", form) for form in forms - {"unsigned"})
    # The faults have every place and value at which a cause shows, where the gap has only one.
    for gap, fault in chain.from_iterable(view.shown.values()):
        if gap.draft == draft.name and fault.severity == "error" and (fault.difference or "refused" in fault.details):
            value = fault.difference.sent if fault.difference else fault.details["refused"]
            found.update(_at(draft, fault.pointer, value or ""))
    return found


def _of_operation(name: str) -> Iterator[DraftFeature]:
    """The operation, and the form that it makes or opens."""
    yield DraftFeature("operation", name)
    if name in _FORM_OF:
        yield DraftFeature("form", _FORM_OF[name])


def _of_parameter(name: str, value: str = "") -> DraftFeature:
    """A parameter such as "party.type", or else one of its values, given as JSON."""
    name = name.removeprefix("vcon.")
    return DraftFeature("value", f"{name} {value}") if value else DraftFeature("parameter", name)


def _at(draft: Draft, pointer: str, value: str = "") -> Iterator[DraftFeature]:
    """The parameter at just this pointer, if there is one, and its value."""
    place = draft.core.locate(pointer)
    if place.parameter and _place(place.pattern) == _place(pointer):
        yield from (_of_parameter(f"{place.owner.name}.{place.parameter.name}", each) for each in ("", value))


def _place(pattern: str) -> str:
    """The pattern without its indices, so that an array and its entries are one place."""
    return f"{pattern.replace('/*', '')}/"


def _is_damaged(result: Result, pattern: str) -> bool:
    """Whether the parameter, or something that holds it, was lost or changed."""
    harms = (fault for fault in result.faults if fault.kind in ("data-lost", "data-changed"))
    return any(_place(pattern).startswith(_place(fault.pointer)) for fault in harms)
