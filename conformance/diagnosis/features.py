"""The features of a document, one of which may be why an implementation refuses it."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache
from itertools import repeat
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
    def presence(self) -> "Feature":
        """The feature of having this one's parameter at all."""
        return self._replace(rank=Rank.PRESENCE, form="present", detail="")


@lru_cache(maxsize=1 << 17)
def listed_features(draft: Draft, data: bytes) -> tuple[Feature, ...]:
    """The features without their places, in which form those of a very large set of vectors fit in memory."""
    return tuple(features_of(draft, data))


@lru_cache(maxsize=4096)
def features_of(draft: Draft, data: bytes) -> dict[Feature, list[str]]:
    """Each feature of a document, valid or not, with the pointers at which it shows."""
    try:
        document, _ = parse(data)
    except (NotJson, LimitError):
        return {}
    found: dict[Feature, list[str]] = {}
    for steps, owner, value in roots(draft, document) if isinstance(document, dict) else ():
        at = pointers.join(steps)
        for feature, pointer in _object_features(draft, owner, pointers.generalise(at), at, value):
            # Core's sections mean something else in an extension's draft.
            if not draft.extension or feature.rank is not Rank.ANYWHERE:
                found.setdefault(feature, []).append(pointer)
    return found


def _object_features(
    draft: Draft, owner: ObjectType, pattern: str, at: str, value: dict[str, Any]
) -> Iterator[tuple[Feature, str]]:
    variant = owner.variant_of(value)
    for each in _parameters(draft, owner.name, pattern):
        name = each.parameter.name
        place, member = f"{at}/{name}", value.get(name, ABSENT)
        if member is ABSENT or type(member) is int or (type(member) is str and len(member) <= _SHORT):
            yield from zip(each.of_short(variant, member), repeat(place))
        else:
            yield from each.of(variant, member, place)
    body = owner.parameters.get("body")
    if body and value.keys().isdisjoint(("body", "url")) and body.presence_for(variant) is not Presence.FORBIDDEN:
        yield Feature(Rank.PRESENCE, body.section, f"{pattern}/body", owner.name, "no-content"), f"{at}/body"
    if owner.name in HOLDERS and value.get("encoding") == "json" and isinstance(value.get("body"), str) and body:
        yield Feature(Rank.SHAPE, body.section, f"{pattern}/body", owner.name, "json-text"), f"{at}/body"
    for name in value.keys() - owner.parameters.keys():
        yield Feature(Rank.ANYWHERE, draft.extending_section, "", "", "anywhere", "extension"), f"{at}/{name}"


@lru_cache(maxsize=16384)
def _limited_to(variant: str, feature: Feature) -> Feature:
    return feature._replace(variant=variant)


@lru_cache(maxsize=1024)
def _parameters(draft: Draft, owner: str, pattern: str) -> list["_ParameterFeatures"]:
    parameters = draft.objects[owner].parameters
    return [_ParameterFeatures(draft, owner, parameter, f"{pattern}/{name}") for name, parameter in parameters.items()]


