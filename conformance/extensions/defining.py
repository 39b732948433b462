"""Making an extension's draft from its description. docs/extensions.md walks through one."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any, Literal

from msgspec.structs import replace

from conformance.drafts import get_revision
from conformance.drafts.derived_rules import all_rules
from conformance.drafts.draft import Draft
from conformance.drafts.extension import Extension, Site
from conformance.drafts.model import Circumstance, Excuse, Nested, ObjectType, Rule, Severity, Text, leaves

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
    without: Collection[str] = (),
    supersedes: Iterable[str] = (),
    base: str = "core-04",
    **fields: Any,
) -> Draft:
    """An extension as a draft of its own. It is defined for the revision `base` and those that share its label.

    `rules` are those that the objects do not imply. `milder` lowers rules, by patterns of their ids.
    `without` has the ids of implied rules that do not hold.
    `in_critical` is the severity of naming the token in `critical`, if that is wrong.
    `fields` are further fields of `Extension`, such as `vectors`.
    """
    core, own = get_revision(base), {owner.name: owner for owner in objects}
    places, written = tuple(sites), tuple(rules)
    superseding = frozenset((*supersedes, *(f"{site.body}.serialised" for site in places if site.body)))
    extension = Extension(prefix, token, section, places, superseding, **fields)
    if mistake := next(_mistakes(core, extension, own), None):
        raise ValueError(mistake)
    every_rule = all_rules(own.values(), (*common_rules(extension, own, in_critical), *written), core.traits).values()
    kept = {rule.id: weighed(rule, milder or {}, extension) for rule in every_rule if rule.id not in without}
    for rule in kept.values():
        if not rule.id.startswith(f"{prefix}."):
            raise ValueError(f"the id of the rule {rule.id} has to start with {prefix}.")
        if rule.section not in outline:
            raise ValueError(f"the section {rule.section} of the rule {rule.id} is not in the outline")
    every = {**core.objects, **own}
    return Draft(name.lower(), core.revision, url, outline, every, kept, written, extension, lambda: core)


def _mistakes(core: Draft, extension: Extension, own: Mapping[str, ObjectType]) -> Iterator[str]:
    for site in extension.sites:
        if site.array and site.array not in (*core.indexed_arrays, "analysis", *("events",) * core.traits.has_sessions):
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


def weighed(rule: Rule, milder: Mapping[str, Severity], extension: Extension) -> Rule:
    """Lowers a rule as `milder` says. An error about the data is only a warning while the token is not listed."""
    severity = next((severity for pattern, severity in milder.items() if fnmatchcase(rule.id, pattern)), None)
    if severity and rule.severity != "note":
        rule = rule.with_severity(severity)
    if rule.severity == "error" and extension.token and not rule.id.startswith(f"{extension.prefix}.token."):
        return replace(rule, excuses=(*rule.excuses, Excuse(Circumstance.TOKEN_UNLISTED)))
    return rule


def common_rules(extension: Extension, own: Mapping[str, ObjectType], in_critical: Severity | None) -> Iterator[Rule]:
    """The rules on the token, on borrowed syntaxes and on JSON bodies, which every extension has."""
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
    for body, site in ((own[site.body], site) for site in extension.sites if site.body):
        yield Rule(f"{body.name}.object", body.section, "error", "The `body` must be a JSON object.")
        if site.in_string:
            yield Rule(f"{body.name}.string", body.section, "error", "The `body` must be a string that holds the JSON.")
        else:
            text = "The `body` should be the object, not a string."
            yield Rule(f"{body.name}.serialised", body.section, "warning", text)
        if site.inline_json:
            yield Rule(f"{body.name}.encoding", body.section, "error", 'The `encoding` must be "json".')
            yield Rule(f"{body.name}.external", body.section, "warning", "The content should not be at a `url`.")
