"""The findings that a repository has already: those of a baseline, or those of an earlier commit."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from conformance.drafts.model import SEVERITIES, Presence, Severity
from conformance.editors.checking.check import DraftCheck
from conformance.editors.checking.findings import PlacedFinding, occurrence
from conformance.editors.reading.manuscript import Position
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.files import write_whole

FORMAT, VERSION = "vcon-conformance-spec-baseline", 1

# A finding of these kinds keeps others from being found.
_OBSCURING = ("text.include", "text.changed", "example.broken", "schema.unread")
_PRESENCE = re.compile(rf"\.(?:{'|'.join(Presence)})$")

Key = tuple[str, Severity, str, str]


class KnownFinding(Struct, frozen=True, forbid_unknown_fields=True):
    kind: str
    severity: Severity
    cause: str
    subject: str
    count: Annotated[int, Meta(ge=1)] = 1
    # Only for the reader. The reason is the user's, and is kept when the file is written again.
    message: str = ""
    reason: str = ""

    @property
    def key(self) -> Key:
        return self.kind, self.severity, self.cause, self.subject


class DraftBaseline(Struct, frozen=True):
    format: str
    version: int
    findings: tuple[KnownFinding, ...]
    # As in `DraftCheck`.
    reach: dict[str, int] = {}


class EarlierCheck(NamedTuple):
    findings: Counter[Key]
    reach: dict[str, int]


class Sifted(NamedTuple):
    new: list[PlacedFinding]
    known: list[PlacedFinding]
    # How many errors and warnings, folded as ever, are gone from every place. None if less was checked than before.
    fixed: int | None


def key_of(each: PlacedFinding) -> Key:
    return each.finding.kind, each.finding.severity, each.cause, each.subject


def sift(check: DraftCheck, earlier: EarlierCheck) -> Sifted:
    """A fault that shows more often than it did is new where it shows last. One that has become milder is known."""
    left, unmatched, old = earlier.findings.copy(), list[PlacedFinding](), list[PlacedFinding]()
    for each in check.found:
        (old if left[key_of(each)] > 0 else unmatched).append(each)
        left[key_of(each)] -= 1
    gone, new = {_fault(key): key for key in +left}, list(_lost(check, earlier))
    remaining = {key_of(each)[:3] for each in old}
    for each in unmatched:
        if before := gone.get(_fault(key_of(each))):
            remaining.add(before[:3])
        is_milder = before and SEVERITIES.index(each.finding.severity) > SEVERITIES.index(before[1])
        (old if is_milder else new).append(each)
    is_narrower = any(each.finding.kind in _OBSCURING for each in new) or any(
        check.reach.get(name, 0) < count for name, count in earlier.reach.items()
    )
    fixed = {key[:3] for key in +left if key[1] != "note"} - remaining
    return Sifted(new, old, None if is_narrower else len(fixed))


def _fault(key: Key) -> tuple[str, str, str]:
    """What stays when a keyword changes: not the severity, nor the word for a presence that ends a rule's id."""
    kind, _, cause, subject = key
    return kind, _PRESENCE.sub("", cause), _PRESENCE.sub("", subject)


def _lost(check: DraftCheck, earlier: EarlierCheck) -> Iterator[PlacedFinding]:
    for name in (name for name, count in earlier.reach.items() if count and check.reach.get(name) == 0):
        message = f"{name} was checked before, but is now missing, unusable or not named by its option"
        yield occurrence("text.lost", "error", message, Position(str(check.source), 1), name)


def load_known(path: Path) -> EarlierCheck:
    if not path.exists():
        raise SetupError(f"{path}: no such file; --write-baseline writes one")
    baseline = stored.load(path, DraftBaseline, FORMAT, VERSION)
    return EarlierCheck(Counter({each.key: each.count for each in baseline.findings}), baseline.reach)


def write_known(path: Path, check: DraftCheck) -> None:
    if path.is_file() and not stored.is_ours(path, FORMAT):
        raise SetupError(f"{path} exists and holds something other than the baseline of a draft")
    earlier = stored.load(path, DraftBaseline, FORMAT, VERSION).findings if path.is_file() else ()
    reasons, counts = {each.key: each.reason for each in earlier}, Counter(map(key_of, check.found))
    entries = {
        key_of(each): KnownFinding(each.finding.kind, each.finding.severity, *each[1:], message=each.finding.text)
        for each in reversed(check.found)
    }
    listed = (replace(entries[key], count=counts[key], reason=reasons.get(key, "")) for key in sorted(entries))
    write_whole(path, stored.encode(DraftBaseline(FORMAT, VERSION, tuple(listed), check.reach)))
