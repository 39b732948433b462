"""Keeping secrets out of what an implementation says, before it reaches a log."""

import re

from conformance.text import shorten

_MESSAGE_LENGTH = 2000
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
