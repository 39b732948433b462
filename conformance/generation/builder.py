"""One clearly valid document, made from a draft's description.

An index points at an element that has been built already, so it always resolves. The elements are shuffled afterwards.
"""

from contextlib import suppress
from functools import cache

from conformance.documents.walking import renumbered
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject, ObjectType, Parameter
from conformance.generation import content, doubts, relations
from conformance.generation.values import LONGEST, NEEDED, Unbuildable, ValueMaker

# The arrays in the order of building, each with the chance of a first element and that of each further one.
_ARRAYS = {
    "parties": (0.97, 0.7),
    "dialog": (0.9, 0.7),
    "sessions": (0.8, 0.65),
    "events": (0.7, 0.7),
    "attachments": (0.55, 0.35),
    "analysis": (0.6, 0.35),
}
_ATTEMPTS = 4


@cache
def _free_parameters(draft: Draft, name: str, variant: str | None) -> tuple[list[Parameter], list[Parameter]]:
    """The needed and the optional parameters of an object that are made one by one, and not by a relation."""
    owner = draft.objects[name]
    others = {*relations.MADE_LATER.get(name, ()), *content.names(owner), *(_ARRAYS if owner is draft.root else ())}
    free = [each for each in owner.parameters.values() if each.name not in others]
    free = [each for each in free if not (variant and each.name == "type")]
    needed = [each for each in free if each.presence_for(variant) in NEEDED]
    return needed, [each for each in free if doubts.is_optional(draft, owner, each, variant)]


class Builder(ValueMaker):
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

    def object(self, owner: ObjectType) -> JsonObject:
        value: JsonObject = {}
        if owner.variants:
            value["type"] = self.choices.pick(owner.variants)
        self._fill(owner, value, value.get("type"))
        content.add(self, owner, value)
        self._finish(owner, value)
        return value

    def _fill(self, owner: ObjectType, value: JsonObject, variant: str | None) -> None:
        taken: set[tuple[str, int]] = set()
        needed, optional = _free_parameters(self.recipe.draft, owner.name, variant)
        for parameter in needed:
            value[parameter.name] = self.value(parameter.kind, parameter.name, taken)
        for parameter, is_wanted in zip(optional, self.choices.chances(self.density, len(optional)), strict=True):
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

        while len(elements) < LONGEST and self.choices.unit(add_element):
            pass
        if not elements and not self.wants(parameter):
            del self.root[parameter.name]
