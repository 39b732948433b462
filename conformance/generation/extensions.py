"""An extension's data, added to one plain conversation so that nothing else can be the reason for a refusal."""

import copy
from typing import TYPE_CHECKING

from conformance.drafts.draft import Draft
from conformance.drafts.extension import Site
from conformance.drafts.model import JsonObject, Text
from conformance.generation import content
from conformance.generation.extension_relations import settle_element
from conformance.generation.plain import plain

if TYPE_CHECKING:
    from conformance.generation.builder import Builder

_START = plain(Text("date"), "start")
_ELEMENTS: dict[str, JsonObject] = {
    "attachments": {"start": _START, "party": 0, "dialog": 0},
    "analysis": {"vendor": "text", "dialog": [0]},
}


def origin(draft: Draft) -> JsonObject:
    recording = {"type": "recording", "start": _START, "parties": [0, 1]}
    return {
        "vcon": draft.syntax,
        "uuid": plain(Text("uuid"), "uuid"),
        "created_at": _START,
        "parties": [{"tel": "+12025550100"}, {"tel": "+12025550101"}],
        "dialog": [recording | content.plain(draft.objects["dialog"], recording)],
    }


def usable_sites(draft: Draft) -> list[Site]:
    """Not the ones for misplaced data, nor those whose content the description is silent on."""
    sites = draft.extension.sites if draft.extension else ()
    return [site for site in sites if site.telling and (site.body or not site.marker or draft.name == "tags")]


def extended(builder: "Builder") -> JsonObject:
    draft, choices = builder.recipe.draft, builder.choices
    assert draft.extension
    root = builder.root = origin(draft)
    if draft.extension.token:
        root["extensions"] = [draft.extension.token]
    sites = usable_sites(draft)
    first = choices.pick(sites)
    for site in sites:
        if site is first or choices.chance(0.5):
            _add(builder, site)
    return root


def _add(builder: "Builder", site: Site) -> None:
    draft, root = builder.recipe.draft, builder.root
    own = builder.object(draft.objects[site.object])
    if site.marker:
        element = own | copy.deepcopy(_ELEMENTS.get(site.array, {})) | {site.marker[0]: site.marker[1][0]}
        body = builder.object(draft.objects[site.body]) if site.body else None
        element |= {"mediatype": "application/json", "encoding": "json", "body": body}
        root.setdefault(site.array, []).append(element)
    else:
        if site.array in _ELEMENTS and site.array not in root:
            kind = {"type": "summary"} if site.array == "analysis" else {"purpose": "text"}
            root[site.array] = [
                kind | copy.deepcopy(_ELEMENTS[site.array]) | content.plain(draft.objects["analysis"], {})
            ]
        element = builder.choices.pick(root[site.array]) if site.array else root
        element.update(own)
    settle_element(builder, site, element)
