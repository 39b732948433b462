"""Faults in the documents that a producer chose to send, alone and beside earlier ones."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from conformance.documents.findings import Finding, Report
from conformance.documents.forms.model import Opened
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.extensions.discovery import get_draft
from conformance.judge.checks.building import counts_against_writer, repeated_uuid, writers_fault
from conformance.judge.faults import Fault
from conformance.judge.output import written_fault
from conformance.util import pointers
from conformance.util.dates import instant
from conformance.util.text import shorten

# The parameters that tell who a party is.
_IDENTITIES = ("tel", "sip", "mailto", "did", "name", "uuid")
# So many parties and dialogs stand for a conversation.
_FIRST = 8
_POINTER_CHARACTERS = 200


class Charge(NamedTuple):
    """A fault, with its draft and its place in the document."""

    draft: str
    fault: Fault
    pointer: str
    # For a fault that takes two documents, the number of the earlier one.
    beside: int = 0


class VersionMarks(NamedTuple):
    """What tells one version of a vCon from another. Each number is the digest of a value, and an absent one is 0."""

    content: int
    created: int
    updated: int
    subject: int
    parties: frozenset[int]
    starts: frozenset[int]
    bodies: frozenset[int]
    is_signed: bool


def charges_of(report: Report, document: JsonObject | None) -> Iterator[Charge]:
    """As in `build`, and also for the data of an extension, since the producer chose to write that."""
    for finding in report.findings:
        draft = get_draft(finding.draft)
        if finding.rule not in draft.withholding_rules and counts_against_writer(draft, (), document or {}, finding):
            # The way into a body or an unknown parameter is left out, since names there can be data.
            steps = draft.locate(finding.pointer).pattern.count("/")
            pointer = shorten(pointers.join(pointers.split(finding.pointer)[:steps]), _POINTER_CHARACTERS)
            yield Charge(draft.name, writers_fault(draft, replace(finding, pointer=pointer)), pointer)


def version_marks_of(document: JsonObject, opened: Opened, digest: Callable[[Any], int]) -> VersionMarks:
    def mark(value: Any) -> int:
        return digest(value) if value else 0

    def moment(value: Any) -> int:
        seconds = instant(value)
        return mark(value if seconds is None else f"{seconds:.3f}")

    def marks(found: Iterable[int]) -> frozenset[int]:
        return frozenset(found) - {0}

    parties, dialogs = (
        [each for each in array[:_FIRST] if type(each) is dict] if type(array) is list else []
        for array in (document.get("parties"), document.get("dialog"))
    )
    # A second attempt may be stamped anew, and is still the same content.
    content = {name: value for name, value in document.items() if name not in ("uuid", "created_at", "updated_at")}
    return VersionMarks(
        digest(content),
        moment(document.get("created_at")),
        moment(document.get("updated_at")),
        mark(document.get("subject")),
        marks(mark(party.get(name)) for party in parties for name in _IDENTITIES),
        marks(moment(dialog.get("start")) for dialog in dialogs),
        marks(mark(dialog.get("body") or dialog.get("content_hash") or dialog.get("url")) for dialog in dialogs),
        "signed" in opened.forms,
    )


def charges_between(draft: Draft, before: VersionMarks, now: VersionMarks, replaces: bool) -> Iterator[Charge]:
    """The faults of other content under a known uuid. `replaces` says that it was sent in place of the earlier one."""

    def broken(rule: str, pointer: str) -> Iterator[Charge]:
        if known := draft.rules.get(rule):
            finding = Finding(rule, known.severity, draft.name, known.section, pointer, known.text)
            yield Charge(draft.name, written_fault(draft, finding), pointer)

    is_update = replaces or now.updated not in (0, before.updated)
    # An edit can change any one thing, so it takes several signs to call it another conversation.
    signs = _signs_of_another(before, now)
    if (now.created != before.created and signs > 2) if is_update else signs > 1:
        yield Charge(draft.name, repeated_uuid(draft), "/uuid")
    elif before.is_signed:
        yield from broken("prior.signed.modified", "")
    elif not is_update:
        yield from broken("prior.updated_at.stale", "/updated_at")


def _signs_of_another(before: VersionMarks, now: VersionMarks) -> int:
    """How much of one was replaced in the other. What was only added or removed is no sign."""

    def are_apart(one: frozenset[int], other: frozenset[int]) -> bool:
        return bool(one and other) and one.isdisjoint(other)

    return sum(
        (
            before.created != now.created,
            bool(before.subject and now.subject) and before.subject != now.subject,
            not (before.parties <= now.parties or now.parties <= before.parties),
            are_apart(before.parties, now.parties),
            are_apart(before.starts, now.starts),
            are_apart(before.bodies, now.bodies),
        )
    )
