"""A Python environment for each implementation, installed on first use."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from urllib.parse import unquote

import msgspec

from conformance.extensions.discovery import added_folders
from conformance.transports.children import Child
from conformance.transports.manifest import Manifest, PythonEnvironment
from conformance.transports.redaction import as_message
from conformance.util.errors import SetupError

_CONDAS = ("micromamba", "mamba", "conda")
# An option such as `-e `, `name @ ` and `file://` before a path, and `[extras]` after it.
_AROUND_A_PATH = re.compile(r"^(?:--?[a-z-]+[ =]+)?(?:[\w.,\[\]-]+ *@ *)?(?:file:(?://)?)?|\[[\w, -]*\]$")
_REPORT_VERSIONS = """
import platform, sys
from importlib.metadata import version
print(version(sys.argv[1]), platform.python_implementation(), platform.python_version())
"""


def interpreter_for(manifest: Manifest, folder: Path) -> Path:
    """The interpreter that can import the implementation."""
    wanted = manifest.python
    if wanted.executable:
        if not (found := named_interpreter(wanted.executable, folder)):
            raise SetupError(f"{manifest.name}: there is no interpreter at {wanted.executable}")
        return Path(found)
    if not is_managed(wanted):
        return Path(sys.executable)
    environment = environment_path(wanted, folder)
    _make_once(environment, manifest.name, lambda: _install(manifest, environment, folder))
    return _python_in(environment)


def places_for(manifest: Manifest, folder: Path) -> dict[str, str]:
    """The placeholders that every command has."""
    python = interpreter_for(manifest, folder)
    extensions = os.pathsep.join(added_folders())
    return {"python": str(python), "bin": str(python.parent), "cache": str(cache_folder()), "extensions": extensions}


def installed_versions(manifest: Manifest, folder: Path) -> tuple[str, str]:
    """The version of the manifest's distribution and the runtime, or nothing if it names none."""
    if not (distribution := manifest.python.distribution):
        return "", ""
    python = interpreter_for(manifest, folder)
    failure = f"{manifest.name}: the distribution {distribution} is not installed for {python}"
    said = _run(failure, folder, [str(python), "-c", _REPORT_VERSIONS, distribution], quote_output=False)
    version, _, runtime = said.splitlines()[-1].partition(" ")
    return version, with_stand_ins(runtime, manifest)


def with_stand_ins(runtime: str, manifest: Manifest) -> str:
    if not manifest.python.stand_ins or not is_managed(manifest.python):
        return runtime
    return f"{runtime}, with stand-ins for {', '.join(manifest.python.stand_ins)}".lstrip(", ")


def named_interpreter(executable: str, folder: Path) -> str | None:
    return shutil.which(folder / executable) or shutil.which(executable)


def is_managed(wanted: PythonEnvironment) -> bool:
    return not wanted.executable and bool(wanted.packages or wanted.version or wanted.stand_ins)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("VCON_CONFORMANCE_CACHE") or user_cache_path("vcon-conformance")).absolute()


def environment_path(wanted: PythonEnvironment, folder: Path) -> Path:
    # A relative path among the packages means something else in each folder.
    is_local = any(package.startswith((".", "-")) for package in wanted.packages)
    return _cached("environments", [wanted, str(folder) if is_local else "", _stand_ins(wanted, folder)])


def local_packages(packages: Iterable[str], folder: Path) -> list[Path]:
    """The folders, archives and requirements files on this machine that the packages name."""
    paths = []
    for package in packages:
        name = _AROUND_A_PATH.sub("", package.strip())
        if os.path.isfile(path := folder / unquote(name)) or (
            (name.startswith(".") or "/" in name) and os.path.isdir(path)
        ):
            paths.append(path)
    return paths


def is_installed(environment: Path) -> bool:
    # The interpreter is a link, which breaks when the Python that it was made from is removed.
    return (environment / "installed").exists() and _python_in(environment).exists()


