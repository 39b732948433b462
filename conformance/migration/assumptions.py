"""The values that a document lacks and that the user can state."""

from contextlib import suppress
from datetime import tzinfo
from typing import Any

from conformance.advice.conversions import from_mail_date, respelt_date
from conformance.drafts.draft import Draft
from conformance.drafts.model import Text
from conformance.drafts.syntaxes import is_date
from conformance.migration.editor import Journey, Node
from conformance.migration.zones import NoInstant, with_offset
from conformance.util.dates import instant

TIMEZONE, ATTACHMENTS = "--assume-timezone", "--assume-attachments"


def local_time(value: object) -> str | None:
    """The day and time, spelt as in RFC 3339, of a date that lacks only its offset."""
    if not isinstance(value, str) or is_date(value):
        return None
    in_utc = respelt_date(text := f"{value.rstrip()} +0000") or from_mail_date(text)
    return in_utc.removesuffix("+00:00").removesuffix("Z") if in_utc and is_date(in_utc) else None


def assume_timezone(root: Node, draft: Draft, zone: tzinfo | None) -> None:
    if zone is None:
        return
    for owner, node in root.objects(draft):
        for name, value in node.members.items():
            parameter = owner.parameters.get(name)
            takes_date = parameter and isinstance(parameter.kind, Text) and parameter.kind.syntax == "date"
            if takes_date and (local := local_time(value)):
                with suppress(NoInstant):
                    node.put(name, with_offset(local, zone), f"a time in {zone}", "assumed")


def assume_attachments(root: Node, journey: Journey) -> None:
    if not journey.assumes_attachments:
        return
    values = attachment_values(root, journey)
    for attachment in root.children("attachments"):
        # An empty attachment only keeps a place.
        for name, (value, message) in values.items() if attachment.members else ():
            if attachment.get(name) in (None, ""):
                attachment.put(name, value, message, "assumed")


def attachment_values(root: Node, journey: Journey) -> dict[str, tuple[Any, str]]:
    """What can be assumed of this vCon's attachments: each parameter's value, and the words for its note."""
    values: dict[str, tuple[Any, str]] = {}
    if instant(root.get("created_at")) is not None:
        values["start"] = root.get("created_at"), "the vCon's created_at"
    if root.array("parties"):
        values["party"] = 0, "0, the first party"
    if root.array("dialog") and not journey.target.traits.has_sessions:
        values["dialog"] = 0, "0, the first dialog"
    return values
