"""A generated document with its label, as bytes and as a vector."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from conformance.documents.findings import Finding
from conformance.documents.walking import objects, put
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.extensions.locating import locate_in_extension
from conformance.generation.builder import Builder
from conformance.generation.choices import Choices
from conformance.generation.faults import choose_fault
from conformance.generation.recipes import Recipe
from conformance.generation.values import Unbuildable
from conformance.util import pointers
from conformance.util.errors import SetupError
from conformance.validator.document import Validator
from conformance.vectors.manifest import ExpectedFinding, Vector

SIGNER = "signer"
_ATTEMPTS = 30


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
        """Hypothesis would otherwise show each field of a failing example, the whole draft among them."""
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

        return sign(self.unsigned_data, self.document["uuid"], SIGNER)

    def vector(self, name: str, summary: str, twin: str | None = None, pointer: str = "") -> Vector:
        """`pointer` says what a valid one is about."""
        pointer = self.pointer or pointer
        broken = [ExpectedFinding(self.rule, "error", pointer)] if self.rule else []
        return Vector(
            id=name,
            file=f"{name}.vcon",
            summary=summary,
            section=self.draft.rules[self.rule].section if self.rule else self._section_of(pointer),
            pointer=pointer,
            valid=not self.rule,
            expect="reject" if self.rule else "accept",
            twin=twin,
            findings=(*broken, *self._notes()),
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
    validator = Validator(specimen.draft)
    return validator.judge(validator.open(specimen.unsigned_data)).findings


def valid(recipe: Recipe, choices: Choices) -> Specimen:
    if not recipe.draft.extension:
        return Specimen(recipe.draft, Builder(recipe, choices).document(), recipe.signed)
    from conformance.generation.extensions import extended

    # A plug-in can have checks that its description does not show.
    for _ in range(_ATTEMPTS):
        with suppress(Unbuildable):
            specimen = Specimen(recipe.draft, extended(Builder(recipe, choices)), recipe.signed)
            if not findings_of(specimen):
                return specimen
    raise SetupError(f"no clearly valid document can be made from the description of {recipe.draft.name}")


def spoilt(twin: Specimen, choices: Choices) -> Specimen | None:
    """`twin` with one fault. None if it has nothing of an extension's that can be made an error."""
    for _ in range(_ATTEMPTS):
        # A signature's header repeats the uuid.
        fault = choose_fault(twin.draft, twin.document, choices, spare=("uuid",) if twin.signed else ())
        if fault is None:
            break
        document, pointer = put(twin.document, fault.steps, fault.value), pointers.join(fault.steps)
        specimen = replace(twin, document=document, rule=fault.rule, pointer=pointer, twin=twin)
        if not twin.draft.extension or [(f.rule, f.pointer) for f in findings_of(specimen)] == [(fault.rule, pointer)]:
            return specimen
    return None


def invalid(recipe: Recipe, choices: Choices) -> Specimen:
    for _ in range(_ATTEMPTS):
        if specimen := spoilt(valid(recipe, choices), choices):
            return specimen
    raise SetupError(f"no change to the data of {recipe.draft.name} is clearly an error")
