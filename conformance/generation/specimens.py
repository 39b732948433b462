"""A generated document with its label, as bytes and as a vector."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from conformance import pointers
from conformance.generation.builder import Builder
from conformance.generation.choices import Choices
from conformance.generation.faults import choose_fault
from conformance.generation.places import objects, put
from conformance.generation.recipes import Recipe
from conformance.requirements.draft import Draft
from conformance.requirements.model import JsonObject
from conformance.vectors.manifest import ExpectedFinding, Vector

SIGNER = "signer"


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
            section=(self.draft.rules[self.rule] if self.rule else self.draft.locate(pointer)).section,
            pointer=pointer,
            valid=not self.rule,
            expect="reject" if self.rule else "accept",
            twin=twin,
            findings=(*broken, *self._notes()),
            forms=("signed" if self.signed else "unsigned",),
            identity=SIGNER if self.signed else None,
        )

    def _notes(self) -> Iterator[ExpectedFinding]:
        for steps, owner, value in objects(self.draft, self.document):
            for name in value:
                if name not in owner.parameters:
                    yield ExpectedFinding("parameter.unknown", "note", pointers.join((*steps, name)))
                elif (rule := f"{owner.name}.{name}.present") in self.draft.rules:
                    yield ExpectedFinding(rule, "note", pointers.join((*steps, name)))


def valid(recipe: Recipe, choices: Choices) -> Specimen:
    return Specimen(recipe.draft, Builder(recipe, choices).document(), recipe.signed)


def spoilt(twin: Specimen, choices: Choices) -> Specimen:
    """`twin` with one fault."""
    # A signature's header repeats the uuid.
    fault = choose_fault(twin.draft, twin.document, choices, spare=("uuid",) if twin.signed else ())
    document = put(twin.document, fault.steps, fault.value)
    return replace(twin, document=document, rule=fault.rule, pointer=pointers.join(fault.steps), twin=twin)
