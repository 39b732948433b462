"""Finding the documents in files, folders and streams."""

import codecs
import os
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from io import BufferedReader, BytesIO
from itertools import chain, islice
from operator import attrgetter
from typing import IO, Literal, NamedTuple, cast

import msgspec

from conformance.util import limits
from conformance.util.errors import LimitError
from conformance.util.parsing import NotJson, is_wide, parse
from conformance.util.stored import format_of
from conformance.util.streams import GZIP_ERRORS, inflating, read_limited, read_line
from conformance.util.text import counted, printable

STDIN = "-"
_LINE_SUFFIXES = (".jsonl", ".ndjson")
_SUFFIXES = (".vcon", ".json", *_LINE_SUFFIXES)
# The size of the buffer. Naming it spares `open` a system call for each file.
_BUFFER_BYTES = 1 << 16
_MOST_NAMED = 3

# Told the path of something that is not read as a document, and the reason in a few words.
PassedOver = Callable[[str, str], None]


class Document(NamedTuple):
    source: str
    data: bytes
    # What holds the document in its file. It is empty for a file that is one document.
    container: Literal["", "lines", "array", "archive"] = ""
    gzipped: bool = False


class Unreadable(NamedTuple):
    source: str
    reason: str
    # The rule that is broken, if the bytes are to blame and so make a finding.
    rule: str | None = None


class PassedOverCount:
    """A `PassedOver` that counts by reason and keeps the first few names."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._names: dict[str, list[str]] = {}

    def __call__(self, path: str, reason: str) -> None:
        self._counts[reason] += 1
        if self._counts[reason] <= _MOST_NAMED:
            self._names.setdefault(reason, []).append(path)

    def lines(self) -> Iterator[str]:
        """A printable line for each reason."""
        for reason, count in sorted(self._counts.items()):
            more = f" and {count - _MOST_NAMED:,} more" if count > _MOST_NAMED else ""
            yield printable(f"Passed over {counted(count, 'path')} ({reason}): {', '.join(self._names[reason])}{more}")


def find_files(
    paths: Iterable[str | os.PathLike[str]], passed_over: PassedOver | None = None
) -> Iterator[str | Unreadable]:
    """Each named file, and the vCon and JSON files below each named folder. `passed_over` hears of all the rest."""
    for path in (os.fspath(path) for path in paths):
        if path == STDIN or not os.path.isdir(path):
            yield path
            continue
        found = _walk(path, passed_over or PassedOverCount())
        if first := next(found, None):
            yield from chain((first,), found)
        else:
            yield Unreadable(path, f"the folder holds no file ending in {', '.join(_SUFFIXES)}, gzipped or not")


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
        subfolders: list[str] = []
        for entry in entries:
            is_dangling = entry.is_symlink() and not os.path.exists(entry)
            if entry.name.startswith("."):
                passed_over(entry.path, "hidden")
            elif not is_dangling and entry.is_dir():
                (pending if entry.is_symlink() else subfolders).append(entry.path)
            elif not entry.name.lower().removesuffix(".gz").endswith(_SUFFIXES):
                passed_over(entry.path, "a dangling link" if is_dangling else "another ending")
            elif is_dangling or entry.is_file():
                # A dangling link with a vCon's name is a missing document, which reading it reports.
                yield entry.path
            else:
                passed_over(entry.path, "a pipe or a device")
        pending.extendleft(reversed(subfolders))


def read_documents(file: str | Unreadable, passed_over: PassedOver | None = None) -> Iterator[Document | Unreadable]:
    """The documents of one file from `find_files`: one, JSON Lines or an array, each of which may be gzipped."""
    if isinstance(file, Unreadable) or (file == STDIN and sys.stdin is None):
        yield Unreadable(STDIN, "standard input is closed") if isinstance(file, str) else file
        return
    # Bytes of the name that are not UTF-8 become escapes, so that it can be written to a report.
    source = file if file.isascii() else os.fsencode(file).decode(errors="backslashreplace")
    try:
        with open(sys.stdin.fileno() if file == STDIN else file, "rb", _BUFFER_BYTES, closefd=file != STDIN) as stream:
            text = inflating(cast(BufferedReader, stream))
            for item in _split(source, text, passed_over):
                yield item if text is stream or isinstance(item, Unreadable) else item._replace(gzipped=True)
    except GZIP_ERRORS as error:
        yield Unreadable(source, f"the gzip data is corrupt: {error}", "gzip.corrupt")
    except OSError as error:
        yield Unreadable(source, _reason(error))
    except LimitError as error:
        yield Unreadable(source, str(error))


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def _split(source: str, stream: IO[bytes], passed_over: PassedOver | None) -> Iterator[Document | Unreadable]:
    first = read_line(stream)
    second = read_line(stream) if first.endswith(b"\n") else b""
    is_lines = bool(second) and _starts_json_lines(source, first)
    data = read_limited(stream, first, second) if second and not is_lines else first
    if format_of(data):
        if passed_over:
            passed_over(source, "a record of this suite")
    elif is_lines:
        yield from _json_lines(source, first + second, stream)
    elif elements := _array_elements(data):
        yield from (Document(f"{source}#/{index}", element, "array") for index, element in enumerate(elements))
    else:
        yield Document(source, data)


def _json_lines(source: str, start: bytes, stream: IO[bytes]) -> Iterator[Document | Unreadable]:
    """The documents in JSON Lines. One value over several lines gets one message, and not one for each line."""
    opening = start.removeprefix(codecs.BOM_UTF8).lstrip().partition(b"\n")[0]
    if opening.startswith((b"[", b"{")) and not _is_json(opening):
        start += stream.read(limits.DOCUMENT_BYTES) + read_line(stream)
        if _is_json(start.removeprefix(codecs.BOM_UTF8)):
            kind, packed = "array" if opening.startswith(b"[") else "object", ".gz" * source.lower().endswith(".gz")
            yield Unreadable(
                source, f"this is one JSON {kind}, not JSON Lines; rename the file to end in .json{packed}"
            )
            return
    lines = _numbered(chain(BytesIO(start), iter(lambda: read_line(stream), b"")))
    head = list(islice(lines, 2))
    if len(head) < 2:
        yield Document(source, head[0][1] if head else b"")
    else:
        yield from (Document(f"{source}:{number}", line, "lines") for number, line in chain(head, lines))


def _is_json(data: bytes) -> bool:
    try:
        msgspec.json.decode(data, type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError):
        return False
    return True


def _numbered(lines: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, each with its number."""
    last = 0
    for number, line in enumerate(lines, 1):
        if not line.isspace():
            last = number
            yield number, line
        elif number - last > limits.BLANK_LINES:
            raise LimitError(f"more blank lines in a row than the limit of {limits.BLANK_LINES:,}")


def _starts_json_lines(source: str, line: bytes) -> bool:
    if source.lower().removesuffix(".gz").endswith(_LINE_SUFFIXES):
        return not is_wide(line)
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
