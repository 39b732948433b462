"""What became of each of a user's own vCons."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from conformance.results.log import Implementation, LeftOut, Result, Run
from conformance.vectors.manifest import OWN, Vector


class OwnRefusals(Struct, frozen=True):
    """The refused vCons that break one rule. One that breaks several is under that which most of them break."""

    valid: bool
    # None for valid ones, for those that have no verdict, and in a log of release 0.1.0.
    rule: str | None
    files: list[str]
    vectors: list[str]


class OwnVectors(Struct, frozen=True, kw_only=True):
    """What became of that which the user gave with --vectors."""

    # Of their selected vCons. Each is kept, changed, refused or not sent.
    given: int
    sent: int
    kept: int
    changed: int
    refused: int
    not_sent: int
    # The valid ones first, and then the largest group.
    refusals: list[OwnRefusals]
    changed_files: list[str]
    left_out: list[LeftOut]

    @property
    def sound_not_sent(self) -> int:
        """How many of those that were not sent have no error. An encrypted one has none that can be seen."""
        return sum(each.vector is not None and not each.invalid for each in self.left_out)


def own_vectors(run: Run, claims: Implementation, results: Sequence[Result]) -> OwnVectors:
    left_out = [each for each in claims.left_out if not each.vector or run.header.selection.has_id(each.vector)]
    kept, changed, refused = 0, [], []
    for result in sorted((each for each in results if each.vector.startswith(OWN)), key=lambda each: each.vector):
        vector = run.input_of(result).vector
        if reason := why_unsent(result):
            left_out.append(LeftOut(vector.file, reason, vector.id, bool(vector.breaks)))
        elif result.outcome != "ok":
            refused.append(vector)
        elif result.faults:
            changed.append(vector.file)
        else:
            kept += 1
    sent = kept + len(changed) + len(refused)
    not_sent = sum(each.vector is not None for each in left_out)
    return OwnVectors(
        given=sent + not_sent,
        sent=sent,
        kept=kept,
        changed=len(changed),
        refused=len(refused),
        not_sent=not_sent,
        refusals=_by_rule(refused),
        changed_files=changed,
        left_out=left_out,
    )


def _by_rule(refused: list[Vector]) -> list[OwnRefusals]:
    counts = Counter(rule for vector in refused for rule in vector.breaks)
    groups: dict[tuple[bool, str | None], list[Vector]] = defaultdict(list)
    for vector in refused:
        groups[vector.expect == "accept", max(vector.breaks, key=counts.__getitem__, default=None)].append(vector)
    refusals = (OwnRefusals(*key, [v.file for v in alike], [v.id for v in alike]) for key, alike in groups.items())
    return sorted(refusals, key=lambda each: (not each.valid, -len(each.files), each.rule or ""))


def why_unsent(result: Result) -> str:
    """Empty if it was sent."""
    if result.status == "not-claimed":
        return "the adapter has no way to send it" if result.outcome else "its form or operation is not claimed"
    return "" if result.outcome else "the implementation had hung"
