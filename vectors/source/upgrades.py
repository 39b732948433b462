"""Legacy vectors: an old document, and what has to be true of its upgrade."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from conformance.drafts.model import Severity
from conformance.util import pointers
from conformance.vectors.manifest import Expectation, Fact
from vectors.source.case import Case, origin
from vectors.source.edits import Edit, become


def has(pointer: str, *values: object, severity: Severity = "error") -> Fact:
    return Fact(pointer, values, severity)


def gone(pointer: str) -> Fact:
    """The fact that a former name is gone. One that stays is an unknown parameter, so it weighs a warning."""
    return Fact(pointer, (None,), "warning")


@dataclass
class Target:
    """The revision that documents are upgraded to."""

    draft: str
    # The values of `vcon` that are right in an upgrade. None among them allows it to be absent.
    labels: tuple[str | None, ...]
    origins: list[Case]
    # Its section on changes.
    section: str
    # The vectors that can serve as expected results. The first is the plainest.
    results: list[Case] = field(default_factory=list)

    def origin(self, name: str, summary: str, document: object, expect: Expectation = "accept") -> "Legacy":
        """The plainest vector under another label."""
        case = origin(self.origins, f"legacy.{name}", summary, document, "4.1.1")
        case.pointer, case.expect = "/vcon", expect
        return Legacy(self, self.mark(case, (), self.results[0]), self.results[0].document, self.results[0])

    def mark(self, case: Case, facts: Sequence[Fact], upgrade: Case | None = None) -> Case:
        return case.using(
            operations=("migrate",),
            arguments={"to": self.draft},
            facts=(*facts, has("/vcon", *self.labels)),
            upgrade=upgrade and upgrade.id,
        )


@dataclass(frozen=True)
class Legacy:
    """Each method makes a child vector. `becomes` has the same change as the target revision writes it."""

    target: Target
    case: Case
    upgraded: Any
    # The vector that holds `upgraded`, or else the nearest one that it was made from.
    result: Case

    def exact(
        self,
        name: str,
        summary: str,
        *edits: Edit,
        becomes: Sequence[Edit] = (),
        facts: Sequence[Fact] = (),
        section: str | None = None,
        expect: Expectation = "accept",
    ) -> "Legacy":
        """Only one upgrade is right."""
        child = self._child(name, summary, edits, becomes, section, expect)
        result = next((known for known in self.target.results if known.document == child.upgraded), None)
        if result is None:
            change = become(child.upgraded, becomes[0].pointer)
            result = self.result.valid(f"upgraded.{name}", f"The upgrade of legacy.{name}", change).using(operations=())
            self.target.results.append(result)
        self.target.mark(child.case, (*facts, *_changes(child.case.document, child.upgraded, "error")), result)
        return replace(child, result=result)

    def likely(
        self, name: str, summary: str, *edits: Edit, becomes: Sequence[Edit] = (), facts: Sequence[Fact] = ()
    ) -> "Legacy":
        """One upgrade suggests itself, but no draft defines it, so another earns only a warning."""
        child = self._child(name, summary, edits, becomes, None, "either")
        self.target.mark(child.case, (*facts, *_changes(child.case.document, child.upgraded, "warning")))
        return child

    def open(
        self,
        name: str,
        summary: str,
        *edits: Edit,
        facts: Sequence[Fact],
        section: str | None = None,
        expect: Expectation = "either",
    ) -> "Legacy":
        """Several upgrades are right. Vectors made from this one are open too."""
        child = self._child(name, summary, edits, (), section, expect)
        self.target.mark(child.case, facts)
        return child

    def _child(
        self,
        name: str,
        summary: str,
        edits: Sequence[Edit],
        becomes: Sequence[Edit],
        section: str | None,
        expect: Expectation,
    ) -> "Legacy":
        case = self.case.valid(f"legacy.{name}", summary, *edits, section=section or self.target.section, expect=expect)
        upgraded = copy.deepcopy(self.upgraded)
        for edit in becomes:
            assert edit.on_document
            upgraded = edit.on_document(upgraded)
        return replace(self, case=case, upgraded=upgraded)


def _changes(old: Any, new: Any, severity: Severity, steps: pointers.Steps = ()) -> Iterator[Fact]:
    """The facts that tell an upgrade from its input, the label aside."""
    if old == new or steps == ("vcon",):
        return
    if new is None:
        yield gone(pointers.join(steps))
    elif isinstance(new, dict) and isinstance(old, dict | None):
        for name in new | (old or {}):
            yield from _changes((old or {}).get(name), new.get(name), severity, (*steps, name))
    elif isinstance(old, list) and isinstance(new, list) and all(isinstance(element, dict) for element in old):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from _changes(*pair, severity, (*steps, index))
    else:
        yield has(pointers.join(steps), new, severity=severity)
