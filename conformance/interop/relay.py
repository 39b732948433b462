"""One vCon passed through every participant in turn."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from conformance.adapters.interface import Request
from conformance.errors import SetupError
from conformance.interop.participants import Participant
from conformance.judge.faults import Fault
from conformance.judge.output import carried_faults, open_output
from conformance.validator.document import Validator


class Leg(Struct, frozen=True):
    participant: str
    # Unless it is passed on, the next participant gets what this one got.
    state: Literal["passed on", "refused", "no shared syntax", "not answered"]
    faults: tuple[Fault, ...] = ()
    answer: str = ""


def relay(participants: Sequence[Participant], document: bytes) -> Iterator[Leg]:
    report = Validator().validate(document)
    if report.form != "unsigned":
        raise SetupError("the relay needs an unsigned vCon")
    validator = Validator(next(iter(report.valid_under), report.draft))
    for participant in participants:
        if "roundtrip" not in participant.claims.operations:
            continue
        draft = next((each for each in participant.drafts if each.syntax == validator.draft.syntax), None)
        if draft is None:
            yield Leg(participant.name, "no shared syntax")
            continue
        answer = participant.call(Request("roundtrip", document, {"draft": draft.name}))
        if answer.outcome != "ok":
            yield Leg(
                participant.name, "not answered" if answer.outcome == "unsupported" else "refused", (), answer.message
            )
            continue
        returned = open_output(validator, answer.document or b"")
        yield Leg(participant.name, "passed on", tuple(carried_faults(validator, validator.open(document), returned)))
        if returned.forms == ["unsigned"]:
            document = answer.document or b""
