"""Finding the documents in files, folders and streams."""

import codecs
import os
import stat
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BufferedReader, BytesIO
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path
from typing import IO, Literal, NamedTuple, cast

import msgspec
from msgspec.structs import replace

from conformance.drafts.model import JsonObject
from conformance.util import limits
from conformance.util.errors import LimitError, SetupError
from conformance.util.parsing import ZIP_STARTS, NotJson, is_wide, packed_format, parse, parse_plain
from conformance.util.stored import format_of, is_ours
from conformance.util.streams import GZIP_ERRORS, check_size, inflating, read_limited, read_line
from conformance.util.text import counted, printable
from conformance.validator.external import ContentSource
from conformance.validator.wrappers import array_elements, has_content, starts_as_vcon, wrapped_vcons

STDIN = "-"
_LINE_SUFFIXES = (".jsonl", ".ndjson")
_SUFFIXES = (".vcon", ".json", *_LINE_SUFFIXES)
_ENDINGS = f"{', '.join(_SUFFIXES)}, gzipped or not"
# The size of the buffer. Naming it spares `open` a system call for each file.
_BUFFER_BYTES = 1 << 16
# A file up to this size is first tried as one plain vCon.
_PLAIN_BYTES = 8 * limits.MIB
_MOST_NAMED = 3
_BUNDLE_SUFFIX = ".vconz"
_OUR_RECORD = "a record of this suite"
_READING_ERRORS = (*GZIP_ERRORS, OSError, SetupError)
# Between the path of an archive and the name of a member, as in a jar: URL.
MEMBER_MARK = "!/"

# Told the path of something that is not read as a document, and the reason in a few words.
PassedOver = Callable[[str, str], None]


class Document(msgspec.Struct, frozen=True):
    source: str
    data: bytes
    # What holds the document in its file. It is empty for a file that is one document.
    container: Literal["", "lines", "array", "wrapper", "archive"] = ""
    gzipped: bool = False
    # The files of the bundle that the document is in.
    content: ContentSource | None = None
    # The value of `data`, if that is plain JSON and was parsed already.
    parsed: JsonObject | None = None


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
    paths: Iterable[str | os.PathLike[str]],
    passed_over: PassedOver | None = None,
    on_a_zip: str = "name it to have it read",
) -> Iterator[str | Unreadable]:
    """Each named file, and the vCon and JSON files below each named folder. `passed_over` hears of all the rest.

    `on_a_zip` tells the user what to do with a zip archive in a folder.
    """
    for path in (os.fspath(path) for path in paths):
        if path == STDIN or not os.path.isdir(path):
            yield path
            continue
        zips: list[str] = []
        found = _walk(path, passed_over or PassedOverCount(), f"a zip archive; {on_a_zip}", zips)
        if first := next(found, None):
            yield from chain((first,), found)
        else:
            reason = f"the folder holds no file ending in {_ENDINGS}, and no {_BUNDLE_SUFFIX} bundle"
            yield Unreadable(path, f"{reason}. {zips[0]} is a zip archive; {on_a_zip}" if zips else reason)


def _walk(top: str, passed_over: PassedOver, zip_reason: str, zips: list[str]) -> Iterator[str | Unreadable]:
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
            elif not is_dangling and entry.name.lower().endswith(".zip"):
                zips.append(entry.path)
                passed_over(entry.path, zip_reason)
            elif not _has_ending(entry.name) and not entry.name.lower().endswith(_BUNDLE_SUFFIX):
                passed_over(entry.path, "a dangling link" if is_dangling else "another ending")
            elif entry.name == "schema.json" and is_ours(Path(folder, "scoring.json")):
                # A JSON Schema cannot name a format of ours, so that of an export is known by its neighbour.
                passed_over(entry.path, _OUR_RECORD)
            elif is_dangling or entry.is_file():
                # A dangling link with a vCon's name is a missing document, which reading it reports.
                yield entry.path
            else:
                passed_over(entry.path, "a pipe or a device")
        pending.extendleft(reversed(subfolders))


