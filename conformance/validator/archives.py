"""Reading zip archives and vCon bundles in place. A bundle is laid out as draft-miller-vcon-zip-bundle-00 says."""

import io
import stat
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from typing import IO, TYPE_CHECKING, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from conformance.util import limits
from conformance.util.errors import LimitError, SetupError
from conformance.util.parsing import NotJson, parse
from conformance.validator.external import PIECE_BYTES, Content, ContentName, NotAtHand, Unavailable

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

_MANIFEST = "manifest.json"
_ENCRYPTED_FLAG = 1
_ZIP_ERRORS = (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError, OverflowError)


class BadArchive(SetupError):
    """An archive, or a member of one, cannot be read. The message says why."""


class ZipArchive:
    """Raises BadArchive, and LimitError for an archive past a limit."""

    def __init__(self, file: IO[bytes], named_as_bundle: bool) -> None:
        self._allowance = limits.DOCUMENT_BYTES + limits.ARCHIVE_INFLATION * file.seek(0, io.SEEK_END)
        try:
            self._zip = ZipFile(cast(IO[bytes], _ShortReads(file)))
        except (*_ZIP_ERRORS, OSError, ValueError):
            raise BadArchive("this zip archive is corrupt or cut short") from None
        if len(self._zip.infolist()) > limits.ARCHIVE_MEMBERS:
            raise LimitError(f"more members than the limit of {limits.ARCHIVE_MEMBERS:,} for one archive")
        # Some tools on Windows write backslashes.
        named = ((each.filename.replace("\\", "/"), each) for each in self._zip.infolist())
        self._members = sorted(((name, each) for name, each in named if name[-1:] != "/"), key=lambda pair: pair[0])
        if sum(each.file_size for _, each in self._members) > self._allowance:
            raise self._too_much()
        self._root = self._bundle_root(named_as_bundle)
        self._files: dict[str, tuple[str, ZipInfo]] = {
            name.rpartition("/")[2].partition(".")[0]: (name, each)
            for name, each in self._members
            if self._is_in(name, "files/", "extensions/")
        }
        self._checked: set[str] = set()
        self._missing: dict[str, None] = {}

    @property
    def is_spent(self) -> bool:
        return self._allowance < 0

    def documents(self, has_ending: Callable[[str], bool]) -> Iterator[tuple[str, ZipInfo]]:
        """The members that should hold vCons, in the order of their names."""
        return ((name, each) for name, each in self._members if not self._why_not(name, each, has_ending))

    def left_out(self, has_ending: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
        """Each other member with the reason, and the files that were asked for in vain."""
        for name, each in self._members:
            if name not in self._checked and (reason := self._why_not(name, each, has_ending)):
                yield name, reason
        yield from ((f"{self._root}files/{token}", "not in the bundle") for token in self._missing)

    @property
    def is_bundle(self) -> bool:
        return self._root is not None

    @contextmanager
    def open(self, member: ZipInfo) -> Iterator[io.BufferedReader]:
        if member.flag_bits & _ENCRYPTED_FLAG:
            raise BadArchive("this member is protected by a password; unpack the archive first")
        # Python inflates the other methods without any bound on one step.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadArchive("this member is packed by another method than Deflate; unpack the archive first")
        try:
            # A corrupt offset can be negative, which the file would refuse in words of its own.
            if member.header_offset < 0:
                raise BadZipFile
            with self._zip.open(member) as stream:
                yield self.counting(stream)
        except _ZIP_ERRORS:
            raise BadArchive("this member of the archive is corrupt") from None

    def counting(self, stream: IO[bytes]) -> io.BufferedReader:
        """The same stream, with what is read from it counted towards the limit on inflation."""
        return io.BufferedReader(_Counted(stream, self._spend), PIECE_BYTES)

    @contextmanager
    def content(self, name: ContentName) -> Iterator[Content]:
        """The file of a bundle that is named after one of the hashes."""
        found = next((self._files[token] for token in name.tokens if token in self._files), None)
        if found is None:
            self._missing[name.tokens[0]] = None
            raise NotAtHand
        self._checked.add(found[0])
        try:
            with self.open(found[1]) as stream:
                yield Content(iter(lambda: stream.read(PIECE_BYTES), b""))
        except BadArchive as error:
            raise Unavailable(str(error)) from None

    def _why_not(self, name: str, member: ZipInfo, has_ending: Callable[[str], bool]) -> str:
        if _is_hidden(name):
            return "hidden"
        if stat.S_ISLNK(member.external_attr >> 16):
            return "a link in an archive"
        if self.is_bundle and not self._is_in(name, "vcons/"):
            if name == f"{self._root}{_MANIFEST}":
                return "a bundle's manifest"
            return "a bundle's file, unchecked" if self._is_in(name, "files/") else "outside a bundle's vcons folder"
        return "" if has_ending(name) else "another ending"

    def _is_in(self, name: str, *folders: str) -> bool:
        return self.is_bundle and name.startswith(tuple(f"{self._root}{folder}" for folder in folders))

    def _bundle_root(self, named_as_bundle: bool) -> str | None:
        """The folder that has a bundle's layout, or None. It is below the top if the bundle was zipped again."""
        names: Collection[str] = [name for name, _ in self._members if not _is_hidden(name)]
        tops = {name.partition("/")[0] for name in names}
        roots = {_MANIFEST: ""} | ({f"{top}/{_MANIFEST}": f"{top}/" for top in tops} if len(tops) == 1 else {})
        for name, each in self._members:
            if name in roots and self._is_manifest(each):
                return roots[name]
        return "" if named_as_bundle and any(name.startswith("vcons/") for name in names) else None

    def _is_manifest(self, member: ZipInfo) -> bool:
        try:
            with self.open(member) as stream:
                manifest, _ = parse(stream.read(limits.MIB))
        except (SetupError, NotJson):
            return False
        return isinstance(manifest, dict) and manifest.get("format") == "vcon-bundle"

    def _spend(self, count: int) -> None:
        self._allowance -= count
        if self.is_spent:
            raise self._too_much()

    def _too_much(self) -> LimitError:
        limit = f"{limits.DOCUMENT_BYTES // limits.MIB} MiB plus {limits.ARCHIVE_INFLATION} times its size"
        return LimitError(f"the archive inflates past the limit of {limit}")


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) and part not in (".", "..") for part in name.split("/"))


class _Counted(io.RawIOBase):
    def __init__(self, stream: IO[bytes], spend: Callable[[int], None]) -> None:
        self._stream, self._spend = stream, spend

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        data = self._stream.read(len(view := memoryview(buffer)))
        self._spend(len(data))
        view[: len(data)] = data
        return len(data)


class _ShortReads:
    """A file that refuses a long read. ZipFile reads its list of members at once, and builds it before we can count."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1) -> bytes:
        if size > limits.ARCHIVE_LIST_BYTES:
            raise LimitError(f"the list of members is past the limit of {limits.ARCHIVE_LIST_BYTES // limits.MIB} MiB")
        return self._file.read(size)
