"""The state of checking one document."""

import sys
from typing import Any

from conformance.documents.findings import Finding
from conformance.documents.markers import listed_references, markers_in
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject, Severity


class Inspection:
    __slots__ = ("draft", "findings", "memo", "root", "sizes")

    def __init__(self, draft: Draft, root: JsonObject) -> None:
        self.draft = draft
        self.root = root
        self.findings: list[Finding] = []
        # For checks that would otherwise repeat their work for each element.
        self.memo: dict[object, Any] = {}
        self.sizes: dict[str, int] = {}
        for array in draft.indexed_arrays:
            elements = root.get(array)
            # An array of the wrong type has its own finding, so any index is let into it.
            self.sizes[array] = 0 if elements is None else len(elements) if type(elements) is list else sys.maxsize

    def report(self, rule_id: str, pointer: str, message: str, severity: Severity | None = None) -> None:
        """Add a finding, if this draft has the rule."""
        if rule := self.draft.rules.get(rule_id):
            self.findings.append(
                Finding(rule_id, severity or rule.severity, self.draft.name, rule.section, pointer, message)
            )

    @property
    def redacted(self) -> bool:
        return bool(self.root.get(self.draft.references["redacted"]))

    @property
    def declared(self) -> Any:
        """The document's `extensions`, in a revision that has them."""
        return self.root.get("extensions") if "extensions" in self.draft.root.parameters else None

    def is_masked(self, text: str) -> bool:
        """Whether a string holds the marker of a listed redaction, which no syntax can be asked of."""
        if "redacted_strings" not in self.root or "redacted_strings" not in self.draft.root.parameters:
            return False
        if "references" not in self.memo:
            self.memo["references"] = listed_references(self.root)
        return not self.memo["references"].isdisjoint(markers_in(text))

    def element(self, array: str, index: object) -> JsonObject:
        """The object at `index` of a top-level array, or `{}` if there is none."""
        elements = self.root.get(array)
        if type(elements) is list and type(index) is int and 0 <= index < len(elements):
            element = elements[index]
            if type(element) is dict:
                return element
        return {}
