"""The edits to a draft's parameter lines, to the values listed for them, and to the tables of their presence."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from conformance.drafts.changes import (
    AddObject,
    AddParameter,
    AddValue,
    Delta,
    RemoveParameter,
    RemoveValue,
    RenameParameter,
    RetypeParameter,
    SetPresence,
)
from conformance.drafts.draft import Draft
from conformance.drafts.model import Array, Choice, Parameter, Presence, leaves
from conformance.drafts.notation import name_of, squashed
from conformance.editors.coverage.sentences import KnownLine, known_line
from conformance.editors.edits.edit import DraftEdit
from conformance.editors.reading.manuscript import Manuscript, Position
from conformance.editors.reading.parameters import ParameterLine, is_declaration, object_named, object_of

_SYMBOLS = {
    "M": Presence.REQUIRED,
    "S": Presence.RECOMMENDED,
    "O": Presence.OPTIONAL,
    "-": Presence.MEANINGLESS,
    "SN": Presence.DISCOURAGED,
    "X": Presence.FORBIDDEN,
}
_BEYOND_CHANGES = {
    "": 'the line is under no heading like "Party Object"',
    **dict.fromkeys(
        ("signed", "signature", "header", "encrypted", "unprotected", "recipient"),
        "the signed and the encrypted form take a full description",
    ),
}
_INDEX = re.compile(r"\bind(?:ex|ices)(?: value)? (?:into|in|of|to|for) (?:the |all |an? |each )?(\w+)", re.I)
_AS_READ = "the suite reads it so already"


class LinePair(NamedTuple):
    """A line of the known text and of the draft. A new or a gone one lacks either."""

    known: KnownLine | None
    found: ParameterLine | None


def pair_lines(found: Sequence[ParameterLine], known: Sequence[KnownLine], is_excerpt: bool) -> list[LinePair]:
    """Pairs them by name. A new name where another has gone is that one's, unless all else differs too."""
    pairs: list[LinePair] = []
    for owner in dict.fromkeys([*(each.owner for each in found), *(each.owner for each in known)]):
        old, new = [each for each in known if each.owner == owner], [each for each in found if each.owner == owner]
        partners: dict[int, int] = {}
        for at, line in enumerate(new):
            free = (
                index for index, each in enumerate(old) if each.name == line.name and index not in partners.values()
            )
            if (index := next(free, None)) is not None:
                partners[at] = index
        if not is_excerpt:
            _pair_renamed(old, new, partners)
            pairs += [LinePair(each, None) for index, each in enumerate(old) if index not in partners.values()]
        pairs += [LinePair(old[partners[at]] if at in partners else None, line) for at, line in enumerate(new)]
    return pairs


def _pair_renamed(old: Sequence[KnownLine], new: Sequence[ParameterLine], partners: dict[int, int]) -> None:
    candidates = []
    for index in (index for index in range(len(old)) if index not in partners.values()):
        # Its place is after the nearest line before it that both texts have.
        after = max((each for each in partners.values() if each < index), default=-1)
        start = next((at + 1 for at, each in partners.items() if each == after), 0)
        for at in range(start, min((each for each in partners if each >= start), default=len(new))):
            before, now = old[index], known_line(new[at])
            likeness = SequenceMatcher(None, before.name, now.name).ratio()
            if likeness >= 0.5 or squashed(before.type) == squashed(now.type):
                same = (before.type == now.type) + (before.remark == now.remark) + (before.section == now.section) / 2
                candidates.append((-likeness - same, at, index))
    for _, at, index in sorted(candidates):
        if at not in partners and index not in partners.values():
            partners[at] = index


