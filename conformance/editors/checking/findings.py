"""What `spec check` finds, and how what has one cause is folded."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts.model import SEVERITIES, Severity
from conformance.editors.reading.manuscript import Position

_OF_GRAMMARS = {
    "stricter": "refuses a valid vector",
    "looser": "accepts an invalid vector",
    "depends": "refuses an invalid vector only in some validators",
    "should": "does not see rules that only warn",
    "beyond": "cannot say some rules",
    "forms": "does not describe a form",
    "missing": "lacks a parameter of the prose",
    "extra": "has a parameter that the prose lacks",
    "unread": "could not be used",
}
KINDS = {
    "example.prose": "An example breaks a rule",
    "example.schema": "The draft's schema refuses an example",
    "example.core-schema": "Core's schema refuses an example",
    "example.cddl": "The draft's CDDL refuses an example",
    "example.broken": "A listing is not JSON",
    "example.copy": "An example is not the one in its file",
    "example.unjudged": "A listing was not judged",
    "example.unread": "Paths among the example files were passed over",
    "iana.missing": "An IANA table lacks a parameter or a value of the prose",
    "iana.extra": "An IANA table has a parameter or a value that the prose lacks",
    "iana.none": "An object has no IANA table",
    "schema.copy": "The printed schema is not the one in its file",
    "schema.format": "A `format` refuses what the prose allows",
    "text.changed": "No change says what an edit does",
    "text.edit": "The text differs from the revision, and is judged as it is edited",
    "text.include": "An include was not read",
    "text.lost": "A grammar or an included listing was checked before, and is not now",
    "text.model": "The suite reads a parameter otherwise than its line says",
    "text.prose": "An edit probably changes no rule",
    "text.unchecked": "A grammar beside the draft was not checked",
    **{f"schema.{kind}": f"The schema {words}" for kind, words in _OF_GRAMMARS.items()},
    **{f"cddl.{kind}": f"The CDDL {words}" for kind, words in _OF_GRAMMARS.items()},
}


class DraftFinding(Struct, frozen=True, kw_only=True):
    """One thing that is wrong with a draft, with everything that shows it."""

    # One of KINDS.
    kind: str
    severity: Severity
    file: str
    line: int
    # Where the prose speaks of it. Empty for what concerns the whole draft.
    section: str = ""
    # Set where that section is in another draft, as core's is when an extension is checked.
    draft: str = ""
    rule: str = ""
    # Our ruling, if the rule is a contested one.
    contested: str = ""
    pointer: str = ""
    message: str
    # The list that ends the message: parameters, values or rules.
    names: tuple[str, ...] = ()
    # The examples or the vectors that show it. The smallest vector comes first.
    examples: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()
    # The pointer and its value in the smallest vector.
    excerpt: str = ""
    # Each other file and line at which it shows, as "file:line".
    also_at: tuple[str, ...] = ()

    @property
    def position(self) -> Position:
        return Position(self.file, self.line)

    @property
    def text(self) -> str:
        return f"{self.message}: {', '.join(self.names)}" if self.names else self.message


class PlacedFinding(NamedTuple):
    """A finding at one place. Its cause and its subject hold no line or section number, and so last."""

    finding: DraftFinding
    # The same for all that is folded into one finding of this kind.
    cause: str
    # What has the fault: an example and a pointer, a parameter or a rule.
    subject: str


def occurrence(
    kind: str, severity: Severity, message: str, position: Position, cause: str, subject: str = "", **fields: Any
) -> PlacedFinding:
    file, line = position
    finding = DraftFinding(kind=kind, severity=severity, file=file, line=line, message=message, **fields)
    return PlacedFinding(finding, cause, subject)


def fold(
    occurrences: Iterable[PlacedFinding], apart: Callable[[PlacedFinding], Hashable] = lambda each: None
) -> list[PlacedFinding]:
    """One for each cause and severity, worst first. `apart` keeps those from being folded for which it differs."""
    groups: dict[Hashable, list[PlacedFinding]] = {}
    for each in occurrences:
        groups.setdefault((each.finding.kind, each.finding.severity, each.cause, apart(each)), []).append(each)
    folded = (group[0]._replace(finding=_folded([each.finding for each in group])) for group in groups.values())
    return sorted(folded, key=lambda each: _rank(each.finding))


def _rank(finding: DraftFinding) -> tuple[int, bool, bool, int]:
    """Within a severity the edits come first, then what is not contested, then what shows most often."""
    is_edit = finding.kind in ("text.edit", "text.changed")
    return SEVERITIES.index(finding.severity), not is_edit, bool(finding.contested), -len(finding.also_at)


def _folded(findings: list[DraftFinding]) -> DraftFinding:
    first = findings[0]
    others = [each.pointer for each in findings if each.examples == first.examples and each.message != first.message]
    lists = {
        name: tuple(dict.fromkeys(item for each in findings for item in getattr(each, name)))
        for name in ("names", "examples", "vectors")
    }
    return replace(
        first,
        message=f"{first.message} (also at {others[0]})" if others and others[0] else first.message,
        also_at=tuple(dict.fromkeys(str(each.position) for each in findings))[1:],
        **lists,
    )
