"""`append`: the addition is judged as in `build`, and all else as in `roundtrip`.

The output is taken apart for that. Without the addition it is compared with the input, and the addition is put into the
input to be validated there. So a fault in one part never shows as a fault in the other.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from conformance.documents.diff import Change, diff
from conformance.documents.forms.model import Opened
from conformance.drafts.draft import Draft
from conformance.drafts.model import Index, JsonObject, Kind, leaves
from conformance.judge.checks.building import counts_against_writer, stated_faults, unreadable_faults
from conformance.judge.checks.tagging import take_out_tag
from conformance.judge.exchange import Exchange
from conformance.judge.facts import holds
from conformance.judge.faults import Fault
from conformance.judge.keeping import is_about_keeping, keeping_faults
from conformance.judge.output import carried_faults, change_fault, open_output
from conformance.util import pointers
from conformance.validator.document import Validator
from conformance.validator.pairs import VERSION_PARAMETERS
from conformance.vectors.manifest import Fact

_UPDATED = "updated_at"
# The arrays in which a new dialog brings elements of its own, where the revision has them.
_BESIDE_DIALOG = ("sessions", "events")


class Parts(NamedTuple):
    # The output without the addition.
    rest: JsonObject
    # The input with the addition. None if nothing was added.
    extended: JsonObject | None
    # What is wrong with the place of the addition.
    faults: list[Fault]


def check_append(exchange: Exchange) -> list[Fault]:
    if is_about_keeping(exchange.draft, exchange.operation, exchange.vector):
        return _faults_in_keeping(exchange)
    faults = _faults_under_core(exchange)
    if extension := exchange.draft.extension:
        # A section number of core would mean something else in the extension's draft.
        return [replace(fault, section=extension.section) for fault in faults]
    return faults


def _faults_in_keeping(exchange: Exchange) -> list[Fault]:
    """Only the extension's data counts. Core's vectors judge the addition."""
    validator = Validator(exchange.draft)
    sent, returned = validator.open(exchange.sent).document or {}, open_output(validator, exchange.returned).document
    rest, extended, faults = _take_out_element(validator.draft, sent, returned or {}, exchange.vector.facts)
    if extended is None and returned:
        # One that hands back its input has not shown that it keeps anything while it adds.
        return [replace(each, section=exchange.vector.section) for each in faults]
    return keeping_faults(exchange, sent, rest)


def _faults_under_core(exchange: Exchange) -> list[Fault]:
    draft, facts = exchange.draft.core, exchange.vector.facts
    validator = Validator(draft)
    before, after = validator.open(exchange.sent), open_output(validator, exchange.returned)
    sent, returned = before.document, after.document
    if sent is None or returned is None:
        return unreadable_faults(exchange, validator, validator.judge(after).findings)
    if tags := exchange.vector.arguments.get("addition", {}).get("tags"):
        rest, extended, faults = take_out_tag(draft, sent, returned, tags[0])
    else:
        rest, extended, faults = _take_out_element(draft, sent, returned, facts)
    # An array that was made for the addition was not invented.
    made = {name for name in returned if name not in sent and (returned[name] or name == _array_of(facts))}
    rest = {name: value for name, value in rest.items() if value or name not in made}
    renewed = VERSION_PARAMETERS if _is_amended_version(draft, sent, returned) else (_UPDATED,)
    carried = carried_faults(validator, before, replace(after, document=_taking(rest, sent, renewed)))
    faults += _marked_if_replaced(carried, returned, facts)
    if extended is None:
        return faults
    extended = _taking(extended, returned, renewed)
    if _UPDATED in sent and returned.get(_UPDATED) is None:
        faults.append(replace(change_fault(draft, Change("lost", (_UPDATED,), sent[_UPDATED])), severity="warning"))
        facts = tuple(fact for fact in facts if fact.pointer != f"/{_UPDATED}")
    known = {(finding.rule, finding.pointer) for finding in validator.judge(before).findings}
    findings = [
        finding
        for finding in validator.judge(Opened(document=extended)).findings
        if (finding.rule, finding.pointer) not in known and counts_against_writer(draft, facts, extended, finding)
    ]
    return faults + stated_faults(validator, extended, list(facts), findings)


def _taking(document: JsonObject, source: JsonObject, names: tuple[str, ...]) -> JsonObject:
    """The document with these parameters as `source` has or lacks them."""
    kept = {name: value for name, value in document.items() if name not in names}
    return kept | {name: source[name] for name in names if name in source}


def _is_amended_version(draft: Draft, sent: JsonObject, returned: JsonObject) -> bool:
    """Whether the output is a new version that names the input, which the draft allows in place of a change."""
    prior = pointers.resolve(returned, f"/{draft.references['amended']}/uuid")
    return prior is not None and prior == sent.get("uuid") != returned.get("uuid")


def _elements(document: JsonObject, array: str) -> list[Any]:
    value = document.get(array)
    return value if isinstance(value, list) else []


def _array_of(facts: tuple[Fact, ...]) -> str:
    """The array that is added to, which a vector's first fact is about."""
    return facts[0].pointer.split("/")[1] if facts else ""


