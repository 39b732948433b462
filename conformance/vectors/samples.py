"""Plain values of each kind, right and wrong, for vectors that are made from a description."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from conformance.drafts.model import (
    ADDED,
    MAX_INTEGER,
    Anything,
    Boolean,
    Choice,
    Index,
    JsonObject,
    Kind,
    Map,
    Nested,
    Null,
    Number,
    ObjectType,
    Presence,
    Text,
    by_json_type,
)
from conformance.drafts.notation import shapes
from conformance.util import pointers

_TEXTS = {
    "date": "2025-03-04T10:30:00Z",
    "uuid": "0195a1b2-c3d4-8e5f-832a-bc92ac6830cd",
    "session-uuid": "ab30317f1a784dc48ff824d0d3715d86",
    "mediatype": "text/plain",
    "hash": "sha512-" + "A" * 86,
    "url": "https://example.com/a",
    "tel": "+12025550100",
    "sip": "sip:desk@example.com",
    "mailto": "desk@example.com",
    "did": "did:example:123",
    "gmlpos": "38.89 -77.03",
}
# For the syntaxes that have type names of their own: a string that breaks one, and the rule that it breaks.
_MISSPELT = {
    "date": ("2025-03-04", "date.syntax"),
    "mediatype": ("wav", "mediatype.syntax"),
    "hash": ("sha512-AAAA", "hash.digest"),
    "url": ("http://example.com/a", "url.https"),
}
OFF_LIST = "not-listed"
_OF_EACH_TYPE = (17, "text", True, {"key": "text"})


class NoSample(Exception):
    """The document lacks something that the value would have to point at."""


class Sample(NamedTuple):
    # A word that tells it from the other samples of its kind.
    name: str
    value: Any
    # For a wrong one: the rule that it breaks, and how deep in arrays. A leading dot stands for the parameter's name.
    rule: str = ""
    depth: int = 0


class Sampler:
    """Makes values for one document, whose arrays the indices point into."""

    def __init__(self, objects: Mapping[str, ObjectType], document: JsonObject) -> None:
        self._objects, self._document = objects, document

    def first(self, kind: Kind) -> Any:
        """Raises NoSample if no value can be made."""
        for sample in self.right(kind):
            return sample.value
        raise NoSample

    def right(self, kind: Kind) -> Iterator[Sample]:
        """One value for each alternative of the kind. A bare null is none, as it counts as no value."""
        for depth, leaf in shapes(kind):
            try:
                value = self._leaf(leaf)
            except NoSample:
                continue
            if depth or value is not None:
                yield Sample(_json_type(value) + "-array" * depth, nested(value, depth))

    def wrong(self, kind: Kind) -> Iterator[Sample]:
        """Values that each break one demand of the kind."""
        allowed = by_json_type(kind)
        yield from [Sample("wrong-type", each, ".type") for each in _OF_EACH_TYPE if type(each) not in allowed][:1]
        entries = {json_type for depth, leaf in shapes(kind) if depth == 1 for json_type in by_json_type(leaf)}
        others = [each for each in _OF_EACH_TYPE if entries and type(each) not in entries]
        yield from (Sample("wrong-entry", [each], ".type", 1) for each in others[:1])
        for leaf, depth in {leaf: depth for depth, leaf in reversed(shapes(kind))}.items():
            yield from (Sample(name, nested(value, depth), rule, depth) for name, value, rule in self._spoilt(leaf))

    def _spoilt(self, leaf: Kind) -> Iterator[tuple[str, Any, str]]:
        if isinstance(leaf, Text) and leaf.syntax in _MISSPELT:
            yield "misspelt", *_MISSPELT[leaf.syntax]
        if isinstance(leaf, Choice) and not leaf.syntax and OFF_LIST not in leaf.values:
            yield "off-list", OFF_LIST, ".enum"
        if isinstance(leaf, Index | Number) and not (isinstance(leaf, Number) and leaf.span):
            least, most = (leaf.bounds if isinstance(leaf, Number) else None) or (0, MAX_INTEGER)
            yield "too-small", least - 1, ".type"
            yield from [("too-large", most + 1, ".type")] * (most < MAX_INTEGER)
            yield from [("fraction", least + 0.5, ".type")] * (leaf != Number())
        if isinstance(leaf, Index):
            yield "past-the-end", len(self._array(leaf.array)), ".range"

    def _leaf(self, leaf: Kind) -> Any:
        match leaf:
            case Text(syntax) if syntax not in (None, *_TEXTS):
                raise NoSample
            case Text(syntax):
                return _TEXTS[syntax] if syntax else "example"
            case Choice(values):
                return values[0]
            case Number((least, most)):
                return max(least, min(most, 17))
            case Number(span=span):
                return max(span[0], min(span[1], 2.5)) if span else 2.5
            case Index(array, types):
                elements = enumerate(self._array(array))
                # The last element that fits is the least likely to have another role in the same object.
                if fitting := [
                    index for index, each in elements if not types or pointers.resolve(each, "/type") in types
                ]:
                    return fitting[-1]
                raise NoSample
            case Nested(name):
                return self._object(self._objects[name])
        plain: dict[type, Any] = {Boolean: True, Null: None, Map: {"key": "text"}, Anything: {"key": "text"}}
        return plain[type(leaf)]

    def _array(self, name: str) -> list[Any]:
        return elements if isinstance(elements := self._document.get(name), list) else []

    def _object(self, owner: ObjectType) -> JsonObject:
        """An object with what it needs, and with what is new in it. One of few parameters has them all."""
        variant = next(iter(owner.variants), None)
        presences = {name: each.presence_for(variant) for name, each in owner.parameters.items()}
        needed = [name for name, presence in presences.items() if presence in (Presence.REQUIRED, Presence.RECOMMENDED)]
        value = {name: self.first(owner.parameters[name].kind) for name in needed}
        for name in (name for name, presence in presences.items() if presence is Presence.OPTIONAL):
            if name.startswith(ADDED) or len(presences) < 3 or not value:
                with suppress(NoSample):
                    value[name] = self.first(owner.parameters[name].kind)
        return value


def nested(value: Any, depth: int) -> Any:
    """The value within so many arrays."""
    return [nested(value, depth - 1)] if depth else value


def _json_type(value: Any) -> str:
    names = {str: "string", bool: "boolean", dict: "object", type(None): "null"}
    return names.get(type(value), "number")
