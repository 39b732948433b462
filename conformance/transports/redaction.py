"""Keeping secrets out of what an implementation says, before it reaches a log."""

import json
import re
from urllib.parse import quote, quote_plus

from conformance.util.text import shorten

_MESSAGE_LENGTH = 2000
# Anything shorter is no secret, and would be found everywhere.
_SHORTEST_SECRET = 4
_URL_CREDENTIALS = re.compile(r"(?<=://)[^/\s@]{1,500}@")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)", re.DOTALL)


def without_credentials(text: str) -> str:
    return _PRIVATE_KEY.sub("[private key]", _URL_CREDENTIALS.sub("[credentials]@", text))


def as_message(said: str | bytes) -> str:
    """Short text that is safe to store. A long one keeps its start and its end, where a traceback has its cause."""
    text = without_credentials((said if isinstance(said, str) else said.decode(errors="replace")).strip())
    if len(text) <= _MESSAGE_LENGTH:
        return text
    return shorten(text, _MESSAGE_LENGTH // 2) + text[-_MESSAGE_LENGTH // 2 :]


class Secrets:
    """Keys that an implementation was given, in each spelling in which it may repeat them."""

    def __init__(self) -> None:
        self._spellings: frozenset[bytes] = frozenset()

    def add(self, secret: str) -> None:
        if len(secret) >= _SHORTEST_SECRET:
            raw, escaped = secret.encode(errors="surrogateescape"), json.dumps(secret)[1:-1]
            spellings = (quote(raw, safe=""), quote_plus(raw), escaped, escaped.replace("/", "\\/"))
            self._spellings |= {raw, *(spelling.encode() for spelling in spellings)}

    def hidden(self, said: bytes, sent: bytes = b"") -> bytes:
        """What the document that was `sent` holds anyway stays, or hiding it would look like a change."""
        for spelling in sorted(self._spellings, key=len, reverse=True):
            if spelling not in sent:
                said = said.replace(spelling, b"[secret]")
        return said

    def message(self, said: str | bytes) -> str:
        return as_message(self.hidden(said.encode(errors="replace") if isinstance(said, str) else said))
