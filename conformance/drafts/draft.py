"""One revision of the format: its objects, rules and outline."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from conformance.drafts.decisions import decided
from conformance.drafts.derived_rules import all_rules
from conformance.drafts.extension import Extension
from conformance.drafts.model import Array, Choice, Index, Nested, ObjectType, Parameter, Rule, leaves, named
from conformance.drafts.revision import Revision, Traits
from conformance.util import pointers


class Place(NamedTuple):
    """Where a JSON Pointer falls in the format."""

    section: str
    # The pointer with `*` for each index, cut off at the parameter.
    pattern: str
    owner: ObjectType
    # None for the document itself and for a name that the format does not define.
    parameter: Parameter | None


class FormerNames(NamedTuple):
    draft: "Draft"
    # The real id of each rule, by the one that the checks report.
    rules: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Draft:
    name: str
    # For an extension, the revision of core that it extends.
    revision: Revision
    url: str
    # Section number to title.
    outline: Mapping[str, str]
    objects: Mapping[str, ObjectType]
    rules: Mapping[str, Rule]
    # The rules that the objects do not imply.
    written_rules: tuple[Rule, ...]
    # Set where this is an extension's draft. Its rules are then only its own.
    extension: Extension | None = None
    # Gives the revision that an extension is laid over, whose description may not have been loaded yet.
    base: "Callable[[], Draft] | None" = None
    # Set for a small revision: the same under the names that the checks know.
    former: "FormerNames | None" = None
    # The parent's rules that a small revision cannot check, each with the changed parameter that it reads.
    unchecked: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def core(self) -> "Draft":
        return self.base() if self.base else self

    @property
    def claimed_as(self) -> str:
        """The draft that an adapter has to claim to be tried on this one. For a proposed revision that is its base."""
        return self.revision.parent.name if self.revision.is_proposed and self.revision.parent else self.name

    @cached_property
    def syntax(self) -> str:
        """The label: the value of the `vcon` parameter."""
        return self.revision.syntax

    @cached_property
    def traits(self) -> Traits:
        return self.revision.traits

    def is_older_than(self, other: "Draft") -> bool:
        """Whether `other` has a later label. False for drafts that share one."""
        return self.revision.is_older_than(other.revision)

    @cached_property
    def root(self) -> ObjectType:
        return self.objects["vcon"]

    @cached_property
    def indexed_arrays(self) -> tuple[str, ...]:
        """The top-level arrays that some parameter points into."""
        kinds = (parameter.kind for owner in self.objects.values() for parameter in owner.parameters.values())
        return tuple({leaf.array for kind in kinds for leaf in leaves(kind) if isinstance(leaf, Index)})

    @cached_property
    def withholding_rules(self) -> frozenset[str]:
        return frozenset(rule.id for rule in self.rules.values() if rule.withholds_verdict)

    @cached_property
    def references(self) -> dict[str, str]:
        """What this revision calls its "redacted" and "amended" parameters."""
        held = ((self.object_in(parameter), name) for name, parameter in self.root.parameters.items())
        return {owner.name: name for owner, name in held if owner and owner.name in ("redacted", "amended")}

    @cached_property
    def critical(self) -> str:
        """What this revision calls the list of extensions that a reader has to support."""
        return self.traits.critical

    @property
    def extending_section(self) -> str:
        """Where the draft says what becomes of parameters that it does not define."""
        return self.traits.extending_section

    def cited(self, section: str) -> str:
        return f"{self.name} §{section}" + f": {self.link(section)}" * bool(self.url)

    def link(self, section: str) -> str:
        """Empty for an extension whose author gives no address."""
        return self.url and f"{self.url}#{'appendix' if section[:1].isalpha() else 'section'}-{section}"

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
                return Place(self.core.rules["parameter.unknown"].section, pattern, owner, None)
            place = Place(parameter.section, pattern, owner, parameter)
            owner = self.object_in(parameter)
        return place

    def pattern(self, pointer: str) -> str:
        """The pointer in a form that is the same for every element, and for all parts of one parameter."""
        place = self.locate(pointer)
        return place.pattern if place.parameter else pointers.generalise(pointer)

    def object_in(self, parameter: Parameter) -> ObjectType | None:
        """The type of the objects that a parameter holds, if it holds any."""
        return next((self.objects[leaf.name] for leaf in leaves(parameter.kind) if isinstance(leaf, Nested)), None)


def document_url(document: str) -> str:
    return f"https://datatracker.ietf.org/doc/html/draft-ietf-vcon-vcon-{document}"


def assemble(
    revision: Revision, url: str, outline: Mapping[str, str], objects: Iterable[ObjectType], rules: Iterable[Rule]
) -> Draft:
    """A draft with the rules that its objects imply. Of two rules with one id, the later stands."""
    by_name = {owner.name: owner for owner in objects}
    label = replace(by_name["vcon"].parameters["vcon"], kind=Choice((revision.syntax,)))
    by_name["vcon"] = amended(by_name["vcon"], label)
    written = tuple({rule.id: rule for rule in rules}.values())
    every_rule = all_rules(by_name.values(), written, revision.traits)
    if revision.module:
        every_rule = dict(decided(every_rule, revision.name))
    return Draft(revision.name, revision, url, outline, by_name, every_rule, written)


def revise(
    base: Draft,
    revision: Revision,
    url: str,
    outline: Mapping[str, str],
    sections: Mapping[str, str],
    objects: Mapping[str, ObjectType],
    rules: Iterable[Rule],
    without: Iterable[str],
) -> Draft:
    """Describes a revision with these objects by how its rules differ from those of `base`, an earlier or later one.

    `sections` renumbers what is taken over: a key stands for its subsections too, and the longest one wins.
    `rules` are in the new numbering, and add to or replace those of the same id.
    `without` has patterns for the ids of written rules that do not exist in this revision.
    """
    gone = tuple(without)
    kept_rules = (
        replace(rule, section=renumber(rule.section, sections))
        for rule in base.written_rules
        if not any(fnmatchcase(rule.id, pattern) for pattern in gone)
    )
    return assemble(revision, url, outline, objects.values(), (*kept_rules, *rules))


def renumber(section: str, sections: Mapping[str, str]) -> str:
    old = section
    while old and old not in sections:
        old = old.rpartition(".")[0]
    return sections[old] + section[len(old) :] if old else section


def renumbered(owner: ObjectType, sections: Mapping[str, str]) -> ObjectType:
    parameters = {name: replace(p, section=renumber(p.section, sections)) for name, p in owner.parameters.items()}
    return replace(owner, section=renumber(owner.section, sections), parameters=parameters)


def amended(owner: ObjectType, *parameters: Parameter, without: Iterable[str] = (), **fields: Any) -> ObjectType:
    """An object type with parameters added, replaced or left out."""
    kept = {name: parameter for name, parameter in owner.parameters.items() if name not in without}
    return replace(owner, parameters=kept | named(*parameters), **fields)


def section_order(section: str) -> tuple[tuple[int, str], ...]:
    """A sort key that puts 4.2 before 4.10."""
    return tuple((len(part), part) for part in section.split("."))


def within(section: str, outer: str) -> bool:
    return section == outer or section.startswith(outer + ".")
