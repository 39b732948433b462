"""Keeping documents clear of what an implementation is known to refuse, so that the rest of them gets tested."""

from collections.abc import Callable, Sequence

from conformance.diagnosis.edits import Edit, completions, edits_of, respellings
from conformance.diagnosis.evidence import Signature
from conformance.diagnosis.features import Feature, Rank, features_of
from conformance.diagnosis.isolating import matches
from conformance.diagnosis.shrinking import edited
from conformance.documents.opaque import ABSENT
from conformance.generation.specimens import Specimen
from conformance.util import pointers
from conformance.util.pointers import Steps

# Makes an edit, or gives None if the specimen would no longer deserve its label.
Change = Callable[[Specimen, Edit], Specimen | None]

_DRAWS = 12
# With more places to mend than this, drawing another document is quicker.
_MOST_MENDED = 8


def steered(draw: Callable[[], Specimen], known: Sequence[Signature]) -> Specimen:
    """A generated document that has none of the signatures, or failing that any document."""
    for _ in range(_DRAWS):
        specimen = draw()
        if mended := without(specimen, known, edited, _MOST_MENDED):
            return mended
    return specimen


def without(specimen: Specimen | None, known: Sequence[Signature], change: Change, most: int) -> Specimen | None:
    """The specimen after at most so many edits that rid it of the signatures. Of a pair, the twin is looked at."""
    for left in range(most, -1, -1):
        if specimen is None:
            break
        blamed = [_easiest(specimen, each) for each in known if matches(each, specimen.twin or specimen)]
        if not blamed:
            return specimen
        if len({place for feature in blamed for place in places_of(specimen, feature)}) > left:
            break
        specimen = _with_one_fewer(specimen, blamed[0], change)
    return None


def places_of(specimen: Specimen, feature: Feature) -> list[str]:
    return features_of(specimen.draft, (specimen.twin or specimen).unsigned_data).get(feature, [])


def _easiest(specimen: Specimen, signature: Signature) -> Feature:
    return min(signature, key=lambda feature: (feature.rank is Rank.ABSENCE, len(places_of(specimen, feature))))


def _with_one_fewer(specimen: Specimen, feature: Feature, change: Change) -> Specimen | None:
    """Try another spelling or an addition, and then taking away as little as will do."""
    places, draft, document = places_of(specimen, feature), specimen.draft, (specimen.twin or specimen).document

    def is_promising(edit: Edit) -> bool:
        """A quick test that spares most edits the validator. A parameter that is only changed is still there."""
        before, after = (pointers.resolve(each, places[0], ABSENT) for each in (document, edit.apply(document)))
        is_still_there = feature.form == "present" and after is not ABSENT and pointers.join(edit.steps) == places[0]
        return (after is not before or (edit.kind == "loss" and lacks_something)) and not is_still_there

    def leads_there(steps: Steps) -> bool:
        return len(steps) <= len(way) and way[: len(steps)] == list(map(str, steps))

    way = pointers.split(places[0])
    lacks_something = pointers.resolve(document, places[0], ABSENT) is ABSENT
    for edits in (completions if lacks_something else respellings, edits_of):
        near = [each for each in edits(draft, document, leads_there) if leads_there(each.steps)]
        for edit in filter(is_promising, sorted(near, key=lambda each: -len(each.steps))):
            changed = change(specimen, edit)
            if changed and len(places_of(changed, feature)) < len(places):
                return changed
    return None
