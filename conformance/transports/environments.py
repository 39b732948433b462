"""A Python environment for each implementation, installed on first use."""

import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import msgspec

from conformance.extensions.discovery import added_folders
from conformance.transports.children import Child
from conformance.transports.fingerprints import fingerprint
from conformance.transports.manifest import Manifest, PythonEnvironment
from conformance.transports.programs import find_program
from conformance.transports.redaction import as_message
from conformance.util import limits
from conformance.util.errors import SetupError
from conformance.util.text import quote

_NESTED_FILES = 3
_CONDAS = ("micromamba", "mamba", "conda")
# An option such as `-e `, `name @ ` and `file://` before a path, and `[extras]` after it.
_AROUND_A_PATH = re.compile(r"^(?:--?[a-z-]+[ =]+)?(?:[\w.,\[\]-]+ *@ *)?(?:file:(?://)?)?|\[[\w, -]*\]$")
HOST = Path(__file__).with_name("host.py")


def interpreter_for(manifest: Manifest, folder: Path) -> Path:
    """The interpreter that can import the implementation."""
    wanted = manifest.python
    if wanted.executable:
        if not (found := named_interpreter(wanted.executable, folder)):
            raise SetupError(f"{manifest.name}: there is no interpreter at {wanted.executable}")
        return Path(found)
    if not is_managed(wanted):
        return Path(sys.executable)
    environment, sources = _recipe(wanted, folder)
    _make_once(environment, sources, manifest.name, lambda: _install(manifest, environment, folder))
    return _python_in(environment)


def places_for(manifest: Manifest, folder: Path) -> dict[str, str]:
    """The placeholders that every command has."""
    python = interpreter_for(manifest, folder)
    extensions = os.pathsep.join(added_folders())
    return {"python": str(python), "bin": str(python.parent), "cache": str(cache_folder()), "extensions": extensions}


def variables_for(manifest: Manifest) -> dict[str, str]:
    """An adapter that imports the suite ignores PYTHONPATH if the suite does, so that it finds the same modules."""
    return {"PYTHONPATH": ""} if manifest.python.suite and sys.flags.ignore_environment else {}


def installed_versions(manifest: Manifest, folder: Path) -> tuple[str, str]:
    """The version of the manifest's distribution and the runtime, or nothing if it names none."""
    if not (distribution := manifest.python.distribution):
        return "", ""
    python = interpreter_for(manifest, folder)
    failure = f"{manifest.name}: the distribution {distribution} is not installed for {python}"
    said = _run(failure, folder, [str(python), str(HOST), distribution], quote_output=False)
    version, _, runtime = said.splitlines()[-1].partition(" ")
    return version, with_stand_ins(runtime, manifest)


def with_stand_ins(runtime: str, manifest: Manifest) -> str:
    if not manifest.python.stand_ins or not is_managed(manifest.python):
        return runtime
    return f"{runtime}, with stand-ins for {', '.join(manifest.python.stand_ins)}".lstrip(", ")


def named_interpreter(executable: str, folder: Path) -> str | None:
    return find_program(Path(executable), folder) or find_program(executable, Path())


def chosen_interpreter(typed: str) -> str:
    """The interpreter that a user means by a path, a name on PATH or the folder of an environment."""
    path = Path(typed).expanduser()
    inside = find_program(_python_in(path), Path()) if typed and path.is_dir() else None
    if not (found := inside or find_program(path if typed.startswith("~") else typed, Path())):
        what = "is neither a program nor a virtual environment" if typed and path.exists() else "does not exist"
        raise SetupError(f"the Python {quote(typed, 300)} {what}; name an interpreter or a virtual environment")
    # Links are not followed, since an environment's interpreter is a link to one outside it.
    return _checked_python(os.path.abspath(found))


@cache
def _checked_python(program: str) -> str:
    failure = f"{program} does not run as Python 3.8 or later"
    command = [program, "-ISc", "import sys; print(sys.version_info >= (3, 8))"]
    if not _run(failure, Path.cwd(), command, seconds=limits.CALL_SECONDS).endswith("True"):
        raise SetupError(failure)
    return program


def is_managed(wanted: PythonEnvironment) -> bool:
    return not wanted.executable and bool(wanted.packages or wanted.version or wanted.stand_ins)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("VCON_CONFORMANCE_CACHE") or user_cache_path("vcon-conformance")).absolute()


def local_packages(packages: Iterable[str], folder: Path, depth: int = 0) -> list[Path]:
    """The folders, archives and requirements files on this machine that the packages name."""
    paths = []
    for package in packages:
        name = _AROUND_A_PATH.sub("", package.strip())
        if os.path.isfile(path := folder / unquote(name)) or (
            (name.startswith(".") or "/" in name) and os.path.isdir(path)
        ):
            paths.append(path)
            if path.suffix == ".txt" and path.is_file() and depth < _NESTED_FILES:
                lines = [line.partition(" #")[0] for line in path.read_text("utf-8-sig", "replace").splitlines()]
                # A file that it includes is relative to itself, and a package to the manifest.
                for base in dict.fromkeys((folder, path.parent)):
                    paths += local_packages(lines, base, depth + 1)
    return paths


