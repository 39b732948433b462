"""Keeping the values of a user's own vCons out of the log, and so out of all that is made from it."""

import hashlib
import hmac
import json
from typing import Any

from msgspec.structs import replace

from conformance.diagnosis.features import WITHHELD, Feature, Rank, listed_features
from conformance.drafts.draft import Draft
from conformance.drafts.model import Array, Choice, Index, JsonObject, Kind, Nested, by_json_type
from conformance.extensions.discovery import known_draft
from conformance.generation.plain import plain
from conformance.judge.faults import Difference, Fault
from conformance.results.log import Input, Result, Run
from conformance.util.parsing import parse_plain
from conformance.vectors.derived import before_narrowing, is_narrowed

HIDDEN = "(withheld)"


def withheld_input(sent: Input, origin: bytes) -> Input:
    """The input with a likeness in place of its bytes, unless none of the user's values is left in it.

    `origin` is the user's document that it is, or that it was shrunk from.
    """
    if not sent.vector.is_own or sent.digest:
        return sent
    draft, document = known_draft(sent.draft), parse_plain(sent.data)
    likeness = likeness_of(draft, document) if draft and isinstance(document, dict) else {}
    if likeness == document:
        return sent
    data = json.dumps(likeness, ensure_ascii=False).encode() + b"\n"
    features: tuple[Feature, ...] = ()
    if draft and sent.vector.forms == ("unsigned",):
        harmless, key = set(listed_features(draft, data)), hmac.new(b"mark" + origin, digestmod="sha256")
        features = tuple(
            each if each.rank is not Rank.EXACT_VALUE or each in harmless else _marked(each, key)
            for each in listed_features(draft, sent.data)
        )
    return replace(sent, data=data, digest=hashlib.sha256(sent.data).hexdigest(), features=features)


def likeness_of(draft: Draft, document: JsonObject) -> JsonObject:
    likeness: JsonObject = _masked(draft, Nested(draft.root.name), "", document)
    return likeness


def _marked(feature: Feature, key: hmac.HMAC) -> Feature:
    """Put a mark in place of the value. Equal values get equal marks, which tell nothing without the document."""
    # The key is the whole document, so it is hashed once and copied.
    (mark := key.copy()).update(feature.detail.encode())
    return feature._replace(detail=WITHHELD + mark.hexdigest()[:12])


def _masked(draft: Draft, allowed: Kind | None, name: str, value: Any) -> Any:
    """A value of the same shape that keeps only what the draft itself lists: names, choices and indices."""
    kind = by_json_type(allowed).get(type(value)) if allowed else None
    if isinstance(kind, Nested):
        known = draft.objects[kind.name].parameters
        return {
            key: _masked(draft, known[key].kind if key in known else None, key, each) for key, each in value.items()
        }
    if isinstance(kind, Array):
        return [_masked(draft, kind.item, name, each) for each in value]
    is_listed = value in kind.values if isinstance(kind, Choice) else name == "vcon" and value == draft.syntax
    if is_listed or value is None or (isinstance(kind, Index) and value < 1000):
        return value
    return plain(kind, name) if kind else type(value)()


def withheld_result(result: Result, sent: Input) -> Result:
    """The result without the output and the implementation's words, either of which can repeat any value."""
    if not sent.digest:
        return result
    faults = tuple(map(withheld_fault, result.faults))
    return replace(result, message=result.message and HIDDEN, faults=faults, output=None)


def withheld_fault(fault: Fault) -> Fault:
    if fault.difference:
        sides = (side and HIDDEN for side in (fault.difference.sent, fault.difference.returned))
        # The way into a body is left out, since names there can be data too.
        pointer = "/".join(fault.difference.pointer.split("/")[: fault.pointer.count("/") + 1])
        fault = replace(fault, difference=Difference(pointer, *sides))
    if fault.code == "stated" and fault.rule:
        return replace(fault, code="breaks", details={"rule": fault.rule})
    return replace(fault, finding="")


def withhold_all(run: Run) -> None:
    given = dict(run.inputs)
    for (draft, name), sent in given.items():
        run.inputs[draft, name] = withheld_input(sent, given.get((draft, before_narrowing(name)), sent).data)
        if sent.vector.is_own and is_narrowed(name):
            # Its summary names the refused value.
            vector = replace(sent.vector, summary="The smallest document found")
            run.inputs[draft, name] = replace(run.inputs[draft, name], vector=vector)
    run.results = [withheld_result(result, run.input_of(result)) for result in run.results]
