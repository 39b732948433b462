"""Kinds of value and helpers that several of the built-in extensions use."""

import math
from typing import Any

from conformance.drafts.model import MAX_INTEGER, Kind, Presence
from conformance.drafts.syntaxes import SYNTAXES
from conformance.extensions import REQUIRED, Anything, JsonObject, Map, Number, ObjectType, Parameter, Pattern, Text
from conformance.util.dates import is_iso8601

DRAFTS_AT = "https://datatracker.ietf.org/doc/html/"


def is_rfc3339(text: str) -> bool:
    date = SYNTAXES["date"]
    problem = None if date.is_usual(text) else date.diagnose(text)
    return problem is None or problem[0] != "date.syntax"


def _is_timestamp(text: str) -> bool:
    return bool(SYNTAXES["date"].is_usual(text)) or is_iso8601(text)


TIMESTAMP = Text(
    pattern=Pattern(_is_timestamp, "an ISO 8601 timestamp"),
    preferred=Pattern(is_rfc3339, 'an RFC 3339 timestamp with its offset, like "2025-03-04T10:30:00Z"'),
)
NUMBER = Number(span=(-math.inf, math.inf))
INTEGER = Number((-MAX_INTEGER, MAX_INTEGER))
UNSIGNED = Number((0, MAX_INTEGER))
OBJECT = Map(Anything())
NUMBER_TYPES = frozenset((int, float))


def object_type(
    name: str, section: str, needed: dict[str, Kind], presence: Presence = REQUIRED, /, **optional: Kind
) -> ObjectType:
    """An object whose members are all in its own section. Those in `needed` have `presence`."""
    parameters = {member: Parameter(member, section, kind, presence) for member, kind in needed.items()}
    parameters |= {member: Parameter(member, section, kind) for member, kind in optional.items()}
    return ObjectType(name, section, parameters)


def replace_present(value: JsonObject, **members: object) -> None:
    """Replaces those of the members that the object has, and adds none."""
    value.update({name: member for name, member in members.items() if name in value})


def objects_in(value: object) -> dict[int, JsonObject]:
    """The objects of an array by position. Anything else there has a finding of its own."""
    return {index: each for index, each in enumerate(value) if type(each) is dict} if type(value) is list else {}


def entries(value: Any) -> list[Any]:
    """One value or an array of them, as a list."""
    return value if type(value) is list else [value]


def canonical(value: Any) -> bytes | None:
    """A value in the form of RFC 8785, or None if it has no such form."""
    import rfc8785

    try:
        return rfc8785.dumps(value)
    except ValueError:
        return None