def _cached(kind: str, recipe: object) -> Path:
    return cache_folder() / kind / hashlib.sha256(msgspec.json.encode(recipe)).hexdigest()[:16]


def _python_in(environment: Path) -> Path:
    if sys.platform != "win32":
        return environment / "bin/python"
    return environment / ("python.exe" if (environment / "conda-meta").exists() else "Scripts/python.exe")


def _stand_ins(wanted: PythonEnvironment, folder: Path) -> dict[str, bytes]:
    if misnamed := [name for name in wanted.stand_ins if not name.isidentifier()]:
        raise SetupError(f"the stand-in {misnamed[0]} is not the name of a top-level module")
    paths = (folder / "stand-ins" / f"{name}.py" for name in wanted.stand_ins)
    return {path.name: path.read_bytes() if path.is_file() else b"" for path in paths}


def _make_once(environment: Path, what: str, make: Callable[[], object]) -> None:
    """Safe against another run doing the same, and against an attempt that was cut short."""
    if is_installed(environment):
        return
    from filelock import FileLock

    environment.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{environment}.lock"):
        if not is_installed(environment):
            print(f"Installing {what} into {environment}", file=sys.stderr)
            shutil.rmtree(environment, ignore_errors=True)
            make()
            (environment / "installed").touch()


def _install(manifest: Manifest, environment: Path, folder: Path) -> None:
    wanted = manifest.python
    _create(manifest, environment, folder)
    if wanted.packages:
        options = ["--compile-bytecode", "--python", str(environment), *(["--no-deps"] * wanted.no_deps)]
        _uv(f"{manifest.name} could not be installed", folder, "pip", "install", *options, *wanted.packages)
    for name, source in _stand_ins(wanted, folder).items():
        (next(environment.glob("[Ll]ib/**/site-packages")) / name).write_bytes(source)


def _create(manifest: Manifest, environment: Path, folder: Path) -> None:
    """On a Python that is here already, or else on conda-forge's, or else on one that uv downloads."""
    version = manifest.python.version
    failure = (
        f"{manifest.name} needs Python {version}, which is not installed and could not be fetched. "
        f"Put python{version}, micromamba or conda on PATH, or name an interpreter with `executable` under [python]."
    )

    def create(python: str, *options: str) -> None:
        _uv(failure, folder, "venv", "--no-project", "--python", python, *options, str(environment))

    try:
        create(_local_python(version), "--no-python-downloads")
    except SetupError:
        if version is None:
            raise
        conda = next(filter(None, map(shutil.which, _CONDAS)), None)
        create(_conda_python(conda, version, failure, folder) if conda else version)


def _local_python(version: str | None) -> str:
    """What to ask uv for. It looks on PATH, but cannot see a version that pyenv has not selected."""
    if version is None or sys.version.startswith((f"{version}.", f"{version} ")):
        return sys.executable
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    return str(max(pyenv.glob(f"versions/{version}.*/bin/python"), default=version))


def _conda_python(conda: str, version: str, failure: str, folder: Path) -> str:
    prefix = _cached("pythons", version)
    options = ["--yes", "--quiet", "--prefix", str(prefix), "--override-channels", "--channel", "conda-forge"]
    command = [conda, "create", *options, f"python={version}"]
    _make_once(prefix, f"Python {version} from conda-forge", lambda: _run(failure, folder, command))
    return str(_python_in(prefix))


def _uv(failure: str, folder: Path, *arguments: str) -> None:
    from uv import find_uv_bin

    _run(failure, folder, [find_uv_bin(), "--quiet", *arguments])


def _run(failure: str, folder: Path, command: Sequence[str], quote_output: bool = True) -> str:
    child = Child(command, folder, merged=True)
    try:
        child.stdin.close()
        child.wait(None)
    finally:
        child.kill()
    said = as_message(child.stderr_tail)
    if child.process.returncode:
        raise SetupError(f"{failure}\n{said}" if quote_output else failure)
    return said
