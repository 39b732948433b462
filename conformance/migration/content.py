"""Hashes, encodings and media types. A body is looked at, and never changed."""

import re

from conformance.migration.editor import Journey, Node, flattened, is_empty
from conformance.migration.exact import plain
from conformance.util import base64url

HOLDERS = ("dialog", "attachments", "analysis")
REFERENCES = ("redacted", "appended", "amended", "redacted_from", "amended_from", "group")

_ALGORITHM = re.compile(r"(?i:sha)[-_]?(256|384|512)")
_HASH = re.compile(_ALGORITHM.pattern + r"[-:]([\w+/-]+)=*", re.ASCII)
_BINARY = ("audio/", "video/", "image/", "application/pdf", "application/octet-stream")


def upgrade_to_002(root: Node, journey: Journey) -> None:
    for holder in root.children(*HOLDERS, *REFERENCES):
        _combine_hash(holder)
        if token := _token(holder.get("content_hash")):
            holder.put("content_hash", token, "the same digest, spelt as a ContentHash", "renamed")
    for attachment in root.children("attachments"):
        if len(root.array("dialog")) == 1 and is_unattached(attachment):
            attachment.put("dialog", 0, "0, the only dialog")


def is_unattached(attachment: Node) -> bool:
    """Whether an attachment names no dialog or session. An empty one does not count, as it only keeps a place."""
    return bool(attachment.members) and attachment.get("dialog") is None and attachment.get("session") is None


def _token(text: object) -> str | None:
    """The ContentHash for a SHA-2 digest of the right length, in hex or either base64."""
    if not isinstance(text, str) or not (parts := _HASH.fullmatch(text)):
        return None
    size, digest = int(parts[1]) // 8, parts[2].replace("+", "-").replace("/", "_")
    if re.fullmatch(f"[0-9a-fA-F]{{{2 * size}}}", digest):
        digest = base64url.encode(bytes.fromhex(digest))
    return f"sha{parts[1]}-{digest}" if len(base64url.decode_strictly(digest) or b"") == size else None


def _combine_hash(holder: Node) -> None:
    algorithm, signature = holder.get("alg"), holder.get("signature")
    if "alg" not in holder.members and "signature" not in holder.members:
        return
    prefix = "SHA-512" if is_empty(algorithm) else algorithm
    token = _token(f"{prefix}-{signature}") if isinstance(signature, str) else None
    if token and is_empty(holder.get("content_hash")):
        holder.drop("content_hash", "empty, and signature has a value")
        if algorithm:
            holder.put("signature", token, "alg and signature combined", "renamed")
        else:
            holder.put("signature", token, "SHA-512, the algorithm of 0.0.1, as the digest has its length")
        holder.rename("signature", "content_hash")
        holder.drop("alg", "content_hash names the algorithm")
    elif token and token in map(_token, flattened(holder.get("content_hash"))):
        for name in ("alg", "signature"):
            holder.drop(name, "content_hash is there too and says the same")
    elif token:
        holder.note("unresolved", "signature", "content_hash has another digest, so both are kept; choose one")
    elif is_empty(signature) and _ALGORITHM.fullmatch(str(prefix)):
        for name in ("alg", "signature"):
            holder.drop(name, "there is no digest")
    else:
        message = "alg and signature are not a SHA-2 digest, so they are kept; hash the content to replace them"
        holder.note("unresolved", "signature" if "signature" in holder.members else "alg", message)


def describe_bodies(root: Node) -> None:
    for holder in root.children(*HOLDERS):
        if plain(holder.get("body")) in (None, ""):
            continue
        _mend_encoding(holder)
        is_required = holder.at.startswith("/attachments") or (
            holder.at.startswith("/dialog") and holder.get("type") in ("recording", "text")
        )
        if is_required and holder.get("encoding") == "json" and holder.get("mediatype") is None:
            holder.put("mediatype", "application/json", "application/json, because the encoding is json")


def _mend_encoding(holder: Node) -> None:
    body, encoding = plain(holder.get("body")), holder.get("encoding")
    if not isinstance(body, str):
        if encoding in (None, "none", "base64url"):
            holder.put("encoding", "json", "json, because the body is not a string")
    elif encoding == "base64" and not base64url.fault(body):
        holder.put("encoding", "base64url", "base64url, which the body already is", "renamed")
    elif encoding is None:
        mediatype = str(holder.get("mediatype")).lower()
        if mediatype.startswith(_BINARY):
            if not base64url.fault(body):
                holder.put("encoding", "base64url", "base64url, because the body is that and the media is binary")
        elif mediatype.startswith("text/"):
            holder.put("encoding", "none", "none, because the media type is text")
        elif not re.fullmatch(r"[\w+/=\r\n-]*", body, re.ASCII):
            holder.put("encoding", "none", "none, because the body cannot be base64")
