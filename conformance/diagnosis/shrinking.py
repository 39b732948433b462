"""Making a specimen as small and plain as it can be while it still shows something, and still deserves its label."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256
from itertools import islice

from conformance.diagnosis.edits import Edit, edits_of
from conformance.diagnosis.features import LARGE_BYTES
from conformance.documents.walking import objects
from conformance.generation.doubts import is_doubtful
from conformance.generation.specimens import Specimen, findings_of
from conformance.util.errors import LimitError
from conformance.util.pointers import Steps

# Bounds the work on a user's large document, where most edits are never put to the implementation.
_MOST_EDITS = 3000
# Checking an edit takes time for each element, so it counts once more for each so many of them. There is a ceiling,
# which leaves enough edits to halve the largest document until it is small.
_ELEMENTS_AN_EDIT, _DEAREST_EDIT = 20, 60
# The same for the bytes, which is what counts in a large body.
_BYTES_AN_EDIT, _DEAREST_BY_BYTES = 10_000, 20
_BULKY_ELEMENTS, _BULKY_IF_LARGE = 200, 8


class Exhausted(Exception):
    """Raised by a test that can be asked no more."""


def edited(specimen: Specimen, edit: Edit) -> Specimen | None:
    """The specimen after an edit, which is made to its twin as well. None unless the label still holds."""
    twin = specimen.twin and edited(specimen.twin, edit)
    if specimen.twin and not twin:
        return None
    try:
        changed = replace(specimen, document=edit.apply(specimen.document), twin=twin)
        findings = findings_of(changed)
    except (LookupError, TypeError, AttributeError, LimitError):
        # The edit was made for the twin, and the fault is in its way.
        return None
    broken = [finding.pointer for finding in findings if (finding.rule, finding.severity) == (specimen.rule, "error")]
    others = {(finding.rule, finding.severity) for finding in findings if finding.rule != specimen.rule}
    if len(broken) != bool(specimen.rule) or (others and not others <= _tolerated(specimen.twin or specimen)):
        return None
    if broken:
        return replace(changed, pointer=broken[0])
    return None if is_doubtful(changed.draft, changed.document) else changed


def _tolerated(specimen: Specimen) -> set[tuple[str, str]]:
    """A clearly valid document can have findings that readers have to put up with. Those may stay."""
    return {(finding.rule, finding.severity) for finding in findings_of(specimen)}


def shrink(specimen: Specimen, still_shows: Callable[[Specimen], bool]) -> Specimen:
    """Ends when no edit is left of which `still_shows` holds, or when that raises Exhausted."""
    seen, left = {sha256(specimen.unsigned_data).digest()}, _MOST_EDITS
    position, has_gained = 0, False
    while left > 0:
        cost = _cost_of_an_edit(specimen)
        edits = enumerate(edits_of(specimen.draft, (specimen.twin or specimen).document))
        # The position of the first edit at each place, which is the boldest.
        firsts: dict[Steps, int] = {}
        for number, edit in islice(edits, position + -(-left // cost)):
            first = firsts.setdefault(edit.steps, number)
            if number < position:
                continue
            left -= cost
            if (changed := edited(specimen, edit)) and (digest := sha256(changed.unsigned_data).digest()) not in seen:
                seen.add(digest)
                try:
                    if still_shows(changed):
                        # In a large document each try is dear, so what is left of the value is halved again.
                        position = first if is_large(changed) else number
                        specimen, has_gained = changed, True
                        break
                except Exhausted:
                    return specimen
        else:
            if not has_gained:
                break
            position, has_gained = 0, False
    return specimen


def is_large(specimen: Specimen) -> bool:
    return len(specimen.unsigned_data) >= LARGE_BYTES


def is_bulky(specimen: Specimen) -> bool:
    """Whether it has hundreds of elements, or is large and has more than a few."""
    return _elements(specimen) >= (_BULKY_IF_LARGE if is_large(specimen) else _BULKY_ELEMENTS)


def _cost_of_an_edit(specimen: Specimen) -> int:
    by_bytes = min(1 + len(specimen.unsigned_data) // _BYTES_AN_EDIT, _DEAREST_BY_BYTES)
    return max(by_bytes, min(1 + _elements(specimen) // _ELEMENTS_AN_EDIT, _DEAREST_EDIT))


def _elements(specimen: Specimen) -> int:
    """Those of the top-level arrays, and in a large document the objects within them too."""
    outer = sum(len(value) for value in specimen.document.values() if isinstance(value, list))
    return max(outer, sum(1 for _ in objects(specimen.draft, specimen.document))) if is_large(specimen) else outer
