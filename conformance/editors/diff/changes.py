"""What differs between the descriptions of two revisions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from msgspec import Struct

from conformance.drafts.derived_rules import derive_rules, describe, listing
from conformance.drafts.draft import Draft, renumber, section_order
from conformance.drafts.model import (
    SEVERITIES,
    Array,
    Choice,
    Either,
    Index,
    Kind,
    ObjectType,
    Parameter,
    Presence,
    Rule,
    leaves,
)
from conformance.editors.diff.renumbering import blocks, section_map

ChangeKind = Literal["tightened", "loosened", "added", "removed", "renamed", "reworded", "renumbered"]
_ORDER: tuple[ChangeKind, ...] = get_args(ChangeKind)
# Above zero a parameter is wanted, below it unwanted.
_WANTED = {
    Presence.REQUIRED: 3,
    Presence.RECOMMENDED: 2,
    Presence.OPTIONAL: 0,
    Presence.MEANINGLESS: -1,
    Presence.DISCOURAGED: -2,
    Presence.FORBIDDEN: -3,
}


class Change(Struct, frozen=True):
    kind: ChangeKind
    # An object, a parameter, a rule or a block of sections.
    subject: str
    # In the second revision, or in the first for what the second lacks.
    section: str
    detail: str
    # The ids of the rules that come, go or change with it.
    rules: tuple[str, ...] = ()


def changes(old: Draft, new: Draft) -> list[Change]:
    """Each change once, however many rules it touches."""
    renames = dict(_renames(old, new))
    found = list(_objects(old, new, renames))
    told = {rule for change in found for rule in change.rules}
    sections = section_map(old, new, renames)
    found += _rules(old, new, told, sections, {name: other for (_, name), other in renames.items()})
    found += (Change("renumbered", was, first, f"now {now}") for was, now, first in blocks(sections))
    return sorted(found, key=lambda change: (_ORDER.index(change.kind), section_order(change.section), change.subject))


def _renames(old: Draft, new: Draft) -> Iterator[tuple[tuple[str, str], str]]:
    """By object and old name. Two parameters that become one, or one that changes its type, are no renaming."""
    for was, now in ((owner, new.objects[name]) for name, owner in old.objects.items() if name in new.objects):
        for name in was.parameters.keys() - now.parameters.keys():
            for other in now.parameters.keys() - was.parameters.keys():
                is_known = now.legacy_names.get(name) == other or was.legacy_names.get(other) == name
                if is_known and _overlap(was.parameters[name].kind, now.parameters[other].kind):
                    merged = [*now.legacy_names.items(), *((b, a) for a, b in was.legacy_names.items())]
                    rivals = {(a, b) for a, b in merged if a in was.parameters and b in now.parameters}
                    if sum(a == name or b == other for a, b in rivals) == 1:
                        yield (was.name, name), other


def _overlap(one: Kind, other: Kind) -> bool:
    return not set(_shapes(one)).isdisjoint(_shapes(other))


def _under(prefix: str, *drafts: Draft) -> tuple[str, ...]:
    return tuple(sorted({rule for draft in drafts for rule in draft.rules if rule.startswith(f"{prefix}.")}))


def _objects(old: Draft, new: Draft, renames: dict[tuple[str, str], str]) -> Iterator[Change]:
    sides: tuple[tuple[ChangeKind, Draft, Draft], ...] = (("removed", old, new), ("added", new, old))
    renamed = {*renames, *((owner, name) for (owner, _), name in renames.items())}
    for kind, own, other in sides:
        for owner in own.objects.values():
            if owner.name not in other.objects:
                detail = f"the object, with {listing(owner.parameters, 'and')}"
                yield Change(kind, owner.name, owner.section, detail, _under(owner.name, own))
                continue
            for name, parameter in owner.parameters.items():
                if name not in other.objects[owner.name].parameters and (owner.name, name) not in renamed:
                    subject = f"{owner.name}.{name}"
                    detail = f"the parameter, {describe(parameter.kind)}"
                    yield Change(kind, subject, parameter.section, detail + _demand(parameter), _under(subject, own))
    for was in old.objects.values():
        if now := new.objects.get(was.name):
            yield from _object(old, new, was, now, renames)
    if old.traits.strict_indices != new.traits.strict_indices:
        detail = (
            f"an index past the end is {'now' if new.traits.strict_indices else 'no longer'} an error after redaction"
        )
        yield Change(_direction(new.traits.strict_indices), "indices", new.root.section, detail)


def _demand(parameter: Parameter) -> str:
    return ", required" if parameter.presence is Presence.REQUIRED else ""


def _direction(is_tighter: bool) -> ChangeKind:
    return "tightened" if is_tighter else "loosened"


def _object(
    old: Draft, new: Draft, was: ObjectType, now: ObjectType, renames: dict[tuple[str, str], str]
) -> Iterator[Change]:
    if was.may_be_empty != now.may_be_empty:
        detail = f"an empty object is {'now' if now.may_be_empty else 'no longer'} allowed"
        yield Change(_direction(was.may_be_empty), now.name, now.section, detail)
    variants = [variant for variant in now.variants if variant in was.variants]
    for name, before in was.parameters.items():
        if (after := now.parameters.get(renames.get((was.name, name), name))) is None:
            continue
        subject = f"{now.name}.{after.name}"
        if after.name != name:
            rules = (*_under(f"{was.name}.{name}", old), *_under(subject, new))
            yield Change("renamed", subject, after.section, f"was {name}", rules)
        if subject == "vcon.vcon" and old.syntax != new.syntax:
            yield Change("renamed", subject, after.section, f'the label "{old.syntax}" is now "{new.syntax}"')
        values = () if subject == "vcon.vcon" else _values(before.kind, after.kind)
        for kind, detail, checks in (*_presence(before, after, variants), *values):
            rules = tuple(rule for check in checks if (rule := f"{subject}.{check}") in old.rules or rule in new.rules)
            yield Change(kind, subject, after.section, detail, rules)


_Difference = tuple[ChangeKind, str, tuple[str, ...]]


def _presence(before: Parameter, after: Parameter, variants: list[str]) -> Iterator[_Difference]:
    groups: dict[tuple[Presence, Presence], list[str]] = defaultdict(list)
    for variant in variants or [""]:
        groups[before.presence_for(variant), after.presence_for(variant)].append(variant)
    for (was, now), types in groups.items():
        if was is not now:
            is_tighter = abs(_WANTED[now]) > abs(_WANTED[was]) or _WANTED[now] * _WANTED[was] < 0
            where = f" on {listing(types, 'and')}" if len(groups) > 1 else ""
            yield _direction(is_tighter), f"{now}{where}; was {was}", (was.value, now.value)


def _shapes(kind: Kind) -> Iterator[str]:
    match kind:
        case Either(options):
            yield from (shape for option in options for shape in _shapes(option))
        case Array(item):
            yield from (f"[{shape}]" for shape in _shapes(item))
        case _:
            yield describe(kind)


def _values(before: Kind, after: Kind) -> Iterator[_Difference]:
    was, now = set(_shapes(before)), set(_shapes(after))
    if was != now:
        yield _direction(not was <= now), f"{describe(after)}; was {describe(before)}", ("type",)
    for one, other in ((one, other) for one in set(leaves(before)) for other in set(leaves(after))):
        if isinstance(one, Index) and isinstance(other, Index):
            yield from _listed(one.types, other.types, "point at", "target")
        elif isinstance(one, Choice) and isinstance(other, Choice):
            yield from _listed(one.values, other.values, "be", "enum")
            if one.extensible != other.extensible:
                detail = f"an extension can {'now' if other.extensible else 'no longer'} add values"
                yield _direction(one.extensible), detail, ("enum",)


def _listed(was: tuple[str, ...], now: tuple[str, ...], verb: str, check: str) -> Iterator[_Difference]:
    if gone := [f'"{value}"' for value in was if value not in now]:
        yield "tightened", f"can no longer {verb} {listing(gone)}", (check,)
    if come := [f'"{value}"' for value in now if value not in was]:
        yield "loosened", f"can also {verb} {listing(come)}", (check,)


def _rules(old: Draft, new: Draft, told: set[str], sections: dict[str, str], words: dict[str, str]) -> Iterator[Change]:
    """Those that no change of an object or a parameter accounts for."""
    derived = {rule.id for draft in (old, new) for rule in derive_rules(draft.objects.values(), draft.traits)}
    moved: dict[tuple[str, str], list[str]] = defaultdict(list)
    yield from _one_sided("removed", old, told | new.rules.keys())
    yield from _one_sided("added", new, told | old.rules.keys())
    for was, now in ((rule, new.rules[name]) for name, rule in old.rules.items() if name in new.rules):
        if _weight(was) != _weight(now):
            is_tighter = (SEVERITIES.index(now.severity), now.contested) < (
                SEVERITIES.index(was.severity),
                was.contested,
            )
            yield Change(_direction(is_tighter), now.id, now.section, f"{_weight(now)}; was {_weight(was)}", (now.id,))
        elif now.text not in (was.text, _with_words(was.text, words)) and now.id not in derived and now.id not in told:
            yield Change("reworded", now.id, now.section, f"{now.text} Was: {was.text}", (now.id,))
        if now.id not in told and now.section != renumber(was.section, sections):
            moved[was.section, now.section].append(now.id)
    for (origin, section), ids in moved.items():
        subject = ids[0] if len(ids) == 1 else f"{len(ids)} rules such as {min(ids)}"
        yield Change("renumbered", subject, section, f"moved from {origin}", tuple(sorted(ids)))


def _with_words(text: str, words: dict[str, str]) -> str:
    return re.sub(r"[\w-]+", lambda word: words.get(word[0], word[0]), text)


def _one_sided(kind: ChangeKind, draft: Draft, others: Iterable[str]) -> Iterator[Change]:
    for rule in map(draft.rules.__getitem__, draft.rules.keys() - others):
        yield Change(kind, rule.id, rule.section, f"{_weight(rule)}: {rule.text}", (rule.id,))


def _weight(rule: Rule) -> str:
    return f"contested {rule.severity}" if rule.contested else rule.severity
