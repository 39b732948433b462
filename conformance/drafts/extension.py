"""How an extension is described. docs/extensions.md walks through one."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts import get_draft
from conformance.drafts.derived_rules import derive_rules
from conformance.drafts.draft import Draft, Place
from conformance.drafts.model import (
    Array,
    JsonObject,
    Map,
    Nested,
    ObjectType,
    Rule,
    Severity,
    Text,
    by_json_type,
    leaves,
)
from conformance.util import pointers

_CORE_SYNTAXES = {"date": "a Date", "hash": "a hash token", "mediatype": "a media type", "url": "an HTTPS URL"}


class Site(Struct, frozen=True):
    """Where an extension's data sits in a vCon."""

    # A top-level array, or "" for the top-level object itself.
    array: str
    # The extension's object type that describes the element: only what it adds to core or asks beyond it.
    object: str
    # The parameter and the values that mark an element. Without one, any of the object's parameters does.
    marker: tuple[str, tuple[str, ...]] | None = None
    # The object type that describes the element's JSON body.
    body: str | None = None
    # Whether that body has to be inline under the encoding "json". If not, it is read in any encoding.
    inline_json: bool = True
    # A further test of the element, where a name or a marker is not enough.
    when: Callable[[JsonObject], bool] | None = None
    # False for a name that is shared with others and for data in a wrong place. Such data never calls for the token.
    telling: bool = True


@dataclass(frozen=True)
class Extension:
    core: Draft
    # Starts the id of each of its rules.
    prefix: str
    # None for one that is never named in `extensions`.
    token: str | None
    # The section on the token, which also stands for the extension as a whole.
    section: str
    sites: tuple[Site, ...]
    # Whether nobody would write its data by chance, so that core-05 can demand the token.
    unmistakable: bool
    # Where its vectors are, if not with the suite's.
    vectors: Path | None
    # The ids of the rules whose finding takes the place of core's at the same pointer.
    supersedes: frozenset[str]
    # False for a mere convention, which no implementation can fail.
    binding: bool
    # Spellings of the token that libraries have written, and that a migration corrects.
    former_tokens: tuple[str, ...]


def define_extension(
    name: str,
    *,
    prefix: str,
    token: str | None,
    section: str,
    url: str,
    outline: Mapping[str, str],
    sites: Iterable[Site] = (),
    objects: Iterable[ObjectType] = (),
    rules: Iterable[Rule] = (),
    milder: Mapping[str, Severity] | None = None,
    in_critical: Literal["error", "warning"] | None = None,
    unmistakable: bool = False,
    vectors: Path | None = None,
    without: Collection[str] = (),
    supersedes: Iterable[str] = (),
    binding: bool = True,
    former_tokens: tuple[str, ...] = (),
) -> Draft:
    """An extension of core-04, as a draft of its own.

    `rules` are those that the objects do not imply. `milder` lowers rules, by patterns of their ids.
    `without` has the ids of implied rules that do not hold.
    `in_critical` is the severity of naming the token in `critical`, if that is wrong.
    """
    core, own = get_draft(), {owner.name: owner for owner in objects}
    places, written = tuple(sites), tuple(rules)
    superseding = frozenset((*supersedes, *(f"{site.body}.serialised" for site in places if site.body)))
    extension = Extension(
        core, prefix, token, section, places, unmistakable, vectors, superseding, binding, former_tokens
    )
    if mistake := next(_mistakes(extension, own), None):
        raise ValueError(mistake)
    every_rule = (*derive_rules(own.values()), *_common_rules(extension, own, in_critical), *written)
    weighed = {rule.id: _lowered(rule, milder or {}) for rule in every_rule if rule.id not in without}
    for rule in weighed.values():
        if not rule.id.startswith(f"{prefix}."):
            raise ValueError(f"the id of the rule {rule.id} has to start with {prefix}.")
        if rule.section not in outline:
            raise ValueError(f"the section {rule.section} of the rule {rule.id} is not in the outline")
    return Draft(
        name.lower(), core.syntax, url, outline, {**core.objects, **own}, weighed, written, extension=extension
    )


