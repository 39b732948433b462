"""Keeping generated documents clear of what an implementation is known to refuse, so that the rest gets tested."""

from collections.abc import Callable, Sequence

from conformance.diagnosis.edits import edits_of
from conformance.diagnosis.evidence import Signature
from conformance.diagnosis.features import Feature, Rank, features_of
from conformance.diagnosis.isolating import matches
from conformance.diagnosis.shrinking import edited
from conformance.generation.specimens import Specimen
from conformance.util import pointers

_DRAWS = 12
# With more places to mend than this, drawing another document is quicker.
_MOST_MENDED = 8


def steered(draw: Callable[[], Specimen], known: Sequence[Signature]) -> Specimen:
    """A document that has none of the signatures, or failing that any document."""
    for _ in range(_DRAWS):
        specimen = draw()
        if mended := _mended(specimen, known):
            return mended
    return specimen


def _mended(specimen: Specimen | None, known: Sequence[Signature]) -> Specimen | None:
    for left in range(_MOST_MENDED, -1, -1):
        if specimen is None:
            break
        blamed = [_easiest(specimen, signature) for signature in known if matches(signature, specimen)]
        if not blamed:
            return specimen
        if len({place for feature in blamed for place in _places(specimen)[feature]}) > left:
            break
        specimen = _with_one_fewer(specimen, blamed[0])
    return None


def _places(specimen: Specimen) -> dict[Feature, list[str]]:
    return features_of(specimen.draft, specimen.unsigned_data)


def _easiest(specimen: Specimen, signature: Signature) -> Feature:
    return min(signature, key=lambda feature: (feature.rank is Rank.ABSENCE, len(_places(specimen)[feature])))


def _with_one_fewer(specimen: Specimen, feature: Feature) -> Specimen | None:
    places = _places(specimen)[feature]
    around = (
        e for e in edits_of(specimen.draft, specimen.document) if pointers.contains(pointers.join(e.steps), places[0])
    )
    for edit in sorted(around, key=lambda edit: -len(edit.steps)):
        changed = edited(specimen, edit)
        if changed and len(_places(changed).get(feature, ())) < len(places):
            return changed
    return None
