"""The ways to change a document: to make it smaller or plainer, to spell it otherwise, and to add to it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from conformance.documents.opaque import ABSENT, identical
from conformance.documents.walking import Occurrence, objects, put, renumbered, roots, sites
from conformance.drafts.draft import Draft
from conformance.drafts.model import (
    Anything,
    Array,
    Either,
    JsonObject,
    Nested,
    ObjectType,
    Presence,
    Text,
    by_json_type,
)
from conformance.generation import content
from conformance.generation.plain import plain
from conformance.util.pointers import Steps

# Up to this length a string is also tried without its first or last character.
_SHORT = 12
# Tells the places at which edits are wanted. Making them for the others can be saved.
_Where = Callable[[Steps], bool]


class Edit(NamedTuple):
    steps: Steps
    apply: Callable[[JsonObject], JsonObject]
    kind: Literal["loss", "spelling", "addition"] = "loss"


def _anywhere(steps: Steps) -> bool:
    return True


def edits_of(draft: Draft, document: JsonObject, where: _Where = _anywhere) -> Iterator[Edit]:
    """Those that take something away, the boldest first. Any edit can leave the document invalid."""
    if "vcon" not in document:
        yield Edit(("vcon",), lambda each: {"vcon": draft.syntax, **each})
    if draft.extension:
        # The conversation that the data was added to stays as it is.
        yield from (_put((name,), ABSENT) for name in ("attachments", "analysis") if name in document)
        yield from (_put(steps, ABSENT) for steps, _, _ in roots(draft, document) if steps[:1] == ("attachments",))
    else:
        yield from _unknown(draft.root, (), document)
    for site in sites(draft, document):
        # Without its label, a reproduction would not say which syntax it is in.
        if site.steps == ("vcon",) or not where(site.steps):
            continue
        if len(site.steps) == 1 and site.steps[0] in draft.indexed_arrays and isinstance(site.kind, Array):
            yield from _indexed(draft, site)
            continue
        if not site.is_entry:
            yield _put(site.steps, ABSENT)
        if isinstance(site.kind, Nested):
            yield from _object(draft.objects[site.kind.name], site)
        else:
            yield from (_put(site.steps, value) for value in _plainer(site))


def respellings(draft: Draft, document: JsonObject, where: _Where = _anywhere) -> Iterator[Edit]:
    """The same values in their other spelling: UTC as an offset, and one value alone or in an array."""
    for site in (each for each in sites(draft, document) if where(each.steps)):
        value, others = site.value, []
        if site.kind == Text("date"):
            others.append(value.removesuffix("Z") + "+00:00" if value.endswith("Z") else value.replace("+00:00", "Z"))
        elif isinstance(site.allowed, Either) and list in by_json_type(site.allowed) and not site.is_entry:
            others += [value[0]] * (len(value) == 1) if isinstance(value, list) and value else [[value]]
        yield from (_put(site.steps, other)._replace(kind="spelling") for other in others if other != value)


def completions(draft: Draft, document: JsonObject, where: _Where = _anywhere) -> Iterator[Edit]:
    """Each thing added that the document might be refused for lacking."""
    for steps, owner, value in (each for each in objects(draft, document) if where(each[0])):
        additions = [{name: plain(each.kind, name)} for name, each in owner.parameters.items() if name not in value]
        if owner.name in content.HOLDERS and "body" not in value:
            additions.append(content.plain(owner, value))
        yield from (Edit(steps, partial(_with_members, steps, added), "addition") for added in additions)


def _with_members(steps: Steps, added: JsonObject, document: JsonObject) -> JsonObject:
    for name, value in added.items():
        document = put(document, (*steps, name), value)
    return document


def _put(steps: Steps, value: Any) -> Edit:
    return Edit(steps, partial(put, steps=steps, value=value))


def _subsets(size: int) -> Iterator[Sequence[int]]:
    """The positions that are left without one half, then without one quarter, and so on down to one element."""
    chunk = size
    while chunk > 1:
        chunk = (chunk + 1) // 2
        yield from ([*range(start), *range(start + chunk, size)] for start in range(0, size, chunk))


def _indexed(draft: Draft, site: Occurrence) -> Iterator[Edit]:
    name = site.parameter.name
    yield Edit(site.steps, lambda each: put(renumbered(draft, each, name, ()), site.steps, ABSENT))
    for kept in _subsets(len(site.value)):
        gone = set(range(len(site.value))).difference(kept)
        yield Edit((name, *gone) if len(gone) == 1 else (name,), partial(renumbered, draft, array=name, kept=kept))
    if site.value:
        yield Edit(site.steps, partial(renumbered, draft, array=name, kept=()))


def _object(owner: ObjectType, site: Occurrence) -> Iterator[Edit]:
    def only(keep: Callable[[str], bool], added: JsonObject) -> Iterator[Edit]:
        def apply(document: JsonObject) -> JsonObject:
            value: Any = document
            for step in site.steps:
                value = value[step]
            changed: JsonObject = put(document, site.steps, {k: v for k, v in value.items() if keep(k)} | added)
            return changed

        if {name: member for name, member in site.value.items() if keep(name)} | added != site.value:
            yield Edit(site.steps, apply)

    variant = owner.variant_of(site.value)
    presence = {name: parameter.presence_for(variant) for name, parameter in owner.parameters.items()}
    together = content.names(owner)
    yield from only(lambda name: presence.get(name) is Presence.REQUIRED, {})
    yield from only(lambda name: name in together or presence.get(name, Presence.OPTIONAL) is not Presence.OPTIONAL, {})
    if together & site.value.keys():
        yield from only(lambda name: name not in together, {})
        if owner.name in content.HOLDERS:
            yield from only(lambda name: name not in together, content.plain(owner, site.value))
    yield from _unknown(owner, site.steps, site.value)


def _unknown(owner: ObjectType, steps: Steps, value: JsonObject) -> Iterator[Edit]:
    for name in value:
        if name not in owner.parameters:
            yield from (_put((*steps, name), smaller) for smaller in (ABSENT, *_opaque(value[name])))


def _plainer(site: Occurrence) -> Iterator[Any]:
    kind, value, name = site.kind, site.value, site.parameter.name
    if isinstance(kind, Array):
        if isinstance(site.allowed, Either) and value and value[0] is not None:
            yield value[0]
        # A list of channels that are all unused says nothing.
        parts = ([value[index] for index in kept] for kept in _subsets(len(value)))
        yield from (part for part in parts if any(entry is not None for entry in part))
    elif isinstance(kind, Anything):
        # Cut short, a recording would no longer be what its media type says.
        yield from _opaque(value) if site.holder.get("encoding") != "base64url" else ()
    elif kind and not _shapes_its_object(site) and not identical(value, plainest := plain(site.allowed, name)):
        yield plainest
        yield from _parts(value) if kind == Text() and plainest == plain(kind, "") else ()


def _shapes_its_object(site: Occurrence) -> bool:
    name = site.parameter.name
    return name in ("encoding", "mediatype", "mimetype") or (name == "type" and bool(site.owner.variants))


def _opaque(value: Any) -> Iterator[Any]:
    if identical(value, plainest := plain(Anything(), "")):
        return
    yield plainest
    if isinstance(value, str):
        yield from _parts(value)
    elif isinstance(value, dict | list):
        keys = list(value) if isinstance(value, dict) else list(range(len(value)))
        for kept in _subsets(len(keys)):
            yield {keys[n]: value[keys[n]] for n in kept} if isinstance(value, dict) else [value[n] for n in kept]
        yield from (value[key] for key in keys)
        yield from (put(value, (key,), smaller) for key in keys for smaller in _opaque(value[key]))


def _parts(text: str) -> Iterator[str]:
    half = len(text) // 2
    parts = (text[:half], text[half:], *((text[1:], text[:-1]) if len(text) <= _SHORT else ()))
    return (part for part in parts if part.strip() and part != text)
