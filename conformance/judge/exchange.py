"""One call and its answer, with what the judge needs to know about it."""

from collections.abc import Mapping, Sequence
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
    # All that the implementation has answered in this operation, by the id of the vector.
    answers: Mapping[str, Answer]
    claimed_drafts: Sequence[str] = ()
    # The revision that the implementation says it upgrades every older document to.
    migrates_on_load: str | None = None
    # In an extension's draft, the vectors that have its token and none of its data.
    bare_tokens: Sequence[Vector] = ()
    # The header layout that the vector was sent in.
    layout: str | None = None
    # Those that the manifest names.
    claimed_roles: Sequence[str] = ()

    @property
    def draft(self) -> Draft:
        return self.vectors.draft

    @property
    def answer(self) -> Answer:
        return self.answers[self.vector.id]

    @property
    def twin(self) -> Answer | None:
        return self.answers.get(self.vector.twin or "")

    @property
    def sent(self) -> bytes:
        return self.vectors.in_layout(self.vector, self.layout)

    @property
    def returned(self) -> bytes:
        return self.answer.document or b""

    def is_upgraded(self, document: JsonObject | None) -> bool:
        """Whether a vCon came back in the newer syntax that the implementation declares, and so has to differ."""
        if document is None or self.migrates_on_load is None:
            return False
        target = get_draft(self.migrates_on_load)
        return document.get("vcon") == target.syntax and self.draft.is_older_than(target)
