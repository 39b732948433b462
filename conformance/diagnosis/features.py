"""The features of a document, one of which may be why an implementation refuses it."""

import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cache, lru_cache, partial
from itertools import chain, compress
from typing import Any, NamedTuple

from conformance.documents.opaque import ABSENT
from conformance.documents.walking import roots
from conformance.drafts.draft import Draft
from conformance.drafts.model import (
    Anything,
    Array,
    Choice,
    Index,
    Kind,
    Nested,
    ObjectType,
    Parameter,
    Presence,
    Text,
    by_json_type,
)
from conformance.drafts.syntaxes import is_uuid
from conformance.generation.content import HOLDERS
from conformance.judge.wording import say
from conformance.util import pointers
from conformance.util.errors import LimitError
from conformance.util.parsing import NotJson, parse
from conformance.util.text import quote

_JSON_TYPES = {str: "string", int: "number", float: "number", bool: "boolean", list: "array", dict: "object"}
# Starts the detail that stands for a value from a user's own document. No JSON text starts so.
WITHHELD = "#"
# The features of a string of up to this length are kept for the next document that has it.
_SHORT = 200
# A feature has no more characters of a value than this.
_DETAIL = 100
# From this size on, what is made of a document counts in time and memory. Only a user's own are so large.
LARGE_BYTES = 20_000
_ASTRAL, _CONTROL = re.compile(r"[\U00010000-\U0010ffff]"), re.compile(r"[\x00-\x1f]")


class Rank(IntEnum):
    """Of two features that explain the same refusals, the one of lower rank is the likelier cause."""

    LISTED_VALUE = 0
    PRESENCE = 1
    ABSENCE = 2
    UNLISTED = 3
    SHAPE = 4
    ANYWHERE = 5
    EXACT_VALUE = 6


class Feature(NamedTuple):
    rank: Rank
    section: str
    # With `*` for each index. Empty for a feature that can be anywhere.
    pattern: str
    # The parameter, such as "party.tel".
    name: str
    # What about it: the end of a `feature.` code of judge.wording.
    form: str
    # A value as JSON, or else the end of a `detail.` code.
    detail: str = ""
    # The type of dialog that the feature is limited to.
    variant: str = ""

    @property
    def label(self) -> str:
        """The words that complete "refuses ..."."""
        form = "withheld" if self.detail.startswith(WITHHELD) else self.form
        detail = self.detail if self.form == "value" else say(f"detail.{self.detail}")
        label = say(f"feature.{form}", name=self.name, detail=detail)
        return say("feature.in-variant", label=label, variant=self.variant) if self.variant else label

    @property
    def is_cut_short(self) -> bool:
        return len(self.detail) >= _DETAIL

    @property
    def presence(self) -> "Feature":
        """The feature of having this one's parameter at all."""
        return self._replace(rank=Rank.PRESENCE, form="present", detail="")


# Features that show at one pointer. Documents share these groups, so that few are made and a repeat is soon known.
_Group = tuple[Feature, ...]
_Found = list[tuple[_Group, str]]


def forget_features() -> None:
    """Empty what is kept of earlier documents, so that a measurement starts as a new process would."""
    for each in (listed_features, _of_small, _of_large, _of_recent, _parameters, _limited_to):
        each.cache_clear()


@lru_cache(maxsize=1 << 17)
def listed_features(draft: Draft, data: bytes) -> tuple[Feature, ...]:
    """The features without their places, in which form those of a very large set of vectors fit in memory."""
    return tuple(_distinct(draft, data))


def has_features(draft: Draft, data: bytes, features: Iterable[Feature]) -> bool:
    """Whether a document has them all. Most of those that are asked about are only tried, so few are kept."""
    return all(map(_of_recent(draft, data).__contains__, features))


def features_of(draft: Draft, data: bytes) -> dict[Feature, list[str]]:
    """Each feature of a document, valid or not, with the pointers at which it shows."""
    return (_of_small if len(data) < LARGE_BYTES else _of_large)(draft, data)


def _distinct(draft: Draft, data: bytes) -> dict[Feature, None]:
    groups = {id(group): group for group, _ in _walk(draft, data)}
    return dict.fromkeys(chain.from_iterable(groups.values()))


def _placed(draft: Draft, data: bytes) -> dict[Feature, list[str]]:
    placed: dict[Feature, list[str]] = {}
    for group, pointer in _walk(draft, data):
        for feature in group:
            placed.setdefault(feature, []).append(pointer)
    return placed


