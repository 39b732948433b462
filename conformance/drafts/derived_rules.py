"""The rules that follow from the format description alone: presence, type, value list and index."""

import math
from collections.abc import Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from conformance.drafts.model import (
    MAX_INTEGER,
    Anything,
    Array,
    Boolean,
    Choice,
    Circumstance,
    Either,
    Excuse,
    Index,
    Kind,
    Map,
    Nested,
    Null,
    Number,
    ObjectType,
    Parameter,
    Presence,
    Rule,
    Severity,
    Text,
    by_json_type,
    leaves,
)
from conformance.drafts.revision import Traits

_PRESENCE: dict[Presence, tuple[Severity, str]] = {
    Presence.REQUIRED: ("error", "must be present"),
    Presence.RECOMMENDED: ("warning", "should be present"),
    Presence.MEANINGLESS: ("note", "has no meaning"),
    Presence.DISCOURAGED: ("warning", "should not be present"),
    Presence.FORBIDDEN: ("error", "must not be present"),
}
_EXCUSABLE = ("enum", "range", "target")


def listing(words: Iterable[str], conjunction: str = "or") -> str:
    *head, last = words
    return f"{', '.join(head)} {conjunction} {last}" if head else last


def describe(kind: Kind) -> str:
    match kind:
        case Number((least, most)) if least == -most == -MAX_INTEGER:
            return "a whole number"
        case Number((least, most)):
            return f"a whole number from {least}" + (f" to {most}" if most < MAX_INTEGER else "")
        case Number(None, (least, most)):
            return "a number" if least == -most == -math.inf else f"a number from {least:g} to {most:g}"
        case Boolean():
            return "true or false"
        case Map(item):
            return "an object" if isinstance(item, Anything) else f"an object (each member {describe(item)})"
        case Number():
            return "a number that is not negative"
        case Index(array):
            return f"an index into {array}"
        case Nested():
            return "an object"
        case Null():
            return "null"
        case Anything():
            return "any JSON value"
        case Array(item):
            return f"an array (each entry {describe(item)})"
        case Either(options):
            return listing(map(describe, options))
    return "a string"


def all_rules(objects: Iterable[ObjectType], written: Iterable[Rule], traits: Traits) -> dict[str, Rule]:
    """The derived and the written rules by id. A written rule replaces a derived one, and keeps its excuses."""
    rules = {rule.id: rule for rule in derive_rules(objects, traits)}
    for rule in written:
        derived = rules.get(rule.id, rule).excuses
        is_same = derived in ((), rule.excuses)
        rules[rule.id] = rule if is_same else replace(rule, excuses=tuple(dict.fromkeys(derived + rule.excuses)))
    return rules


def derive_rules(objects: Iterable[ObjectType], traits: Traits) -> Iterator[Rule]:
    for owner in objects:
        for parameter in owner.parameters.values():
            name = f"{owner.name}.{parameter.name}"
            for check, severity, demand in (*_presence_demands(owner, parameter), *_value_demands(parameter.kind)):
                excuses = tuple(_excuses(check, parameter.kind, traits)) if check in _EXCUSABLE else ()
                yield Rule(f"{name}.{check}", parameter.section, severity, f"`{name}` {demand}.", excuses=excuses)


def _excuses(check: str, kind: Kind, traits: Traits) -> Iterator[Excuse]:
    if check == "enum":
        lists = (leaf for leaf in leaves(kind) if isinstance(leaf, Choice) and leaf.extensible)
        yield from (Excuse(Circumstance.UNKNOWN_EXTENSION, each.if_extended) for each in lists)
    elif not traits.amending_copies:
        yield Excuse(Circumstance.AMENDED)
    if check == "range" and not traits.strict_indices:
        yield Excuse(Circumstance.REDACTED)


def _presence_demands(owner: ObjectType, parameter: Parameter) -> Iterator[tuple[str, Severity, str]]:
    if isinstance(parameter.presence, Presence):
        if parameter.presence in _PRESENCE:
            yield parameter.presence.value, *_PRESENCE[parameter.presence]
        return
    for presence, (severity, demand) in _PRESENCE.items():
        if variants := [variant for variant in owner.variants if parameter.presence.get(variant) is presence]:
            yield presence.value, severity, f"{demand} when the type is {listing(variants)}"


@cache
def _value_demands(kind: Kind) -> tuple[tuple[str, Severity, str], ...]:
    """Most parameters share a few kinds, so the demands of each are worded once."""
    return tuple(_demands_of(kind))


def _demands_of(kind: Kind) -> Iterator[tuple[str, Severity, str]]:
    if not any(isinstance(option, Anything) for option in by_json_type(kind).values()):
        yield "type", "error", f"must be {describe(kind)}"
    for leaf in dict.fromkeys(leaves(kind)):
        if isinstance(leaf, Choice):
            values = listing(f'"{value}"' for value in leaf.values)
            yield ("enum", "error", f"must be {values}") if leaf.closed else ("enum", "warning", f"should be {values}")
        elif isinstance(leaf, Text):
            if leaf.pattern:
                yield "syntax", "error", f"must be {leaf.pattern.means}"
            if leaf.preferred:
                yield "form", "warning", f"should be {leaf.preferred.means}"
        elif isinstance(leaf, Index):
            yield "range", "error", f"must point at an existing element of {leaf.array}"
            if leaf.types:
                yield "target", "error", f"must point at an element of type {listing(leaf.types)}"
