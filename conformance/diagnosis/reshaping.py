"""Looking behind a fault: the vectors that it hides, in a shape that the implementation may take."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from msgspec import structs

from conformance.diagnosis.edits import Edit
from conformance.diagnosis.evidence import Evidence, Observation, Signature
from conformance.diagnosis.isolating import fingerprint, known_failures, matches
from conformance.diagnosis.steering import places_of, without
from conformance.documents.opaque import ABSENT, identical
from conformance.documents.walking import objects, put
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.generation.doubts import is_doubtful
from conformance.generation.sets import specimen_of
from conformance.generation.specimens import Specimen, findings_of
from conformance.util import pointers
from conformance.util.errors import LimitError
from conformance.util.parsing import parse_plain
from conformance.vectors.derived import RESHAPED
from conformance.vectors.manifest import Vector

TURNED_AWAY = ("refused", "crash")
_MOST_EDITS, _MOST_BYTES = 60, 50_000
_SPACE = re.compile(rb"\s+")


class Remedy(NamedTuple):
    """Members that made the implementation take a document, although the draft does not want them there."""

    holder: str
    members: JsonObject


class Obstacle(NamedTuple):
    signature: Signature
    remedy: Remedy | None


def obstacles_in(evidence: Evidence) -> list[Obstacle]:
    return [Obstacle(each, next(_remedies(evidence, each), None)) for each in known_failures(evidence, TURNED_AWAY)]


def _remedies(evidence: Evidence, signature: Signature) -> Iterator[Remedy]:
    """What was added to a document with the signature, in each doubtful vector that was then taken."""
    for probe in evidence.members(evidence.having(signature[1:], evidence.doubtful_with("ok"))):
        twin, holder = evidence.twin(probe), pointers.holder(probe.vector.pointer)
        if twin and twin.is_clear and twin.outcome != "ok" and evidence.having(signature, evidence.bit(twin)):
            before, after = (pointers.resolve(parse_plain(each.data), holder) for each in (twin, probe))
            if isinstance(before, dict) and isinstance(after, dict) and after.keys() > before.keys():
                yield Remedy(pointers.generalise(holder), {name: after[name] for name in after if name not in before})


def reshaped(
    evidence: Evidence, hidden: Observation, obstacles: list[Obstacle], keeps_meaning: bool
) -> list[tuple[Vector, Specimen]]:
    """A vector that was turned away, without the obstacles, after a twin if it needs one. Empty if that cannot be.

    With `keeps_meaning` nothing is taken away, and nothing is added beside what the vector is about.
    """
    assert evidence.draft
    vector, twin = hidden.vector, None if hidden.is_clear else evidence.twin(hidden)
    if not hidden.is_clear and not (twin and twin.is_clear and twin.outcome in TURNED_AWAY):
        return []
    original = _specimen(evidence.draft, hidden.data)
    if original and twin:
        original = (paired := _specimen(evidence.draft, twin.data)) and replace(original, twin=paired)
    if original is None:
        return []
    specimen, remedied = original, []
    for signature, remedy in obstacles:
        if mended := without(specimen, [signature], partial(_changed, vector, keeps_meaning), _MOST_EDITS):
            specimen = mended
        elif remedy and (mended := _remedied(specimen, signature, remedy, vector.pointer)):
            specimen = mended
            remedied.append(signature)
        else:
            return []
    left = (each.signature for each in obstacles if each.signature not in remedied)
    if specimen == original or any(matches(s, each) for s in left for each in (specimen, specimen.twin) if each):
        return []
    return _vectors(vector, twin and twin.vector, specimen, bool(remedied))


def _specimen(draft: Draft, data: bytes) -> Specimen | None:
    """None for a document that is about its own spelling, which would be lost in writing it again."""
    specimen = specimen_of(draft, data) if len(data) < _MOST_BYTES and b"\\ud" not in data.lower() else None
    return specimen if specimen and _SPACE.sub(b"", specimen.unsigned_data) == _SPACE.sub(b"", data) else None


def _vectors(
    vector: Vector, twin: Vector | None, specimen: Specimen, is_remedied: bool
) -> list[tuple[Vector, Specimen]]:
    """They keep the expected result of the originals. With a remedy, refusing one is no longer a fault."""
    name = vector.id + RESHAPED + fingerprint(specimen, specimen.twin)

    def renamed(each: Vector, name: str, twin: str | None) -> Vector:
        expect = "either" if is_remedied and each.expect == "accept" else each.expect
        twin = twin if expect == each.expect else None
        return structs.replace(each, id=name, file=f"{name}.vcon", twin=twin, expect=expect)

    if twin is None or specimen.twin is None:
        return [(renamed(vector, name, None), specimen)]
    moved = {each.rule: each.pointer for each in findings_of(specimen)}
    findings = tuple(structs.replace(each, pointer=moved.get(each.rule, each.pointer)) for each in vector.findings)
    vector = structs.replace(vector, findings=findings, pointer=moved.get(vector.rule or "", vector.pointer))
    return [(renamed(twin, f"{name}.twin", None), specimen.twin), (renamed(vector, name, f"{name}.twin"), specimen)]


def _changed(vector: Vector, keeps_meaning: bool, specimen: Specimen, edit: Edit) -> Specimen | None:
    """Make an edit, unless the vector would lose one of its findings or the value that it is about."""
    point, at = vector.pointer, pointers.join(edit.steps)
    is_beside = edit.kind == "addition" and point and pointers.contains(at, point)
    if keeps_meaning and (edit.kind == "loss" or is_beside):
        return None
    twin = specimen.twin and _edited(specimen.twin, edit, is_clear=True)
    if specimen.twin and not twin:
        return None
    changed = _edited(specimen, edit, is_clear=vector.expect == "accept")
    is_within = not point or (pointers.contains(point, at) and at != point)
    # A vector that is about a finding keeps its point as long as it has that, even in an element that has moved.
    is_by_finding = twin and at != point and any(each.severity != "note" for each in vector.findings)
    if changed and (is_within or is_by_finding or _has_same_value(specimen, changed, point)):
        return replace(changed, twin=twin)
    # Where the two differ, the twin can take another valid value by itself.
    return replace(specimen, twin=twin) if twin and point and pointers.contains(point, at) else None


def _edited(specimen: Specimen, edit: Edit, is_clear: bool) -> Specimen | None:
    try:
        changed = replace(specimen, document=edit.apply(specimen.document), twin=None)
        before, after = _findings(specimen), _findings(changed)
    except (LookupError, TypeError, AttributeError, LimitError):
        # The edit was made for the twin, and the fault is in its way.
        return None
    is_kept = after <= before and not is_doubtful(changed.draft, changed.document) if is_clear else after == before
    return changed if is_kept else None


def _findings(specimen: Specimen) -> Counter[tuple[str, str]]:
    return Counter((each.rule, each.severity) for each in findings_of(specimen) if each.severity != "note")


def _has_same_value(before: Specimen, after: Specimen, pointer: str) -> bool:
    holders = (pointers.resolve(each.document, pointers.holder(pointer)) for each in (before, after))
    old, new = (pointers.resolve(each.document, pointer, ABSENT) for each in (before, after))
    return len(set(map(type, holders))) == 1 and type(old) is type(new) and identical(old, new)


def _remedied(specimen: Specimen, signature: Signature, remedy: Remedy, point: str) -> Specimen | None:
    """The specimen with the remedy in each object that has the signature's first feature."""
    places = places_of(specimen, signature[0])

    def remedied(each: Specimen) -> Specimen:
        document = each.document
        for steps, _, value in objects(each.draft, each.document):
            at = pointers.join(steps)
            is_near = any(pointers.contains(at, place) or pointers.contains(place, at) for place in places)
            if is_near and pointers.generalise(at) == remedy.holder and value:
                document = put(document, steps, value | remedy.members | value)
        return replace(each, document=document, twin=each.twin and remedied(each.twin))

    holder, _, name = pointers.generalise(point).rpartition("/")
    if holder == remedy.holder and name in remedy.members:
        return None
    changed = remedied(specimen)
    # The remedy may bring findings of its own, and must take none away.
    return changed if _findings(specimen) <= _findings(changed) else None
