"""One vCon passed through every participant in turn."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from conformance.drafts.model import Severity
from conformance.interop.participants import UNANSWERED, Participant
from conformance.judge.faults import Difference, Fault, FaultKind
from conformance.judge.output import carried_faults, open_output
from conformance.results.privacy import HIDDEN, withheld_fault
from conformance.transports.interface import Request
from conformance.util.errors import SetupError
from conformance.util.files import ANYONE
from conformance.validator.document import Validator


class Relayed(NamedTuple):
    """The vCon that the relay begins with."""

    data: bytes
    # The answers to a user's own vCon are never recorded, and its values show only if the user asks.
    is_own: bool = False
    shows_values: bool = True
    mode: int = ANYONE


class RelayFault(Struct, frozen=True, omit_defaults=True):
    kind: FaultKind
    severity: Severity
    section: str
    pointer: str
    message: str
    rule: str | None = None
    difference: Difference | None = None


class Leg(Struct, frozen=True):
    participant: str
    # Unless it is passed on, the next participant gets what this one got.
    state: Literal["passed on", "refused", "no shared syntax", "not answered"]
    faults: tuple[RelayFault, ...] = ()
    answer: str = ""
    # It was judged on the vCon that the relay began with, and the next participant does not get its output.
    aside: bool = False

    @property
    def is_failure(self) -> bool:
        return self.state == "refused" or any(each.severity == "error" for each in self.faults)


def relay(participants: Sequence[Participant], relayed: Relayed) -> Iterator[Leg]:
    document = original = relayed.data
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
        call = participant.live.call if relayed.is_own and participant.live else participant.call
        answer = call(Request("roundtrip", document, {"draft": draft.name}))
        # Recorded answers cannot cover what an earlier participant has only just made.
        if aside := answer is UNANSWERED and document != original:
            answer = participant.call(Request("roundtrip", original, {"draft": draft.name}))
        if answer is UNANSWERED:
            yield Leg(participant.name, "not answered", (), "its recorded answers have none for the relay's vCon")
        elif answer.outcome != "ok":
            declined = answer.outcome == "unsupported"
            yield Leg(
                participant.name,
                "not answered" if declined else "refused",
                (),
                answer.message if relayed.shows_values else HIDDEN,
                aside,
            )
        else:
            given = validator.open(original if aside else document)
            returned = open_output(validator, answer.document or b"")
            faults = (_told(each, relayed.shows_values) for each in carried_faults(validator, given, returned))
            yield Leg(participant.name, "passed on", tuple(faults), aside=aside)
            if returned.forms == ["unsigned"] and not aside:
                document = answer.document or b""


def _told(fault: Fault, shows_values: bool) -> RelayFault:
    fault = fault if shows_values else withheld_fault(fault)
    return RelayFault(
        fault.kind, fault.severity, fault.section, fault.pointer, fault.message, fault.rule, fault.difference
    )
