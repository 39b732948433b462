"""`amend` and `redact`."""

from typing import Any

from msgspec.structs import replace

from conformance.documents.diff import diff
from conformance.documents.opaque import ABSENT, identical
from conformance.drafts.model import JsonObject
from conformance.judge.exchange import Exchange
from conformance.judge.faults import Fault, own_cause
from conformance.judge.output import change_fault, difference_of, open_output, written_fault
from conformance.util import pointers
from conformance.validator.document import Validator
from conformance.validator.pairs import VERSION_PARAMETERS


def check_amend(exchange: Exchange) -> list[Fault]:
    prior, new, faults = _check_version(exchange, "amended")
    if new is None:
        return faults
    added = exchange.vector.arguments["analysis"]
    if exchange.draft.traits.amending_copies:
        return faults + _differences(exchange, prior | {"analysis": [*prior.get("analysis", []), added]}, new)
    # Here the new version need not repeat the prior one, so its indices can point into that.
    faults = [fault for fault in faults if not (fault.rule or "").endswith(".range")]
    analyses = new.get("analysis")
    last = analyses[-1:] if isinstance(analyses, list) else []
    return faults + _differences(exchange, {"analysis": [added]}, {"analysis": last})


def check_redact(exchange: Exchange) -> list[Fault]:
    prior, new, faults = _check_version(exchange, "redacted")
    if new is None:
        return faults
    for pointer in exchange.vector.arguments["remove"]:
        removed = pointers.resolve(prior, pointer)
        if _survives(removed, new, pointer):
            section = exchange.draft.rules["redacted.index.shifted"].section
            difference = difference_of(pointer, ABSENT, removed)
            faults.append(own_cause("data-added", section, "/redacted", "redact.kept", difference))
    return faults


def _survives(removed: Any, new: JsonObject, pointer: str) -> bool:
    parent, _, last = pointer.rpartition("/")
    holder = pointers.resolve(new, parent)
    if isinstance(holder, list):
        return any(identical(removed, element) for element in holder)
    return isinstance(holder, dict) and identical(removed, holder.get(last, ABSENT))


def _check_version(exchange: Exchange, kind: str) -> tuple[JsonObject, JsonObject | None, list[Fault]]:
    """The prior and the new vCon, and the rules that the new one breaks by itself or as a pair."""
    draft = exchange.draft
    validator = Validator(draft, prior=exchange.sent)
    before, after = validator.open(exchange.sent), open_output(validator, exchange.returned)
    assert before.document is not None
    known = {(finding.rule, finding.pointer) for finding in Validator(draft).judge(before).findings}
    findings = [f for f in validator.judge(after).findings if f.severity != "note" and (f.rule, f.pointer) not in known]
    # The comparison with what was asked for says the same of a lost parameter, at its own section.
    told = ["amended.data.lost"]
    new = after.document or {}
    kept = [name for name in draft.references.values() if new.get(name) and new[name] == before.document.get(name)]
    # A reference that was left over from the source cannot point at the source, which is told once below.
    told += (f"{other}.uuid.prior" for other, name in draft.references.items() if name in kept)
    # A reference to the wrong version has the wrong hash as well.
    told += (
        f"{name}.content_hash.prior"
        for name in draft.references
        if any(f.rule == f"{name}.uuid.prior" for f in findings)
    )
    faults = [written_fault(draft, finding) for finding in findings if finding.rule not in told]
    if after.document is None:
        return before.document, None, faults
    name = draft.references[kind]
    section = draft.root.parameters[name].section
    # An unsigned vCon can be changed in place, so keeping the uuid is wrong only for what claims to be a new version.
    has_own_reference = after.document.get(name) not in (None, {}, before.document.get(name))
    is_new_version = before.forms[0] != "unsigned" or has_own_reference
    if is_new_version and after.document.get("uuid") == before.document["uuid"]:
        faults = [fault for fault in faults if not (fault.rule or "").startswith(("prior.", f"{kind}.uuid.self"))]
        faults.append(
            own_cause(
                "writes-invalid", draft.root.parameters["uuid"].section, "/uuid", "version.same-uuid", version=kind
            )
        )
    elif not has_own_reference:
        faults = [fault for fault in faults if fault.rule != "prior.reference.recommended"]
        fault = own_cause("writes-invalid", section, f"/{name}", "version.no-reference", name=name)
        faults.append(replace(fault, severity="warning"))
    if new.get("uuid") != before.document["uuid"] and all(each.rule != "vcon.prior.exclusive" for each in findings):
        for other in set(kept) - {name}:
            at = draft.root.parameters[other].section
            fault = own_cause("writes-invalid", at, f"/{other}", "version.keeps-reference", name=other)
            faults.append(replace(fault, severity="warning"))
    if kind == "redacted" and exchange.vector.identity and after.forms[0] == "unsigned":
        faults.append(replace(own_cause("writes-invalid", section, "", "redact.unsigned"), severity="warning"))
    return before.document, after.document, faults


def _differences(exchange: Exchange, expected: JsonObject, new: JsonObject) -> list[Fault]:
    """Only the analysis was to be amended, so here any other difference is a fault of the copy."""
    changes = [change for change in diff(exchange.draft, expected, new) if change.steps[0] not in VERSION_PARAMETERS]
    section = exchange.draft.root.parameters[exchange.draft.references["amended"]].section
    return [replace(change_fault(exchange.draft, change), section=section) for change in changes]
