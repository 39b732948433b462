"""`extend`: adding an extension's data through the implementation's ordinary API."""

import json
from typing import Any

from msgspec.structs import replace

from conformance.documents.bodies import content_of, json_body
from conformance.documents.diff import Change
from conformance.documents.findings import Finding
from conformance.documents.opaque import identical
from conformance.drafts.draft import Draft, Place
from conformance.drafts.model import JsonObject
from conformance.extensions.locating import ExtensionData, find_data, locate_in_extension
from conformance.judge import facts
from conformance.judge.exchange import Exchange
from conformance.judge.extensions import fault_at
from conformance.judge.faults import Fault, own_cause
from conformance.judge.output import difference_of, open_output, written_fault
from conformance.util import pointers
from conformance.util.dates import instant
from conformance.validator.document import Validator
from conformance.vectors.manifest import Fact


def check_extend(exchange: Exchange) -> list[Fault]:
    draft, validator = exchange.draft, Validator(exchange.draft)
    opened = open_output(validator, exchange.returned)
    document, findings = opened.document, validator.judge(opened).findings
    if document is None:
        return [_written(draft, exchange.vector.section, finding) for finding in findings]
    had = {each.at for each in _data_in(draft, validator.open(exchange.sent).document or {})}
    added = [each for each in _data_in(draft, document) if each.at not in had]
    if not added:
        return [_misplacement(exchange, findings)]
    section = draft.objects[added[0].site.object].section
    findings = [finding for finding in findings if _counts(draft, added, finding)]
    faults = [_written(draft, section, finding) for finding in findings]
    for fact in exchange.vector.facts:
        is_explained = any(f.severity == "error" and pointers.contains(f.pointer, fact.pointer) for f in findings)
        if not is_explained and (change := _missed(draft, document, fact)):
            faults.append(_fact_fault(draft, section, document, fact, change))
    assert draft.extension
    secrets = draft.extension.secrets(exchange.vector.arguments.get("data", {}))
    for kept in dict.fromkeys(rule for secret, rule in secrets for each in added if _leaks(secret, each.element)):
        rule = draft.rules[kept]
        pattern = f"{pointers.generalise(added[0].at)}/body"
        leak = Fault("writes-invalid", "error", rule.section, pattern, "extend.secret", (rule.id,), rule=rule.id)
        faults = [leak, *(fault for fault in faults if fault.rule != rule.id)]
    return faults


def _data_in(draft: Draft, document: JsonObject) -> list[ExtensionData]:
    return [each for each in find_data(document, draft).get(draft, ()) if each.site.telling]


def _misplacement(exchange: Exchange, findings: list[Finding]) -> Fault:
    """Nothing more is said of data that no reader of the extension would find."""
    draft, section = exchange.draft, exchange.vector.section
    for finding in findings:
        if finding.draft == draft.name and finding.severity != "note":
            return replace(_written(draft, section, finding), severity="error")
    assert draft.extension
    section = draft.objects[draft.extension.sites[0].object].section if len(draft.extension.sites) == 1 else section
    return own_cause("data-lost", section, draft.pattern(exchange.vector.pointer), "extend.misplaced")


def _counts(draft: Draft, added: list[ExtensionData], finding: Finding) -> bool:
    """What is wrong elsewhere in the document is for core's vectors to show."""
    if finding.draft == draft.name:
        return finding.severity != "note"
    return finding.severity == "error" and any(
        each.at and pointers.contains(each.at, finding.pointer) for each in added
    )


def _written(draft: Draft, section: str, finding: Finding) -> Fault:
    """The fault for a finding. One that is under another draft is placed at `section` of the extension's."""
    if finding.draft != draft.name:
        return replace(written_fault(draft.core, finding, section), rule=None)
    return replace(written_fault(draft, finding), pointer=pointers.generalise(finding.pointer))


def _missed(draft: Draft, document: JsonObject, fact: Fact) -> Change | None:
    element, _, inside = fact.pointer.partition("/body/")
    holder = pointers.resolve(document, element)
    if inside and isinstance(holder, dict):
        found = pointers.resolve(json_body(holder), f"/{inside}")
        is_met = any(_says(expected, found) for expected in fact.one_of)
    else:
        found, is_met = pointers.resolve(document, fact.pointer), facts.holds(draft.core, document, fact)
    if is_met:
        return None
    steps = tuple(pointers.split(fact.pointer))
    return Change("lost", steps, fact.one_of[0]) if found is None else Change("changed", steps, fact.one_of[0], found)


def _says(expected: Any, found: Any) -> bool:
    """A writer may add members, and spell an instant in its own way."""
    if isinstance(expected, dict):
        return isinstance(found, dict) and all(_says(member, found.get(name)) for name, member in expected.items())
    if isinstance(expected, list):
        return isinstance(found, list) and len(found) == len(expected) and all(map(_says, expected, found))
    return identical(expected, found) or (instant(expected) is not None and instant(expected) == instant(found))


def _fact_fault(draft: Draft, section: str, document: JsonObject, fact: Fact, change: Change) -> Fault:
    fallback = Place(section, pointers.generalise(fact.pointer), draft.root, None)
    fault = fault_at(draft, locate_in_extension(draft, document, fact.pointer) or fallback, change)
    difference = difference_of(fact.pointer, change.sent, change.returned)
    return replace(fault, severity=fact.severity, difference=difference, habit=None)


def _leaks(secret: str, element: JsonObject) -> bool:
    return secret.encode() in (content_of(element) or b"") or secret in json.dumps(element)
