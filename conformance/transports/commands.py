"""Filling in a manifest's command, and seeing whether it can be run here."""

import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from conformance.transports.variables import fill
from conformance.util.errors import SetupError


def is_runnable(program: str, folder: Path) -> bool:
    """Look for a bare name on PATH, and for a path from the manifest's folder."""
    return shutil.which(program if Path(program).name == program else folder / program) is not None


def runnable_command(name: str, templates: Sequence[str], places: Mapping[str, str], folder: Path) -> list[str]:
    command = [fill(part, places) for part in templates]
    if not is_runnable(command[0], folder):
        raise SetupError(f"{name}: the command {templates[0]} was not found, or is not executable")
    return command
