"""How a check that spans several parameters declares where it applies."""

from collections.abc import Callable
from typing import NamedTuple

from conformance.documents.inspection import Inspection
from conformance.drafts.model import JsonObject, ObjectType

RelationCheck = Callable[[Inspection, str, JsonObject, ObjectType], None]


class Relation(NamedTuple):
    owners: tuple[str, ...]
    has: tuple[str, ...]
    lacks: tuple[str, ...]
    variants: tuple[str, ...]
    rule: str | None
    check: RelationCheck
    when: str


_RELATIONS: list[Relation] = []


def relation(
    *owners: str, has: str = "", lacks: str = "", on: str = "", rule: str | None = None, when: str = ""
) -> Callable[[RelationCheck], RelationCheck]:
    """Run a check on the named objects when they have and lack the given parameters, which null counts as lacking.

    `on` limits it to some values of the object's `type`, and `rule` to the drafts that have that rule.
    `when` is a Python condition that has to hold too, with `{name}` for the value of a parameter in `has`.
    It is compiled into the object's check, which spares most calls of a check that seldom finds anything.
    A value can be of any JSON type when the check sees it.
    """

    def register(check: RelationCheck) -> RelationCheck:
        present, absent, variants = (tuple(names.split()) for names in (has, lacks, on))
        _RELATIONS.append(Relation(owners, present, absent, variants, rule, check, when))
        return check

    return register


def relations_of(owner: ObjectType, variant: str | None) -> list[Relation]:
    return [
        relation
        for relation in _RELATIONS
        if owner.name in relation.owners
        and not (relation.variants and owner.variants and variant not in relation.variants)
    ]
