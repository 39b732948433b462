"""Reading and inflating one document, up to the limit on its size."""

import codecs
import gzip
import io
import os
import zlib
from typing import IO

import msgspec

from conformance.util import limits
from conformance.util.errors import LimitError

GZIP_MAGIC = b"\x1f\x8b"
GZIP_ERRORS = (gzip.BadGzipFile, zlib.error, EOFError)


def read_line(stream: IO[bytes]) -> bytes:
    line = stream.readline(limits.DOCUMENT_BYTES + 1)
    check_size(len(line))
    return line


def read_limited(stream: IO[bytes] | gzip.GzipFile, *start: bytes) -> bytes:
    """The rest of a stream, after what was read of it already."""
    buffer = io.BytesIO()
    buffer.writelines(start)
    while piece := stream.read(1 << 16):
        check_size(buffer.tell() + buffer.write(piece))
    return buffer.getvalue()


def inflated(data: bytes) -> bytes:
    """The data itself unless it is gzipped. Raises one of GZIP_ERRORS if that is corrupt."""
    return read_limited(gzip.GzipFile(fileobj=io.BytesIO(data))) if data.startswith(GZIP_MAGIC) else data


def not_json_lines(path: str) -> str | None:
    """What to say of a file that is named as JSON Lines, but is one array or object over several lines."""
    name = path.lower()
    # A pipe can be read only once.
    if not name.removesuffix(".gz").endswith((".jsonl", ".ndjson")) or not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            stream = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(GZIP_MAGIC) else file
            start = stream.read(1 << 12).removeprefix(codecs.BOM_UTF8).lstrip()
            first, newline, _ = start.partition(b"\n")
            if not first.startswith((b"[", b"{")) or (_is_json(first) if newline else first.startswith(b"{")):
                return None
            data = read_limited(stream, start).rstrip()
    except (OSError, LimitError, *GZIP_ERRORS):
        # Whoever reads the documents reports these.
        return None
    if b"\n" not in data or not _is_json(data):
        return None
    kind, ending = "array" if data.startswith(b"[") else "object", ".json.gz" if name.endswith(".gz") else ".json"
    return f"this is one JSON {kind}, not JSON Lines; rename the file to end in {ending}"


def _is_json(data: bytes) -> bool:
    try:
        msgspec.json.decode(data, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def check_size(size: int) -> None:
    if size > limits.DOCUMENT_BYTES:
        raise LimitError(f"larger than the limit of {limits.DOCUMENT_BYTES // limits.MIB} MiB for one document")
