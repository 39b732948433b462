"""What the validator says about a document."""

from typing import Literal

from msgspec import Struct

from conformance.requirements.model import Severity

Form = Literal["unsigned", "signed", "encrypted"]


class Finding(Struct, omit_defaults=True, gc=False):
    rule: str
    severity: Severity
    draft: str
    section: str
    pointer: str
    message: str
    # A waived finding is still reported, but does not make the document invalid.
    waived: bool = False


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

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error" and not finding.waived]