def _mistakes(extension: Extension, own: Mapping[str, ObjectType]) -> Iterator[str]:
    core = extension.core
    for site in extension.sites:
        if site.array and site.array not in (*core.indexed_arrays, "analysis"):
            yield f"a vCon has no array {site.array}"
        yield from (f"no object is named {name}" for name in (site.object, site.body) if name and name not in own)
    for owner in own.values():
        if not owner.name.startswith(f"{extension.prefix}."):
            yield f"the name of the object {owner.name} has to start with {extension.prefix}."
        for leaf in (leaf for parameter in owner.parameters.values() for leaf in leaves(parameter.kind)):
            if isinstance(leaf, Nested) and leaf.name not in own:
                yield f"no object is named {leaf.name}"
            if isinstance(leaf, Text) and leaf.syntax not in (None, *_CORE_SYNTAXES):
                yield f"an extension can borrow the syntaxes {', '.join(_CORE_SYNTAXES)}, and not {leaf.syntax}"


def _lowered(rule: Rule, milder: Mapping[str, Severity]) -> Rule:
    severity = next((severity for pattern, severity in milder.items() if fnmatchcase(rule.id, pattern)), None)
    if severity is None or rule.severity == "note":
        return rule
    return replace(rule, severity=severity, text=rule.text.replace("must", "should"))


def _common_rules(extension: Extension, own: Mapping[str, ObjectType], in_critical: Severity | None) -> Iterator[Rule]:
    prefix, token, section = extension.prefix, extension.token, extension.section
    if token:
        ruling = "Without it the data could be someone else's, so this extension's errors are only warnings."
        yield Rule(f"{prefix}.token.listed", section, "warning", f'`extensions` should name "{token}".', ruling)
        yield Rule(f"{prefix}.token.spelling", section, "note", f'The token is spelt exactly "{token}".')
    if token and in_critical:
        verb = "must" if in_critical == "error" else "should"
        yield Rule(f"{prefix}.token.critical", section, in_critical, f'`critical` {verb} not name "{token}".')
    for owner in own.values():
        for parameter in owner.parameters.values():
            name = f"{owner.name}.{parameter.name}"
            for syntax in (leaf.syntax for leaf in leaves(parameter.kind) if isinstance(leaf, Text) and leaf.syntax):
                text = f"`{name}` must be {_CORE_SYNTAXES[syntax]}, as core defines it."
                yield Rule(f"{name}.syntax", parameter.section, "error", text)
    for body, inline in ((own[site.body], site.inline_json) for site in extension.sites if site.body):
        yield Rule(f"{body.name}.object", body.section, "error", "The `body` must be a JSON object.")
        yield Rule(f"{body.name}.serialised", body.section, "warning", "The `body` should be the object, not a string.")
        if inline:
            yield Rule(f"{body.name}.encoding", body.section, "error", 'The `encoding` must be "json".')
            yield Rule(f"{body.name}.external", body.section, "warning", "The content should not be at a `url`.")


def holds(draft: Draft, site: Site, element: JsonObject) -> bool:
    """Whether an element of the site's array has the extension's data."""
    if site.when and not site.when(element):
        return False
    if site.marker:
        return element.get(site.marker[0]) in site.marker[1]
    return not draft.objects[site.object].parameters.keys().isdisjoint(element)


def locate_in_extension(draft: Draft, document: Any, pointer: str) -> Place | None:
    """The innermost of the extension's parameters that holds `pointer`. None where that is core's business."""
    for site in draft.extension.sites if draft.extension else ():
        steps = pointers.split(pointer)
        above, below = (steps[:2], steps[2:]) if site.array else ([], steps)
        element = pointers.resolve(document, pointers.join(above))
        if (
            (site.array and above[:1] != [site.array])
            or not isinstance(element, dict)
            or not holds(draft, site, element)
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
