"""The suite's own builder: a vCon from a scenario. docs/build.md has the vocabulary."""

import hashlib
import json
import time
import uuid
from datetime import UTC, datetime
from typing import Any

from conformance.documents.hashes import content_hash
from conformance.drafts.draft import Draft
from conformance.drafts.model import JsonObject, Presence
from conformance.extensions.discovery import get_draft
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
_ATTACHMENT = {"at": "start", "from": "party", "during": "dialog"}
_ANALYSIS = {"kind": "type", "of_exchanges": "dialog", "of_files": "attachment"}
_FORMER_NAMES = {"mediatype": "mimetype", "transfer_target": "transfer-target", "target_dialog": "target-dialog"}


def build(scenario: bytes, draft: str) -> bytes:
    revision = get_draft(draft)
    story = json.loads(scenario)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    document = {
        "vcon": revision.syntax,
        "uuid": new_uuid(story.get("host", _DEFAULT_HOST)),
        "created_at": story.get("created", now),
        "updated_at": now if "saved" in story else None,
        "subject": story.get("subject"),
        "parties": [_object(person, _PARTY) for person in story["people"]],
        "dialog": [_dialog(exchange) for exchange in story["exchanges"]],
        "attachments": [_object(file, _ATTACHMENT) for file in story["files"]],
        "analysis": [_object(analysis, _ANALYSIS) for analysis in story["analyses"]],
    }
    if revision.traits.has_sessions:
        document |= _with_sessions([_dialog(exchange) for exchange in story["exchanges"]])
    for array in ("dialog", "attachments", "analysis"):
        document[array] = [_as_written_in(revision, array, element) for element in document[array]]
    return json.dumps({name: value for name, value in document.items() if value}, ensure_ascii=False).encode()


def new_uuid(host: str) -> str:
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


def _as_written_in(draft: Draft, array: str, element: JsonObject) -> JsonObject:
    """Rewrites an element of core-04 with the names and forms of another revision."""
    if element == {"type": "recording"} and draft.objects["dialog"].parameters["start"].presence is Presence.REQUIRED:
        return {}
    defined = draft.locate(f"/{array}/0/body").owner.parameters
    written = {name if name in defined else _FORMER_NAMES.get(name, name): value for name, value in element.items()}
    if written.get("encoding") == "json" and not draft.traits.json_values:
        written["body"] = json.dumps(written["body"])
    if "content_hash" in written and "signature" in defined:
        written |= {"alg": "SHA-512", "signature": written.pop("content_hash").removeprefix("sha512-")}
    return written


def _with_sessions(exchanges: list[JsonObject]) -> JsonObject:
    """The sessions, events and dialogs of core-05, from exchanges written as dialogs of core-04."""
    sessions: list[JsonObject] = []
    events: list[JsonObject] = []
    dialogs = [exchange for exchange in exchanges if exchange["type"] not in ("recording-set", "transfer")]
    if dialogs != exchanges[: len(dialogs)]:
        raise NotImplementedError("the reference builder wants transfers and segmented calls after the other exchanges")
    session_of: dict[int, int] = {}
    thread: list[int] = []
    for index, exchange in enumerate(exchanges):
        if exchange["type"] == "transfer" or "recording_set" in exchange:
            continue
        session, is_text = _session(exchange, index), exchange["type"] == "text"
        # Messages share a session for as long as their receivers stay the same.
        if is_text and thread and set(sessions[thread[-1]]["parties"]) == set(session["parties"]):
            sessions[thread[-1]]["dialog"].append(index)
            continue
        session_of |= dict.fromkeys([index, *session["dialog"]], len(sessions))
        thread += [len(sessions)] * is_text
        sessions.append(session)
    if len(thread) > 1:
        everyone = dict.fromkeys(party for child in thread for party in sessions[child]["parties"])
        children = [{"session": child, "type": "child"} for child in thread]
        sessions.append({"start": sessions[thread[0]]["start"], "parties": list(everyone), "sessions": children})
    for index, exchange in enumerate(exchanges):
        for entry in exchange.pop("party_history", ()):
            events.append({"type": entry.pop("event"), "sessions": session_of[index]} | entry)
        if exchange["type"] == "transfer":
            events += _transfer_events(exchange, sessions, session_of)
        elif exchange["type"] in ("text", "incomplete"):
            exchange["parties"] = exchange["parties"][:1]
        exchange.pop("originator", None)
        exchange.pop("recording_set", None)
    return {"sessions": sessions, "events": events, "dialog": dialogs}


def _session(exchange: JsonObject, index: int) -> JsonObject:
    channels = (entry if isinstance(entry, list) else [entry] for entry in exchange.get("parties", ()))
    people = [party for channel in channels for party in channel if party is not None]
    kept = ("start", "originator", "duration") if "recordings" in exchange else ("start", "originator")
    session = {name: exchange[name] for name in kept if name in exchange}
    return session | ({"parties": people} if people else {}) | {"dialog": exchange.get("recordings", [index])}


def _transfer_events(transfer: JsonObject, sessions: list[JsonObject], session_of: dict[int, int]) -> list[JsonObject]:
    event = {"time": transfer["start"], "sessions": session_of[transfer["original"]], "party": transfer["transferor"]}
    event |= {name: transfer[name] for name in ("transferee", "transfer_target")}
    target = {"target_session": session_of[transfer["target_dialog"]]}
    if "consultation" not in transfer:
        return [{"type": "blind-transfer"} | event | target]
    event["consultation"] = session_of[transfer["consultation"]]
    done = {"type": "consultative-transfer"} | event | target
    # An event needs its time, so a consultation that began at no known time gets none.
    began = sessions[event["consultation"]].get("start")
    return [{"type": "consultation-start"} | event | {"time": began}, done] if began else [done]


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
