"""Applying the advice that rests on no guess."""

from collections.abc import Callable
from functools import cache
from typing import Any

from conformance.advice.model import OtherName, Suggestion
from conformance.advice.suggesting import has_certain_home, suggest
from conformance.documents.findings import Fix
from conformance.drafts.draft import Draft
from conformance.drafts.model import Array, Choice, JsonObject, Kind, ObjectType, Text, by_json_type
from conformance.drafts.syntaxes import SYNTAXES
from conformance.migration.assumptions import local_time
from conformance.migration.editor import Node, flattened, is_empty
from conformance.migration.exact import is_rounded, plain, write
from conformance.migration.extensions import has_unknown_extension
from conformance.util.text import shorten

Test = Callable[[Any], object]


def follow_advice(root: Node, draft: Draft, only_root: bool = False) -> None:
    """Mends the names and values that `draft` does not have. Its former names are left to the steps."""
    is_extended = has_unknown_extension(root)
    for owner, node in [(draft.root, root)] if only_root else root.objects(draft):
        # One mend can allow another, as a media type can settle the type of a dialog.
        while (names := _doubtful(draft, owner, node, is_extended)) and _follow_all(draft, owner, node, names):
            for old, new in owner.legacy_names.items():
                if old in node.members and write(node.get(old)) == write(node.get(new)):
                    node.rename(old, new)


def _doubtful(draft: Draft, owner: ObjectType, node: Node, is_extended: bool) -> list[str]:
    """The members on which there may be certain advice. An unknown extension can add names, and values to lists."""
    tests, names = _tests(draft, owner.name), []
    for name, value in node.members.items():
        if name not in tests:
            if not is_extended and name not in owner.legacy_names and has_certain_home(draft, owner, name):
                names.append(name)
        elif name != "body" and (test := tests[name].get(type(value), _never)) and not test(value):
            kind = owner.parameters[name].kind
            if not (is_extended and isinstance(kind, Choice) and kind.extensible):
                names.append(name)
    return names


@cache
def _tests(draft: Draft, owner: str) -> dict[str, dict[type, Test | None]]:
    """For each parameter and each of its JSON types, a quick test of a good value. None passes any."""
    return {
        name: {json_type: _test_of(kind) for json_type, kind in by_json_type(parameter.kind).items()}
        for name, parameter in draft.objects[owner].parameters.items()
    }


def _test_of(kind: Kind) -> Test | None:
    if isinstance(kind, Text | Choice) and kind.syntax:
        return SYNTAXES[kind.syntax].accepts
    if isinstance(kind, Array) and int in by_json_type(kind.item):
        return lambda entries: all(type(entry) is int for entry in entries)
    return kind.values.__contains__ if isinstance(kind, Choice) else None


def _never(value: object) -> bool:
    return False


def _follow_all(draft: Draft, owner: ObjectType, node: Node, names: list[str]) -> bool:
    """Applies the advice on these members, and tells whether that changed anything."""
    holder, noted = {key: plain(value) for key, value in node.members.items()}, len(node.notes)
    for name in names:
        if name in holder and (fix := _certain_fix(draft, owner, node, holder, name)):
            _apply(fix, node)
            # Only what has changed is copied anew, since an object can have any number of such members.
            for key in fix.names:
                holder.pop(key, None)
                if key in node.members:
                    holder[key] = plain(node.members[key])
    return any(note.action != "unresolved" for note in node.notes[noted:])


def _certain_fix(draft: Draft, owner: ObjectType, node: Node, holder: JsonObject, name: str) -> Fix | None:
    """`holder` has the plain values of the node's members."""
    if type(held := holder[name]) is list:
        holder[name] = list(map(plain, held))
    suggestion = suggest(draft, owner, holder, name)
    holder[name] = held
    fix = suggestion and (suggestion.fix if suggestion.certain else _for_local_time(suggestion, node, name))
    # Anything but a new name would go by the number as a float, and so lose digits.
    if not fix or ((fix.put or not fix.rename) and any(map(is_rounded, flattened(node.get(name))))):
        return None
    return fix


def _apply(fix: Fix, node: Node) -> None:
    for gone in fix.remove:
        node.drop(gone, "empty" if is_empty(node.get(gone)) else "its parameter is there too and says the same")
    for old, new in fix.rename.items():
        node.rename(old, new)
    for key, value in fix.put.items():
        node.put(key, value, f"now {shorten(write(value), 60)}", "renamed")


def _for_local_time(suggestion: Suggestion, node: Node, name: str) -> Fix | None:
    """A date that lacks only its offset goes to its home all the same, where a stated zone will mend it."""
    is_certain = isinstance(suggestion.usage, OtherName) and suggestion.usage.certain
    if is_certain and suggestion.home and local_time(node.get(name)):
        return Fix(rename={name: suggestion.home})
    return None
