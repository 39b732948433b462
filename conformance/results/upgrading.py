"""Reading the records of a log of version 1, in which a fault has a message and its cause can be a sentence."""

import json
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from conformance.drafts.model import Severity
from conformance.judge.faults import Difference, Fault, FaultKind, Status
from conformance.results.log import Result
from conformance.transports.interface import Outcome
from conformance.vectors.derived import is_narrowed


class _OldFault(Struct, omit_defaults=True):
    kind: FaultKind
    severity: Severity
    section: str
    pointer: str
    message: str
    cause: str | None
    rule: str | None = None
    difference: Difference | None = None
    habit: str | None = None
    about_vector: bool = False


class OldResult(Struct, tag_field="record", tag="result", omit_defaults=True):
    implementation: str
    operation: str
    draft: str
    vector: str
    status: Status
    outcome: Outcome | None = None
    message: str = ""
    faults: tuple[_OldFault, ...] = ()
    output: bytes | None = None
    control: bool = False


def upgraded(old: OldResult) -> Result:
    # The cause of a shrunk document is worked out again, so that its gap gets the id that a new run gives it.
    near = old.vector.removesuffix(".twin") if is_narrowed(old.vector) else None
    faults = tuple(_fault(each, None if near else each.cause, old.outcome) for each in old.faults)
    fields = msgspec.structs.asdict(old)
    fields.update(faults=faults, near=near)
    return Result(**fields)


def _fault(old: _OldFault, cause: str | None, outcome: Outcome | None) -> Fault:
    place = old.kind, old.severity, old.section, old.pointer
    if cause is None:
        return Fault(*place, outcome or "refused", None, rule=old.rule)
    # A cause that is not in the table was already made of ids and patterns, with spaces between them.
    data, habit = _causes().get(cause) or cause.split(" "), old.habit and _causes().get(old.habit, [old.habit])[0]
    details = {"message": old.message}
    return Fault(*place, "stated", tuple(data), details, old.rule, old.difference, habit, about_vector=old.about_vector)


@cache
def _causes() -> dict[str, list[str]]:
    causes: dict[str, list[str]] = json.loads(Path(__file__).with_name("version1_causes.json").read_bytes())
    return causes
