"""Documents of a small revision, which is its parent with some changes.

The relations know parameters by the names and kinds of a fully described revision. So a document is built in those
terms first, and the changes are made to it afterwards.
"""

import dataclasses
from contextlib import suppress
from functools import cache
from typing import Any

from msgspec.structs import replace

from conformance.documents.renaming import in_real_terms
from conformance.documents.walking import objects
from conformance.drafts.draft import Draft, amended
from conformance.drafts.model import ADDED, JsonObject, Kind, ObjectType, Parameter, Presence
from conformance.drafts.registry import description
from conformance.generation.builder import Builder
from conformance.generation.choices import Choices
from conformance.generation.recipes import Recipe
from conformance.generation.values import Unbuildable
from conformance.vectors.carrying import NEEDED, carry


class ChangedBuilder(Builder):
    def __init__(self, recipe: Recipe, choices: Choices) -> None:
        assert recipe.draft.former
        self._real, self._known = recipe.draft, recipe.draft.former.draft
        self._described = description(recipe.draft.revision.described)
        super().__init__(dataclasses.replace(recipe, draft=_for_building(recipe.draft)), choices)

    def object(self, owner: ObjectType) -> JsonObject:
        if owner.name in self._described.objects:
            return super().object(owner)
        # `carry` fills in a new object, unless it is left empty and may be so.
        first = next(iter(owner.parameters.values()), None) if owner.may_be_empty else None
        return {first.name: self._make(first.kind, first.name)} if first else {}

    def document(self) -> JsonObject:
        self.root = super().document()
        self._add_new_types()
        carry(self._real, self.root, self._make, self._wants)
        self._leave_out_some()
        return in_real_terms(self._real, self.root)

    def _make(self, kind: Kind, name: str) -> Any:
        return self.make(kind, name.removeprefix(ADDED))

    def _wants(self, parameter: Parameter) -> bool:
        return self.choices.chance(self.density)

    def _add_new_types(self) -> None:
        """Now and then appends a dialog or an event of a type that is new."""
        for name, parameter in self._known.root.parameters.items():
            owner = self._known.object_in(parameter)
            if not owner or not (old := self._described.objects.get(owner.name)):
                continue
            for variant in (each for each in owner.variants if each not in old.variants and self.choices.chance(0.3)):
                needed = (each for each in owner.parameters.values() if each.presence_for(variant) in NEEDED)
                with suppress(Unbuildable):
                    element = {each.name: self._make(each.kind, each.name) for each in needed} | {"type": variant}
                    self.root.setdefault(name, []).append(element)

    def _leave_out_some(self) -> None:
        """Now and then takes out a parameter that has become optional."""
        for _, owner, value in objects(self._known, self.root):
            old, variant = self._described.objects.get(owner.name), owner.variant_of(value)
            for name in [name for name in value if old and name in old.parameters and name in owner.parameters]:
                was_needed = old and old.parameters[name].presence_for(variant) in NEEDED
                is_optional = owner.parameters[name].presence_for(variant) is Presence.OPTIONAL
                if was_needed and is_optional and self.choices.chance(0.3):
                    del value[name]


@cache
def _for_building(draft: Draft) -> Draft:
    """The fully described ancestor with the new objects and what is now needed, less the types that are gone."""
    assert draft.former
    known = draft.former.draft

    def for_building(old: ObjectType) -> ObjectType:
        new = known.objects.get(old.name, old)
        tightened = (_tightened(old, each, new.parameters.get(name, each)) for name, each in old.parameters.items())
        return amended(old, *tightened, variants=tuple(each for each in old.variants if each in new.variants))

    described = {name: for_building(old) for name, old in description(draft.revision.described).objects.items()}
    return dataclasses.replace(known, objects={**known.objects, **described})


def _tightened(owner: ObjectType, old: Parameter, new: Parameter) -> Parameter:
    def presence(variant: str | None) -> Presence:
        was, now = old.presence_for(variant), new.presence_for(variant)
        return now if was in (Presence.OPTIONAL, Presence.RECOMMENDED) and now in NEEDED else was

    cells = {variant: presence(variant) for variant in owner.variants}
    return replace(old, presence=cells if len(set(cells.values())) > 1 else presence(next(iter(cells), None)))
