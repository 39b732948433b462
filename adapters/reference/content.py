"""Hashing and fetching content."""

import json
import tempfile
from pathlib import Path

from conformance.documents.hashes import Digests, content_hash, tokens_of
from conformance.validator.external import ContentName, Unavailable


def hash(content: bytes) -> str:
    return content_hash(content)


def fetch(document: bytes, anchor: str) -> bytes:
    from conformance.validator.fetching import https_source

    dialog = json.loads(document)["dialog"][0]
    with tempfile.TemporaryDirectory() as scratch:
        ca_file = Path(scratch, "anchor.pem")
        ca_file.write_text(anchor)
        try:
            with https_source(ca_file)(ContentName(dialog["url"], None, ())) as content:
                data = b"".join(content.pieces)
        except Unavailable as reason:
            raise ValueError(str(reason)) from None
    tokens = tokens_of(dialog.get("content_hash") or f"sha512-{dialog['signature']}", "").values()
    if any(map(Digests(tokens, [data]).contradicts, tokens)):
        raise ValueError("the content does not match its hash")
    return data
