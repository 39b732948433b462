"""Which of a revision's parameters, listed values and extensions an unsigned document has."""

from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, NamedTuple

from conformance.drafts.draft import Draft
from conformance.drafts.model import Array, Choice, JsonObject, Kind, Nested, by_json_type
from conformance.extensions.discovery import judging_drafts
from conformance.results.features import DraftFeature, of_parameter
from conformance.util.errors import LimitError
from conformance.util.parsing import NotJson, parse
from conformance.util.text import quote

UNDEFINED = DraftFeature("extension", "a parameter of any other extension")


class Placed(NamedTuple):
    """A parameter or a listed value."""

    feature: DraftFeature
    # As `without_indices` spells it.
    place: str
    # The listed value as JSON, or empty for the parameter itself.
    value: str


class Contents(NamedTuple):
    placed: frozenset[Placed] = frozenset()
    extensions: frozenset[DraftFeature] = frozenset()
    # The places at which some object lacks a parameter.
    absent: frozenset[str] = frozenset()


def sorted_out(feature: DraftFeature) -> DraftFeature:
    """Give a value of `encoding` its own kind."""
    is_encoding = feature.kind == "value" and feature.name.partition(" ")[0].endswith(".encoding")
    return feature._replace(kind="encoding") if is_encoding else feature


@lru_cache(maxsize=4096)
def contents_of(draft: Draft, data: bytes) -> Contents:
    """Of a valid document. The diagnosis lists far more of each, which takes several times as long."""
    document = None
    with suppress(NotJson, LimitError):
        document, _ = parse(data)
    if not isinstance(document, dict):
        return Contents()
    found = _Found(set(), set(), set())
    _object_at(draft, draft.root.name, "/").gather(found, document)
    if "extensions" in draft.root.parameters and isinstance(tokens := document.get("extensions"), list):
        named = (each for each in judging_drafts(draft) if each.extension and each.extension.token in tokens)
        found.extensions.update(DraftFeature("extension", each.name) for each in named)
    return Contents(frozenset(found.placed), frozenset(found.extensions), frozenset(found.absent))


class _Found(NamedTuple):
    placed: set[Placed]
    extensions: set[DraftFeature]
    absent: set[str]


class _ObjectAt:
    """One type of object at one place, with all that can be found in it made beforehand."""

    def __init__(self, draft: Draft, owner: str, place: str) -> None:
        self._draft, self._owner, self._place = draft, owner, place
        parameters = draft.objects[owner].parameters
        self._present = {name: self._placed(name, "") for name in parameters}
        self._places = {name: each.place for name, each in self._present.items()}
        self._options = {name: by_json_type(each.kind) for name, each in parameters.items()}
        self._listed = cache(lambda name, value: self._placed(name, quote(value)))

    def _placed(self, name: str, value: str) -> Placed:
        return Placed(sorted_out(of_parameter(f"{self._owner}.{name}", value)), f"{self._place}{name}/", value)

    def gather(self, found: _Found, members: JsonObject) -> None:
        found.absent.update(map(self._places.__getitem__, self._places.keys() - members.keys()))
        for name, member in members.items():
            if name not in self._present:
                found.extensions.add(UNDEFINED)
                continue
            found.placed.add(self._present[name])
            if type(kind := self._options[name].get(type(member))) in (Nested, Array, Choice):
                self._gather_within(found, name, kind, member)

    def _gather_within(self, found: _Found, name: str, kind: Kind | None, value: Any) -> None:
        if isinstance(kind, Nested):
            _object_at(self._draft, kind.name, self._places[name]).gather(found, value)
        elif isinstance(kind, Choice) and value in kind.values:
            found.placed.add(self._listed(name, value))
        elif isinstance(kind, Array):
            options = _options(kind.item)
            for entry in value:
                self._gather_within(found, name, options.get(type(entry)), entry)


_object_at, _options = cache(_ObjectAt), cache(by_json_type)
