"""Keeping secrets out of what an implementation says, before it reaches a log."""

import base64
import json
import re
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import quote, quote_plus, unquote

from conformance.util.text import shorten

HIDDEN = "[secret]"

_MESSAGE_LENGTH = 2000
# A value below the first length is not looked for. Below the second, it is hidden only as a word of its own.
_SHORTEST_SECRET, _UNMISTAKABLE = 4, 8
_URL_CREDENTIALS = re.compile(r"(?<=://)([^/\s@]{1,500})@")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)", re.DOTALL)
_SECRET_NAME = re.compile(r"auth|key|token|secret|pass|pwd|cookie|cred|pin$", re.IGNORECASE)
# A word such as strict or PostgreSQL, a short number, or a name such as RS256.
_PLAIN_WORD = re.compile(r"[A-Z]{0,4}[a-z]{0,14}[A-Z]{0,4}|\d{1,4}|[A-Za-z]{1,3}\d{1,3}")


def is_label(name: str, text: str) -> bool:
    """Whether text that a manifest spells out may be shown: only plain words, and under no name like `password`."""
    words = re.split(r"[\s_.,:;/()+'-]", text)
    return not _SECRET_NAME.search(name) and "://" not in text and all(map(_PLAIN_WORD.fullmatch, words))


def credentials_in(text: str) -> Iterator[str]:
    """The password of each URL, alone and as HTTP Basic authentication sends it."""
    for credentials in _URL_CREDENTIALS.findall(text):
        password = credentials.partition(":")[2] or credentials
        basic = base64.b64encode(unquote(credentials).encode(errors="replace")).decode()
        yield from (password, unquote(password), basic)


def as_message(said: str | bytes) -> str:
    """Short text that is safe to store. A long one keeps its start and its end, where a traceback has its cause."""
    text = (said if isinstance(said, str) else said.decode(errors="replace")).strip()
    text = _PRIVATE_KEY.sub("[private key]", _URL_CREDENTIALS.sub("[credentials]@", text))
    if len(text) <= _MESSAGE_LENGTH:
        return text
    return shorten(text, _MESSAGE_LENGTH // 2) + text[-_MESSAGE_LENGTH // 2 :]


class Secrets:
    """Values that an implementation was given, in each spelling in which it may repeat them."""

    def __init__(self, values: Iterable[str]) -> None:
        parts = {part.strip() for value in values for part in (value, *value.splitlines(), *credentials_in(value))}
        spellings = {spelling for part in parts if len(part) >= _SHORTEST_SECRET for spelling in _spellings(part)}
        self._spellings = sorted(spellings, key=len, reverse=True)

    def hidden(self, said: bytes, is_public: Callable[[bytes], bool] = lambda _: False) -> bytes:
        for spelling in self._spellings:
            if spelling in said and not is_public(spelling):
                pattern = rb"%s" if len(spelling) >= _UNMISTAKABLE else rb"(?<![^\W_])%s(?![^\W_])"
                said = re.sub(pattern % re.escape(spelling), HIDDEN.encode(), said)
        return said

    def message(self, said: str | bytes) -> str:
        return as_message(self.hidden(said.encode(errors="replace") if isinstance(said, str) else said))


def _spellings(secret: str) -> list[bytes]:
    raw, escaped = secret.encode(errors="surrogateescape"), json.dumps(secret)[1:-1]
    in_urls = quote(raw), quote(raw, safe=""), quote_plus(raw)
    in_code = escaped, escaped.replace("/", "\\/"), repr(secret)[1:-1], repr(raw)[2:-1]
    return [raw, base64.b64encode(raw).rstrip(b"="), *(spelling.encode() for spelling in in_urls + in_code)]
