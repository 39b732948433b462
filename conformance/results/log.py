"""The result log: JSON Lines from a header to a footer. docs/results.md is its reference."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from msgspec import Struct

from conformance.judge.faults import Fault, Status
from conformance.operations import OPERATIONS
from conformance.transports.interface import Outcome
from conformance.util import stored
from conformance.util.errors import SetupError
from conformance.vectors.manifest import Vector, find_loop
from conformance.vectors.selection import Selection

FORMAT = "vcon-conformance-results"
VERSION = 1
FILE_NAME = "results.jsonl"
PARTIAL_NAME = f"{FILE_NAME}.partial"


class Header(Struct, frozen=True):
    format: str
    version: int
    suite_version: str
    started: str
    timeout: float
    selection: Selection
    # As given with --draft, --vectors and --extension.
    drafts: tuple[str, ...] = ()
    vector_folders: tuple[str, ...] = ()
    extension_folders: tuple[str, ...] = ()


class _Record(Struct, frozen=True, tag_field="record", tag=str.lower, omit_defaults=True):
    pass


class Implementation(_Record, frozen=True):
    name: str
    version: str
    # The name or path that was given to `run`.
    adapter: str
    transport: str
    runtime: str
    drafts: tuple[str, ...]
    forms: tuple[str, ...]
    extensions: tuple[str, ...]
    operations: tuple[str, ...]
    options: dict[str, str]
    # The draft that it upgrades older documents to as it loads them.
    migrates_on_load: str | None = None
    # In a shard: of all the vectors that were split up, so that a merge can tell that they were the same.
    vectors_digest: str | None = None


class Input(_Record, frozen=True):
    """A vector with its bytes, so that the log stands on its own."""

    draft: str
    vector: Vector
    data: bytes


class Result(_Record, frozen=True):
    implementation: str
    operation: str
    draft: str
    vector: str
    status: Status
    # None if the vector was not sent.
    outcome: Outcome | None = None
    message: str = ""
    faults: tuple[Fault, ...] = ()
    # Kept only where there is a fault.
    output: bytes | None = None
    # Sent only to make sense of another vector, and in no count.
    control: bool = False

    @property
    def key(self) -> tuple[str, str, str, str]:
        return self.implementation, self.draft, self.operation, self.vector


class Footer(_Record, frozen=True):
    results: int
    seconds: float


Record = Implementation | Input | Result | Footer


@dataclass
class Run:
    header: Header
    implementations: list[Implementation] = field(default_factory=list)
    # By draft and vector id.
    inputs: dict[tuple[str, str], Input] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)
    footer: Footer | None = None

    def add(self, record: Record) -> None:
        match record:
            case Result():
                self.results.append(record)
            case Input():
                self.inputs[record.draft, record.vector.id] = record
            case Implementation():
                self.implementations.append(record)
            case Footer():
                self.footer = record

    def input_of(self, result: Result) -> Input:
        return self.inputs[result.draft, result.vector]

    def records(self) -> Iterator[Header | Record]:
        yield self.header
        yield from self.implementations
        yield from self.inputs.values()
        yield from self.results
        if self.footer:
            yield self.footer


def read_run(path: Path) -> Run:
    """Read a log, or the one in a folder. One that was cut short or does not hang together is refused."""
    if path.is_dir():
        path = _log_in(path)
    run = read_partial_run(path)
    if problem := next(_inconsistencies(run), None):
        raise SetupError(f"{path}: {problem}")
    return run


def _log_in(folder: Path) -> Path:
    for name in (FILE_NAME, PARTIAL_NAME):
        if (folder / name).exists():
            return folder / name
    inner = sorted(path.parent.name for path in folder.glob(f"*/{FILE_NAME}"))
    hint = f"; name the runs inside it, such as {folder / inner[0]}" if inner else ""
    raise SetupError(f"{folder} is not the folder of a run, as it has no {FILE_NAME}{hint}")


def read_partial_run(path: Path) -> Run:
    """The records up to where the run stopped, which can be in the middle of a line."""
    first, *lines = stored.read_bytes(path).splitlines(keepends=True) or [b""]
    stored.check_stamp(first, FORMAT, VERSION, path)
    run = Run(stored.decode(first, Header, path))
    for number, line in enumerate(lines, 2):
        if line.isspace():
            continue
        try:
            run.add(stored.decode(line, Record, f"{path}, line {number}"))  # type: ignore[arg-type]
        except SetupError:
            if line.endswith(b"\n"):
                raise
    return run


def _inconsistencies(run: Run) -> Iterator[str]:
    if run.footer is None:
        yield "the run was cut short, so it gives no verdict"
    elif run.footer.results != len(run.results):
        yield "results are missing or were added"
    names = {implementation.name for implementation in run.implementations}
    for result in run.results:
        if result.implementation not in names or (result.draft, result.vector) not in run.inputs:
            yield f"the result for {result.vector} names an implementation or a vector that the log lacks"
        elif result.operation not in OPERATIONS:
            yield f"the operation {result.operation} needs a later release of vcon-conformance"
    if len(names) != len(run.implementations):
        yield "two implementations have the same name"
    for draft in {draft for draft, _ in run.inputs}:
        if looped := find_loop({name: each.vector for (own, name), each in run.inputs.items() if own == draft}):
            yield f"the vector {looped} is made from itself"
