"""Finding the vCons in JSON that only holds them: an array, the answer of an API or the row of a database."""

import codecs
import json
import re
from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Raw

from conformance.drafts.model import JsonObject
from conformance.util import pointers
from conformance.util.text import quote

# An object with one of these is itself a vCon in some form, whatever else it holds.
_CONTENT = ("parties", "dialog", "analysis", "attachments", "sessions", "signatures", "ciphertext")
# Other vCons can stand in a vCon's content, and some writers put the whole of them where they are referred to.
_OWN = frozenset((*_CONTENT, "events", "redacted", "amended", "appended", "group"))
# How nearly every vCon starts, which spares it a second pass: plain members, and then its label or its content.
starts_as_vcon = re.compile(
    rb'\{\s*+(?:"\w++":\s*+"[^"\\]{0,200}+",\s*+){0,6}?"(?:vcon":\s*+"\d|(?:parties|dialog)":\s*+\[)'
).match
_STARTS_AS_ARRAY = re.compile(rb"(?:\xef\xbb\xbf)?\s*+\[")
_DEPTH = 4

_split_object = msgspec.json.Decoder(dict[str, Raw]).decode
_split_array = msgspec.json.Decoder(list[Raw]).decode


def array_elements(data: bytes) -> list[bytes]:
    """The elements of a top-level array, each as it was written. Empty for anything else."""
    if not _STARTS_AS_ARRAY.match(data):
        return []
    try:
        return _keeping_mark(data, [bytes(raw) for raw in _split_array(_without_mark(data))])
    except (ValueError, RecursionError):
        return []


def wrapped_vcons(data: bytes) -> dict[str, bytes]:
    """By pointer, the vCons in an object that is not one itself. Empty for anything else."""
    if _is_vcon(members := _top_members(data)):
        return {}
    found = _carried(members)
    return dict(zip(found, _keeping_mark(data, list(found.values())), strict=True))


def has_content(members: Mapping[str, object]) -> bool:
    """Whether an object has content of its own, and so is no wrapper."""
    return not members.keys().isdisjoint(_CONTENT)


def why_a_wrapper(document: JsonObject) -> str | None:
    """Where a parsed object that is no vCon holds one, as the end of a message."""
    if has_content(document):
        return None
    place = next(iter(wrapped_vcons(json.dumps(document).encode())), None)
    return place and f"it is a wrapper with a vCon at {quote(place)}; take that out"


def wrapped_at(data: bytes) -> str | None:
    """The pointer to the first vCon that an object carries, even if it is a row that repeats some of the content."""
    return next(iter(_carried(_top_members(data))), None)


def _top_members(data: bytes) -> dict[str, Raw]:
    try:
        return _split_object(_without_mark(data))
    except (ValueError, RecursionError):
        return {}


def _carried(members: dict[str, Raw]) -> dict[str, bytes]:
    try:
        return dict(_inside(members, "", _DEPTH))
    except (ValueError, RecursionError):
        return {}


def _inside(members: dict[str, Raw], at: str, depth: int) -> Iterator[tuple[str, bytes]]:
    is_vcon, uuid = _is_vcon(members), members.get("uuid")
    for name, member in members.items():
        if name not in _OWN:
            # An extension can put another vCon into this one. A row is known by a member's name, or by its uuid.
            is_wrapper = name == "vcon" or (not is_vcon and (uuid is None or "vcon" in name.lower()))
            found = _found(member, f"{at}/{pointers.escape(name)}", depth)
            yield from (each for each in found if is_wrapper or (uuid and _top_members(each[1]).get("uuid") == uuid))


def _found(raw: Raw, at: str, depth: int) -> Iterator[tuple[str, bytes]]:
    """The value if it is a vCon, or else those inside it."""
    if not _first_bytes(raw).startswith((b"{", b"[", b'"{')):
        return
    data = bytes(raw)
    if data.startswith(b'"{'):
        # A database often holds JSON as text.
        data = msgspec.json.decode(data, type=str).encode()
    if depth and data.startswith(b"{"):
        try:
            members = _split_object(data)
        except ValueError:
            return
        if _is_vcon(members) and any(_is_text(members.get(name)) for name in ("vcon", "uuid", "payload", "ciphertext")):
            yield at, data
        elif not _is_vcon(members):
            yield from _inside(members, at, depth - 1)
    elif depth and data.startswith(b"["):
        elements = _split_array(data)
        found = [list(_found(each, f"{at}/{index}", depth - 1)) for index, each in enumerate(elements)]
        # All the elements of a list of vCons are judged, so that a broken one is not passed over.
        for index, vcons in enumerate(found if any(found) else ()):
            yield from vcons or [(f"{at}/{index}", bytes(elements[index]))]


def _is_vcon(members: dict[str, Raw]) -> bool:
    has_label = _is_text(members.get("vcon")) and _first_bytes(members["vcon"])[1:].isdigit()
    return has_label or has_content(members)


def _is_text(value: Raw | None) -> bool:
    return value is not None and _first_bytes(value).startswith(b'"')


def _first_bytes(value: Raw) -> bytes:
    return bytes(memoryview(value)[:2])


def _without_mark(data: bytes) -> memoryview:
    return memoryview(data)[len(codecs.BOM_UTF8) * data.startswith(codecs.BOM_UTF8) :]


def _keeping_mark(data: bytes, documents: list[bytes]) -> list[bytes]:
    """Give the file's byte order mark to its first document, where it is reported."""
    mark = codecs.BOM_UTF8 * data.startswith(codecs.BOM_UTF8)
    return [mark + first for first in documents[:1]] + documents[1:]
