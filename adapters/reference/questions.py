"""Answering the questions of `read`."""

import base64
import email
import json
from collections.abc import Callable
from datetime import datetime
from typing import Any, NamedTuple

from reading import validate

from conformance.documents.hashes import Digests, tokens_of
from conformance.extensions.discovery import get_draft
from conformance.util import pointers

Members = dict[str, Any]

# The parameters that can hold a role of a transfer, in a dialog of any revision or in an event.
_ROLES = {
    "transferee": ("transferee",),
    "transferor": ("transferor", "party"),
    "transfer_target": ("transfer_target", "transfer-target"),
    "original": ("original", "sessions"),
    "consultation": ("consultation",),
    "target": ("target_dialog", "target-dialog", "target_session"),
}


class Asked(NamedTuple):
    draft: str
    vcon: Members
    at: str
    name: str
    content: bytes

    @property
    def subject(self) -> Members:
        found: Members = pointers.resolve(self.vcon, self.at)
        return found

    def tels(self, indices: object) -> list[str]:
        return [self.vcon["parties"][index]["tel"] for index in _flat(indices)]

    def durations(self, array: str, indices: object) -> list[float]:
        return [self.vcon[array][index]["duration"] for index in _flat(indices)]


def read(document: bytes, draft: str, question: str, at: str = "", name: str = "", content: str = "") -> str:
    validate(document, draft)
    if question not in QUESTIONS:
        raise NotImplementedError(question)
    return json.dumps(QUESTIONS[question](Asked(draft, json.loads(document), at, name, bytes.fromhex(content))))


def _flat(indices: Any) -> list[int]:
    """Each index once, in order, from a bare index, null or nested arrays."""
    if isinstance(indices, list):
        return list(dict.fromkeys(index for entry in indices for index in _flat(entry)))
    return [] if indices is None else [indices]


def _seconds(date: str) -> float:
    return datetime.fromisoformat(date).timestamp()


def _body(asked: Asked) -> str:
    body = asked.subject["body"]
    return (base64.urlsafe_b64decode(body + "==") if asked.subject["encoding"] == "base64url" else body.encode()).hex()


def _text(asked: Asked) -> str:
    mediatype = asked.subject.get("mediatype") or asked.subject["mimetype"]
    message = email.message_from_string(f"Content-Type: {mediatype}\r\n\r\n{bytes.fromhex(_body(asked)).decode()}")
    return next(str(part.get_payload()) for part in message.walk() if part.get_content_type() == "text/plain")


def _json_body(asked: Asked) -> Any:
    # The revisions in which a body is always a string hold JSON as text.
    body, is_text = asked.subject["body"], "content.body.json" in get_draft(asked.draft).rules
    return json.loads(body) if is_text else body


def _hash(asked: Asked) -> bool:
    tokens = tokens_of(asked.subject.get("content_hash") or f"sha512-{asked.subject['signature']}", "").values()
    return not any(map(Digests(tokens, [asked.content]).contradicts, tokens))


def _channels(asked: Asked) -> list[list[str]]:
    parties = asked.subject["parties"]
    return [asked.tels(channel) for channel in (parties if isinstance(parties, list) else [parties])]


def _transfer(asked: Asked) -> str | float | None:
    index = next((asked.subject[name] for name in _ROLES[asked.name] if name in asked.subject), None)
    if index is None:
        return None
    if asked.name in ("transferee", "transferor", "transfer_target"):
        return asked.tels(index)[0]
    return asked.durations("sessions" if asked.at.startswith("/events/") else "dialog", index)[0]


def _event(asked: Asked) -> Members:
    event = asked.subject
    kind, (party,) = event.get("type") or event["event"], asked.tels(event["party"])
    return {"type": kind, "party": party, "time": _seconds(event["time"]), "button": event.get("button")}


def _tag(asked: Asked) -> str | None:
    lists = (each["body"] for each in asked.vcon.get("attachments", ()) if each.get("purpose") == "tags")
    parts = (tag.partition(":") for tags in lists for tag in tags)
    return next((value for name, _, value in parts if name == asked.name), None)


def _uuid(asked: Asked) -> str:
    vcon = asked.vcon
    return str(vcon.get("uuid") or (vcon.get("unprotected") or vcon["signatures"][0]["header"])["uuid"])


def _find(asked: Asked) -> list[int]:
    elements = pointers.resolve(asked.vcon, asked.at) or ()
    return [index for index, each in enumerate(elements) if each.get(asked.name) == asked.content.decode()]


def _prior(asked: Asked) -> object:
    return asked.vcon.get(get_draft(asked.draft).references[asked.name], {}).get("uuid")


def _related(asked: Asked) -> list[float]:
    references = asked.subject.get("sessions", ())
    return asked.durations("sessions", [each["session"] for each in references if each["type"] == asked.name])


def _sessions_of(vcon: Members, event: Members) -> list[int]:
    if "sessions" in event:
        return _flat(event["sessions"])
    return [index for index, session in enumerate(vcon["sessions"]) if event["dialog"] in session.get("dialog", ())]


def _events(asked: Asked) -> list[float]:
    session = int(pointers.split(asked.at)[1])
    return sorted(_seconds(each["time"]) for each in asked.vcon["events"] if session in _sessions_of(asked.vcon, each))


QUESTIONS: dict[str, Callable[[Asked], object]] = {
    "uuid": _uuid,
    "value": lambda asked: asked.subject.get(asked.name),
    "find": _find,
    "prior": _prior,
    "external": lambda asked: "url" in asked.subject,
    "instant": lambda asked: _seconds(asked.subject[asked.name]),
    "body": _body,
    "text": _text,
    "json-body": _json_body,
    "hash": _hash,
    "parties": lambda asked: asked.tels(asked.subject["parties"]),
    "channels": _channels,
    "originator": lambda asked: asked.tels(asked.subject.get("originator", asked.subject["parties"]))[0],
    "transfer": _transfer,
    "event": _event,
    "tag": _tag,
    "dialogs": lambda asked: asked.durations("dialog", asked.subject.get("dialog")),
    "related": _related,
    "events": _events,
    "sessions": lambda asked: asked.durations("sessions", _sessions_of(asked.vcon, asked.subject)),
    "contributors": lambda asked: asked.tels(asked.subject.get("contributors")),
}
