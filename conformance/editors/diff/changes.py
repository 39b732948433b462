"""What differs between the descriptions of two revisions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Literal, get_args

from msgspec import Struct

from conformance.drafts import model
from conformance.drafts.derived_rules import derive_rules, describe, listing
from conformance.drafts.draft import Draft, renumber, section_order
from conformance.drafts.model import SEVERITIES, Kind, ObjectType, Parameter, Presence, Rule, leaves
from conformance.editors.diff.renumbering import blocks, section_map

ChangeKind = Literal["tightened", "loosened", "added", "removed", "renamed", "reworded", "renumbered"]
_ORDER: tuple[ChangeKind, ...] = get_args(ChangeKind)
# How strongly each presence wants a parameter. Below zero, it is unwanted.
_WANTED = {
    Presence.REQUIRED: 3,
    Presence.RECOMMENDED: 2,
    Presence.OPTIONAL: 0,
    Presence.MEANINGLESS: -1,
    Presence.DISCOURAGED: -2,
    Presence.FORBIDDEN: -3,
}


class RevisionChange(Struct, frozen=True):
    kind: ChangeKind
    # An object, a parameter, a rule or a block of sections.
    subject: str
    # The section in the second revision, or in the first for what the second lacks.
    section: str
    detail: str
    # The ids of the rules that come, go or change with it.
    rules: tuple[str, ...] = ()


def changes(old: Draft, new: Draft) -> list[RevisionChange]:
    """Each change once, however many rules it touches."""
    shared = [(was, new.objects[name]) for name, was in old.objects.items() if name in new.objects]
    renames = {(was.name, name): other for was, now in shared for name, other in _renames(was, now)}
    renamed = {*renames, *((owner, name) for (owner, _), name in renames.items())}
    found = [*_only_in(old, new, "removed", renamed), *_only_in(new, old, "added", renamed)]
    found += (change for was, now in shared for change in _object(old, new, was, now, renames))
    if (is_strict := new.traits.strict_indices) != old.traits.strict_indices:
        detail = f"an index past the end is {'now' if is_strict else 'no longer'} an error after redaction"
        found.append(RevisionChange(_direction(is_strict), "indices", new.root.section, detail))
    told = {rule for change in found for rule in change.rules}
    sections = section_map(old, new, renames)
    found += _rules(old, new, told, sections, {name: other for (_, name), other in renames.items()})
    found += (RevisionChange("renumbered", was, first, f"now {now}") for was, now, first in blocks(sections))
    return sorted(found, key=lambda change: (_ORDER.index(change.kind), section_order(change.section), change.subject))


def _renames(was: ObjectType, now: ObjectType) -> Iterator[tuple[str, str]]:
    """Yield each old name with its new one. Merging two parameters, or changing the type too, is no renaming."""
    known = {*now.legacy_names.items(), *((name, former) for former, name in was.legacy_names.items())}
    pairs = [(name, other) for name, other in known if name in was.parameters and other in now.parameters]
    for name, other in pairs:
        is_only = sum(a == name or b == other for a, b in pairs) == 1
        is_alike = _shapes(was.parameters[name].kind) & _shapes(now.parameters[other].kind)
        if is_only and is_alike and name not in now.parameters and other not in was.parameters:
            yield name, other


def _under(prefix: str, draft: Draft) -> tuple[str, ...]:
    return tuple(sorted(rule for rule in draft.rules if rule.startswith(f"{prefix}.")))


def _only_in(own: Draft, other: Draft, kind: ChangeKind, renamed: set[tuple[str, str]]) -> Iterator[RevisionChange]:
    """Yield the objects and parameters that `own` has and `other` lacks."""
    for owner in own.objects.values():
        if owner.name not in other.objects:
            detail = f"the object, with {listing(owner.parameters, 'and')}"
            yield RevisionChange(kind, owner.name, owner.section, detail, _under(owner.name, own))
            continue
        for name, parameter in owner.parameters.items():
            if name not in other.objects[owner.name].parameters and (owner.name, name) not in renamed:
                subject, demand = f"{owner.name}.{name}", ", required" * (parameter.presence is Presence.REQUIRED)
                detail = f"the parameter, {describe(parameter.kind)}{demand}"
                yield RevisionChange(kind, subject, parameter.section, detail, _under(subject, own))


def _direction(is_tighter: bool) -> ChangeKind:
    return "tightened" if is_tighter else "loosened"


def _object(
    old: Draft, new: Draft, was: ObjectType, now: ObjectType, renames: dict[tuple[str, str], str]
) -> Iterator[RevisionChange]:
    if was.may_be_empty != now.may_be_empty:
        detail = f"an empty object is {'now' if now.may_be_empty else 'no longer'} allowed"
        yield RevisionChange(_direction(was.may_be_empty), now.name, now.section, detail)
    variants = [variant for variant in now.variants if variant in was.variants]
    for name, before in was.parameters.items():
        if (after := now.parameters.get(renames.get((was.name, name), name))) is None:
            continue
        subject = f"{now.name}.{after.name}"
        if after.name != name:
            rules = (*_under(f"{was.name}.{name}", old), *_under(subject, new))
            yield RevisionChange("renamed", subject, after.section, f"was {name}", rules)
        if subject == "vcon.vcon" and old.syntax != new.syntax:
            yield RevisionChange("renamed", subject, after.section, f'the label "{old.syntax}" is now "{new.syntax}"')
        values = () if subject == "vcon.vcon" else _values(before.kind, after.kind)
        for kind, detail, checks in (*_presence(before, after, variants), *values):
            rules = tuple(rule for check in checks if (rule := f"{subject}.{check}") in old.rules or rule in new.rules)
            yield RevisionChange(kind, subject, after.section, detail, rules)


# The kind of change, its wording, and the last word in the id of each rule that it touches.
_ParameterChange = tuple[ChangeKind, str, tuple[str, ...]]


def _presence(before: Parameter, after: Parameter, variants: list[str]) -> Iterator[_ParameterChange]:
    groups: dict[tuple[Presence, Presence], list[str]] = defaultdict(list)
    for variant in variants or [""]:
        groups[before.presence_for(variant), after.presence_for(variant)].append(variant)
    for (was, now), types in groups.items():
        if was is not now:
            is_tighter = abs(_WANTED[now]) > abs(_WANTED[was]) or _WANTED[now] * _WANTED[was] < 0
            where = f" on {listing(types, 'and')}" if len(groups) > 1 else ""
            yield _direction(is_tighter), f"{now}{where}; was {was}", (was.value, now.value)


def _shapes(kind: Kind) -> set[str]:
    """A name for each JSON type that the kind allows, at any depth of arrays."""
    if isinstance(kind, model.Either):
        return {shape for option in kind.options for shape in _shapes(option)}
    return {f"[{shape}]" for shape in _shapes(kind.item)} if isinstance(kind, model.Array) else {describe(kind)}


def _values(before: Kind, after: Kind) -> Iterator[_ParameterChange]:
    if (was := _shapes(before)) != (now := _shapes(after)):
        yield _direction(not was <= now), f"{describe(after)}; was {describe(before)}", ("type",)
    for one, other in product(set(leaves(before)), set(leaves(after))):
        if isinstance(one, model.Index) and isinstance(other, model.Index):
            yield from _listed(one.types, other.types, "point at", "target")
        elif isinstance(one, model.Choice) and isinstance(other, model.Choice):
            yield from _listed(one.values, other.values, "be", "enum")
            if one.extensible != other.extensible:
                detail = f"an extension can {'now' if other.extensible else 'no longer'} add values"
                yield _direction(one.extensible), detail, ("enum",)


def _listed(was: tuple[str, ...], now: tuple[str, ...], verb: str, check: str) -> Iterator[_ParameterChange]:
    if gone := [f'"{value}"' for value in was if value not in now]:
        yield "tightened", f"can no longer {verb} {listing(gone)}", (check,)
    if come := [f'"{value}"' for value in now if value not in was]:
        yield "loosened", f"can also {verb} {listing(come)}", (check,)


def _rules(
    old: Draft, new: Draft, told: set[str], sections: dict[str, str], words: dict[str, str]
) -> Iterator[RevisionChange]:
    """Yield the changes of rules that are not `told` by the change of an object or a parameter."""
    for name in (old.rules.keys() ^ new.rules.keys()) - told:
        rule = new.rules.get(name) or old.rules[name]
        kind: ChangeKind = "added" if name in new.rules else "removed"
        yield RevisionChange(kind, name, rule.section, f"{_weight(rule)}: {rule.text}", (name,))
    derived = {rule.id for draft in (old, new) for rule in derive_rules(draft.objects.values(), draft.traits)}
    moved: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, was, now in ((name, rule, new.rules[name]) for name, rule in old.rules.items() if name in new.rules):
        with_new_names = re.sub(r"[\w-]+", lambda word: words.get(word[0], word[0]), was.text)
        before, after = ((SEVERITIES.index(rule.severity), rule.contested) for rule in (was, now))
        if before != after:
            detail = f"{_weight(now)}; was {_weight(was)}"
            yield RevisionChange(_direction(after < before), name, now.section, detail, (name,))
        elif now.text not in (was.text, with_new_names) and name not in derived and name not in told:
            yield RevisionChange("reworded", name, now.section, f"{now.text} Was: {was.text}", (name,))
        if name not in told and now.section != renumber(was.section, sections):
            moved[was.section, now.section].append(name)
    for (origin, section), ids in moved.items():
        subject = ids[0] if len(ids) == 1 else f"{len(ids)} rules such as {min(ids)}"
        yield RevisionChange("renumbered", subject, section, f"moved from {origin}", tuple(sorted(ids)))


def _weight(rule: Rule) -> str:
    return f"contested {rule.severity}" if rule.contested else rule.severity
