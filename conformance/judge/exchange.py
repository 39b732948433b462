"""One call and its answer, with what the judge needs to know about it."""

from typing import NamedTuple

from conformance.adapters.interface import Answer
from conformance.requirements.draft import Draft
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet


class Exchange(NamedTuple):
    vectors: VectorSet
    operation: str
    vector: Vector
    answer: Answer
    # The answer to the vector's twin in the same operation, if it has one.
    twin: Answer | None

    @property
    def draft(self) -> Draft:
        return self.vectors.draft

    @property
    def sent(self) -> bytes:
        return self.vectors.data[self.vector.id]

    @property
    def returned(self) -> bytes:
        return self.answer.document or b""
