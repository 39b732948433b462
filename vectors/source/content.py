"""The external files that vectors refer to, by the last segment of their URL."""

import struct

from vectors.source.core04.bases import content_hash, wav

SECONDS = 3
# Far below any real rate, to keep the files small.
_RATE = 1000
_PCM, _MU_LAW = 1, 7


def _chunk(name: bytes, data: bytes) -> bytes:
    return name + struct.pack("<I", len(data)) + data + bytes(len(data) % 2)


def recording(channels: int = 1, width: int = 1, codec: int = _PCM, comment: bytes = b"") -> bytes:
    """A WAV file that lasts `SECONDS`, with samples of `width` bytes."""
    frame = channels * width
    layout = struct.pack("<HHIIHH", codec, channels, _RATE, _RATE * frame, frame, 8 * width)
    if codec == _PCM:
        chunks = _chunk(b"fmt ", layout)
    else:
        chunks = _chunk(b"fmt ", layout + bytes(2)) + _chunk(b"fact", struct.pack("<I", _RATE * SECONDS))
    if comment:
        chunks += _chunk(b"LIST", b"INFO" + _chunk(b"ICMT", comment + b"\0"))
    samples = bytes(n % 256 for n in range(_RATE * SECONDS * frame))
    return _chunk(b"RIFF", b"WAVE" + chunks + _chunk(b"data", samples))


_CHAT = "Grüße\r\n你好\r\n".encode()

FILES: dict[str, bytes] = {
    "call.wav": wav(),
    "call-altered.wav": wav()[:-1] + b"\0",
    "stereo.wav": recording(channels=2, width=2),
    "commented.wav": recording(comment=b"A sample call. " * 400),
    "mu-law.wav": recording(channels=2, codec=_MU_LAW),
    "chat.txt": _CHAT,
    "chat-altered.txt": _CHAT.replace(b"\r\n", b"\n"),
    "empty.txt": b"",
}


def url(name: str) -> str:
    return f"https://media.invalid/{name}"


def reference(name: str) -> dict[str, str]:
    """The two parameters that refer to one of `FILES`."""
    return {"url": url(name), "content_hash": content_hash(FILES[name])}
