"""A draft's repository as it was at an earlier commit."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from conformance.util.errors import SetupError
from conformance.util.text import quote


class Checkout(NamedTuple):
    # The top folder of the repository, and that of the temporary copy.
    top: Path
    copy: Path

    def then(self, path: Path | None) -> Path | None:
        """The file as it was, or None if there was none. One outside the repository is taken as it is."""
        if path is None or not path.resolve().is_relative_to(self.top):
            return path
        return earlier if (earlier := self.copy / path.resolve().relative_to(self.top)).exists() else None

    def told(self, error: SetupError) -> str:
        """The message, without the name of the temporary folder."""
        return str(error).replace(str(self.copy), str(self.top))


@contextmanager
def checked_out(commit: str, inside: Path) -> Iterator[Checkout]:
    """A temporary copy of the repository around `inside`, as it was at the commit.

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
        yield Checkout(Path(top).resolve(), copy)


def _git(folder: Path, *arguments: str, **variables: str) -> str | None:
    """What the command prints, or None if it fails."""
    try:
        done = subprocess.run(["git", "-C", folder, *arguments], capture_output=True, env=os.environ | variables)
    except FileNotFoundError:
        raise SetupError("--since needs git, which is not installed") from None
    return None if done.returncode else os.fsdecode(done.stdout).rstrip("\r\n")
