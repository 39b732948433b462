"""Faults in a document that an implementation wrote."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from conformance.documents.diff import Change, diff
from conformance.documents.findings import Finding
from conformance.documents.forms.model import Opened, RawFinding
from conformance.documents.opaque import ABSENT
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.judge.faults import Difference, Fault, Kind
from conformance.judge.habits import habit_of
from conformance.util import pointers
from conformance.util.errors import LimitError
from conformance.util.text import quote
from conformance.validator.document import Validator

_KINDS: dict[str, tuple[Kind, str]] = {
    "lost": ("data-lost", "loses {}"),
    "renamed": ("data-lost", "renames {}"),
    "added": ("data-added", "invents {}"),
    "changed": ("data-changed", "changes {}"),
    "reordered": ("data-changed", "reorders {}"),
}
# Warnings that are held against a writer although the diff sees no change of meaning in them.
_CARELESS_WRITING = ("parameter.null", "json.bom", "json.duplicate", "index.float")


def open_output(validator: Validator, data: bytes) -> Opened:
    """What an implementation wrote, where passing a limit is its fault and not the run's."""
    try:
        return validator.open(data)
    except LimitError as error:
        return Opened(findings=[RawFinding("json.syntax", "", str(error), "")])


def carried_faults(validator: Validator, before: Opened, after: Opened) -> list[Fault]:
    """What was lost, changed or invented in the vCon, and what it now breaks that it did not before."""
    draft = validator.draft
    findings = [f for f in validator.judge(after).findings if f.severity == "error" or f.rule in _CARELESS_WRITING]
    if before.document is None or after.document is None:
        return [written_fault(draft, finding) for finding in findings]
    changes = diff(draft, before.document, after.document)
    faults = [change_fault(draft, change) for change in changes]
    if findings:
        known = {(finding.rule, finding.pointer) for finding in validator.judge(before).findings}
        new = (finding for finding in findings if (finding.rule, finding.pointer) not in known)
        faults += [written_fault(draft, finding) for finding in _not_caused_by(changes, faults, new)]
    return faults


def document_faults(draft: Draft, expected: JsonObject, found: JsonObject) -> list[Fault]:
    return [change_fault(draft, change) for change in diff(draft, expected, found)]


def _not_caused_by(changes: list[Change], faults: list[Fault], findings: Iterable[Finding]) -> Iterator[Finding]:
    """A loss makes its neighbours invalid too, and is still one gap. Only bad spelling is surely a fault of its own."""
    damaged = [pointers.join(c.steps) for c, fault in zip(changes, faults, strict=True) if fault.severity == "error"]
    for finding in findings:
        # A null body is good content until its encoding is lost.
        is_spelling = finding.rule in (*_CARELESS_WRITING, "date.syntax") and not finding.pointer.endswith("/body")
        if not damaged or (is_spelling and not any(pointers.contains(place, finding.pointer) for place in damaged)):
            yield finding


def written_fault(draft: Draft, finding: Finding) -> Fault:
    pattern = draft.pattern(finding.pointer)
    message = f"writes a document that breaks {finding.rule}: {finding.message}"
    cause = f"{finding.rule} {pattern}" if finding.rule in ("parameter.unknown", "parameter.legacy") else finding.rule
    section = finding.section
    if not draft.extension and finding.draft != draft.name:
        # The gap is listed under core, where the extension's section number would mean something else.
        section, message = draft.extending_section, f"{message} ({finding.draft} §{finding.section})"
    return Fault("writes-invalid", finding.severity, section, pattern, message, cause, finding.rule)


def change_fault(draft: Draft, change: Change) -> Fault:
    pointer = pointers.join(change.steps)
    place = draft.locate(pointer)
    kind, template = _KINDS[change.what]
    name = change.steps[-1]
    subject = f"{place.owner.name}.{place.parameter.name}" if place.parameter else f"the unknown {quote(name)}"
    subject = subject.removeprefix("vcon.")
    message = template.format(f"an element of {subject}" if isinstance(name, int) else subject)
    if change.what == "renamed":
        message += f" to {quote(change.inner[0])}"
    else:
        pointer += pointers.join(change.inner)
    difference = difference_of(pointer, change.sent, ABSENT if change.what == "renamed" else change.returned)
    if change.what == "reordered":
        difference = Difference(pointer, f"elements {difference.sent}", f"elements {difference.returned}")
    fault = Fault(
        kind, "error", place.section, place.pattern, message, place.pattern, None, difference, habit_of(change)
    )
    if place.parameter:
        return fault
    if change.what == "added":
        return replace(fault, severity="warning")
    # Nothing obliges a reader to keep what it does not know, and it is one policy whatever the name.
    return replace(fault, severity="warning", section=draft.extending_section, cause="unknown parameters", habit=None)


def difference_of(pointer: str, sent: object, returned: object) -> Difference:
    return Difference(pointer, *(None if value is ABSENT else quote(value, 200) for value in (sent, returned)))
