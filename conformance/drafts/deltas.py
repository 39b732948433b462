"""The objects of a revision, made from those of its base by changes. Built-in revisions and a user's share this."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TypeVar

from msgspec.structs import replace

from conformance.drafts.change_files import mistake_in
from conformance.drafts.changes import (
    AddObject,
    AddParameter,
    AddValue,
    AlterObject,
    Delta,
    ParameterDelta,
    RemoveParameter,
    RemoveValue,
    RenameParameter,
    RenumberSection,
    RetypeParameter,
    SetPresence,
    subject_of,
    verb_of,
)
from conformance.drafts.draft import amended, renumbered
from conformance.drafts.model import (
    ADDED,
    MAX_INTEGER,
    Array,
    Choice,
    Index,
    Kind,
    Nested,
    Number,
    ObjectType,
    Parameter,
    Presence,
    Text,
    leaves,
)
from conformance.drafts.notation import TYPES, name_of, parse_type, squashed, with_leaves
from conformance.drafts.revision import Revision
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, quote

T = TypeVar("T")

_WANTED = (Presence.REQUIRED, Presence.RECOMMENDED, Presence.OPTIONAL)


def each_change(changes: Iterable[Delta], make: Callable[[Delta], object]) -> None:
    """Calls `make` on each change, and puts the change's number and subject before any error's message."""
    for number, change in enumerate(changes, 1):
        try:
            make(change)
        except SetupError as error:
            raise mistake_in(number, verb_of(change), subject_of(change), error) from None


def renumbering(changes: Iterable[Delta]) -> dict[str, str]:
    return {change.section: change.to for change in changes if isinstance(change, RenumberSection)}


def look_up(known: Mapping[str, T], name: str, complaint: str) -> T:
    if name not in known:
        listed = f"; there are {', '.join(known)}" if 0 < len(known) < 30 else ""
        raise SetupError(f"{complaint} {quote(name)}{did_you_mean(name, known) or listed}")
    return known[name]


class ObjectEditor:
    """Makes changes to a base's objects, one at a time. Each method raises SetupError for one that does not fit."""

    def __init__(
        self,
        base: Mapping[str, ObjectType],
        revision: Revision,
        sections: Mapping[str, str],
        is_backwards: bool = False,
    ) -> None:
        """A revision before core-04 is described backwards, from the one after it, whose names are no legacy."""
        self.objects = {name: renumbered(owner, sections) for name, owner in base.items()}
        self._revision, self._is_backwards = revision, is_backwards

    def in_use(self) -> dict[str, ObjectType]:
        """The objects that a vCon can hold."""
        held = {"vcon", *self._held_by("vcon")}
        return {name: owner for name, owner in self.objects.items() if name in held}

    def _held_by(self, name: str) -> set[str]:
        found, waiting = set[str](), [name]
        while waiting:
            kinds = (parameter.kind for parameter in self.objects[waiting.pop()].parameters.values())
            fresh = {inner for kind in kinds for inner in objects_in(kind)} - found
            found |= fresh
            waiting += fresh
        return found

    def owner_of(self, change: ParameterDelta) -> tuple[ObjectType, str]:
        """The object that a change is about, and the parameter's name."""
        owner, dot, name = change.parameter.rpartition(".")
        if not dot:
            having = [each.name for each in self.objects.values() if name in each.parameters]
            raise SetupError(f"name the object too, as in {(having or ['vcon'])[0]}.{name}")
        return look_up(self.objects, owner, "there is no object"), name

    def parameter_of(self, change: ParameterDelta) -> Parameter:
        owner, name = self.owner_of(change)
        if name not in owner.parameters and (now := owner.legacy_names.get(name)) in owner.parameters:
            raise SetupError(f"{owner.name} has no parameter {name} any more; it is now {now}")
        return look_up(owner.parameters, name, f"{owner.name} has no parameter")

    def make(self, change: Delta) -> None:
        if isinstance(change, RenumberSection):
            _checked_section(change.to)
        elif isinstance(change, AddObject):
            self._add_object(change)
        elif isinstance(change, AlterObject):
            self._store(self._altered(look_up(self.objects, change.object, "there is no object"), change))
        elif isinstance(change, AddParameter):
            self._store(self._with_added(*self.owner_of(change), change))
        elif isinstance(change, ParameterDelta):
            self._store(self._changed(self.owner_of(change)[0], self.parameter_of(change), change))

    def _store(self, owner: ObjectType) -> None:
        self.objects[owner.name] = owner

    def _add_object(self, change: AddObject) -> None:
        if squashed(change.object) in map(squashed, (*self.objects, *TYPES)):
            raise SetupError(f"there is an object or a type {change.object} already")
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", change.object):
            raise SetupError("the name of an object has lower-case letters, digits and _")
        self._store(ObjectType(change.object, _checked_section(change.section or self.objects["vcon"].section), {}))

    def _altered(self, owner: ObjectType, change: AlterObject) -> ObjectType:
        if change.by_type is not None:
            kind = owner.parameters["type"].kind if "type" in owner.parameters else None
            if owner.variants or not change.by_type or not isinstance(kind, Choice):
                raise SetupError("by_type can only be set, on an object whose parameter `type` has a list of values")
            # The checks read `type` under that very name.
            owner = amended(owner, replace(owner.parameters["type"], known_as=""), variants=kind.values)
        if change.legacy_names is not None:
            for name in (name for name, _ in change.legacy_names if name in owner.parameters):
                raise SetupError(f"{name} is a parameter of {owner.name}, and so no legacy name")
            owner = replace(owner, legacy_names=dict(change.legacy_names))
        flags = {name: getattr(change, name) for name in ("may_be_empty", "open_variants")}
        return replace(owner, **{name: flag for name, flag in flags.items() if flag is not None})

    def _with_added(self, owner: ObjectType, name: str, change: AddParameter) -> ObjectType:
        owner, presence = _making_room(owner, name), Presence.OPTIONAL if change.optional else Presence.REQUIRED
        section, known_as = _checked_section(change.section or owner.section), self._known_as(ADDED + name)
        added = Parameter(name, section, self._kind(owner, change, None), presence, known_as)
        if change.on:
            cells = dict.fromkeys(owner.variants, Presence.FORBIDDEN) | _cells(owner, change.on, presence)
            added = replace(added, presence=cells)
        return amended(owner, added)

    def _known_as(self, name: str) -> str:
        """A revision with a full description has checks of its own, which know its parameters by their real names."""
        return "" if self._revision.module else name

    def _changed(self, owner: ObjectType, parameter: Parameter, change: ParameterDelta) -> ObjectType:
        name = parameter.name
        match change:
            case RemoveParameter():
                return amended(owner, without=[name], legacy_names=_without(owner.legacy_names, name))
            case RenameParameter(to=new):
                owner = _making_room(owner, new)
                legacy = {old: new if now == name else now for old, now in owner.legacy_names.items()} | {name: new}
                legacy = _without(legacy, new) if self._is_backwards else legacy
                renamed = replace(parameter, name=new, known_as=self._known_as(parameter.known_as or name))
                return amended(owner, renamed, without=[name], legacy_names=legacy)
            case SetPresence():
                return amended(owner, replace(parameter, presence=_presence(owner, parameter, change)))
            case AddValue() | RemoveValue():
                return self._with_kind(owner, parameter, _with_values(parameter, change))
        return self._with_kind(owner, parameter, self._kind(owner, change, parameter.kind))

    def _with_kind(self, owner: ObjectType, parameter: Parameter, kind: Kind) -> ObjectType:
        owner = amended(owner, replace(parameter, kind=kind))
        if parameter.name != "type" or not owner.variants:
            return owner
        if not isinstance(kind, Choice):
            raise SetupError(f"the parameters of {owner.name} depend on this one's list, so it has to keep one")
        self._store(_with_variants(owner, kind.values))
        for each in list(self.objects.values()) if set(owner.variants) - set(kind.values) else ():
            self._store(amended(each, *self._retargeted(each)))
        return self.objects[owner.name]

    def _retargeted(self, owner: ObjectType) -> Iterator[Parameter]:
        """The object's parameters, whose indices no longer point at a type that is gone."""

        def retarget(leaf: Kind) -> Kind:
            if not isinstance(leaf, Index) or not leaf.types:
                return leaf
            if left := tuple(each for each in leaf.types if each in self._arrays()[leaf.array].variants):
                return replace(leaf, types=left)
            raise SetupError(f"{owner.name}.{parameter.name} could point at nothing; remove or retype that first")

        for parameter in owner.parameters.values():
            yield replace(parameter, kind=with_leaves(parameter.kind, retarget))

    def _arrays(self) -> dict[str, ObjectType]:
        """The top-level arrays of objects, each with the type of its elements."""
        return {
            name: self.objects[each.kind.item.name]
            for name, each in self.objects["vcon"].parameters.items()
            if isinstance(each.kind, Array) and isinstance(each.kind.item, Nested)
        }

    def _kind(self, owner: ObjectType, change: AddParameter | RetypeParameter, former: Kind | None) -> Kind:
        kind = parse_type(change.type, (name for name in self.objects if name != "vcon"))
        if len(held := objects_in(kind)) > 1:
            raise SetupError("a type can name only one object")
        if any(owner.name in (name, *self._held_by(name)) for name in held):
            raise SetupError(f"{owner.name} would contain itself")
        kept = {name_of(leaf): leaf for leaf in leaves(former)} if former else {}
        kind = with_leaves(kind, lambda leaf: leaf if leaf == TYPES["HttpsUrl"] else kept.get(name_of(leaf), leaf))
        if change.values is not None or change.listed:
            kind = _narrowed(kind, "String", "values", lambda leaf: self._listed(leaf, change))
        if change.index or change.targets:
            kind = _narrowed(kind, "UnsignedInt", "index", lambda leaf: self._index(leaf, change))
        if change.range:
            if change.index or not 0 <= change.range[0] <= change.range[1] <= MAX_INTEGER:
                raise SetupError("range goes from a least to a greatest UnsignedInt, and not with an index")
            kind = _narrowed(kind, "UnsignedInt", "range", lambda _: Number(change.range))
        return kind

    def _listed(self, leaf: Kind, change: AddParameter | RetypeParameter) -> Kind:
        before = leaf if isinstance(leaf, Choice) else Choice(())
        values = before.values if change.values is None else tuple(dict.fromkeys(change.values))
        if not values and change.listed:
            raise SetupError("listed needs values")
        if not values or not change.listed:
            return replace(before, values=values) if values else Text(before.syntax)
        is_extensible = change.listed == "extensible"
        if_extended = self._revision.traits.if_extended if is_extensible else "warning"
        return Choice(values, change.listed != "open", is_extensible, before.syntax, if_extended)

    def _index(self, leaf: Kind, change: AddParameter | RetypeParameter) -> Kind:
        if not (array := change.index or (leaf.array if isinstance(leaf, Index) else None)):
            raise SetupError("targets needs index")
        _cells(look_up(self._arrays(), array, "there is no top-level array"), change.targets, None)
        return Index(array, change.targets)


