"""An adapter's manifest. docs/adapters.md is its reference."""

import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, field

from conformance.drafts.proposals import is_path, proposed
from conformance.extensions.discovery import get_draft
from conformance.operations import OPERATIONS, Role
from conformance.transports.http.tables import HttpTransport
from conformance.transports.mcp.tables import McpTransport
from conformance.transports.redaction import HIDDEN, Secrets, credentials_in, is_label
from conformance.transports.tables import Command, Table, check_operations, check_pattern
from conformance.transports.variables import fill, value_of, variables_in
from conformance.util import limits, stored
from conformance.util.errors import SetupError

FORMAT_VERSION = 1
_SETTINGS = ("option_templates", "headers", "query", "json", "environment", "arguments")


class PythonEnvironment(Table, frozen=True):
    # Either an interpreter that has the implementation, or what to install on first use.
    executable: str | None = None
    version: str | None = None
    packages: tuple[str, ...] = ()
    # Install the packages alone, without what they declare that they need.
    no_deps: bool = False
    # Modules that empty ones stand in for.
    stand_ins: tuple[str, ...] = ()
    # The package whose installed version is reported.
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
    # The default stops at 125, since shells use higher statuses for a command that could not run or was killed.
    refuse_exit: tuple[int, ...] = tuple(range(1, 126))
    # How it says that it has no call for one question, scenario or change.
    unsupported_exit: tuple[int, ...] = ()
    unsupported_pattern: str | None = None
    accept_pattern: str | None = None
    refuse_pattern: str | None = None
    crash_pattern: str | None = None

    def __post_init__(self) -> None:
        for pattern in (self.unsupported_pattern, self.accept_pattern, self.refuse_pattern, self.crash_pattern):
            check_pattern(pattern)


