"""The vocabulary in which the usages of producers are described.

`owners`, `names` and `values` are lists with spaces between their entries. Names and values are compared without
regard to case, hyphens and underscores. `migrate` applies a usage that is `certain`; any other is only advice.
"""

from collections.abc import Callable
from typing import Any

from msgspec import Struct

from conformance.documents.findings import Fix
from conformance.drafts.model import JsonObject

# Gives the new value from the old one and the object that holds it, or None where the usage does not apply.
Conversion = Callable[[Any, JsonObject], Any]
# A test of the object that holds a value.
Condition = Callable[[JsonObject], object]


class OtherName(Struct, frozen=True):
    """A member that belongs under the parameter `home`, if its value is valid there."""

    owners: str
    names: str
    home: str
    why: str = ""
    convert: Conversion | None = None
    certain: bool = False
    # Whether all the members in `names` become one.
    joins: bool = False


class OtherValue(Struct, frozen=True):
    """Values of a parameter that the draft calls `to`. Without `values`, it is any value off the draft's list."""

    owners: str
    names: str
    values: str
    to: str
    why: str = ""
    when: Condition | None = None
    certain: bool = False


class OtherSpelling(Struct, frozen=True):
    """A string that says the right thing in another notation than `syntax`, wherever that syntax is asked for."""

    syntax: str
    convert: Callable[[str], str | None]
    # What the notation is. Without it, the syntax's own diagnosis says all that is needed.
    why: str = ""
    certain: bool = False


class NoHome(Struct, frozen=True):
    """A member, or some values of a parameter, that nothing can simply replace. `why` says how to keep the data."""

    owners: str
    names: str
    why: str
    values: str = ""


Usage = OtherName | OtherValue | OtherSpelling | NoHome


class Suggestion(Struct, frozen=True):
    # What to do, as the end of a message. Empty where the finding says it already.
    words: str
    # The same as data. None where it takes a person.
    fix: Fix | None = None
    # Whether the fix rests on no guess, so that `migrate` applies it.
    certain: bool = False
    # The parameter where the value belongs.
    home: str | None = None
    # Whether it rests only on the likeness of two words.
    is_guess: bool = False
    # The entry that it comes from, unless it follows from the draft alone.
    usage: Usage | None = None
