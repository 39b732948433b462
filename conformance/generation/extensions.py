"""An extension's data, added to one plain conversation so that nothing else can be the reason for a refusal."""

import copy

from conformance.drafts.draft import Draft
from conformance.drafts.extension import Site
from conformance.drafts.model import JsonObject, Text
from conformance.generation import content
from conformance.generation.plain import plain
from conformance.generation.recipes import usable_sites
from conformance.generation.values import ValueMaker
from conformance.vectors.from_schemas.samples import CoreVectors, samples_of, with_data
from conformance.vectors.sets import golden_set

_START = plain(Text("date"), "start")
_ELEMENTS: dict[str, JsonObject] = {
    "attachments": {"start": _START, "party": 0, "dialog": 0},
    "analysis": {"vendor": "text", "dialog": [0]},
}


def origin(draft: Draft) -> JsonObject:
    """The conversation before any of the extension's data is added."""
    if draft.extension and draft.extension.schemas is not None:
        return _core_vectors(draft).plain()
    recording = {"type": "recording", "start": _START, "parties": [0, 1]}
    sessions = {"sessions": [{"start": _START, "parties": [0, 1], "dialog": [0]}]} if draft.traits.has_sessions else {}
    return {
        "vcon": draft.syntax,
        "uuid": plain(Text("uuid"), "uuid"),
        "created_at": _START,
        "parties": [{"tel": "+12025550100"}, {"tel": "+12025550101"}],
        "dialog": [recording | content.plain(draft.objects["dialog"], recording)],
        **sessions,
    }


def extended(maker: ValueMaker) -> JsonObject:
    draft, choices = maker.recipe.draft, maker.choices
    assert draft.extension
    root = maker.root = origin(draft)
    if draft.extension.token:
        root["extensions"] = [draft.extension.token]
    sites = usable_sites(draft)
    if draft.extension.schemas is not None:
        return _from_schemas(maker, root)
    first = choices.pick(sites)
    for site in sites:
        if site is first or choices.chance(0.5):
            _add(maker, site)
    return root


def _core_vectors(draft: Draft) -> CoreVectors:
    core = golden_set(draft.core)
    return CoreVectors(core.vectors, core.data)


def _from_schemas(maker: ValueMaker, root: JsonObject) -> JsonObject:
    samples = samples_of(maker.recipe.draft, _core_vectors(maker.recipe.draft))
    first = maker.pick(list(samples))
    for site in (each for each in samples if each is first or maker.choices.chance(0.5)):
        root, _ = with_data(root, site, copy.deepcopy(maker.pick(samples[site])))
    return root


def _add(maker: ValueMaker, site: Site) -> None:
    draft, root = maker.recipe.draft, maker.root
    own = maker.object(draft.objects[site.object])
    if site.marker:
        element = own | copy.deepcopy(_ELEMENTS.get(site.array, {})) | {site.marker[0]: site.marker[1][0]}
        body = maker.object(draft.objects[site.body]) if site.body else None
        element |= {"mediatype": "application/json", "encoding": "json", "body": body}
        root.setdefault(site.array, []).append(element)
    else:
        if site.array in _ELEMENTS and site.array not in root:
            kind = {"type": "summary"} if site.array == "analysis" else {"purpose": "text"}
            root[site.array] = [
                kind | copy.deepcopy(_ELEMENTS[site.array]) | content.plain(draft.objects["analysis"], {})
            ]
        element = maker.pick(root[site.array]) if site.array else root
        element.update(own)
    if site.settle:
        site.settle(maker, element)
