"""Checking what a vCon says about its content against the content itself."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from conformance.documents.hashes import Digests, tokens_of
from conformance.documents.inspection import Inspection
from conformance.drafts.model import JsonObject
from conformance.drafts.syntaxes import SYNTAXES
from conformance.util import base64url
from conformance.util.errors import LimitError, SetupError

PIECE_BYTES = 1 << 16
_HOLDERS = {"dialog": "dialog", "attachments": "attachment", "analysis": "analysis"}


class Unavailable(Exception):
    """Content cannot be had. The message says why, and never repeats the URL, which can hold credentials."""


class NotAtHand(Exception):
    """A source does not have the content and need not have it, so the hash is left unchecked."""


class ContentName(NamedTuple):
    """All that a vCon says by which its content can be found."""

    url: str
    filename: str | None
    tokens: Sequence[str]


class Content(NamedTuple):
    pieces: Iterator[bytes]
    # Whether a server sent it without saying what it is.
    lacks_type: bool = False
    # Where a server sent it with a content coding, this reads it again without that.
    decoded: Callable[[], Iterator[bytes]] | None = None


ContentSource = Callable[[ContentName], AbstractContextManager[Content]]


def first_at_hand(first: ContentSource, second: ContentSource | None) -> ContentSource:
    @contextmanager
    def find(name: ContentName) -> Iterator[Content]:
        with ExitStack() as stack:
            try:
                content = stack.enter_context(first(name))
            except NotAtHand:
                if second is None:
                    raise
                content = stack.enter_context(second(name))
            yield content

    return find


def folder_source(folder: Path) -> ContentSource:
    """Files found by the URL's path, by its last segment or by `filename`, and never outside the folder."""
    if not folder.is_dir():
        raise SetupError(f"{folder} is not a folder")
    folder = folder.resolve()

    @contextmanager
    def find(wanted: ContentName) -> Iterator[Content]:
        url, filename, _ = wanted
        try:
            path = unquote(urlsplit(url).path).lstrip("/")
            candidates = ((folder / name).resolve() for name in (path, path.rpartition("/")[2], filename) if name)
            found = next((each for each in candidates if each.is_relative_to(folder) and each.is_file()), None)
            file = found.open("rb") if found else None
        except (OSError, ValueError):
            file = None
        if file is None:
            raise Unavailable("the folder has no readable file of that name")
        with file:
            yield Content(iter(lambda: file.read(PIECE_BYTES), b""))

    return find


def check_content(doc: Inspection, source: ContentSource) -> None:
    for array, owner in _HOLDERS.items():
        elements = doc.root.get(array)
        for index, value in enumerate(elements if isinstance(elements, list) else ()):
            if isinstance(value, dict):
                at = f"/{array}/{index}"
                start = _check_external(doc, at, value, owner, source) or _inline_start(value)
                if owner == "dialog" and value.get("type") == "recording":
                    _check_recording(doc, at, value, start)
    for owner, name in doc.draft.references.items():
        if isinstance(reference := doc.root.get(name), dict):
            _check_external(doc, f"/{name}", reference, owner, source)
    events = doc.root.get("events")
    for index, event in enumerate(events if isinstance(events, list) else ()):
        if isinstance(event, dict) and type(event.get("channel")) is int:
            channels = doc.memo.get(("channels", f"/dialog/{event.get('dialog')}"))
            if channels and event["channel"] >= channels:
                doc.report("media.channel.range", f"/events/{index}/channel", f"the last channel is {channels - 1}")


def _check_external(doc: Inspection, at: str, value: JsonObject, owner: str, source: ContentSource) -> bytes:
    """Check the hashes of what `url` names, and return the start of that content if they are right."""
    url, filename = value.get("url"), value.get("filename")
    tokens = tokens_of(value.get("content_hash"), f"{at}/content_hash")
    mismatch = "content.hash.mismatch"
    if "content.signature.digest" in doc.draft.rules and value.get("alg") == "SHA-512":
        # The oldest syntax has the digest in `signature`.
        tokens, mismatch = tokens_of(f"sha512-{value.get('signature')}", f"{at}/signature"), "content.signature.digest"
    if not tokens or not isinstance(url, str) or not SYNTAXES["url"].accepts(url):
        return b""
    try:
        with source(ContentName(url, filename if isinstance(filename, str) else None, [*tokens.values()])) as content:
            start, wrong = _contradicted(tokens, content.pieces)
            # The draft does not say whether the hash is taken before or after a content coding, so either will do.
            if wrong and content.decoded:
                start, wrong = min(_contradicted(tokens, content.decoded()), (start, wrong), key=lambda r: len(r[1]))
    except NotAtHand:
        return b""
    except Unavailable as reason:
        # An unredacted version need not be had, since the draft wants access to it restricted.
        if owner == "redacted":
            return b""
        if mismatch == "content.signature.digest":
            # That syntax has no rule that withholds the verdict, so the document counts as unread.
            raise LimitError(f"{at}/url: the hash was not checked: {reason}") from None
        doc.report("content.unavailable", f"{at}/url", f"the hash was not checked: {reason}")
        return b""
    if content.lacks_type and owner in _HOLDERS.values() and value.get("mediatype") is None:
        rule = "analysis.mediatype.recommended" if owner == "analysis" else f"{owner}.mediatype.required"
        doc.report(rule, f"{at}/mediatype", "the server sends no Content-Type; add a mediatype")
    for pointer in wrong:
        doc.report(mismatch, pointer, "this is not the hash of the content; one of the two was altered")
    return b"" if wrong else start


def _contradicted(tokens: dict[str, str], pieces: Iterator[bytes]) -> tuple[bytes, list[str]]:
    """The start of some content, and the pointers of the hashes that are not its own."""
    start = next(pieces, b"")
    digests = Digests(tokens.values(), chain((start,), pieces))
    return start, [pointer for pointer, token in tokens.items() if digests.contradicts(token)]


def _inline_start(value: JsonObject) -> bytes:
    body = value.get("body")
    is_binary = isinstance(body, str) and value.get("encoding") == "base64url"
    return (base64url.decode_strictly(value["body"][:PIECE_BYTES]) or b"") if is_binary else b""


def _check_recording(doc: Inspection, at: str, value: JsonObject, start: bytes) -> None:
    import wave

    with suppress(wave.Error, EOFError, ZeroDivisionError, RuntimeError), wave.open(io.BytesIO(start)) as recording:
        channels, parties = recording.getnchannels(), value.get("parties")
        if channels > 1 and not (isinstance(parties, list) and len(parties) == channels):
            message = f"the recording has {channels} channels; write an entry for each, null if it is unused"
            doc.report("media.channels", f"{at}/parties", message)
        doc.memo["channels", at] = channels
        seconds, duration = recording.getnframes() / recording.getframerate(), value.get("duration")
        if type(duration) in (int, float) and not seconds - 1 <= value["duration"] <= seconds + 1:
            doc.report("media.duration", f"{at}/duration", f"the recording lasts {seconds:g} seconds")
