"""The suite's own builder: a vCon from a scenario. docs/build.md has the vocabulary."""

import hashlib
import json
import time
import uuid
from datetime import UTC, datetime
from typing import Any

from conformance import base64url
from conformance.requirements import get_draft
from conformance.requirements.model import JsonObject
from conformance.validator.hashes import content_hash

_DEFAULT_HOST = "vcon-conformance.invalid"
_TYPES = {"message": "text", "call": "recording", "failed-call": "incomplete", "segmented-call": "recording-set"}
_PARTY = {"phone": "tel", "email": "mailto", "passport": "stir", "checked_by": "validation", "position": "gmlpos"}
_PARTY |= {"address": "civicaddress", "id": "uuid", "nature": "type", "organization": "org", "department": "dept"}
_DIALOG = {"kind": "type", "at": "start", "seconds": "duration", "started_by": "originator", "reason": "disposition"}
_DIALOG |= {"among": "parties", "channels": "parties", "session": "session_id", "sessions": "session_id"}
_DIALOG |= {"segments": "recordings", "part_of": "recording_set", "events": "party_history", "moved": "transferee"}
_DIALOG |= {"by": "transferor", "to": "transfer_target", "from_call": "original", "to_call": "target_dialog"}
_EVENT = {"who": "party", "at": "time", "action": "event", "key": "button"}
_ATTACHMENT = {"at": "start", "from": "party", "during": "dialog"}
_ANALYSIS = {"kind": "type", "of_exchanges": "dialog", "of_files": "attachment"}


def build(scenario: bytes, draft: str) -> bytes:
    if draft != "core-04":
        raise NotImplementedError(f"the reference builder does not write {draft}")
    story = json.loads(scenario)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    document = {
        "vcon": get_draft(draft).syntax,
        "uuid": _new_uuid(story.get("host", _DEFAULT_HOST)),
        "created_at": story.get("created", now),
        "updated_at": now if "saved" in story else None,
        "subject": story.get("subject"),
        "parties": [_object(person, _PARTY) for person in story["people"]],
        "dialog": [_dialog(exchange) for exchange in story["exchanges"]],
        "attachments": [_object(file, _ATTACHMENT) for file in story["files"]],
        "analysis": [_object(analysis, _ANALYSIS) for analysis in story["analyses"]],
    }
    return json.dumps({name: value for name, value in document.items() if value}, ensure_ascii=False).encode()


def _new_uuid(host: str) -> str:
    milliseconds, nanoseconds = divmod(time.time_ns(), 10**6)
    host_bits = int.from_bytes(hashlib.sha1(host.encode()).digest()[:8]) >> 2
    fraction = nanoseconds * 4096 // 10**6
    return str(uuid.UUID(int=milliseconds << 80 | 8 << 76 | fraction << 64 | 2 << 62 | host_bits))


def _object(told: JsonObject, names: dict[str, str]) -> JsonObject:
    written = {names.get(word, word): value for word, value in told.items() if word != "content"}
    return written | _content(told["content"]) if "content" in told else written


def _dialog(exchange: JsonObject) -> JsonObject:
    dialog = _object(exchange, _DIALOG)
    dialog["type"] = _TYPES.get(dialog["type"], dialog["type"])
    if dialog["type"] == "incomplete":
        dialog.setdefault("disposition", "failed")
    if "events" in exchange:
        dialog["party_history"] = [_object(event, _EVENT) for event in exchange["events"]]
    return dialog


def _content(content: JsonObject) -> JsonObject:
    written: dict[str, Any] = {"mediatype": content["media_type"]}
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
