"""The user's shell: command lines to paste into it, and the wildcards that it leaves to us."""

import re
import sys
from collections.abc import Iterable

# cmd.exe and PowerShell both pass on such a word as it is. PowerShell would split an option at a dot or a colon.
_PLAIN_ON_WINDOWS = r"-[\w-]*|[\w./\\:+][\w./\\:+=-]*"
_BEFORE_QUOTE = r'(?<!\\)(\\++)(?="|\Z)'


def command_line(words: Iterable[object]) -> str:
    """The words as one line for a POSIX shell, or on Windows for cmd.exe and PowerShell."""
    import shlex

    return " ".join(map(_for_windows if sys.platform == "win32" else shlex.quote, map(str, words)))


def with_wildcards_expanded(paths: Iterable[str]) -> list[str]:
    """Expand * and ? on Windows, whose shells do not. A pattern without a match stays, and is reported as missing."""
    if sys.platform != "win32":
        return list(paths)
    from glob import glob

    # Brackets can be part of a file's name, and are no wildcard there.
    return [each for path in paths for each in sorted(glob(path.replace("[", "[[]"))) or [path]]


def _for_windows(word: str) -> str:
    """Quote a word as the C runtime reads it. No quoting keeps both shells from expanding %NAME% and $NAME."""
    if re.fullmatch(_PLAIN_ON_WINDOWS, word):
        return word
    return '"' + re.sub(_BEFORE_QUOTE, r"\1\1", word).replace('"', '""') + '"'
