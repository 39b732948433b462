"""The vectors of a small revision: for each change, documents that keep it and documents that break it.

Each is a valid vector of the base that is carried over, with one edit. Its expected result follows from the change. The
validator only vetoes a document in which the edit also breaks a rule about something else.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import cache, cached_property
from itertools import islice
from typing import Any, NamedTuple

from msgspec.structs import replace

from conformance.documents.opaque import ABSENT
from conformance.documents.renaming import in_real_terms, real_place
from conformance.documents.walking import objects, put
from conformance.drafts.changes import AddValue, AlterObject, Delta, RemoveValue, RenameParameter, SetSeverity
from conformance.drafts.changes import ParameterDelta as OfParameter
from conformance.drafts.draft import Draft, within
from conformance.drafts.former import STALE
from conformance.drafts.model import (
    SEVERITIES,
    Choice,
    Index,
    JsonObject,
    Nested,
    ObjectType,
    Parameter,
    Presence,
    Severity,
    leaves,
)
from conformance.drafts.notation import shapes
from conformance.operations import GENERAL
from conformance.util import pointers
from conformance.util.parsing import parse_plain
from conformance.util.pointers import Steps
from conformance.util.text import quote
from conformance.validator.document import Validator
from conformance.vectors.carrying import NEEDED, WANTED, carry
from conformance.vectors.identities import keyring_of
from conformance.vectors.manifest import ExpectedFinding, Vector
from conformance.vectors.samples import NoSample, Sample, Sampler, nested

# The vector that differs from the base's plainest only by the label and by what has become mandatory.
PLAINEST = "change.plainest"
# How many of the base's vectors are tried as the start of one parameter's, and are carried over for one rule.
_STARTS, _FOR_A_RULE = 30, 3
_MILD: dict[str, Severity] = {"recommended": "warning", "discouraged": "warning", "meaningless": "note"}


class ChangeVector(NamedTuple):
    vector: Vector
    data: bytes
    # The id of the base's vector that it was made from.
    origin: str


class _Edit(NamedTuple):
    name: str
    summary: str
    # The members to set, by their former names. ABSENT takes one out.
    members: Mapping[str, Any]
    # Each broken rule by its real id, with the pointer from the object and the severity that the change gives it.
    broken: tuple[tuple[str, str, Severity], ...] = ()


def change_vectors(draft: Draft, vectors: Mapping[str, Vector], data: Mapping[str, bytes]) -> list[ChangeVector]:
    """`vectors` and `data` are the golden set of the draft's fully described ancestor."""
    maker = _VectorMaker(draft, vectors, data)
    return list({each.vector.id: each for each in maker.all()}.values())


