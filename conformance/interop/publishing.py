"""Taking out of a team's claims and messages whatever tells of its machine, before others can see them."""

import os
import re
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from conformance.results.log import Implementation
from conformance.transports.redaction import Secrets, is_label

_END = r"""\s"'`<>|:,;()\[\]"""
_PATH = re.compile(rf"(?:(?<![\w./\\])|(?<=file://))(?!//)(?:[A-Za-z]:[\\/]|\\\\(?=[\w.-]{{3,}}\\\w\w)|~?/)[^{_END}]+")
# A public name, such as that of a library's manual, tells nothing of the team.
_ADDRESS = re.compile(
    r"(?<=://)(?:[^\s\"'<>/]+:\d+|[\w.-]+\.(?:local|lan|internal)\b)|(?<=host=')[^']+"
    r"|\b(?:\d{1,3}(?:\.\d{1,3}){3}:\d+|(?:10|127|172|192)(?:\.\d{1,3}){3}|localhost(?::\d+)?)\b"
)


def public_claims(claims: Implementation) -> Implementation:
    return replace(claims, adapter=claims.name, options={}, adapter_digest=None, left_out=())


class Scrubber:
    """Hides this machine's paths, addresses and environment in what an implementation says."""

    def __init__(self, adapter_folder: Path) -> None:
        # These are known whole, and so are found even if they have spaces in them.
        known = {str(each) for each in (adapter_folder, Path.cwd(), os.path.expanduser("~"))}
        self._folders = sorted((each for each in known if len(Path(each).parts) > 2), key=len, reverse=True)

    @cached_property
    def _secrets(self) -> Secrets:
        return Secrets(value for name, value in os.environ.items() if not is_label(name, value))

    def __call__(self, said: str, sent: bytes = b"") -> str:
        """What the implementation only repeats from `sent` is public already, and stays."""
        said = self.without_paths(said, sent)
        said = _ADDRESS.sub(lambda found: found[0] if found[0].encode() in sent else "[host]", said)
        return self._secrets.hidden(said.encode(), sent.__contains__).decode(errors="replace")

    def without_paths(self, said: str, sent: bytes = b"") -> str:
        """Of each path only the name of the file stays."""

        def shortened(found: re.Match[str]) -> str:
            path = found[0]
            # A JSON Pointer looks like a path, but does not start with a folder that this machine has.
            is_pointer = path.startswith("/") and not os.path.isdir("/" + path.split("/")[1])
            return path if is_pointer or path.encode() in sent else "[path]/" + re.split(r"[\\/]", path)[-1]

        said = said.encode(errors="replace").decode()
        for folder in self._folders:
            said = said.replace(folder, "~/.")
        return _PATH.sub(shortened, said)