_of_small, _of_large, _of_recent = lru_cache(4096)(_placed), lru_cache(2)(_placed), lru_cache(8)(_distinct)


def _walk(draft: Draft, data: bytes) -> _Found:
    try:
        document, _ = parse(data)
    except (NotJson, LimitError):
        return []
    found: _Found = []
    for steps, owner, value in roots(draft, document) if isinstance(document, dict) else ():
        at = pointers.join(steps)
        _add_object(found, draft, owner, pointers.generalise(at), at, value)
    if draft.extension:
        # Core's sections mean something else in an extension's draft.
        return [(tuple(each for each in group if each.rank is not Rank.ANYWHERE), at) for group, at in found]
    return found


def _add_object(found: _Found, draft: Draft, owner: ObjectType, pattern: str, at: str, value: dict[str, Any]) -> None:
    variant = owner.variant_of(value)
    for name, each in _parameters(draft, owner.name, pattern).items():
        member = value.get(name, ABSENT)
        if member is ABSENT or type(member) is int or (type(member) is str and len(member) <= _SHORT):
            found.append((each.of_short(variant, member), f"{at}/{name}"))
        else:
            each.add(found, variant, member, f"{at}/{name}")
    if body := owner.parameters.get("body"):
        if "body" not in value and "url" not in value and body.presence_for(variant) is not Presence.FORBIDDEN:
            empty = Feature(Rank.PRESENCE, body.section, f"{pattern}/body", owner.name, "no-content")
            found.append(((empty,), f"{at}/body"))
        if owner.name in HOLDERS and value.get("encoding") == "json" and isinstance(value.get("body"), str):
            as_text = Feature(Rank.SHAPE, body.section, f"{pattern}/body", owner.name, "json-text")
            found.append(((as_text,), f"{at}/body"))
    for name in value:
        if name not in owner.parameters:
            unknown = Feature(Rank.ANYWHERE, draft.extending_section, "", "", "anywhere", "extension")
            found.append(((unknown,), f"{at}/{name}"))


@lru_cache(maxsize=16384)
def _limited_to(variant: str, group: _Group) -> _Group:
    return tuple([Feature(*feature[:-1], variant) for feature in group if feature.pattern])


@lru_cache(maxsize=1024)
def _parameters(draft: Draft, owner: str, pattern: str) -> dict[str, "_ParameterFeatures"]:
    parameters = draft.objects[owner].parameters.items()
    return {name: _ParameterFeatures(draft, owner, parameter, f"{pattern}/{name}") for name, parameter in parameters}


class _ParameterFeatures:
    """A parameter at one place."""

    def __init__(self, draft: Draft, owner: str, parameter: Parameter, pattern: str) -> None:
        self.draft, self.parameter, self.pattern = draft, parameter, pattern
        name = f"{owner}.{parameter.name}".removeprefix("vcon.")
        self.feature = partial(Feature, section=parameter.section, pattern=pattern, name=name)
        self._absent = (self.feature(Rank.ABSENCE, form="absent"),)
        self._present = (self.feature(Rank.PRESENCE, form="present"),)
        self._values = _ValueFeatures(self, parameter.kind, 0)
        # Most vectors differ from their twin in one value, so the same few come again and again.
        self.of_short = lru_cache(maxsize=256)(self._unplaced)

    def _unplaced(self, variant: str | None, value: object) -> _Group:
        found: _Found = []
        self.add(found, variant, value, "")
        return tuple([feature for group, _ in found for feature in group])

    def add(self, found: _Found, variant: str | None, value: object, at: str) -> None:
        """Add the features of a value, or of its absence, in an object of this variant."""
        start = len(found)
        found.append((self._absent if value is ABSENT else self._present, at))
        if value is not ABSENT:
            self._values.add(found, value, at)
        if variant and self.parameter.name != "type":
            found += [(_limited_to(variant, group), where) for group, where in found[start:]]
        if value is ABSENT and self.parameter.presence_for(variant) is Presence.FORBIDDEN:
            # That a type lacks what it must not have is a feature of that type alone.
            del found[start]


