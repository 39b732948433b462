"""The findings that a repository has already: those of a baseline, or those of an earlier commit."""

import os
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct
from msgspec.structs import replace

from conformance.drafts.model import Severity
from conformance.editors.checking.findings import PlacedFinding
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.files import write_whole
from conformance.util.text import quote

FORMAT, VERSION = "vcon-conformance-spec-baseline", 1

Key = tuple[str, str, str, str]


class KnownFinding(Struct, frozen=True, forbid_unknown_fields=True):
    kind: str
    severity: Severity
    cause: str
    subject: str
    count: Annotated[int, Meta(ge=1)] = 1
    # Only for the reader. The reason is the user's, and is kept when the file is written again.
    message: str = ""
    reason: str = ""

    @property
    def key(self) -> Key:
        return self.kind, self.severity, self.cause, self.subject


class DraftBaseline(Struct, frozen=True):
    format: str
    version: int
    findings: tuple[KnownFinding, ...]


class Sifted(NamedTuple):
    new: list[PlacedFinding]
    known: list[PlacedFinding]
    # How many of the known ones are no longer found.
    fixed: int


def key_of(each: PlacedFinding) -> Key:
    return each.finding.kind, each.finding.severity, each.cause, each.subject


def sift(found: Iterable[PlacedFinding], known: Counter[Key]) -> Sifted:
    """A fault that shows more often than it did is new where it shows last."""
    left, new, old = known.copy(), list[PlacedFinding](), list[PlacedFinding]()
    for each in found:
        (old if left[key_of(each)] > 0 else new).append(each)
        left[key_of(each)] -= 1
    return Sifted(new, old, sum(count for key, count in (+left).items() if key[1] != "note"))


def load_known(path: Path) -> Counter[Key]:
    if not path.exists():
        raise SetupError(f"{path}: no such file; --write-baseline writes one")
    return Counter({each.key: each.count for each in stored.load(path, DraftBaseline, FORMAT, VERSION).findings})


def write_known(path: Path, found: Sequence[PlacedFinding]) -> None:
    if path.is_file() and not stored.is_ours(path, FORMAT):
        raise SetupError(f"{path} exists and holds something other than the baseline of a draft")
    earlier = stored.load(path, DraftBaseline, FORMAT, VERSION).findings if path.is_file() else ()
    reasons, counts = {each.key: each.reason for each in earlier}, Counter(map(key_of, found))
    entries = {
        key_of(each): KnownFinding(each.finding.kind, each.finding.severity, *each[1:], message=each.finding.text)
        for each in reversed(found)
    }
    listed = (replace(entries[key], count=counts[key], reason=reasons.get(key, "")) for key in sorted(entries))
    write_whole(path, stored.encode(DraftBaseline(FORMAT, VERSION, tuple(listed))))


@contextmanager
def checked_out(commit: str, inside: Path) -> Iterator[tuple[Path, Path]]:
    """The top folder of the repository around `inside`, and a temporary copy of it as it was at the commit.

    The copy is made through an index of its own, so neither the work tree nor the repository is written to.
    """
    if (top := _git(inside, "rev-parse", "--show-toplevel")) is None:
        raise SetupError(f"--since needs a git repository, and {inside} is in none")
    if (tree := _git(inside, "rev-parse", "--verify", "--end-of-options", f"{commit}^{{tree}}")) is None:
        raise SetupError(f"git knows no commit {quote(commit)} in {top}; a shallow clone has to fetch it first")
    with TemporaryDirectory(prefix="vcon-conformance-") as folder:
        index, copy = os.path.join(folder, "index"), Path(folder, "tree").resolve()
        for command in (("read-tree", tree), ("checkout-index", "--all", f"--prefix={copy}/")):
            if _git(Path(top), "-c", "core.splitIndex=false", *command, GIT_INDEX_FILE=index) is None:
                raise SetupError(f"git cannot copy the files of {quote(commit)} from {top}")
        yield Path(top).resolve(), copy


def _git(folder: Path, *arguments: str, **variables: str) -> str | None:
    """What the command prints, or None if it fails."""
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, env=os.environ | variables)
    except FileNotFoundError:
        raise SetupError("--since needs git, which is not installed") from None
    return None if done.returncode else os.fsdecode(done.stdout).rstrip("\r\n")
