"""Inline and external content whose media type, encoding, bytes and hashes agree."""

import hashlib
import io
import json
import wave
from typing import Any

from conformance.documents.hashes import content_hash
from conformance.drafts.model import Choice, JsonObject, ObjectType, Presence
from conformance.generation.values import ValueMaker
from conformance.util import base64url

NAMES = frozenset(("mediatype", "mimetype", "body", "encoding", "url", "content_hash", "alg", "signature"))
HOLDERS = ("dialog", "attachment", "analysis")
PRIORS = ("redacted", "amended", "group")
_WAV, _JSON = "audio/x-wav", "application/json"
_FILE_TYPES = ("text/plain", _JSON, _JSON, "application/octet-stream", "text/plain; charset=utf-8")
_FRAMES, _RATE = 8, 8000


def names(owner: ObjectType) -> frozenset[str]:
    """The parameters of this object that only make sense together."""
    return NAMES if "url" in owner.parameters and owner.name in (*HOLDERS, *PRIORS) else frozenset()


def mediatype_name(owner: ObjectType) -> str:
    return "mediatype" if "mediatype" in owner.parameters else "mimetype"


def add(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> None:
    """Gives an object its inline or external content, if it can have any."""
    if owner.name not in HOLDERS or owner.parameters["body"].presence_for(value.get("type")) is Presence.FORBIDDEN:
        return
    choices, label = maker.choices, mediatype_name(owner)
    mediatype = value[label] = _mediatype(maker, owner, value)
    if maker.root.get(maker.draft.references["redacted"]) and choices.chance(0.2):
        return
    encoding, body, data = _content(maker, owner, value, mediatype)
    is_external = not (maker.recipe.bodies and mediatype == _JSON) and choices.chance(0.3)
    value.update(link(maker, owner, data) if is_external else {"encoding": encoding, "body": body})
    if (is_external or "schema" in value) and choices.chance(0.2):
        del value[label]


def link(maker: ValueMaker, owner: ObjectType, data: bytes) -> JsonObject:
    """A `url` with the hash of `data`."""
    url, token = maker.scalars.text("url", "url"), content_hash(data)
    if "signature" in owner.parameters:
        return {"url": url, "alg": "SHA-512", "signature": token.partition("-")[2]}
    shorter = f"sha256-{base64url.encode(hashlib.sha256(data).digest())}"
    return {"url": url, "content_hash": maker.pick((token, token, [token], [token, shorter], [shorter, token]))}


def json_body(maker: ValueMaker, value: Any) -> Any:
    """The value itself, or the JSON text of an object in a revision whose bodies are strings."""
    if maker.draft.traits.json_values:
        return value
    return json.dumps(value if isinstance(value, dict) or maker.recipe.bodies else {"key": value}, ensure_ascii=False)


def plain(owner: ObjectType, value: JsonObject) -> JsonObject:
    """The plainest inline content for this object."""
    if owner.variant_of(value) == "recording":
        return {mediatype_name(owner): _WAV, "encoding": "base64url", "body": base64url.encode(_wav(1))}
    return {mediatype_name(owner): "text/plain", "encoding": "none", "body": "text"}


def _mediatype(maker: ValueMaker, owner: ObjectType, value: JsonObject) -> str:
    kind = owner.parameters[mediatype_name(owner)].kind
    if not isinstance(kind, Choice):
        listed = _FILE_TYPES[:-1] if maker.draft.traits.bare_mediatypes else _FILE_TYPES
        return _JSON if maker.recipe.bodies else maker.pick(listed)
    is_recording = value["type"] == "recording"
    return maker.pick([name for name in kind.values if name.startswith(("audio", "video")) == is_recording])


def _content(maker: ValueMaker, owner: ObjectType, value: JsonObject, mediatype: str) -> tuple[str, Any, bytes]:
    """The encoding, the body and the bytes that they stand for."""
    choices, scalars = maker.choices, maker.scalars
    if mediatype == _JSON:
        member = choices.instance_of(maker.recipe.bodies) if maker.recipe.bodies else _no_json_text(scalars.json())
        return "json", json_body(maker, member), json.dumps(member).encode()
    if mediatype == _WAV:
        data = _wav(len(value["parties"]) if isinstance(value.get("parties"), list) else 1)
        value.update({"duration": _FRAMES / _RATE} if "duration" in value else {})
    elif mediatype.startswith(("text", "multipart")):
        text = scalars.text("body")
        if mediatype.startswith("multipart"):
            text = f"Content-Type: multipart/mixed; boundary=b\r\n\r\n--b\r\n\r\n{text}\r\n--b--\r\n"
        data, encoding = text.encode(), choices.pick(("none", "none", "base64url", "json"))
        if encoding == "json" and owner.name == "dialog" and text == _no_json_text(text):
            return encoding, json_body(maker, text), data
        if encoding != "base64url":
            return "none", text, data
    else:
        data = choices.octets(1 + choices.below(24))
    return "base64url", base64url.encode(data), data


def _no_json_text(value: Any) -> Any:
    """Replaces a string that looks like JSON text, which under `json` would leave a reader in doubt."""
    return "text" if isinstance(value, str) and value.lstrip().startswith(("{", "[")) else value


def _wav(channels: int) -> bytes:
    buffer = io.BytesIO()
    with wave.open(buffer, "wb") as recording:
        recording.setparams((channels, 1, _RATE, _FRAMES, "NONE", ""))
        recording.writeframes(b"\xfb\xff" * (_FRAMES * channels // 2))
    return buffer.getvalue()
