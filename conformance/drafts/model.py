"""The vocabulary in which a draft's format is described."""

from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

MAX_INTEGER = 2**53 - 1

JsonObject = dict[str, Any]
Severity = Literal["error", "warning", "note"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "note")
# Stands in for a severity or an expectation until an entry of rulings.toml sets it.
RULED: Any = "ruled"
# Starts the `known_as` of a parameter that a small revision adds, so that no check takes it for another.
ADDED = "+"


class Presence(StrEnum):
    """Whether a parameter belongs in its object. The value ends the id of the rule that says so."""

    REQUIRED = "required"
    RECOMMENDED = "recommended"
    OPTIONAL = "optional"
    MEANINGLESS = "meaningless"
    DISCOURAGED = "discouraged"
    FORBIDDEN = "forbidden"


UNWANTED = (Presence.MEANINGLESS, Presence.DISCOURAGED, Presence.FORBIDDEN)


class Text(Struct, frozen=True):
    """A string: free, in one of core's syntaxes such as `date`, or matching a pattern of an extension's."""

    syntax: str | None = None
    pattern: "Pattern | None" = None
    # Narrower than `pattern`. A string that misses only this gets a warning.
    preferred: "Pattern | None" = None


class Pattern(Struct, frozen=True):
    """A regular expression for a whole string or a test of one, and the words for it, such as "a language tag"."""

    expression: str | Callable[[str], object]
    means: str


class Boolean(Struct, frozen=True):
    """True or false."""


class Choice(Struct, frozen=True):
    """A string from a list. Off a closed list is an error, off an open one a warning."""

    values: tuple[str, ...]
    closed: bool = True
    extensible: bool = False
    syntax: str | None = None
    # The severity of a value off an extensible list when an unknown extension is declared.
    if_extended: Severity = "warning"


class Number(Struct, frozen=True):
    """A number that is not negative. With `bounds` a whole number between them, with `span` any number in it."""

    bounds: tuple[int, int] | None = None
    span: tuple[float, float] | None = None


class Index(Struct, frozen=True):
    """A position in a top-level array, at an element of one of `types` if any are given."""

    array: str
    types: tuple[str, ...] = ()


class Anything(Struct, frozen=True):
    """Any JSON value, opaque to the format."""


class Null(Struct, frozen=True):
    """`null` as a value with a meaning of its own."""


class Nested(Struct, frozen=True):
    """An object of the named type."""

    name: str


class Array(Struct, frozen=True):
    """An array whose elements are all of one kind."""

    item: "Kind"


class Map(Struct, frozen=True):
    """An object whose names are free."""

    item: "Kind"


class Either(Struct, frozen=True):
    """One of several kinds, each of a different JSON type."""

    options: tuple["Kind", ...]


Kind = Text | Choice | Boolean | Number | Index | Anything | Null | Nested | Array | Map | Either


def one_or_many(kind: Kind) -> Either:
    return Either((kind, Array(kind)))


def leaves(kind: Kind) -> Iterator[Kind]:
    """The kinds that are left when arrays and alternatives are opened."""
    if isinstance(kind, Array | Map):
        yield from leaves(kind.item)
    elif isinstance(kind, Either):
        for option in kind.options:
            yield from leaves(option)
    else:
        yield kind


_JSON_TYPES: dict[type, tuple[type, ...]] = {
    Text: (str,),
    Choice: (str,),
    Number: (int, float),
    Index: (int, float),
    Null: (type(None),),
    Nested: (dict,),
    Array: (list,),
    Map: (dict,),
    Boolean: (bool,),
    Anything: (str, int, float, bool, type(None), dict, list),
}


def by_json_type(kind: Kind) -> dict[type, Kind]:
    """For each Python type that a parsed value can have here, the kind that it then is."""
    options = kind.options if isinstance(kind, Either) else (kind,)
    return {json_type: option for option in options for json_type in _JSON_TYPES[type(option)]}


class Parameter(Struct, frozen=True):
    """One member of an object, with the section that defines it, its kind of value and whether it has to be there."""

    name: str
    section: str
    kind: Kind
    # A mapping gives the presence for each value of the object's `type`.
    presence: Presence | Mapping[str, Presence] = Presence.OPTIONAL
    # The name by which the checks know it, if a small revision has renamed or added it. See former.py.
    known_as: str = ""

    @property
    def takes_null(self) -> bool:
        """Whether `null` is a value of its own, and not just the lack of one."""
        return isinstance(by_json_type(self.kind).get(type(None)), Null)

    def presence_for(self, variant: str | None) -> Presence:
        presence = self.presence
        return presence if isinstance(presence, str) else presence.get(variant or "") or Presence.OPTIONAL


class ObjectType(Struct, frozen=True):
    """A sort of object, such as a party. Its name starts the ids of its rules."""

    name: str
    section: str
    parameters: Mapping[str, Parameter]
    # The values of `type` that decide which parameters apply.
    variants: tuple[str, ...] = ()
    # Names from older syntaxes and library usages, with what to write instead.
    legacy_names: Mapping[str, str] = {}
    # Whether `{}` is such an object, whatever parameters it would otherwise need.
    may_be_empty: bool = False
    # Whether a `type` that an extension defines can give the parameters that depend on it another shape.
    open_variants: bool = False

    def variant_of(self, value: Mapping[str, object]) -> str | None:
        variant = value.get("type")
        return variant if isinstance(variant, str) and variant in self.variants else None


def named(*parameters: Parameter) -> dict[str, Parameter]:
    """The parameters by name, as an `ObjectType` takes them."""
    return {parameter.name: parameter for parameter in parameters}


class Circumstance(StrEnum):
    """What can make a finding milder than its rule. The value completes "when ..."."""

    REDACTED = "the vCon is redacted"
    AMENDED = "the vCon adds to a prior version"
    ANY_EXTENSION = "the vCon declares an extension"
    UNKNOWN_EXTENSION = "the vCon declares an extension that is not known"
    TOKEN_UNLISTED = "`extensions` does not name this extension"
    NO_DIALOGS = "the vCon has no dialogs, and the index is absent or 0"
    EMPTY_BODY = 'the body is ""'
    PADDED_DIGEST = "padding is all that is wrong"


class Excuse(Struct, frozen=True):
    """Lowers a finding to `severity` in one circumstance."""

    when: Circumstance
    severity: Severity = "warning"


class Rule(Struct, frozen=True):
    """One thing that the validator checks. A finding has its `severity`, unless one of its `excuses` holds."""

    id: str
    section: str
    severity: Severity
    text: str
    # How an extension settles an ambiguity of its draft. The rulings on core are in rulings.toml.
    ruling: str = ""
    contested: bool = False
    # A finding says that the document cannot be judged, not that it is wrong.
    withholds_verdict: bool = False
    excuses: tuple[Excuse, ...] = ()

    def with_severity(self, severity: Severity) -> "Rule":
        """The same rule with another severity, and with "must" or "should" to match."""
        text = self.text.replace("should", "must") if severity == "error" else self.text.replace("must", "should")
        return replace(self, severity=severity, text=text)


def is_null_body(value: JsonObject, name: str) -> bool:
    """Whether `null` is the content itself, and not a parameter without a value."""
    return name == "body" and name in value and value.get("encoding") is not None
