"""As much of a SIP message (RFC 3261, section 7) as the rules need."""

import re
from typing import NamedTuple

METHODS = ("invite", "ack", "bye", "cancel", "update", "refer")
PURPOSES = (*(f"sip-{method}" for method in METHODS), "sip-response")
CREDENTIALS = ("authorization", "proxy-authorization")
CHALLENGE = "www-authenticate"
_COMPACT = {"i": "call-id", "f": "from", "t": "to", "v": "via"}
_START = re.compile(r"(?i)SIP/2\.0 \d{3}(?: .*)?|([\w.!%*+`'~-]++) \S++ SIP/2\.0", re.ASCII)
_MASK = re.compile(r"(?i)redacted|removed|masked|\*\*\*|xxxx|^\s*+\w*+\s*+$")


class Message(NamedTuple):
    # The method in lower case, "response", or None without a start line.
    kind: str | None
    # By full name in lower case.
    headers: dict[str, list[str]]


def read_message(text: str) -> Message:
    head = re.split(r"\r?\n\r?\n", text.lstrip("\r\n"), maxsplit=1)[0]
    lines = re.split(r"\r?\n", re.sub(r"\r?\n[ \t]+", " ", head))
    start = _START.fullmatch(lines[0])
    headers: dict[str, list[str]] = {}
    for line in lines[bool(start) :]:
        name, colon, value = line.partition(":")
        if colon:
            name = name.strip().lower()
            headers.setdefault(_COMPACT.get(name, name), []).append(value.strip())
    return Message((start[1] or "response").lower() if start else None, headers)


def is_masked(value: str) -> bool:
    """Whether a header shows a sign of masking, or has no more than the name of its scheme."""
    return bool(_MASK.search(value))
