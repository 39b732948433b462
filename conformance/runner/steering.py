"""Keeping generated documents clear of what an implementation is known to refuse, so that the rest gets tested."""

from collections.abc import Callable, Sequence

from conformance.generation.edits import edits_of
from conformance.generation.shrinking import edited
from conformance.generation.specimens import Specimen
from conformance.results.features import Feature, Rank
from conformance.runner.culprits import Signature, features, matches
from conformance.util import pointers

_DRAWS = 12
# With more places to mend than this, drawing another document is quicker.
_MOST_MENDED = 8


def steered(draw: Callable[[], Specimen], known: Sequence[Signature]) -> Specimen:
    """A document that has none of the signatures, or failing that any document."""
    known = [signature for signature in known if signature]
    for _ in range(_DRAWS):
        specimen = draw()
        if mended := _mended(specimen, known):
            return mended
    return specimen


def _mended(specimen: Specimen | None, known: Sequence[Signature]) -> Specimen | None:
    for left in range(_MOST_MENDED, -1, -1):
        if specimen is None:
            break
        culprits = [_easiest(specimen, signature) for signature in known if matches(signature, specimen)]
        if not culprits:
            return specimen
        if len({place for culprit in culprits for place in features(specimen)[culprit]}) > left:
            break
        specimen = _with_one_fewer(specimen, culprits[0])
    return None


def _easiest(specimen: Specimen, signature: Signature) -> Feature:
    return min(signature, key=lambda feature: (feature.rank is Rank.ABSENCE, len(features(specimen)[feature])))


def _with_one_fewer(specimen: Specimen, culprit: Feature) -> Specimen | None:
    places = features(specimen)[culprit]
    around = (
        e for e in edits_of(specimen.draft, specimen.document) if pointers.contains(pointers.join(e.steps), places[0])
    )
    for edit in sorted(around, key=lambda edit: -len(edit.steps)):
        changed = edited(specimen, edit)
        if changed and len(features(changed).get(culprit, ())) < len(places):
            return changed
    return None
