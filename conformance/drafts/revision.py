"""What the registry knows of a revision before its description is loaded."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts.model import Severity

if TYPE_CHECKING:
    from conformance.drafts.changes import Delta


class Traits(Struct, frozen=True):
    """What sets revisions apart and cannot be read from their parameters. The defaults are those of the oldest."""

    # The section that says what becomes of parameters that the draft does not define.
    extending_section: str = "4.1"
    # The name of the list of extensions that a reader has to support.
    critical: str = "critical"
    # An amended vCon holds a copy of the prior version, and not only what is new.
    amending_copies: bool = False
    # A body that is the empty string can do without an encoding.
    unencoded_empty_bodies: bool = False
    # Under the encoding "json" a body is the value itself, and not a string that holds its text.
    json_values: bool = False
    # A table says which parameters each type of dialog can have.
    dialog_table: bool = False
    # A transfer can clearly point at a recording set.
    sets_are_calls: bool = False
    # There are sessions and events, in place of recording sets, transfer dialogs and party histories.
    has_sessions: bool = False
    # An index has to resolve even after redaction.
    strict_indices: bool = False
    # `{}` is clearly a dialog.
    empty_dialogs: bool = False
    # A media type has no parameters, such as a charset.
    bare_mediatypes: bool = False
    # The severity of a value off an extensible list when an unknown extension is declared.
    if_extended: Severity = "warning"


class Revision(Struct, frozen=True, eq=False):
    name: str
    # The label: the value of the `vcon` parameter.
    syntax: str
    # The revision that came before in time, whichever neighbour the description is written from.
    parent: "Revision | None" = None
    traits: Traits = Traits()
    # The module in `revisions` whose DRAFT describes it. Without one, it is its parent with `changes` made in order.
    module: str | None = None
    changes: "tuple[Delta, ...]" = ()
    # Whether a user's file describes it. No label picks such a revision, and no adapter can claim it.
    is_proposed: bool = False

    def followed_by(self, name: str, syntax: str | None = None, module: str | None = None, **traits: Any) -> "Revision":
        """The next revision. It keeps this one's label and traits, except for those given."""
        return Revision(name, syntax or self.syntax, self, replace(self.traits, **traits), module)

    @property
    def described(self) -> "Revision":
        """This revision if it has a full description, and otherwise its nearest ancestor that has."""
        return next(each for each in self.lineage() if each.module)

    def lineage(self) -> Iterator["Revision"]:
        """This revision, its parent, and so on back to the oldest."""
        revision: Revision | None = self
        while revision:
            yield revision
            revision = revision.parent

    def is_older_than(self, other: "Revision") -> bool:
        """Whether `other` has a later label. False for revisions that share one."""
        return self.syntax != other.syntax and any(each.syntax == self.syntax for each in other.lineage())