def objects_in(kind: Kind) -> set[str]:
    return {leaf.name for leaf in leaves(kind) if isinstance(leaf, Nested)}


def _narrowed(kind: Kind, name: str, key: str, narrow: Callable[[Kind], Kind]) -> Kind:
    def fits(leaf: Kind) -> bool:
        return name_of(leaf) == name or (name == "String" and isinstance(leaf, Choice))

    if not any(map(fits, leaves(kind))):
        raise SetupError(f"{key} goes with the type {name}")
    return with_leaves(kind, lambda leaf: narrow(leaf) if fits(leaf) else leaf)


def _checked_section(section: str) -> str:
    if not re.fullmatch(r"(?:[0-9]{1,3}|[A-Z])(?:\.[0-9]{1,3}){0,7}", section):
        raise SetupError(f'{quote(section)} is no section number; write one like "4.2.14"')
    return section


def _without(legacy_names: Mapping[str, str], name: str) -> dict[str, str]:
    return {old: now for old, now in legacy_names.items() if now != name}


def _making_room(owner: ObjectType, name: str) -> ObjectType:
    """Frees a name for a new parameter, so that it no longer counts as an older spelling of another."""
    if name in owner.parameters:
        raise SetupError(f"{owner.name} has a parameter {name} already")
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_-]{0,59}", name):
        hint = "leave the object out" if name.startswith(f"{owner.name}.") else "use letters, digits, _ and -"
        raise SetupError(f"{quote(name)} is no name for a parameter; {hint}")
    return replace(owner, legacy_names={old: new for old, new in owner.legacy_names.items() if old != name})


