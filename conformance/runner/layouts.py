"""Finding out which header layouts of a signed or encrypted form an implementation takes."""

from collections.abc import Mapping
from typing import NamedTuple

from conformance.drafts.draft import Draft
from conformance.judge.checks.jose import layout_fault
from conformance.judge.faults import FAILURES, Fault
from conformance.transports.interface import Answer
from conformance.vectors.manifest import Vector


class ProbedLayouts(NamedTuple):
    probe: Vector
    # By layout. The draft's own comes first.
    answers: Mapping[str, Answer]

    @property
    def taken(self) -> tuple[str, ...]:
        return tuple(layout for layout, answer in self.answers.items() if answer.outcome == "ok")

    def layout_for(self, vector: Vector) -> str | None:
        """The first layout that is taken, if the vector exists in that. Otherwise the vector's own."""
        return next((layout for layout in self.taken[:1] if layout in vector.other_layouts), vector.layout)

    def shown_by(self, vector: Vector) -> tuple[str, ...] | None:
        """The layouts to report with the probe's result. Refusing all says nothing if any refusal is allowed."""
        must_take = vector.expect == "accept" and self._in_own_layout.outcome in FAILURES
        return self.taken if vector.id == self.probe.id and (self.taken or must_take) else None

    def fault_of(self, draft: Draft, vector: Vector, answer: Answer) -> Fault | None:
        """The fault of the layout, if a vector failed in the draft's one and the probe shows that to be the cause."""
        is_in_own = vector.id == self.probe.id or self.layout_for(vector) == self.probe.layout
        is_due = vector.expect == "accept" and is_in_own and answer.outcome in FAILURES
        outcome = self._in_own_layout.outcome
        return layout_fault(draft, self.probe, outcome) if is_due and self.taken and outcome in FAILURES else None

    def explains_crash(self, vector: Vector, answer: Answer) -> bool:
        """Whether a form that may be refused exists in no layout that is taken, and crashes as the probe does."""
        is_foreign = vector.expect == "either" and bool(self.taken) and self.layout_for(vector) not in self.taken
        return is_foreign and answer.outcome == self._in_own_layout.outcome == "crash"

    @property
    def _in_own_layout(self) -> Answer:
        return next(iter(self.answers.values()))