class _VectorMaker:
    def __init__(self, draft: Draft, vectors: Mapping[str, Vector], data: Mapping[str, bytes]) -> None:
        assert draft.former
        self._draft, self._known, self._real_ids = draft, draft.former.draft, draft.former.rules
        self._vectors, self._data = vectors, data
        self._changes = draft.revision.changes
        self._reweighed = {
            self._last_id(each.rule, position): each.severity
            for position, each in enumerate(self._changes)
            if isinstance(each, SetSeverity)
        }
        self._carried, self._indexed_from = cache(self._carry), cache(self._arrays_indexed_from)

    def all(self) -> Iterator[ChangeVector]:
        yield from self._of_label()
        for rule, severity in self._reweighed.items():
            # A later change can have taken the rule away.
            yield from self._of_rule(rule) if severity == "off" or rule in self._draft.rules else ()
        subjects: dict[tuple[str, str], list[Delta]] = {}
        for position, change in enumerate(self._changes):
            if isinstance(change, AlterObject) and change.may_be_empty is not None:
                yield from self._of_emptiness(change.object)
            elif isinstance(change, OfParameter):
                owner, _, name = change.parameter.rpartition(".")
                subjects.setdefault((owner, self._last_name(owner, name, position)), []).append(change)
        for (owner, name), changes in subjects.items():
            if owner in self._draft.objects and (owner, name) != ("vcon", "vcon"):
                yield from self._of_parameter(self._draft.objects[owner], name, changes)

    def _last_name(self, owner: str, name: str, position: int) -> str:
        for change in self._changes[position:]:
            if isinstance(change, RenameParameter) and change.parameter == f"{owner}.{name}":
                name = change.to
        return name

    def _last_id(self, rule: str, position: int) -> str:
        owner, *rest = rule.split(".")
        return ".".join((owner, self._last_name(owner, rest[0], position), *rest[1:])) if rest[1:] else rule

    @cached_property
    def _origins(self) -> list[str]:
        """The base's clearly valid vectors, the plainest first."""
        clear = (each for each in self._vectors.values() if each.expect == "accept" and _is_plain(each))
        names = [each.id for each in clear if not each.findings]
        return sorted(names, key=lambda name: (not name.startswith("base."), len(self._data[name]), name))

    def _carry(self, origin: str, holding: str = "") -> JsonObject | None:
        """A vector of the base in this revision, in former terms, with the new parameters that `holding` needs."""

        def leads_there(parameter: Parameter) -> bool:
            inner = self._known.object_in(parameter)
            if not inner or inner.name == holding or parameter.name in self._indexed_from(holding):
                return bool(inner)
            return any(map(leads_there, inner.parameters.values()))

        if not isinstance(document := parse_plain(self._data[origin]), dict):
            return None
        document = deepcopy(document)
        if document.get("vcon") == self._draft.revision.described.syntax:
            document["vcon"] = self._draft.syntax
        sampler = Sampler(self._known.objects, document)
        with suppress(NoSample):
            carry(self._draft, document, lambda kind, _: sampler.first(kind), leads_there)
            return document
        return None

    def _arrays_indexed_from(self, name: str) -> set[str]:
        """The top-level arrays that an object points into, or that those within it do."""
        kinds = (
            [leaf for each in self._known.objects[name].parameters.values() for leaf in leaves(each.kind)]
            if name
            else []
        )
        inner = (self._indexed_from(leaf.name) for leaf in kinds if isinstance(leaf, Nested))
        return {leaf.array for leaf in kinds if isinstance(leaf, Index)}.union(*inner)

    def _bytes(self, document: JsonObject) -> bytes:
        return json.dumps(in_real_terms(self._draft, document), ensure_ascii=False).encode(errors="replace") + b"\n"

    def _is_vetoed(
        self, data: bytes, subject: str, expected: tuple[ExpectedFinding, ...], identity: str | None
    ) -> bool:
        """Whether the validator finds something beside the subject. What it says of the subject itself is ignored."""
        report = Validator(self._draft, keyring=keyring_of(identity) if identity else None).validate(data)
        rules, written = {each.rule for each in expected}, {rule.id for rule in self._draft.written_rules}
        places = {each.pointer for each in expected}
        return any(
            not (each.rule in rules and each.pointer in places)
            and (each.rule in written or not within(each.rule, subject))
            for each in report.findings
        )

    def _findings(self, at: str, broken: tuple[tuple[str, str, Severity], ...]) -> tuple[ExpectedFinding, ...]:
        weighed = ((rule, step, self._reweighed.get(rule, severity)) for rule, step, severity in broken)
        return tuple(ExpectedFinding(rule, weight, at + step) for rule, step, weight in weighed if weight != "off")

    def _severity_in_base(self, rule: str, otherwise: Severity) -> Severity:
        """How the base's vectors weigh a rule, which a ruling may have settled."""
        found = (each.severity for vector in self._vectors.values() for each in vector.findings if each.rule == rule)
        return min(found, key=SEVERITIES.index, default=otherwise)

    def _of_label(self) -> Iterator[ChangeVector]:
        label, former = self._draft.root.parameters["vcon"], self._draft.revision.described.syntax
        edits = [_Edit("plainest", "The plainest vCon", {"vcon": self._draft.syntax})]
        if former != self._draft.syntax:
            broken = ("vcon.vcon.enum", "/vcon", self._severity_in_base("vcon.vcon.enum", "error"))
            edits.append(_Edit("former-label", f"The label {former}", {"vcon": former}, (broken,)))
        if label.presence is not Presence.OPTIONAL:
            edits.append(_Edit("no-label", "No label", {"vcon": ABSENT}, _lacking("vcon", "vcon", label.presence)))
        starts = ((origin, document, ()) for origin in self._origins if (document := self._carried(origin)))
        attempts = (self._made("change", "vcon.vcon", label.section, start, edits) for start in islice(starts, _STARTS))
        yield from next(filter(None, attempts), ())

    def _of_emptiness(self, name: str) -> Iterator[ChangeVector]:
        if not (owner := self._draft.objects.get(name)):
            return
        # An empty dialog or event is a placeholder, of which nothing is recommended.
        demands = () if owner.may_be_empty else NEEDED[: 1 if owner.variants else 2]
        needed = [each for each in owner.parameters.values() if each.presence in demands]
        broken = tuple(rule for each in needed for rule in _lacking(name, each.name, each.presence))
        for start in islice(self._starts(name, "", [None, *owner.variants], False), _STARTS):
            empty = _Edit("empty", f"An empty {name}", dict.fromkeys(_at(*start[1:]), ABSENT), broken)
            made = self._made(f"change.{name}", name, owner.section, start, [_Edit("filled", f"A {name}", {}), empty])
            if len(made) > 1:
                yield from made
                return

    def _of_parameter(self, owner: ObjectType, name: str, changes: list[Delta]) -> Iterator[ChangeVector]:
        parameter = owner.parameters.get(name)
        known_as = (parameter and parameter.known_as) or name
        # Each presence is shown on one of the types that have it, and on one that a change names if it can be.
        named = [variant for change in changes for variant in getattr(change, "on", ())]
        by_presence: dict[Presence | None, list[str | None]] = {}
        for variant in (*named, *owner.variants) or (None,):
            by_presence.setdefault(parameter.presence_for(variant) if parameter else None, []).append(variant)
        for presence, variants in by_presence.items():
            best: list[ChangeVector] = []
            prefix = f"change.{owner.name}.{name}{f'.{presence}' if len(by_presence) > 1 else ''}".lower()
            section = parameter.section if parameter else owner.section
            for start in islice(self._starts(owner.name, known_as, variants, parameter is None), _STARTS):
                edits = list(self._edits(owner, name, changes, start))
                made = self._made(prefix, f"{owner.name}.{name}", section, start, edits)
                best = max(best, made, key=len)
                if made and len(made) == len(edits):
                    break
            yield from best

    def _starts(
        self, owner: str, name: str, variants: list[str | None], is_removed: bool
    ) -> Iterator[tuple[str, JsonObject, Steps]]:
        """Carried documents, each with the place of such an object. Those whose origin has the parameter come first."""
        mark = f'"{name}"'.encode()
        for has_it in (True,) if is_removed else (True, False):
            for origin in self._origins:
                if (has_it and mark not in self._data[origin]) or not (document := self._carried(origin, owner)):
                    continue
                for steps, found, value in objects(self._known, document):
                    is_fitting = found.name == owner and (value or not steps or is_removed or not has_it)
                    is_fitting = is_fitting and found.variant_of(value) in variants
                    if is_fitting and has_it == (self._original(origin, steps, name) is not ABSENT):
                        yield origin, document, steps
                        break

    def _original(self, origin: str, steps: Steps, name: str) -> Any:
        """The value that a parameter has in a vector of the base."""
        return pointers.resolve(parse_plain(self._data[origin]), pointers.join((*steps, name)), ABSENT)

    def _edits(
        self, owner: ObjectType, name: str, changes: list[Delta], start: tuple[str, JsonObject, Steps]
    ) -> Iterator[_Edit]:
        """The first edit gives a clearly valid document, which is the twin of the others."""
        origin, document, steps = start
        subject, holder = f"{owner.name}.{name}", _at(document, steps)
        if name not in owner.parameters:
            unknown = ("parameter.unknown", f"/{name}", self._severity_in_base("parameter.unknown", "warning"))
            yield _Edit("absent", f"Without {subject}", {name: ABSENT})
            yield _Edit("present", f"With {subject}", {STALE + name: self._original(origin, steps, name)}, (unknown,))
            return
        known = self._known.objects[owner.name].parameters[owner.parameters[name].known_as or name]
        key, presence = known.name, known.presence_for(owner.variant_of(holder))
        sampler = Sampler(self._known.objects, document)
        right = list(sampler.right(known.kind))
        if not right and key not in holder:
            return
        value = holder[key] if key in holder else right[0].value
        if presence not in WANTED:
            barred = (f"{subject}.{presence}", f"/{name}", _MILD.get(presence, "error"))
            yield _Edit("absent", f"Without {subject}", {key: ABSENT})
            yield _Edit("present", f"With {subject}", {key: value}, (barred,))
            return
        yield _Edit("present", f"With {subject}", {key: value})
        # Taking out an object's only member would leave a placeholder, which needs none.
        lacking = _lacking(owner.name, name, presence)
        if (
            not lacking
            or len(holder.keys() - {key, "type"}) > 0
            or (holder.keys() - {key} and presence != "recommended")
        ):
            yield _Edit("absent", f"Without {subject}", {key: ABSENT}, lacking)
        for former in (each.parameter.rpartition(".")[2] for each in changes if isinstance(each, RenameParameter)):
            if former not in owner.parameters:
                broken = (*lacking, ("parameter.legacy", f"/{former}", "warning"))
                yield _Edit(f"as-{former}", f"{subject} as {former}", {key: ABSENT, STALE + former: value}, broken)
        samples = [each for each in right if len(right) > 1 and each.value != value]
        for sample in (*samples, *sampler.wrong(known.kind), *_listed(known, changes)):
            rule = subject + sample.rule if sample.rule.startswith(".") else sample.rule
            broken = ((rule, f"/{name}{'/0' * sample.depth}", self._severity_of(known, sample)),) if rule else ()
            summary = f"{subject} is {'an object' if isinstance(sample.value, dict) else quote(sample.value)}"
            yield _Edit(sample.name, summary, {key: sample.value}, broken)

    def _severity_of(self, parameter: Parameter, sample: Sample) -> Severity:
        if sample.rule == ".enum":
            is_closed = all(leaf.closed for _, leaf in shapes(parameter.kind) if isinstance(leaf, Choice))
            return "error" if is_closed else "warning"
        return "error" if sample.rule.startswith(".") else self._severity_in_base(sample.rule, "error")

    def _made(
        self, prefix: str, subject: str, section: str, start: tuple[str, JsonObject, Steps], edits: list[_Edit]
    ) -> list[ChangeVector]:
        """The vectors of those edits that are not vetoed, or none if the first is."""
        origin, document, steps = start
        at, made = real_place(self._draft, pointers.join(steps))[0], list[ChangeVector]()
        for edit in edits:
            holder = {
                name: each for name, each in {**_at(document, steps), **edit.members}.items() if each is not ABSENT
            }
            data, findings = self._bytes(put(document, steps, holder)), self._findings(at, edit.broken)
            if self._is_vetoed(data, subject, findings, None):
                if not made:
                    break
                continue
            name, twin = f"{prefix}.{edit.name}".lower(), made[0].vector.id if made else None
            pointer = findings[0].pointer if findings else "/".join((at, *subject.split(".")[1:]))
            vector = _vector(name, edit.summary, section, pointer, twin, findings)
            made.append(
                ChangeVector(
                    vector if edit.broken == () or findings else replace(vector, expect="either"), data, origin
                )
            )
        return made

    def _of_rule(self, real_id: str) -> Iterator[ChangeVector]:
        """Those vectors of the base that break only this rule, each with its twin."""
        rule = next((known for known, real in self._real_ids.items() if real == real_id), real_id)
        severity, count = self._severity_in_base(rule, "error"), 0
        for old in self._vectors.values():
            is_single = {(each.rule, each.severity) for each in old.findings} == {(rule, severity)}
            if not is_single or not old.twin or old.prior or old.with_content or not old.file.endswith(".vcon"):
                continue
            data, twin_data = self._carried_bytes(old), self._carried_bytes(self._vectors[old.twin])
            places = (real_place(self._draft, each.pointer)[0] for each in old.findings)
            findings = self._findings("", tuple((real_id, place, severity) for place in places))
            if not data or not twin_data or self._is_vetoed(twin_data, "", (), old.identity):
                continue
            if self._is_vetoed(data, "", findings, old.identity):
                continue
            name, pointer = f"change.rule.{real_id}.{(count := count + 1)}", real_place(self._draft, old.pointer)[0]
            section = self._draft.rules[real_id].section if findings else self._draft.locate(pointer).section
            twin = _vector(f"{name}.twin", self._vectors[old.twin].summary, section, pointer, None, ())
            broken = _vector(name, old.summary, section, pointer, twin.id, findings)
            for vector, each, origin in ((twin, twin_data, self._vectors[old.twin]), (broken, data, old)):
                yield ChangeVector(replace(vector, forms=origin.forms, identity=origin.identity), each, old.twin)
            if count == _FOR_A_RULE:
                return

    def _carried_bytes(self, vector: Vector) -> bytes | None:
        """A vector's bytes in this revision. None if carrying it over would touch what the vector is about."""
        data, former = self._data[vector.id], self._draft.revision.described.syntax
        relabelled = data.replace(f'"{former}"'.encode(), f'"{self._draft.syntax}"'.encode())
        if vector.forms != ("unsigned",) or not isinstance(parsed := parse_plain(relabelled), dict):
            return relabelled
        try:
            document = self._carried(vector.id)
        except (TypeError, AttributeError):
            # The vector's fault is a value of the wrong type, in an array that a new index points into.
            return None
        if document is None or any(
            _found(document, each.pointer) != _found(parsed, each.pointer) for each in vector.findings
        ):
            return None
        return relabelled if in_real_terms(self._draft, document) == parsed else self._bytes(document)


