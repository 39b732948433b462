"""`build`: the vCon is valid, states the scenario's facts and has a uuid of its own."""

import copy
import json
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from conformance.documents.diff import Change
from conformance.documents.findings import Finding
from conformance.documents.forms.model import Opened
from conformance.drafts.draft import Draft
from conformance.drafts.model import Anything, Index, JsonObject, leaves
from conformance.drafts.syntaxes import uuid_groups
from conformance.judge.checks.tagging import missing_tags
from conformance.judge.exchange import Exchange
from conformance.judge.facts import CLOCK_TOLERANCE_SECONDS, holds
from conformance.judge.faults import Cause, Fault
from conformance.judge.output import change_fault, open_output, written_fault
from conformance.util import pointers
from conformance.util.dates import instant
from conformance.util.text import quote
from conformance.validator.document import Validator
from conformance.vectors.manifest import Fact

_STRAY_NAMES = ("parameter.unknown", "parameter.legacy")
# The scenario gives a JSON body as a value, and the examples of the texts that declare a string have the value too.
_HARMLESS = ("date.zero-fraction", "content.body.value")


def check_build(exchange: Exchange) -> list[Fault]:
    draft = exchange.draft
    # A scenario can ask for a critical extension that nobody knows.
    validator = Validator(draft, waive=[rule for rule in draft.rules if rule == f"vcon.{draft.critical}.unsupported"])
    opened = open_output(validator, exchange.returned)
    document, findings = opened.document, validator.judge(opened).findings
    if document is None:
        return unreadable_faults(exchange, validator, findings)
    findings = [
        finding for finding in findings if counts_against_writer(draft, exchange.vector.facts, document, finding)
    ]
    uuid_faults = list(_uuid_faults(exchange, validator, document))
    facts = [fact for fact in exchange.vector.facts if not (uuid_faults and fact.pointer == "/uuid")]
    faults = uuid_faults + stated_faults(validator, document, facts, findings)
    # No draft has tags, so a writer that claims only core has no duty to add one.
    lost = missing_tags(draft, document, json.loads(exchange.sent).get("tags", []))
    faults += (replace(each, severity="warning") for each in lost)
    return faults if exchange.vector.severity == "error" else [replace(fault, severity="warning") for fault in faults]


def unreadable_faults(exchange: Exchange, validator: Validator, findings: list[Finding]) -> list[Fault]:
    """The faults of an output that is no vCon. If that of a plainer task is one, the cause is what this task adds."""
    faults = [written_fault(validator.draft, finding) for finding in findings]
    vector = exchange.vector
    while twin := exchange.vectors.twin_of(vector, exchange.operation):
        answer = exchange.answers.get(twin.id)
        if answer and open_output(validator, answer.document or b"").document is not None:
            # In `append`, a task that changes the document and not the addition fails as it does in `roundtrip`.
            if vector.pointer and (vector.arguments != twin.arguments or "addition" not in vector.arguments):
                return [_for_value_at(validator.draft, vector.pointer, fault) for fault in faults]
            break
        vector = twin
    return faults


def _for_value_at(draft: Draft, pointer: str, fault: Fault) -> Fault:
    if fault.rule != "json.syntax":
        return fault
    place = change_fault(draft, Change("lost", pointers.steps_of(pointer)))
    told = {"code": "build.unreadable", "details": place.details, "habit": "habit.unreadable"}
    return replace(fault, section=place.section, pointer=place.pointer, cause=(fault.rule, place.pointer), **told)


def repeats_twins_fault(exchange: Exchange, faults: list[Fault], check: Callable[[Exchange], list[Fault]]) -> bool:
    """Whether a task that leaves values to the library fails only in objects where it spoils given values too."""
    vector, twin = exchange.vector, None
    while vector.facts and (vector.expect == "either" or vector.optional):
        if not (twin := exchange.vectors.twin_of(vector, exchange.operation)):
            return False
        vector = twin
    if not twin or twin.id not in exchange.answers or exchange.answers[twin.id].outcome != "ok":
        return False
    spoilt = (each for each in check(exchange._replace(vector=twin)) if each.severity == "error" and each.difference)
    holders = {pointers.holder(each.pointer) for each in spoilt}
    return all(pointers.holder(fault.pointer) in holders for fault in faults)


