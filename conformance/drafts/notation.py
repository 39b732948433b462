"""The draft's own notation for types, such as `"UnsignedInt" | "UnsignedInt[]"`, read into kinds and written again."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from conformance.drafts.model import (
    MAX_INTEGER,
    Anything,
    Array,
    Boolean,
    Choice,
    Either,
    Index,
    Kind,
    Map,
    Nested,
    Null,
    Number,
    Text,
    by_json_type,
)
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, quote

TYPES: dict[str, Kind] = {
    "String": Text(),
    "Boolean": Boolean(),
    "Date": Text("date"),
    "Mediatype": Text("mediatype"),
    "ContentHash": Text("hash"),
    "UnsignedInt": Number((0, MAX_INTEGER)),
    "UnsignedFloat": Number(),
    "*": Anything(),
    "null": Null(),
    # The draft has no names for these two. It writes a URL as a String.
    "Object": Map(Anything()),
    "HttpsUrl": Text("url"),
}
_LONGEST = 200
_DEEPEST = 4


def squashed(name: str) -> str:
    """A name without what the draft varies: it writes SessionId and Party_History for session_id and party_history."""
    return name.lower().replace("_", "")


def parse_type(text: str, objects: Iterable[str] = ()) -> Kind:
    """The kind that a type stands for. `objects` are the names of the objects that it can name.

    The draft's quotes and backslashes are passed over. Raises SetupError for what is no type.
    """
    return _parse_type(text, tuple(objects))


@lru_cache(maxsize=256)
def _parse_type(text: str, objects: tuple[str, ...]) -> Kind:
    known = TYPES | {name_of(Nested(name)): Nested(name) for name in objects}
    by_name = {squashed(name): kind for name, kind in known.items()}
    tokens = re.findall(r"[\w-]+|\[\s*\]|[^\s\"'\\]", text.replace("\\", ""))[::-1]
    malformed = SetupError(f'{quote(text)} is no type; write one like "String", "String[]" or "String | String[]"')

    def union() -> Kind:
        options = [term()]
        while tokens[-1:] == ["|"]:
            tokens.pop()
            options.append(term())
        return either(options)

    def term() -> Kind:
        token = tokens.pop() if tokens else ""
        if token == "(":
            kind = union()
            if not tokens or tokens.pop() != ")":
                raise malformed
        elif squashed(token) in by_name:
            kind = by_name[squashed(token)]
        elif token[:1].isalnum():
            hint = did_you_mean(token, known) or f"; the types are {', '.join(known)}"
            raise SetupError(f"there is no type {quote(token)}{hint}")
        else:
            raise malformed
        while tokens and tokens[-1].startswith("[") and tokens[-1].endswith("]"):
            tokens.pop()
            kind = Array(kind)
        return kind

    if len(text) > _LONGEST:
        raise SetupError(f"a type has at most {_LONGEST} characters")
    kind = union()
    if tokens or isinstance(kind, Null):
        raise malformed
    if max(depth for depth, _ in shapes(kind)) > _DEEPEST:
        raise SetupError(f"arrays are nested at most {_DEEPEST} deep")
    return kind


def either(kinds: Iterable[Kind]) -> Kind:
    """The kind that allows what any of these does. Alternatives of one JSON type are joined."""
    joined: dict[type, Kind] = {}
    for option in (option for kind in kinds for option in _options(kind)):
        if isinstance(option, Anything):
            return option
        json_type = next(iter(by_json_type(option)))
        other = joined.get(json_type, option)
        widest = next((each for each in (Text(), Number()) if each in (option, other)), None)
        if isinstance(option, Array) and isinstance(other, Array):
            joined[json_type] = Array(either((other.item, option.item)))
        elif widest or other == option:
            joined[json_type] = widest or option
        else:
            raise SetupError(f"a reader cannot tell {name_of(other)} from {name_of(option)}; choose one")
    first, *others = joined.values()
    return Either((first, *others)) if others else first


def _options(kind: Kind) -> tuple[Kind, ...]:
    return kind.options if isinstance(kind, Either) else (kind,)


def name_of(kind: Kind) -> str:
    """A kind as the draft writes it, without the quotes. That does not show a list of values or an index."""
    match kind:
        case Either(options):
            return " | ".join(map(name_of, options))
        case Array(item):
            return f"({name_of(item)})[]" if isinstance(item, Either) else f"{name_of(item)}[]"
        case Nested(name):
            return name.title().replace("_", "")
        case Text(syntax) | Choice(syntax=syntax):
            return {"date": "Date", "mediatype": "Mediatype", "hash": "ContentHash"}.get(syntax or "", "String")
        case Index() | Number((_, _)):
            return "UnsignedInt"
        case Number():
            return "UnsignedFloat"
    return "Object" if isinstance(kind, Map) else next(name for name, each in TYPES.items() if each == kind)


def shapes(kind: Kind, depth: int = 0) -> list[tuple[int, Kind]]:
    """Each kind that is left when arrays and alternatives are opened, with the number of arrays around it."""
    if isinstance(kind, Either):
        return [shape for option in kind.options for shape in shapes(option, depth)]
    return shapes(kind.item, depth + 1) if isinstance(kind, Array) else [(depth, kind)]


def with_leaves(kind: Kind, changed: Callable[[Kind], Kind]) -> Kind:
    """The same arrays and alternatives around other kinds."""
    if isinstance(kind, Either):
        return Either(tuple(with_leaves(option, changed) for option in kind.options))
    return Array(with_leaves(kind.item, changed)) if isinstance(kind, Array) else changed(kind)