class _ValueFeatures:
    """A parameter's value, or else the entries of its arrays at one depth."""

    def __init__(self, owner: _ParameterFeatures, kind: Kind, depth: int) -> None:
        self._owner, self._options = owner, by_json_type(kind)
        self._form = ("type", "entry", "inner-entry")[min(depth, 2)]
        if isinstance(array := self._options.get(list), Array):
            self._entries = _ValueFeatures(owner, array.item, depth + 1)
        # An object that can stand alone or in an array has the same features either way.
        self._inner_pattern = owner.pattern + "/*" * (dict not in by_json_type(owner.parameter.kind))
        self._of_shape, self._of_value = cache(self._shape_features), lru_cache(maxsize=256)(self._value_features)

    def add(self, found: _Found, value: Any, at: str) -> None:
        option, draft = self._options.get(type(value)), self._owner.draft
        is_no_uuid = self._owner.parameter.name == "uuid" and isinstance(value, str) and not is_uuid(value)
        found.append((self._of_shape(_JSON_TYPES.get(type(value), "null"), is_no_uuid, *_traits(option, value)), at))
        if isinstance(option, Nested):
            _add_object(found, draft, draft.objects[option.name], self._inner_pattern, at, value)
        elif isinstance(option, Array):
            for index, element in enumerate(value):
                self._entries.add(found, element, f"{at}/{index}")
        elif isinstance(option, Choice) and value in option.values:
            found.append((self._of_value(Rank.LISTED_VALUE, quote(value), False), at))
        else:
            found.append((self._of_value(Rank.EXACT_VALUE, quote(value, _DETAIL), isinstance(option, Choice)), at))

    def _shape_features(self, shape: str, is_no_uuid: bool, *traits: str) -> _Group:
        feature = partial(self._owner.feature, Rank.SHAPE)
        # A trait that can be anywhere is placed where the draft defines its types, as it does dates.
        anywhere = partial(Feature, Rank.ANYWHERE, self._owner.draft.core.rules["date.syntax"].section, "", "")
        pairs = ((feature(form="trait", detail=trait), anywhere("anywhere", trait)) for trait in traits)
        return feature(form=self._form, detail=shape), *chain(*pairs), *[feature(form="no-uuid")] * is_no_uuid

    def _value_features(self, rank: Rank, detail: str, is_unlisted: bool) -> _Group:
        own = self._owner.feature(rank, form="value", detail=detail)
        return (self._owner.feature(Rank.UNLISTED, form="unlisted"), own) if is_unlisted else (own,)


def _traits(kind: Kind | None, value: Any) -> list[str]:
    """The traits of a value that are known to trip code up, wherever they occur."""
    if isinstance(kind, Text) and kind.syntax == "date":
        checks = {"fraction": "." in value, "numeric-offset": not value.endswith("Z")}
        checks["offset-z"] = value.endswith("Z")
    elif isinstance(kind, (Text, Choice)) and kind.syntax == "mediatype":
        checks = {"mediatype-parameters": ";" in value}
    elif isinstance(value, str):
        checks = {
            "empty-string": not value,
            "non-ascii": not value.isascii(),
            "astral": not value.isascii() and bool(_ASTRAL.search(value)),
            "edge-space": value != value.strip(),
            "control": not value.isprintable() and bool(_CONTROL.search(value)),
        }
    elif isinstance(value, list):
        can_nest = isinstance(kind, Array) and list in by_json_type(kind.item)
        checks = {"empty-array": not value, "several": len(value) > 1}
        checks["flat"] = can_nest and bool(value) and list not in map(type, value)
    elif isinstance(value, dict):
        checks = {"empty-object": not value}
    elif isinstance(value, (int, float)) and not isinstance(value, bool):
        checks = {
            "index-zero" if isinstance(kind, Index) else "zero": value == 0,
            "float": isinstance(value, float),
            "large": abs(value) >= 2**31,
        }
    else:
        checks = {}
    traits = list(compress(checks, checks.values()))
    if isinstance(kind, Anything) and isinstance(value, dict | list):
        found = dict.fromkeys(
            trait for member in _unlike_members(value, {}).values() for trait in _traits(None, member)
        )
        traits += (trait for trait in found if trait != "several")
    return traits


def _unlike_members(container: dict[str, Any] | list[Any], found: dict[object, Any]) -> dict[object, Any]:
    """The values at any depth, without most of those that have the same traits as an earlier one."""
    for member in container.values() if isinstance(container, dict) else container:
        if (kind := type(member)) is str:
            is_plain = member.isascii() and member.isprintable() and member
            found.setdefault(member == member.strip() if is_plain else member, member)
        elif kind is dict or kind is list:
            if member:
                _unlike_members(member, found)
            else:
                found.setdefault(kind, member)
        elif kind is int or kind is float:
            found.setdefault((kind, member == 0, abs(member) >= 2**31), member)
    return found
