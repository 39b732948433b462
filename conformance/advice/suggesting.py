"""What to do about one member of an object: from the usages, from the draft's former names, or from a likeness."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from msgspec import Struct

from conformance.advice.conversions import unquoted
from conformance.advice.model import Condition, NoHome, OtherName, OtherSpelling, OtherValue, Suggestion, Usage
from conformance.advice.usages import AS_AN_EXTENSION, USAGES
from conformance.documents.findings import Fix
from conformance.drafts import get_revision
from conformance.drafts.derived_rules import describe, listing
from conformance.drafts.draft import Draft
from conformance.drafts.model import (
    UNWANTED,
    Array,
    Choice,
    Index,
    JsonObject,
    Kind,
    Number,
    ObjectType,
    Parameter,
    Presence,
    Text,
    by_json_type,
)
from conformance.drafts.syntaxes import SYNTAXES
from conformance.util.text import closest, quote, squashed

_EMPTY: tuple[object, ...] = (None, "", [], {})
_LONGEST_WORD = 100


def suggest(draft: Draft, owner: ObjectType, holder: JsonObject, name: str) -> Suggestion | None:
    """The advice on the member `name` of `holder`, an object of the type `owner`. None if there is none.

    A fix has a value that is valid in its new place. Whether it suits the rest of the document is not checked here.
    """
    if parameter := owner.parameters.get(name):
        return _for_value(draft, owner, holder, parameter)
    return _for_name(draft, owner, holder, name)


@cache
def _usages_by_word(owner: str) -> dict[str, list[Usage]]:
    table: dict[str, list[Usage]] = {}
    for usage in USAGES:
        if not isinstance(usage, OtherSpelling) and owner in usage.owners.split():
            for word in _words(usage.names):
                table.setdefault(word, []).append(usage)
    return table


def _usages_of(owner: str, name: str) -> list[Usage]:
    return _usages_by_word(owner).get(squashed(name), [])


def _without_home(owner: str, name: str) -> Suggestion | None:
    usages = (usage for usage in _usages_of(owner, name) if isinstance(usage, NoHome) and not usage.values)
    return next((Suggestion(usage.why, usage=usage) for usage in usages), None)


@cache
def _words(listed: str) -> frozenset[str]:
    return frozenset(map(squashed, listed.split()))


def _moves(draft: Draft, owner_name: str, name: str) -> tuple[tuple[OtherName, bool], ...]:
    """Each place where a member of this name may belong, best first, and whether that is a guess."""
    owner, usages = draft.objects[owner_name], _usages_of(owner_name, name)
    moves = [usage for usage in usages if isinstance(usage, OtherName) and usage.home in owner.parameters]
    # The members that are joined are looked up by their exact names.
    moves = [move for move in moves if not move.joins or name in move.names.split()]
    if (former := owner.legacy_names.get(name)) in owner.parameters:
        own = [move for move in moves if move.home == former and move.convert]
        return ((own[0] if own else OtherName(owner_name, name, str(former), certain=True), False),)
    if moves or former or _without_home(owner_name, name):
        return tuple((move, False) for move in moves)
    # A word that is longer or shorter by more than a letter, such as duration_min, is no slip of the finger.
    match, word = closest(name, owner.parameters), squashed(name)
    if match is None or abs(len(squashed(match)) - len(word)) > 1:
        return ()
    is_same = squashed(match) == word
    return ((OtherName(owner_name, name, match, certain=is_same), not is_same),)


def homes_of(draft: Draft, owner: ObjectType, name: str) -> tuple[str, ...]:
    """The parameters that a member of this name may have been meant as, whatever its value."""
    return _about_name(draft, owner.name, name[:_LONGEST_WORD]).homes


def has_certain_home(draft: Draft, owner: ObjectType, name: str) -> bool:
    """Whether the advice on a member of this name can be a certain one."""
    moves = _about_name(draft, owner.name, name[:_LONGEST_WORD]).moves
    return bool(moves) and any(move.certain for move, _ in moves)


class _AboutName(Struct, frozen=True):
    """What follows from the name of an unknown member, whatever its value."""

    moves: tuple[tuple[OtherName, bool], ...]
    homes: tuple[str, ...]
    is_former: bool
    homeless: Suggestion | None
    otherwise: Suggestion


@lru_cache(maxsize=4096)
def _about_name(draft: Draft, owner: str, name: str) -> _AboutName:
    moves, former = _moves(draft, owner, name), draft.objects[owner].legacy_names.get(name)
    otherwise = Suggestion(f"write {former}") if former is not None else _from_a_later_revision(draft, owner, name)
    return _AboutName(
        moves,
        tuple(move.home for move, _ in moves),
        former is not None or f"{owner}.{name}.reserved" in draft.rules,
        _without_home(owner, name),
        otherwise or Suggestion(AS_AN_EXTENSION),
    )


def _for_name(draft: Draft, owner: ObjectType, holder: JsonObject, name: str) -> Suggestion:
    about = _about_name(draft, owner.name, name[:_LONGEST_WORD])
    if about.is_former and holder[name] in _EMPTY:
        return Suggestion("it is empty, so leave it out", Fix((name,)), True)
    hindered = None
    for move, is_guess in about.moves:
        suggestion = _moved(draft, owner, holder, name, move, is_guess)
        if suggestion and suggestion.fix:
            return suggestion
        hindered = hindered or (None if is_guess else suggestion)
    return about.homeless or hindered or about.otherwise


def _from_a_later_revision(draft: Draft, owner: str, name: str) -> Suggestion | None:
    """The advice on a name that the main revision has, for a document that is judged by an older one."""
    main = get_revision()
    later = main.objects.get(owner) if draft.revision.is_older_than(main.revision) else None
    if later is None or name not in later.parameters:
        return None
    former = [old for old, new in later.legacy_names.items() if new == name and old in draft.objects[owner].parameters]
    instead = f"use {listing(former, 'and')} in its place, or " if former else ""
    return Suggestion(f"it came after {draft.name}; {instead}upgrade the document with the migrate command")


def _moved(
    draft: Draft, owner: ObjectType, holder: JsonObject, name: str, move: OtherName, is_guess: bool
) -> Suggestion | None:
    home, parameter, old = move.home, owner.parameters[move.home], holder[name]
    value = move.convert(old, holder) if move.convert else old
    if value is None or (owner.variants and parameter.presence_for(owner.variant_of(holder)) in UNWANTED):
        return None
    others = tuple(each for each in move.names.split() if each != name and each in holder) if move.joins else ()
    if (present := holder.get(home, "")) not in _EMPTY:
        if present == value and type(present) is not bool:
            return Suggestion(f"{home} says the same, so leave it out", Fix((name, *others)), move.certain, usage=move)
        # Only a few spellings are merged, since each merge goes through the whole list.
        is_merged = home == draft.critical and not is_guess and (len(name) <= len(home) or name in owner.legacy_names)
        if is_merged and not any(_misfit(draft, parameter.kind, each) for each in (present, value)):
            merged = list(dict.fromkeys((*present, *value)))
            return Suggestion(f"add its names to {home}", Fix((name,), put={home: merged}), move.certain, home)
        return Suggestion(f"{home} is its home, and has another value; choose one, or {AS_AN_EXTENSION}", usage=move)
    words, certain = f"did you mean {home}?" if is_guess else f"write {home}{move.why and ', '}{move.why}", move.certain
    if problem := _misfit(draft, parameter.kind, value):
        known = {each: holder[each] for each in owner.parameters if each in holder}
        mended = _for_value(draft, owner, known | {home: value}, parameter)
        if is_guess or not (mended and mended.fix and mended.fix.put):
            return Suggestion(f"{words}, and mend its value: {problem}", home=home, usage=move)
        value, certain = mended.fix.put[home], certain and mended.certain
        words += f", and mend its value: {mended.words or problem}"
    fix = Fix(others + (home,) * (home in holder), {name: home}, {} if value is old else {home: value})
    return Suggestion(words, fix, certain, home, is_guess, move)


def _for_value(draft: Draft, owner: ObjectType, holder: JsonObject, parameter: Parameter) -> Suggestion | None:
    name, value = parameter.name, holder[parameter.name]
    kind = _kinds_of(draft, owner.name, name).get(type(value))
    presence = parameter.presence_for(owner.variant_of(holder))
    if presence in UNWANTED:
        return None
    if kind is None or (isinstance(kind, Array) and _misfit(draft, kind, value)):
        return next(_reshapings(draft, parameter, value), None)
    if not isinstance(kind, (Text, Choice)) or (isinstance(kind, Choice) and value in kind.values):
        return None
    if isinstance(kind, Text) and (kind.syntax is None or SYNTAXES[kind.syntax].accepts(value)):
        return None
    if not value and isinstance(kind, Text) and presence is not Presence.REQUIRED and name != "content_hash":
        return Suggestion("it is empty, so leave it out", Fix((name,)), home=name)
    for suggestion, when in _replacements(draft, owner.name, name, value[:_LONGEST_WORD]):
        if when is None or when(holder):
            return suggestion
    return _respelt(draft, name, kind.syntax, value) if kind.syntax else None


@cache
def _kinds_of(draft: Draft, owner: str, name: str) -> dict[type, Kind]:
    return by_json_type(draft.objects[owner].parameters[name].kind)


@lru_cache(maxsize=1024)
def _replacements(draft: Draft, owner: str, name: str, value: str) -> list[tuple[Suggestion, Condition | None]]:
    """What can replace a string, best first, each with what the object has to meet for that."""
    kind = _kinds_of(draft, owner, name)[str]
    word, listed = squashed(value), kind.values if isinstance(kind, Choice) and not kind.syntax else ()
    if same := next((each for each in listed if squashed(each) == word), None):
        return [(Suggestion(f"write {quote(same)}", Fix(put={name: same}), True, name), None)]
    found: list[tuple[Suggestion, Condition | None]] = []
    for usage in _usages_of(owner, name):
        if isinstance(usage, NoHome) and word in _words(usage.values):
            found.append((Suggestion(usage.why, usage=usage), None))
        elif isinstance(usage, OtherValue) and (not usage.values or word in _words(usage.values)):
            words = f"write {quote(usage.to)}{usage.why and ', '}{usage.why}"
            suggestion = Suggestion(words, Fix(put={name: usage.to}), usage.certain, name, usage=usage)
            found += [(suggestion, usage.when)] if not listed or usage.to in listed else []
    # A label that is nearly the right one is that of another revision.
    if listed and name != "vcon" and (match := closest(value, listed)):
        guess = Suggestion(f"did you mean {quote(match)}?", Fix(put={name: match}), home=name, is_guess=True)
        found.append((guess, None))
    return found


def _respelt(draft: Draft, name: str, syntax: str, value: str) -> Suggestion | None:
    for usage in _spellings_of(syntax):
        new = usage.convert(value)
        if new and new != value and not _misfit(draft, Text(syntax), new):
            words = usage.why and f"{quote(value)} {usage.why}; write {quote(new)}"
            return Suggestion(words, Fix(put={name: new}), usage.certain, name, usage=usage)
    return None


@cache
def _spellings_of(syntax: str) -> list[OtherSpelling]:
    return [usage for usage in USAGES if isinstance(usage, OtherSpelling) and usage.syntax == syntax]


def _reshapings(draft: Draft, parameter: Parameter, value: Any) -> Iterator[Suggestion]:
    """The ways in which a value of the wrong JSON type can become a right one that says the same."""
    shapes: list[tuple[str, Any]] = []
    if (numbers := unquoted(value)) != value:
        shapes.append(("drop the quotes", numbers))
    if type(value) is list and len(value) == 1:
        shapes.append(("write its one entry without the array", value[0]))
    if type(value) is not list and value not in _EMPTY:
        shapes.append(("put it in an array", [value]))
    for words, new in shapes:
        if new is not None and not _misfit(draft, parameter.kind, new):
            # An object with none of the right names may be a map of the entries, and not one of them.
            inner = draft.object_in(parameter)
            certain = not (inner and type(value) is dict and inner.parameters.keys().isdisjoint(value))
            yield Suggestion(words, Fix(put={parameter.name: new}), certain, parameter.name)


def _misfit(draft: Draft, kind: Kind, value: Any) -> str | None:
    """Why a value is not one of this kind. The members of an object and the target of an index are not looked at."""
    option = kind if type(value) is str and type(kind) in (Text, Choice) else by_json_type(kind).get(type(value))
    if option is None or (isinstance(option, (Number, Index)) and value < 0):
        return f"expected {describe(kind)}"
    if isinstance(option, Array):
        return next(filter(None, (_misfit(draft, option.item, entry) for entry in value)), None)
    if isinstance(option, (Text, Choice)) and option.syntax:
        syntax = SYNTAXES[option.syntax]
        if not syntax.accepts(value) and (problem := syntax.diagnose(value)):
            # A warning on spelling does not keep a value from its home.
            rule = draft.rules.get(problem[0])
            return problem[1] if rule and (rule.severity == "error" or rule.id.endswith(".syntax")) else None
    elif isinstance(option, Choice) and value not in option.values:
        return f"{quote(value)} is not on the list: {listing(option.values)}"
    return None
