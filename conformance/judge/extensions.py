"""Faults in the data of a claimed extension."""

from collections.abc import Iterable

from msgspec.structs import replace

from conformance.documents.diff import Change, diff
from conformance.documents.forms.model import Opened
from conformance.drafts.draft import Draft, Place
from conformance.drafts.model import JsonObject
from conformance.extensions.locating import find_data, locate_in_extension
from conformance.judge.exchange import Exchange
from conformance.judge.faults import Fault, Grade, graded
from conformance.judge.output import change_fault, open_output
from conformance.judge.wording import say
from conformance.operations import OPERATIONS
from conformance.util import pointers
from conformance.validator.document import Validator
from conformance.validator.relations.top_level import names_in
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet


def extension_faults(draft: Draft, before: Opened, after: Opened) -> list[Fault]:
    """What happened to the extension's own data. The rest is judged by core's vectors."""
    own, _ = _sorted_changes(draft, before, after)
    return [fault_at(draft, place, change) for change, place in own]


def bare_token_vectors(vectors: VectorSet, operation: str) -> list[Vector]:
    """The valid vectors that name the extension and have none of its data."""
    if not vectors.draft.extension or not OPERATIONS[operation].general:
        return []
    chosen = (each for each in vectors.vectors.values() if each.expect == "accept" and operation in each.operations)
    documents = ((each, _document(vectors.draft, vectors.data[each.id])) for each in chosen)
    return [
        each
        for each, root in documents
        if _has_token(vectors.draft, root) and vectors.draft not in find_data(root, vectors.draft)
    ]


def without_core_faults(grade: Grade, exchange: Exchange, sorts_changes: bool = True) -> Grade:
    """Take out of an extension's grade what has its cause elsewhere: in the bare token, or in core.

    Each line of twins starts from a document without the extension's data. What befalls that one is core's.
    With `sorts_changes` so is a change that ordinary data suffers too.
    """
    draft = exchange.draft
    origin = exchange._replace(vector=origin_of(exchange.vectors, exchange.vector, exchange.operation))
    if origin.vector.id not in exchange.answers or origin.answer.outcome != "ok":
        return Grade("inconclusive")
    if grade.status == "unscored":
        return grade
    if exchange.answer.outcome != "ok":
        is_token_refused = any(exchange.answers[each.id].outcome != "ok" for each in exchange.bare_tokens)
        is_explained = is_token_refused and depends_on_token(draft, _document(draft, exchange.sent))
        return Grade("inconclusive") if is_explained else grade
    if grade.faults and is_cores_fault(draft, exchange.vector):
        return Grade("inconclusive")
    if (
        not sorts_changes
        or OPERATIONS[exchange.operation].gives != "vcon"
        or exchange.sent == exchange.returned
        or not exchange.vector.valid
    ):
        return grade
    plain = diff(draft.core, _document(draft, origin.sent), _document(draft, origin.returned))
    before, after = (Opened(document=_document(draft, data)) for data in (exchange.sent, exchange.returned))
    own, is_harmed = _sorted_changes(draft, before, after, plain)
    if not is_harmed:
        return grade
    rest = graded([fault for fault in grade.faults if fault.pointer in {place.pattern for _, place in own}])
    return rest if rest.status == "failed" else Grade("inconclusive", rest.faults)


def origin_of(vectors: VectorSet, vector: Vector, operation: str) -> Vector:
    """The vector that its line of twins starts from."""
    while twin := vectors.twin_of(vector, operation):
        vector = twin
    return vector


def depends_on_token(draft: Draft, document: JsonObject) -> bool:
    """Whether it has both the extension's token and its data, so that a refusal can be due to the token alone."""
    return _has_token(draft, document) and draft in find_data(document, draft)


def is_cores_fault(draft: Draft, vector: Vector) -> bool:
    """Whether the vector is invalid, and by no rule of the extension's."""
    broken = {finding.rule for finding in vector.findings if finding.severity == "error"}
    return bool(broken) and broken.isdisjoint(draft.rules)


def _document(draft: Draft, data: bytes) -> JsonObject:
    return open_output(Validator(draft), data).document or {}


def _has_token(draft: Draft, document: JsonObject) -> bool:
    return draft.extension is not None and draft.extension.token in names_in(document, "extensions").values()


def fault_at(draft: Draft, place: Place, change: Change) -> Fault:
    fault = change_fault(draft.core, change)
    # What follows the element, or else the array that has lost it.
    steps = [step for step in pointers.split(place.pattern) if step != "*"]
    name = ".".join(steps[1:] if "/*/" in place.pattern else steps)
    subject = say("subject.own-element", name=name) if place.pattern.endswith("/*") else name
    severity = fault.severity if change.what == "added" and not change.inner else "error"
    return replace(
        fault,
        severity=severity if draft.extension and draft.extension.binding else "note",
        section=place.section,
        pointer=place.pattern,
        details=fault.details | {"subject": subject},
        cause=(place.pattern,),
    )


def _sorted_changes(
    draft: Draft, before: Opened, after: Opened, plain: Iterable[Change] = ()
) -> tuple[list[tuple[Change, Place]], bool]:
    """The changes that only the extension's data suffers, and whether it also suffers any that are core's."""
    assert before.document is not None
    located, general = [], set()
    elsewhere = {_kind_of(draft, change) for change in plain}
    for change in diff(draft.core, before.document, after.document or {}):
        inner = () if change.what == "renamed" else change.inner
        if place := locate_in_extension(draft, before.document, pointers.join(change.steps + inner)):
            located.append((change, place))
        elif draft.core.locate(pointers.join(change.steps)).parameter:
            general.add(_kind_of(draft, change))
    own = [(change, place) for change, place in located if _kind_of(draft, change) not in general | elsewhere]
    arrays = {f"/{each.site.array}" for each in find_data(before.document, draft).get(draft, ())}
    return own, len(own) < len(located) or any(pattern in arrays for _, pattern in general)


def _kind_of(draft: Draft, change: Change) -> tuple[str, str]:
    return change.what, draft.core.pattern(pointers.join(change.steps))
