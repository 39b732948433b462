"""One clearly valid document, made from a draft's description.

An index points at an element that has been built already, so it always resolves. The elements are shuffled afterwards.
"""

import re
from contextlib import suppress
from typing import Any

from conformance.documents.walking import renumbered
from conformance.drafts.model import (
    Array,
    Boolean,
    Choice,
    Either,
    Index,
    JsonObject,
    Kind,
    Map,
    Nested,
    Null,
    Number,
    ObjectType,
    Parameter,
    Presence,
    Text,
)
from conformance.generation import content, doubts, relations
from conformance.generation.choices import Choices
from conformance.generation.recipes import Recipe
from conformance.generation.relations import Unbuildable
from conformance.generation.scalars import Scalars

NEEDED = (Presence.REQUIRED, Presence.RECOMMENDED)
# The arrays in the order of building, each with the chance of a first element and that of each further one.
_ARRAYS = {
    "parties": (0.97, 0.7),
    "dialog": (0.9, 0.7),
    "sessions": (0.8, 0.65),
    "events": (0.7, 0.7),
    "attachments": (0.55, 0.35),
    "analysis": (0.6, 0.35),
}
_LONGEST = 6
_DEEPEST = 5
_ATTEMPTS = 4
_FOR_PATTERNS = ("text", "en-US", "sip:desk@pbx.invalid", "https://media.invalid/a", "0123abcd", "17", "A")


class Builder:
    def __init__(self, recipe: Recipe, choices: Choices) -> None:
        self.recipe, self.draft, self.choices = recipe, recipe.draft.core, choices
        self.scalars = Scalars(choices)
        self.root: JsonObject = {}
        self._depth = 0
        self._density = choices.pick((0.3, 0.1, 0.5, 0.8))

    def document(self) -> JsonObject:
        owner = self.draft.root
        self._fill(owner, self.root, None)
        relations.begin(self)
        for name, chances in _ARRAYS.items():
            if name in owner.parameters:
                self._fill_array(owner.parameters[name], *chances)
        self._finish(owner, self.root)
        document = self.root
        for name in _ARRAYS:
            if len(document.get(name, ())) > 1 and self.choices.chance(0.3):
                document = renumbered(self.draft, document, name, self.choices.shuffled(range(len(document[name]))))
        names = list(document)
        return {name: document[name] for name in (self.choices.shuffled(names) if self.choices.chance(0.1) else names)}

    def object(self, owner: ObjectType, variant: str | None = None) -> JsonObject:
        """Raises Unbuildable if it needs something to point at that the document lacks."""
        value: JsonObject = {}
        if owner.variants:
            value["type"] = variant = variant or self.choices.pick(owner.variants)
        self._fill(owner, value, variant)
        content.add(self, owner, value)
        self._finish(owner, value)
        return value

    def value(self, kind: Kind, name: str, taken: set[tuple[str, int]]) -> Any:
        """`taken` has the indices that the object uses already. None is used twice, so each role has its own."""
        match kind:
            case Text():
                return self._text(kind, name)
            case Boolean():
                return self.choices.chance(0.5)
            case Map():
                return {self.scalars.key(): value for value in self._array(kind.item, name, taken)}
            case Choice():
                return self.choices.pick(kind.values)
            case Number():
                return self.scalars.number(kind)
            case Index():
                return self._index(kind, taken)
            case Nested():
                return self._nested(self.recipe.draft.objects[kind.name])
            case Either():
                return self.value(self.choices.pick(kind.options), name, taken)
            case Array():
                return self._array(kind.item, name, taken)
            case Null():
                return None
        return self.scalars.json()

    def wants_optional(self) -> bool:
        return self.choices.chance(self._density)

    def _nested(self, owner: ObjectType) -> JsonObject:
        """An extension's objects can contain themselves."""
        if self._depth >= _DEEPEST:
            raise Unbuildable
        self._depth += 1
        try:
            return self.object(owner)
        finally:
            self._depth -= 1

    def _text(self, kind: Text, name: str) -> str:
        text = self.scalars.text(name, kind.syntax)
        if not kind.pattern and not kind.preferred:
            return text
        tests = [each.expression for each in (kind.pattern, kind.preferred) if each]
        for each in (text, self.scalars.date(), *_FOR_PATTERNS):
            if all(test(each) if callable(test) else re.fullmatch(test, each, re.ASCII) for test in tests):
                return each
        raise Unbuildable

    def _fill(self, owner: ObjectType, value: JsonObject, variant: str | None) -> None:
        taken: set[tuple[str, int]] = set()
        later = relations.made_later(owner) | content.names(owner) | (_ARRAYS.keys() if value is self.root else set())
        free = [parameter for name, parameter in owner.parameters.items() if name not in later and name not in value]
        for parameter in free:
            if parameter.presence_for(variant) in NEEDED:
                value[parameter.name] = self.value(parameter.kind, parameter.name, taken)
        optional = [parameter for parameter in free if doubts.is_optional(owner, parameter, variant)]
        for parameter, is_wanted in zip(optional, self.choices.chances(self._density, len(optional)), strict=True):
            if is_wanted:
                with suppress(Unbuildable):
                    value[parameter.name] = self.value(parameter.kind, parameter.name, taken)

    def _finish(self, owner: ObjectType, value: JsonObject) -> None:
        relations.settle(self, owner, value)
        if schema := self.recipe.parameters.get(owner.name):
            value.update(self.choices.instance_of(schema))

    def _fill_array(self, parameter: Parameter, first: float, further: float) -> None:
        elements = self.root[parameter.name] = []
        owner = self.draft.object_in(parameter)
        assert owner

        def add_element() -> bool:
            if not self.choices.chance(further if elements else first):
                return False
            for _ in range(_ATTEMPTS):
                try:
                    placeholder = relations.placeholder(self, owner)
                    elements.append(self.object(owner) if placeholder is None else placeholder)
                except Unbuildable:
                    continue
                return True
            return False

        while len(elements) < _LONGEST and self.choices.unit(add_element):
            pass
        if not elements and parameter.presence not in NEEDED and not self.wants_optional():
            del self.root[parameter.name]

    def _array(self, item: Kind, name: str, taken: set[tuple[str, int]]) -> list[Any]:
        # An extension's draft seldom says whether an array can be empty.
        if isinstance(item, Nested | Text) and not self.recipe.draft.extension and self.choices.chance(0.1):
            return []
        elements = [self.value(item, name, taken)]
        with suppress(Unbuildable):
            while len(elements) < _LONGEST and self.choices.chance(0.5):
                elements.append(self.value(item, name, taken))
        return list(dict.fromkeys(elements)) if isinstance(item, Text) else elements

    def _index(self, kind: Index, taken: set[tuple[str, int]]) -> int:
        fitting = [
            index
            for index, element in enumerate(self.root.get(kind.array, ()))
            if (kind.array, index) not in taken and doubts.can_point_at(self.draft, kind, element)
        ]
        if not fitting:
            raise Unbuildable
        taken.add((kind.array, index := self.choices.pick(fitting)))
        return index
