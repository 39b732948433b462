"""The record of what the suite knows of an extension. `extensions.define_extension` makes one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from conformance.drafts.model import JsonObject, Kind, ObjectType

T = TypeVar("T")


class Maker(Protocol):
    """The generator, as an extension sees it."""

    # The document that is being made.
    root: JsonObject

    def make(self, kind: Kind, name: str) -> Any:
        """A value of that kind for a parameter of that name."""

    def pick(self, options: Sequence[T]) -> T:
        """One of the options. The first should be the plainest."""


class DataSchema(Protocol):
    """A JSON Schema of an extension's data."""

    # It stands alone: any `$ref` in it points into itself.
    schema: JsonObject

    def objections(self, value: Any, sizes: Mapping[str, int]) -> Iterable[tuple[str, str, str]]:
        """Each fault's rule, its pointer within the value and a message. `sizes` are those of the vCon's arrays."""


class Site(Struct, frozen=True):
    """Where an extension's data sits in a vCon."""

    # A top-level array, or "" for the top-level object itself.
    array: str
    # The extension's object type that describes the element: only what it adds to core or asks beyond it.
    object: str
    # The parameter and the values that mark an element. Without one, any of the object's parameters does.
    marker: tuple[str, tuple[str, ...]] | None = None
    # The object type that describes the element's JSON body.
    body: str | None = None
    # Whether that body has to be inline under the encoding "json". If not, it is read in any encoding.
    inline_json: bool = True
    # A further test of the element, where a name or a marker is not enough.
    when: Callable[[JsonObject], bool] | None = None
    # Whether such data shows that the extension is in use. A shared name and misplaced data do not.
    telling: bool = True
    # Changes a generated element so that it also passes the checks that the description does not show.
    settle: Callable[[Maker, JsonObject], None] | None = None
    # Which of `party` and `dialog` are 0 where none in particular applies, so that a migration can add them.
    zero_for_none: tuple[str, ...] = ()
    # Whether the body has to be a string that holds the JSON text, and not the value itself.
    in_string: bool = False
    # Whether such data is the extension's only in a vCon that lists its token.
    needs_token: bool = False

    @property
    def adds_type(self) -> bool:
        """Whether its marker is a further value of a list that core closes."""
        return self.marker is not None and self.array in ("dialog", "events")

    def holds(self, owner: ObjectType, element: JsonObject) -> bool:
        """Whether an element of the array has the extension's data. `owner` is the type that `object` names."""
        if self.when and not self.when(element):
            return False
        if self.marker:
            return element.get(self.marker[0]) in self.marker[1]
        return not owner.parameters.keys().isdisjoint(element)


class Extension(Struct, frozen=True):
    # Starts the id of each of its rules.
    prefix: str
    # None for one that is never named in `extensions`.
    token: str | None
    # The section on the token, which also stands for the extension as a whole.
    section: str
    sites: tuple[Site, ...]
    # The ids of the rules whose finding takes the place of core's at the same pointer.
    supersedes: frozenset[str]
    # Whether nobody would write its data by chance, so that a revision can demand the token for it.
    unmistakable: bool = False
    # Where its vectors are, if not with the suite's.
    vectors: Path | None = None
    # False for a mere convention, which no implementation can fail.
    binding: bool = True
    # Spellings of the token that libraries have written, and that a migration corrects.
    former_tokens: tuple[str, ...] = ()
    # Whether its parameters were once core's own, so that a migration adds the token where they are in use.
    formerly_core: bool = False
    # Given the `data` of an `extend` task, yields each text that must not be kept, with the id of the rule against it.
    secrets: Callable[[JsonObject], Iterable[tuple[str, str]]] = lambda data: ()
    # For a data file: the schemas of each site's "parameters" and "body". They are applied in place of the objects.
    schemas: Mapping[Site, Mapping[str, DataSchema]] | None = None
