"""Which features of a draft one implementation was shown to have."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from conformance.diagnosis.features import Rank, listed_features
from conformance.drafts.draft import Draft
from conformance.operations import GENERAL
from conformance.results.features import FORM_OF, DraftFeature, is_damaged, of_parameter, without_indices
from conformance.results.view import View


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
                    votes[of_parameter(each.name, each.detail)] += -1 if is_damaged(result, each.pattern) else 1
    return set(+votes)


def faulty(view: View, draft: Draft) -> set[DraftFeature]:
    """The features that an error gap is against. A gap in a parameter is not also against what holds it."""
    found: set[DraftFeature] = set()
    for gap in view.placed_gaps:
        if gap.draft == draft.name and gap.severity == "error":
            found.update(_of_operation(gap.operation), _at(draft, gap.pointer))
            if gap.operation not in FORM_OF:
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
    if name in FORM_OF:
        yield DraftFeature("form", FORM_OF[name])


def _at(draft: Draft, pointer: str, value: str = "") -> Iterator[DraftFeature]:
    """The parameter at just this pointer, if there is one, and its value."""
    place = draft.core.locate(pointer)
    if place.parameter and without_indices(place.pattern) == without_indices(pointer):
        yield from (of_parameter(f"{place.owner.name}.{place.parameter.name}", each) for each in ("", value))
