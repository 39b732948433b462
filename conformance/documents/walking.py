"""Walking a document along its description, and changed copies of it."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from conformance.documents.opaque import ABSENT
from conformance.drafts.draft import Draft
from conformance.drafts.model import (
    Array,
    Index,
    JsonObject,
    Kind,
    Nested,
    ObjectType,
    Parameter,
    Presence,
    by_json_type,
)
from conformance.util.pointers import Steps

_options = cache(by_json_type)


class Occurrence(NamedTuple):
    """The value of a parameter, or an entry of an array within it."""

    steps: Steps
    value: Any
    # What is allowed here, and which of its alternatives the value is, if any.
    allowed: Kind
    kind: Kind | None
    parameter: Parameter
    owner: ObjectType
    holder: JsonObject

    @property
    def is_entry(self) -> bool:
        return isinstance(self.steps[-1], int)


def roots(draft: Draft, document: JsonObject) -> Iterator[tuple[Steps, ObjectType, JsonObject]]:
    """The outermost objects that the draft describes. Those of an extension are its elements and their bodies."""
    if not draft.extension:
        yield (), draft.root, document
        return
    for site in draft.extension.sites:
        elements = document.get(site.array) if site.array else [document]
        for index, element in enumerate(elements if isinstance(elements, list) and site.telling else ()):
            if isinstance(element, dict) and site.holds(draft.objects[site.object], element):
                steps = (site.array, index) if site.array else ()
                yield steps, draft.objects[site.object], element
                if site.body and isinstance(element.get("body"), dict):
                    yield (*steps, "body"), draft.objects[site.body], element["body"]


def sites(draft: Draft, document: JsonObject, scalars: bool = True) -> Iterator[Occurrence]:
    """Each value that the draft describes, outermost first. Without `scalars`, only parameters that hold others."""
    queue = deque(
        site for steps, owner, value in roots(draft, document) for site in _members(owner, steps, value, scalars)
    )
    while queue:
        yield (site := queue.popleft())
        if isinstance(site.kind, Nested):
            queue += _members(draft.objects[site.kind.name], site.steps, site.value, scalars)
        elif isinstance(site.kind, Array):
            item, options = site.kind.item, _options(site.kind.item)
            queue += (
                Occurrence((*site.steps, index), entry, item, options.get(type(entry)), *site[4:])
                for index, entry in enumerate(site.value)
            )


def _members(owner: ObjectType, steps: Steps, holder: JsonObject, scalars: bool) -> Iterator[Occurrence]:
    for name, value in holder.items():
        if (scalars or type(value) in (dict, list)) and (parameter := owner.parameters.get(name)):
            kind = _options(parameter.kind).get(type(value))
            yield Occurrence((*steps, name), value, parameter.kind, kind, parameter, owner, holder)


def objects(draft: Draft, document: JsonObject) -> Iterator[tuple[Steps, ObjectType, JsonObject]]:
    """Each object that the draft describes, outermost first."""
    yield from roots(draft, document)
    for site in sites(draft, document, scalars=False):
        if isinstance(site.kind, Nested):
            yield site.steps, draft.objects[site.kind.name], site.value


def put(container: Any, steps: Steps, value: Any) -> Any:
    """A copy with `value` at `steps`, or with nothing there for ABSENT. What is unchanged is shared."""
    if not steps:
        return value
    changed, step = container.copy(), steps[0]
    if len(steps) > 1:
        changed[step] = put(container[step], steps[1:], value)
    elif value is ABSENT:
        del changed[step]
    else:
        changed[step] = value
    return changed


def renumbered(draft: Draft, document: JsonObject, array: str, kept: Sequence[int]) -> JsonObject:
    """A copy whose top-level `array` has only the elements `kept`, in that order. Each index follows its element.

    An index whose element is gone goes too, or points at the first element where it is needed.
    """
    moved = {old: new for new, old in enumerate(kept)}
    size = len(document[array])

    def follow(kind: Kind | None, value: Any, spare: Any) -> Any:
        if isinstance(kind, Index) and kind.array == array:
            return moved.get(value, spare) if 0 <= value < size else value
        if isinstance(kind, Array) and value:
            options = _options(kind.item)
            entries = [follow(options.get(type(entry)), entry, ABSENT) for entry in value]
            left = [entry for entry in entries if entry is not ABSENT]
            return left if left == value or any(e is not None for e in left) else spare if spare is ABSENT else [spare]
        return within(draft.objects[kind.name], value) if isinstance(kind, Nested) else value

    def within(owner: ObjectType, holder: JsonObject) -> JsonObject:
        changed = dict(holder)
        for site in _members(owner, (), holder, scalars=True):
            if isinstance(site.kind, Index | Array | Nested):
                is_needed = kept and site.parameter.presence_for(owner.variant_of(holder)) is not Presence.OPTIONAL
                changed[site.parameter.name] = follow(site.kind, site.value, 0 if is_needed else ABSENT)
        return {name: value for name, value in changed.items() if value is not ABSENT}

    return within(draft.root, document | {array: [document[array][index] for index in kept]})
