"""Finding out which header layouts of a signed or encrypted form an implementation takes."""

from collections.abc import Mapping
from typing import NamedTuple

from conformance.judge.faults import FAILURES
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

    def failure_in(self, layout: str | None) -> Answer | None:
        """The probe's answer in a layout, if that layout is the draft's and is what made it fail."""
        answer = self.answers.get(layout or "")
        return answer if answer and layout == self.probe.layout and self.taken and answer.outcome in FAILURES else None