def _is_plain(vector: Vector) -> bool:
    return (
        vector.forms == ("unsigned",) and {*GENERAL} <= {*vector.operations} and not vector.recipe and not vector.prior
    )


def _at(document: JsonObject, steps: Steps) -> Any:
    return pointers.resolve(document, pointers.join(steps))


def _found(document: JsonObject, pointer: str) -> Any:
    """The value at a pointer, or ABSENT. Of an object only the fact that it is one counts."""
    return {} if isinstance(value := pointers.resolve(document, pointer, ABSENT), dict) else value


def _lacking(owner: str, name: str, presence: object) -> tuple[tuple[str, str, Severity], ...]:
    return (
        ((f"{owner}.{name}.{presence}", f"/{name}", _MILD.get(str(presence), "error")),) if presence in NEEDED else ()
    )


def _listed(parameter: Parameter, changes: list[Delta]) -> Iterator[Sample]:
    """A sample of each value that a change adds to the parameter's list or takes off it."""
    lists = [(depth, leaf) for depth, leaf in shapes(parameter.kind) if isinstance(leaf, Choice)]
    values = dict.fromkeys(each.value for each in changes if isinstance(each, AddValue | RemoveValue))
    for number, value in enumerate(values if lists else (), 1):
        depth, leaf = lists[0]
        yield Sample(f"value-{number}", nested(value, depth), "" if value in leaf.values else ".enum", depth)


def _vector(
    name: str, summary: str, section: str, pointer: str, twin: str | None, findings: tuple[ExpectedFinding, ...]
) -> Vector:
    is_valid = all(each.severity != "error" for each in findings)
    return Vector(
        id=name,
        file=f"{name}.vcon",
        summary=summary,
        section=section,
        pointer=pointer,
        valid=is_valid,
        expect="reject" if not is_valid else "either" if findings else "accept",
        twin=twin,
        findings=findings,
    )
