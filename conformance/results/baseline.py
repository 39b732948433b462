"""The file of known gaps. docs/ci.md is its reference."""

from collections import Counter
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
    for (name, gap_id), times in Counter((entry.implementation, entry.id) for entry in baseline.entries).items():
        if times > 1:
            raise SetupError(f"{path}: the gap {quote(gap_id)} of {quote(name)} is listed {times} times")
    return baseline


def entry_of(implementation: str, gap: Gap, vectors: Iterable[str], reason: str = "") -> KnownGap:
    same = {name: getattr(gap, name) for name in ("id", "draft", "section", "operation", "kind", "message")}
    rules, listed = tuple(sorted(gap.rules)), tuple(sorted(vectors))
    return KnownGap(implementation=implementation, reason=reason, rules=rules, vectors=listed, **same)


def waivers_of(entries: Sequence[KnownGap], gaps: Sequence[Gap]) -> dict[str, KnownGap]:
    """Pair each gap with its entry: the one with its id, or else those with its kind of fault on its vectors.

    The second way finds the entries whose gaps have got another id, from a later release or a sharper diagnosis.
    Entries without a gap keep their own id.
    """
    waivers, shown = {entry.id: entry for entry in entries}, {gap.id for gap in gaps}
    unpaired = [entry for entry in entries if entry.id not in shown]
    for gap in gaps if unpaired else ():
        family, vectors = (gap.draft, gap.operation, gap.kind), set(gap.vectors)
        alike = [e for e in unpaired if (e.draft, e.operation, e.kind) == family and not vectors.isdisjoint(e.vectors)]
        if alike:
            paired = [waivers[gap.id], *alike] if gap.id in waivers else alike
            reason = "; ".join(dict.fromkeys(entry.reason for entry in paired if entry.reason))
            waivers = {key: entry for key, entry in waivers.items() if entry not in alike}
            waivers[gap.id] = replace(paired[0], id=gap.id, reason=reason)
    return waivers
