"""What the vectors of all changes share: documents of the base that are carried over, their weights, and the veto."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple

from conformance.documents.opaque import ABSENT
from conformance.documents.renaming import in_real_terms
from conformance.documents.walking import objects
from conformance.drafts.draft import Draft, within
from conformance.drafts.model import SEVERITIES, Index, JsonObject, Nested, Parameter, Severity, leaves
from conformance.operations import GENERAL
from conformance.util import pointers
from conformance.util.parsing import parse_plain
from conformance.util.pointers import Steps
from conformance.validator.document import Validator
from conformance.vectors.carrying import carry
from conformance.vectors.identities import keyring_of
from conformance.vectors.manifest import ExpectedFinding, Vector
from conformance.vectors.samples import NoSample, Sampler


class ChangeVector(NamedTuple):
    vector: Vector
    data: bytes
    # The id of the base's vector that it was made from.
    origin: str


class StartingPoint(NamedTuple):
    """A clearly valid vector of the base that is carried over, and the object in it that is to be edited."""

    origin: str
    document: JsonObject
    steps: Steps
    holder: JsonObject


class VectorMaker:
    def __init__(
        self,
        draft: Draft,
        vectors: Mapping[str, Vector],
        data: Mapping[str, bytes],
        severities: Mapping[str, Severity | Literal["off"]],
    ) -> None:
        """`vectors` and `data` are the base's. `severities` are those that the changes set, by the rules' last ids."""
        assert draft.former
        self.draft, self.known, self.vectors, self.data = draft, draft.former.draft, vectors, data
        self._severities, self._written = severities, {rule.id for rule in draft.written_rules}
        self.carried, self._indexed_from = cache(self._carry), cache(self._arrays_indexed_from)

    @cached_property
    def _origins(self) -> list[str]:
        """The base's clearly valid unsigned vectors, the plainest first."""
        clear = (each for each in self.vectors.values() if each.expect == "accept" and not each.findings)
        names = [v.id for v in clear if v.forms == ("unsigned",) and {*GENERAL} <= {*v.operations} and not v.prior]
        return sorted(names, key=lambda name: (not name.startswith("base."), len(self.data[name]), name))

    def _carry(self, origin: str, holding: str = "vcon") -> JsonObject | None:
        """A vector of the base in former terms, with any new parameter that the object `holding` needs."""

        def is_needed(parameter: Parameter) -> bool:
            inner = self.known.object_in(parameter)
            if not inner or inner.name == holding or parameter.name in self._indexed_from(holding):
                return bool(inner)
            return any(map(is_needed, inner.parameters.values()))

        if not isinstance(document := parse_plain(self.data[origin]), dict):
            return None
        if document.get("vcon") == self.draft.revision.described.syntax:
            document["vcon"] = self.draft.syntax
        sampler = Sampler(self.known.objects, document)
        with suppress(NoSample):
            carry(self.draft, document, lambda kind, _: sampler.first(kind), is_needed)
            return document
        return None

    def _arrays_indexed_from(self, name: str) -> set[str]:
        """The top-level arrays that an object points into, or that those within it do."""
        kinds = [leaf for each in self.known.objects[name].parameters.values() for leaf in leaves(each.kind)]
        inner = (self._indexed_from(leaf.name) for leaf in kinds if isinstance(leaf, Nested))
        return {leaf.array for leaf in kinds if isinstance(leaf, Index)}.union(*inner)

    def starts(self, owner: str, variants: Iterable[str | None], having: str = "") -> Iterator[StartingPoint]:
        """Objects of this type, one from each vector. With `having`, only those that have that member in the base."""
        for origin in self._origins:
            if having.encode() not in self.data[origin] or not (document := self.carried(origin, owner)):
                continue
            for steps, found, value in objects(self.known, document):
                start = StartingPoint(origin, document, steps, value)
                is_fitting = found.name == owner and found.variant_of(value) in variants
                if is_fitting and (not having or self.original(start, having) is not ABSENT):
                    yield start
                    break

    def original(self, start: StartingPoint, name: str) -> Any:
        """The value that a member of the object has in the base's vector, or ABSENT."""
        return pointers.resolve(parse_plain(self.data[start.origin]), pointers.join((*start.steps, name)), ABSENT)

    def as_bytes(self, document: JsonObject) -> bytes:
        return json.dumps(in_real_terms(self.draft, document), ensure_ascii=False).encode(errors="replace") + b"\n"

    def severity_in_base(self, rule: str, otherwise: Severity) -> Severity:
        """How the base's vectors weigh a rule, which a ruling may have settled."""
        found = (each.severity for vector in self.vectors.values() for each in vector.findings if each.rule == rule)
        return min(found, key=SEVERITIES.index, default=otherwise)

    def reweighed(self, findings: Iterable[ExpectedFinding], at: str = "") -> tuple[ExpectedFinding, ...]:
        """The findings with the severities that the changes set, and with `at` before each pointer."""
        weighed = ((each, self._severities.get(each.rule, each.severity)) for each in findings)
        return tuple(
            ExpectedFinding(each.rule, weight, at + each.pointer) for each, weight in weighed if weight != "off"
        )

    def is_vetoed(
        self, data: bytes, expected: Iterable[ExpectedFinding] = (), subject: str = "", identity: str | None = None
    ) -> bool:
        """Whether the validator finds more than is expected. It has no say on the subject's presence and type."""
        validator = Validator(self.draft, keyring=keyring_of(identity) if identity else None, advises=False)
        known = {(each.rule, each.pointer) for each in expected}
        others = (each.rule for each in validator.validate(data).findings if (each.rule, each.pointer) not in known)
        return any(rule in self._written or not within(rule, subject) for rule in others)


def vector_of(
    name: str, summary: str, section: str, pointer: str, twin: str | None, findings: tuple[ExpectedFinding, ...] = ()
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
