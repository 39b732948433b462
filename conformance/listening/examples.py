"""A small document that shows the fault of a received one, and has none of its values."""

import json
from collections.abc import Iterator

from conformance.documents.recognition import why_not_a_vcon
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.extensions.discovery import get_draft
from conformance.judge.received import Charge
from conformance.results.privacy import likeness_of
from conformance.util import limits, pointers
from conformance.validator.document import Validator
from conformance.vectors.sets import golden_set

_ALWAYS = ("vcon", "uuid", "created_at", "extensions", "parties")
# By the code of its fault, each way of posting vCons within something else. A vCon stands for each `@`.
PACKED = {"received.array": "[@]\n", "received.lines": "@\n@\n", "received.wrapper": '{"data": @}\n'}


def example_of(charge: Charge, core: Draft, document: JsonObject) -> bytes:
    """The smallest likeness that has the fault. Where the fault lies in a value, a golden vector that has it."""
    if charge.beside:
        return _pair_with(charge)
    if packing := PACKED.get(charge.fault.code):
        return packing.replace("@", json.dumps(_call(core))).encode()
    validator, fault = Validator(core, advises=False), charge.fault

    def shows(data: bytes) -> bool:
        found = (each for each in validator.validate(data).findings if each.rule == fault.rule)
        return any(get_draft(charge.draft).locate(each.pointer).pattern == fault.pointer for each in found)

    # In JSON that is no vCon, even the names can be anything.
    parts = () if why_not_a_vcon(document) else _parts(document, charge.pointer)
    texts = (json.dumps(likeness_of(core, each)).encode() + b"\n" for each in parts)
    likenesses = [each for each in texts if len(each) <= limits.EXAMPLE_BYTES]
    if shown := next(filter(shows, likenesses), None):
        return shown
    golden = golden_set(charge.draft)
    vectors = (each for each in golden.vectors.values() if fault.rule and each.rule == fault.rule and not each.prior)
    alike = [golden.in_layout(each, None) for each in vectors if not each.recipe]
    return next(filter(shows, alike), None) or next(iter(alike + likenesses), b"{}\n")


def _pair_with(charge: Charge) -> bytes:
    """Two documents, one on each line, that have the fault if they are posted in turn."""
    golden = golden_set(charge.draft)
    for each in golden.vectors.values():
        if each.prior and each.rule and each.rule == charge.fault.rule and not each.identity:
            pair = [json.loads(golden.in_layout(vector, None)) for vector in (golden.vectors[each.prior], each)]
            break
    else:
        call = _call(golden.draft)
        pair = [call, call | {"parties": [{"mailto": "other@example.com"}]}]
    return "".join(f"{json.dumps(each)}\n" for each in pair).encode()


def _call(draft: Draft) -> JsonObject:
    return likeness_of(draft, {"uuid": "", "created_at": "", "parties": [{"tel": ""}]})


def _parts(document: JsonObject, pointer: str) -> Iterator[JsonObject]:
    """The document with only the element that the pointer is in, and then all of it."""
    name, index = (*pointers.split(pointer), "", "")[:2]
    part = {key: value for key, value in document.items() if key in (*_ALWAYS, name)}
    if index.isdecimal() and type(part.get(name)) is list:
        part[name] = part[name][int(index) : int(index) + 1]
    yield from (part, document)
