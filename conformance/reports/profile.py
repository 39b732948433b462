"""A profile's checklist, ticked off against one implementation's gaps."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from conformance.operations import GENERAL
from conformance.reports.style import Cell, Style
from conformance.results.gaps import Gap
from conformance.results.summary import ImplementationSummary
from conformance.vectors.profiles import Check, Profile
from conformance.vectors.sets import golden_set

State = Literal["found", "clear", "inconclusive", "not tested"]
_COLOURS: dict[State, str] = {"found": "error", "clear": "good", "inconclusive": "warning", "not tested": "dim"}


class Item(NamedTuple):
    check: Check
    state: State
    gaps: list[Gap]


def checklist(profile: Profile, implementation: ImplementationSummary) -> list[Item]:
    items = []
    for check in profile.checks:
        near = [gap for gap in implementation.gaps if gap.operation == check.operation and _among(check, gap.vectors)]
        gaps = [gap for gap in near if _shows(check, gap)]
        items.append(Item(check, "found" if gaps else _state_without_gap(check, implementation, near), gaps))
    return items


def render(profile: Profile, implementation: ImplementationSummary, style: Style) -> Iterator[str]:
    items = checklist(profile, implementation)
    yield style(f"The {profile.name} profile for {implementation.name}: {profile.title}", "bold")
    rows: list[list[str | Cell]] = [["fault", "result", "sections"]]
    for check, state, gaps in items:
        sections = ", ".join(dict.fromkeys(f"{gap.draft} §{gap.section}" for gap in gaps))
        rows.append([check.fault, (state, _COLOURS[state]), sections])
    yield from style.table("<<<", rows)
    found = [item.check for item in items if item.state == "found"]
    if found:
        yield ""
        yield from (style(f"  {check.fault}: ") + style(check.remedy, "dim") for check in found)
    yield ""
    open_items = sum(item.state in ("inconclusive", "not tested") for item in items)
    yield f"{len(found)} of {len(items)} listed faults found" + (
        f", {open_items} without a result." if open_items else "."
    )


def _among(check: Check, vectors: Iterable[str]) -> bool:
    return any(fnmatchcase(vector, pattern) for vector in vectors for pattern in check.vectors)


def _shows(check: Check, gap: Gap) -> bool:
    return bool(
        gap.kind in check.kinds
        and re.search(check.pointer, gap.pointer)
        and re.search(check.message, gap.message)
        and any(re.search(check.rule, rule) for rule in gap.rules or ("",))
    )


def _state_without_gap(check: Check, implementation: ImplementationSummary, near: list[Gap]) -> State:
    """No gap means no fault only if the vectors were sent and nothing else stopped them."""
    tried = {(row.draft, row.operation) for row in implementation.operations if row.verdict != "not claimed"}
    drafts = {draft for draft, operation in tried if operation == check.operation}
    places = {
        (draft, vector.section)
        for draft in drafts
        for vector in golden_set(draft).vectors.values()
        if _among(check, [vector.id])
    }
    rows = [row for row in implementation.sections if (row.draft, row.section) in places]
    if any(gap.kind in ("rejects-valid", "crash", "timeout") for gap in near) or any(row.inconclusive for row in rows):
        return "inconclusive"
    # The counts are of both operations, so where both are claimed, what is not claimed was turned away.
    withheld = any(row.not_claimed and all((row.draft, each) in tried for each in GENERAL) for row in rows)
    return "clear" if any(row.passed for row in rows) and not withheld else "not tested"
