"""The features of a document, one of which may be why an implementation refuses it."""

from collections.abc import Iterator
from enum import IntEnum
from functools import cache, lru_cache
from typing import Any, NamedTuple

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
from conformance.util import pointers
from conformance.util.errors import LimitError
from conformance.util.parsing import NotJson, parse
from conformance.util.text import quote

_NOTATION = "2.2"
_JSON_TYPES = {
    str: "a string",
    int: "a number",
    float: "a number",
    bool: "a boolean",
    list: "an array",
    dict: "an object",
}


class Rank(IntEnum):
    """Of two features that explain the same refusals, the one of lower rank is the likelier cause."""

    LISTED_VALUE = 0
    PRESENCE = 1
    ABSENCE = 2
    SHAPE = 3
    ANYWHERE = 4
    EXACT_VALUE = 5


class Feature(NamedTuple):
    rank: Rank
    section: str
    # With `*` for each index. Empty for a feature that can be anywhere.
    pattern: str
    # Completes "refuses ...".
    label: str
    # The type of dialog that the feature is limited to.
    variant: str = ""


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
    for site in _sites(draft, owner.name, pattern):
        parameter = site.parameter
        name, place = parameter.name, f"{at}/{parameter.name}"
        if name in value:
            found = [(site.feature(Rank.PRESENCE, "{}"), place), *site.value(parameter.kind, place, value[name], 0)]
        else:
            found = [(site.absence, place)]
        # That a type lacks what it must not have is a feature of that type alone.
        if name in value or parameter.presence_for(variant) is not Presence.FORBIDDEN:
            yield from found
        if variant and name != "type":
            yield from [(_limited_to(variant, feature), where) for feature, where in found if feature.pattern]
    for name in value.keys() - owner.parameters.keys():
        yield Feature(Rank.ANYWHERE, draft.extending_section, "", "a parameter of an extension"), f"{at}/{name}"


@lru_cache(maxsize=16384)
def _limited_to(variant: str, feature: Feature) -> Feature:
    return feature._replace(variant=variant)


@lru_cache(maxsize=1024)
def _sites(draft: Draft, owner: str, pattern: str) -> list["_Site"]:
    parameters = draft.objects[owner].parameters
    return [_Site(draft, owner, parameter, f"{pattern}/{name}") for name, parameter in parameters.items()]


class _Site:
    """A parameter at one place. Documents share its features, which saves making and keeping them again."""

    def __init__(self, draft: Draft, owner: str, parameter: Parameter, pattern: str) -> None:
        self.draft, self.parameter, self.pattern = draft, parameter, pattern
        self._name = f"{owner}.{parameter.name}".removeprefix("vcon.")
        self.feature = cache(self._new_feature)
        self.absence = self._new_feature(Rank.ABSENCE, "a missing {}")

    def _new_feature(self, rank: Rank, template: str, detail: str = "") -> Feature:
        return Feature(rank, self.parameter.section, self.pattern, template.format(self._name) + detail)

    def value(self, kind: Kind, at: str, value: Any, depth: int) -> Iterator[tuple[Feature, str]]:
        option = by_json_type(kind).get(type(value))
        shape = _JSON_TYPES.get(type(value), "null")
        yield (
            self.feature(Rank.SHAPE, "{} that holds " if depth else "{} as ", shape + " in an array" * (depth > 1)),
            at,
        )
        for trait in _traits(option, value):
            yield self.feature(Rank.SHAPE, "{} with ", trait), at
            yield Feature(Rank.ANYWHERE, _NOTATION, "", trait), at
        if self.parameter.name == "uuid" and isinstance(value, str) and not is_uuid(value):
            yield self.feature(Rank.SHAPE, "{} that is no UUID"), at
        if isinstance(option, Nested):
            pattern = self.pattern + "/*" * (depth > 0)
            yield from _object_features(self.draft, self.draft.objects[option.name], pattern, at, value)
        elif isinstance(option, Array):
            for index, element in enumerate(value):
                yield from self.value(option.item, f"{at}/{index}", element, depth + 1)
        elif isinstance(option, Choice) and value in option.values:
            yield self.feature(Rank.LISTED_VALUE, "{} ", quote(value)), at
        else:
            yield self._new_feature(Rank.EXACT_VALUE, "{} ", quote(value, 100)), at


def _traits(kind: Kind | None, value: Any) -> Iterator[str]:
    """What is known to trip code up, wherever it occurs."""
    if isinstance(kind, Text) and kind.syntax == "date":
        checks = {"a fraction of a second": "." in value, "a numeric offset": not value.endswith("Z")}
        checks["the offset Z"] = value.endswith("Z")
    elif isinstance(kind, Text | Choice) and kind.syntax == "mediatype":
        checks = {"media type parameters": ";" in value}
    elif isinstance(value, str):
        checks = {
            "an empty string": not value,
            "text outside ASCII": not value.isascii(),
            "an astral character": max(value, default="") > "\uffff",
            "white space at an edge": value != value.strip(),
            "a control character": min(value, default=" ") < " ",
        }
    elif isinstance(value, list):
        checks = {"an empty array": not value, "several elements": len(value) > 1}
    elif isinstance(value, dict):
        checks = {"an empty object": not value}
    elif isinstance(value, int | float) and not isinstance(value, bool):
        checks = {
            "the index 0" if isinstance(kind, Index) else "zero": value == 0,
            "a floating-point number": isinstance(value, float),
            "a number beyond 32 bits": abs(value) >= 2**31,
        }
    else:
        checks = {}
    yield from (trait for trait, holds in checks.items() if holds)
    if isinstance(kind, Anything) and isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from (trait for trait in _traits(kind, member) if trait != "several elements")
