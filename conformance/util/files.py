"""Writing files so that nothing is left half written, and nobody gains access to what they could not read."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from conformance.util.errors import SetupError

# The permissions that a new file asks for. The user's umask narrows them further.
ANYONE, OWNER = 0o666, 0o600


def narrowest_mode(sources: Iterable[Path | str]) -> int:
    """The permissions for output that is made from these files: only those that all of them grant."""
    mode = ANYONE
    for source in sources:
        mode &= stat.S_IMODE(os.stat(source).st_mode)
    return mode | OWNER


def mode_of_copy(source: Path, folder: Path) -> int:
    """The permissions for a copy of a file or folder in `folder`, which let nobody in whom `source` keeps out."""
    source, folder = source.resolve(), folder.resolve()
    mode = 0o777
    for path in (source, *(parent for parent in source.parents if not folder.is_relative_to(parent))):
        status = path.stat()
        group, others = status.st_mode >> 3 & 7, status.st_mode & 7
        if hasattr(os, "getegid") and status.st_gid != os.getegid():
            # The copy gets the user's own group, whose members count as others here.
            group = others = group & others
        if path != source:
            # A folder on the way that cannot be entered hides all that is in it.
            group, others = 7 * (group & 1), 7 * (others & 1)
        mode &= 0o700 | group << 3 | others
    return mode


def create(path: Path, mode: int = ANYONE) -> BinaryIO:
    """Open a new file that has its permissions from the start. Raises FileExistsError if the name is taken."""
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode))


@contextmanager
def replacing(path: Path, mode: int = ANYONE) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` only once it is whole, so that a full disk loses nothing."""
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{os.urandom(8).hex()}.partial")
    try:
        with create(unfinished, mode & narrowest_mode([path] if path.exists() else [])) as file:
            yield file
        unfinished.replace(path)
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}") from None
    finally:
        unfinished.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, mode: int = ANYONE) -> None:
    if path.exists() and not path.is_file() and not path.is_dir():
        # A device or a pipe, such as /dev/stdout, is written to and never replaced.
        path.write_bytes(data)
        return
    with replacing(path, mode) as file:
        file.write(data)
