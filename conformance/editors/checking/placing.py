"""Finding where in a vCon a fragment belongs, and building a vCon around it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from conformance.drafts.draft import Draft
from conformance.drafts.extension import Site
from conformance.drafts.model import (
    Array,
    Choice,
    JsonObject,
    Kind,
    Map,
    Nested,
    ObjectType,
    Parameter,
    Presence,
    by_json_type,
)
from conformance.util import pointers

# Stands for any name in an object whose names are free.
ANY_NAME = "*"
_UUID, _DATE = "0195a1b2-c3d4-8e5f-832a-bc92ac6830cd", "2025-01-01T00:00:00Z"
# What a marker's value and a title that names the object count for, in members that fit.
_MARKED, _TITLED = 2, 1.5


class Slot(NamedTuple):
    """A place in a vCon that holds an object."""

    steps: pointers.Steps
    # Core's type for the object, if it has one, and what the extension adds.
    owners: tuple[ObjectType, ...]
    # The extension's site whose marker the element on the way needs.
    site: Site | None = None

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {name: each for owner in self.owners for name, each in owner.parameters.items()}

    @property
    def required(self) -> set[str]:
        return {name for name, each in self.parameters.items() if each.presence is Presence.REQUIRED}

    @property
    def is_element(self) -> bool:
        return len(self.steps) == 2 and self.steps[1] == 0

    def objects_in(self, document: Any) -> Iterator[tuple[str, JsonObject]]:
        """Each object at this place, with its pointer."""
        found: list[tuple[str, Any]] = [("", document)]
        for depth, step in enumerate(self.steps, 1):
            found = [(at + pointers.join([key]), value[key]) for at, value in found for key in _keys(value, step)]
            if depth == 2 and self.site and (marker := self.site.marker):
                found = [(at, each) for at, each in found if type(each) is dict and each.get(marker[0]) in marker[1]]
        return ((at, value) for at, value in found if type(value) is dict)


def _keys(value: Any, step: str | int) -> Sequence[Any]:
    if type(value) is list:
        return range(len(value)) if step == 0 else ()
    return [name for name in value if step in (name, ANY_NAME)] if type(value) is dict else ()


@cache
def slots_of(draft: Draft) -> list[Slot]:
    """Every place that core has, and that the extension has if the draft is one. The outermost come first."""
    sites = draft.extension.sites if draft.extension else ()

    def added(array: str) -> tuple[ObjectType, ...]:
        return tuple(draft.objects[site.object] for site in sites if site.array == array and not site.marker)

    slots = [Slot((), (draft.root, *added("")))]
    for slot in slots:
        for name, parameter in slot.parameters.items():
            for steps, inner in _objects(parameter.kind, (*slot.steps, name)):
                # An object that can hold itself is followed once.
                if any(each.steps == steps[: len(each.steps)] and each.owners[0].name == inner for each in slots):
                    continue
                place = Slot(steps, (draft.objects[inner],), slot.site)
                if not place.is_element:
                    slots.append(place)
                    continue
                slots.append(place := place._replace(owners=place.owners + added(name)))
                for site in (site for site in sites if site.array == name and site.marker and site.telling):
                    slots.append(Slot(steps, (*place.owners, draft.objects[site.object]), site))
                    slots += [Slot((*steps, "body"), (draft.objects[site.body],), site)] if site.body else []
    return sorted(slots, key=lambda slot: len(slot.steps))


def _objects(kind: Kind, steps: pointers.Steps) -> Iterator[tuple[pointers.Steps, str]]:
    for option in dict.fromkeys(by_json_type(kind).values()):
        if isinstance(option, Nested):
            yield steps, option.name
        elif isinstance(option, Array | Map):
            yield from _objects(option.item, (*steps, 0 if isinstance(option, Array) else ANY_NAME))


def find_slot(value: Any, draft: Draft, words: Sequence[str], only_names: bool = False) -> Slot | str:
    """The place of an object or of an array of objects, or else the reason why it has none.

    `words` are the listing's title, the paragraph before it, and the titles further out.
    """
    objects = value if type(value) is list else [value]
    if not objects or not all(type(each) is dict and each for each in objects):
        return "it is neither an object with members nor an array of such"
    slots = (slot for slot in slots_of(draft) if type(value) is not list or slot.steps[-1:] == (0,))
    scores = ((_score(objects, slot, draft, words, only_names), slot) for slot in slots)
    ranked = [((score, -len(slot.steps)), slot) for score, slot in scores if score is not None]
    if not ranked:
        return f"no object of {draft.name} has most of its names"
    top = max(rank for rank, _ in ranked)
    best = [slot for rank, slot in ranked if rank == top]
    if len(rivals := dict.fromkeys(slot.owners[0].name for slot in best)) > 1:
        return f"it fits {' and '.join(rivals)} alike"
    return best[0]


def _score(objects: list[JsonObject], slot: Slot, draft: Draft, words: Sequence[str], only_names: bool) -> float | None:
    """How well the objects fit the place, or None if too little speaks for it."""
    marker = slot.site.marker if slot.site and slot.is_element else None
    if marker and not any(each.get(marker[0]) in marker[1] for each in objects):
        return None
    parameters, naming, names = slot.parameters, _naming(slot, words), {name for each in objects for name in each}
    known, former = names & parameters.keys(), names & slot.owners[0].legacy_names.keys() - parameters.keys()
    lacking = slot.required - names if slot.required & names else set()
    # Most of its names have to be known there. With a strange one, it also has to have half of those that are needed.
    is_alike = 2 * len(known | former) > len(names) and (
        names == known | former or 2 * len(lacking) <= len(slot.required)
    )
    # Fewer will do if its own title names the object, or the next title outside.
    is_titled = (naming == 0 and len(known) > 1) or (naming in (0, 2) and 2 * len(known) >= len(names))
    if not (marker or is_alike or is_titled):
        return None
    fit = sum(_fit(each, parameters, draft, only_names) for each in objects) / len(objects)
    hints = _MARKED * bool(marker) + (0 if naming is None else _TITLED * 0.9**naming)
    return fit + hints + (len(former) - len(lacking)) / 2


def _naming(slot: Slot, words: Sequence[str]) -> int | None:
    """Which of the words is the first to name the object."""
    name = re.compile(rf"\b{re.escape(slot.owners[0].name.rpartition('.')[2].removesuffix('y'))}", re.IGNORECASE)
    return next((number for number, text in enumerate(words) if slot.steps and name.search(text)), None)


def _fit(value: JsonObject, parameters: Mapping[str, Parameter], draft: Draft, only_names: bool) -> float:
    """How many of the members, and of those within them, the parameters account for."""
    known = [(member, parameters[name].kind) for name, member in value.items() if name in parameters]
    return len(known) if only_names else sum(_fit_of_value(member, kind, draft) for member, kind in known)


def _fit_of_value(value: Any, kind: Kind, draft: Draft) -> float:
    match by_json_type(kind).get(type(value)):
        case None:
            return 0.5
        case Nested(name):
            return 1 + _fit(value, draft.objects[name].parameters, draft, only_names=False)
        case Array(item) | Map(item) if value:
            return _fit_of_value(next(iter(value.values() if type(value) is dict else value)), item, draft)
        case Choice(values) if value in values:
            return 2
    return 1


def is_partial(value: JsonObject, slot: Slot) -> bool:
    """Whether an object shows just some members: it has no content, and none of the parameters that it needs."""
    return not slot.steps or slot.required.union(("body", "url")).isdisjoint(value)


def set_in_vcon(value: Any, slot: Slot, draft: Draft, tokens: Sequence[str]) -> tuple[JsonObject, str]:
    """A vCon that holds the value at its place, and the pointer to it."""
    steps = slot.steps[:-1] if type(value) is list else slot.steps
    held = _wrapped(value, steps[2:])
    if steps[2:] and slot.site and (marker := slot.site.marker):
        held = {marker[0]: marker[1][0], "mediatype": "application/json", "encoding": "json"} | held
    members: JsonObject = _wrapped(held, steps[:2])
    frame: JsonObject = {"vcon": draft.syntax, "uuid": _UUID, "created_at": _DATE, "extensions": list(tokens)}
    # Some rules are milder in a vCon without parties or dialogs.
    frame |= {"parties": [{}], "dialog": [{"type": "text"}]}
    return {name: each for name, each in frame.items() if name in draft.root.parameters} | members, pointers.join(steps)


def _wrapped(value: Any, steps: pointers.Steps) -> Any:
    for step in reversed(steps):
        value = [value] if step == 0 else {step: value}
    return value
