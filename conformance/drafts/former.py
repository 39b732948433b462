"""A small revision under the names that the checks know.

The checks across parameters, the schema's conditions and the generator's relations are written for the names of a
fully described revision. A small revision is handed to them under those names, with a mark before each name that it
adds. What they give back is put into the real names again.
"""

import dataclasses
import re
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from conformance.drafts.derived_rules import derive_rules
from conformance.drafts.draft import Draft, FormerNames
from conformance.drafts.model import ADDED, Index, Kind, ObjectType, Rule, named
from conformance.drafts.notation import with_leaves
from conformance.drafts.revision import Traits
from conformance.util.errors import SetupError

# Starts the former name of a member that is no parameter any more, so that no check takes it for one.
STALE = "-"


def former_name(owner: ObjectType, name: str, stale: Iterable[str] = ()) -> str:
    """What the checks call a member of an object. `stale` has the names that they know as parameters."""
    if parameter := owner.parameters.get(name):
        return parameter.known_as or name
    return STALE + name if name in stale or name.startswith((ADDED, STALE)) else name


def real_name(owner: ObjectType, former: str) -> str:
    if former.startswith(STALE):
        return former[1:]
    return next((each.name for each in owner.parameters.values() if each.known_as == former), former)


def in_former_names(objects: Mapping[str, ObjectType]) -> dict[str, ObjectType]:
    def reindexed(leaf: Kind) -> Kind:
        return replace(leaf, array=former_name(objects["vcon"], leaf.array)) if isinstance(leaf, Index) else leaf

    def renamed(owner: ObjectType) -> ObjectType:
        parameters = (
            replace(each, name=each.known_as or each.name, kind=with_leaves(each.kind, reindexed), known_as="")
            for each in owner.parameters.values()
        )
        # A legacy name is marked in a document only if the checks know it, so it is listed both ways.
        legacy = {mark + old: now for old, now in owner.legacy_names.items() for mark in (STALE, "")}
        return replace(owner, parameters=named(*parameters), legacy_names=legacy)

    return {name: renamed(owner) for name, owner in objects.items()}


def with_real_names(
    objects: Mapping[str, ObjectType], written: Iterable[Rule], traits: Traits
) -> tuple[list[Rule], dict[str, str]]:
    """The written rules under their real ids and names, and the real id of every rule by its former one."""
    names = {
        f"{owner.name}.{each.known_as}": (each.known_as, each.name, f"{owner.name}.{each.name}")
        for owner in objects.values()
        for each in owner.parameters.values()
        if each.known_as
    }

    def real_id(former: str) -> str:
        subject, _, check = former.rpartition(".")
        return f"{names[subject][2]}.{check}" if subject in names else former

    def real_text(rule: Rule) -> str:
        def real(quoted: re.Match[str]) -> str:
            # A bare name is taken for a parameter of the object that starts the rule's id.
            if own := names.get(f"{rule.id.partition('.')[0]}.{quoted[1]}"):
                return f"`{own[1]}`"
            return f"`{names[quoted[1]][2]}`" if quoted[1] in names else quoted[0]

        return re.sub(r"`([^`]+)`", real, rule.text)

    written = list(written)
    ids = {rule.id: real_id(rule.id) for rule in (*derive_rules(in_former_names(objects).values(), traits), *written)}
    seen: dict[str, str] = {}
    for former, real in ids.items():
        if seen.setdefault(real, former) != former:
            raise SetupError(f"another rule has the id {real}; choose another name for {real.rpartition('.')[0]}")
    return [replace(rule, id=ids[rule.id], text=real_text(rule)) for rule in written], ids


def with_former(draft: Draft, ids: Mapping[str, str], written: Iterable[Rule]) -> Draft:
    """The draft with its `former`. `written` has the written rules under their former ids."""
    kept = {former: real for former, real in ids.items() if real in draft.rules}
    rules = {former: replace(draft.rules[real], id=former) for former, real in kept.items()}
    known = dataclasses.replace(
        draft, objects=in_former_names(draft.objects), rules=rules, written_rules=tuple(written)
    )
    return dataclasses.replace(draft, former=FormerNames(known, kept))
