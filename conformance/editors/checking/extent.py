"""Telling the faults that a listing shows from those that come from what it leaves out, or from our frame."""

from typing import Any

from conformance.drafts.draft import Draft
from conformance.drafts.model import Index, Number, Severity, leaves
from conformance.editors.checking.grammars import place_in
from conformance.editors.reading.printed import Printed
from conformance.util import pointers

# The last words of the ids of the rules that look only at a name, at a value, and at whether a member is there.
_OF_A_NAME = ("unknown", "legacy", "forbidden", "reserved")
_OF_A_VALUE = ("type", "enum", "syntax", "form", "length", "unique")
_OF_PRESENCE = ("required", "recommended")
# The first words of those of the other rules on one string.
_OF_A_STRING = ("date.", "uuid.", "url.", "hash.", "mediatype.")


class Extent:
    """What a listing shows of the vCon that it was set in, at the pointer `at`."""

    def __init__(self, printed: Printed, at: str, document: Any, draft: Draft) -> None:
        self._printed, self._at, self._document, self._draft = printed, at, document, draft
        gaps = (*printed.partial, *printed.unknown, *printed.typed)
        self._incomplete = {at + outer for each in gaps for outer in _outwards(each)} | set(_outwards(at)[1:])

    def shows(self, pointer: str, rule: str, severity: Severity) -> bool:
        """`rule` is the id of a rule, or the path of a grammar's constraint with dots."""
        if not pointers.contains(self._at, pointer):
            return False
        if "" not in self._incomplete:
            return True
        printed, inner, check = self._printed, pointer.removeprefix(self._at), rule.rpartition(".")[2]
        nearest = next(each for each in _outwards(inner) if each in printed.positions)
        is_element_whole = pointers.join(pointers.split(pointer)[:2]) not in self._incomplete
        if nearest == inner and check in _OF_A_NAME:
            # Whether an extension defines a name can depend on the rest of the element.
            return is_element_whole or not self._draft.extension or check != "unknown"
        places = (place_in(self._draft, self._document, pointer)[1], self._draft.core.locate(pointer))
        kinds = [kind for place in places if place.parameter for kind in leaves(place.parameter.kind)]
        if nearest in printed.unknown:
            return False
        if nearest in printed.typed or nearest in printed.partial:
            # The number that stands in for a type can be out of bounds.
            is_bounded = nearest in printed.typed and type(pointers.resolve(printed.value, inner)) is int
            return nearest == inner and check == "type" and not (is_bounded and Number in map(type, kinds))
        if check in _OF_A_VALUE or rule.startswith(_OF_A_STRING) or (check in _OF_PRESENCE and nearest != inner):
            return True
        if check in ("range", "target"):
            # An extension's schema does not show which array a number points into.
            arrays = [kind.array for kind in kinds if isinstance(kind, Index)] or self._draft.core.indexed_arrays
            return all(map(self._has_all_of, arrays)) and (Index in map(type, kinds) or is_element_whole)
        if Index in map(type, kinds):
            return False
        # Any other rule can rest on the rest of its element. Many that only warn look at other elements too.
        return is_element_whole and (severity == "error" or check == "mismatch")

    def _has_all_of(self, array: str) -> bool:
        printed = self._printed
        return not self._at and (f"/{array}" if f"/{array}" in printed.positions else "") not in printed.partial


def _outwards(pointer: str) -> list[str]:
    """The pointer, and each one around it up to the whole."""
    steps = pointer.split("/")
    return ["/".join(steps[:count]) for count in range(len(steps), 0, -1)]
