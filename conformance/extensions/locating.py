"""Finding the extensions' data in a document."""

from functools import cache
from typing import Any, NamedTuple

from conformance.drafts import get_revision
from conformance.drafts.draft import Draft, Place
from conformance.drafts.extension import Site
from conformance.drafts.model import Array, JsonObject, Map, ObjectType, by_json_type
from conformance.extensions.discovery import judging_drafts
from conformance.util import pointers


class ExtensionData(NamedTuple):
    """An element that holds an extension's data."""

    site: Site
    at: str
    element: JsonObject


_Sites = dict[str, list[tuple[Draft, Site]]]


class _Lookup(NamedTuple):
    """For one array, the sites by the name that shows them, and by the parameter and the value that mark them."""

    names: frozenset[str]
    by_name: _Sites
    by_marker: tuple[tuple[str, _Sites], ...]


@cache
def _lookups(drafts: tuple[Draft, ...], tokens: tuple[str, ...] = ()) -> dict[str, _Lookup]:
    """A site that needs its token is left out unless that is among `tokens`, and so its schema is not read."""
    tables: dict[str, tuple[_Sites, dict[str, _Sites]]] = {}
    for draft, extension in ((each, each.extension) for each in drafts if each.extension):
        for site in (each for each in extension.sites if not each.needs_token or extension.token in tokens):
            by_name, by_marker = tables.setdefault(site.array, ({}, {}))
            table = by_marker.setdefault(site.marker[0], {}) if site.marker else by_name
            for key in site.marker[1] if site.marker else draft.objects[site.object].parameters:
                if (draft, site) not in table.setdefault(key, []):
                    table[key].append((draft, site))
    return {array: _Lookup(frozenset(named), named, tuple(marked.items())) for array, (named, marked) in tables.items()}


@cache
def _needed_tokens(drafts: tuple[Draft, ...]) -> tuple[str, ...]:
    extensions = (draft.extension for draft in drafts if draft.extension)
    return tuple(each.token for each in extensions if each.token and any(site.needs_token for site in each.sites))


def _lookups_for(chosen: Draft | None, listed: object) -> dict[str, _Lookup]:
    drafts = judging_drafts(chosen or get_revision())
    if type(listed) is not list or not (needed := _needed_tokens(drafts)):
        return _lookups(drafts)
    return _lookups(drafts, tuple([token for token in needed if token in listed]))


def find_data(document: JsonObject, chosen: Draft | None = None) -> dict[Draft, list[ExtensionData]]:
    """The data of each extension that judges under the draft `chosen`.

    A name such as `role` belongs to two, and goes to the one with the better claim.
    """
    found: dict[Draft, list[ExtensionData]] = {}
    for array, (names, by_name, by_marker) in _lookups_for(chosen, document.get("extensions")).items():
        elements = document.get(array) if array else [document]
        if type(elements) is not list:
            continue
        for index, element in enumerate(elements):
            if type(element) is not dict:
                continue
            sites = None
            if names and not names.isdisjoint(element):
                for name in element:
                    if name in names:
                        sites = _joined(sites, by_name[name]) if sites else by_name[name]
            for parameter, by_value in by_marker:
                if parameter in element and type(value := element[parameter]) is str and value in by_value:
                    sites = _joined(sites, by_value[value]) if sites else by_value[value]
            if sites:
                at = f"/{array}/{index}" if array else ""
                for draft, site in sites:
                    if site.when is None or site.when(element):
                        found.setdefault(draft, []).append(ExtensionData(site, at, element))
    return _without_shared_names(found, document) if len(found) > 1 else found


def _joined(first: list[tuple[Draft, Site]], second: list[tuple[Draft, Site]]) -> list[tuple[Draft, Site]]:
    return first + [each for each in second if each not in first]


def may_hold_data(array: str, element: JsonObject, chosen: Draft, listed: object) -> bool:
    """A quick test of one element of a vCon whose `extensions` is `listed`. False means that it has no such data."""
    if not (lookup := _lookups_for(chosen, listed).get(array)):
        return False
    for parameter, values in lookup.by_marker:
        if type(value := element.get(parameter)) is str and value in values:
            return True
    return not lookup.names.isdisjoint(element)


def _without_shared_names(
    found: dict[Draft, list[ExtensionData]], document: JsonObject
) -> dict[Draft, list[ExtensionData]]:
    listed = document.get("extensions")
    sure: dict[str, list[tuple[Draft, ExtensionData]]] = {}
    unsure: list[tuple[Draft, ExtensionData]] = []
    for draft, data in found.items():
        assert draft.extension
        is_listed = type(listed) is list and draft.extension.token is not None and draft.extension.token in listed
        for each in data:
            site = each.site
            if is_listed or (site.telling and (site.marker or site.when)):
                sure.setdefault(each.at, []).append((draft, each))
            elif not site.marker:
                unsure.append((draft, each))
    lost = {
        id(each)
        for draft, each in unsure
        if each.at in sure
        and {name for claim in sure[each.at] for name in defined_pointers(*claim)} >= {*defined_pointers(draft, each)}
    }
    if not lost:
        return found
    return {draft: kept for draft, data in found.items() if (kept := [each for each in data if id(each) not in lost])}


def defined_pointers(draft: Draft, data: ExtensionData) -> list[str]:
    """The pointers of the element's members that the extension defines."""
    site, at, element = data
    defined = [f"{at}/{name}" for name in draft.objects[site.object].parameters if name in element]
    return [*defined, f"{at}/{site.marker[0]}"] if site.marker else defined


def locate_in_extension(draft: Draft, document: Any, pointer: str) -> Place | None:
    """The innermost of the extension's parameters that holds `pointer`. None where that is core's business."""
    for site in draft.extension.sites if draft.extension else ():
        steps = pointers.split(pointer)
        above, below = (steps[:2], steps[2:]) if site.array else ([], steps)
        element = pointers.resolve(document, pointers.join(above))
        if (
            (site.array and above[:1] != [site.array])
            or not isinstance(element, dict)
            or not site.holds(draft.objects[site.object], element)
        ):
            continue
        pattern, owner = pointers.generalise(pointers.join(above)), draft.objects[site.object]
        if site.body and below[:1] == ["body"]:
            body = draft.objects[site.body]
            return _descend(draft, Place(body.section, f"{pattern}/body", body, None), below[1:])
        if below and below[0] in owner.parameters:
            return _descend(draft, Place(owner.section, pattern, owner, None), below)
        if site.marker and below[:1] in ([], ["body"], [site.marker[0]]):
            return Place(owner.section, pattern + pointers.join(below[:1]), owner, None)
    return None


def _descend(draft: Draft, place: Place, steps: list[str]) -> Place:
    owner: ObjectType | None = place.owner
    pattern = place.pattern
    while steps and owner and (parameter := owner.parameters.get(steps[0])):
        pattern, steps = f"{pattern}/{parameter.name}", steps[1:]
        place, owner = Place(parameter.section, pattern, owner, parameter), draft.object_in(parameter)
        if any(isinstance(kind, Array | Map) for kind in by_json_type(parameter.kind).values()):
            pattern, steps = f"{pattern}/*", steps[1:]
    return place
