"""Judging each document as it arrives. Only one example of each kind of fault is remembered."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from conformance.documents.findings import Finding, Report, worded
from conformance.documents.forms.model import Opened
from conformance.extensions.discovery import get_draft
from conformance.judge.faults import Fault, Status, graded, own_cause
from conformance.judge.received import Charge, charges_of
from conformance.listening.examples import example_of
from conformance.listening.history import History
from conformance.results.log import Implementation, Input, Reception, Record, Result
from conformance.results.privacy import withheld_fault
from conformance.util import files, limits
from conformance.util.text import counted
from conformance.validator.document import Validator
from conformance.validator.sources import Document, documents_in
from conformance.vectors.derived import RECEIVED
from conformance.vectors.manifest import Vector

# A received document is graded as one that was built.
_OPERATION = "build"


class Arrival(NamedTuple):
    # Its findings are those that are held against the producer, and its `error` is set if it could not be judged.
    report: Report
    # Whether it is the first to show one of its faults.
    is_new: bool = False


@dataclass
class _Kind:
    """One rule that is broken at one place."""

    fault: Fault
    example: bytes
    # That of the first document, if the example is only a likeness.
    digest: str | None
    # Which document showed it first, in words.
    first: str
    documents: int = 0


class Inbox:
    def __init__(
        self, draft: str | None, shows_values: bool, keep: Path | None, on_arrival: Callable[[Arrival], None]
    ) -> None:
        self._validator = Validator(draft, advises=shows_values)
        self._shows_values, self._keep, self._on_arrival = shows_values, keep, on_arrival
        self._history = History()
        # By draft and by the id of the vector that stands for the kind in the log.
        self._kinds: dict[tuple[str, str], _Kind] = {}
        self._showing: Counter[str] = Counter()
        # By draft and verdict.
        self._verdicts: Counter[tuple[str, bool | None]] = Counter()
        self._statuses: dict[str, Counter[Status]] = defaultdict(Counter)
        self.unjudged: Counter[str] = Counter()
        self.other_requests = 0

    @property
    def documents(self) -> int:
        return self._verdicts.total()

    def take(self, data: bytes, replaces: bool) -> Report:
        """Judge a body, and then any vCons that it only holds. Raises LimitError for one that is past a limit."""
        opened = self._validator.open(data)
        report, text = self._validator.judge(opened), opened.texts[0] if opened.texts else data
        packed = self._packed_in(text) if _is_no_vcon(report) else []
        if self._keep:
            with files.create(self._keep / f"{self.documents + 1:06}.vcon", files.OWNER) as file:
                file.write(text)
        told = self._record(data, opened, report, replaces, packed[0].container if packed else "")
        for each in packed:
            self._record(each.data, inner := self._validator.open(each.data), self._validator.judge(inner), replaces)
        return told

    def _packed_in(self, text: bytes) -> list[Document]:
        """The vCons of an array, of JSON Lines or of a wrapper."""
        found = (each for each in documents_in(text) if isinstance(each, Document) and each.container)
        first = next(found, None)
        return [first, *found] if first and not _is_no_vcon(self._validator.validate(first.data)) else []

    def _record(self, data: bytes, opened: Opened, report: Report, replaces: bool, container: str = "") -> Report:
        number, charges = self.documents + 1, list(charges_of(report, opened.document))
        if container:
            fault = own_cause("writes-invalid", report.errors[0].section, "", f"received.{container}")
            charges = [Charge(report.draft, fault, "")]
        charges += self._history.charges(get_draft(report.draft), opened, number, replaces)
        if not self._shows_values:
            charges = [each._replace(fault=withheld_fault(each.fault)) for each in charges]
        known = len(self._kinds)
        self._count(charges, report.draft, data, opened)
        has_error = any(each.fault.severity == "error" for each in charges)
        valid = False if has_error else None if report.valid is None else True
        self._verdicts[report.draft, valid] += 1
        for draft in {report.draft, *(each.draft for each in charges)}:
            status = graded([each.fault for each in charges if each.draft == draft]).status
            self._statuses[draft]["unscored" if status == "passed" and report.valid is None else status] += 1
        told = Report(f"document {number}", report.draft, report.form, valid, list(map(_finding, charges)))
        self._on_arrival(Arrival(told, len(self._kinds) > known))
        return told

    def miss(self, reason: str) -> None:
        """Count a request that could not be judged. The reason has nothing from the request in it."""
        self.unjudged[reason] += 1
        report = Report("a request", self._validator.draft.name, None, None, [], error=reason)
        self._on_arrival(Arrival(report, self.unjudged[reason] == 1))

    def _count(self, charges: list[Charge], core: str, data: bytes, opened: Opened) -> None:
        seen: dict[tuple[str, str], _Kind] = {}
        for charge in charges:
            # Errors have more room, since a baseline has to know them again.
            key, room = _key(charge), limits.FAULT_KINDS * (2 if charge.fault.severity == "error" else 1)
            if key not in self._kinds and len(self._kinds) >= room:
                # There is no end to the names that a producer can invent, so further places count as one.
                fault = replace(charge.fault, pointer="", cause=(charge.fault.rule or "",))
                key = _key(charge := charge._replace(fault=fault))
            if key not in self._kinds:
                self._kinds[key] = self._new_kind(charge, core, data, opened)
            seen[key] = self._kinds[key]
        for kind in seen.values():
            kind.documents += 1
        self._showing.update({Reception.key_of(kind.fault) for kind in seen.values()})

    def _new_kind(self, charge: Charge, core: str, data: bytes, opened: Opened) -> _Kind:
        first = f"document {self.documents + 1}" + f", beside document {charge.beside}" * bool(charge.beside)
        if self._shows_values and len(data) <= limits.EXAMPLE_BYTES:
            return _Kind(charge.fault, data, None, first)
        example = example_of(charge, get_draft(core), opened.document or {})
        return _Kind(charge.fault, example, hashlib.sha256(data).hexdigest(), first)

    def records(self, name: str, options: tuple[str, ...], failure: str) -> Iterator[Record]:
        """A vector and its result for each kind of fault, and for each draft one for the documents with no error."""
        verdicts = Counter[bool | None]()
        for (_, valid), count in self._verdicts.items():
            verdicts[valid] += count
        reception = Reception(
            sound=verdicts[True],
            faulty=verdicts[False],
            undecided=verdicts[None],
            statuses={draft: dict(each) for draft, each in self._statuses.items()},
            showing=dict(self._showing),
            unjudged=dict(self.unjudged),
            other_requests=self.other_requests,
            failure=failure,
            options=options,
        )
        drafts = tuple(sorted(self._statuses))
        yield Implementation(name, "", "", "listen", "", drafts, (), (), (), {}, received=reception)
        for (draft, valid), count in self._verdicts.items():
            if valid is not False:
                vector_id, what = (f"{RECEIVED}sound", "no error") if valid else (f"{RECEIVED}undecided", "no verdict")
                summary = f"{counted(count, 'document')} with {what}"
                yield Input(draft, _vector(vector_id, summary, get_draft(draft).root.section, ""), b"")
                yield Result(name, _OPERATION, draft, vector_id, "passed" if valid else "unscored", "ok")
        for (draft, vector_id), kind in self._kinds.items():
            fault = kind.fault
            summary = f"{counted(kind.documents, 'document')} of {self.documents:,}, first in {kind.first}"
            yield Input(
                draft, _vector(vector_id, summary, fault.section, fault.pointer), kind.example, None, kind.digest
            )
            yield Result(name, _OPERATION, draft, vector_id, graded([fault]).status, "ok", faults=(fault,))

    def close(self) -> None:
        self._history.close()


def _is_no_vcon(report: Report) -> bool:
    return any(each.rule in ("json.syntax", "json.object", "form.unknown") for each in report.errors)


def _key(charge: Charge) -> tuple[str, str]:
    """The id holds nothing of one document, so that a baseline knows the fault again in others."""
    fault = charge.fault
    return charge.draft, f"{RECEIVED}{fault.severity}.{fault.rule or fault.code}{fault.pointer}"


def _vector(name: str, summary: str, section: str, pointer: str) -> Vector:
    return Vector(
        id=name,
        file="",
        summary=summary,
        section=section,
        pointer=pointer,
        valid=None,
        expect="accept",
        operations=(_OPERATION,),
    )


def _finding(charge: Charge) -> Finding:
    fault = charge.fault
    words = fault.finding or (get_draft(charge.draft).rules[fault.rule].text if fault.rule else fault.message)
    rule = fault.rule or fault.code
    return Finding(rule, fault.severity, charge.draft, fault.section, charge.pointer, worded(words, fault.severity))
