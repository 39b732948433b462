"""The step from 0.0.1 to 0.0.2: hashes, and the dialog of an attachment."""

import re

from conformance.advice.conversions import joined_hash, respelt_hash
from conformance.migration.editor import Journey, Node, flattened, is_empty

HOLDERS = ("dialog", "attachments", "analysis")
REFERENCES = ("redacted", "appended", "amended", "redacted_from", "amended_from", "group")

_ALGORITHM = re.compile(r"(?i:sha)[-_]?(256|384|512)")


def upgrade_to_002(root: Node, journey: Journey) -> None:
    for holder in root.children(*HOLDERS, *REFERENCES):
        if holder.members.keys().isdisjoint(("content_hash", "alg", "signature")):
            continue
        if held := holder.get("content_hash"):
            respelt = [_token(each) or each for each in held] if isinstance(held, list) else _token(held) or held
            holder.put("content_hash", respelt, "the same digest, spelt as a ContentHash", "renamed")
            if isinstance(respelt, str) and (token := _token(f"sha512-{respelt}")):
                holder.put("content_hash", token, "SHA-512, which the draft asks for, as the digest has its length")
        _combine_hash(holder)
    for attachment in root.children("attachments"):
        if len(root.array("dialog")) == 1 and is_unattached(attachment):
            attachment.put("dialog", 0, "0, the only dialog")


def is_unattached(attachment: Node) -> bool:
    """Whether an attachment names no dialog or session. An empty one does not count, as it only keeps a place."""
    return bool(attachment.members) and attachment.get("dialog") is None and attachment.get("session") is None


def _token(text: object) -> str | None:
    return respelt_hash(text) if isinstance(text, str) else None


def _combine_hash(holder: Node) -> None:
    algorithm, signature = holder.get("alg"), holder.get("signature")
    if "alg" not in holder.members and "signature" not in holder.members:
        return
    token = joined_hash(signature, holder.members) if is_empty(algorithm) or isinstance(algorithm, str) else None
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
    elif is_empty(signature) and (is_empty(algorithm) or _ALGORITHM.fullmatch(str(algorithm))):
        for name in ("alg", "signature"):
            holder.drop(name, "there is no digest")
    else:
        message = "alg and signature are not a SHA-2 digest, so they are kept; hash the content to replace them"
        holder.note("unresolved", "signature" if "signature" in holder.members else "alg", message)
