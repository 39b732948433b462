"""Finding the documents in files, folders and streams."""

import codecs
import gzip
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from io import BufferedReader
from itertools import chain, islice
from operator import attrgetter
from typing import IO, NamedTuple, cast

import msgspec

from conformance.util import limits
from conformance.util.errors import LimitError
from conformance.util.parsing import NotJson, is_wide, parse
from conformance.util.stored import format_of
from conformance.util.streams import GZIP_ERRORS, GZIP_MAGIC, not_json_lines, read_limited, read_line

STDIN = "-"
_LINE_SUFFIXES = (".jsonl", ".ndjson")
_SUFFIXES = (".vcon", ".json", *_LINE_SUFFIXES)
# Naming a size spares `open` a system call for each file.
_BUFFER_BYTES = 1 << 16

# Told the path of something that is not read as a document, and the reason in a few words.
PassedOver = Callable[[str, str], None]


class Document(NamedTuple):
    source: str
    data: bytes


class Unreadable(NamedTuple):
    source: str
    reason: str
    # Set when the fault lies in the bytes, and so is a finding.
    rule: str | None = None


def find_files(
    paths: Iterable[str | os.PathLike[str]], passed_over: PassedOver | None = None
) -> Iterator[str | Unreadable]:
    """Each named file, and the vCon and JSON files below each named folder. `passed_over` hears of all the rest."""
    for path in (os.fspath(path) for path in paths):
        if path == STDIN or not os.path.isdir(path):
            yield path
            continue
        found = _walk(path, passed_over or _ignore)
        if first := next(found, None):
            yield from chain((first,), found)
        else:
            yield Unreadable(path, f"the folder holds no file ending in {', '.join(_SUFFIXES)}, gzipped or not")


def _ignore(path: str, reason: str) -> None:
    pass


def _walk(top: str, passed_over: PassedOver) -> Iterator[str | Unreadable]:
    """Visit each folder once. Linked folders come last, so that a folder is found under its real name if it has one."""
    pending, seen = deque([top]), set()
    while pending:
        folder = pending.popleft()
        if (real := os.path.realpath(folder)) in seen:
            passed_over(folder, "a folder that was already read")
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(folder), key=attrgetter("name"))
        except OSError as error:
            yield Unreadable(folder, _reason(error))
            continue
        subfolders = []
        for entry in entries:
            is_link = entry.is_symlink()
            if entry.name.startswith("."):
                passed_over(entry.path, "hidden")
            elif is_link and os.path.isdir(entry):
                pending.append(entry.path)
            elif entry.is_dir(follow_symlinks=False):
                subfolders.append(entry.path)
            elif not entry.name.lower().removesuffix(".gz").endswith(_SUFFIXES):
                passed_over(
                    entry.path, "a dangling link" if is_link and not os.path.exists(entry) else "another ending"
                )
            elif (is_link and not os.path.exists(entry)) or entry.is_file():
                # A dangling link with a vCon's name is a missing document, which reading it reports.
                yield entry.path
            else:
                passed_over(entry.path, "a pipe or a device")
        pending.extendleft(reversed(subfolders))


def read_documents(path: str, passed_over: PassedOver | None = None) -> Iterator[Document | Unreadable]:
    """The documents of one file: a single one, JSON Lines or an array, each of which may be gzipped."""
    # A name that is not UTF-8 could not be written to a report.
    source = path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")
    if reason := not_json_lines(path):
        yield Unreadable(source, reason)
        return
    try:
        with open(sys.stdin.fileno() if path == STDIN else path, "rb", _BUFFER_BYTES, closefd=path != STDIN) as stream:
            yield from _split(source, _inflated(stream), passed_over or _ignore)
    except GZIP_ERRORS as error:
        yield Unreadable(source, f"the gzip data is corrupt: {error}", "gzip.corrupt")
    except OSError as error:
        yield Unreadable(source, _reason(error))
    except LimitError as error:
        yield Unreadable(source, str(error))


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def _inflated(stream: IO[bytes]) -> IO[bytes]:
    is_gzipped = cast(BufferedReader, stream).peek(2).startswith(GZIP_MAGIC)
    return cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if is_gzipped else stream


def _split(source: str, stream: IO[bytes], passed_over: PassedOver) -> Iterator[Document]:
    first = read_line(stream)
    second = read_line(stream) if first.endswith(b"\n") else b""
    is_lines = bool(second) and _starts_json_lines(source, first)
    data = read_limited(stream, first, second) if second and not is_lines else first
    if format_of(data):
        passed_over(source, "a record of this suite")
    elif is_lines:
        lines = _numbered(chain((first, second), iter(lambda: read_line(stream), b"")))
        head = list(islice(lines, 2))
        if len(head) < 2:
            yield Document(source, head[0][1] if head else b"")
            return
        yield from (Document(f"{source}:{number}", line) for number, line in chain(head, lines))
    elif elements := _array_elements(data):
        yield from (Document(f"{source}#/{index}", element) for index, element in enumerate(elements))
    else:
        yield Document(source, data)


def _numbered(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank."""
    last = 0
    for number, line in enumerate(lines, 1):
        if not line.isspace():
            last = number
            yield number, line
        elif number - last > limits.BLANK_LINES:
            raise LimitError(f"more blank lines in a row than the limit of {limits.BLANK_LINES:,}")


def _starts_json_lines(source: str, line: bytes) -> bool:
    if is_wide(line):
        return False
    if source.lower().removesuffix(".gz").endswith(_LINE_SUFFIXES):
        return True
    try:
        return line.rstrip().endswith(b"}") and bool(parse(line))
    except NotJson:
        return False


def _array_elements(data: bytes) -> list[bytes]:
    """The elements of a top-level array, each as it was written. Empty for anything else."""
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    if not data[len(mark) : 1024].lstrip().startswith(b"["):
        return []
    try:
        elements = [bytes(raw) for raw in msgspec.json.decode(memoryview(data)[len(mark) :], type=list[msgspec.Raw])]
    except (msgspec.DecodeError, RecursionError):
        return []
    return [mark + element for element in elements[:1]] + elements[1:]
