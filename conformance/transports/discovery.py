"""From a name or a path to an adapter that is ready to start."""

import hashlib
import os
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from conformance.transports import worker
from conformance.transports.command_line import CliAdapter
from conformance.transports.environments import chosen_interpreter, is_managed, local_packages
from conformance.transports.fingerprints import fingerprint, named_sources
from conformance.transports.guard import GuardedAdapter
from conformance.transports.interface import Adapter
from conformance.transports.manifest import Manifest, PythonEnvironment, load_manifest
from conformance.transports.variables import fill
from conformance.util import bundled
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, printable, quote

MANIFEST = "adapter.toml"
ENTRY_POINTS = "vcon_conformance.adapters"
_OUR_ADAPTERS = ("reference", "example-store", "example-store-faulty")


@dataclass(frozen=True)
class Target:
    """An implementation to be tested."""

    # What the user typed, for the command that repeats a result.
    reference: str
    manifest: Manifest
    # Paths in the manifest are relative to this.
    folder: Path

    def digest(self) -> str:
        """Changes with the manifest, the shim, the files that the commands name and the local packages."""
        manifest = self.manifest
        files = fingerprint([*self._sources(), *local_packages(manifest.python.packages, self.folder)])
        return hashlib.sha256(msgspec.json.encode((manifest, files))).hexdigest()

    def is_ours(self) -> bool:
        """Whether it runs the suite's own code: its manifest says so, or it has a file of one of our own adapters."""
        if self.manifest.python.suite:
            return True
        ours = {path.read_bytes() for name in _OUR_ADAPTERS for path in (bundled.ADAPTERS / name).glob("*.py")}
        scripts = (path for path in self._sources() if path.suffix == ".py" and path.is_file())
        return any(os.access(path, os.R_OK) and path.read_bytes() in ours for path in scripts)

    def _sources(self) -> list[Path]:
        manifest = self.manifest
        commands = [list(map(fill, command)) for command in manifest.commands]
        if manifest.import_ or manifest.process:
            # A command such as `cargo run` names no file, and builds the project in its folder.
            commands.append([manifest.import_.file if manifest.import_ else "."])
        return named_sources(commands, self.folder)

    def adapter(self, timeout: float) -> Adapter:
        return GuardedAdapter(self.bare_adapter(timeout), self.manifest)

    def bare_adapter(self, timeout: float) -> Adapter:
        """The transport alone, which hides no secret and asks no control again."""
        manifest = self.manifest
        if unset := manifest.unset_variables():
            what = f"the environment variable{'s' * (len(unset) > 1)} {', '.join(unset)}"
            raise SetupError(f"{manifest.name} needs {what}; its manifest in {self.folder} says what for")
        if manifest.cli:
            return CliAdapter(manifest, self.folder, timeout)
        if manifest.process:
            return worker.process_adapter(manifest, self.folder, timeout)
        if manifest.http:
            from conformance.transports.http.adapter import HttpAdapter

            return HttpAdapter(manifest, self.folder, timeout)
        if manifest.mcp:
            from conformance.transports.mcp.adapter import McpAdapter

            return McpAdapter(manifest, self.folder, timeout)
        return worker.import_adapter(manifest, self.folder, timeout)


class PythonChoice(NamedTuple):
    """The interpreters or virtual environments that the user has named, as typed."""

    # This replaces the manifest's environment.
    python: str | None = None
    # This serves only where the manifest names none.
    default_python: str | None = None

    @property
    def options(self) -> tuple[str, ...]:
        """What a command needs to make the same choice."""
        named = zip(("--python", "--default-python"), self, strict=True)
        return tuple(part for option, path in named if path for part in (option, path))

    def applied_to(self, manifest: Manifest) -> Manifest:
        own = manifest.python
        has_own = bool(own.executable) or is_managed(own)
        if own.suite or not manifest.runs_python:
            if self.python is not None:
                note = f"{manifest.name} does not run in {chosen_interpreter(self.python)}, and is tested as usual."
                print(printable(note), file=sys.stderr)
            return manifest
        chosen = self.default_python if self.python is None and not has_own else self.python
        if chosen is None:
            return manifest
        python = PythonEnvironment(chosen_interpreter(chosen), distribution=own.distribution)
        # A version in the manifest is that of the environment that it names.
        return replace(manifest, python=python, version_template="" if has_own else manifest.version_template)


def built_in() -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(bundled.ADAPTERS.glob(f"*/{MANIFEST}"))}


def find_target(reference: str, python: PythonChoice | None = None) -> Target:
    """Find a built-in name, a manifest or its folder, or the name of an entry point, in that order."""
    path = built_in().get(reference.lower())
    if path is None:
        is_path = Path(reference).is_file() or (Path(reference) / MANIFEST).is_file()
        path = Path(reference) if is_path else _plugged_in(reference)
    if path.is_dir():
        path /= MANIFEST
    manifest = load_manifest(path)
    return Target(reference, python.applied_to(manifest) if python else manifest, path.absolute().parent)


def plug_in_names() -> list[str]:
    from importlib.metadata import entry_points

    return sorted(entry_points(group=ENTRY_POINTS).names)


def _plugged_in(name: str) -> Path:
    from importlib.metadata import entry_points

    for entry_point in entry_points(group=ENTRY_POINTS, name=name):
        try:
            return Path(entry_point.load())
        except Exception as error:
            raise SetupError(f"the entry point {name} does not give a manifest's path: {error}") from None
    names = [*built_in(), *plug_in_names()]
    hint = did_you_mean(name, names) or f"; the names are {', '.join(names)}"
    raise SetupError(f"{quote(name, 200)} is neither a manifest that exists nor the name of an adapter{hint}")
