"""`migrate`. The judge knows nothing of the suite's own migration, which it grades like any other."""

from collections.abc import Iterable, Iterator
from copy import deepcopy

from msgspec.json import encode
from msgspec.structs import replace

from conformance.documents.diff import diff
from conformance.documents.findings import Finding
from conformance.documents.opaque import ABSENT, identical
from conformance.drafts.model import JsonObject, Severity
from conformance.judge.checks.session_invariants import ONE_CONTRIBUTOR, REMOVED_TYPES, Invariants, objects
from conformance.judge.exchange import Exchange
from conformance.judge.facts import holds
from conformance.judge.faults import Cause, Fault, FaultKind, own_cause
from conformance.judge.output import KIND_OF_CHANGE, change_fault, difference_of, open_output, written_fault
from conformance.util import pointers
from conformance.validator.document import Validator
from conformance.vectors.manifest import Fact

_LEGACY = "parameter.legacy"
# No draft defined these, so none asks that they be renamed.
_HABITS = ("type", "schema_version", "must_understand")
_INDEXED = ("parties", "dialog", "attachments", "analysis")
# What an event has to have, and the optional parameter of a transfer dialog that it comes from.
_TRANSFER_SOURCES = {
    "event.time.required": "start",
    "event.party.required": "transferor",
    "event.transferee.required": "transferee",
    "event.transfer_target.required": "transfer_target",
}


def check_migrate(exchange: Exchange) -> list[Fault]:
    # Whoever migrates a critical extension has not refused it, and the rest is still to be judged.
    validator = Validator(exchange.draft, waive=exchange.draft.withholding_rules)
    before, after = validator.open(exchange.sent).document, open_output(validator, exchange.returned)
    assert before is not None
    findings = [f for f in validator.judge(after).findings if not f.waived]
    if after.document is None:
        return [written_fault(exchange.draft, finding) for finding in findings if finding.severity == "error"]
    return _Judgement(exchange, validator, before, after.document).of(findings)


