"""Values of an extension's data that its schemas allow, and putting them in a vCon."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from conformance.drafts.draft import Draft
from conformance.drafts.extension import DataSchema, Site
from conformance.drafts.model import JsonObject
from conformance.util import pointers
from conformance.util.errors import SetupError
from conformance.validator.document import Validator
from conformance.vectors.drawing import drawn
from conformance.vectors.from_schemas.narrowing import narrowings
from conformance.vectors.keeping import ADDING
from conformance.vectors.manifest import Vector

_MOST_SAMPLES = 8
# How many values are drawn from each narrowing: a few, and many for a site that those give no valid element for.
_DRAWS = (4, 60)
_ATTACHING = "append.attachment.second"


@dataclass(frozen=True, eq=False)
class CoreVectors:
    """The golden vectors of the revision that an extension is on, which give the vCon around its data."""

    vectors: Mapping[str, Vector]
    data: Mapping[str, bytes]

    def document(self, name: str) -> JsonObject:
        document: JsonObject = json.loads(self.data[name])
        return document

    def plain(self) -> JsonObject:
        """A vCon with an element in each array, so that the index 0 is always good."""
        document = self.document(ADDING) | {"attachments": self.document(_ATTACHING)["attachments"]}
        if "sessions" in document:
            document["events"] = [{"type": "join", "time": document["dialog"][0]["start"], "sessions": 0, "party": 0}]
        return document


def declaring(draft: Draft, document: JsonObject) -> JsonObject:
    assert draft.extension
    return document | {"extensions": [draft.extension.token]}


def with_data(document: JsonObject, site: Site, element: JsonObject) -> tuple[JsonObject, str]:
    """A copy with the element, and its pointer. A marked one is added, and any other takes the place of the first."""
    if not site.array:
        return element | document, ""
    elements = document.get(site.array, [])
    if site.marker and site.array == "dialog" and "sessions" in document:
        first, *others = document["sessions"]
        document = document | {"sessions": [first | {"dialog": [*first["dialog"], len(elements)]}, *others]}
    if site.marker:
        return document | {site.array: [*elements, element]}, f"/{site.array}/{len(elements)}"
    return document | {site.array: [element, *elements[1:]]}, f"/{site.array}/0"


def findings_in(draft: Draft, document: JsonObject) -> list[tuple[str, str, str]]:
    report = Validator(draft, advises=False).validate(json.dumps(document).encode())
    return [(each.rule, each.severity, each.pointer) for each in report.findings]


_SAMPLES: dict[Draft, dict[Site, list[JsonObject]]] = {}


def samples_of(draft: Draft, core: CoreVectors) -> dict[Site, list[JsonObject]]:
    """For each site the plainest clearly valid element, and then those that show the most besides."""
    if draft not in _SAMPLES:
        assert draft.extension and draft.extension.schemas
        # The second marker of an attachment is a name that core no longer has, so that it is never clearly valid.
        schemas = {site: each for site, each in draft.extension.schemas.items() if not site.when}
        plain = declaring(draft, core.plain())
        valid: dict[Site, list[JsonObject]] = {}
        reasons: dict[Site, str] = {}
        for count in _DRAWS:
            for site, parts in _values({site: each for site, each in schemas.items() if site not in valid}, count):
                for element in _elements(draft, site, schemas[site], parts, plain):
                    if findings := findings_in(draft, with_data(plain, site, element)[0]):
                        reasons[site] = "a vCon with such data gets the finding {} at {}".format(*findings[0][::2])
                    else:
                        valid.setdefault(site, []).append(element)
        for site in (each for each in schemas if each not in valid):
            reason = reasons.get(site, "hypothesis-jsonschema finds no value that its schema allows")
            way = 'mend the schema, or give it a valid value under "examples"'
            raise SetupError(f"{draft.name}: no vector can be made for {site.body or site.object}: {reason}; {way}")
        _SAMPLES[draft] = {site: _most_telling(site, valid[site]) for site in schemas}
    return _SAMPLES[draft]


def _values(
    schemas: Mapping[Site, Mapping[str, DataSchema]], count: int
) -> Iterator[tuple[Site, dict[str, list[Any]]]]:
    """For each site and each of its schemas, the author's examples and the values that are drawn."""
    asked = [
        (each, narrowing) for own in schemas.values() for each in own.values() for narrowing in narrowings(each.schema)
    ]
    values = {each: list(each.schema.get("examples", ())) for own in schemas.values() for each in own.values()}
    for (schema, _), found in zip(asked, drawn([each for _, each in asked], count) if asked else (), strict=True):
        values[schema] += found
    return ((site, {part: values[each] for part, each in own.items()}) for site, own in schemas.items())


def _most_telling(site: Site, elements: list[JsonObject]) -> list[JsonObject]:
    elements.sort(key=lambda each: len(json.dumps(each)))
    chosen, shown = elements[:1], [set(_features(_opened(site, each), "")) for each in elements]
    seen = set(shown[0])
    while len(chosen) < _MOST_SAMPLES and (gain := max(len(each - seen) for each in shown)):
        best = next(index for index, each in enumerate(shown) if len(each - seen) == gain)
        chosen.append(elements[best])
        seen |= shown[best]
    return chosen


def _elements(
    draft: Draft, site: Site, schemas: Mapping[str, DataSchema], parts: dict[str, list[Any]], plain: JsonObject
) -> Iterator[JsonObject]:
    """The values that their schemas allow, each in an element of core's."""
    sizes = {name: len(value) for name, value in plain.items() if type(value) is list}
    of_core = plain[site.array][0] if site.array else plain
    of_core = of_core | ({"mediatype": "application/json", "encoding": "json"} if site.body else {})
    markers = [{site.marker[0]: value} for value in site.marker[1]] if site.marker else [{}]

    def objected(part: str, value: object) -> set[str]:
        found = schemas[part].objections(value, sizes) if part in schemas else ()
        return {name for _, pointer, _ in found for name in pointers.split(pointer)[:1] or [""]}

    def around(own: JsonObject) -> JsonObject:
        """Core's own values stay, unless the schema objects to them."""
        element = own | of_core | markers[0]
        refused = objected("parameters", element)
        return element | {name: own[name] for name in own if name in refused}

    elements = [around(each) for each in parts.get("parameters", [{}]) if type(each) is dict]
    # If none is allowed they all stay, so that the validator says why.
    elements = [each for each in elements if not objected("parameters", each) - {"body"}] or elements
    bodies = parts.get("body", [None])
    bodies = [each for each in bodies if not objected("body", each)] or bodies
    count = max(len(elements), len(bodies), len(markers))
    for _, element, body, marker in zip(range(count), cycle(elements), cycle(bodies), cycle(markers)):
        content = {"body": json.dumps(body) if site.in_string else body} if site.body else {}
        if site.holds(draft.objects[site.object], whole := element | marker | content):
            yield whole


def _opened(site: Site, element: JsonObject) -> JsonObject:
    return element | {"body": json.loads(element["body"])} if site.body and site.in_string else element


def _features(value: Any, place: str) -> Iterator[tuple[str, object]]:
    """Each place in a value with the type of what is there. Each `type` is a feature of its own."""
    yield place, value if place.endswith("/type") and type(value) is str and value.isascii() else type(value)
    if type(value) in (dict, list):
        for step, inner in value.items() if type(value) is dict else (("*", each) for each in value):
            yield from _features(inner, f"{place}/{step}")
