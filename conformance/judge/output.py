"""Faults in a document that an implementation wrote."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from conformance.documents.diff import Change, diff
from conformance.documents.findings import Finding
from conformance.documents.forms.layers import JOSE_MEMBERS
from conformance.documents.forms.model import Opened, RawFinding
from conformance.documents.opaque import ABSENT
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.judge.faults import Difference, Fault, FaultKind
from conformance.judge.habits import habit_of
from conformance.judge.wording import say
from conformance.util import pointers
from conformance.util.errors import LimitError
from conformance.util.parsing import parse_plain
from conformance.util.text import quote, shorten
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
# The parameter that lists the critical extensions, and its former name.
_CRITICAL = ("critical", "must_support")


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
    differences = diff(draft, before.document, after.document, with_padding=True)
    changes = [change for change in differences if change.what != "padded"]
    faults = [change_fault(draft, change) for change in changes]
    if findings:
        known = {(finding.rule, finding.pointer) for finding in validator.judge(before).findings}
        # What breaks the rule of another extension is a change to an unknown parameter or a body, and counts as that.
        own = (finding for finding in findings if finding.draft in (draft.name, draft.core.name))
        new = (finding for finding in own if (finding.rule, finding.pointer) not in known)
        faults += [written_fault(draft, finding) for finding in _not_caused_by(changes, faults, new)]
    padding = [change for change in differences if change.what == "padded"]
    return [*faults, _padding_fault(draft, padding)] if padding else faults


def _padding_fault(draft: Draft, padding: list[Change]) -> Fault:
    """Inventing empty members is one habit, whatever their names."""
    patterns = sorted({draft.pattern(pointers.join(change.steps)) for change in padding})
    names = _listed(pattern.replace("/*", "")[1:].replace("/", ".") for pattern in patterns)
    pointer, section = pointers.join(padding[0].steps), draft.rules["parameter.null"].section
    shown, code = difference_of(pointer, ABSENT, padding[0].returned), "added.empty"
    return Fault("data-added", "warning", section, draft.pattern(pointer), code, (code,), names, difference=shown)


def outer_faults(draft: Draft, before: Opened, after: Opened) -> list[Fault]:
    """The members that were put beside those of a signed or encrypted form. Nothing protects them, not even a stamp."""
    if before.forms[0] not in ("signed", "encrypted") or after.forms[:1] != before.forms[:1]:
        return []
    sent, returned = (parse_plain(each.texts[0]) for each in (before, after))
    if not isinstance(sent, dict) or not isinstance(returned, dict):
        return []
    # A JOSE member that has a value alters the form, which is an error of its own.
    added = [name for name in returned if name not in sent and (name not in JOSE_MEMBERS or returned[name] is None)]
    if not added:
        return []
    shown, code = difference_of(pointers.join(added[:1]), ABSENT, returned[added[0]]), "form.added"
    section = draft.rules["form.mixed"].section
    return [Fault("data-added", "warning", section, "", code, (code,), _listed(sorted(added)), difference=shown)]


def _listed(names: Iterable[str]) -> dict[str, str]:
    return {"names": shorten(", ".join(map(quote, names)), 200)}


def critical_faults(draft: Draft, sent: bytes, returned: bytes) -> list[Fault]:
    """The loss of a name in `critical`, without which the next reader processes what it should refuse."""
    before, after = (open_output(Validator(draft.core), data).document for data in (sent, returned))
    if before is None or after is None:
        return []
    faults = []
    for name in _CRITICAL:
        names, kept = before.get(name), after.get(name) or after.get(_CRITICAL[0])
        if (
            name in draft.core.root.parameters
            and names
            and not (isinstance(kept, list) and all(n in kept for n in names))
        ):
            faults.append(change_fault(draft.core, Change("lost", (name,), names, after.get(name, ABSENT))))
    return [replace(fault, section=draft.extension.section) for fault in faults] if draft.extension else faults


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
