"""The JOSE headers of one signature or recipient, taken together."""

from itertools import islice
from typing import Any, NamedTuple

from conformance.documents.forms.model import Opened
from conformance.documents.opaque import identical
from conformance.drafts.model import JsonObject
from conformance.util import base64url, pointers
from conformance.util.parsing import NotJson, parse
from conformance.util.text import closest, quote

_MOST_COMPARED = 20


class Member(NamedTuple):
    value: Any
    pointer: str


Header = dict[str, Member]


def decode_protected(encoded: object) -> JsonObject | None:
    try:
        header, _ = parse(base64url.decode_strictly(encoded) or b"")
    except NotJson:
        return None
    return header if isinstance(header, dict) else None


def merge(opened: Opened, prefix: str, outer: Header, header: JsonObject, at: str) -> Header:
    """Add a less protected header. For a name in both, the more protected value counts."""
    merged = dict(outer)
    for name, value in header.items():
        pointer = at if at.endswith("/protected") else f"{at}/{pointers.escape(name)}"
        if name not in outer:
            merged[name] = Member(value, pointer)
        elif identical(outer[name].value, value):
            opened.add(f"{prefix}.header.repeated", pointer, f"{quote(name)} is in two headers; keep one")
        else:
            opened.add(f"{prefix}.header.conflict", pointer, f"{quote(name)} has another value in another header")
    return merged


def require_string(opened: Opened, header: Header, name: str, rule: str, default_at: str) -> str | None:
    value, pointer = header.get(name, Member(None, f"{default_at}/{name}"))
    if isinstance(value, str):
        return value
    opened.add(rule, pointer, f"{name} must be present, as a string")
    return None


def claim_uuid(opened: Opened, prefix: str, header: Header, default_at: str) -> None:
    if "uuid" in header:
        opened.claim(header["uuid"].value, f"{prefix}.uuid.mismatch", header["uuid"].pointer)
    else:
        opened.add(f"{prefix}.uuid.recommended", f"{default_at}/uuid", "add the uuid of the vCon inside")


def why_not_encoded(holder: JsonObject, name: str) -> str:
    """The message for a member that is not unpadded base64url. One that is missing may only be misspelt."""
    if name in holder:
        return f"{name} must be a string of unpadded base64url"
    misspelt = closest(name, islice(holder, _MOST_COMPARED))
    return f"{name} is missing" + (f"; {quote(misspelt)} is a misspelling of it" if misspelt else "")