def counts_against_writer(draft: Draft, facts: Iterable[Fact], document: JsonObject, finding: Finding) -> bool:
    """Notes, harmless habits and what the scenario itself asks for are not held against a writer."""
    # No scenario asks for the data of an extension, and each has tasks of its own.
    if finding.draft != draft.name or finding.waived:
        return False
    if finding.severity != "warning":
        return finding.severity == "error"
    if finding.rule in _HARMLESS or pointers.resolve(document, finding.pointer) in ({}, []):
        return False
    asked = (fact for fact in facts if fact.pointer == finding.pointer)
    return not (finding.rule.endswith((".enum", ".recommended")) and any(holds(draft, document, f) for f in asked))


def stated_faults(
    validator: Validator, document: JsonObject, facts: list[Fact], findings: list[Finding]
) -> list[Fault]:
    """One fault for each cause, although the validator and the facts often see the same one."""
    draft = validator.draft
    shortened = _shortened_arrays(document, facts)
    faults = [
        replace(change_fault(draft, Change("lost", pointers.steps_of(at))), difference=None, habit=None)
        for at in shortened.values()
    ]
    # The elements after a lost one have moved, so nothing more can be said of their values.
    facts = [fact for fact in facts if not any(pointers.contains(array, fact.pointer) for array in shortened)]
    missed = [fact for fact in facts if not holds(draft, document, fact)]
    independent = _left_after_mending(validator, document, missed, findings) if missed else findings
    if shortened:
        independent = [
            each for each in independent if not (each.pointer in shortened or _is_index(draft, each.pointer))
        ]
    causes: dict[tuple[str, ...], Cause | None] = {}
    for fact in missed:
        if better := _better_findings(draft, document, fact, findings):
            independent += [finding for finding in better if finding not in independent]
        else:
            fault = _fact_fault(draft, document, fact)
            # Parameters that share a section, such as those of a transfer, go wrong together. The first names the gap.
            group = fault.kind, fault.section, draft.locate(fact.pointer).owner.name
            faults.append(replace(fault, cause=causes.setdefault(group, fault.cause)))
            independent = [finding for finding in independent if not _is_misnamed(draft, document, fact, finding)]
    return faults + [writers_fault(draft, finding) for finding in independent]


def writers_fault(draft: Draft, finding: Finding) -> Fault:
    """A rule on which readers of the draft can differ gives only a warning."""
    fault = written_fault(draft, finding)
    return replace(fault, severity="warning") if draft.rules[finding.rule].contested else fault


def repeated_uuid(draft: Draft) -> Fault:
    section = draft.root.parameters["uuid"].section
    return Fault("writes-invalid", "error", section, "/uuid", "build.uuid-repeated", ("uuid",))


def _shortened_arrays(document: JsonObject, facts: list[Fact]) -> dict[str, str]:
    """Each array that lacks an element that the facts are about, with the pointer of one such element."""
    shortened: dict[str, str] = {}
    for fact in facts:
        steps = pointers.steps_of(fact.pointer)
        for depth in (depth for depth, step in enumerate(steps) if isinstance(step, int)):
            if not isinstance(pointers.resolve(document, element := pointers.join(steps[: depth + 1])), dict):
                shortened.setdefault(pointers.join(steps[:depth]), element)
                break
    return {
        array: element
        for array, element in shortened.items()
        if not any(array != outer and pointers.contains(outer, array) for outer in shortened)
    }


def _left_after_mending(
    validator: Validator, document: JsonObject, missed: list[Fact], findings: list[Finding]
) -> list[Finding]:
    """The findings that would still be there if the facts held. The rest only follow from the missed facts."""
    mended = copy.deepcopy(document)
    for fact in missed:
        holder, _, name = fact.pointer.rpartition("/")
        parameter = validator.draft.locate(fact.pointer).parameter
        # Good under every encoding.
        value = "AAAA" if parameter and isinstance(parameter.kind, Anything) else fact.one_of[0]
        pointers.resolve(mended, holder)[name] = value
    left = {(each.rule, each.pointer) for each in validator.judge(Opened(document=mended)).findings}
    return [finding for finding in findings if (finding.rule, finding.pointer) in left or _is_outer(finding)]


