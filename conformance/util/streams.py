"""Reading and inflating one document, up to the limit on its size."""

import gzip
import io
import zlib
from typing import IO, cast

from conformance.util import limits
from conformance.util.errors import LimitError

GZIP_MAGIC = b"\x1f\x8b"
GZIP_ERRORS = (gzip.BadGzipFile, zlib.error, EOFError)


def read_line(stream: IO[bytes]) -> bytes:
    line = stream.readline(limits.DOCUMENT_BYTES + 1)
    check_size(len(line))
    return line


def read_limited(stream: IO[bytes], *start: bytes) -> bytes:
    """All of a stream, of which the pieces in `start` were read already."""
    buffer = io.BytesIO()
    buffer.writelines(start)
    while piece := stream.read(1 << 16):
        check_size(buffer.tell() + buffer.write(piece))
    return buffer.getvalue()


def inflating(stream: io.BufferedReader) -> IO[bytes]:
    """The stream itself unless it is gzipped. Reading raises one of GZIP_ERRORS if that is corrupt."""
    return cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if stream.peek(2).startswith(GZIP_MAGIC) else stream


def inflated(data: bytes) -> bytes:
    """The data itself unless it is gzipped. Raises one of GZIP_ERRORS if that is corrupt."""
    return read_limited(inflating(io.BufferedReader(io.BytesIO(data)))) if data.startswith(GZIP_MAGIC) else data


def check_size(size: int) -> None:
    if size > limits.DOCUMENT_BYTES:
        raise LimitError(f"larger than the limit of {limits.DOCUMENT_BYTES // limits.MIB} MiB for one document")
