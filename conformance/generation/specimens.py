"""A generated document with its label, as bytes and as a vector."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

from conformance.documents.findings import Finding
from conformance.documents.walking import objects, put
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.extensions.locating import locate_in_extension
from conformance.generation.builder import Builder
from conformance.generation.choices import Choices
from conformance.generation.extensions import extended
from conformance.generation.faults import choose_fault
from conformance.generation.recipes import Recipe
from conformance.generation.small_revisions import ChangedBuilder
from conformance.generation.values import Unbuildable
from conformance.util import pointers
from conformance.util.errors import SetupError
from conformance.validator.document import Validator
from conformance.vectors.from_schemas.faults import schema_faults
from conformance.vectors.manifest import ExpectedFinding, Vector

SIGNER = "signer"
_ATTEMPTS = 200


@dataclass(frozen=True, repr=False)
class Specimen:
    draft: Draft
    # The unsigned vCon.
    document: JsonObject
    signed: bool = False
    # For an invalid one: the rule that it breaks, where, and the valid document that differs only there.
    rule: str | None = None
    pointer: str = ""
    twin: "Specimen | None" = None

    def __repr__(self) -> str:
        label = f"breaks {self.rule} at {self.pointer}" if self.rule else "valid"
        return f"<{'signed ' * self.signed}{self.draft.name}, {label}: {self.unsigned_data.decode().strip()}>"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """Makes Hypothesis show a failing example by its repr, and not field by field with the whole draft."""
        printer.text(repr(self))

    @cached_property
    def unsigned_data(self) -> bytes:
        return json.dumps(self.document, ensure_ascii=False, allow_nan=False, separators=(",", ":")).encode() + b"\n"

    @cached_property
    def data(self) -> bytes:
        """What an implementation is given."""
        if not self.signed:
            return self.unsigned_data
        from conformance.generation.signing import sign
        from conformance.vectors.identities import keyring_of

        return sign(self.draft.core, self.unsigned_data, self.document["uuid"], keyring_of(SIGNER))

    @cached_property
    def label(self) -> tuple[ExpectedFinding, ...]:
        """The findings that it has by construction."""
        broken = [ExpectedFinding(self.rule, "error", self.pointer)] if self.rule else []
        return (*broken, *self._notes())

    def vector(self, name: str, summary: str, twin: str | None = None, pointer: str = "") -> Vector:
        """The specimen as a vector. `pointer` says what a valid one is about."""
        pointer = self.pointer or pointer
        return Vector(
            id=name,
            file=f"{name}.vcon",
            summary=summary,
            section=self.draft.rules[self.rule].section if self.rule else self._section_of(pointer),
            pointer=pointer,
            valid=not self.rule,
            expect="reject" if self.rule else "accept",
            twin=twin,
            findings=self.label,
            forms=("signed" if self.signed else "unsigned",),
            identity=SIGNER if self.signed else None,
        )

    def _section_of(self, pointer: str) -> str:
        if extension := self.draft.extension:
            return (locate_in_extension(self.draft, self.document, pointer) or extension).section
        return self.draft.locate(pointer).section

    def _notes(self) -> Iterator[ExpectedFinding]:
        for steps, owner, value in () if self.draft.extension else objects(self.draft, self.document):
            for name in value:
                if name not in owner.parameters:
                    yield ExpectedFinding("parameter.unknown", "note", pointers.join((*steps, name)))
                elif (rule := f"{owner.name}.{name}.present") in self.draft.rules:
                    yield ExpectedFinding(rule, "note", pointers.join((*steps, name)))


def findings_of(specimen: Specimen) -> list[Finding]:
    """What the validator finds in the bytes of the unsigned vCon. It can take a label away, and never gives one."""
    return _findings_in(specimen.draft, specimen.unsigned_data)


# An edit is judged against the document before it, so the same one is asked about many times in a row.
@lru_cache(maxsize=8)
def _findings_in(draft: Draft, data: bytes) -> list[Finding]:
    validator = Validator(draft)
    return validator.judge(validator.open(data)).findings


def _objection(specimen: Specimen) -> str | None:
    """Names a finding on which the label and the validator disagree, if there is one."""
    expected = {(each.rule, each.severity, each.pointer) for each in specimen.label}
    differing = expected ^ {(each.rule, each.severity, each.pointer) for each in findings_of(specimen)}
    # A parameter from the user's schema can be one that an extension defines, so then only errors count.
    is_extended = any(each.rule == "parameter.unknown" for each in specimen.label)
    counted = (
        f"{rule} at {pointer}" for rule, severity, pointer in differing if severity == "error" or not is_extended
    )
    return min(counted, default=None)


def built(recipe: Recipe, choices: Choices) -> Specimen:
    """A document from the description alone. Raises Unbuildable if that demands what cannot be made."""
    if recipe.draft.extension:
        document = extended(Builder(recipe, choices))
    else:
        document = (ChangedBuilder if recipe.draft.former else Builder)(recipe, choices).document()
    return Specimen(recipe.draft, document, recipe.signed)


def valid(recipe: Recipe, choices: Choices) -> Specimen:
    """A built document that the validator has nothing against. A draft can have checks that it does not describe."""
    for _ in range(_ATTEMPTS):
        try:
            if not (objection := _objection(specimen := built(recipe, choices))):
                return specimen
            reason = f"the last attempt broke {objection}"
        except Unbuildable:
            reason = "it needs a value that the generator cannot make"
    raise SetupError(f"no clearly valid document can be made from the description of {recipe.draft.name}: {reason}")


def with_fault(twin: Specimen, choices: Choices) -> Specimen | None:
    """`twin` with one change that is meant to be an error. None if there is no such change."""
    if twin.draft.extension and twin.draft.extension.schemas is not None:
        if not (faults := list(schema_faults(twin.draft, twin.document))):
            return None
        rule, pointer, document = choices.pick(faults)
        return replace(twin, document=document, rule=rule, pointer=pointer, twin=twin)
    # The uuid of a signed one is spared, as the signature's header repeats it.
    fault = choose_fault(twin.draft, twin.document, choices, spare=("uuid",) if twin.signed else ())
    if fault is None:
        return None
    document, pointer = put(twin.document, fault.steps, fault.value), pointers.join(fault.steps)
    return replace(twin, document=document, rule=fault.rule, pointer=pointer, twin=twin)


def spoilt(twin: Specimen, choices: Choices) -> Specimen | None:
    """`twin` with exactly one error. None if it has nothing that can be made one."""
    for _ in range(_ATTEMPTS):
        specimen = with_fault(twin, choices)
        if specimen is None or not _objection(specimen):
            return specimen
    return None


def invalid(recipe: Recipe, choices: Choices) -> Specimen:
    for _ in range(_ATTEMPTS):
        if specimen := spoilt(valid(recipe, choices), choices):
            return specimen
    raise SetupError(f"no change to the data of {recipe.draft.name} is clearly an error")
