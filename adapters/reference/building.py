"""The suite's own builder: a vCon from a scenario. docs/operations.md has the vocabulary."""

import hashlib
import json
import time
import uuid
from datetime import UTC, datetime
from typing import Any

from conformance.documents.hashes import content_hash
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject, Presence
from conformance.drafts.revisions import CORE_04
from conformance.extensions.discovery import get_draft
from conformance.migration.api import migrate
from conformance.util import base64url

_DEFAULT_HOST = "vcon-conformance.invalid"
_TYPES = {"message": "text", "call": "recording", "failed-call": "incomplete", "segmented-call": "recording-set"}
_PARTY = {"phone": "tel", "email": "mailto", "passport": "stir", "checked_by": "validation", "position": "gmlpos"}
_PARTY |= {"address": "civicaddress", "id": "uuid", "nature": "type", "organization": "org", "department": "dept"}
_DIALOG = {"kind": "type", "at": "start", "seconds": "duration", "started_by": "originator", "reason": "disposition"}
_DIALOG |= {"among": "parties", "channels": "parties", "session": "session_id", "sessions": "session_id"}
_DIALOG |= {"segments": "recordings", "part_of": "recording_set", "events": "party_history", "moved": "transferee"}
_DIALOG |= {"by": "transferor", "to": "transfer_target", "from_call": "original", "to_call": "target_dialog"}
_EVENT = {"who": "party", "at": "time", "action": "event", "key": "button"}
_CHANGE = {"at": "time", "during": "dialog", "people": "contributors"}
_ATTACHMENT = {"at": "start", "from": "party", "during": "dialog"}
_ANALYSIS = {"kind": "type", "of_exchanges": "dialog", "of_files": "attachment"}
_WORDS = {"format", "version", "people", "exchanges", "files", "analyses", "subject", "created", "host", "saved"}
_WORDS |= {"extensions", "critical", "tags", "terse", "channel_changes"}
_NIL = "0" * 32
_FORMER_NAMES = {"mediatype": "mimetype", "transfer_target": "transfer-target", "target_dialog": "target-dialog"}


def build(scenario: bytes, draft: str) -> bytes:
    revision, story = get_draft(draft), json.loads(scenario)
    if unknown := story.keys() - _WORDS:
        raise NotImplementedError(f"unknown words: {sorted(unknown)}")
    document = _vcon_of(story, revision)
    critical = story.get("critical", [])
    document |= {"extensions": list(dict.fromkeys(story.get("extensions", []) + critical)), revision.critical: critical}
    for change in story.get("channel_changes", ()):
        document.setdefault("events", []).append({"type": "channel-contributors"} | _object(change, _CHANGE))
    for tag in story.get("tags", ()):
        add_tag(document, tag, revision)
    return json.dumps({name: value for name, value in document.items() if value}, ensure_ascii=False).encode()


def _vcon_of(story: JsonObject, revision: Draft) -> JsonObject:
    # A scenario is told in core-04's terms. For a later revision, the migration rewrites it.
    if revision.revision.parent and CORE_04 in revision.revision.parent.lineage():
        older = json.dumps(_vcon_of(story, get_draft(CORE_04.name))).encode()
        return dict(json.loads(migrate(older, revision.name).document))
    now = _now()
    document = {
        "vcon": revision.syntax,
        "uuid": new_uuid(story.get("host", _DEFAULT_HOST)),
        "created_at": story.get("created", now),
        "updated_at": now if "saved" in story else None,
        "subject": story.get("subject"),
        **elements_of(story, revision),
    }
    return {name: value for name, value in document.items() if value}


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def add_tag(vcon: JsonObject, tag: dict[str, str], revision: Draft) -> None:
    text = f"{tag['name']}:{tag['value']}"
    for attachment in vcon.get("attachments", ()):
        if attachment.get("purpose") == "tags" and isinstance(attachment["body"], list):
            attachment["body"].append(text)
            return
    file = {"purpose": "tags", "content": {"media_type": "application/json", "json": [text]}}
    vcon.setdefault("attachments", []).append(_as_written_in(revision, "attachments", _attachment(file)))


