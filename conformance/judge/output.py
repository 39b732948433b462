"""Faults in a document that an implementation wrote."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from conformance.documents.diff import Change, diff
from conformance.documents.findings import Finding
from conformance.documents.forms.model import Opened, RawFinding
from conformance.documents.opaque import ABSENT
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.judge.faults import Difference, Fault, FaultKind
from conformance.judge.habits import habit_of
from conformance.judge.wording import say
from conformance.util import pointers
from conformance.util.errors import LimitError
from conformance.util.text import quote
from conformance.validator.document import Validator

KIND_OF_CHANGE: dict[str, FaultKind] = {
    "lost": "data-lost",
    "renamed": "data-lost",
    "added": "data-added",
    "changed": "data-changed",
    "reordered": "data-changed",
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
        # What breaks the rule of another extension is a change to an unknown parameter or a body, and counts as that.
        own = (finding for finding in findings if finding.draft in (draft.name, draft.core.name))
        new = (finding for finding in own if (finding.rule, finding.pointer) not in known)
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


def written_fault(draft: Draft, finding: Finding, section: str | None = None) -> Fault:
    """The fault of writing what has this finding. `section` places a finding that is under another draft."""
    pattern, rule = draft.pattern(finding.pointer), finding.rule
    cause = (rule, pattern) if rule in ("parameter.unknown", "parameter.legacy") else (rule,)
    words = finding.message
    if section or (not draft.extension and finding.draft != draft.name):
        # The finding's own section number would mean something else in the draft that the gap is listed under.
        section, words = section or draft.extending_section, f"{words} ({finding.draft} §{finding.section})"
    place = section or finding.section
    return Fault(
        "writes-invalid", finding.severity, place, pattern, "breaks", cause, {"rule": rule}, rule, finding=words
    )


def change_fault(draft: Draft, change: Change) -> Fault:
    pointer, name = pointers.join(change.steps), change.steps[-1]
    place = draft.locate(pointer)
    if place.parameter:
        subject = f"{place.owner.name}.{place.parameter.name}".removeprefix("vcon.")
    else:
        subject = say("subject.unknown", name=quote(name))
    details = {"subject": say("subject.element", name=subject) if isinstance(name, int) else subject}
    if change.what == "renamed":
        details["new"] = quote(change.inner[0])
        difference = difference_of(pointer, change.sent, ABSENT)
    else:
        difference = difference_of(pointer + pointers.join(change.inner), change.sent, change.returned)
    if change.what == "reordered":
        difference = Difference(pointer, f"elements {difference.sent}", f"elements {difference.returned}")
    kind, cause = KIND_OF_CHANGE[change.what], (place.pattern,)
    fault = Fault(kind, "error", place.section, place.pattern, change.what, cause, details, None, difference)
    if place.parameter or change.what == "added":
        return replace(fault, severity="error" if place.parameter else "warning", habit=habit_of(change))
    # Nothing obliges a reader to keep what it does not know, and it is one policy whatever the name.
    return replace(fault, severity="warning", section=draft.extending_section, cause=("unknown-parameters",))


def difference_of(pointer: str, sent: object, returned: object) -> Difference:
    return Difference(pointer, *(None if value is ABSENT else quote(value, 200) for value in (sent, returned)))
