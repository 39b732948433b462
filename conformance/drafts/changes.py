"""The records of a file of changes. Each field is a key of the file, and docs/revisions.md is their reference."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from conformance.drafts.model import Presence, Severity
from conformance.util.text import counted

# Off a closed list is an error, and off an open one a warning. An extension can add to an extensible one.
ListKind = Literal["closed", "open", "extensible"]


class _Delta(Struct, frozen=True, forbid_unknown_fields=True):
    """The first field of each record is what it changes. In the file, its key is the verb."""


class AddParameter(_Delta, frozen=True):
    # The object and the name, as in "party.language".
    parameter: str
    # In the draft's own notation, such as "String" or "UnsignedInt | UnsignedInt[]".
    type: str
    # As in the draft, a parameter is mandatory unless it is said to be optional.
    optional: bool = False
    # By default that of the object.
    section: str | None = None
    # The types of dialog or event that can have it. By default all can.
    on: tuple[str, ...] = ()
    # These five narrow the type, as in RetypeParameter.
    values: tuple[str, ...] | None = None
    listed: ListKind | None = None
    index: str | None = None
    targets: tuple[str, ...] = ()
    range: tuple[int, int] | None = None


class RemoveParameter(_Delta, frozen=True):
    parameter: str


class RenameParameter(_Delta, frozen=True):
    parameter: str
    to: str


class SetPresence(_Delta, frozen=True):
    parameter: str
    presence: Presence
    # The types of dialog or event. By default those that can have the parameter.
    on: tuple[str, ...] = ()


class RetypeParameter(_Delta, frozen=True):
    """A String keeps its syntax or its list, and an UnsignedInt what it points into, unless others are given."""

    parameter: str
    type: str
    # The values of a String.
    values: tuple[str, ...] | None = None
    listed: ListKind | None = None
    # The top-level array that an UnsignedInt points into, and the types of the elements that it can point at.
    index: str | None = None
    targets: tuple[str, ...] = ()
    # The least and the greatest UnsignedInt.
    range: tuple[int, int] | None = None


class AddValue(_Delta, frozen=True):
    parameter: str
    value: str


class RemoveValue(_Delta, frozen=True):
    parameter: str
    value: str


class AddObject(_Delta, frozen=True):
    """A type of object. Further changes give it parameters, and a parameter that holds it."""

    object: str
    section: str | None = None


class AlterObject(_Delta, frozen=True):
    """Sets the fields of `ObjectType` that are given."""

    object: str
    may_be_empty: bool | None = None
    # Whether the values of its `type` decide which parameters apply.
    by_type: bool | None = None
    open_variants: bool | None = None
    # Pairs of a name from an older syntax and what to write instead.
    legacy_names: tuple[tuple[str, str], ...] | None = None


class RenumberSection(_Delta, frozen=True):
    """Moves a section of the base with its subsections. All move at once, before any other change is made."""

    section: str
    to: str


class SetSeverity(_Delta, frozen=True):
    rule: str
    severity: Severity | Literal["off"]


ParameterDelta = (
    AddParameter | RemoveParameter | RenameParameter | SetPresence | RetypeParameter | AddValue | RemoveValue
)
Delta = ParameterDelta | AddObject | AlterObject | RenumberSection | SetSeverity

# Each verb of the file, with its record and the fields that the verb itself gives.
VERBS: dict[str, tuple[type[Delta], dict[str, Any]]] = {
    "add": (AddParameter, {}),
    "remove": (RemoveParameter, {}),
    "rename": (RenameParameter, {}),
    "retype": (RetypeParameter, {}),
    "require": (SetPresence, {"presence": Presence.REQUIRED}),
    "recommend": (SetPresence, {"presence": Presence.RECOMMENDED}),
    "allow": (SetPresence, {"presence": Presence.OPTIONAL}),
    "ignore": (SetPresence, {"presence": Presence.MEANINGLESS}),
    "discourage": (SetPresence, {"presence": Presence.DISCOURAGED}),
    "forbid": (SetPresence, {"presence": Presence.FORBIDDEN}),
    "add_value": (AddValue, {}),
    "remove_value": (RemoveValue, {}),
    "add_object": (AddObject, {}),
    "object": (AlterObject, {}),
    "renumber": (RenumberSection, {}),
    "rule": (SetSeverity, {}),
}


class ChangeFile(Struct, frozen=True):
    name: str
    # The built-in revision that the changes are made to, in their order.
    base: str
    # The label. By default it is the base's.
    syntax: str | None = None
    changes: tuple[Delta, ...] = ()


def verb_of(change: Delta) -> str:
    return next(
        verb
        for verb, (record, given) in VERBS.items()
        if type(change) is record and all(getattr(change, name) == value for name, value in given.items())
    )


def subject_of(change: Delta) -> str:
    """The parameter, object, section or rule that is changed."""
    subject: str = getattr(change, change.__struct_fields__[0])
    return subject


def title_of(change: Delta) -> str:
    """The change in a few words, such as "rename party.dept to department"."""
    match change:
        case RenameParameter(to=detail) | RenumberSection(to=detail) | RetypeParameter(type=detail):
            return f"{verb_of(change)} {subject_of(change)} to {detail}"
        case AddValue(value=detail) | RemoveValue(value=detail) | SetSeverity(severity=detail):
            return f"{verb_of(change)} {subject_of(change)} {detail}"
    return f"{verb_of(change)} {subject_of(change)}"


def titles_of(changes: Sequence[Delta]) -> list[str]:
    """Moving sections counts as one change, as one new section moves all those after it."""
    titles = [title_of(each) for each in changes if not isinstance(each, RenumberSection)]
    moved = len(changes) - len(titles)
    return titles + [f"renumber {counted(moved, 'section')}"] * bool(moved)
