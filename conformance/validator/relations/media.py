"""Whether the first bytes of an inline body agree with its encoding and its media type."""

import re
from typing import NamedTuple

from conformance.documents.inspection import Inspection
from conformance.drafts.model import JsonObject, ObjectType
from conformance.util import base64url
from conformance.util.mediatypes import essence
from conformance.util.text import quote


class MediaFormat(NamedTuple):
    name: str
    # What its files start with, as a regular expression.
    start: bytes
    # The subtypes that name it, without any "x-".
    subtypes: tuple[str, ...]
    # What to write for it. A container that can hold sound or video has two.
    mediatypes: tuple[str, ...]


_FORMATS = (
    MediaFormat("WAV", rb"RIFF....WAVE", ("wav", "wave", "vnd.wave"), ("audio/x-wav",)),
    MediaFormat("MP3", rb"ID3[\2-\4]\0", ("mp3", "mpeg"), ("audio/x-mp3",)),
    MediaFormat("MP4", rb"\0\0\0.ftyp", ("mp4", "m4a"), ("audio/x-mp4", "video/x-mp4")),
    MediaFormat("Ogg", rb"OggS\0", ("ogg",), ("audio/ogg", "video/ogg")),
    MediaFormat("WebM", rb"\x1a\x45\xdf\xa3", ("webm", "matroska"), ("audio/webm", "video/webm")),
    MediaFormat("PDF", rb"%PDF-", ("pdf",), ("application/pdf",)),
    MediaFormat("PNG", rb"\x89PNG\r\n", ("png",), ("image/png",)),
)
# How those starts look in base64, so that one comparison passes over any other body.
ENCODED_STARTS = ("UklGR", "SUQz", "AAAA", "T2dnUw", "GkXfo", "JVBERi", "iVBORw")


def media_format(body: str) -> MediaFormat | None:
    """The format that the first bytes of a body show, in either base64."""
    start = base64url.decode_strictly(body[:16].rstrip("=").replace("+", "-").replace("/", "_")) or b""
    return next((each for each in _FORMATS if re.match(each.start, start, re.DOTALL)), None)


def check_media(doc: Inspection, at: str, value: JsonObject, owner: ObjectType) -> None:
    """For a body under `none` or `base64url` that has one of the ENCODED_STARTS."""
    found = media_format(value["body"])
    if found is None:
        return
    if value["encoding"] == "none":
        # A text can quote any file, so only other media types count.
        if not str(value.get("mediatype") or value.get("mimetype")).lower().startswith("text/"):
            message = f'the body is {found.name} in base64, but "none" says that it is plain text; write "base64url"'
            doc.report("content.encoding.mismatch", f"{at}/encoding", message)
        return
    name = "mediatype" if "mediatype" in owner.parameters else "mimetype"
    subtype = essence(str(value.get(name))).partition("/")[2].removeprefix("x-")
    if any(subtype in each.subtypes for each in _FORMATS if each is not found):
        message = (
            f"the body is {found.name}, going by its first bytes; write {' or '.join(map(quote, found.mediatypes))}"
        )
        doc.report(f"{owner.name}.{name}.mismatch", f"{at}/{name}", message)
