"""External content: `url` and `content_hash`."""

import base64
import hashlib
import itertools
from collections.abc import Callable

from vectors.source.case import Case
from vectors.source.core04.bases import HASH, URL, base64url, content_hash, wav
from vectors.source.core04.content_holders import HOLDERS, IN_ANALYSIS, IN_ATTACHMENT, IN_DIALOG


def digest_where(fits: Callable[[str], bool]) -> str:
    """The first SHA-512 digest of ever longer recordings that has the wanted spelling."""
    digests = (base64url(hashlib.sha512(wav(frames=frames)).digest()) for frames in itertools.count(10, 2))
    return next(filter(fits, digests))


lists: dict[str, Case] = {}
for holder, data in ((IN_DIALOG, wav()), (IN_ATTACHMENT, b"Order 17"), (IN_ANALYSIS, b"A greeting.")):
    name, external = holder.name, holder.external
    sha256, sha384, sha512 = (content_hash(data, f"sha{bits}") for bits in (256, 384, 512))
    digest = sha512.removeprefix("sha512-")

    lists[name] = external.valid(
        f"{name}.content_hash.array.one", "A list of one hash", holder.put("content_hash", [sha512])
    )
    lists[name].valid(
        f"{name}.content_hash.array.unsorted",
        "Three algorithms in no sorted order",
        holder.put("content_hash", [sha384, sha512, sha256]),
    )
    lists[name].invalid(f"{name}.content_hash.array.empty", "hash.empty", "No hash", holder.put("content_hash", []))
    lists[name].invalid(
        f"{name}.content_hash.array.number",
        f"{name}.content_hash.type",
        "A number among the hashes",
        holder.put("content_hash/1", 512),
    )
    for slug, rule, summary, value in (
        ("object", f"{name}.content_hash.type", "A map from algorithm to digest", {"sha512": digest}),
        ("no-digest", "hash.separator", "An algorithm name alone", "sha512"),
        ("upper-case", "hash.algorithm", "An algorithm name in capitals", f"SHA512-{digest}"),
        ("padded", "hash.digest", "A padded digest", f"{sha512}=="),
    ):
        external.invalid(f"{name}.content_hash.{slug}", rule, summary, holder.put("content_hash", value))
    external.ruled(
        f"{name}.content_hash.sha256",
        "hash.sha512",
        "Only a SHA-256 hash",
        holder.put("content_hash", sha256),
    )
    holder.inline.note(
        f"{name}.content_hash.beside-body",
        "content.hash.inline",
        "A hash beside an inline body",
        holder.put("content_hash", content_hash(b"Hello") if holder is IN_DIALOG else sha512),
        expect="either",
    )
    external.ruled(
        f"{name}.content.both",
        "content.both",
        "A body as well as a URL",
        holder.put("body", base64url(data)),
        holder.put("encoding", "base64url"),
        at=holder.at("url"),
    )

for holder in HOLDERS:
    name, external = holder.name, holder.external
    external.ruled(
        f"{name}.content_hash.missing", "content.hash.required", "A URL without a hash", holder.drop("content_hash")
    )
    external.ruled(
        f"{name}.url.missing",
        "content.hash.orphan",
        "A hash whose URL is gone",
        holder.drop("url"),
        at=holder.at("content_hash"),
        also=[(f"{name}.content.recommended", "warning", holder.at("body"))],
    )
    external.invalid(f"{name}.url.array", f"{name}.url.type", "A list of URLs", holder.put("url", [URL]))
    external.ruled(f"{name}.url.http", "url.https", "Plain HTTP", holder.put("url", "http://media.invalid/file"))

recording = IN_DIALOG.external
for slug, summary, url in (
    ("port", "A URL with a port", "https://media.invalid:8443/call.wav"),
    ("query", "A URL with an unsorted query", "https://media.invalid/get?id=17&v=a+b%3D&at=2"),
    ("escapes", "A URL with capitals and percent escapes", "https://media.invalid/Calls%2F17/caf%C3%A9%20call.wav"),
):
    recording.valid(f"dialog.url.{slug}", summary, IN_DIALOG.put("url", url))
recording.valid(
    "dialog.url.scheme-case",
    "A scheme in capitals",
    IN_DIALOG.put("url", "HTTPS://media.invalid/call.wav"),
)
for slug, summary, url in (
    ("object-store", "An object store's own scheme", "s3://media.invalid/call.wav"),
    ("data", "A data URL", "data:audio/x-wav;base64,UklGRg"),
    ("longer-scheme", "A scheme that only starts with https", "httpsx://media.invalid/call.wav"),
    ("relative", "A relative reference", "recordings/call.wav"),
    ("no-host", "A scheme without a host", "https://"),
    ("empty", "An empty URL", ""),
):
    recording.ruled(f"dialog.url.{slug}", "url.https", summary, IN_DIALOG.put("url", url))

PLAIN = digest_where(str.isalnum)
MIXED = digest_where(lambda text: text[0].isalnum() and "-" in text and "_" in text)
for slug, summary, digest in (
    ("letters-and-digits", "A digest without hyphen or underscore", PLAIN),
    ("inner-hyphen", "A digest with a hyphen and an underscore", MIXED),
    ("leading-hyphen", "A digest that starts with a hyphen", digest_where(lambda text: text.startswith("-"))),
):
    recording.valid(f"dialog.content_hash.{slug}", summary, IN_DIALOG.put("content_hash", f"sha512-{digest}"))

STANDARD = base64.b64encode(base64.urlsafe_b64decode(f"{MIXED}==")).decode().rstrip("=")
SHA256 = content_hash(wav(), "sha256")
for slug, rule, summary, token in (
    ("colon", "hash.separator", "A colon after the algorithm name", f"sha512:{PLAIN}"),
    ("no-algorithm", "hash.separator", "A digest alone", PLAIN),
    ("empty", "hash.separator", "An empty string", ""),
    ("hyphenated-algorithm", "hash.algorithm", "The algorithm spelt sha-512", f"sha-512-{PLAIN}"),
    ("empty-algorithm", "hash.algorithm", "Nothing before the hyphen", f"-{PLAIN}"),
    ("empty-digest", "hash.digest", "Nothing after the hyphen", "sha512-"),
    ("hex", "hash.digest", "A digest in hexadecimal", f"sha512-{hashlib.sha512(wav()).hexdigest()}"),
    ("standard-alphabet", "hash.digest", "A digest with the + and / of base64", f"sha512-{STANDARD}"),
    ("mislabelled", "hash.digest", "A SHA-256 digest labelled sha512", SHA256.replace("sha256", "sha512", 1)),
    ("final-newline", "hash.digest", "A newline after the digest", f"{HASH}\n"),
):
    recording.invalid(f"dialog.content_hash.{slug}", rule, summary, IN_DIALOG.put("content_hash", token))
lists["dialog"].invalid(
    "dialog.content_hash.array.second-padded",
    "hash.digest",
    "A good hash followed by a padded one",
    IN_DIALOG.put("content_hash/1", f"{SHA256}="),
)
lists["dialog"].ruled(
    "dialog.content_hash.array.no-sha512",
    "hash.sha512",
    "Two hashes, neither of them SHA-512",
    IN_DIALOG.put("content_hash", [SHA256, content_hash(wav(), "sha384")]),
)
