"""Making the parts of an extension's draft from the schemas of all its sites."""

from collections.abc import Mapping
from fnmatch import filter as matching
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from conformance.drafts.draft import Draft, section_order
from conformance.drafts.extension import DataSchema, Extension, Site
from conformance.drafts.model import Anything, JsonObject, ObjectType, Parameter, Rule, Severity, named
from conformance.extensions.defining import common_rules, weighed
from conformance.extensions.schemas.checking import AppliedSchema
from conformance.extensions.schemas.demands import Description
from conformance.extensions.schemas.keywords import in_place
from conformance.extensions.schemas.names import SiteSource
from conformance.extensions.schemas.reading import SchemaReader
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, quote

_OF_CONTENT = ("body", "encoding", "mediatype", "url", "content_hash")


class Described(NamedTuple):
    outline: dict[str, str]
    objects: dict[str, ObjectType]
    rules: dict[str, Rule]
    schemas: dict[Site, dict[str, DataSchema]]


def describe(
    extension: Extension,
    core: Draft,
    folder: Path,
    sources: Mapping[Site, SiteSource],
    titles: Mapping[str, str],
    milder: Mapping[str, Severity],
    in_critical: Severity | None,
) -> Described:
    reader, description = SchemaReader(sorted(core.indexed_arrays)), Description(extension.prefix)
    read = []
    for site, source in sources.items():
        for part, name, reference in (("parameters", site.object, source.parameters), ("body", site.body, source.body)):
            if name and reference:
                schema = reader.read(folder, reference)
                _check_type(schema, part, reference)
                read.append((site, part, reference, schema, description.add(schema, name, source.section)))
        description.objects.setdefault(site.object, ObjectType(site.object, source.section, {}))
    own = description.objects
    for site in (each for each in sources if not each.marker):
        own[site.object] = _without_cores(core, site, own[site.object], sources[site].parameters)
    for site in (each for each in sources if each.body and each.array == "events"):
        # Core gives an event no content, so the parameters that carry it are the extension's too.
        content = named(*(Parameter(name, own[site.object].section, Anything()) for name in _OF_CONTENT))
        own[site.object] = replace(own[site.object], parameters={**content, **own[site.object].parameters})
    of_schemas, ids = description.rules()
    schemas: dict[Site, dict[str, DataSchema]] = {site: {} for site in sources}
    for site, part, reference, schema, demands in read:
        carried = _OF_CONTENT if site.body else ()
        of_core = (
            (*_object_of(core, site).parameters, *carried, *(site.marker[:1] if site.marker else ()))
            if part == "parameters"
            else ()
        )
        schemas[site][part] = AppliedSchema(schema, demands, ids, reference, of_core)
    every = (*common_rules(extension, own, in_critical), *of_schemas)
    rules = {rule.id: weighed(rule, milder, extension) for rule in every}
    for pattern in (each for each in milder if not matching(rules, each)):
        raise SetupError(f"milder: there is no rule {quote(pattern)}{did_you_mean(pattern, rules)}")
    return Described(_outline(extension, own, rules, titles), {**core.objects, **own}, rules, schemas)


def _check_type(schema: JsonObject, part: str, reference: str) -> None:
    stated = (each["type"] for each in in_place(schema, schema) if "type" in each)
    types = {name for each in stated for name in ([each] if type(each) is str else each)}
    allowed = ("object",) if part == "parameters" else ("object", "array")
    if types and types.isdisjoint(allowed):
        raise SetupError(f"{reference}: the schema for {part} describes an {' or an '.join(allowed)}")


def _object_of(core: Draft, site: Site) -> ObjectType:
    return (core.object_in(core.root.parameters[site.array]) if site.array else None) or core.root


def _without_cores(core: Draft, site: Site, owner: ObjectType, reference: str) -> ObjectType:
    """Without a marker it is a name of the extension's own that shows its data, and core's names show nothing."""
    of_core = _object_of(core, site)
    parameters = {name: each for name, each in owner.parameters.items() if name not in of_core.parameters}
    if not parameters:
        way = f'point at the part that has them, as in "{reference.partition("#")[0]}#/$defs/NAME"'
        raise SetupError(f'{reference}: under "properties" it adds no parameter to {of_core.name}; list some, or {way}')
    return replace(owner, parameters=parameters)


def _outline(
    extension: Extension, own: Mapping[str, ObjectType], rules: Mapping[str, Rule], titles: Mapping[str, str]
) -> dict[str, str]:
    """A section without a title is named for the first thing that it describes."""
    outline: dict[str, str] = {}
    for owner in own.values():
        outline.setdefault(owner.section, owner.name.removeprefix(f"{extension.prefix}."))
    for parameter in (each for owner in own.values() for each in owner.parameters.values()):
        outline.setdefault(parameter.section, parameter.name)
    for rule in rules.values():
        outline.setdefault(rule.section, rule.id.split(".")[-2])
    return dict(sorted({**outline, **titles}.items(), key=lambda each: section_order(each[0])))
