"""Faults in the data of a claimed extension."""

from msgspec.structs import replace

from conformance import pointers
from conformance.compare.diff import diff
from conformance.forms.model import Opened
from conformance.judge.faults import Fault
from conformance.judge.output import change_fault
from conformance.requirements.draft import Draft
from conformance.requirements.extension import locate_in_extension


def extension_faults(draft: Draft, before: Opened, after: Opened) -> list[Fault]:
    """What happened to the extension's own data. The rest is judged by core's vectors."""
    assert before.document is not None
    faults = []
    for change in diff(draft.core, before.document, after.document or {}):
        inner = () if change.what == "renamed" else change.inner
        place = locate_in_extension(draft, before.document, pointers.join(change.steps + inner))
        if place:
            fault = change_fault(draft.core, change)
            name = place.pattern.rpartition("/*/")[2].replace("/", ".") or place.pattern
            message = f"{fault.message.partition(' ')[0]} {name}"
            cause = place.pattern
            faults.append(
                replace(fault, severity="error", section=place.section, pointer=cause, message=message, cause=cause)
            )
    return faults
