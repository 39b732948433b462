"""The manifest that describes a folder of vectors. vectors/README.md is its reference."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from conformance.drafts.model import Severity
from conformance.drafts.proposals import Proposal
from conformance.operations import GENERAL
from conformance.vectors.derived import WAY
from conformance.vectors.recipes import BytesRecipe

FORMAT = "vcon-conformance-vectors"
LAYOUT_FORMAT = "vcon-conformance-layout"
VERSION = 1
# How the id of a user's own vCon starts.
OWN = "own."


# accept: clearly valid. either: valid, but a refusal is no fault. reject: a validator refuses it.
# refuse: every reader refuses it. contested: shown and not scored.
Expectation = Literal["accept", "either", "reject", "refuse", "contested"]
# Which headers of a signed or encrypted form name its algorithms.
LayoutName = Literal["unprotected", "protected", "repeated"]


class ExpectedFinding(Struct, frozen=True):
    rule: str
    severity: Severity
    pointer: str


class Fact(Struct, frozen=True, omit_defaults=True):
    """Something that must hold of a document that an implementation makes."""

    pointer: str
    # The values that are right. None among them allows the parameter to be absent.
    one_of: tuple[Any, ...]
    severity: Severity = "error"


class FieldShape(Struct, frozen=True):
    """A shape that public producers write, and how many of those that were surveyed have it."""

    name: str
    words: str
    files: int
    producers: int
    of_files: int
    of_producers: int


class Vector(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    file: str
    summary: str
    section: str
    # What the vector is about.
    pointer: str
    # None where no verdict is possible.
    valid: bool | None
    expect: Expectation
    # The valid vector that this one was made from, by one change.
    twin: str | None = None
    # Every finding that the draft calls for. The first is the point of the vector.
    findings: tuple[ExpectedFinding, ...] = ()
    # Empty for a vector that asks more than any implementation is bound to check.
    operations: tuple[str, ...] = GENERAL
    # What an implementation has to claim to be sent this vector in `validate` and `roundtrip`.
    forms: tuple[str, ...] = ("unsigned",)
    # How much a wrong verdict weighs. Below error where the draft only says SHOULD.
    severity: Severity = "error"
    # The name of the test identity whose key and certificates go with the call.
    identity: str | None = None
    arguments: dict[str, Any] = {}
    # The ids of other vectors: the one that this form protects, and the version that this one was derived from.
    inner: str | None = None
    prior: str | None = None
    # For a legacy vector with one right upgrade, the id of that.
    upgrade: str | None = None
    # Whether the findings take the external files and the media itself into account.
    with_content: bool = False
    facts: tuple[Fact, ...] = ()
    # For a scenario with words that a shim may not know: the id of one with a word that no shim knows.
    # Only a shim that answers `unsupported` to that one is graded on this one.
    words_probe: str | None = None
    # Whether it is about something that no draft demands, and so decides no role.
    optional: bool = False
    # For a signed or encrypted form: its header layout, and the others in which the same case exists.
    layout: LayoutName | None = None
    other_layouts: tuple[LayoutName, ...] = ()
    # For a vector of the field set. `parts` have each a part of it alone, and have to be taken before it is blamed.
    shape: FieldShape | None = None
    parts: tuple[str, ...] = ()
    # For a large vector: how its bytes are made, and those in its other layouts. Only an exported set has its file.
    recipe: BytesRecipe | None = None
    other_recipes: dict[LayoutName, BytesRecipe] = {}
    # For one that has to be refused: the check that is missing if it is taken, as a `lapse.` code of judge.wording.
    lapse: str | None = None
    # The id of a vector that has to be refused. If that is taken, a wrong verdict on this one has the same cause.
    explained_by: str | None = None
    # For a user's own vCon: the rules of its errors. Their places are not kept, since a name in a body can be data.
    breaks: tuple[str, ...] = ()

    def recipe_in(self, layout: str | None) -> BytesRecipe | None:
        return next((recipe for name, recipe in self.other_recipes.items() if name == layout), self.recipe)

    @property
    def rule(self) -> str | None:
        return self.findings[0].rule if self.findings else None

    @property
    def is_own(self) -> bool:
        return self.id.startswith(OWN)

    @property
    def way(self) -> str | None:
        """For a copy that is sent through another of the library's calls, the name of that way."""
        return self.arguments.get("way")

    @property
    def original(self) -> str:
        return self.id.rpartition(WAY)[0] if self.way else self.id


class VectorManifest(Struct, frozen=True, omit_defaults=True):
    format: str
    version: int
    draft: str
    vectors: tuple[Vector, ...]
    # Where the draft is a file of changes.
    proposal: Proposal | None = None


class LayoutFile(Struct, frozen=True, omit_defaults=True):
    """The vectors of a draft in one other header layout. They are so alike that one file packs far better than many."""

    format: str
    version: int
    # By id. Each character stands for one byte.
    vectors: dict[str, str]
    # Characters beyond Latin-1 that stand for long texts which several vectors have. An exported set has none.
    shared: dict[Annotated[str, Meta(min_length=1, max_length=1)], str] = {}


def find_loop(vectors: Mapping[str, Vector]) -> str | None:
    """The id of a vector that is among its own twins, which only a damaged file can have."""
    settled: set[str] = set()
    for start in vectors:
        line: set[str] = set()
        name: str | None = start
        while name and name in vectors and name not in settled:
            if name in line:
                return name
            line.add(name)
            name = vectors[name].twin
        settled |= line
    return None
