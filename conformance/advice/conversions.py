"""The conditions and conversions that the usages name. A conversion gives None for a value that it cannot convert."""

import re
from datetime import datetime
from decimal import Decimal
from typing import Any

from conformance.drafts.model import JsonObject
from conformance.drafts.syntaxes import FOLD, ZERO_FRACTION, is_date, read_loosely, uuid_groups
from conformance.util import base64url

_MAIL_DATE = re.compile(
    r"(?:\w{3}, ?)?\d\d? \w{3} [12]\d{3} \d\d:\d\d(?::\d\d)? (?:[+-]\d\d[0-5]\d|GMT|UTC?|[ECMP][SD]T)"
    r"(?: \([\w +-]*+\))?",
    re.ASCII,
)
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_HASH = re.compile(r"(?i:sha)[-_]?(256|384|512)[-:_= ]([\w+/-]+)=*", re.ASCII)


def _media(holder: JsonObject) -> str:
    mediatype = holder.get("mediatype") or holder.get("mimetype")
    return mediatype.partition("/")[0].lower() if type(mediatype) is str else ""


def has_sound_or_video(holder: JsonObject) -> bool:
    return _media(holder) in ("audio", "video")


def has_text(holder: JsonObject) -> bool:
    return _media(holder) in ("text", "multipart", "message")


def has_no_text(holder: JsonObject) -> bool:
    return _media(holder) != "text"


def has_no_media(holder: JsonObject) -> bool:
    return not _media(holder)


def has_base64url_body(holder: JsonObject) -> bool:
    return type(body := holder.get("body")) is str and not base64url.fault(body)


def is_incomplete(holder: JsonObject) -> bool:
    return holder.get("type") == "incomplete"


def as_text(value: Any, holder: JsonObject) -> Any:
    return str(value) if type(value) in (int, float) else value


def if_did(value: Any, holder: JsonObject) -> Any:
    return value if type(value) is str and value.startswith("did:") else None


def from_milliseconds(value: Any, holder: JsonObject) -> Any:
    """The seconds, by moving the decimal point, since dividing a float can round."""
    if type(number := unquoted(value)) not in (int, float) or not 0 <= number < 1e15:
        return None
    seconds = Decimal(repr(number)).scaleb(-3)
    if Decimal(repr(float(seconds))) != seconds:
        return None
    return float(seconds) if seconds % 1 else int(seconds)


def unquoted(value: Any) -> Any:
    """The value with a number for each string that spells one."""
    if type(value) is str and len(value) < 16 and value.isascii() and value.replace(".", "", 1).isdecimal():
        return float(value) if "." in value else int(value)
    return [unquoted(entry) for entry in value] if type(value) is list else value


def seconds_since_start(value: Any, holder: JsonObject) -> Any:
    start = holder.get("start")
    if not all(type(each) is str and is_date(each) for each in (start, value)):
        return None
    try:
        seconds = (datetime.fromisoformat(value) - datetime.fromisoformat(str(start))).total_seconds()
    except ValueError:
        # Python has no leap second and no year 0.
        return None
    return seconds if seconds % 1 else int(seconds)


def joined_hash(value: Any, holder: JsonObject) -> str | None:
    """The ContentHash that `alg` and `signature` make. Without `alg` it is SHA-512, the only algorithm of 0.0.1."""
    signature = holder.get("signature")
    return respelt_hash(f"{holder.get('alg') or 'SHA-512'}-{signature}") if type(signature) is str else None


def respelt_hash(text: str) -> str | None:
    """The ContentHash for a SHA-2 digest of the right length, in hex or either base64."""
    if not (parts := _HASH.fullmatch(text)):
        return None
    size, digest = int(parts[1]) // 8, parts[2].replace("+", "-").replace("/", "_")
    if re.fullmatch(f"[0-9a-fA-F]{{{2 * size}}}", digest):
        digest = base64url.encode(bytes.fromhex(digest))
    return f"sha{parts[1]}-{digest}" if len(base64url.decode_strictly(digest) or b"") == size else None


def respelt_date(text: str) -> str | None:
    """The same instant as RFC 3339 spells it, for a date that has its time and its offset."""
    date = read_loosely(text)
    return date.text if date and date.has_time and date.has_offset else None


def without_zero_fraction(text: str) -> str | None:
    whole, count = ZERO_FRACTION.subn("", text, 1)
    return whole if count else None


def from_mail_date(text: str) -> str | None:
    """The same instant as a date of RFC 5322."""
    if not _MAIL_DATE.fullmatch(text):
        return None
    from email.utils import parsedate_to_datetime

    try:
        instant = parsedate_to_datetime(text)
    except ValueError:
        return None
    if text[:3].isalpha() and text[:3].title() != _WEEKDAYS[instant.weekday()]:
        return None
    # The offset -0000 gives a time without a zone, and means UTC.
    return instant.isoformat() if instant.utcoffset() else f"{instant.replace(tzinfo=None).isoformat()}Z"


def percent_encoded(text: str) -> str | None:
    """The URL that a client asks for, given one with spaces or other letters than ASCII after its host."""
    if not (parts := re.fullmatch(r"([^/]++//[^/?#]++)([ -~\xa0-\ud7ff]*+)", text.strip())):
        return None
    from urllib.parse import quote

    return parts[1] + quote(parts[2], safe="%/:?#@!$&'()*+,;=")


def with_hyphens(text: str) -> str | None:
    return "-".join(uuid_groups(text) or ()) or None


def without_hyphens(text: str) -> str | None:
    return "".join(uuid_groups(text) or ()) or None


def unfolded(text: str) -> str:
    return FOLD.sub(" ", text)


def without_spaces(text: str) -> str:
    return "-".join(text.split())
