"""Faults in the data of a claimed extension."""

from msgspec.structs import replace

from conformance import pointers
from conformance.compare.diff import Change, diff
from conformance.forms.model import Opened
from conformance.judge.exchange import Exchange
from conformance.judge.faults import Fault
from conformance.judge.output import change_fault, open_output
from conformance.requirements.draft import Draft, Place
from conformance.requirements.extension import locate_in_extension
from conformance.validator.document import Validator
from conformance.validator.extensions import find_data


def extension_faults(draft: Draft, before: Opened, after: Opened) -> list[Fault]:
    """What happened to the extension's own data. The rest is judged by core's vectors."""
    own, _ = _sorted_changes(draft, before, after)
    return [fault_at(draft, place, change) for change, place in own]


def is_harmed_through_core(exchange: Exchange) -> bool:
    """Whether a fault in core took or changed the extension's data, so that a round trip shows nothing about it."""
    if exchange.operation != "roundtrip" or exchange.answer.outcome != "ok" or exchange.sent == exchange.returned:
        return False
    validator = Validator(exchange.draft)
    before, after = validator.open(exchange.sent), open_output(validator, exchange.returned)
    return _sorted_changes(exchange.draft, before, after)[1]


def fault_at(draft: Draft, place: Place, change: Change) -> Fault:
    fault = change_fault(draft.core, change)
    # What follows the element, or else the array that has lost it.
    steps = [step for step in pointers.split(place.pattern) if step != "*"]
    name = ".".join(steps[1:] if "/*/" in place.pattern else steps)
    what = f"its element of {name}" if place.pattern.endswith("/*") else name
    verb = fault.message.partition(" ")[0]
    severity = fault.severity if change.what == "added" and not change.inner else "error"
    return replace(
        fault,
        severity=severity if draft.extension and draft.extension.binding else "note",
        section=place.section,
        pointer=place.pattern,
        message=f"{verb} {what}",
        cause=place.pattern,
    )


def _sorted_changes(draft: Draft, before: Opened, after: Opened) -> tuple[list[tuple[Change, Place]], bool]:
    """The changes that only the extension's data suffers, and whether it also suffers any that are core's."""
    assert before.document is not None
    located, general = [], set()
    for change in diff(draft.core, before.document, after.document or {}):
        inner = () if change.what == "renamed" else change.inner
        if place := locate_in_extension(draft, before.document, pointers.join(change.steps + inner)):
            located.append((change, place))
        elif draft.core.locate(pointers.join(change.steps)).parameter:
            general.add(_kind_of(draft, change))
    own = [(change, place) for change, place in located if _kind_of(draft, change) not in general]
    arrays = {f"/{each.site.array}" for each in find_data(before.document).get(draft, ())}
    return own, len(own) < len(located) or any(pattern in arrays for _, pattern in general)


def _kind_of(draft: Draft, change: Change) -> tuple[str, str]:
    return change.what, draft.core.pattern(pointers.join(change.steps))
