"""What an adapter lacks on this machine, found without installing or starting anything."""

import os
import re
from importlib.util import find_spec
from pathlib import Path

from conformance.transports import environments
from conformance.transports.commands import is_runnable
from conformance.transports.manifest import Manifest
from conformance.transports.variables import Variables

_NEEDED_VARIABLE = re.compile(r"\$\{(\w+)\}")


def transport_of(manifest: Manifest) -> str:
    return next((name for name in ("process", "cli", "http", "mcp") if getattr(manifest, name)), "import")


def lacks(manifest: Manifest, folder: Path) -> list[str]:
    """What the user has to supply."""
    missing = [f"${name}" for name in manifest.unset_variables()]
    for command in manifest.commands:
        unset = [f"${name}" for name in _NEEDED_VARIABLE.findall(" ".join(command)) if not os.environ.get(name)]
        missing += unset
        # A program in {bin} and the like comes with the installation.
        if not any(name[1:] in command[0] for name in unset) and not command[0].startswith("{"):
            program = Variables(manifest.name).fill(command[0], {})
            missing += [] if is_runnable(program, folder) else [program]
    if (executable := manifest.python.executable) and not environments.named_interpreter(executable, folder):
        missing.append(executable)
    if manifest.import_ and not (folder / manifest.import_.file).is_file():
        missing.append(manifest.import_.file)
    if manifest.mcp and not find_spec("mcp"):
        missing.append("the Python package mcp")
    return list(dict.fromkeys(missing))


def awaits_installation(manifest: Manifest, folder: Path) -> bool:
    wanted = manifest.python
    path = environments.environment_path(wanted, folder)
    return environments.is_managed(wanted) and not environments.is_installed(path)
