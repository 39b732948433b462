"""Making a specimen as small and plain as it can be while it still shows something, and still deserves its label."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

from conformance.diagnosis.edits import Edit, edits_of
from conformance.generation.doubts import is_doubtful
from conformance.generation.specimens import Specimen, findings_of
from conformance.util.errors import LimitError

# Bounds the work on a user's large document, where most edits are never put to the implementation.
_MOST_EDITS = 3000
# Checking an edit takes time for each element, so it counts once more for each so many of them. There is a ceiling,
# which leaves enough edits to halve the largest document until it is small.
_ELEMENTS_AN_EDIT, _DEAREST_EDIT = 20, 40
_BULKY_EDIT = 10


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
    seen, left = {specimen.unsigned_data}, _MOST_EDITS
    position, has_gained = 0, False
    while left > 0:
        cost = _cost_of_an_edit(specimen)
        for changed in islice(_candidates(specimen, position), -(-left // cost)):
            left -= cost
            if changed and changed.unsigned_data not in seen:
                seen.add(changed.unsigned_data)
                try:
                    if still_shows(changed):
                        specimen, has_gained = changed, True
                        break
                except Exhausted:
                    return specimen
            position += 1
        else:
            if not has_gained:
                break
            position, has_gained = 0, False
    return specimen


def is_bulky(specimen: Specimen) -> bool:
    """Whether it has hundreds of elements."""
    return _cost_of_an_edit(specimen) > _BULKY_EDIT


def _cost_of_an_edit(specimen: Specimen) -> int:
    elements = sum(len(value) for value in specimen.document.values() if isinstance(value, list))
    return min(1 + elements // _ELEMENTS_AN_EDIT, _DEAREST_EDIT)


def _candidates(specimen: Specimen, start: int) -> Iterator[Specimen | None]:
    edits = edits_of(specimen.draft, (specimen.twin or specimen).document)
    return (edited(specimen, edit) for edit in islice(edits, start, None))
