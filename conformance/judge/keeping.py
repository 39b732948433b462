"""Whether an implementation keeps an extension's data, which it can be asked without claiming the extension.

Nothing obliges it to know an extension that it does not claim. So it is then judged as core judges any reader.
"""

from msgspec.structs import replace

from conformance.documents.diff import diff
from conformance.documents.inspection import Inspection
from conformance.drafts.draft import Draft, Place
from conformance.drafts.model import JsonObject
from conformance.extensions.locating import find_data, locate_in_extension
from conformance.judge.exchange import Exchange
from conformance.judge.extensions import fault_at
from conformance.judge.faults import Fault, Grade, graded
from conformance.judge.output import change_fault
from conformance.util import pointers
from conformance.util.parsing import parse_plain
from conformance.validator.compiler import compile_checks
from conformance.vectors.manifest import Vector

# Core's remarks on names and values that it leaves to extensions. They free no reader from taking the document.
_LEFT_OPEN = ("parameter.unknown", "analysis.type.enum")
# A reader can skip such an element, even where core has only a note on it.
NEW_TYPES = ("dialog.type.enum", "event.type.enum")


def is_about_keeping(draft: Draft, operation: str, vector: Vector) -> bool:
    """Whether all that is asked is to keep the extension's data. Adding a tag is the extension's own work."""
    is_adding_other = operation == "append" and not vector.arguments.get("addition", {}).get("tags")
    return draft.extension is not None and (operation == "roundtrip" or is_adding_other)


def binds_any_reader(draft: Draft, operation: str, vector: Vector, data: bytes) -> bool:
    """Whether a vector can be put to one that does not claim the extension. That one has to refuse a critical one."""
    if not is_about_keeping(draft, operation, vector) or vector.expect != "accept" or not vector.valid:
        return False
    return type(document := parse_plain(data)) is dict and not document.get(draft.core.critical)


def is_unclaimed(exchange: Exchange) -> bool:
    is_asked = is_about_keeping(exchange.draft, exchange.operation, exchange.vector)
    return is_asked and exchange.draft.name not in exchange.claimed_drafts


def keeping_faults(exchange: Exchange, before: JsonObject, after: JsonObject) -> list[Fault]:
    """The changes to the extension's data and token, and the loss of anything that holds them."""
    draft, faults = exchange.draft, []
    assert draft.extension
    holders = [each.at for each in find_data(before, draft).get(draft, ())]
    for change in diff(draft.core, before, after):
        pointer, inner = pointers.join(change.steps), () if change.what == "renamed" else change.inner
        place = locate_in_extension(draft, before, pointer + pointers.join(inner))
        is_holder = change.what != "added" and any(pointers.contains(pointer, at) for at in holders)
        if not place and (is_holder or (holders and change.steps[0] == "extensions")):
            place = Place(draft.extension.section, draft.core.pattern(pointer), draft.root, None)
        if place:
            fault = fault_at(draft, place, change)
            by_core = change_fault(draft.core, change).severity if draft.extension.binding else fault.severity
            faults.append(replace(fault, severity=by_core) if is_unclaimed(exchange) else fault)
    return faults


def as_core_weighs(grade: Grade, exchange: Exchange) -> Grade:
    """A reader is free to refuse or to skip what core alone objects to, and any vCon of a revision that it lacks."""
    if grade.status != "failed":
        return grade
    core = exchange.draft.core
    doubts = _doubted_elements(core, parse_plain(exchange.sent)) if core.name in exchange.claimed_drafts else {""}
    is_refused = exchange.answer.outcome != "ok"

    def weighed(fault: Fault) -> Fault:
        is_doubted = any(is_refused or pointers.contains(each, fault.pointer) for each in doubts)
        return replace(fault, severity="warning") if is_doubted else fault

    faults = list(map(weighed, grade.faults))
    return Grade("inconclusive", tuple(faults)) if is_refused and doubts else graded(faults)


def _doubted_elements(core: Draft, document: JsonObject) -> set[str]:
    """The places of the elements that core objects to, such as a dialog of a new type."""
    doc = Inspection(core, document)
    compile_checks(core)(doc, "", document)
    doubts = (f for f in doc.findings if f.rule in NEW_TYPES or (f.severity != "note" and f.rule not in _LEFT_OPEN))
    return {pointers.generalise(pointers.join(pointers.split(each.pointer)[:2])) for each in doubts}
