"""Making an extension's draft from its description. docs/extensions.md walks through one."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from conformance.drafts import get_revision
from conformance.drafts.derived_rules import all_rules
from conformance.drafts.draft import Draft
from conformance.drafts.extension import Extension, SecretFinder, Site
from conformance.drafts.model import (
    Nested,
    ObjectType,
    Rule,
    Severity,
    Text,
    leaves,
)

_CORE_SYNTAXES = {"date": "a Date", "hash": "a hash token", "mediatype": "a media type", "url": "an HTTPS URL"}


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
    formerly_core: bool = False,
    secrets: SecretFinder = lambda data: (),
    base: str = "core-04",
) -> Draft:
    """An extension as a draft of its own. It is defined for the revision `base` and those that share its label.

    `rules` are those that the objects do not imply. `milder` lowers rules, by patterns of their ids.
    `without` has the ids of implied rules that do not hold.
    `in_critical` is the severity of naming the token in `critical`, if that is wrong.
    """
    core, own = get_revision(base), {owner.name: owner for owner in objects}
    places, written = tuple(sites), tuple(rules)
    superseding = frozenset((*supersedes, *(f"{site.body}.serialised" for site in places if site.body)))
    extension = Extension(
        prefix,
        token,
        section,
        places,
        unmistakable,
        vectors,
        superseding,
        binding,
        former_tokens,
        formerly_core,
        secrets,
    )
    if mistake := next(_mistakes(core, extension, own), None):
        raise ValueError(mistake)
    every_rule = all_rules(own.values(), (*_common_rules(extension, own, in_critical), *written), core.traits).values()
    weighed = {rule.id: _lowered(rule, milder or {}) for rule in every_rule if rule.id not in without}
    for rule in weighed.values():
        if not rule.id.startswith(f"{prefix}."):
            raise ValueError(f"the id of the rule {rule.id} has to start with {prefix}.")
        if rule.section not in outline:
            raise ValueError(f"the section {rule.section} of the rule {rule.id} is not in the outline")
    return Draft(
        name.lower(),
        core.revision,
        url,
        outline,
        {**core.objects, **own},
        weighed,
        written,
        extension=extension,
        base=core,
    )


def _mistakes(core: Draft, extension: Extension, own: Mapping[str, ObjectType]) -> Iterator[str]:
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