class Manifest(Table, frozen=True):
    name: Annotated[str, Meta(min_length=1, max_length=100)]
    drafts: Annotated[tuple[str, ...], Meta(min_length=1)]
    format_version: int = FORMAT_VERSION
    version_template: str = field(name="version", default="")
    description: str = ""
    forms: tuple[Literal["unsigned", "signed", "encrypted", "gzip"], ...] = ("unsigned",)
    extensions: tuple[str, ...] = ()
    # Offering an operation claims its role. Only `validator` has to be named here.
    roles: tuple[Role, ...] = ()
    # The draft that it upgrades every document to when it reads one.
    migrates_on_load: str | None = None
    # By operation and name, the library's further ways of doing the same, each with patterns for its vectors.
    ways: dict[str, dict[Annotated[str, Meta(pattern=r"^[\w.-]+$")], tuple[str, ...]]] = field(default_factory=dict)
    # Environment variables that have to be set.
    requires: tuple[str, ...] = ()
    # The configuration under test, as the manifest has it. `options` is what may be recorded of it.
    option_templates: dict[str, str] = field(name="options", default_factory=dict)
    # The options and environment variables whose values may be shown.
    public: tuple[str, ...] = ()
    # The most calls that may be under way at once, in all its copies. With 1, no other adapter runs beside it either.
    concurrency: Annotated[int, Meta(ge=1, le=32)] = limits.COPIES
    python: PythonEnvironment = PythonEnvironment()
    import_: ImportTransport | None = field(name="import", default=None)
    process: ProcessTransport | None = None
    cli: dict[str, CliOperation] | None = None
    http: HttpTransport | None = None
    mcp: McpTransport | None = None

    def __post_init__(self) -> None:
        if sum(bool(transport) for transport in (self.import_, self.process, self.cli, self.http, self.mcp)) != 1:
            raise ValueError("a manifest has exactly one of [import], [process], [cli.OPERATION], [http] and [mcp]")
        check_operations((*(self.cli or ()), *self.ways))
        if self.ways and not (self.import_ or self.process):
            raise ValueError("only [import] and [process] can have [ways]")
        for name, table in (self.cli or {}).items():
            if (table.unsupported_exit or table.unsupported_pattern) and not OPERATIONS[name].partly_offered:
                raise ValueError(f"{name} cannot be offered in part; remove unsupported_exit and unsupported_pattern")

    @property
    def checks(self) -> tuple[str, ...]:
        """Patterns for the rules that its `validate` claims to check."""
        server = self.http or self.mcp
        return server.checks if server else ("*",)

    @property
    def runs_alone(self) -> bool:
        """Whether no other adapter may run meanwhile. A command is run on all cores anyway.

        Only a server that the run starts, on a port of its choice and with no setting from outside, is surely nobody
        else's.
        """
        if self.http and self.http.server:
            texts = [text for _, text in _texts(self)]
            is_own = any("{port}" in text for text in texts) and "{port}" in (self.http.url or "{port}")
            return self.concurrency == 1 or not is_own or bool(self.requires) or any(map(variables_in, texts))
        return self.concurrency == 1 or not (self.import_ or self.process)

    @property
    def most_copies(self) -> int:
        """How many workers may each start one for themselves."""
        return self.concurrency if self.import_ or self.process else 1

    @property
    def commands(self) -> list[tuple[str, ...]]:
        tables = [self.process, self.mcp, self.http and self.http.server, *(self.cli or {}).values()]
        return [table.command for table in tables if table]

    @property
    def runs_python(self) -> bool:
        """Whether anything depends on the environment under [python]."""
        places = (place in text for _, text in _texts(self) for place in ("{python}", "{bin}"))
        return bool(self.import_ or self.python.distribution) or any(places)

    @property
    def version(self) -> str:
        return self.secrets().message(fill(self.version_template))

    @property
    def options(self) -> dict[str, str]:
        """The options as they may be logged."""
        return {
            name: fill(template) if self._may_show(name, template) else HIDDEN
            for name, template in self.option_templates.items()
        }

    def unset_variables(self) -> list[str]:
        named = (name for _, text in _texts(self) for name in variables_in(text, needed_only=True))
        return [name for name in dict.fromkeys((*self.requires, *named)) if not value_of(name)]

    def secrets(self) -> Secrets:
        """The values of the variables that it names, and the settings that it spells out and that are no labels."""
        texts = [text for _, text in _texts(self)]
        variables = {*self.requires, *(name for text in texts for name in variables_in(text))}
        variables -= self._public_variables()
        values = [*map(value_of, variables), *(found for text in texts for found in credentials_in(fill(text)))]
        for name, text in _settings(self):
            if not self._may_show(name, text) and not any(map(value_of, variables_in(text))):
                # In a header, the key follows a word such as Bearer.
                values += [fill(text), fill(text).rpartition(" ")[2]]
        return Secrets(values)

    def _public_variables(self) -> set[str]:
        options = (text for name, text in self.option_templates.items() if name in self.public)
        in_version = (name for name in variables_in(self.version_template) if is_label(name, ""))
        return {*self.public, *in_version, *(name for text in options for name in variables_in(text))}

    def _may_show(self, name: str, template: str) -> bool:
        if filled := set(filter(value_of, variables_in(template))):
            return filled <= self._public_variables()
        return name in self.public or is_label(name, fill(template))


def _texts(value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each string of a manifest but its description, with the keys that lead to it."""
    if isinstance(value, Table):
        value = {key: member for key, member in msgspec.structs.asdict(value).items() if key != "description"}
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, dict):
        yield from (found for key, member in value.items() for found in _texts(member, (*path, key)))
    elif isinstance(value, tuple | list):
        yield from (found for member in value for found in _texts(member, path))


def _settings(manifest: Manifest) -> list[tuple[str, str]]:
    """The name and text of each value that is handed to the implementation under a name."""
    return [(path[-1], text) for path, text in _texts(manifest) if len(path) > 1 and path[-2] in _SETTINGS]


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
        if any(is_path(name) or proposed(name.lower()) for name in (*manifest.drafts, manifest.migrates_on_load or "")):
            raise SetupError("a file of changes cannot be claimed; claim its base, and give the file with --draft")
        drafts = tuple(dict.fromkeys(get_draft(draft).name for draft in manifest.drafts))
        upgraded = manifest.migrates_on_load and get_draft(manifest.migrates_on_load).name
    except SetupError as error:
        raise SetupError(f"{path}: {error}") from None
    return msgspec.structs.replace(manifest, drafts=drafts, migrates_on_load=upgraded)
