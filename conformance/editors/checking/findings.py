"""What `spec check` finds."""

from msgspec import Struct

from conformance.drafts.model import Severity


class DraftFinding(Struct, frozen=True, kw_only=True):
    """One thing that is wrong with a draft, with everything that shows it."""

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
    # The pointer and its value in the smallest vector.
    excerpt: str = ""
