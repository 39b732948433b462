"""What `spec check` finds."""

from msgspec import Struct

from conformance.drafts.model import Severity


class Remark(Struct, frozen=True, kw_only=True):
    """All that has one cause."""

    # Such as "schema.looser". docs/spec.md lists them.
    kind: str
    severity: Severity
    # Where the prose speaks of it. Empty for what concerns the whole draft.
    section: str = ""
    rule: str = ""
    # Our ruling, if the rule is a contested one.
    contested: str = ""
    pointer: str = ""
    message: str
    # The examples or the vectors that show it. The smallest vector comes first.
    examples: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()
    # The place in that vector, with its value.
    excerpt: str = ""