def is_installed(wanted: PythonEnvironment, folder: Path) -> bool:
    return _is_made(*_recipe(wanted, folder))


def _recipe(wanted: PythonEnvironment, folder: Path) -> tuple[Path, str]:
    """The environment's folder, and a fingerprint of the local sources that it has to be made from."""
    local = local_packages(wanted.packages, folder)
    places = [str(path.resolve()) for path in local]
    return _cached("environments", [wanted, places, _stand_ins(wanted, folder)]), fingerprint(local)


def _is_made(environment: Path, sources: str) -> bool:
    """Whether it was finished from these sources, and the Python that its interpreter links to is still there."""
    receipt = environment / "installed"
    return receipt.exists() and receipt.read_text() == sources and _python_in(environment).exists()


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


def _make_once(environment: Path, sources: str, what: str, make: Callable[[], object]) -> None:
    """Make it under a lock, unless it is there. What an interrupted attempt left is removed first."""
    if _is_made(environment, sources):
        return
    from filelock import FileLock

    environment.parent.mkdir(parents=True, exist_ok=True)
    (environment.parent / "CACHEDIR.TAG").write_text("Signature: 8a477f597d28d172789f06886806bc55\n")
    with FileLock(f"{environment}.lock"):
        if not _is_made(environment, sources):
            print(f"Installing {what} into {environment}", file=sys.stderr)
            shutil.rmtree(environment, ignore_errors=True)
            make()
            (environment / "installed").write_text(sources)


def _install(manifest: Manifest, environment: Path, folder: Path) -> None:
    wanted = manifest.python
    _create(manifest, environment, folder)
    if wanted.packages:
        options = ["--compile-bytecode", "--python", str(environment), *(["--no-deps"] * wanted.no_deps)]
        # Build local packages afresh. Both uv and setuptools would reuse an earlier build after a change of source.
        options += ["--reinstall"] * bool(local_packages(wanted.packages, folder))
        settings = environment / "setuptools.cfg"
        settings.write_text(f"[build]\nbuild_base = {environment / 'build'}\n".replace("%", "%%"), "utf-8")
        arguments = ["pip", "install", *options, *wanted.packages]
        _uv(f"{manifest.name} could not be installed", folder, arguments, DIST_EXTRA_CONFIG=str(settings))
    for name, source in _stand_ins(wanted, folder).items():
        (next(environment.glob("[Ll]ib/**/site-packages")) / name).write_bytes(source)


def _create(manifest: Manifest, environment: Path, folder: Path) -> None:
    """Create the environment on a Python that is here already, or conda-forge's, or one that uv downloads."""
    version = manifest.python.version
    failure = (
        f"{manifest.name} needs Python {version}, which is not installed and could not be fetched. "
        f"Put python{version}, micromamba or conda on PATH, or name an interpreter with `executable` under [python]."
    )

    def create(python: str, *options: str) -> None:
        arguments = ["venv", "--no-project", "--python", python, *options, str(environment)]
        _uv(failure if version else f"{manifest.name}: no environment could be made", folder, arguments)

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
    _make_once(prefix, "", f"Python {version} from conda-forge", lambda: _run(failure, folder, command))
    return str(_python_in(prefix))


def _uv(failure: str, folder: Path, arguments: list[str], **variables: str) -> None:
    """Run uv with the user's own settings, such as a mirror, and none of a project's that could change a pin."""
    from uv import find_uv_bin

    options = []
    if not os.environ.get("UV_CONFIG_FILE") and not os.environ.get("UV_NO_CONFIG"):
        own = os.environ.get("APPDATA" if sys.platform == "win32" else "XDG_CONFIG_HOME") or Path.home() / ".config"
        system = os.environ.get("PROGRAMDATA") or "/etc"
        files = (Path(base, "uv/uv.toml") for base in (own, system))
        options = next((["--config-file", str(file)] for file in files if os.path.isfile(file)), ["--no-config"])
    variables |= {"UV_OVERRIDE": "", "UV_CONSTRAINT": ""}
    _run(failure, folder, [find_uv_bin(), "--quiet", *options, *arguments], variables)


def _run(
    failure: str,
    folder: Path,
    command: Sequence[str],
    variables: Mapping[str, str] = {},
    quote_output: bool = True,
    seconds: float | None = None,
) -> str:
    child = Child(command, folder, variables, merged=True)
    try:
        child.stdin.close()
        child.wait(seconds)
    finally:
        child.kill()
    said = as_message(child.stderr_tail)
    if child.process.returncode:
        raise SetupError(f"{failure}\n{said}" if quote_output else failure)
    return said
