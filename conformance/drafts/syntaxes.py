"""The syntax of constrained strings: a quick test for a good value, and a diagnosis for any other."""

import re
from collections.abc import Callable
from typing import NamedTuple

from conformance.util import base64url
from conformance.util.parsing import RuleAndMessage
from conformance.util.text import quote


class Syntax(NamedTuple):
    accepts: Callable[[str], object]
    # Called only for a value that `accepts` turned down. None means that it is fine after all.
    diagnose: Callable[[str], RuleAndMessage | None]


def _matcher(pattern: str) -> Callable[[str], re.Match[str] | None]:
    return re.compile(pattern, re.ASCII).fullmatch


def _plain(pattern: str, rule: str, message: str) -> Syntax:
    return Syntax(_matcher(pattern), lambda _: (rule, message))


_LEAP_YEAR = r"(?:\d\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)"
_DAY = (
    r"(?:\d\d\d\d-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
    rf"|{_LEAP_YEAR}-02-29)"
)
_CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d"
is_date = _matcher(rf"{_DAY}T{_CLOCK}:(?:[0-5]\d|60)(?:Z|(?:\.0*+\d++)?(?:Z|[+-]{_CLOCK}))")
_ZERO_FRACTION = re.compile(r"\.0++(?=[Z+-])")
DATE_LIKE = _matcher(
    r"(?i)\s*(\d{4})[-/]?(\d\d)[-/]?(\d\d)(?:[T _](\d\d):?(\d\d)(?::?(\d\d))?(?:[.,](\d*))?)?"
    r"\s*+(?:(Z|UTC|GMT)|([+-]\d\d)(?::?(\d\d))?)?\s*"
)


def _diagnose_date(value: str) -> RuleAndMessage:
    if is_date(whole := _ZERO_FRACTION.sub("", value, count=1)):
        return "date.zero-fraction", f"the fraction is zero; write {quote(whole)}"
    if is_date(_ZERO_FRACTION.sub("", value.upper(), count=1)):
        return "date.case", f"T and Z are upper case; write {quote(value.upper())}"
    parts = DATE_LIKE(value)
    if not parts:
        return "date.syntax", f'{quote(value)} is not a Date; write one like "2025-03-04T10:30:00Z"'
    year, month, day, hour, minute, second, fraction, utc, offset_hours, offset_minutes = parts.groups()
    fraction = f".{fraction}" if fraction and fraction.strip("0") else ""
    offset = f"{offset_hours}:{offset_minutes or '00'}" if offset_hours else "Z"
    mended = f"{year}-{month}-{day}T{hour or '00'}:{minute or '00'}:{second or '00'}{fraction}{offset}"
    if not is_date(mended):
        return "date.syntax", f"{quote(value)} names a day, time or offset that does not exist"
    if not hour:
        return "date.syntax", f"{quote(value)} has no time; add it with its offset, as in {quote(mended)}"
    if not (utc or offset_hours):
        return "date.syntax", f"{quote(value)} has no offset; if it is UTC, write {quote(mended)}"
    return "date.syntax", f"{quote(value)} is not spelt as a Date; write {quote(mended)}"


_HEX = "[0-9a-fA-F]"
is_uuid = _matcher(rf"{_HEX}{{8}}-{_HEX}{{4}}-{_HEX}{{4}}-{_HEX}{{4}}-{_HEX}{{12}}")
UUID_LIKE = _matcher(
    rf"(?i:urn:uuid:)?({_HEX}{{8}})(-?)({_HEX}{{4}})\2({_HEX}{{4}})\2({_HEX}{{4}})\2({_HEX}{{12}})",
)


def uuid_groups(value: str) -> tuple[str, ...] | None:
    """The five lower-case groups of a UUID in any recognised spelling."""
    parts = UUID_LIKE(value)
    return tuple(group.lower() for group in parts.group(1, 3, 4, 5, 6)) if parts else None


def _diagnose_uuid(value: str) -> RuleAndMessage:
    if is_uuid(value):
        found = "its variant is not the standard one" if value[14] == "8" else f"it has version {value[14]}"
        return "uuid.version", f"{found}; make a version 8 UUID from the time and your host name"
    if groups := uuid_groups(value):
        return "uuid.spelling", f"write the UUID as {quote('-'.join(groups))}"
    return "uuid.syntax", f"{quote(value)} is not a UUID; write 8-4-4-4-12 hex digits"


def _diagnose_session_uuid(value: str) -> RuleAndMessage:
    if groups := uuid_groups(value):
        return "session_id.uuid.spelling", f"write the UUID as {quote(''.join(groups))}"
    return "session_id.uuid.syntax", f"{quote(value)} is not a UUID; write 32 lower-case hex digits"


_TOKEN = r"[!#$%&'*+\-.^_`{|}~0-9A-Za-z]++"
_is_mediatype = _matcher(rf'{_TOKEN}/{_TOKEN}(?:[ \t]*+;[ \t]*+{_TOKEN}=(?:{_TOKEN}|"(?:[^"\\\r\n]|\\.)*+"))*+')
FOLD = re.compile(r"\r?\n[ \t]+")


def _diagnose_mediatype(value: str) -> RuleAndMessage:
    if _is_mediatype(unfolded := FOLD.sub(" ", value)):
        return "mediatype.folding", f"the value is folded over lines; write {quote(unfolded, 100)}"
    return "mediatype.syntax", f'{quote(value)} is not a media type; write type/subtype, as in "text/plain"'


