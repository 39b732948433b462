"""One call and its answer, with what the judge needs to know about it."""

from typing import NamedTuple

from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.extensions.discovery import get_draft
from conformance.transports.interface import Answer
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet


class Exchange(NamedTuple):
    vectors: VectorSet
    operation: str
    vector: Vector
    answer: Answer
    # The answer to the vector's twin in the same operation, if it has one.
    twin: Answer | None
    # The revision that the implementation says it upgrades every older document to.
    migrates_on_load: str | None = None

    @property
    def draft(self) -> Draft:
        return self.vectors.draft

    @property
    def sent(self) -> bytes:
        return self.vectors.data[self.vector.id]

    @property
    def returned(self) -> bytes:
        return self.answer.document or b""

    def is_upgraded(self, document: JsonObject | None) -> bool:
        """Whether a vCon came back in the newer syntax that the implementation declares, and so has to differ."""
        if document is None or self.migrates_on_load is None:
            return False
        syntax = get_draft(self.migrates_on_load).syntax
        return document.get("vcon") == syntax and syntax > self.draft.syntax
