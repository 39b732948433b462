"""Unpadded base64url, as RFC 7515 defines it."""

import base64

_ALPHABET = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
# Text is checked in pieces of this size, so that a large body is never copied whole.
_PIECE = 1 << 18


def fault(text: str) -> str | None:
    """What keeps `text` from being unpadded base64url."""
    if not text.isascii():
        return "it has characters outside the alphabet"
    stray = b""
    for start in range(0, len(text), _PIECE):
        if stray := text[start : start + _PIECE].encode().translate(None, _ALPHABET):
            break
    if not stray:
        return "its length is impossible" if len(text) % 4 == 1 else None
    if stray.translate(None, b"+/= \t\r\n"):
        return "it has characters outside the alphabet"
    fixes = {b"+/": "write - for + and _ for /", b"=": "drop the = padding", b" \t\r\n": "remove the white space"}
    return " and ".join(fix for characters, fix in fixes.items() if any(byte in stray for byte in characters))


def is_spaced(text: str) -> bool:
    """Whether `text` has spaces between characters of base64, and so can be words as well."""
    return " " in text.strip() and not text.encode(errors="replace").translate(None, _ALPHABET + b"+/= \t\r\n")


def decode(text: str) -> bytes:
    return base64.urlsafe_b64decode(text + "==")


def encode(data: bytes) -> str:
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


def decode_strictly(value: object) -> bytes | None:
    """None for anything that is not a string of unpadded base64url."""
    return decode(value) if isinstance(value, str) and not fault(value) else None
