"""The syntax of constrained strings: a quick test for a good value, and a diagnosis for any other."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from conformance.util import base64url, uris
from conformance.util.dates import is_iso8601
from conformance.util.mediatypes import MEDIATYPE
from conformance.util.parsing import RuleAndMessage, parse_plain
from conformance.util.text import quote

_Matcher = Callable[[str], re.Match[str] | None]


class Syntax(NamedTuple):
    # Takes only good values, and nearly all that are met. It is the only part that a clean document pays for.
    is_usual: Callable[[str], object]
    # Says what is wrong with any other value. None means that it is fine after all.
    diagnose: Callable[[str], RuleAndMessage | None]
    # Takes exactly the good values, for a syntax whose diagnosis is slow.
    is_good: Callable[[str], bool] | None = None

    def accepts(self, value: str) -> bool:
        return self.is_good(value) if self.is_good else bool(self.is_usual(value)) or self.diagnose(value) is None


def _matcher(pattern: str) -> _Matcher:
    return re.compile(pattern, re.ASCII).fullmatch


def _late_matcher(pattern: str) -> _Matcher:
    """A matcher that is compiled on first use, since the whole grammars would slow every start."""
    compiled = cache(partial(_matcher, pattern))
    return lambda value: compiled()(value)


def _plain(usual: str, is_good: Callable[[str], object], rule: str, message: str) -> Syntax:
    return Syntax(_matcher(usual), lambda value: None if is_good(value) else (rule, message))


_LEAP_YEAR = r"(?:\d\d(?:0[48]|[2468][048]|[13579][26])|(?:[02468][048]|[13579][26])00)"
_DAY = (
    r"(?:\d\d\d\d-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])|(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)"
    rf"|{_LEAP_YEAR}-02-29)"
)
_CLOCK = r"(?:[01]\d|2[0-3]):[0-5]\d"
_is_usual_date = _matcher(rf"{_DAY}T{_CLOCK}:[0-5]\d(?:Z|(?:\.0*+\d++)?(?:Z|[+-]{_CLOCK}))")
# The form of RFC 3339. Whether second 60 falls on the last minute of a month in UTC is left to `is_iso8601`.
DATE = rf"{_DAY}T(?:{_CLOCK}:[0-5]\d|23:59:60|{_CLOCK}:60(?!.*Z))(?:\.\d++)?(?:Z|[+-]{_CLOCK})"
ZERO_FRACTION = re.compile(r"\.0++(?=[Z+-])")
# Python programs often put a Z after a time that ends in +00:00 already.
_DATE_LIKE = _late_matcher(
    r"(?i)\s*(\d{4})[-/]?(\d\d)[-/]?(\d\d)(?:[T _](\d\d):?(\d\d)(?::?(\d\d)(?:[.,](\d*))?)?)?"
    r"\s*+(?:((?:\+00:?00 ?)?(?:Z|UTC|GMT))|([+-]\d\d)(?::?(\d\d))?)?\s*"
)


class LooseDate(NamedTuple):
    # Spelt as a Date, with midnight and Z for what is missing. The day or time may not exist.
    text: str
    has_time: bool
    has_offset: bool


def read_loosely(value: str) -> LooseDate | None:
    """Reads a date in the spellings of ISO 8601 and SQL."""
    if not (parts := _DATE_LIKE(value)):
        return None
    year, month, day, hour, minute, second, fraction, utc, offset_hours, offset_minutes = parts.groups()
    fraction = f".{fraction}" if fraction and fraction.strip("0") else ""
    offset = f"{offset_hours}:{offset_minutes or '00'}" if offset_hours else "Z"
    text = f"{year}-{month}-{day}T{hour or '00'}:{minute or '00'}:{second or '00'}{fraction}{offset}"
    return LooseDate(text, bool(hour), bool(utc or offset_hours))


def is_date(value: str) -> bool:
    """Whether the value is a Date as JMAP spells it."""
    if _is_usual_date(value):
        return True
    return value[17:19] == "60" and bool(_is_usual_date(f"{value[:17]}59{value[19:]}")) and is_iso8601(value)


def _diagnose_date(value: str) -> RuleAndMessage | None:
    if is_date(value):
        return None
    if (whole := ZERO_FRACTION.sub("", value, count=1)) != value and is_date(whole):
        return "date.zero-fraction", f"the fraction is zero; write {quote(whole)}"
    if value.upper() != value and is_date(ZERO_FRACTION.sub("", value.upper(), count=1)):
        return "date.case", f"T and Z are upper case; write {quote(value.upper())}"
    if not (date := read_loosely(value)):
        return "date.syntax", f'{quote(value)} is not a Date; write one like "2025-03-04T10:30:00Z"'
    if not is_date(mended := date.text):
        if mended[17:19] == "60":
            return "date.syntax", f"{quote(value)} has second 60, which only ends the last minute of a month in UTC"
        return "date.syntax", f"{quote(value)} names a day, time or offset that does not exist"
    if not date.has_time:
        return "date.syntax", f"{quote(value)} has no time; add it with its offset, as in {quote(mended)}"
    if not date.has_offset:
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


_is_mediatype = _late_matcher(MEDIATYPE)
FOLD = re.compile(r"\r?\n[ \t]+")


def _diagnose_mediatype(value: str) -> RuleAndMessage | None:
    if "/" not in value or not _is_mediatype(value):
        if re.match(r"[\w*]++/[\w.+-]++\s*+[;(]", value):
            message = "has a bad parameter; write ;name=value, and quote a value with spaces, commas or slashes"
            return "mediatype.syntax", f"{quote(value)} {message}"
        return "mediatype.syntax", f'{quote(value)} is not a media type; write type/subtype, as in "text/plain"'
    if "\n" in value:
        return "mediatype.folding", f"the value is folded over lines; write {quote(FOLD.sub(' ', value), 100)}"
    return None


DIGEST_BYTES = {"sha256": 32, "sha384": 48, "sha512": 64}
_HASH_NAME = re.compile(r"(?i)(sha)[-_]?(256|384|512)(.?)", re.DOTALL)
# The algorithm by the number of characters in its digest, and whether those are hex digits.
_BY_LENGTH = {
    (2 * size if is_hex else -(-size * 4 // 3), is_hex): name
    for name, size in DIGEST_BYTES.items()
    for is_hex in (True, False)
}
_is_hex = _late_matcher(f"{_HEX}+")


def _diagnose_hash(value: str) -> RuleAndMessage | None:
    algorithm, hyphen, digest = value.partition("-")
    if (known := _HASH_NAME.match(value)) and algorithm not in DIGEST_BYTES:
        prefix = f"sha{known[2]}-"
        if known[0].startswith(prefix[:-1]):
            return "hash.separator", f"a hyphen follows the algorithm name; start with {quote(prefix)}"
        return "hash.algorithm", f"the hash starts with {quote(known[0])}; start with {quote(prefix)}"
    # Take a hyphen for part of a bare digest, which often has one, if it comes late or the length is a digest's.
    is_name = algorithm in DIGEST_BYTES or (len(value) != 86 and algorithm.isalnum() and algorithm.islower())
    sized = _BY_LENGTH.get((len(value.rstrip("=")), bool(_is_hex(value))))
    if not hyphen or len(algorithm) > 16 or (sized and not is_name):
        further = f" (the length fits {sized}), and add a sha512 hash" if sized not in (None, "sha512") else ""
        advice = f'write "{sized or "sha512"}-" and then the base64url digest{further}'
        return "hash.separator", f"the algorithm is missing; {advice}"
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


_is_https = _late_matcher(uris.HTTPS)


def _diagnose_url(value: str) -> RuleAndMessage | None:
    if value[:6].lower() == "https:" and _is_https(value):
        return None
    # Repeat only the scheme or one character, since a URL can hold credentials.
    scheme = re.match("[A-Za-z][A-Za-z0-9+.-]{0,20}(?=:)", value)
    if scheme and scheme[0].lower() != "https":
        return "url.https", f"the scheme is {quote(scheme[0])}; serve the file over HTTPS"
    parts = re.fullmatch(r"(?si)https://([^/?#]++)(.*)", value)
    if not parts:
        return "url.https", 'this is not an HTTPS URL; write "https://", a host and a path'
    if not _is_https(f"https://{parts[1]}"):
        return "url.https", 'the host or port is malformed; write them in ASCII, as in "https://example.com:8443/"'
    stray = re.search(r"[^\w.~!$&'()*+,;=:@/?%#-]|%(?![0-9A-Fa-f]{2})", parts[2], re.ASCII)
    character = stray[0] if stray else "#"
    escaped = "".join(f"%{byte:02X}" for byte in character.encode(errors="replace"))
    return "url.https", f"a URL cannot hold {quote(character)} there; write it as {escaped}"


def _is_passport(value: str) -> bool:
    """Whether the value is a compact JWS of two JSON objects, or only the signature, as RFC 8225 also allows."""
    parts = [base64url.decode_strictly(part) for part in value.split(".", 3)]
    if len(parts) != 3 or not parts[2]:
        return False
    header, claims = (parse_plain(part or b"") for part in parts[:2])
    return value.startswith("..") or (type(header) is dict and "alg" in header and type(claims) is dict)


def _is_position(value: str) -> bool:
    numbers = value.split()
    if len(numbers) not in (2, 3) or not all(map(_is_decimal, numbers)):
        return False
    return abs(float(numbers[0])) <= 90 and abs(float(numbers[1])) <= 180


_is_decimal = _matcher(r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
_USUAL_HOST = r"(?:[a-z0-9]++[.-]){0,9}[a-z0-9]++\.[a-z]++"

# An empty alternative is quicker than an optional group.
SYNTAXES = {
    "date": Syntax(_is_usual_date, _diagnose_date, is_date),
    "uuid": Syntax(_matcher(rf"{_HEX}{{8}}-{_HEX}{{4}}-8{_HEX}{{3}}-[89abAB]{_HEX}{{3}}-{_HEX}{{12}}"), _diagnose_uuid),
    "session-uuid": Syntax(_matcher("[0-9a-f]{32}"), _diagnose_session_uuid),
    "mediatype": Syntax(_matcher(r"[a-z]{1,99}+/[a-z][\w.+-]{2,99}+(?:|; ?[a-z]++=[\w.-]++)"), _diagnose_mediatype),
    "hash": Syntax(_matcher("sha512-[A-Za-z0-9_-]{86}"), _diagnose_hash),
    "url": Syntax(_matcher(r"https://[\w.-]++/[\w.~/?&=+:,-]*+(?:%[0-9A-F]{2}[\w.~/?&=+:,-]*+){0,99}"), _diagnose_url),
    "tel": _plain(
        r"(?:\+|tel:\+)\d[\d-]*+",
        _late_matcher(uris.TEL),
        "party.tel.syntax",
        'this is not a tel URL; write + and the country code without spaces, as in "+1-202-555-0100"',
    ),
    "sip": _plain(
        rf"sip:[\w.+-]++@{_USUAL_HOST}",
        _late_matcher(uris.ADDR_SPEC),
        "party.sip.syntax",
        'this is not an addr-spec; write a scheme and a host and no display name, as in "sip:desk@example.com"',
    ),
    "stir": Syntax(
        _is_passport,
        lambda _: (
            "party.stir.syntax",
            "this is not a compact PASSporT; write header.claims.signature in base64url",
        ),
    ),
    "mailto": _plain(
        r"(?:mailto:|)[\w+-]++(?:@|(?:\.[\w+-]++){1,9}@)\w[\w-]*+(?:\.[\w-]++|(?:\.[\w-]++){0,9})",
        uris.holds_email_address,
        "party.mailto.syntax",
        'this holds no well-formed email address; write one like "desk@example.com"',
    ),
    "did": _plain(
        r"did:[a-z0-9]++:[\w.-]++",
        _late_matcher(uris.DID),
        "party.did.syntax",
        'this is not a DID; write "did:", a lower-case method, ":" and an identifier',
    ),
    "gmlpos": Syntax(
        _is_position,
        lambda _: ("party.gmlpos.syntax", 'write latitude, a space and longitude in degrees, as in "38.89 -77.03"'),
    ),
}