def _cells(owner: ObjectType, variants: Iterable[str], presence: T) -> dict[str, T]:
    for variant in variants:
        if not owner.variants:
            raise SetupError(f"the parameters of {owner.name} do not depend on its type")
        look_up(dict.fromkeys(owner.variants), variant, f"{owner.name} has no type")
    return dict.fromkeys(variants, presence)


def _presence(owner: ObjectType, parameter: Parameter, change: SetPresence) -> Presence | Mapping[str, Presence]:
    is_forbidden = change.presence is Presence.FORBIDDEN
    if is_forbidden and not change.on:
        raise SetupError(f"name the types of {owner.name} with `on`, or else remove the parameter")
    if change.on and parameter.name == "type":
        raise SetupError("the presence of `type` cannot depend on the type")
    cells = {variant: parameter.presence_for(variant) for variant in owner.variants}
    cells |= _cells(owner, change.on or [name for name, each in cells.items() if each in _WANTED], change.presence)
    return change.presence if not is_forbidden and set(cells.values()) <= {change.presence} else cells


def _with_values(parameter: Parameter, change: AddValue | RemoveValue) -> Kind:
    def relist(leaf: Kind) -> Kind:
        if not isinstance(leaf, Choice):
            return leaf
        if isinstance(change, AddValue):
            return replace(leaf, values=tuple(dict.fromkeys((*leaf.values, change.value))))
        look_up(dict.fromkeys(leaf.values), change.value, "the list has no value")
        if len(leaf.values) == 1:
            raise SetupError("this is the list's last value; remove or retype the parameter")
        return replace(leaf, values=tuple(value for value in leaf.values if value != change.value))

    if not any(isinstance(leaf, Choice) for leaf in leaves(parameter.kind)):
        raise SetupError("it has no list of values; give it one with retype and values")
    return with_leaves(parameter.kind, relist)


def _with_variants(owner: ObjectType, variants: tuple[str, ...]) -> ObjectType:
    """On a new type, each parameter that depends on the type is optional."""
    tabled = (each for each in owner.parameters.values() if not isinstance(each.presence, Presence))
    rows = (replace(each, presence={variant: each.presence_for(variant) for variant in variants}) for each in tabled)
    return amended(owner, *rows, variants=variants)
