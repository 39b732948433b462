"""`{name}` and `${VARIABLE}` in a manifest's commands."""

import os
import re
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from conformance.errors import SetupError

# One pass for both, so that a value is never taken for a placeholder in turn.
_PLACEHOLDER = re.compile(r"\$\{(?P<variable>[A-Za-z_]\w*)\}|\{(?P<place>\w+)\}")


def fill(part: str, places: Mapping[str, str]) -> str:
    def value(found: re.Match[str]) -> str:
        if not (variable := found["variable"]):
            return places.get(found["place"], found[0])
        if not os.environ.get(variable):
            raise SetupError(f"the environment variable {variable} is not set")
        return os.environ[variable]

    return _PLACEHOLDER.sub(value, part)


def named_in(command: Iterable[str], kind: str) -> set[str]:
    """The names of the command's placeholders of one kind: `place` or `variable`."""
    return {found[kind] for part in command for found in _PLACEHOLDER.finditer(part) if found[kind]}


def is_runnable(program: str, folder: Path) -> bool:
    """A bare name is looked for on PATH, and a path from the manifest's folder."""
    return shutil.which(program if Path(program).name == program else folder / program) is not None


def check_command(name: str, command: Iterable[str], places: Mapping[str, str], folder: Path) -> None:
    try:
        program, *_ = (fill(part, places) for part in command)
    except SetupError as error:
        raise SetupError(f"{name}: {error}") from None
    if not is_runnable(program, folder):
        raise SetupError(f"{name}: the command {program} was not found, or is not executable")