class _Judgement:
    """Goes from causes to their effects, and holds only the first fault at each place against the implementation."""

    def __init__(self, exchange: Exchange, validator: Validator, before: JsonObject, after: JsonObject) -> None:
        self.draft, self.vector, self.validator = exchange.draft, exchange.vector, validator
        self.before, self.after = before, after
        self.changes_section = self.draft.rules[_LEGACY].section
        self.has_sessions = self.draft.traits.has_sessions
        upgrade = self.vector.upgrade
        self.upgrade = validator.open(exchange.vectors.data[upgrade]).document if upgrade else None
        self.faults: dict[tuple[FaultKind, Cause | None, Severity], Fault] = {}
        self.explained: list[str] = []

    def of(self, findings: list[Finding]) -> list[Fault]:
        renamed = self._renamed()
        inherited = self.validator.validate(encode(renamed)).findings
        known = {(finding.rule, finding.pointer) for finding in inherited}
        errors = [finding for finding in findings if finding.severity == "error" and not self._is_allowed(finding)]
        in_place = self._check_indices()
        if self.has_sessions:
            self._check_removed_types()
        self._check_names(finding for finding in findings if finding.rule == _LEGACY)
        for error in errors:
            if (error.rule, error.pointer) in known and self._is_mendable(error):
                self._add(error.pointer, written_fault(self.draft, error))
        if in_place:
            self._check_values(renamed, inherited)
            self._check_facts()
        if in_place and self.has_sessions and objects(self.after, "sessions"):
            for pointer, code, dialog_type, severity in Invariants(self.before, self.after).broken():
                kind: FaultKind = "data-lost" if pointer.count("/") == 1 else "data-changed"
                fault = self._step_fault(kind, pointer, code, **({"type": dialog_type} if dialog_type else {}))
                if not pointer.startswith("/dialog") or not self._is_explained(pointer):
                    self.faults.setdefault((kind, fault.cause, severity), replace(fault, severity=severity))
        # A loss makes its neighbours invalid too, and is still one gap.
        if not any(fault.kind != "writes-invalid" and fault.severity == "error" for fault in self.faults.values()):
            for error in errors:
                if (error.rule, error.pointer) not in known:
                    self._add(error.pointer, written_fault(self.draft, error))
        return list(self.faults.values())

    def _is_explained(self, pointer: str) -> bool:
        return any(pointers.contains(place, pointer) for place in self.explained)

    def _add(self, pointer: str, fault: Fault, *effects: str) -> None:
        if not self._is_explained(pointer):
            self.faults.setdefault((fault.kind, fault.cause, fault.severity), fault)
            self.explained += (pointer, *effects)

    def _step_fault(self, kind: FaultKind, pointer: str, code: str, **details: str) -> Fault:
        return own_cause(kind, self.changes_section, self.draft.pattern(pointer), code, None, **details)

    def _replacement(self, pointer: str) -> tuple[str, str, str]:
        """The pointer to the object that has a legacy name, that name, and what replaces it."""
        parent, _, name = pointer.rpartition("/")
        return parent, name, self.draft.locate(pointer).owner.legacy_names[name]

    def _renamed(self) -> JsonObject:
        """The input with each value under its new name, and without those whose form has to change."""
        document = deepcopy(self.before)
        while legacy := [f for f in self.validator.validate(encode(document)).findings if f.rule == _LEGACY]:
            for finding in legacy:
                parent, name, new = self._replacement(finding.pointer)
                holder = pointers.resolve(document, parent)
                value = holder.pop(name)
                if new != "content_hash" and new in self.draft.locate(finding.pointer).owner.parameters:
                    holder.setdefault(new, value)
        return document

    def _holds(self, fact: Fact) -> bool:
        return holds(self.draft, self.after, fact)

    def _facts_at(self, pointer: str) -> list[Fact]:
        return [fact for fact in self.vector.facts if _overlap(fact.pointer, pointer)]

    def _is_allowed(self, error: Finding) -> bool:
        """Whether the error stands for something that the input does not tell."""
        if source := _TRANSFER_SOURCES.get(error.rule):
            dialogs = objects(self.before, "dialog").values()
            return any(dialog.get("type") == "transfer" and source not in dialog for dialog in dialogs)
        found = pointers.resolve(self.after, error.pointer)
        right = (value for fact in self.vector.facts if fact.pointer == error.pointer for value in fact.one_of)
        return any(identical(found, value) for value in right)

    def _is_mendable(self, error: Finding) -> bool:
        """Whether some migration could have removed an error that the input has too."""
        if self.upgrade is not None or error.pointer in ("/vcon", "/sessions"):
            return True
        if self.has_sessions and self.vector.expect == "accept":
            return True
        return any(fact.severity == "error" and not self._holds(fact) for fact in self._facts_at(error.pointer))

    def _check_indices(self) -> bool:
        """Whether every element is still where the references to it point."""
        for name in _INDEXED:
            old, new = objects(self.before, name), objects(self.after, name)
            has_grown = self.has_sessions and name == "dialog" and len(new) > len(old)
            if len(new) < len(old) or has_grown or _has_moved(old, new):
                self._add(f"/{name}", self._step_fault("data-changed", f"/{name}", "migrate.moved", name=name))
        return not self.faults

    def _check_removed_types(self) -> None:
        for index, dialog in objects(self.after, "dialog").items():
            if dialog.get("type") in REMOVED_TYPES:
                at = f"/dialog/{index}"
                self._add(
                    at, self._step_fault("writes-invalid", f"{at}/type", "migrate.removed-type", type=dialog["type"])
                )

    def _check_names(self, findings: Iterable[Finding]) -> None:
        for finding in findings:
            parent, name, new = self._replacement(finding.pointer)
            # Keeping both is no fault where the input gave the old and the new name values that the vector leaves open.
            had_both = all(pointers.resolve(self.before, f"{parent}/{each}") is not None for each in (name, new))
            if had_both and self.upgrade is None:
                continue
            facts = self._facts_at(f"{parent}/{new}")
            # Some signatures cannot become a hash without the content.
            is_stuck = (
                new == "content_hash"
                and self.upgrade is None
                and pointers.resolve(self.after, f"{parent}/{new}") is None
                and all(map(self._holds, facts))
            )
            fault = replace(
                written_fault(self.draft, finding),
                severity="warning" if name in _HABITS or is_stuck else "error",
                code="migrate.legacy-name",
                details={"name": name, "new": new},
                finding="",
                cause=(_LEGACY, new),
            )
            self._add(finding.pointer, fault, f"{parent}/{new}")

    def _check_values(self, renamed: JsonObject, inherited: list[Finding]) -> None:
        expected = renamed if self.upgrade is None else self.upgrade
        free = ["/vcon", *(fact.pointer for fact in self.vector.facts), *self._new_identity()]
        if self.upgrade is None:
            free += self._needing_change(inherited)
        for change in diff(self.draft, expected, self.after):
            pointer = pointers.join(change.steps)
            # What a migration adds can be a fair inference, unless only one output is right.
            is_inference = change.what == "added" and (self.upgrade is None or change.steps[0] == "extensions")
            if not is_inference and not any(_overlap(place, pointer) for place in free):
                self._add(pointer, change_fault(self.draft, change))

    def _new_identity(self) -> Iterator[str]:
        """A migration may make a new version that points back at its input."""
        for name in ("amended", "amended_from"):
            if pointers.resolve(self.after, f"/{name}/uuid", ABSENT) == self.before.get("uuid"):
                yield from ("/uuid", "/created_at", f"/{name}")

    def _needing_change(self, inherited: list[Finding]) -> Iterator[str]:
        for finding in inherited:
            if finding.rule == "content.body.string":
                yield finding.pointer.removesuffix("body") + "encoding"
            elif finding.severity == "error" or finding.rule in ("content.body.serialised", "vcon.group.reserved"):
                yield finding.pointer
        for index, dialog in objects(self.before, "dialog").items() if self.has_sessions else ():
            if dialog.get("type") in REMOVED_TYPES:
                yield f"/dialog/{index}"
            elif dialog.get("type") in ONE_CONTRIBUTOR:
                yield f"/dialog/{index}/parties"
                if type(dialog.get("session_id")) is list:
                    yield f"/dialog/{index}/session_id"

    def _check_facts(self) -> None:
        for fact in self.vector.facts:
            if self._holds(fact):
                continue
            found = pointers.resolve(self.after, fact.pointer, ABSENT)
            wanted = next((value for value in fact.one_of if value is not None), ABSENT)
            what = "lost" if found is ABSENT else "added" if wanted is ABSENT else "changed"
            section, pattern, owner, _ = self.draft.locate(fact.pointer)
            details = {"subject": f"{owner.name}.{pattern.rpartition('/')[2]}"}
            fault = Fault(KIND_OF_CHANGE[what], fact.severity, section, pattern, f"migrate.{what}", (pattern,), details)
            self._add(fact.pointer, replace(fault, difference=difference_of(fact.pointer, wanted, found)))


def _has_moved(old: dict[int, JsonObject], new: dict[int, JsonObject]) -> bool:
    gone = [element for index, element in old.items() if element and not identical(element, new.get(index))]
    come = [element for index, element in new.items() if not identical(element, old.get(index))]
    return any(identical(one, other) for one in gone for other in come)


def _overlap(one: str, other: str) -> bool:
    return pointers.contains(one, other) or pointers.contains(other, one)
