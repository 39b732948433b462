"""Filling in a manifest's command, and seeing whether it can be run here."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from conformance.transports.programs import find_program
from conformance.transports.variables import fill
from conformance.util.errors import SetupError


def runnable_command(name: str, templates: Sequence[str], places: Mapping[str, str], folder: Path) -> list[str]:
    command = [fill(part, places) for part in templates]
    if not find_program(command[0], folder):
        raise SetupError(f"{name}: the command {templates[0]} was not found, or is not executable")
    return command
