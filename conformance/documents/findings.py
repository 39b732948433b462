"""What the validator says about a document."""

import re
from functools import lru_cache
from typing import Any

from msgspec import Struct

from conformance.documents.forms.model import Form, Signature
from conformance.drafts.model import JsonObject, Severity


class Fix(Struct, frozen=True, omit_defaults=True, gc=False):
    """A change to the members of one object. Its three parts are made in this order."""

    remove: tuple[str, ...] = ()
    # Old names to new ones.
    rename: dict[str, str] = {}
    # Names to new values.
    put: dict[str, Any] = {}

    @property
    def names(self) -> tuple[str, ...]:
        """The members that it changes, under their old names and their new ones."""
        return (*self.remove, *self.rename, *self.rename.values(), *self.put)

    def applied_to(self, holder: JsonObject) -> JsonObject:
        """A copy of the object with the change made."""
        remove, rename = self.remove, self.rename
        if remove or rename:
            holder = {rename.get(name, name): value for name, value in holder.items() if name not in remove}
        return holder | self.put


class Finding(Struct, omit_defaults=True, gc=False):
    rule: str
    severity: Severity
    draft: str
    section: str
    pointer: str
    message: str
    # A waived finding is still reported, but does not make the document invalid.
    waived: bool = False
    # The members that were opened to reach the JSON that `pointer` is in, such as "/ciphertext/payload".
    within: str = ""
    # What clears the finding without a new error. It changes the object that holds the member at `pointer`.
    fix: Fix | None = None


class Report(Struct, omit_defaults=True):
    source: str
    draft: str
    # None when the input is no JSON object at all.
    form: Form | None
    # None when no verdict is possible.
    valid: bool | None
    findings: list[Finding]
    # Why the source could not be read: a missing path, or input past a limit.
    error: str | None = None
    # Outermost first. Trust is told here and never decides `valid`.
    signatures: tuple[Signature, ...] = ()
    # The revision whose parameter names the document uses, where that is not the one on its label.
    resembles: str | None = None
    # For an invalid document, the other revisions that it is valid under.
    valid_under: tuple[str, ...] = ()

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error" and not finding.waived]


@lru_cache(maxsize=256)
def worded(message: str, severity: Severity) -> str:
    """The message for a finding of this severity: only an error says "must". What it quotes stays as it is."""
    if severity == "error":
        return message
    return re.sub(r'("(?:\\.|[^"\\])*+"?)|\bmust\b', lambda found: found[1] or "should", message)
