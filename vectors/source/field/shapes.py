"""The shapes that the survey counts: for each, the words that name it and a test of a parsed vCon."""

import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Members = dict[str, Any]
_CONTENT = ("dialog", "attachments", "analysis")
_LOCAL_TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+")


class Shape(NamedTuple):
    # Completes "refuses" and "crashes on".
    words: str
    is_in: Callable[[Members], object]
    # For a combination: the shapes that it is made of.
    parts: tuple[str, ...] = ()


def _elements(vcon: Members, *arrays: str) -> Iterator[Members]:
    lists = (vcon[array] for array in arrays if isinstance(vcon.get(array), list))
    return (element for each in lists for element in each if isinstance(element, dict))


def _any(test: Callable[[Members], object], *arrays: str) -> Callable[[Members], bool]:
    return lambda vcon: any(map(test, _elements(vcon, *arrays)))


def _has(array: str, *names: str) -> Callable[[Members], bool]:
    return _any(lambda element: element.keys() & set(names), array)


def _unless_labelled(labels: tuple[str, ...], test: Callable[[Members], bool]) -> Callable[[Members], bool]:
    """Count a former name only in a vCon whose label is not that of a syntax which had it."""
    return lambda vcon: vcon.get("vcon") not in labels and test(vcon)


def _tags(vcon: Members, kind: type) -> bool:
    attachments = (each for each in _elements(vcon, "attachments") if "tags" in (each.get("type"), each.get("purpose")))
    return any(isinstance(tags, kind) for tags in (vcon.get("tags"), *(each.get("body") for each in attachments)))


def _has_local_time(vcon: Members) -> bool:
    dates = (vcon.get("created_at"), vcon.get("updated_at"), *(each.get("start") for each in _elements(vcon, "dialog")))
    return any(_LOCAL_TIME.fullmatch(str(date)) for date in dates)


SHAPES = {
    "empty-redacted": Shape('"redacted": {}', lambda vcon: vcon.get("redacted") == {}),
    "empty-group": Shape('"group": []', lambda vcon: vcon.get("group") == []),
    "empty-array": Shape(
        "an empty dialog, attachments or analysis array", lambda vcon: any(vcon.get(name) == [] for name in _CONTENT)
    ),
    "empty-tel": Shape("an empty tel", _any(lambda party: party.get("tel") == "", "parties")),
    "null": Shape("null for an optional array or value", lambda vcon: None in vcon.values()),
    "no-label": Shape("a vCon without a syntax label", lambda vcon: "vcon" not in vcon),
    "random-uuid": Shape("a uuid of version 4", lambda vcon: str(vcon.get("uuid"))[14:15] == "4"),
    "microseconds": Shape(
        "a date with microseconds", lambda vcon: re.search(r"\.\d{6}(?!\d)", str(vcon.get("created_at")))
    ),
    "unvalidated-name": Shape(
        "a party's name without validation",
        _any(lambda party: "name" in party and "validation" not in party, "parties"),
    ),
    "party-role": Shape(
        "a party's role without the CC extension",
        lambda vcon: _has("parties", "role")(vcon) and "CC" not in (vcon.get("extensions") or ()),
    ),
    "party-id": Shape("a private id on a party", _has("parties", "id")),
    "party-meta": Shape("a private meta object on a party", _has("parties", "meta")),
    "dialog-meta": Shape("a private meta or metadata object on a dialog", _has("dialog", "meta", "metadata")),
    "mimetype": Shape("mimetype outside syntax 0.0.1", _unless_labelled(("0.0.1",), _has("dialog", "mimetype"))),
    "attachment-type": Shape("a type on an attachment", _has("attachments", "type")),
    "object-tags": Shape("tags as an object", lambda vcon: _tags(vcon, dict)),
    "string-tags": Shape("tags as JSON text in a string", lambda vcon: _tags(vcon, str)),
    "video": Shape('the dialog type "video"', _any(lambda dialog: dialog.get("type") == "video", "dialog")),
    "unhashed-url": Shape(
        "a url without a hash",
        _any(lambda each: "url" in each and not each.keys() & {"content_hash", "signature"}, *_CONTENT),
    ),
    "no-encoding": Shape(
        "a body without an encoding", _any(lambda each: "body" in each and "encoding" not in each, *_CONTENT)
    ),
    "object-as-text": Shape(
        'an object or array as a body with the encoding "none"',
        _any(lambda each: isinstance(each.get("body"), dict | list) and each.get("encoding") == "none", *_CONTENT),
    ),
    "bare-attachment": Shape(
        "an attachment without start, party and media type",
        _any(lambda each: not each.keys() & {"start", "party", "mediatype", "mimetype"}, "attachments"),
    ),
    "local-time": Shape("a date without an offset", _has_local_time),
}


def _together(words: str, *parts: str) -> Shape:
    return Shape(words, lambda vcon: all(SHAPES[part].is_in(vcon) for part in parts), parts)


_PEOPLE = ("placeholders", "empty-array", "unvalidated-name", "party-role")
SHAPES |= {
    "placeholders": _together('"redacted": {} together with "group": []', "empty-redacted", "empty-group"),
    "support-call": _together(
        "placeholders together with names, roles, ids and meta objects",
        *_PEOPLE,
        "party-id",
        "party-meta",
        "dialog-meta",
    ),
    "meeting": _together(
        "placeholders together with names, roles, meta objects, an unhashed video and a bare attachment",
        *_PEOPLE,
        "dialog-meta",
        "video",
        "unhashed-url",
        "bare-attachment",
    ),
}