class _ParameterFeatures:
    """A parameter at one place. Documents share its features, which saves making and keeping them again."""

    def __init__(self, draft: Draft, owner: str, parameter: Parameter, pattern: str) -> None:
        self.draft, self.parameter, self.pattern = draft, parameter, pattern
        self._name = f"{owner}.{parameter.name}".removeprefix("vcon.")
        # A trait that can be anywhere is placed where the draft defines its types, as it does dates.
        self._notation = draft.core.rules["date.syntax"].section
        self.feature = cache(self._new_feature)
        # Most vectors differ from their twin in one value, so the same few come again and again.
        self.of_short = lru_cache(maxsize=256)(self._unplaced)

    def _unplaced(self, variant: str | None, value: object) -> tuple[Feature, ...]:
        return tuple(feature for feature, _ in self.of(variant, value, ""))

    def of(self, variant: str | None, value: object, at: str) -> list[tuple[Feature, str]]:
        """The features of a value, or of its absence, in an object of this variant."""
        parameter = self.parameter
        if value is ABSENT:
            found = [(self.feature(Rank.ABSENCE, "absent"), at)]
        else:
            found = [(self.feature(Rank.PRESENCE, "present"), at), *self.value(parameter.kind, at, value, 0)]
        limited = []
        if variant and parameter.name != "type":
            limited = [(_limited_to(variant, feature), where) for feature, where in found if feature.pattern]
        # That a type lacks what it must not have is a feature of that type alone.
        return limited if value is ABSENT and parameter.presence_for(variant) is Presence.FORBIDDEN else found + limited

    def _new_feature(self, rank: Rank, form: str, detail: str = "") -> Feature:
        return Feature(rank, self.parameter.section, self.pattern, self._name, form, detail)

    def value(self, kind: Kind, at: str, value: Any, depth: int) -> Iterator[tuple[Feature, str]]:
        option = by_json_type(kind).get(type(value))
        shape = _JSON_TYPES.get(type(value), "null")
        yield self.feature(Rank.SHAPE, ("type", "entry", "inner-entry")[min(depth, 2)], shape), at
        for trait in _traits(option, value):
            yield self.feature(Rank.SHAPE, "trait", trait), at
            yield Feature(Rank.ANYWHERE, self._notation, "", "", "anywhere", trait), at
        if self.parameter.name == "uuid" and isinstance(value, str) and not is_uuid(value):
            yield self.feature(Rank.SHAPE, "no-uuid"), at
        if isinstance(option, Nested):
            # An object that can stand alone or in an array has the same features either way.
            pattern = self.pattern + "/*" * (dict not in by_json_type(self.parameter.kind))
            yield from _object_features(self.draft, self.draft.objects[option.name], pattern, at, value)
        elif isinstance(option, Array):
            for index, element in enumerate(value):
                yield from self.value(option.item, f"{at}/{index}", element, depth + 1)
        elif isinstance(option, Choice) and value in option.values:
            yield self.feature(Rank.LISTED_VALUE, "value", quote(value)), at
        else:
            if isinstance(option, Choice):
                yield self.feature(Rank.UNLISTED, "unlisted"), at
            yield self._new_feature(Rank.EXACT_VALUE, "value", quote(value, 100)), at


def _traits(kind: Kind | None, value: Any) -> Iterator[str]:
    """The traits of a value that are known to trip code up, wherever they occur."""
    if isinstance(kind, Text) and kind.syntax == "date":
        checks = {"fraction": "." in value, "numeric-offset": not value.endswith("Z")}
        checks["offset-z"] = value.endswith("Z")
    elif isinstance(kind, Text | Choice) and kind.syntax == "mediatype":
        checks = {"mediatype-parameters": ";" in value}
    elif isinstance(value, str):
        checks = {
            "empty-string": not value,
            "non-ascii": not value.isascii(),
            "astral": max(value, default="") > "\uffff",
            "edge-space": value != value.strip(),
            "control": min(value, default=" ") < " ",
        }
    elif isinstance(value, list):
        can_nest = isinstance(kind, Array) and list in by_json_type(kind.item)
        checks = {"empty-array": not value, "several": len(value) > 1}
        checks["flat"] = can_nest and bool(value) and list not in map(type, value)
    elif isinstance(value, dict):
        checks = {"empty-object": not value}
    elif isinstance(value, int | float) and not isinstance(value, bool):
        checks = {
            "index-zero" if isinstance(kind, Index) else "zero": value == 0,
            "float": isinstance(value, float),
            "large": abs(value) >= 2**31,
        }
    else:
        checks = {}
    yield from (trait for trait, holds in checks.items() if holds)
    if isinstance(kind, Anything) and isinstance(value, dict | list):
        found = dict.fromkeys(
            trait for member in _unlike_members(value, {}).values() for trait in _traits(None, member)
        )
        yield from (trait for trait in found if trait != "several")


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