def line_edits(
    pairs: Sequence[LinePair], manuscript: Manuscript, base: Draft, is_excerpt: bool, settled: Collection[str]
) -> Iterator[DraftEdit]:
    """In an order in which they can be made: all but the new parameters go by their old names.

    `settled` has the new parameters whose condition has been read from a sentence.
    """
    pairs = list(_shared_out(pairs, base))
    new = [found for known, found in pairs if found and not known]
    fresh = {squashed(line.owner): line for line in reversed(new) if line.owner not in base.objects}
    for known, found in pairs:
        if known and found:
            yield from _altered(known, found, base)
        elif known:
            position = manuscript.position_of(known.section.rpartition(".")[0])
            yield DraftEdit(position, known.section, known.id, f"{known.id} is gone", (RemoveParameter(known.id),))
    for known, found in pairs:
        if known and found and known.name != found.name:
            yield _edit(found, f"{known.id} is now called {found.name}", RenameParameter(known.id, found.name))
    # A new object comes with the parameter that holds it, and its own parameters after that.
    for line in sorted(new, key=lambda each: each.owner not in base.objects):
        held = (fresh[squashed(name)] for name in _type_names(line.type) if squashed(name) in fresh)
        objects = [AddObject(each.owner, None if is_excerpt else each.section) for each in held]
        yield _edit(line, f"{line.id} is new", *objects, *_added(line, manuscript, base, is_excerpt))
        if line.presence is None and line.id not in settled:
            yield _conditional(line, f"{line.id} has a condition, and is taken as optional")


def _shared_out(pairs: Sequence[LinePair], base: Draft) -> Iterator[LinePair]:
    """A line outside any object, as for `encoding`, lists the values for each object whose own line repeats it."""
    repeated = {(known.name, found.name, found.type) for known, found in pairs if known and found and found.owner}
    shared = {found.name: found for _, found in pairs if found and found.values and not found.owner}
    for known, found in pairs:
        if known and found and not found.owner and (known.name, found.name, found.type) in repeated:
            continue
        if known and found and known.name == found.name in shared and not found.values and _values_of(known, base):
            found = found._replace(values=shared[found.name].values, position=shared[found.name].position)
        yield LinePair(known, found)


def _type_names(notation: str) -> list[str]:
    return [name.strip(" ()[]") for name in notation.split("|")]


def _notation(line: ParameterLine, base: Draft) -> str:
    """The line's type, with the model's name for an object that the draft calls after its parameter."""
    notation = line.type
    for name in _type_names(notation):
        if (owner := object_named(name, base)) in base.objects and squashed(owner) != squashed(name):
            notation = notation.replace(name, owner.title())
    return notation


def _edit(line: ParameterLine, words: str, *changes: Delta, obstacle: str = "", is_slight: bool = False) -> DraftEdit:
    if changes and line.owner in _BEYOND_CHANGES:
        changes, obstacle = (), _BEYOND_CHANGES[line.owner]
    return DraftEdit(line.position, line.section, line.id, words, changes, obstacle, is_slight)


def _conditional(line: ParameterLine, words: str) -> DraftEdit:
    obstacle = "a change can make it depend only on the type of a dialog or an event"
    return _edit(line, words, obstacle=obstacle)._replace(is_of_presence=True)


def _added(line: ParameterLine, manuscript: Manuscript, base: Draft, is_excerpt: bool) -> Iterator[Delta]:
    values = line.values if line.values and squashed(line.type) in ("string", "string[]") else None
    yield AddParameter(
        line.id,
        _notation(line, base),
        optional=line.presence is not Presence.REQUIRED,
        section=None if is_excerpt else line.section,
        values=values,
        listed=("closed" if line.is_closed else "open") if values else None,
        index=_array_of(line, manuscript, base) if "unsignedint" in squashed(line.type) else None,
    )
    if line.presence is Presence.RECOMMENDED:
        yield SetPresence(line.id, Presence.RECOMMENDED)


def _array_of(line: ParameterLine, manuscript: Manuscript, base: Draft) -> str | None:
    """The top-level array of which the line's prose says that the parameter is an index, if it names just one."""
    arrays = {
        word: name
        for name, parameter in base.root.parameters.items()
        if isinstance(parameter.kind, Array) and (held := base.object_in(parameter))
        for word in (name, held.name)
    }
    texts = [each.text for each in manuscript.paragraphs if each.section == line.section]
    if sum(map(is_declaration, texts)) > 1:
        # Where parameters share a section, each is described right after its line.
        texts = [after for before, after in pairwise(texts) if before == line.text]
    named = {arrays.get(word.lower()) for text in texts for word in _INDEX.findall(text)} - {None}
    return named.pop() if len(named) == 1 else None


