"""Adding one thing to a vCon. docs/operations.md has the call."""

import json

from building import add_tag, build, elements_of
from reading import now, validate

from conformance.drafts.model import JsonObject
from conformance.extensions.discovery import get_draft


def append(document: bytes, addition: JsonObject, draft: str) -> bytes:
    validate(document, draft)
    vcon, revision = json.loads(document), get_draft(draft)
    if addition["exchanges"] and "sessions" in revision.root.parameters:
        _add_with_session(vcon, addition, draft)
    else:
        for array, elements in elements_of(addition, revision).items():
            _extend(vcon, array, elements)
    for tag in addition["tags"]:
        add_tag(vcon, tag, revision)
    return json.dumps(vcon | {"updated_at": now()}).encode()


def _extend(vcon: JsonObject, array: str, elements: list[JsonObject]) -> None:
    if elements:
        vcon[array] = [*(vcon.get(array) or ()), *elements]


def _add_with_session(vcon: JsonObject, addition: JsonObject, draft: str) -> None:
    """Build the exchange as a vCon of its own, and take over its dialog, its session and its events."""
    built = json.loads(build(json.dumps(addition | {"people": [{}] * len(vcon["parties"])}).encode(), draft))
    dialog, session = (len(vcon.get(array, ())) for array in ("dialog", "sessions"))
    _extend(vcon, "dialog", built["dialog"])
    _extend(vcon, "sessions", [each | {"dialog": [dialog]} for each in built["sessions"]])
    _extend(vcon, "events", [each | {"sessions": session} for each in built.get("events", ())])