def _has_ending(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(_SUFFIXES)


def read_documents(
    file: str | Unreadable, passed_over: PassedOver | None = None, with_content: bool = False, unwrap: bool = True
) -> Iterator[Document | Unreadable]:
    """The documents of one file from `find_files`: one, JSON Lines, an array, a wrapper, or a zip archive of those.

    With `with_content`, a document of a bundle comes with the bundle's files, which last until the next is asked for.
    Without `unwrap`, a wrapper is one document.
    `passed_over` hears of what a file holds besides documents only once they all have been read.
    """
    if isinstance(file, Unreadable) or (file == STDIN and sys.stdin is None):
        yield Unreadable(STDIN, "standard input is closed") if isinstance(file, str) else file
        return
    source, passed_over = _source_name(file), passed_over or _ignore
    try:
        with open(sys.stdin.fileno() if file == STDIN else file, "rb", _BUFFER_BYTES, closefd=file != STDIN) as stream:
            reader = cast(BufferedReader, stream)
            # An archive on disk is read in place. Any other has to be held in memory.
            is_on_disk = reader.peek(4).startswith(ZIP_STARTS) and reader.seekable()
            text = inflating(reader)
            first = b"" if is_on_disk else read_line(text)
            if is_on_disk or first.startswith(ZIP_STARTS):
                archive = stream if is_on_disk else BytesIO(read_limited(text, first))
                yield from _members(source, archive, passed_over, with_content)
            elif text is stream:
                yield from _documents(source, first, text, passed_over, unwrap)
            else:
                for item in _documents(source, first, text, passed_over, unwrap):
                    yield replace(item, gzipped=True) if isinstance(item, Document) else item
    except _READING_ERRORS as error:
        yield _unreadable(source, error)


def read_plain(file: str | Unreadable) -> Document | None:
    """The parsed document of a file that is one vCon in plain JSON. None leaves the file to `read_documents`.

    Nearly all files are such, and the parsed value shows it without any further pass over the text.
    """
    if not isinstance(file, str) or file == STDIN or file.lower().removesuffix(".gz").endswith(_LINE_SUFFIXES):
        return None
    try:
        status = os.stat(file)
        # Only a regular file can be read a second time.
        if not stat.S_ISREG(status.st_mode) or status.st_size > _PLAIN_BYTES or file.startswith("/dev/"):
            return None
        descriptor = os.open(file, os.O_RDONLY | getattr(os, "O_BINARY", 0))
        try:
            data = os.read(descriptor, status.st_size + 1)
        finally:
            os.close(descriptor)
    except OSError:
        return None
    is_object = len(data) == status.st_size and data.startswith(b"{") and data.endswith((b"}", b"}\n", b"}\r\n"))
    # A record of this suite names its format.
    if is_object and (value := parse_plain(data)) and has_content(value) and "format" not in value:
        return Document(_source_name(file), data, parsed=value)
    return None


def _source_name(file: str) -> str:
    """Bytes of the name that are not UTF-8 become escapes, so that it can be written to a report."""
    return file if file.isascii() else os.fsencode(file).decode(errors="backslashreplace")


def documents_in(data: bytes) -> Iterator[Document | Unreadable]:
    """As `read_documents`, for text that is at hand."""
    stream = BytesIO(data)
    return _documents("", read_line(stream), stream, _ignore)


def _ignore(path: str, reason: str) -> None:
    pass


def _unreadable(source: str, error: Exception) -> Unreadable:
    if isinstance(error, GZIP_ERRORS):
        return Unreadable(source, f"the gzip data is corrupt: {error}", "gzip.corrupt")
    return Unreadable(source, _reason(error) if isinstance(error, OSError) else str(error))


def _members(
    source: str, file: IO[bytes], passed_over: PassedOver, with_content: bool
) -> Iterator[Document | Unreadable]:
    from conformance.validator.archives import ZipArchive

    archive = ZipArchive(file, named_as_bundle=source.lower().endswith(_BUNDLE_SUFFIX))
    content = archive.content if with_content and archive.is_bundle else None
    left_out: list[tuple[str, str]] = []
    members = list(archive.documents(_has_ending))
    for name, member in members:
        inner = source + MEMBER_MARK + name
        try:
            with archive.open(member) as stream:
                text = stream if (inflated := inflating(stream)) is stream else archive.counting(inflated)
                for item in _documents(inner, read_line(text), text, lambda *each: left_out.append(each)):
                    yield replace(item, container="archive", content=content) if isinstance(item, Document) else item
        except _READING_ERRORS as error:
            yield _unreadable(source if archive.is_spent else inner, error)
        if archive.is_spent:
            return
    for name, reason in archive.left_out(_has_ending):
        passed_over(source + MEMBER_MARK + name, reason)
    for path, reason in left_out:
        passed_over(path, reason)
    if not members:
        yield Unreadable(source, f"this zip archive holds no file ending in {_ENDINGS}")


def _documents(
    source: str, first: bytes, stream: IO[bytes], passed_over: PassedOver, unwrap: bool = True
) -> Iterator[Document | Unreadable]:
    """The documents in a stream whose first line was read already, each taken out of any wrapper."""
    if packed := packed_format(first):
        packed = "an archive inside an archive" if first.startswith(ZIP_STARTS) else packed
        yield Unreadable(source, f"this is {packed}, which is not read; unpack it first")
        return
    has_wrapper = False
    for item in _split(source, first, stream, passed_over):
        if isinstance(item, Unreadable) or starts_as_vcon(item.data) or not unwrap:
            yield item
        elif vcons := wrapped_vcons(item.data):
            has_wrapper, prefix = True, item.source + "#" * (item.container != "array")
            yield from (Document(prefix + pointer, data, "wrapper") for pointer, data in vcons.items())
        else:
            yield item
    if has_wrapper:
        passed_over(source, "a wrapper, of which only the vCons inside were read")


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def _split(source: str, first: bytes, stream: IO[bytes], passed_over: PassedOver) -> Iterator[Document | Unreadable]:
    second = read_line(stream) if first.endswith(b"\n") else b""
    is_lines = bool(second) and _starts_json_lines(source, first)
    data = read_limited(stream, first, second) if second and not is_lines else first
    if format_of(data):
        passed_over(source, _OUR_RECORD)
    elif is_lines:
        yield from _json_lines(source, first + second, stream)
    elif elements := array_elements(data):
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
    lines = _numbered(chain(BytesIO(start), iter(partial(stream.readline, limits.DOCUMENT_BYTES + 1), b"")))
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
        if len(line) > limits.DOCUMENT_BYTES:
            check_size(len(line))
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
