"""The keywords of JSON Schema that hold other schemas, and the words and formats that the suite adds."""

from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

from conformance.drafts.model import JsonObject
from conformance.drafts.syntaxes import SYNTAXES
from conformance.util import pointers
from conformance.util.dates import is_iso8601

Path = tuple[str, ...]

SECTION, SEVERITY, INDEX = "x-section", "x-severity", "x-index"
# Where a `$ref` was written out, this has the name of what it pointed at.
NAME = "x-name"
FORMATS: dict[str, Callable[[str], bool]] = {
    "iso8601": is_iso8601,
    "vcon-hash": SYNTAXES["hash"].accepts,
    "vcon-mediatype": SYNTAXES["mediatype"].accepts,
    "https-url": SYNTAXES["url"].accepts,
}
# These describe the same value as the schema around them, or its entries, or its members whatever their names.
IN_PLACE = ("allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas", "dependencies")
OF_ENTRIES = ("items", "prefixItems", "additionalItems", "unevaluatedItems")
OF_ANY_MEMBER = ("additionalProperties", "patternProperties", "unevaluatedProperties")
# These only ask a question, so that nothing in them is a demand on the value.
TESTS = ("if", "not", "contains", "propertyNames")
_BY_NAME = ("properties", "patternProperties", "dependentSchemas", "dependencies")


def subschemas(schema: Any, keywords: tuple[str, ...] = ()) -> Iterator[tuple[Path, Any]]:
    """Each schema directly within this one, under any keyword or under those given, with the steps to it."""
    for keyword in keywords or ("properties", *IN_PLACE, *OF_ENTRIES, *OF_ANY_MEMBER, *TESTS):
        held = schema.get(keyword) if type(schema) is dict else None
        if type(held) is list:
            yield from (((keyword, str(index)), each) for index, each in enumerate(held))
        elif type(held) is dict and keyword in _BY_NAME:
            yield from (((keyword, name), each) for name, each in held.items() if type(each) is not list)
        elif held is not None:
            yield (keyword,), held


def rebuilt(schema: JsonObject, change: Callable[[Path, Any], Any]) -> JsonObject:
    """A copy in which each schema directly within is replaced by what `change` makes of it."""
    copy = {keyword: held.copy() if type(held) in (dict, list) else held for keyword, held in schema.items()}
    for steps, inner in subschemas(schema):
        holder: Any = copy if len(steps) == 1 else copy[steps[0]]
        holder[int(steps[-1]) if type(holder) is list else steps[-1]] = change(steps, inner)
    return copy


def in_place(schema: Any, root: JsonObject) -> Iterator[JsonObject]:
    """This schema and all that can apply to the same value, whether always or in some case."""
    if type(schema) is dict:
        yield schema
        if "$ref" in schema:
            yield from in_place(pointers.resolve(root, unquote(schema["$ref"][1:])), root)
        for _, inner in subschemas(schema, IN_PLACE):
            yield from in_place(inner, root)
