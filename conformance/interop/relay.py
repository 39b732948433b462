"""One vCon passed through every participant in turn."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from conformance.drafts import DEFAULT_DRAFT
from conformance.drafts.draft import Draft
from conformance.drafts.model import Severity
from conformance.drafts.proposals import proposed
from conformance.interop.participants import UNANSWERED, Participant
from conformance.judge.faults import Difference, Fault, FaultKind
from conformance.judge.output import carried_faults, open_output
from conformance.results.privacy import HIDDEN, withheld_fault
from conformance.runner.calls import draft_arguments
from conformance.transports.interface import Request
from conformance.util.errors import SetupError
from conformance.util.files import ANYONE
from conformance.validator.document import Validator
from conformance.vectors.sets import golden_set


class Relayed(NamedTuple):
    """The vCon that the relay begins with."""

    data: bytes
    # The answers to a user's own vCon are never recorded, and its values show only if the user asks.
    is_own: bool = False
    shows_values: bool = True
    mode: int = ANYONE
    # The proposed revision that it is in. It then goes to those who claim the base of that.
    proposal: Draft | None = None


def default_relay(draft: str = DEFAULT_DRAFT) -> Relayed:
    vectors = golden_set(draft)
    valid = [name for name, each in vectors.vectors.items() if each.expect == "accept" and each.forms == ("unsigned",)]
    # A file of changes has vectors only for what it changes.
    whole = [name for name in valid if name.startswith("conversation.")] or valid
    if not whole:
        raise SetupError(f"{draft} has no valid vector for the relay; give a vCon with --relay")
    return Relayed(max((vectors.data[name] for name in whole), key=len), proposal=proposed(draft))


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

    @property
    def is_judged(self) -> bool:
        return self.state in ("passed on", "refused")

    @property
    def gist(self) -> list[str]:
        """In a few words, what it did to the vCon."""
        told = sorted({each.message for each in self.faults})
        return told or ["kept everything" if self.state == "passed on" else self.state]


def relay(participants: Sequence[Participant], relayed: Relayed) -> Iterator[Leg]:
    document = original = relayed.data
    report = Validator().validate(document)
    if report.form != "unsigned":
        raise SetupError("the relay needs an unsigned vCon")
    validator = Validator(relayed.proposal or next(iter(report.valid_under), report.draft))
    for participant in participants:
        if "roundtrip" not in participant.claims.operations:
            continue
        draft = next((each for each in participant.drafts if each.syntax == validator.draft.syntax), None)
        if relayed.proposal:
            draft = relayed.proposal if relayed.proposal.claimed_as in participant.claims.drafts else None
        if draft is None:
            yield Leg(participant.name, "no shared syntax")
            continue
        call = participant.call_unrecorded if relayed.is_own else participant.call
        if not relayed.is_own:
            # In a later round the one before it may make something else, and this answer then stands in.
            participant.call(Request("roundtrip", original, draft_arguments(draft.name)))
        answer = call(Request("roundtrip", document, draft_arguments(draft.name)))
        # Recorded answers cannot cover what an earlier participant has only just made.
        if aside := answer is UNANSWERED and document != original:
            answer = participant.call(Request("roundtrip", original, draft_arguments(draft.name)))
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
