"""Bytes to JSON values, as strictly as RFC 8259 asks."""

import codecs
import json
import re
from typing import Any

from jiter import from_json

from conformance.util import limits
from conformance.util.errors import LimitError
from conformance.util.text import quote

RuleAndMessage = tuple[str, str]

_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# One escape, taking a whole surrogate pair at once. The group is a lone half.
_ESCAPE = re.compile(rb"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f][0-9a-f]{2})|.)", re.IGNORECASE)
# What people and their programs often write outside strings, although JSON does not allow it.
_STRAYS = {
    **dict.fromkeys((b"NaN", b"Infinity"), "JSON has no NaN and no Infinity"),
    **dict.fromkeys((b"//", b"/*", b"#"), "JSON has no comments"),
    b"```": "remove the Markdown fence",
    b"}\r{": "JSON Lines end in a line feed, and not in a carriage return alone",
}
_FIRST_STRAY = rb'(?:"(?:[^"\\]++|\\.)*+"|[^"NI/#`}]++|\}(?!\r\{))*+(' + b"|".join(map(re.escape, _STRAYS)) + b")"
ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
# How the packed formats start. A tar archive has its mark after the first member's name.
_PACKED = {
    "a zip archive": b"|".join(ZIP_STARTS),
    "a tar archive": rb"(?s:.{257})ustar(?:\x0000|  \x00)",
    "a 7z archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "packed with bzip2": rb"BZh\d",
    "packed with xz": rb"\xfd7zXZ",
    "packed with Zstandard": rb"\x28\xb5\x2f\xfd",
}


class NotJson(ValueError):
    def __init__(self, rule: str, message: str) -> None:
        super().__init__(message)
        self.rule = rule


def parse_plain(data: bytes) -> Any:
    """The value of JSON that has no finding, and None for anything else."""
    try:
        return from_json(data, allow_inf_nan=False, catch_duplicate_keys=True, cache_mode="keys")
    except ValueError:
        return None


def parse(data: bytes) -> tuple[Any, tuple[RuleAndMessage, ...]]:
    """The value, and the findings that did not stop it from being read."""
    value = parse_plain(data)
    return _parse_leniently(data) if value is None else (value, ())


def is_wide(data: bytes) -> bool:
    """Whether the text starts as UTF-16 or UTF-32 does."""
    return data.startswith(_WIDE_MARKS) or 0 in data[:2]


def packed_format(start: bytes) -> str | None:
    """What bytes are that start as an archive or a compressed file does, other than gzip."""
    if start.startswith(b"{") and start[257:262] != b"ustar":
        return None
    return next((name for name, mark in _PACKED.items() if re.match(mark, start)), None)


def _parse_leniently(data: bytes) -> tuple[Any, tuple[RuleAndMessage, ...]]:
    findings: list[RuleAndMessage] = []
    if packed := packed_format(data):
        raise NotJson("json.syntax", f"this is {packed}, and not one document; unpack it first")
    if is_wide(data):
        raise NotJson("json.encoding", "the text looks like UTF-16 or UTF-32; save it as UTF-8")
    if data.startswith(codecs.BOM_UTF8):
        data = data.removeprefix(codecs.BOM_UTF8)
        findings.append(("json.bom", "the text starts with a byte order mark; save it as UTF-8 without one"))
    try:
        text = data.decode()
    except UnicodeDecodeError as error:
        message = f"byte 0x{data[error.start]:02x} at offset {error.start} is not UTF-8; save the text as UTF-8"
        raise NotJson("json.encoding", message) from None
    if not text.strip():
        raise NotJson("json.syntax", "the input is empty")

    # Lone surrogates become U+FFFD, so that no later step meets a string that cannot be written as UTF-8.
    whole_pairs = _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], data)
    if whole_pairs != data:
        findings.append(("json.surrogate", "a \\u escape is half of a surrogate pair; write the whole character"))
    _check_grammar(whole_pairs)

    def note_repeats(members: list[tuple[str, Any]]) -> dict[str, Any]:
        value: dict[str, Any] = {}
        for name, member in members:
            if name in value:
                findings.append(("json.duplicate", f"the name {quote(name)} is repeated in one object; keep one"))
            value[name] = member
        return value

    return json.loads(whole_pairs, object_pairs_hook=note_repeats), tuple(findings)


def _check_grammar(data: bytes) -> None:
    try:
        from_json(data, allow_inf_nan=False)
    except ValueError as error:
        reason = str(error)
        if reason.startswith("recursion limit"):
            raise LimitError(limits.TOO_DEEP) from None
        if reason.startswith("number out of range"):
            raise LimitError(f"a number is longer than the limit of {limits.INTEGER_DIGITS} digits") from None
        stray = re.match(_FIRST_STRAY, data)
        raise NotJson("json.syntax", f"not JSON: {reason}{f'; {_STRAYS[stray[1]]}' if stray else ''}") from None
