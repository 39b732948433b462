"""The encoding and the media type of a body. The content that a body stands for is never changed."""

import re

from conformance.advice.conversions import has_text
from conformance.documents.bodies import json_body
from conformance.migration.content import HOLDERS
from conformance.migration.editor import Node
from conformance.migration.exact import plain
from conformance.util import base64url
from conformance.validator.relations.media import media_format

_BINARY = ("audio/", "video/", "image/", "application/pdf", "application/octet-stream")
_ALPHABETS = re.compile(r"[\w+/=\r\n-]*+", re.ASCII)
# Base64 in one of its two alphabets, without its line breaks. The second group is the padding.
_BASE64 = re.compile(r"([A-Za-z0-9+/]++|[\w-]++)(={0,2})", re.ASCII)
_DATA_URL = re.compile(r"data:([\w.+-]++/[\w.+-]++);base64,", re.ASCII | re.IGNORECASE)
# Three or more words, none of which is as long as a line of base64.
_PROSE = re.compile(r"\s*+\S{1,40}+(?:\s++\S{1,40}+){2,}+\s*+")


def describe_bodies(root: Node) -> None:
    for holder in root.children(*HOLDERS):
        if plain(holder.get("body")) in (None, ""):
            continue
        _mend_encoding(holder)
        is_required = holder.at.startswith("/attachments") or (
            holder.at.startswith("/dialog") and holder.get("type") in ("recording", "text")
        )
        if is_required and holder.get("mediatype") is None:
            _infer_mediatype(holder)


def _mend_encoding(holder: Node) -> None:
    body, encoding = plain(holder.get("body")), holder.get("encoding")
    label = encoding.lower() if isinstance(encoding, str) else encoding
    if not isinstance(body, str):
        if label in (None, "", "none", "base64", "base64url"):
            holder.put("encoding", "json", "json, because the body is not a string")
    elif label in (None, "", "base64", "base64url"):
        mediatype = str(holder.get("mediatype")).lower()
        if (url := _DATA_URL.match(body)) and mediatype == url[1].lower() and mediatype.startswith(_BINARY):
            _recode(holder, body[url.end() :])
        elif label or mediatype.startswith(_BINARY) or (holder.get("mediatype") is None and media_format(body)):
            is_text = has_text(holder.members) or (holder.at.startswith("/dialog") and holder.get("type") == "text")
            if not _recode(holder, body) and is_text and label and _is_prose(body):
                holder.put("encoding", "none", "none, because the body is words and cannot be base64")
        elif mediatype.startswith("text/") and not _is_encoded_text(body):
            holder.put("encoding", "none", "none, because the media type is text")
        elif not _ALPHABETS.fullmatch(body) or _is_a_word(body):
            holder.put("encoding", "none", "none, because the body cannot be base64")


def _recode(holder: Node, text: str) -> bool:
    """Makes the body the base64url of the bytes that `text` has in any base64. False if it is none."""
    if (recoded := _as_base64url(text)) is None:
        return False
    if recoded != plain(holder.get("body")):
        # The note does not quote the former body, which can be large and says the same.
        holder.members["body"] = recoded
        holder.note("renamed", "body", "the same bytes, in base64url")
    holder.put("encoding", "base64url", "base64url, which the body is", "renamed")
    return True


def _as_base64url(text: str) -> str | None:
    if not base64url.fault(text):
        return text
    parts = _BASE64.fullmatch(text.replace("\r", "").replace("\n", ""))
    if not parts or len(parts[1]) % 4 == 1 or (parts[2] and len(parts[0]) % 4):
        return None
    return parts[1].replace("+", "-").replace("/", "_")


def _is_encoded_text(body: str) -> bool:
    """Whether the body is the base64 of readable text. A short word can be that by chance."""
    if len(body) < 8 or (recoded := _as_base64url(body)) is None:
        return False
    text = base64url.decode(recoded).decode(errors="surrogateescape")
    return "".join(text.split()).isprintable()


def _is_prose(body: str) -> bool:
    return bool(_PROSE.fullmatch(body)) and not _ALPHABETS.fullmatch("".join(body.split()))


def _is_a_word(body: str) -> bool:
    """Whether the body is a short label such as `billing_dispute`, with a length that no base64 has."""
    return len(body) % 4 == 1 and bool(re.fullmatch("[A-Za-z][a-z_-]{0,40}", body))


def _infer_mediatype(holder: Node) -> None:
    encoding = holder.get("encoding")
    if encoding == "json":
        holder.put("mediatype", "application/json", "application/json, because the encoding is json")
    elif encoding == "base64url":
        body = plain(holder.get("body"))
        if (found := media_format(body)) and len(found.mediatypes) == 1:
            holder.put("mediatype", found.mediatypes[0], f"{found.mediatypes[0]}, as the body's first bytes show")
        elif not found and isinstance(json_body({"body": body, "encoding": encoding}), dict | list):
            holder.put("mediatype", "application/json", "application/json, because the body's bytes are JSON")
