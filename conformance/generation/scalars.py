"""Strings, numbers, dates and opaque JSON. The first of each list is the plainest.

Nothing here is contested among the golden vectors: no leap second, no fraction finer than a microsecond, no number
that a double does not hold.
"""

import uuid
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone
from typing import Any

from conformance.documents.hashes import content_hash
from conformance.drafts.model import MAX_INTEGER, Number
from conformance.generation.choices import Choices
from conformance.util import base64url

_WORDS = ("text", "Order 17", "front desk", "Sample", "follow-up", "none")
_ODD_WORDS = (
    *("café", "e\u0301", "通話", "שלום", "İß", "📞", "👩\u200d💻", "\u2028", "\ufeff", "\u00a0"),
    *(" padded ", "two\nlines", "cr\r\nlf", "tab\t", "\x00", "\x1b[0m", "\x7f"),
    *('"quoted"', "it's", "back\\slash", "\\u0041", "<b>&amp;</b>", "a/b", "100%", "%41", "${name}", "{0}", "$ref"),
    *("007", "1e3", "-1", "true", "null", "NaN", "[]", '{"a":1}', "2025-03-04T10:30:00+01:00", "long " * 60),
)
_KEYS = ("key", "text", "score", "type", "body", "", "a.b", "$set", "_id", "0", "Key", "clé", "__proto__", "toString")
_JSON_SCALARS = (1, 0, -1, True, False, None, "", 0.5, -2.25, 1e-7, 1.5e300, 0.1 + 0.2, 2**31, MAX_INTEGER)
_DURATIONS = (60, 0, 1, 0.5, 12.345, 60.0, 0.001, 3599.999999, 86400, 2**31)

_PASSPORT = (b'{"alg":"ES256","typ":"passport"}', b'{"iat":1}', b"signature")
_BY_SYNTAX = {
    "tel": ("+12025550100", "+1-202-555-0101", "tel:+12025550102", "tel:+1-202-555-0103;ext=12"),
    "sip": ("sip:desk@pbx.invalid", "sips:desk@pbx.invalid:5061", "sip:pbx.invalid", "sip:a@b.invalid;transport=tcp"),
    "stir": (".".join(map(base64url.encode, _PASSPORT)),),
    "mailto": ("desk@mail.invalid", "mailto:desk@mail.invalid", "First.Last+tag@mail.invalid"),
    "did": ("did:example:123", "did:web:id.invalid:users:desk"),
    "gmlpos": ("38.89 -77.03", "0 0", "-90 180", "-33.856784 151.215297"),
    "url": ("https://media.invalid/a", "https://media.invalid:8443/a%20b.bin", "https://media.invalid/?id=1&v=%2F"),
}
# Values for parameters that are declared as plain strings, though their sections say what they hold.
_BY_NAME = {
    "country": ("US", "DE", "JP"),
    "language": ("en", "en-US", "zh-Hant-TW"),
    "button": ("1", "0", "#", "*"),
    "extensions": ("example", "example-two", "Example_3"),
    "filename": ("file", "call.bin", "two words.txt", "résumé.v2.dat"),
}
_CAN_BE_EMPTY = ("subject", "name", "application", "purpose", "body")
# In seconds since 1970: an ordinary morning, and the last hours before a leap day, a new year and 1970 itself.
_BEGINNINGS = (1741082400, 1709163000, 1735687800, 1000000000, -1800)
_OFFSET_MINUTES = (60, 0, -300, 330, 345, 840, -720)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
HOUR = 3600


class Scalars:
    """Makes one document's values in one style, so that some documents are free of what an implementation refuses."""

    def __init__(self, choices: Choices) -> None:
        self._choices = choices
        self._oddness = choices.pick((0, 0.1, 0.5))
        self._offsets, self._fractions = choices.pick((0, 0.5, 1)), choices.pick((0, 0.5))
        # The conversation takes place in the hour after this.
        self.beginning = choices.pick(_BEGINNINGS) if self._is_odd() else _BEGINNINGS[0]

    def text(self, name: str, syntax: str | None = None) -> str:
        if syntax in _MADE:
            return _MADE[syntax](self)
        if listed := _BY_SYNTAX[syntax] if syntax else _BY_NAME.get(name):
            return self._choices.pick(listed)
        word = self._choices.pick(_WORDS)
        if not self._is_odd():
            return word
        odd = self._choices.pick(_ODD_WORDS)
        shapes = [word + odd, odd + word, word + odd + self._choices.pick(_ODD_WORDS)]
        shapes += [odd] if odd.strip() and odd.isprintable() else []
        return self._choices.pick([*shapes, ""] if name in _CAN_BE_EMPTY else shapes)

    def number(self, kind: Number) -> float:
        if kind.bounds:
            return min(max(kind.bounds[0], 0) + self._choices.below(10), kind.bounds[1])
        if kind.span:
            return min(max(self._choices.pick((1, 0, 0.5, 0.987)), kind.span[0]), kind.span[1])
        return self._choices.pick(_DURATIONS)

    def date(self, second: int | None = None) -> str:
        """A spelling of a moment within that second."""
        choices = self._choices
        second = self.beginning + choices.below(HOUR) if second is None else second
        offset = choices.pick(_OFFSET_MINUTES) if self._offsets == 1 or choices.chance(self._offsets) else None
        local = (_EPOCH + timedelta(seconds=second)).astimezone(timezone(timedelta(minutes=offset or 0))).isoformat()
        fraction = choices.pick((".5", ".123", ".120", ".000001", ".999999")) if choices.chance(self._fractions) else ""
        return local[:19] + fraction + ("Z" if offset is None else local[19:])

    def uuid(self, version: int = 8) -> str:
        octets = bytearray(self._choices.octets(16))
        octets[6], octets[8] = version << 4 | octets[6] & 0x0F, 0x80 | octets[8] & 0x3F
        return str(uuid.UUID(bytes=bytes(octets)))

    def json(self, depth: int = 3) -> Any:
        choices = self._choices
        shape = choices.below(4 if depth else 2)
        if shape < 2:
            return choices.pick(_JSON_SCALARS) if shape == 0 else self.text("")
        members = [self.json(depth - 1) for _ in range(choices.below(4))]
        return members if shape == 2 else {self.key(): member for member in members}

    def key(self) -> str:
        return self._choices.pick(_KEYS)

    def _is_odd(self) -> bool:
        return self._choices.chance(self._oddness)


_MADE: dict[str | None, Callable[[Scalars], str]] = {
    "date": Scalars.date,
    "uuid": Scalars.uuid,
    "hash": lambda scalars: content_hash(scalars.text("").encode()),
    "mediatype": lambda _: "text/plain",
    "session-uuid": lambda scalars: scalars.uuid(4).replace("-", ""),
}
