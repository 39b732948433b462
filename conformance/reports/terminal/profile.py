"""A profile's checklist, ticked off against one implementation's gaps."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from conformance.extensions.discovery import get_draft
from conformance.judge.faults import Status
from conformance.operations import GENERAL
from conformance.reports.style import Cell, Style
from conformance.results.gaps import Gap
from conformance.results.view import View
from conformance.vectors.profiles import Profile, ProfileCheck
from conformance.vectors.sets import golden_set

State = Literal["found", "clear", "inconclusive", "not tested"]
_COLOURS: dict[State, str] = {"found": "error", "clear": "good", "inconclusive": "warning", "not tested": "dim"}


class Item(NamedTuple):
    check: ProfileCheck
    state: State
    gaps: list[Gap]


def checklist(profile: Profile, view: View) -> list[Item]:
    items = []
    for check in profile.checks:
        near = [gap for gap in view.placed_gaps if gap.operation == check.operation and _among(check, gap.vectors)]
        gaps = [gap for gap in near if _shows(check, gap)]
        items.append(Item(check, "found" if gaps else _state_without_gap(check, view, near), gaps))
    return items


def render(profile: Profile, view: View, style: Style, is_short: bool = False) -> Iterator[str]:
    """The short form fits the width, and has no remedies."""
    items, line = checklist(profile, view), style.fit if is_short else style
    yield line(f"The {profile.name} profile for {view.claims.name}: {profile.title}", "bold")
    rows: list[list[str | Cell]] = [["fault", "result", "sections"]]
    for check, state, gaps in items:
        sections = ", ".join(dict.fromkeys(f"{gap.draft} §{gap.section}" for gap in gaps))
        rows.append([check.fault, (state, _COLOURS[state]), sections])
    yield from style.table("<<<", rows, fit=is_short)
    found = [item.check for item in items if item.state == "found"]
    if found and not is_short:
        yield ""
        yield from (style(f"  {check.fault}: ") + style(check.remedy, "dim") for check in found)
    open_items = sum(item.state in ("inconclusive", "not tested") for item in items)
    unsettled = f", {open_items} without a result" if open_items else ""
    yield line(f"{len(found)} of {len(items)} listed faults found{unsettled}.")


def _among(check: ProfileCheck, vectors: Iterable[str]) -> bool:
    return any(fnmatchcase(vector, pattern) for vector in vectors for pattern in check.vectors)


def _shows(check: ProfileCheck, gap: Gap) -> bool:
    return bool(
        gap.kind in check.kinds
        and re.search(check.pointer, gap.pointer)
        and re.search(check.new_name, gap.details.get("new", ""))
        and not (check.unknown and get_draft(gap.draft).locate(gap.pointer).parameter)
        and any(re.search(check.rule, rule) for rule in gap.rules or ("",))
    )


def _state_without_gap(check: ProfileCheck, view: View, near: list[Gap]) -> State:
    """No gap means no fault only if the vectors were sent and nothing else stopped them."""
    tried = {(row.draft, row.operation) for row in view.operations if row.verdict != "not claimed"}
    drafts = {draft for draft, operation in tried if operation == check.operation}
    places = {
        (draft, vector.section)
        for draft in drafts
        for vector in golden_set(draft).vectors.values()
        if _among(check, [vector.id])
    }
    rows: dict[tuple[str, str], Counter[Status]] = defaultdict(Counter)
    for result, section, status in view.placed:
        if (result.draft, section) in places and result.operation in (*GENERAL, check.operation):
            rows[result.draft, section][status] += 1
    if any(gap.kind in ("rejects-valid", "crash", "timeout") for gap in near) or any(
        counts["inconclusive"] for counts in rows.values()
    ):
        return "inconclusive"
    # The counts are of both operations, so where both are claimed, what is not claimed was turned away.
    withheld = any(
        counts["not-claimed"] and all((draft, each) in tried for each in GENERAL) for (draft, _), counts in rows.items()
    )
    return "clear" if any(counts["passed"] for counts in rows.values()) and not withheld else "not tested"
