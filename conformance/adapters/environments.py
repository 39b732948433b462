"""A Python environment for each implementation, installed on first use."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import msgspec

from conformance.adapters.manifest import Manifest, PythonEnvironment
from conformance.adapters.redaction import without_credentials
from conformance.errors import SetupError


def interpreter_for(manifest: Manifest, folder: Path) -> Path:
    """The interpreter that can import the implementation."""
    wanted = manifest.python
    if wanted.executable:
        found = shutil.which(folder / wanted.executable) or shutil.which(wanted.executable)
        if not found:
            raise SetupError(f"{manifest.name}: there is no interpreter at {wanted.executable}")
        return Path(found)
    if not wanted.packages and not wanted.version:
        return Path(sys.executable)

    from filelock import FileLock

    environment = environment_path(wanted, folder)
    environment.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{environment}.lock"):
        if not is_installed(environment):
            print(f"Installing {manifest.name} into {environment}", file=sys.stderr)
            _install(manifest.name, wanted, environment, folder)
    return _python_in(environment)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("VCON_CONFORMANCE_CACHE") or user_cache_path("vcon-conformance")).absolute()


def environment_path(wanted: PythonEnvironment, folder: Path) -> Path:
    # A relative path among the packages means something else in each folder.
    is_local = any(package.startswith((".", "-e")) for package in wanted.packages)
    recipe = msgspec.json.encode([wanted, str(folder) if is_local else ""])
    return cache_folder() / "environments" / hashlib.sha256(recipe).hexdigest()[:16]


def is_installed(environment: Path) -> bool:
    return (environment / "installed").exists() and _python_in(environment).exists()


def _python_in(environment: Path) -> Path:
    return environment / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def _install(name: str, wanted: PythonEnvironment, environment: Path, folder: Path) -> None:
    shutil.rmtree(environment, ignore_errors=True)
    python = _base_python(wanted.version)
    advice = "install that version, or name an interpreter with `executable` under [python]"
    _uv(f"{name} needs Python {wanted.version}; {advice}", folder, "venv", "--python", python, str(environment))
    if wanted.packages:
        arguments = ("pip", "install", "--compile-bytecode", "--python", str(environment), *wanted.packages)
        _uv(f"{name} could not be installed", folder, *arguments)
    (environment / "installed").touch()


def _base_python(version: str | None) -> str:
    """What to ask uv for. It looks on PATH and then downloads, but cannot see a version that pyenv has not selected."""
    if version is None or sys.version.startswith(f"{version}."):
        return sys.executable
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    return str(max(pyenv.glob(f"versions/{version}.*/bin/python"), default=version))


def _uv(failure: str, folder: Path, *arguments: str) -> None:
    from uv import find_uv_bin

    done = subprocess.run(
        [find_uv_bin(), "--quiet", *arguments], cwd=folder, capture_output=True, text=True, errors="replace"
    )
    if done.returncode:
        raise SetupError(f"{failure}\n{without_credentials(done.stderr.strip())}")
