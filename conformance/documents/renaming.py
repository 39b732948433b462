"""A document of a small revision under the names that the checks know, and back again. See drafts/former.py."""

from collections.abc import Callable
from typing import Any

from conformance.drafts.draft import Draft
from conformance.drafts.former import STALE, former_name, real_name
from conformance.drafts.model import JsonObject, ObjectType
from conformance.drafts.registry import objects_of
from conformance.util import pointers


def in_former_terms(draft: Draft, document: JsonObject) -> JsonObject:
    described = objects_of(draft.revision.described)

    def rename(owner: ObjectType, name: str) -> tuple[str, str]:
        return former_name(owner, name, described[owner.name].parameters if owner.name in described else ()), name

    copy: JsonObject = _renamed(draft, draft.root, document, rename)
    return copy


def in_real_terms(draft: Draft, document: JsonObject) -> JsonObject:
    copy: JsonObject = _renamed(draft, draft.root, document, lambda owner, name: (real_name(owner, name),) * 2)
    return copy


def _renamed(draft: Draft, owner: ObjectType, value: Any, rename: Callable[[ObjectType, str], tuple[str, str]]) -> Any:
    """A copy of an object, or of arrays of them. `rename` gives a member's name in the copy, and its real one."""
    if type(value) is list:
        return [_renamed(draft, owner, entry, rename) for entry in value]
    if type(value) is not dict:
        return value
    copy = {}
    for name, member in value.items():
        new, real = rename(owner, name)
        inner = type(member) in (dict, list) and real in owner.parameters and draft.object_in(owner.parameters[real])
        copy[new] = _renamed(draft, inner, member, rename) if inner else member
    return copy


def real_place(draft: Draft, pointer: str) -> tuple[str, ObjectType]:
    """The real form of a pointer in former terms, and the innermost object whose member it names."""
    steps, last = [], draft.root
    owner: ObjectType | None = draft.root
    for step in pointers.split(pointer):
        if owner and not step.isdecimal():
            is_stale, step, last = step.startswith(STALE), real_name(owner, step), owner
            owner = draft.object_in(owner.parameters[step]) if step in owner.parameters and not is_stale else None
        steps.append(step)
    return pointers.join(tuple(steps)), last
