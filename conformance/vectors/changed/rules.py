"""The vectors of a rule with a new severity: those of the base that break only that rule, each with its twin."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from conformance.documents.opaque import ABSENT
from conformance.documents.renaming import in_real_terms, real_place
from conformance.drafts.model import JsonObject
from conformance.util import pointers
from conformance.util.parsing import parse_plain
from conformance.vectors.changed.making import ChangeVector, VectorMaker, vector_of
from conformance.vectors.manifest import ExpectedFinding, Vector

_MOST = 3


def of_rule(maker: VectorMaker, rule: str) -> Iterator[ChangeVector]:
    draft, count = maker.draft, 0
    assert draft.former
    former = next((known for known, real in draft.former.rules.items() if real == rule), rule)
    severity = maker.severity_in_base(former, "error")
    for old in maker.vectors.values():
        is_single = {(each.rule, each.severity) for each in old.findings} == {(former, severity)}
        if not is_single or not old.twin or old.prior or old.with_content or not old.file.endswith(".vcon"):
            continue
        old_twin = maker.vectors[old.twin]
        data, twin_data = _carried(maker, old), _carried(maker, old_twin)
        findings = maker.reweighed(
            ExpectedFinding(rule, severity, real_place(draft, each.pointer)[0]) for each in old.findings
        )
        if not data or not twin_data or maker.is_vetoed(twin_data, identity=old.identity):
            continue
        if maker.is_vetoed(data, findings, identity=old.identity):
            continue
        name, pointer = f"change.rule.{rule}.{(count := count + 1)}", real_place(draft, old.pointer)[0]
        section = draft.rules[rule].section if findings else draft.locate(pointer).section
        twin = vector_of(f"{name}.twin", old_twin.summary, section, pointer, None)
        broken = vector_of(name, old.summary, section, pointer, twin.id, findings)
        for vector, own, origin in ((twin, twin_data, old_twin), (broken, data, old)):
            yield ChangeVector(replace(vector, forms=origin.forms, identity=origin.identity), own, old.twin)
        if count == _MOST:
            return


def _carried(maker: VectorMaker, vector: Vector) -> bytes | None:
    """A vector's bytes in this revision. None if carrying it over would touch what the vector is about."""
    old, new = (f'"{label}"'.encode() for label in (maker.draft.revision.described.syntax, maker.draft.syntax))
    relabelled = maker.data[vector.id].replace(old, new)
    if vector.forms != ("unsigned",) or not isinstance(parsed := parse_plain(relabelled), dict):
        return relabelled
    if (document := maker.carried(vector.id)) is None:
        return None
    if any(_found(document, each.pointer) != _found(parsed, each.pointer) for each in vector.findings):
        return None
    # The bytes are kept where they can be, since some vectors are about their very spelling.
    return relabelled if in_real_terms(maker.draft, document) == parsed else maker.as_bytes(document)


def _found(document: JsonObject, pointer: str) -> Any:
    """The value at a pointer, or ABSENT. Of an object only the fact that it is one counts."""
    return {} if isinstance(value := pointers.resolve(document, pointer, ABSENT), dict) else value
