"""One vCon passed through every participant in turn."""

from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from conformance.interop.participants import UNANSWERED, Participant
from conformance.judge.faults import Fault
from conformance.judge.output import carried_faults, open_output
from conformance.transports.interface import Request
from conformance.util.errors import SetupError
from conformance.validator.document import Validator


class Leg(Struct, frozen=True):
    participant: str
    # Unless it is passed on, the next participant gets what this one got.
    state: Literal["passed on", "refused", "no shared syntax", "not answered"]
    faults: tuple[Fault, ...] = ()
    answer: str = ""
    # It was judged on the vCon that the relay began with, and the next participant does not get its output.
    aside: bool = False


def relay(participants: Sequence[Participant], document: bytes) -> Iterator[Leg]:
    report = Validator().validate(document)
    if report.form != "unsigned":
        raise SetupError("the relay needs an unsigned vCon")
    validator = Validator(next(iter(report.valid_under), report.draft))
    original = document
    for participant in participants:
        if "roundtrip" not in participant.claims.operations:
            continue
        draft = next((each for each in participant.drafts if each.syntax == validator.draft.syntax), None)
        if draft is None:
            yield Leg(participant.name, "no shared syntax")
            continue
        answer = participant.call(Request("roundtrip", document, {"draft": draft.name}))
        # Recorded answers cannot cover what an earlier participant has only just made.
        if aside := answer is UNANSWERED and document != original:
            answer = participant.call(Request("roundtrip", original, {"draft": draft.name}))
        if answer is UNANSWERED:
            yield Leg(participant.name, "not answered", (), "its recorded answers have none for the relay's vCon")
        elif answer.outcome != "ok":
            declined = answer.outcome == "unsupported"
            yield Leg(participant.name, "not answered" if declined else "refused", (), answer.message, aside)
        else:
            given = validator.open(original if aside else document)
            returned = open_output(validator, answer.document or b"")
            yield Leg(participant.name, "passed on", tuple(carried_faults(validator, given, returned)), aside=aside)
            if returned.forms == ["unsigned"] and not aside:
                document = answer.document or b""
