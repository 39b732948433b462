"""What an adapter lacks on this machine, found without installing or starting anything."""

from importlib.util import find_spec
from pathlib import Path

from conformance.transports import environments
from conformance.transports.manifest import Manifest
from conformance.transports.programs import find_program
from conformance.transports.variables import fill


def transport_of(manifest: Manifest) -> str:
    return next((name for name in ("process", "cli", "http", "mcp") if getattr(manifest, name)), "import")


def lacks(manifest: Manifest, folder: Path) -> list[str]:
    """What the user has to supply."""
    missing = [f"${name}" for name in manifest.unset_variables()]
    for command in manifest.commands:
        # A program in {bin} and the like comes with the installation.
        if (program := fill(command[0])) and not program.startswith("{") and not find_program(program, folder):
            missing.append(command[0])
    if (executable := manifest.python.executable) and not environments.named_interpreter(executable, folder):
        missing.append(executable)
    if manifest.import_ and not (folder / manifest.import_.file).is_file():
        missing.append(manifest.import_.file)
    if manifest.mcp and not find_spec("mcp"):
        missing.append("the Python package mcp")
    return list(dict.fromkeys(missing))


def awaits_installation(manifest: Manifest, folder: Path) -> bool:
    return environments.is_managed(manifest.python) and not environments.is_installed(manifest.python, folder)