def _take_out_element(draft: Draft, sent: JsonObject, returned: JsonObject, facts: tuple[Fact, ...]) -> Parts:
    array = _array_of(facts)
    old, new = _elements(sent, array), _elements(returned, array)
    own = [fact for fact in facts if pointers.contains(f"/{array}", fact.pointer)]

    def missed(element: object) -> int:
        return sum(not holds(draft, {array: [*old, element]}, fact) for fact in own)

    def without(*places: int) -> JsonObject:
        return returned | {array: [element for index, element in enumerate(new) if index not in places]}

    def changes(document: JsonObject) -> int:
        return len(diff(draft, {array: old}, {array: _elements(document, array)}))

    # The addition is the element that explains the array best. On a tie that is the last one.
    # An array that has not grown has it only in place of another.
    places = [
        place
        for place in reversed(range(len(new))[: len(old) + 2])
        if len(new) > len(old) or (not missed(new[place]) and changes(returned))
    ]
    if not places:
        return Parts(returned, None, [_omission(draft, array, len(old))])
    place = min(places, key=lambda place: missed(new[place]) + changes(without(place)))
    copies = [index for index in places if index != place and new[index] == new[place]][
        : max(len(new) - len(old) - 1, 0)
    ]
    faults = [
        replace(change_fault(draft, Change("added", (array, index), returned=new[index])), habit="habit.adds-twice")
        for index in copies
    ]
    if max([place, *copies]) < min(len(old), len(new) - 1):
        faults.append(_misplacement(draft, array, place, len(old)))
    parts = Parts(without(place, *copies), sent | {array: [*old, new[place]]}, faults)
    return _take_out_session(draft, sent, parts) if array == "dialog" else parts


def _omission(draft: Draft, array: str, count: int) -> Fault:
    """It has the cause that a missing element has in `build`, but other words, as nothing that was sent is lost."""
    fault = change_fault(draft, Change("lost", (array, count)))
    return replace(fault, code="not-added", details={"array": array}, difference=None, habit="habit.adds-nothing")


def _misplacement(draft: Draft, array: str, place: int, count: int) -> Fault:
    """An element that is not added at the end moves others, which is an error where an index can point at them."""
    order = list(range(count + 1))
    fault = change_fault(draft, Change("reordered", (array,), order, [*order[:place], count, *order[place:count]]))
    kinds = (each.kind for owner in draft.objects.values() for each in owner.parameters.values())
    is_indexed = any(array in _indexed_arrays(kind) for kind in kinds)
    return replace(fault, severity="error" if is_indexed else "warning", habit="habit.misplaces")


def _indexed_arrays(kind: Kind) -> Iterator[str]:
    return (leaf.array for leaf in leaves(kind) if isinstance(leaf, Index))


def _take_out_session(draft: Draft, sent: JsonObject, parts: Parts) -> Parts:
    """A new dialog can bring sessions and events, or join a session, which can then list further parties."""
    rest, extended = dict(parts.rest), dict(parts.extended or {})
    for array in (name for name in _BESIDE_DIALOG if name in draft.root.parameters):
        old, new = _elements(sent, array), _elements(rest, array)
        if not new:
            continue
        rest[array], extended[array] = new[: len(old)], [*old, *new[len(old) :]]
        for index, (was, now) in enumerate(zip(old, new, strict=False)):
            if isinstance(now, dict) and len(_elements(sent, "dialog")) in _elements(now, "dialog"):
                grown = {name: _elements(now, name) for name in ("dialog", "parties")}
                extended[array][index] = was | grown
                shrunk = now | {name: grown[name][: len(_elements(was, name))] for name in grown}
                rest[array][index] = {name: shrunk[name] for name in now if name in was or not grown.get(name)}
    return Parts(rest, extended, parts.faults)


def _marked_if_replaced(faults: list[Fault], returned: JsonObject, facts: tuple[Fact, ...]) -> list[Fault]:
    """Where the addition is all that is left of its array, the lost elements show one habit."""
    array = _array_of(facts)
    if len(_elements(returned, array)) != 1:
        return faults
    lost = ("lost", f"/{array}/*")
    return [replace(f, habit="habit.replaces") if (f.code, f.pointer) == lost else f for f in faults]