DIGEST_BYTES = {"sha256": 32, "sha384": 48, "sha512": 64}
_HASH_NAME = re.compile(r"(?i)(sha)[-_]?(256|384|512)(.?)", re.DOTALL)
_is_hex = _matcher(f"{_HEX}+")


def _diagnose_hash(value: str) -> RuleAndMessage | None:
    algorithm, hyphen, digest = value.partition("-")
    if (known := _HASH_NAME.match(value)) and algorithm not in DIGEST_BYTES:
        prefix = f"sha{known[2]}-"
        if known[0].startswith(prefix[:-1]):
            return "hash.separator", f"a hyphen follows the algorithm name; start with {quote(prefix)}"
        return "hash.algorithm", f"the hash starts with {quote(known[0])}; start with {quote(prefix)}"
    # Take a late hyphen for part of a bare digest, which often has one of its own.
    if not hyphen or len(algorithm) > 16 or (len(value) == 86 and algorithm not in DIGEST_BYTES):
        return "hash.separator", 'the algorithm is missing; write "sha512-" and then the base64url digest'
    if not re.fullmatch("[a-z0-9]+", algorithm):
        return "hash.algorithm", f"{quote(algorithm)} is not lower-case letters and digits, as in sha512"
    size = DIGEST_BYTES.get(algorithm)
    if size and len(digest) == 2 * size and _is_hex(digest):
        mended = f"{algorithm}-{base64url.encode(bytes.fromhex(digest))}"
        return "hash.digest", f"the digest is in hex, not base64url; write {quote(mended, 100)}"
    if fault := base64url.fault(digest) if digest else "it is empty":
        return "hash.digest", f"the digest is not base64url: {fault}"
    if size and len(digest) != (length := -(-size * 4 // 3)):
        return "hash.digest", f"the digest has {len(digest)} characters; that of {algorithm} has {length}"
    return None


def _diagnose_url(value: str) -> RuleAndMessage:
    # Repeat only the scheme, since a URL can hold credentials.
    scheme = re.match("[A-Za-z][A-Za-z0-9+.-]{0,20}(?=:)", value)
    if scheme and scheme[0].lower() != "https":
        return "url.https", f"the scheme is {quote(scheme[0])}; serve the file over HTTPS"
    return "url.https", 'this is not an HTTPS URL; write "https://", a host and a path, with spaces as %20'


def _is_position(value: str) -> bool:
    numbers = value.split()
    if len(numbers) not in (2, 3) or not all(map(_is_decimal, numbers)):
        return False
    return abs(float(numbers[0])) <= 90 and abs(float(numbers[1])) <= 180


_is_decimal = _matcher(r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
_TEL_PARAMETERS = r"(?:;[\w-]++(?:=[^;\s]++)?)*+"
_DID_CHARACTER = rf"(?:[\w.-]|%{_HEX}{{2}})"

SYNTAXES = {
    "date": Syntax(is_date, _diagnose_date),
    "uuid": Syntax(_matcher(rf"{_HEX}{{8}}-{_HEX}{{4}}-8{_HEX}{{3}}-[89abAB]{_HEX}{{3}}-{_HEX}{{12}}"), _diagnose_uuid),
    "session-uuid": Syntax(_matcher("[0-9a-f]{32}"), _diagnose_session_uuid),
    "mediatype": Syntax(_is_mediatype, _diagnose_mediatype),
    "hash": Syntax(_matcher("sha512-[A-Za-z0-9_-]{86}"), _diagnose_hash),
    "url": Syntax(_matcher(r"(?i:https)://[^\x00-\x20/?#:][^\x00-\x20]*"), _diagnose_url),
    "tel": _plain(
        rf"(?i:tel:)?(?:\+[().-]*+\d[\d().-]*+|[\dA-Fa-f*#().-]++(?=.*;(?i:phone-context)=)){_TEL_PARAMETERS}",
        "party.tel.syntax",
        'this is not a tel URL; write + and the country code without spaces, as in "+1-202-555-0100"',
    ),
    "sip": _plain(
        r'[A-Za-z][A-Za-z0-9+.-]*+:[^\x00-\x20<>"]++',
        "party.sip.syntax",
        'this is not an addr-spec; write the URI with its scheme and no display name, as in "sip:desk@example.com"',
    ),
    "stir": _plain(
        r"(?:[\w-]++\.[\w-]++|\.)\.[\w-]++",
        "party.stir.syntax",
        "this is not a compact PASSporT; write three base64url parts joined by dots",
    ),
    "mailto": _plain(r"(?s).[^@]*+@[^\s@].*", "party.mailto.syntax", "this holds no email address"),
    "did": _plain(
        rf"did:[a-z0-9]++:(?:{_DID_CHARACTER}*+:)*+{_DID_CHARACTER}++(?:[/?#]\S*)?",
        "party.did.syntax",
        'this is not a DID; write "did:", a lower-case method, ":" and an identifier',
    ),
    "gmlpos": Syntax(
        _is_position,
        lambda _: ("party.gmlpos.syntax", 'write latitude, a space and longitude in degrees, as in "38.89 -77.03"'),
    ),
}
