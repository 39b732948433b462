"""The changes to an extension's data that its schema objects to in exactly one place."""

import json
from collections.abc import Iterator
from typing import Any

from conformance.documents.bodies import json_body
from conformance.documents.opaque import ABSENT
from conformance.documents.walking import put
from conformance.drafts.draft import Draft
from conformance.drafts.extension import DataSchema
from conformance.drafts.model import JsonObject
from conformance.extensions.locating import find_data
from conformance.extensions.schemas.keywords import subschemas
from conformance.util import pointers
from conformance.util.pointers import Steps

_WORDS, _FAR = "Not what it should be!", 10**9


def schema_faults(draft: Draft, document: JsonObject) -> Iterator[tuple[str, str, JsonObject]]:
    """For each rule that one change can break: that rule, the pointer of the fault, and the changed document."""
    assert draft.extension and draft.extension.schemas
    sizes = {name: len(value) for name, value in document.items() if type(value) is list}
    broken = set()
    for site, at, element in find_data(document, draft).get(draft, ()):
        steps = pointers.steps_of(at)
        for part, schema in draft.extension.schemas[site].items():
            whole, below = (json_body(element), ("body",)) if part == "body" else (element, ())
            for changed in _changes(whole, schema):
                objections = list(schema.objections(changed, sizes))
                if (
                    len(objections) != 1
                    or (rule := objections[0][0]) in broken
                    or draft.rules[rule].severity != "error"
                ):
                    continue
                if not below and not site.holds(draft.objects[site.object], changed):
                    continue
                broken.add(rule)
                written = json.dumps(changed) if below and site.in_string else changed
                yield rule, at + pointers.join(below) + objections[0][1], put(document, steps + below, written)


def _changes(whole: Any, schema: DataSchema) -> Iterator[Any]:
    names, limits = _names_in(schema.schema), _limits_in(schema.schema)
    for steps, value in _values(whole, ()):
        if steps and type(steps[-1]) is str:
            yield put(whole, steps, ABSENT)
        yield from (put(whole, steps, other) for other in _others(value, limits) if steps)
        if type(value) is dict:
            yield from (put(whole, (*steps, name), _WORDS) for name in (*names, "example_unknown") if name not in value)


def _values(value: Any, steps: Steps) -> Iterator[tuple[Steps, Any]]:
    yield steps, value
    if type(value) in (dict, list):
        for step, inner in value.items() if type(value) is dict else enumerate(value):
            yield from _values(inner, (*steps, step))


def _others(value: Any, limits: list[int]) -> Iterator[Any]:
    """Values of another type, and then of the same one. Those just past a limit of the schema come first."""
    yield from (17, True) if type(value) is str else (_WORDS,)
    if type(value) is str:
        yield from (_WORDS, "", *("a" * (limit + 1) for limit in limits if 0 <= limit < 10_000))
    elif type(value) in (int, float):
        yield from (*(limit + step for limit in limits for step in (1, -1, 0)), value + 1, -_FAR, _FAR)
    elif type(value) is list:
        yield from ([], value + value[:1], *(value[:1] * (limit + 1) for limit in limits if 0 <= limit < 1_000))


def _names_in(schema: Any) -> list[str]:
    """The members that some part of the schema forbids."""
    own = (
        steps[1]
        for steps, inner in subschemas(schema, ("properties",))
        if inner is False or (inner is not True and "not" in inner)
    )
    return list(dict.fromkeys((*own, *(name for _, inner in subschemas(schema) for name in _names_in(inner)))))


def _limits_in(schema: Any) -> list[int]:
    stated = schema.items() if type(schema) is dict else ()
    own = (int(value) for key, value in stated if key.endswith(("imum", "maxLength", "maxItems")) and abs(value) < _FAR)
    return list(dict.fromkeys((*own, *(limit for _, inner in subschemas(schema) for limit in _limits_in(inner)))))
