"""Finding a program, and starting it on Windows as a POSIX system would."""

import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from conformance.util.errors import SetupError
from conformance.util.shell import command_line

_BATCH_FILES = (".cmd", ".bat")
_WINDOWS_PROGRAMS = (".com", ".exe", *_BATCH_FILES)


def find_program(program: str | Path, folder: Path, search_path: str | None = None) -> str | None:
    """The absolute path for a bare name on PATH, or for a path from `folder`."""
    is_bare = isinstance(program, str) and Path(program).name == program
    if sys.platform != "win32":
        found = shutil.which(program if is_bare else folder.absolute() / program, path=search_path)
        return found and str(Path(found).absolute())
    # What shutil.which does with endings differs by version, and it can find the shell script beside npm.cmd.
    places = (search_path or os.environ.get("PATH", "")).split(os.pathsep) if is_bare else [str(folder)]
    endings = ("",) if str(program).lower().endswith(_WINDOWS_PROGRAMS) else _WINDOWS_PROGRAMS
    paths = (Path(place.strip('"'), f"{program}{ending}") for place in places if place for ending in endings)
    return next((str(path.absolute()) for path in paths if os.path.isfile(path)), None)


def as_started(command: Sequence[str], folder: Path, search_path: str | None = None) -> Sequence[str]:
    """The command for Popen. Windows would look for a relative program from our own folder, and only as an .exe."""
    if sys.platform != "win32":
        return command
    program = find_program(command[0], folder, search_path) or command[0]
    if not program.lower().endswith(_BATCH_FILES):
        return [program, *command[1:]]
    # A batch file is run by cmd.exe, for which Popen's own quoting would leave & and | bare.
    if any("\n" in word or "\r" in word for word in command):
        raise SetupError(f"{command[0]} is a batch file, which cannot take an argument with a line break")
    words = command_line([program, *command[1:]])
    return f'{command_line([os.environ.get("COMSPEC", "cmd.exe")])} /d /v:off /s /c "{words}"'
