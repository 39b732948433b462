"""A vector as its author writes it: a twin, a change, and what the draft says about the result."""

import copy
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from conformance.drafts.model import RULED, Severity
from conformance.vectors.manifest import Expectation, ExpectedFinding, LayoutName
from vectors.source.edits import Edit, serialise

# Further findings that one change cannot avoid: rule, severity, pointer.
Also = Sequence[tuple[str, Severity, str]]
# What is usually expected of an implementation, by the worst finding.
EXPECTATIONS: dict[Severity, Expectation] = {"error": "reject", "warning": "either", "note": "accept"}


@dataclass
class Case:
    """Each method makes a child vector. Its pointer is that of the first edit, unless `at` gives another."""

    id: str
    summary: str
    document: Any
    data: bytes
    pointer: str = ""
    expect: Expectation = "accept"
    findings: tuple[ExpectedFinding, ...] = ()
    # Overrides the section of the rule or of the parameter at `pointer`.
    section: str | None = None
    twin: "Case | None" = None
    # Further fields of the manifest entry.
    fields: dict[str, Any] = field(default_factory=dict)
    # The changes to the bytes, which a vector shared with another revision needs again.
    rewrites: tuple[Callable[[bytes], bytes], ...] = ()
    children: list["Case"] = field(default_factory=list)
    # For a signed or encrypted form, its bytes in each header layout that it exists in. Its own comes first.
    layouts: dict[LayoutName, bytes] = field(default_factory=dict)

    def using(self, **fields: Any) -> "Case":
        """Set fields of the manifest entry, such as `operations`. Vectors made from this one later inherit them."""
        self.fields = self.fields | fields
        return self

    def only_in(self, layout: LayoutName) -> "Case":
        """For a form that is sent in this header layout, even to an implementation that takes only others."""
        self.layouts = {layout: self.data}
        return self

    def valid(
        self,
        id: str,
        summary: str,
        *edits: Edit,
        at: str | None = None,
        section: str | None = None,
        expect: Expectation = "accept",
    ) -> "Case":
        """A document without any finding."""
        document = copy.deepcopy(self.document)
        for edit in edits:
            if edit.on_document:
                document = edit.on_document(document)
        rewrites = tuple(edit.on_bytes for edit in edits if edit.on_bytes)
        data = serialise(document, rewrites)
        pointer = edits[0].pointer if at is None else at
        child = Case(id, summary, document, data, pointer, expect, (), section, self, self.fields, rewrites)
        self.children.append(child)
        return child

    def invalid(
        self,
        id: str,
        rule: str,
        summary: str,
        *edits: Edit,
        at: str | None = None,
        also: Also = (),
        expect: Expectation = "reject",
    ) -> "Case":
        return self.valid(id, summary, *edits, at=at, expect=expect)._finds(rule, "error", also)

    def warning(
        self,
        id: str,
        rule: str,
        summary: str,
        *edits: Edit,
        at: str | None = None,
        also: Also = (),
        expect: Expectation = "either",
    ) -> "Case":
        return self.valid(id, summary, *edits, at=at, expect=expect)._finds(rule, "warning", also)

    def note(
        self,
        id: str,
        rule: str,
        summary: str,
        *edits: Edit,
        at: str | None = None,
        also: Also = (),
        expect: Expectation = "accept",
    ) -> "Case":
        return self.valid(id, summary, *edits, at=at, expect=expect)._finds(rule, "note", also)

    def ruled(self, id: str, rule: str, summary: str, *edits: Edit, at: str | None = None, also: Also = ()) -> "Case":
        """A document that breaks a rule whose severity a ruling sets. What is expected follows from that ruling."""
        return self.valid(id, summary, *edits, at=at, expect=RULED)._finds(rule, RULED, also)

    def leave_to_validators_if_protected(self) -> None:
        """For a fault under a good signature or tag, to which only a validator has to object."""
        if "unsigned" not in self.fields.get("forms", ("unsigned",)) and "validate" in self.fields["operations"]:
            self.using(operations=("validate",))

    def family(self) -> Iterator["Case"]:
        """This vector and all that were made from it, each after its twin."""
        yield self
        for child in self.children:
            yield from child.family()

    def _finds(self, rule: str, severity: Severity, also: Also) -> "Case":
        self.findings = (ExpectedFinding(rule, severity, self.pointer), *(ExpectedFinding(*extra) for extra in also))
        return self


def origin(origins: list[Case], id: str, summary: str, document: object, section: str | None = None) -> Case:
    """A valid vector that has no twin, added to a draft's `origins`. Bytes are taken as they are."""
    data = document if isinstance(document, bytes) else serialise(document)
    origins.append(Case(id, summary, document, data, section=section))
    return origins[-1]


def by_id(origins: list[Case]) -> dict[str, Case]:
    """Every vector that descends from `origins`, each after its twin."""
    return {case.id: case for root in origins for case in root.family()}
