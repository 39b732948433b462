"""Tasks on external content: computing its hash, and retrieving it."""

import itertools

from conformance.vectors.manifest import Fact
from vectors.source.case import origin
from vectors.source.content import FILES, reference, url
from vectors.source.core04.bases import EXTERNAL, EXTERNAL_DIALOG, HASH, ORIGINS, content_hash
from vectors.source.edits import become, drop, put, rewrite

SECTION = "2.4.2"
URL, HASHES = "/dialog/0/url", "/dialog/0/content_hash"


def _sample(characters: set[str]) -> bytes:
    """A short text whose digest has just these of the two characters that set base64url apart from base64."""
    texts = (b"Sample %d" % number for number in itertools.count())
    return next(text for text in texts if set(content_hash(text).partition("-")[2]) & {"-", "_"} == characters)


def _token(data: bytes) -> tuple[Fact, ...]:
    return (Fact("", (content_hash(data),)),)


def _hash_task(name: str, summary: str, data: bytes) -> None:
    task = plain.valid(f"hash.{name}", summary, become(None), rewrite(lambda _: data), section=SECTION)
    task.using(facts=_token(data))


plain = origin(ORIGINS, "hash.text", "ASCII text whose digest is the same in base64", _sample(set()), SECTION)
plain.using(operations=("hash",), facts=_token(plain.data))
_hash_task("url-alphabet", "Text whose digest has - and _", _sample({"-", "_"}))
_hash_task("empty", "No bytes at all", b"")
_hash_task("non-ascii", "UTF-8 that normalisation would change", "Grüße, cafe\u0301, 你好, \U0001f4de".encode())
_hash_task("crlf", "Lines that end in CR LF", b"Hello\r\nGoodbye\r\n")
_hash_task("json", "JSON that serialising again would change", b'{ "b": 1.0,\n  "a": "\\u00e9" }')
_hash_task("binary", "Every byte value, starting with zero", bytes(range(256)))

binary = origin(ORIGINS, "fetch.binary", "A recording that matches its hash", EXTERNAL.document, "2.4.1")
binary.using(operations=("fetch",), with_content=True)
text = binary.valid(
    "fetch.text",
    "Non-ASCII text with CR LF that matches its hash",
    put("/dialog/0", EXTERNAL_DIALOG | {"type": "text", "mediatype": "text/plain"} | reference("chat.txt")),
    at=URL,
)
binary.valid(
    "fetch.hash-array",
    "SHA-512 as the second of two hashes",
    put(HASHES, [content_hash(FILES["call.wav"], "sha256"), HASH]),
)
listed = binary.valid("fetch.hash-array-of-one", "SHA-512 alone in an array", put(HASHES, [HASH]))
binary.valid("fetch.no-mediatype", "A media type that only the server gives", drop("/dialog/0/mediatype"))

# Checking the hash is only advised, so handing back altered bytes weighs as a warning.
for twin, name, summary, file, token in (
    (binary, "binary", "A recording whose last byte was changed", "call-altered.wav", HASHES),
    (text, "text", "Text whose line ends were changed", "chat-altered.txt", HASHES),
    (listed, "hash-array", "A changed recording whose hash is in an array", "call-altered.wav", f"{HASHES}/0"),
):
    altered = twin.invalid(f"fetch.altered.{name}", "content.hash.mismatch", summary, put(URL, url(file)), at=token)
    altered.using(severity="warning")