def elements_of(story: JsonObject, revision: Draft) -> dict[str, list[JsonObject]]:
    """What a story has for each of the four arrays."""
    holders = {
        "dialog": [_dialog(exchange) for exchange in story["exchanges"]],
        "attachments": [_attachment(file) for file in story["files"]],
        "analysis": [_analysis(analysis) for analysis in story["analyses"]],
    }
    return {"parties": [_object(person, _PARTY) for person in story["people"]]} | {
        array: [_as_written_in(revision, array, element) for element in elements] for array, elements in holders.items()
    }


def new_uuid(host: str) -> str:
    milliseconds, nanoseconds = divmod(time.time_ns(), 10**6)
    host_bits = int.from_bytes(hashlib.sha1(host.encode()).digest()[:8]) >> 2
    fraction = nanoseconds * 4096 // 10**6
    return str(uuid.UUID(int=milliseconds << 80 | 8 << 76 | fraction << 64 | 2 << 62 | host_bits))


def _object(told: JsonObject, names: dict[str, str]) -> JsonObject:
    written = {names.get(word, word): value for word, value in told.items() if word != "content"}
    return written | _content(told["content"]) if "content" in told else written


def _attachment(file: JsonObject) -> JsonObject:
    return {"start": _now(), "party": 0, "dialog": 0} | _object(file, _ATTACHMENT)


def _analysis(analysis: JsonObject) -> JsonObject:
    if "vendor" not in analysis:
        raise ValueError("an analysis needs a vendor")
    return _object(analysis, _ANALYSIS)


def _dialog(exchange: JsonObject) -> JsonObject:
    dialog = _object(exchange, _DIALOG)
    if exchange.keys() & {"content", "reason"} and not dialog.keys() >= {"start", "parties"}:
        raise ValueError("a dialog needs a time and its people")
    if "session" in exchange:
        dialog["session_id"] = {"local": _NIL, "remote": _NIL} | exchange["session"]
    dialog["type"] = _TYPES.get(dialog["type"], dialog["type"])
    if dialog["type"] == "incomplete":
        dialog.setdefault("disposition", "failed")
    if "events" in exchange:
        dialog["party_history"] = [_object(event, _EVENT) for event in exchange["events"]]
    return dialog


def _as_written_in(draft: Draft, array: str, element: JsonObject) -> JsonObject:
    """Rewrites an element of core-04 with the names and forms of an earlier revision."""
    if element == {"type": "recording"} and draft.objects["dialog"].parameters["start"].presence is Presence.REQUIRED:
        return {}
    defined = draft.locate(f"/{array}/0/body").owner.parameters
    written = {name if name in defined else _FORMER_NAMES.get(name, name): value for name, value in element.items()}
    if array == "attachments":
        written = {name: value for name, value in written.items() if name in defined or name == "content_hash"}
    if written.get("encoding") == "json" and not draft.traits.json_values:
        written["body"] = json.dumps(written["body"])
    if "content_hash" in written and "signature" in defined:
        written |= {"alg": "SHA-512", "signature": written.pop("content_hash").removeprefix("sha512-")}
    return written


def _media_type_of(content: JsonObject) -> str:
    if "hex" in content:
        raise ValueError("bytes need a media type")
    return "text/plain" if "text" in content else "application/json"


def _content(content: JsonObject) -> JsonObject:
    written: dict[str, Any] = {"mediatype": content.get("media_type") or _media_type_of(content)}
    if "name" in content:
        written["filename"] = content["name"]
    if "json" in content:
        return written | {"encoding": "json", "body": content["json"]}
    data = bytes.fromhex(content["hex"]) if "hex" in content else content["text"].encode()
    if "stored_at" in content:
        return written | {"url": content["stored_at"], "content_hash": content_hash(data)}
    if "text" in content:
        return written | {"encoding": "none", "body": content["text"]}
    return written | {"encoding": "base64url", "body": base64url.encode(data)}
