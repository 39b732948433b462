"""Changing a document so that each change leaves a note."""

from collections.abc import Iterator
from datetime import tzinfo
from functools import cache
from typing import Any, Literal, NamedTuple, NoReturn

from msgspec import Struct

from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject, ObjectType, Parameter, by_json_type, leaves
from conformance.drafts.registry import labelled
from conformance.drafts.revision import Revision
from conformance.migration.exact import plain, write
from conformance.util import pointers
from conformance.util.errors import SetupError

Action = Literal["renamed", "inferred", "assumed", "dropped", "unresolved", "waived"]


class Refused(SetupError, ValueError):
    """The document cannot be migrated at all."""


class Journey(NamedTuple):
    # The document's `vcon` before the migration.
    label: object
    target: Draft
    # What the user has stated.
    zone: tzinfo | None = None
    assumes_attachments: bool = False

    def is_from(self, revision: Revision) -> bool:
        """Whether the document had the label of this revision, or of a later one."""
        return any(revision in each.lineage() for each in labelled(self.label))


class Note(Struct, frozen=True, omit_defaults=True, gc=False):
    action: Action
    # The place, in the document as the earlier notes left it.
    pointer: str
    message: str
    # Where the value went.
    to: str | None = None
    # The JSON text of what was dropped or replaced.
    value: str | None = None
    # The validator's rule, if the note explains an error that remains.
    rule: str | None = None
    # The options that together would mend that error.
    options: tuple[str, ...] = ()


class Node(Struct, gc=False):
    """One object of the document."""

    at: str
    members: JsonObject
    notes: list[Note]
    # For each array that was visited: the array, its length then, and its objects. Most are visited several times.
    _visited: dict[str, tuple[list[Any], int, dict[int, "Node"]]] | None = None

    def get(self, name: str) -> Any:
        return self.members.get(name)

    def pointer(self, name: str) -> str:
        return f"{self.at}/{pointers.escape(name)}"

    def array(self, name: str) -> list[Any]:
        """The elements of a member, or none if it is not an array."""
        value = self.members.get(name)
        return value if type(value) is list else []

    def children(self, *names: str) -> list["Node"]:
        """The objects that these members are or hold."""
        found: list[Node] = []
        for name in names:
            if type(held := self.members.get(name)) is dict:
                found.append(Node(self.pointer(name), held, self.notes))
            elif held:
                found += self.elements(name).values()
        return found

    def objects(self, draft: Draft, owner: str = "vcon") -> Iterator[tuple[ObjectType, "Node"]]:
        """This object and each one below it that the draft describes, with its type."""
        yield draft.objects[owner], self
        for name, inner in nested_types(draft, owner):
            if name in self.members:
                for child in self.children(name):
                    yield from child.objects(draft, inner)

    def elements(self, name: str) -> dict[int, "Node"]:
        array, self._visited = self.array(name), self._visited or {}
        if (known := self._visited.get(name)) and known[0] is array and known[1] == len(array):
            return known[2]
        at = self.pointer(name)
        nodes = {
            index: Node(f"{at}/{index}", each, self.notes) for index, each in enumerate(array) if type(each) is dict
        }
        self._visited[name] = array, len(array), nodes
        return nodes

    def append(self, name: str, element: JsonObject, message: str) -> int:
        """Adds a new object to an array, and returns its index."""
        if not isinstance(self.members.setdefault(name, []), list):
            if not is_empty(self.members[name]):
                self.refuse(name, "is not an array, and the migration has to add to it")
            self.put(name, [], "an array in place of the empty value")
        self.members[name].append(element)
        index = len(self.members[name]) - 1
        self.notes.append(Note("inferred", f"{self.pointer(name)}/{index}", message))
        return index

    def refuse(self, name: str, reason: str) -> NoReturn:
        raise Refused(f"{self.pointer(name)} {reason}; mend, rename or remove it first")

    def note(self, action: Action, name: str, message: str, *former: Any) -> None:
        self.notes.append(Note(action, self.pointer(name), message, value=write(former[0]) if former else None))

    def put(self, name: str, value: Any, message: str, action: Action = "inferred") -> None:
        if name not in self.members:
            self.note("assumed" if action == "assumed" else "inferred", name, message)
        elif self.members[name] != value:
            self.note(action, name, message, self.members[name])
        self.members[name] = value

    def drop(self, name: str, message: str) -> None:
        if name in self.members:
            self.note("dropped", name, message, self.members.pop(name))

    def rename(self, old: str, new: str) -> None:
        """Renames a member in its place. Where the new name has another value, both stay."""
        if old not in self.members:
            return
        value, rival = self.members[old], self.members.get(new)
        if value is None or (rival is not None and is_empty(value)):
            self.drop(old, "an older name without a value")
        elif (rival is not None or type(value) is not str) and write(rival) == write(value):
            self.drop(old, f"{new} is there too and says the same")
        elif not is_empty(rival):
            self.note("unresolved", old, f"{new} is there too with another value, so both are kept; choose one")
        else:
            self.drop(new, f"empty, and {old} has a value")
            renamed = {new if name == old else name: member for name, member in self.members.items()}
            self.members.clear()
            self.members.update(renamed)
            self.notes.append(Note("renamed", self.pointer(old), f"now {new}", self.pointer(new)))

    def move(self, name: str, target: "Node", new: str) -> None:
        if name in self.members:
            target.members[new] = self.members.pop(name)
            self.notes.append(Note("renamed", self.pointer(name), f"now {target.pointer(new)}", target.pointer(new)))


@cache
def nested_types(draft: Draft, owner: str) -> tuple[tuple[str, str], ...]:
    """Each parameter of an object type that holds objects, with the name of their type."""
    held = ((name, draft.object_in(parameter)) for name, parameter in draft.objects[owner].parameters.items())
    return tuple((name, inner.name) for name, inner in held if inner)


def is_empty(value: Any) -> bool:
    return plain(value) in (None, "", [], {})


def is_understood(value: Any, parameter: Parameter) -> bool:
    """Whether a value is made of the JSON types that a parameter has. Only such a value may be dropped."""
    types = {json_type for leaf in leaves(parameter.kind) for json_type in by_json_type(leaf)}
    return all(is_empty(each) or type(plain(each)) in types for each in flattened(value))


def as_index(value: Any) -> int | None:
    number = plain(value)
    return int(number) if type(number) in (int, float) and number >= 0 and number % 1 == 0 else None


def flattened(value: Any) -> list[Any]:
    return [leaf for element in value for leaf in flattened(element)] if isinstance(value, list) else [value]


def indices(value: Any) -> list[int]:
    """The distinct indices in a value of any shape, in order."""
    return list(dict.fromkeys(index for leaf in flattened(value) if (index := as_index(leaf)) is not None))
