"""Making a value of any kind for one document."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeVar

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
from conformance.generation import doubts
from conformance.generation.choices import Choices
from conformance.generation.recipes import Recipe
from conformance.generation.scalars import Scalars

T = TypeVar("T")

NEEDED = (Presence.REQUIRED, Presence.RECOMMENDED)
LONGEST = 6
_DEEPEST = 5
_FOR_PATTERNS = ("text", "en-US", "sip:desk@pbx.invalid", "https://media.invalid/a", "0123abcd", "17", "A")


class Unbuildable(Exception):
    """The document lacks something that this value would have to point at."""


class ValueMaker(ABC):
    """The state of one document in the making. A subclass says how an object is made."""

    def __init__(self, recipe: Recipe, choices: Choices) -> None:
        self.recipe, self.draft, self.choices = recipe, recipe.draft.core, choices
        self.scalars = Scalars(choices)
        self.root: JsonObject = {}
        # The chance of each optional parameter.
        self.density = choices.pick((0.3, 0.1, 0.5, 0.8))
        self._depth = 0

    @abstractmethod
    def object(self, owner: ObjectType) -> JsonObject:
        """Raises Unbuildable if the object needs something to point at that the document lacks."""

    def make(self, kind: Kind, name: str) -> Any:
        return self.value(kind, name, set())

    def pick(self, options: Sequence[T]) -> T:
        return self.choices.pick(options)

    def wants(self, parameter: Parameter, variant: str | None = None) -> bool:
        """True for a parameter that is needed, and by chance for any other."""
        return parameter.presence_for(variant) in NEEDED or self.choices.chance(self.density)

    def value(self, kind: Kind, name: str, taken: set[tuple[str, int]]) -> Any:
        """`taken` has the indices that the object uses already. Each index is used once, so that roles differ."""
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

    def _nested(self, owner: ObjectType) -> JsonObject:
        """Makes an object, up to a depth, because an extension's objects can contain themselves."""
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

    def _array(self, item: Kind, name: str, taken: set[tuple[str, int]]) -> list[Any]:
        # Only core's arrays are left empty, as an extension's draft seldom says whether that is allowed.
        if isinstance(item, Nested | Text) and not self.recipe.draft.extension and self.choices.chance(0.1):
            return []
        elements = [self.value(item, name, taken)]
        with suppress(Unbuildable):
            while len(elements) < LONGEST and self.choices.chance(0.5):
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