def _altered(known: KnownLine, found: ParameterLine, base: Draft) -> Iterator[DraftEdit]:
    now, parameter = known_line(found), parameter_of(known.owner, known.name, base)
    if squashed(known.type) != squashed(now.type):
        words, notation = f"the type of {known.id} is now {now.type}", _notation(found, base)
        if parameter and squashed(name_of(parameter.kind)) == squashed(notation):
            yield _edit(found, words, obstacle=_AS_READ, is_slight=True)
        else:
            yield _edit(found, words, RetypeParameter(known.id, notation))
    elif parameter and found.values:
        yield from _revalued(known.id, _values_of(known, base), found)
    # A keyword that changes alone is an edit to a sentence.
    if known.remark == now.remark and (known.presence is now.presence or found.has_keyword):
        return
    if not now.presence:
        yield _conditional(found, f"the condition on {known.id} is edited")
    elif parameter and parameter.presence is now.presence:
        yield _edit(found, f"{known.id} is now {now.presence}", obstacle=_AS_READ, is_slight=True)
    else:
        # Unless it names them, a change passes over the types that should not have the parameter.
        cells = parameter.presence if parameter and isinstance(parameter.presence, Mapping) else {}
        allowed = tuple(name for name, each in cells.items() if each is not Presence.FORBIDDEN)
        change = SetPresence(known.id, now.presence, allowed if Presence.DISCOURAGED in cells.values() else ())
        yield _edit(found, f"{known.id} is now {now.presence}", change)


def parameter_of(owner: str, name: str, draft: Draft) -> Parameter | None:
    return draft.objects[owner].parameters.get(name) if owner in draft.objects else None


def _values_of(line: KnownLine, base: Draft) -> list[str]:
    kinds = leaves(parameter.kind) if (parameter := parameter_of(line.owner, line.name, base)) else ()
    return [value for kind in kinds if isinstance(kind, Choice) for value in kind.values]


def _revalued(name: str, before: Sequence[str], line: ParameterLine) -> Iterator[DraftEdit]:
    if not before:
        listed = "closed" if line.is_closed else "open"
        change = RetypeParameter(name, line.type, line.values, "closed" if line.is_closed else "open")
        yield _edit(line, f"{name} now has a {listed} list of values", change)
        return
    for value in (each for each in dict.fromkeys(line.values) if each not in before):
        yield _edit(line, f'{name} can now be "{value}"', AddValue(name, value))
    for value in (each for each in before if each not in line.values):
        yield _edit(line, f'{name} can no longer be "{value}"', RemoveValue(name, value))


def table_edits(manuscript: Manuscript, base: Draft, former: Mapping[str, str]) -> Iterator[DraftEdit]:
    """The cells that differ from the model, in the tables that have a column for each type of an object."""
    for table in (each for each in manuscript.tables if each.rows[0].cells[:1] == ["Parameter"]):
        owner = object_of(manuscript, table.section, base)
        columns = [cell.replace(" ", "").split(",") for cell in table.rows[0].cells[1:]]
        for (name, *cells), position in table.rows[1:] if owner in base.objects else ():
            name = name.replace(" ", "")
            parameter = parameter_of(owner, former.get(f"{owner}.{name}", name), base)
            differing = defaultdict[Presence, list[str]](list)
            # A cell with a footnote is a condition, which the footnote's sentence states.
            for variants, presence in zip(columns, map(_SYMBOLS.get, cells), strict=False):
                for variant in variants if presence else ():
                    is_known = parameter and variant in base.objects[owner].variants
                    if presence and presence is not (
                        parameter.presence_for(variant) if parameter and is_known else None
                    ):
                        differing[presence].append(variant)
            yield from _cell_edits(f"{owner}.{name}", differing, table.section, position)


def _cell_edits(
    name: str, cells: Mapping[Presence, list[str]], section: str, position: Position
) -> Iterator[DraftEdit]:
    for presence, variants in cells.items():
        words = f"the table makes {name} {presence} for {', '.join(variants)}"
        yield DraftEdit(position, section, name, words, (SetPresence(name, presence, tuple(variants)),))
