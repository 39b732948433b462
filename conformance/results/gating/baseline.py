"""The file of known gaps. docs/baselines.md is its reference."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import product
from pathlib import Path
from urllib.parse import unquote

from msgspec import Struct
from msgspec.structs import replace

from conformance.judge.harm import HARMS, Harm
from conformance.results.families import FAMILIES
from conformance.results.gaps import Gap
from conformance.results.gating.traces import Trace, is_about_output
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, quote

FORMAT = "vcon-conformance-baseline"
VERSION = 2


class KnownGap(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    implementation: str
    # The id of the gap.
    id: str
    draft: str = ""
    section: str = ""
    operation: str = ""
    kind: str = ""
    harm: Harm | None = None
    family: str | None = None
    message: str = ""
    # Written by the user, and kept when the file is generated again.
    reason: str = ""
    rules: tuple[str, ...] = ()
    # The parts of the output that it spoils. A baseline of version 1 has none.
    pointers: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()

    @property
    def is_vague(self) -> bool:
        """Whether it says that an output is wrong, and not where."""
        return is_about_output(self.kind) and not self.pointers

    def lists(self, trace: Trace) -> bool:
        """Whether this is the fault that it has on its vectors."""
        if trace.kind != self.kind or not is_about_output(self.kind):
            return trace.kind == self.kind
        is_no_worse = HARMS.index(trace.harm) >= HARMS.index(self.harm or trace.harm)
        return is_no_worse and trace.pointer in self.pointers and trace.rule in ("", *self.rules)

    @property
    def traces(self) -> list[Trace]:
        """All the faults that it may stand for on one of its vectors."""
        places = product(self.rules or [""], self.pointers or [""])
        return [Trace(self.kind, self.harm or "refusal", rule, pointer) for rule, pointer in places]


class FamilyReason(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """The reason for each entry of a family that has none of its own. It adds no gap and no vector to the baseline."""

    implementation: str
    # A key of results.families, or a harm.
    family: str
    reason: str = ""


class Tested(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An operation that was run on a draft. A baseline of version 1 has none of these."""

    implementation: str
    draft: str
    operation: str
    # Whether only some of its vectors have been run.
    partial: bool = False
    # The suite's vectors that fell within the claims, as `grouped_ids` writes them.
    claimed: dict[str, str] = {}
    # The vectors that gave no clear answer, and on which a fix can therefore uncover a fault.
    inconclusive: tuple[str, ...] = ()

    @property
    def claimed_vectors(self) -> set[str]:
        return {start + unquote(end) for start, ends in self.claimed.items() for end in ends.split()}


def grouped_ids(vectors: Iterable[str]) -> dict[str, str]:
    """Ids under their first two parts, as in {"party.tel.": "local plain"}, so that a group is one line of a diff."""
    groups = defaultdict(list)
    for vector in sorted(vectors):
        *start, end = vector.split(".", 2)
        groups["".join(f"{part}." for part in start)].append(end.replace("%", "%25").replace(" ", "%20"))
    return {start: " ".join(groups[start]) for start in sorted(groups)}


class Baseline(Struct, frozen=True):
    format: str = FORMAT
    version: int = VERSION
    families: tuple[FamilyReason, ...] = ()
    entries: tuple[KnownGap, ...] = ()
    tested: tuple[Tested, ...] = ()

    def entries_of(self, implementation: str) -> list[KnownGap]:
        return [entry for entry in self.entries if entry.implementation == implementation]

    def explained_entries_of(self, implementation: str) -> list[KnownGap]:
        """The entries, each with its own reason, or that of its gap in another place, its family or its harm."""
        entries = self.entries_of(implementation)
        shared = {each.family: each.reason for each in self.families if each.implementation == implementation}
        by_id = {entry.id: entry.reason for entry in reversed(entries) if entry.reason}

        def reason(entry: KnownGap) -> str:
            wider = (by_id.get(entry.id), shared.get(entry.family or ""), shared.get(entry.harm or ""))
            return next(filter(None, (entry.reason, *wider)), "")

        return [replace(entry, reason=reason(entry)) for entry in entries]


def load_baseline(path: Path) -> Baseline:
    if not path.exists():
        raise SetupError(f"{path}: no such file; `vcon-conformance baseline` writes one from a run")
    baseline = stored.load(path, Baseline, FORMAT, VERSION)
    for (name, gap_id, *_), times in Counter(
        (entry.implementation, *key_of(entry)) for entry in baseline.entries
    ).items():
        if times > 1:
            raise SetupError(f"{path}: the gap {quote(gap_id)} of {quote(name)} is listed {times} times")
    names = (*FAMILIES, *HARMS)
    for (name, family), times in Counter((each.implementation, each.family) for each in baseline.families).items():
        if family not in names:
            raise SetupError(f"{path}: no family or harm is called {quote(family)}{did_you_mean(family, names)}")
        if times > 1:
            raise SetupError(f"{path}: the family {quote(family)} of {quote(name)} is listed {times} times")
    return baseline


def key_of(gap: Gap | KnownGap) -> tuple[str, str, str]:
    """A gap has one entry for each draft and operation in which it shows."""
    return gap.id, gap.draft, gap.operation


def entry_of(implementation: str, gap: Gap, traces: Collection[Trace]) -> KnownGap:
    """The entry of a gap in one draft and operation that has these faults, as yet without vectors."""
    same = ("id", "draft", "section", "operation", "kind", "family", "message")
    return KnownGap(
        implementation=implementation,
        harm=min((each.harm for each in traces), key=HARMS.index),
        rules=tuple(sorted(gap.rules)),
        pointers=tuple(sorted({each.pointer for each in traces if is_about_output(each.kind)})),
        **{name: getattr(gap, name) for name in same},
    )


def entries_for(gap: Gap, entries: Sequence[KnownGap], gaps: Sequence[Gap]) -> list[KnownGap]:
    """The entries of one of the gaps, each of which is in one draft and operation.

    Beside the one with its id, they are those of its kind on its vectors whose id none of the gaps has. That finds
    the entries whose gap has got another id, from a later release or a sharper diagnosis.
    """
    sort, vectors = (gap.draft, gap.operation, gap.kind), set(gap.vectors)
    alike = (e for e in entries if (e.draft, e.operation, e.kind) == sort and not vectors.isdisjoint(e.vectors))
    renamed = [entry for entry in alike if all(key_of(entry) != key_of(each) for each in gaps)]
    return [entry for entry in entries if entry.id == gap.id] + renamed


def reason_of(entries: Iterable[KnownGap]) -> str:
    return "; ".join(dict.fromkeys(entry.reason for entry in entries if entry.reason))


def waivers_of(entries: Sequence[KnownGap], gaps: Sequence[Gap]) -> dict[str, KnownGap]:
    """One entry for each gap that has any, under the gap's id and with all their reasons. The rest keep their id."""
    paired: dict[str, list[KnownGap]] = defaultdict(list)
    for gap in gaps if entries else ():
        paired[gap.id] += entries_for(gap, entries, gaps)
    taken = {entry for each in paired.values() for entry in each}
    for entry in entries:
        paired[entry.id] += [] if entry in taken else [entry]
    return {name: replace(each[0], id=name, reason=reason_of(each)) for name, each in paired.items() if each}
