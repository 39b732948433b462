"""Amending and redacting."""

import json
from typing import Any

from building import new_uuid
from protecting import open_as, sign
from reading import now

from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject, Presence
from conformance.extensions.discovery import get_draft
from conformance.util import pointers


def _next_version(document: bytes, draft: Draft, kind: str, **reference: str) -> JsonObject:
    prior = open_as(None, document, draft.name).document
    assert prior is not None
    kept = {name: value for name, value in prior.items() if name not in draft.references.values()}
    return kept | {
        "uuid": new_uuid("reference.invalid"),
        "updated_at": now(),
        draft.references[kind]: {"uuid": prior["uuid"], **reference},
    }


def amend(document: bytes, analysis: JsonObject, draft: str) -> bytes:
    new = _next_version(document, get_draft(draft), "amended")
    return json.dumps(new | {"analysis": [*new.get("analysis", []), analysis]}).encode()


def redact(document: bytes, type: str, remove: list[str], draft: str, key: str = "", chain: Any = ()) -> bytes:
    new = _next_version(document, get_draft(draft), "redacted", type=type)
    for pointer in remove:
        parent, _, name = pointer.rpartition("/")
        holder = pointers.resolve(new, parent)
        if isinstance(holder, list):
            holder[int(name)] = _placeholder(get_draft(draft), pointer, holder[int(name)])
        else:
            del holder[name]
    redacted = json.dumps(new).encode()
    return sign(redacted, key, chain, draft) if key else redacted


def _placeholder(draft: Draft, pointer: str, element: JsonObject) -> JsonObject:
    """What has to stay of a removed element for the rest to keep their indices and stay valid."""
    parameter = draft.locate(pointer).parameter
    owner = draft.object_in(parameter) if parameter else None
    assert owner is not None
    variant = owner.variant_of(element)
    needed = {name for name, each in owner.parameters.items() if each.presence_for(variant) is Presence.REQUIRED}
    if owner.name in ("attachment", "analysis"):
        needed |= {"dialog", "session", "sessions", "attachment", "analysis"}
    return {name: value for name, value in element.items() if name in needed}
