"""Tags in `build` and `append`. No standard gives tags a shape, so only losing one is an error."""

from typing import Any

from msgspec.structs import replace

from conformance.documents.bodies import json_body
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject
from conformance.judge.faults import Fault, own_cause

_AT = "/attachments/*/body"


def take_out_tag(
    draft: Draft, sent: JsonObject, returned: JsonObject, tag: dict[str, str]
) -> tuple[JsonObject, JsonObject | None, list[Fault]]:
    """The output without the tag, the input with any new attachment of tags, and the faults in the tags."""
    old, new = sent.get("attachments", []), returned.get("attachments")
    new = new if isinstance(new, list) else []
    section = draft.root.parameters["attachments"].section
    earlier, rest, added = filter(_holds_tags, old), [], []
    for attachment in new:
        if not _holds_tags(attachment):
            rest.append(attachment)
        elif was := next(earlier, None):
            rest.append(attachment | {"body": was["body"]})
        else:
            added.append(attachment)
    faults, extended = [], sent | {"attachments": [*old, *added]}
    # An attachment that is gone altogether is found by the comparison with the input.
    if next(earlier, None) is None and not _tags_in(old) <= _tags_in(new):
        faults.append(own_cause("data-lost", section, _AT, "tag.others-lost"))
    if (tag["name"], tag["value"]) in _tags_in(new):
        return returned | {"attachments": rest}, extended, faults
    if missing := missing_tags(draft, returned, [tag]):
        return returned | {"attachments": rest}, None, faults + missing
    faults.append(replace(own_cause("writes-invalid", section, _AT, "tag.misplaced"), severity="note"))
    return returned | {"attachments": rest}, extended, faults


def missing_tags(draft: Draft, document: JsonObject, tags: list[dict[str, str]]) -> list[Fault]:
    """The fault of a vCon that has the value of some tag nowhere."""
    section = draft.root.parameters["attachments"].section
    is_lost = any(not _has_text(document, tag["value"]) for tag in tags)
    return [own_cause("data-lost", section, _AT, "tag.lost")] * is_lost


def _has_text(value: object, text: str) -> bool:
    if isinstance(value, dict):
        return any(_has_text(member, text) for member in (*value.values(), json_body(value)))
    if isinstance(value, list):
        return any(_has_text(element, text) for element in value)
    return isinstance(value, str) and text in value


def _holds_tags(attachment: object) -> bool:
    # Libraries that were written before `purpose` existed say it in `type`.
    return isinstance(attachment, dict) and "tags" in (attachment.get("purpose"), attachment.get("type"))


def _tags_in(attachments: list[Any]) -> set[tuple[str, str]]:
    """Names and values, from an array of "name:value" strings or from an object."""
    tags = set()
    for body in map(json_body, filter(_holds_tags, attachments)):
        if isinstance(body, dict):
            tags |= {(name, str(value)) for name, value in body.items()}
        elif isinstance(body, list):
            tags |= {each.partition(":")[::2] for each in body if isinstance(each, str)}
    return tags
