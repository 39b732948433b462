"""Faults in a document that an implementation wrote."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from conformance import pointers
from conformance.errors import LimitError
from conformance.judge.diff import Change, diff
from conformance.judge.faults import Difference, Fault, Kind
from conformance.judge.habits import habit_of
from conformance.judge.opaque import ABSENT
from conformance.requirements.draft import Draft
from conformance.requirements.model import Severity
from conformance.text import quote
from conformance.validator.document import Validator
from conformance.validator.findings import Finding
from conformance.validator.parsing import NotJson, parse

_KINDS: dict[str, tuple[Kind, str]] = {
    "lost": ("data-lost", "loses {}"),
    "renamed": ("data-lost", "renames {}"),
    "added": ("data-added", "invents {}"),
    "changed": ("data-changed", "changes {}"),
    "reordered": ("data-changed", "reorders {}"),
}
# Warnings that are held against a writer although the diff sees no change of meaning in them.
_CARELESS_WRITING = ("parameter.null", "json.bom", "json.duplicate", "index.float")


def round_trip_faults(validator: Validator, sent: bytes, returned: bytes) -> list[Fault]:
    """What was lost, changed or invented, and what the output breaks that the input did not."""
    if sent == returned:
        return []
    draft = validator.draft
    try:
        after, problems = parse(returned)
    except NotJson as error:
        return [written_fault(draft, validator.unreadable(error.rule, str(error), "").findings[0])]
    except LimitError as error:
        return [written_fault(draft, validator.unreadable("json.syntax", str(error), "").findings[0])]
    findings = validator.validate_value(after, problems=problems).findings
    if not isinstance(after, dict):
        return [written_fault(draft, finding) for finding in findings]
    before, problems = parse(sent)
    changes = diff(draft, before, after)
    faults = [change_fault(draft, change) for change in changes]
    findings = [finding for finding in findings if finding.severity == "error" or finding.rule in _CARELESS_WRITING]
    if findings:
        known = {(f.rule, f.pointer) for f in validator.validate_value(before, problems=problems).findings}
        new = (finding for finding in findings if (finding.rule, finding.pointer) not in known)
        faults += (written_fault(draft, finding) for finding in _not_caused_by(changes, faults, new))
    return faults


def _not_caused_by(changes: list[Change], faults: list[Fault], findings: Iterable[Finding]) -> Iterator[Finding]:
    """A loss makes its neighbours invalid too, and is still one gap. Only bad spelling is surely a fault of its own."""
    damaged = [pointers.join(c.steps) for c, fault in zip(changes, faults, strict=True) if fault.severity == "error"]
    for finding in findings:
        # A null body is good content until its encoding is lost.
        is_spelling = finding.rule in (*_CARELESS_WRITING, "date.syntax") and not finding.pointer.endswith("/body")
        if not damaged or (is_spelling and not any(pointers.contains(place, finding.pointer) for place in damaged)):
            yield finding


def written_fault(draft: Draft, finding: Finding) -> Fault:
    return Fault(
        "writes-invalid",
        finding.severity,
        finding.section,
        draft.locate(finding.pointer).pattern,
        f"writes a document that breaks {finding.rule}: {finding.message}",
        cause=finding.rule,
        rule=finding.rule,
    )


def change_fault(draft: Draft, change: Change) -> Fault:
    pointer = pointers.join(change.steps)
    place = draft.locate(pointer)
    kind, template = _KINDS[change.what]
    is_element = isinstance(change.steps[-1], int)
    subject = (
        f"{place.owner.name}.{place.parameter.name}" if place.parameter else f"the unknown {quote(change.steps[-1])}"
    )
    subject = subject.removeprefix("vcon.")
    message = template.format(f"an element of {subject}" if is_element else subject)
    if change.what == "renamed":
        message += f" to {quote(change.inner[0])}"
    else:
        pointer += pointers.join(change.inner)
    sent, returned = (None if value is ABSENT else quote(value, 200) for value in (change.sent, change.returned))
    if change.what == "reordered":
        sent, returned = f"elements {sent}", f"elements {returned}"
    difference = Difference(pointer, sent, returned)
    fault = Fault(
        kind, "error", place.section, place.pattern, message, place.pattern, None, difference, habit_of(change)
    )
    if place.parameter:
        return fault
    # Nothing obliges a reader to keep what it does not know, and it is one policy whatever the name.
    severity: Severity = "warning"
    if change.what == "added":
        return replace(fault, severity=severity)
    return replace(fault, severity=severity, section="2.5", cause="unknown parameters", habit=None)
