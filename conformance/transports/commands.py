"""Whether a manifest's command can be run here."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from conformance.util.errors import SetupError


def is_runnable(program: str, folder: Path) -> bool:
    """A bare name is looked for on PATH, and a path from the manifest's folder."""
    return shutil.which(program if Path(program).name == program else folder / program) is not None


def check_command(name: str, command: Iterable[str], folder: Path) -> None:
    program, *_ = command
    if not is_runnable(program, folder):
        raise SetupError(f"{name}: the command {program} was not found, or is not executable")
