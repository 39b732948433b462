"""The step to a small revision, which follows from the parameters that it renames."""

from collections.abc import Iterator
from functools import cache

from conformance.drafts.draft import Draft
from conformance.drafts.model import ADDED, ObjectType
from conformance.drafts.registry import objects_of
from conformance.migration.editor import Node, Note, nested_types


def rename_all(root: Node, target: Draft, is_old: bool | None) -> None:
    """Gives each renamed parameter its new name, and changes no value.

    A former name can be that of another parameter now. It then matters whether the document `is_old`, which is None
    if neither its label nor its content tells.
    """
    waiting = [(root, target.root)]
    while waiting:
        node, owner = waiting.pop()
        pending = {old: new for old, new in _renames(target, owner.name).items() if old in node.members}
        for old in [old for old in pending if old in owner.parameters and not is_old]:
            if is_old is None:
                node.note("unresolved", old, f"if this is the former {old}, rename it to {pending[old]}")
            del pending[old]
        _rename(node, pending)
        waiting += reversed(list(_children(target, node, owner)))


@cache
def _renames(target: Draft, name: str) -> dict[str, str]:
    owner, before = target.objects[name], objects_of(target.revision.described).get(name)
    between = {old: new for old, new in owner.legacy_names.items() if not before or old not in before.legacy_names}
    first = {each.known_as: each.name for each in owner.parameters.values() if each.known_as[:1] not in ("", ADDED)}
    return {old: new for old, new in (between | first).items() if new in owner.parameters and old != new}


def _rename(node: Node, pending: dict[str, str]) -> None:
    # A parameter can take the name that another gives up, so that other one goes first.
    while free := [old for old, new in pending.items() if new not in pending]:
        for old in free:
            node.rename(old, pending.pop(old))
    # What is left are names that change places.
    if pending:
        members = {pending.get(name, name): member for name, member in node.members.items()}
        node.members.clear()
        node.members.update(members)
        node.notes.extend(Note("renamed", node.pointer(a), f"now {b}", node.pointer(b)) for a, b in pending.items())


def _children(target: Draft, node: Node, owner: ObjectType) -> Iterator[tuple[Node, ObjectType]]:
    for name, inner in nested_types(target, owner.name):
        waiting = [(node.pointer(name), node.get(name))]
        while waiting:
            at, value = waiting.pop()
            if isinstance(value, dict):
                yield Node(at, value, node.notes), target.objects[inner]
            elif isinstance(value, list):
                waiting += reversed([(f"{at}/{index}", entry) for index, entry in enumerate(value)])
