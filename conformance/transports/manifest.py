"""An adapter's manifest. docs/adapters.md is its reference."""

import os
import tomllib
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, field

from conformance.extensions.discovery import get_draft
from conformance.operations import OPERATIONS
from conformance.transports.http.tables import HttpTransport
from conformance.transports.mcp.tables import McpTransport
from conformance.transports.tables import Command, Table, check_pattern
from conformance.transports.variables import Variables
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.util.text import did_you_mean, quote

FORMAT_VERSION = 1


class PythonEnvironment(Table, frozen=True):
    # Either an interpreter that has the implementation, or what to install on first use.
    executable: str | None = None
    version: str | None = None
    packages: tuple[str, ...] = ()
    # Install the packages alone, without what they declare that they need.
    no_deps: bool = False
    # Modules that empty ones stand in for.
    stand_ins: tuple[str, ...] = ()
    # Whose installed version is reported.
    distribution: str | None = None
    # Whether the adapter imports the suite, and so runs in the suite's Python whatever `--python` says.
    suite: bool = False


class ImportTransport(Table, frozen=True):
    file: str


class ProcessTransport(Table, frozen=True):
    command: Command


class CliOperation(Table, frozen=True):
    command: Command
    accept_exit: tuple[int, ...] = (0,)
    # Shells use the statuses above these for a command that could not run or was killed.
    refuse_exit: tuple[int, ...] = tuple(range(1, 126))
    accept_pattern: str | None = None
    refuse_pattern: str | None = None
    crash_pattern: str | None = None

    def __post_init__(self) -> None:
        for pattern in (self.accept_pattern, self.refuse_pattern, self.crash_pattern):
            check_pattern(pattern)


class Manifest(Table, frozen=True):
    name: Annotated[str, Meta(min_length=1, max_length=100)]
    drafts: Annotated[tuple[str, ...], Meta(min_length=1)]
    format_version: int = FORMAT_VERSION
    version: str = ""
    description: str = ""
    forms: tuple[Literal["unsigned", "signed", "encrypted", "gzip"], ...] = ("unsigned",)
    extensions: tuple[str, ...] = ()
    # The draft that it upgrades every document to when it reads one.
    migrates_on_load: str | None = None
    # Environment variables that have to be set.
    requires: tuple[str, ...] = ()
    # The configuration under test, recorded with the results.
    options: dict[str, str] = field(default_factory=dict)
    python: PythonEnvironment = PythonEnvironment()
    import_: ImportTransport | None = field(name="import", default=None)
    process: ProcessTransport | None = None
    cli: dict[str, CliOperation] | None = None
    http: HttpTransport | None = None
    mcp: McpTransport | None = None

    def __post_init__(self) -> None:
        if sum(bool(transport) for transport in (self.import_, self.process, self.cli, self.http, self.mcp)) != 1:
            raise ValueError("a manifest has exactly one of [import], [process], [cli.OPERATION], [http] and [mcp]")
        for operation in self.cli or ():
            if operation not in OPERATIONS:
                raise ValueError(f"there is no operation {quote(operation)}{did_you_mean(operation, OPERATIONS)}")

    @property
    def checks(self) -> tuple[str, ...]:
        """Patterns for the rules that its `validate` claims to check."""
        server = self.http or self.mcp
        return server.checks if server else ("*",)

    @property
    def commands(self) -> list[tuple[str, ...]]:
        tables = [self.process, self.mcp, self.http and self.http.server, *(self.cli or {}).values()]
        return [table.command for table in tables if table]

    def unset_variables(self) -> list[str]:
        return [name for name in self.requires if not os.environ.get(name)]


def load_manifest(path: Path) -> Manifest:
    try:
        table = tomllib.loads(stored.read_bytes(path).decode("utf-8-sig"))
        if isinstance(version := table.get("format_version"), int) and version > FORMAT_VERSION:
            raise ValueError(f"format version {version} needs a later release of vcon-conformance")
        manifest = msgspec.convert(table, Manifest)
    except UnicodeDecodeError:
        raise SetupError(f"{path}: the manifest is not UTF-8; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise SetupError(f"{path}: not TOML, as a manifest such as adapter.toml is: {error}") from None
    except (ValueError, RecursionError) as error:
        raise SetupError(f"{path}: {str(error).replace('`$.', '`')}") from None
    try:
        drafts = tuple(dict.fromkeys(get_draft(draft).name for draft in manifest.drafts))
        upgraded = manifest.migrates_on_load and get_draft(manifest.migrates_on_load).name
    except SetupError as error:
        raise SetupError(f"{path}: {error}") from None
    manifest = msgspec.structs.replace(manifest, drafts=drafts, migrates_on_load=upgraded)
    return _with_labels(manifest) if manifest.http or manifest.mcp else manifest


def _with_labels(manifest: Manifest) -> Manifest:
    """Only whoever runs a server knows its release and its backend, so these can come from the environment."""
    variables = Variables(manifest.name)

    def label(template: str) -> str:
        return variables.secrets.message(variables.fill(template, {}))

    options = {name: label(template) for name, template in manifest.options.items()}
    return msgspec.structs.replace(manifest, version=label(manifest.version), options=options)
