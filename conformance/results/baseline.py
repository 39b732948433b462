"""The known gaps of implementations, and how a run departs from them. docs/ci.md is the reference."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from conformance.drafts.draft import section_order
from conformance.results.gaps import Gap
from conformance.results.log import Run
from conformance.results.summary import Summary
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.text import counted, quote

FORMAT = "vcon-conformance-baseline"
VERSION = 1


class Entry(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    implementation: str
    # The id of the gap.
    id: str
    draft: str = ""
    section: str = ""
    operation: str = ""
    kind: str = ""
    message: str = ""
    # Written by the user, and kept when the file is generated again.
    reason: str = ""
    rules: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()


class Baseline(Struct, frozen=True):
    format: str = FORMAT
    version: int = VERSION
    entries: tuple[Entry, ...] = ()

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


class Departure(NamedTuple):
    """A reason to fail the build."""

    change: Literal["new", "spread", "stale"]
    entry: Entry
    detail: str = ""


def load_baseline(path: Path) -> Baseline:
    if not path.exists():
        raise SetupError(f"{path}: no such file; `vcon-conformance baseline` writes one from a run")
    baseline = stored.load(path, Baseline, FORMAT, VERSION)
    for (name, gap_id), times in Counter((entry.implementation, entry.id) for entry in baseline.entries).items():
        if times > 1:
            raise SetupError(f"{path}: the gap {quote(gap_id)} of {quote(name)} is listed {times} times")
    return baseline


def entry_of(implementation: str, gap: Gap) -> Entry:
    return Entry(
        implementation=implementation,
        id=gap.id,
        draft=gap.draft,
        section=gap.section,
        operation=gap.operation,
        kind=gap.kind,
        message=gap.message,
        rules=tuple(sorted(gap.rules)),
        vectors=tuple(sorted(gap.vectors)),
    )


class Review:
    """One implementation's error gaps, held against its entries."""

    def __init__(self, baseline: Baseline, run: Run, name: str, gaps: Sequence[Gap]) -> None:
        self._name = name
        self._header = run.header
        self._results = {result.key[1:]: result for result in run.results if result.implementation == name}
        self._known = {entry.id: entry for entry in baseline.entries if entry.implementation == name}
        self._gaps = {gap.id: gap for gap in gaps if gap.severity == "error"}
        # By draft, operation and kind: the vectors that are listed, and those that fail for an inferred cause.
        self._listed: dict[tuple[str, ...], set[str]] = defaultdict(set)
        self._inferred: dict[tuple[str, ...], set[str]] = defaultdict(set)
        for entry in self._known.values():
            self._listed[_family(entry)].update(entry.vectors)
        for gap in filter(self._is_inferred, self._gaps.values()):
            self._inferred[_family(gap)].update(gap.vectors)

    def departures(self) -> Iterator[Departure]:
        for gap in self._gaps.values():
            if self._is_new(gap):
                yield Departure("new", entry_of(self._name, gap))
            elif (entry := self._known.get(gap.id)) and (further := sorted(set(gap.rules) - set(entry.rules))):
                yield Departure("spread", entry, f"now also {', '.join(further)}")
        for entry in self._known.values():
            if entry.id not in self._gaps and self._covers(entry):
                yield Departure("stale", entry, "the run does not show it")
            elif cleared := self._cleared(entry):
                yield Departure("stale", entry, f"gone from {counted(len(cleared), 'vector')}, such as {min(cleared)}")

    def entries(self) -> Iterator[Entry]:
        """The entries as they should now be. What the run did not reach stays as it was."""
        for gap in self._gaps.values():
            if gap.id not in self._known and self._is_new(gap):
                yield entry_of(self._name, gap)
        for entry in self._known.values():
            found = entry_of(self._name, self._gaps[entry.id]) if entry.id in self._gaps else None
            left = set(entry.vectors) - self._cleared(entry)
            if found and self._covers(entry):
                yield replace(found, reason=entry.reason)
            elif found:
                rules, vectors = sorted({*entry.rules, *found.rules}), sorted({*left, *found.vectors})
                yield replace(entry, rules=tuple(rules), vectors=tuple(vectors))
            elif left and not self._covers(entry):
                yield replace(entry, vectors=tuple(sorted(left)))

    def _covers(self, item: Entry | Gap) -> bool:
        """Whether the run had every vector of the item's draft and operation."""
        selection = self._header.selection
        has_draft = not self._header.drafts or item.draft in self._header.drafts
        has_operation = not selection.operations or item.operation in selection.operations
        return has_draft and has_operation and not replace(selection, operations=())

    def _is_inferred(self, gap: Gap) -> bool:
        """Whether the cause is worked out from many answers, so that part of a run can name another."""
        faults = self._results[gap.draft, gap.operation, gap.vectors[0]].faults
        return any(f.kind == gap.kind and (f.cause is None or (f.habit and f.pointer == gap.pointer)) for f in faults)

    def _is_new(self, gap: Gap) -> bool:
        if gap.id in self._known:
            return False
        return self._covers(gap) or not self._is_inferred(gap) or not self._listed[_family(gap)] >= set(gap.vectors)

    def _cleared(self, entry: Entry) -> set[str]:
        """The entry's vectors that were judged and did not show it."""
        shown = self._gaps[entry.id].vectors if entry.id in self._gaps else ()
        return {
            vector
            for vector in set(entry.vectors).difference(shown, self._inferred[_family(entry)])
            if (result := self._results.get((entry.draft, entry.operation, vector)))
            and result.status in ("passed", "failed")
        }


def _family(item: Entry | Gap) -> tuple[str, ...]:
    return item.draft, item.operation, item.kind


def _reviews(baseline: Baseline, run: Run, summary: Summary) -> Iterator[Review]:
    return (Review(baseline, run, each.name, each.gaps) for each in summary.implementations)


def departures(baseline: Baseline, run: Run, summary: Summary) -> list[Departure]:
    return [departure for review in _reviews(baseline, run, summary) for departure in review.departures()]


def updated(baseline: Baseline, run: Run, summary: Summary) -> Baseline:
    """The baseline that the run meets. Reasons stay, and so do the entries of other implementations."""
    names = {each.name for each in summary.implementations}
    entries = [entry for entry in baseline.entries if entry.implementation not in names]
    entries += (entry for review in _reviews(baseline, run, summary) for entry in review.entries())
    entries.sort(key=lambda e: (e.implementation, e.draft, section_order(e.section), e.operation, e.id))
    return Baseline(entries=tuple(entries))
