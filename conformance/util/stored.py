"""Reading the versioned JSON formats that users keep."""

import codecs
import json
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from conformance.util import limits
from conformance.util.errors import LimitError, SetupError
from conformance.util.streams import read_limited

T = TypeVar("T")
# A log is decoded line by line, and working out a union of types takes longer than a line does.
_decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(msgspec.json.Decoder)

_PREFIX = "vcon-conformance-"
_FORMAT = re.compile(rf'"format"\s*:\s*"({_PREFIX}[\w-]+)"')


class Stamp(msgspec.Struct):
    format: str = ""
    version: int = 0


def read_bytes(path: Path | str) -> bytes:
    """The content of a file that a user names. Raises SetupError if it cannot be read or is past the limit."""
    try:
        with open(path, "rb", buffering=0) as file:
            return read_limited(file)
    except LimitError as error:
        raise LimitError(f"{path}: {error}") from None
    except OSError as error:
        raise SetupError(f"{path}: {(error.strerror or 'cannot be read').lower()}") from None


def encode(value: object) -> bytes:
    """Indented JSON, as people read it."""
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def decode(data: bytes, shape: type[T], where: object) -> T:
    try:
        decoded: T = _decoder(shape).decode(data.removeprefix(codecs.BOM_UTF8).decode())
        return decoded
    except UnicodeDecodeError:
        raise SetupError(f"{where}: this is not UTF-8; save it as UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise SetupError(f"{where}: {_with_line(str(error), data)}") from None


def _with_line(message: str, data: bytes) -> str:
    """Replace the byte offset in a decoder's message by a line number, which a person can go to."""
    offset = re.search(r"\(byte (\d+)\)$", message)
    if offset is None or b"\n" not in data.rstrip():
        return message
    line = data.removeprefix(codecs.BOM_UTF8).count(b"\n", 0, int(offset[1])) + 1
    return f"{message[: offset.start()]}(line {line})"


def check_stamp(data: bytes, format: str, version: int, where: object) -> None:
    """Refuse another kind of file, or one from a later release, before its content is looked at."""
    stamp = decode(data, Stamp, where)
    if stamp.format != format:
        raise SetupError(f"{where}: this is not a {format} file")
    if stamp.version > version:
        raise SetupError(f"{where}: format version {stamp.version} needs a later release of vcon-conformance")


def load(path: Path, shape: type[T], format: str, version: int) -> T:
    data = read_bytes(path)
    check_stamp(data, format, version, path)
    return decode(data, shape, path)


def format_of(data: bytes) -> str | None:
    """The format that a JSON object names at its top level, if it is one of the suite's."""
    if _PREFIX.encode() not in data:
        return None
    try:
        format = decode(data, Stamp, "").format
    except SetupError:
        return None
    return format if format.startswith(_PREFIX) else None


def is_ours(path: Path, format: str = "") -> bool:
    """Whether a file is in this format, or in any of the suite's, even if it was saved again or damaged."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        data = file.read(limits.DOCUMENT_BYTES)
    text = data.decode(json.detect_encoding(data), errors="replace")
    try:
        found = msgspec.json.decode(text, type=Stamp).format
    except (ValueError, RecursionError):
        # A log has many objects, and an edited file may not be JSON any more. The first format that it names counts.
        match = _FORMAT.search(text) if text.lstrip().startswith(("{", "<<<<<<<")) else None
        found = match[1] if match else ""
    return found == format if format else found.startswith(_PREFIX)
