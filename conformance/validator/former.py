"""Checking a document of a small revision. The checks see it under the names that they know: drafts/former.py."""

import re

from conformance.documents.findings import Finding
from conformance.documents.inspection import Inspection
from conformance.documents.renaming import real_place
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject, ObjectType
from conformance.validator.compiler import compile_checks

# The rules on a name that is no parameter. Which of them a name breaks depends on the real names.
_ON_NAMES = ("parameter.unknown", "parameter.legacy", "civicaddress.name.case")


def with_real_findings(draft: Draft, document: JsonObject, findings: list[Finding]) -> Inspection:
    """The inspection of `document`, given what the checks found under the former names."""
    doc = Inspection(draft, document)
    if not findings:
        return doc
    assert draft.former
    # The checks of single parameters run again under the real names, for the words of their messages.
    compile_checks(draft)(doc, "", document)
    worded = {(each.rule, each.pointer): each for each in reversed(doc.findings)}
    names = {each.pointer: each for each in doc.findings if each.rule in _ON_NAMES}
    written = {rule.id for rule in draft.written_rules if not rule.id.startswith("parameter.")}
    # A parameter that a change requires can also be one that a check across parameters misses. It is told once.
    real: dict[tuple[str, str], Finding] = {}
    for finding in findings:
        finding.pointer, owner = real_place(draft, finding.pointer)
        finding.rule = draft.former.rules.get(finding.rule, finding.rule)
        if finding.rule in _ON_NAMES and finding.pointer in names:
            real[finding.rule, finding.pointer] = names[finding.pointer]
            continue
        if same := worded.get(key := (finding.rule, finding.pointer)):
            finding.message = same.message
        if not same or finding.rule in written:
            finding.message += _new_names(owner, finding.message)
        real.setdefault(key, finding)
    doc.findings = list(real.values())
    return doc


def _new_names(owner: ObjectType, message: str) -> str:
    """Tells the reader of a message that uses former names what they are now."""
    words = set(re.findall(r"[\w-]+", message))
    renamed = [f"{each.known_as} is now {name}" for name, each in owner.parameters.items() if each.known_as in words]
    return f" ({', '.join(renamed)})" if renamed else ""
