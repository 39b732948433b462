"""The file of known gaps. docs/ci.md is its reference."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from conformance.results.gaps import Gap
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.text import quote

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
    message: str = ""
    # Written by the user, and kept when the file is generated again.
    reason: str = ""
    rules: tuple[str, ...] = ()
    vectors: tuple[str, ...] = ()


class Tested(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An operation that was run on all the vectors of a draft. A baseline of version 1 has none of these."""

    implementation: str
    draft: str
    operation: str
    # How many golden vectors fell within the claims, so that claiming fewer shows.
    claimed: int
    # The vectors that gave no clear answer, and on which a fix can therefore uncover a fault.
    inconclusive: tuple[str, ...] = ()


class Baseline(Struct, frozen=True):
    format: str = FORMAT
    version: int = VERSION
    entries: tuple[KnownGap, ...] = ()
    tested: tuple[Tested, ...] = ()

    def entries_of(self, implementation: str) -> list[KnownGap]:
        return [entry for entry in self.entries if entry.implementation == implementation]


def load_baseline(path: Path) -> Baseline:
    if not path.exists():
        raise SetupError(f"{path}: no such file; `vcon-conformance baseline` writes one from a run")
    baseline = stored.load(path, Baseline, FORMAT, VERSION)
    for (name, gap_id, *_), times in Counter(
        (entry.implementation, *key_of(entry)) for entry in baseline.entries
    ).items():
        if times > 1:
            raise SetupError(f"{path}: the gap {quote(gap_id)} of {quote(name)} is listed {times} times")
    return baseline


def key_of(gap: Gap | KnownGap) -> tuple[str, str, str]:
    """A gap has one entry for each draft and operation in which it shows."""
    return gap.id, gap.draft, gap.operation


def entry_of(implementation: str, gap: Gap, vectors: Iterable[str], reason: str = "") -> KnownGap:
    same = {name: getattr(gap, name) for name in ("id", "draft", "section", "operation", "kind", "message")}
    rules, listed = tuple(sorted(gap.rules)), tuple(sorted(vectors))
    return KnownGap(implementation=implementation, reason=reason, rules=rules, vectors=listed, **same)


def entries_for(gap: Gap, entries: Sequence[KnownGap], gaps: Sequence[Gap]) -> list[KnownGap]:
    """The entries of one of the gaps, each of which is in one draft and operation.

    Beside the one with its id, they are those of its kind on its vectors whose id none of the gaps has. That finds
    the entries whose gap has got another id, from a later release or a sharper diagnosis.
    """
    family, vectors = (gap.draft, gap.operation, gap.kind), set(gap.vectors)
    alike = (e for e in entries if (e.draft, e.operation, e.kind) == family and not vectors.isdisjoint(e.vectors))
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