def _is_outer(finding: Finding) -> bool:
    return finding.rule.startswith(("json.", "jws.", "jwe.", "gzip.", "form."))


def _is_index(draft: Draft, pointer: str) -> bool:
    parameter = draft.locate(pointer).parameter
    return parameter is not None and any(isinstance(kind, Index) for kind in leaves(parameter.kind))


def _better_findings(draft: Draft, document: JsonObject, fact: Fact, findings: list[Finding]) -> list[Finding]:
    """The findings that say better than the fact what is wrong. A wrong index is invalid only by chance."""
    # Most scenarios have no fact about the uuid or the time of creation, so there only the finding sees a loss.
    is_lost = pointers.resolve(document, fact.pointer) is None and draft.locate(fact.pointer).owner is not draft.root
    if is_lost or _is_index(draft, fact.pointer):
        return []
    return [
        f for f in findings if pointers.contains(fact.pointer, f.pointer) and f.severity in ("error", fact.severity)
    ]


def _is_misnamed(draft: Draft, document: JsonObject, fact: Fact, finding: Finding) -> bool:
    """Whether the finding is about the name under which the missing value was written instead."""
    holder, _, name = fact.pointer.rpartition("/")
    stray_holder, _, stray = finding.pointer.rpartition("/")
    if finding.rule not in _STRAY_NAMES or holder != stray_holder:
        return False
    value = pointers.resolve(document, finding.pointer)
    is_nested = isinstance(value, dict) and name in value
    return is_nested or value in fact.one_of or draft.locate(fact.pointer).owner.legacy_names.get(stray) == name


def _fact_fault(draft: Draft, document: JsonObject, fact: Fact) -> Fault:
    steps, found = pointers.steps_of(fact.pointer), pointers.resolve(document, fact.pointer)
    expected: Any = fact.one_of[0]
    if found is None:
        change = Change("lost", steps, expected)
    elif expected is None:
        change = Change("added", steps, returned=found)
    else:
        change = Change("changed", steps, expected, found)
    fault = change_fault(draft, change)
    if fact.pointer == "/uuid":
        fault = replace(fault, code="build.uuid-host")
    elif expected == "now":
        fault = replace(fault, code="build.not-now", details={"name": str(steps[-1])})
    elif steps[-1] == "disposition" and fact.severity == "warning":
        details = {"value": str(expected)}
        fault = replace(fault, kind="writes-invalid", code="build.disposition", details=details, habit=None)
    elif found is None and (holder := _moved_into(draft, document, fact)):
        fault = replace(fault, code="build.moved", details=fault.details | {"holder": quote(holder)}, habit=None)
    return replace(fault, severity=fact.severity)


def _moved_into(draft: Draft, document: JsonObject, fact: Fact) -> str | None:
    """The unknown member of the same object that has the missing parameter inside it."""
    holder, _, name = fact.pointer.rpartition("/")
    known = draft.locate(fact.pointer).owner.parameters
    members = pointers.resolve(document, holder).items()
    return next((key for key, value in members if key not in known and isinstance(value, dict) and name in value), None)


def _uuid_groups(document: JsonObject | None) -> tuple[str, ...] | None:
    value = (document or {}).get("uuid")
    return uuid_groups(value) if isinstance(value, str) else None


def _uuid_faults(exchange: Exchange, validator: Validator, document: JsonObject) -> Iterator[Fault]:
    """Check that the uuid is new and holds the time. A constant uuid fails both, so the two share a cause."""
    if not (groups := _uuid_groups(document)):
        return
    section = exchange.draft.root.parameters["uuid"].section
    twin = exchange.twin.document if exchange.twin else None
    if twin and _uuid_groups(open_output(validator, twin).document) == groups:
        yield repeated_uuid(exchange.draft)
    elif groups[2].startswith("8"):
        seconds = int(groups[0] + groups[1], 16) / 1000
        moments = (time.time(), float(instant(document.get("created_at")) or time.time()))
        if all(abs(seconds - moment) > CLOCK_TOLERANCE_SECONDS for moment in moments):
            yield Fault("writes-invalid", "warning", section, "/uuid", "build.uuid-time", ("uuid",))
