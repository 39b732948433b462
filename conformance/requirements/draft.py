"""One revision of the format: its objects, rules and outline."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from conformance import pointers
from conformance.requirements.derived_rules import derive_rules
from conformance.requirements.model import Array, Index, Nested, ObjectType, Parameter, Rule, leaves


class Place(NamedTuple):
    """Where a JSON Pointer falls in the format."""

    section: str
    # The pointer with `*` for each index, cut off at the parameter.
    pattern: str
    owner: ObjectType
    # None for the document itself and for a name that the format does not define.
    parameter: Parameter | None


@dataclass(frozen=True, eq=False)
class Draft:
    name: str
    # The value of the `vcon` parameter.
    syntax: str
    url: str
    # Section number to title.
    outline: Mapping[str, str]
    objects: Mapping[str, ObjectType]
    rules: Mapping[str, Rule]

    @cached_property
    def root(self) -> ObjectType:
        return self.objects["vcon"]

    @cached_property
    def indexed_arrays(self) -> tuple[str, ...]:
        """The top-level arrays that some parameter points into."""
        kinds = (parameter.kind for owner in self.objects.values() for parameter in owner.parameters.values())
        return tuple({leaf.array for kind in kinds for leaf in leaves(kind) if isinstance(leaf, Index)})

    def link(self, section: str) -> str:
        return f"{self.url}#section-{section}"

    def locate(self, pointer: str) -> Place:
        """The innermost parameter that holds `pointer`."""
        place = Place(self.root.section, "", self.root, None)
        owner: ObjectType | None = self.root
        pattern = ""
        for step in pointers.split(pointer):
            if owner is None:
                break
            if step == "*" or step.isdecimal():
                pattern += "/*"
                if place.parameter and isinstance(place.parameter.kind, Array) and pattern == f"{place.pattern}/*":
                    place = place._replace(pattern=pattern)
                continue
            pattern += f"/{pointers.escape(step)}"
            parameter = owner.parameters.get(step)
            if parameter is None:
                return Place(self.rules["parameter.unknown"].section, pattern, owner, None)
            place = Place(parameter.section, pattern, owner, parameter)
            owner = self.object_in(parameter)
        return place

    def object_in(self, parameter: Parameter) -> ObjectType | None:
        """The type of the objects that a parameter holds, if it holds any."""
        return next((self.objects[leaf.name] for leaf in leaves(parameter.kind) if isinstance(leaf, Nested)), None)


def assemble(
    name: str, syntax: str, url: str, outline: Mapping[str, str], objects: Iterable[ObjectType], rules: Iterable[Rule]
) -> Draft:
    """A draft with the rules that its objects imply. A written rule replaces a derived one of the same id."""
    by_name = {owner.name: owner for owner in objects}
    every_rule = {rule.id: rule for rule in (*derive_rules(by_name.values()), *rules)}
    return Draft(name, syntax, url, outline, by_name, every_rule)


def section_order(section: str) -> tuple[tuple[int, str], ...]:
    """A sort key that puts 4.2 before 4.10."""
    return tuple((len(part), part) for part in section.split("."))


def within(section: str, outer: str) -> bool:
    return section == outer or section.startswith(outer + ".")
