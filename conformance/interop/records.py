"""What a team has handed in, round by round. A record is written once, and holds only what has changed."""

import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from conformance.interop.publishing import public_claims
from conformance.results.log import Implementation
from conformance.transports.interface import Answer
from conformance.util import stored

FORMAT = "vcon-conformance-answers"
VERSION = 2

Presence = Literal["present", "unavailable", "dropped"]


class TeamRecord(Struct, frozen=True, omit_defaults=True):
    claims: Implementation
    # By task: those that are new, or that differ from the earlier ones.
    answers: dict[str, Answer]
    # The tasks whose earlier answers no longer stand.
    withdrawn: tuple[str, ...] = ()
    presence: Presence = "present"
    round: Annotated[int, Meta(ge=1, le=10**9)] = 1
    # By the team's own clock. It orders only records of one round of which neither follows the other.
    time: str = ""
    id: Annotated[str, Meta(pattern=r"^[0-9a-f]{0,16}\Z")] = ""
    # The id of the team's record that this one goes on from.
    after: str = ""


# A team's records, each of which goes on from the one before it.
History = tuple[TeamRecord, ...]


class _Answers(Struct):
    format: str
    version: int
    participants: list[TeamRecord]


def load_records(path: Path) -> list[TeamRecord]:
    records = stored.load(path, _Answers, FORMAT, VERSION).participants
    # Release 0.1.0 gave no ids, and kept the path of each adapter.
    return [each if each.id else replace(each, id=_digest(each), claims=public_claims(each.claims)) for each in records]


def _digest(record: TeamRecord) -> str:
    return hashlib.sha256(msgspec.json.encode(record)).hexdigest()[:16]


def encode_records(records: Iterable[TeamRecord]) -> bytes:
    """Documents are in base64, so that a conversion of line ends cannot reach them."""
    return stored.encode(_Answers(FORMAT, VERSION, list(records)))


def answers_after(history: History) -> dict[str, Answer]:
    answers: dict[str, Answer] = {}
    for record in history:
        for task in record.withdrawn:
            answers.pop(task, None)
        answers |= record.answers
    return answers


def next_record(
    history: History, claims: Implementation, answers: Mapping[str, Answer], presence: Presence
) -> TeamRecord | None:
    """The record that leads from the history to this state, or None if nothing has changed. It has no round yet."""
    earlier = answers_after(history)
    changed = {task: answer for task, answer in sorted(answers.items()) if earlier.get(task) != answer}
    withdrawn = tuple(sorted(earlier.keys() - answers.keys()))
    if history and (history[-1].claims, history[-1].presence) == (claims, presence) and not changed and not withdrawn:
        return None
    time, after = datetime.now(UTC).isoformat(timespec="microseconds"), history[-1].id if history else ""
    return TeamRecord(claims, changed, withdrawn, presence, time=time, id=os.urandom(8).hex(), after=after)


def newest_history(records: Sequence[TeamRecord]) -> tuple[History, list[str]]:
    """The newest line of one team's records that has no hole, and in words what is passed over for it."""
    by_id = {each.id: each for each in records}
    following: dict[str, list[TeamRecord]] = {}
    for each in by_id.values():
        following.setdefault(each.after, []).append(each)
    whole = list(following.get("", ()))
    for each in whole:
        whole += following.get(each.id, ())
    ends = sorted((each for each in whole if each.id not in following), key=lambda it: (it.round, it.time, it.id))
    line = ends[-1:]
    while line and line[-1].after:
        line.append(by_id[line[-1].after])
    notes = [f"its answers of round {each.round} give way to newer ones from another copy" for each in ends[:-1]]
    if early := by_id.keys() - {each.id for each in whole}:
        latest = max(by_id[name].round for name in early)
        notes.append(f"its answers of round {latest} do not count until its earlier files have arrived whole")
    return tuple(reversed(line)), notes
