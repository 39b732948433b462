"""The difference in meaning between a vCon and what came back. docs/grading.md lists what counts as equal."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from json import JSONEncoder
from typing import Any, Literal, NamedTuple

from conformance.documents.opaque import ABSENT, first_difference, identical, identity
from conformance.drafts.draft import Draft
from conformance.drafts.model import (
    Anything,
    Array,
    Choice,
    JsonObject,
    Kind,
    Nested,
    ObjectType,
    Text,
    by_json_type,
    is_null_body,
)
from conformance.util.dates import instant
from conformance.util.pointers import Steps

# Among more differing elements than this, only equal ones are matched, since finding the closest takes quadratic time.
_MOST_REMATCHED = 40


class Change(NamedTuple):
    what: Literal["lost", "added", "changed", "reordered", "renamed", "padded"]
    # The parameter or element.
    steps: Steps
    sent: Any = ABSENT
    returned: Any = ABSENT
    # The way from an opaque value to the part that differs, or the new name.
    inner: Steps = ()


def diff(draft: Draft, sent: JsonObject, returned: JsonObject, with_padding: bool = False) -> list[Change]:
    """`with_padding` also gives the empty members that were invented, which change no meaning."""
    if identical(sent, returned):
        return []
    changes = _Walk(draft, with_padding).object(draft.root, (), sent, returned)
    return [change for change in changes if not _is_stamp(draft, change)]


def _is_stamp(draft: Draft, change: Change) -> bool:
    """Whether a writer only marked the document with its syntax, or with the time of saving."""
    if change.steps == ("vcon",):
        return bool(change.returned == draft.syntax)
    if change.steps == ("updated_at",) and (now := instant(change.returned)) is not None:
        before = instant(change.sent)
        return before is None or now > before
    return False


def _is_nothing(owner: ObjectType, value: JsonObject, name: str) -> bool:
    member = value.get(name)
    parameter = owner.parameters.get(name)
    if parameter and isinstance(parameter.kind, Anything):
        return member is None and not is_null_body(value, name)
    return member is None or member == [] or member == {}


def _unknown_by_value(owner: ObjectType, members: JsonObject) -> dict[Hashable, list[str]]:
    """The names that are no parameter, by their values and from the last to the first."""
    names: dict[Hashable, list[str]] = {}
    for name in reversed(members):
        if name not in owner.parameters:
            names.setdefault(identity(members[name]), []).append(name)
    return names


class _Walk:
    def __init__(self, draft: Draft, with_padding: bool) -> None:
        self.draft = draft
        self.with_padding = with_padding

    def object(self, owner: ObjectType, steps: Steps, sent: JsonObject, returned: JsonObject) -> Iterator[Change]:
        added = {
            name: member
            for name, member in returned.items()
            if (name not in sent or _is_nothing(owner, sent, name)) and not _is_nothing(owner, returned, name)
        }
        new_names: dict[Hashable, list[str]] | None = None
        for name, member in sent.items():
            if (name in returned and identical(member, returned[name])) or _is_nothing(owner, sent, name):
                continue
            if name not in returned or (returned[name] is None and _is_nothing(owner, returned, name)):
                new_names = _unknown_by_value(owner, added) if new_names is None else new_names
                if new_names and (equal := new_names.get(identity(member))):
                    new_name = equal.pop()
                    yield Change("renamed", (*steps, name), member, added.pop(new_name), (new_name,))
                else:
                    yield Change("lost", (*steps, name), member)
            else:
                kind = owner.parameters[name].kind if name in owner.parameters else Anything()
                yield from self.value(kind, (*steps, name), member, returned[name])
        yield from (Change("added", (*steps, name), returned=member) for name, member in added.items())
        for name in (name for name in returned if name not in sent and name not in added) if self.with_padding else ():
            # A null for one of the draft's parameters is a finding of the validator.
            if _is_nothing(owner, returned, name) and (returned[name] is not None or name not in owner.parameters):
                yield Change("padded", (*steps, name), returned=returned[name])

    def value(self, kind: Kind, steps: Steps, sent: Any, returned: Any) -> Iterator[Change]:
        if identical(sent, returned):
            return
        options = by_json_type(kind)
        option = options.get(type(sent))
        if isinstance(option, Anything):
            inner, before, after = first_difference(sent, returned)
            yield Change("changed", steps, before, after, inner)
        elif isinstance(option, Nested) and type(returned) is dict:
            yield from self.object(self.draft.objects[option.name], steps, sent, returned)
        elif isinstance(option, Array) and type(returned) is list:
            yield from self.array(option.item, steps, sent, returned)
        elif not _is_respelling(options.get(str), sent, returned):
            yield Change("changed", steps, sent, returned)

    def array(self, item: Kind, steps: Steps, sent: list[Any], returned: list[Any]) -> Iterator[Change]:
        def compare(old: int, new: int) -> list[Change]:
            return list(self.value(item, (*steps, old), sent[old], returned[new]))

        pairs = {index: index for index in range(min(len(sent), len(returned)))}
        in_place = {index: changes for index in pairs if (changes := compare(index, index))}
        changes = [change for changes in in_place.values() for change in changes]
        if moved := _rematch(in_place.keys(), sent, returned, compare):
            changes_if_moved = [change for old, new in moved.items() for change in compare(old, new)]
            # A move counts only if it clears some parameter of all changes. Values altered alike can look like one.
            cleared = _names(changes_if_moved) < _names(changes)
            if cleared or (len(sent) != len(returned) and len(changes_if_moved) < len(changes)):
                pairs = dict(sorted(({old: old for old in pairs if old not in in_place} | moved).items()))
                changes = changes_if_moved
        # Order is judged only where nothing came or went, since equal elements can be matched across one another.
        if len(sent) == len(returned) and list(pairs.values()) != list(pairs):
            yield Change("reordered", steps, list(pairs), sorted(pairs, key=pairs.__getitem__))
        kept = set(pairs.values())
        yield from (Change("lost", (*steps, old), element) for old, element in enumerate(sent) if old not in pairs)
        yield from (
            Change("added", (*steps, n), returned=element) for n, element in enumerate(returned) if n not in kept
        )
        yield from changes


def _names(changes: list[Change]) -> set[Steps]:
    return {tuple(step for step in change.steps if isinstance(step, str)) for change in changes}


def _rematch(
    differing: Collection[int], sent: list[Any], returned: list[Any], compare: Callable[[int, int], list[Change]]
) -> dict[int, int]:
    """Where the elements that are not in their place most likely went. The closest pairs are matched first."""
    olds, news = [*differing, *range(len(returned), len(sent))], [*differing, *range(len(sent), len(returned))]
    if not differing or max(len(olds), len(news)) < 2:
        return {}
    if max(len(olds), len(news)) > _MOST_REMATCHED:
        return _equal_pairs({old: sent[old] for old in olds}, {new: returned[new] for new in news})
    pairs: dict[int, int] = {}
    for *_, old, new in sorted((len(compare(old, new)), old != new, old, new) for old in olds for new in news):
        if old not in pairs and new not in pairs.values():
            pairs[old] = new
    return pairs


def _equal_pairs(olds: dict[int, Any], news: dict[int, Any]) -> dict[int, int]:
    """Match the elements that came back unchanged, and then the rest in their order. Empty if none is unchanged."""
    text = JSONEncoder(sort_keys=True, default=repr).encode
    places = defaultdict(list)
    for new in reversed(news):
        places[text(news[new])].append(new)
    pairs = {old: equal.pop() for old, element in olds.items() if (equal := places.get(text(element)))}
    rest = sorted(olds.keys() - pairs.keys()), sorted(news.keys() - pairs.values())
    return pairs and pairs | dict(zip(*rest, strict=False))


def _is_respelling(kind: Kind | None, sent: Any, returned: Any) -> bool:
    syntax = kind.syntax if isinstance(kind, Text | Choice) else None
    if syntax == "date":
        return instant(sent) is not None and instant(sent) == instant(returned)
    if syntax == "hash":
        return bool([sent] == returned or sent == [returned])
    if syntax == "uuid":
        return isinstance(sent, str) and sent.lower() == returned
    if syntax == "mediatype" and isinstance(sent, str):
        name, separator, parameters = sent.partition(";")
        return bool(name.lower() + separator + parameters == returned)
    return False
