"""An extension's schema as several plain ones, from which hypothesis-jsonschema makes values quickly.

Each can allow less than the author's does, and in places more, so every value is checked against the author's.
"""

import json
from collections.abc import Iterator
from typing import Any

from conformance.drafts.model import JsonObject
from conformance.extensions.schemas.keywords import OF_ANY_MEMBER, Path, rebuilt, subschemas

_DATES = ("2025-03-04T10:00:00Z", "2025-03-04T05:00:00.25-05:00")
_HASH = "sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg_SpIdNs6c5H0NE8XYXysP-DGNKHfuwvY7kxvUdBeoGlODJ6-SfaPg"
_URLS = ("https://media.invalid/17",)
# No address names a real host, and no date is one that a calendar library may not have.
_OF_FORMATS = {
    **dict.fromkeys(("date-time", "iso8601"), _DATES),
    **dict.fromkeys(("uri", "uri-reference", "iri", "iri-reference", "https-url"), _URLS),
    **dict.fromkeys(("hostname", "idn-hostname"), ("media.invalid",)),
    **dict.fromkeys(("email", "idn-email"), ("caller@mail.invalid",)),
    "duration": ("P30D",),
    "vcon-hash": (_HASH,),
    "vcon-mediatype": ("application/json", "text/plain"),
}
# The library knows the dialects up to draft-07.
_FORMER_NAMES = {"dependentRequired": "dependencies", "dependentSchemas": "dependencies", "prefixItems": "items"}
_LEFT_OUT = ("unevaluatedProperties", "unevaluatedItems", "minContains", "maxContains", "examples", "default")
# A schema without a type is taken to be about the type that its keywords are for. One that says nothing gets these.
_IMPLIED_TYPES = {
    **dict.fromkeys(("pattern", "format", "minLength", "maxLength"), "string"),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"), "number"),
    **dict.fromkeys(("items", "minItems", "contains"), "array"),
    **dict.fromkeys((*OF_ANY_MEMBER, "minProperties"), "object"),
}
_ANY_VALUES = ["text", 17, {"lines": [2, 0, 1], "total": 9.75, "paid": False, "coupon": None}]
_MOST_ENTRIES, _MOST_BRANCHES = 3, 8


def narrowings(root: JsonObject) -> list[JsonObject]:
    """One with what is required, and then with every member: under no condition, and under each in turn."""
    dialect = root["$schema"] if "draft-04" in root["$schema"] else "http://json-schema.org/draft-07/schema"
    made = (_narrowed(root, None, False), *(_narrowed(root, each, True) for each in (None, *range(_MOST_BRANCHES))))
    distinct = {json.dumps(each): each for each in made if each is not False}
    return [each | {"$schema": f"{dialect}#"} for each in distinct.values()]


def _narrowed(schema: Any, branch: int | None, is_full: bool) -> Any:
    """An object gets no member that the schema does not name. `branch` counts the conditions on one value."""
    if type(schema) is not dict:
        return schema
    parts = list(_parts(schema))
    for number, part in enumerate([each for each in parts if type(each) is dict and "if" in each]):
        taken = (part["if"], part.get("then", {})) if number == branch else (part.get("else", {}),)
        parts += (each for inner in taken for each in _parts(inner))
    # A `$ref` is where the schema leads back to itself, which the library cannot follow.
    if any(part is False or "$ref" in part or part.get("not") in ({}, True) for part in parts):
        return False

    def inner(steps: Path, each: Any) -> Any:
        return each if steps[0] == "not" else _narrowed(each, branch, is_full)

    result = rebuilt(_merged(parts), inner)
    if "prefixItems" in result:
        result["additionalItems"] = result.pop("items", True)
    result = {_FORMER_NAMES.get(key, key): value for key, value in result.items() if key not in _LEFT_OUT}
    if result.get("format") in _OF_FORMATS and not result.keys() & {"enum", "const"}:
        result["enum"] = list(_OF_FORMATS[result.pop("format")])
    if not result.keys() & {"type", "enum", "const", "anyOf", "oneOf", "properties", "required"}:
        implied = next((name for keyword, name in _IMPLIED_TYPES.items() if keyword in result), None)
        result |= {"type": implied} if implied else {"enum": _ANY_VALUES}
    if result.get("type") == "array":
        result.setdefault("items", {"enum": _ANY_VALUES})
    if result.get("type") == "object" and not result.keys() & {"properties", "required", "anyOf", "oneOf"}:
        result.setdefault("additionalProperties", {"enum": _ANY_VALUES})
        result.setdefault("maxProperties", max(_MOST_ENTRIES, result.get("minProperties", 0)))
    if type(result.get("items")) is dict:
        result["minItems"] = max(result.get("minItems", 0), int(is_full and result.get("maxItems") != 0))
        result.setdefault("maxItems", max(1 if is_full else _MOST_ENTRIES, result["minItems"]))
    members = {name: each for name, each in result.get("properties", {}).items() if each is not False}
    if members or result.get("required"):
        result["required"] = list(dict.fromkeys((*result.get("required", ()), *(members if is_full else ()))))
        result.setdefault("type", "object")
        if not any(result.get(keyword) for keyword in (*OF_ANY_MEMBER, "anyOf", "oneOf")):
            result |= {
                "properties": {name: {"enum": _ANY_VALUES} for name in result["required"]} | members,
                "additionalProperties": False,
            }
    return result


def _parts(schema: Any) -> Iterator[Any]:
    """The schema and all that always apply with it."""
    if schema is not True:
        yield schema
        for _, inner in subschemas(schema, ("allOf",)):
            yield from _parts(inner)


def _merged(parts: list[JsonObject]) -> JsonObject:
    """The keywords of all parts. Of two that differ, the first stays, but for bounds and lists."""
    merged: JsonObject = {}
    members: dict[str, list[Any]] = {}
    for keyword, value in (item for part in parts for item in part.items()):
        if keyword == "properties":
            for name, each in value.items():
                members.setdefault(name, []).append(each)
        elif keyword == "required":
            merged[keyword] = [*merged.get(keyword, ()), *value]
        elif keyword == "enum" and keyword in merged:
            merged[keyword] = [each for each in merged[keyword] if each in value] or value
        elif keyword.startswith(("min", "max")) and keyword in merged:
            merged[keyword] = (max if keyword.startswith("min") else min)(merged[keyword], value)
        elif keyword not in ("allOf", "if", "then", "else") and not keyword.startswith("x-"):
            merged.setdefault(keyword, value)
    return merged | ({"properties": {name: {"allOf": each} for name, each in members.items()}} if members else {})
