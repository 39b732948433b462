"""The result log: JSON Lines from a header to a footer. docs/results.md is its reference."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from conformance.diagnosis.features import Feature
from conformance.drafts.proposals import Proposal
from conformance.judge.faults import Fault, Status
from conformance.transports.interface import Outcome
from conformance.util.errors import SetupError
from conformance.util.files import ANYONE
from conformance.util.text import counted
from conformance.vectors.derived import RESHAPED, before_diagnosis, is_narrowed
from conformance.vectors.manifest import Vector
from conformance.vectors.recipes import made
from conformance.vectors.selection import Selection

FORMAT = "vcon-conformance-results"
VERSION = 2
FILE_NAME = "results.jsonl"
SUMMARY_NAME = "summary.json"
PARTIAL_NAME = f"{FILE_NAME}.partial"
# More of what was left out for one reason than this is counted and not named.
_NAMED = 2

# A draft, an operation and the id of a vector.
Test = tuple[str, str, str]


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
    # The options that chose the interpreter, for the command that repeats a gap.
    python_options: tuple[str, ...] = ()
    # Whether the user asked to keep the values of their own vCons.
    shows_values: bool = False
    # Whether the run was interrupted and went on later, so that its answers may come from two versions of the code.
    resumed: bool = False
    # Those of `drafts` that were files of changes, so that the log opens without the files.
    proposals: tuple[Proposal, ...] = ()
    # After a merge: each implementation's name, with the `python_options` of the part that it came from.
    merged_python_options: tuple[tuple[str, tuple[str, ...]], ...] = ()

    def python_options_of(self, implementation: str) -> tuple[str, ...]:
        return dict(self.merged_python_options).get(implementation, self.python_options)


class LeftOut(Struct, frozen=True, omit_defaults=True):
    """Something given with --vectors that was not sent."""

    source: str
    reason: str
    # For a vCon of the user's own: the id that it has or would have had, and whether it has an error.
    vector: str | None = None
    invalid: bool = False


def left_out_lines(left_out: Iterable[LeftOut]) -> list[str]:
    """A line for each reason, with the first few names. Those of vCons come before those of other files."""
    sources: dict[str, list[str]] = defaultdict(list)
    for each in sorted(left_out, key=lambda each: not each.vector):
        sources[each.reason].append(each.source)
    return [
        f"{', '.join(names[:_NAMED])}{f' and {len(names) - _NAMED:,} more' * (len(names) > _NAMED)}: {reason}"
        for reason, names in sources.items()
    ]


class Reception(Struct, frozen=True, kw_only=True):
    """What `listen` received."""

    # How many documents had no error, had one, and got no verdict.
    sound: int
    faulty: int
    undecided: int
    # By draft, how many documents passed and failed under it.
    statuses: dict[str, dict[Status, int]]
    # How many documents show each cause, by `key_of`.
    showing: dict[str, int]
    # How many requests could not be judged for each reason, and how many carried no document.
    unjudged: dict[str, int]
    other_requests: int
    # Why the producer may not have sent all that it would, or empty.
    failure: str
    # The end of the command line that repeats the run.
    options: tuple[str, ...]

    @staticmethod
    def key_of(fault: Fault) -> str:
        return " ".join(fault.cause or ())

    @property
    def documents(self) -> int:
        return self.sound + self.faulty + self.undecided

    @property
    def shortfalls(self) -> list[str]:
        missed = (f"{counted(count, 'request')} not judged ({reason})" for reason, count in self.unjudged.items())
        return [*filter(None, [self.failure]), *missed]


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
    # Patterns for the rules that it claims to check.
    checks: tuple[str, ...] = ("*",)
    # Those that its manifest names.
    roles: tuple[str, ...] = ()
    # Digests of the vectors and of the adapter's files, by which a merge or a resumed run can tell a change.
    vectors_digest: str | None = None
    adapter_digest: str | None = None
    left_out: tuple[LeftOut, ...] = ()
    # Whether it runs this suite's own code, under whatever name.
    is_ours: bool = False
    # Set for a producer that `listen` received from. It has no adapter, and claims no operation.
    received: Reception | None = None


class Input(_Record, frozen=True):
    """A vector with its bytes, so that the log stands on its own."""

    draft: str
    vector: Vector
    # Empty for a large vector, whose recipe stands in.
    data: bytes
    # The vCon inside a generated signed form.
    inner: bytes | None = None
    # Set where the user's values are withheld. `data` is then a likeness, and these tell of the real document.
    digest: str | None = None
    features: tuple[Feature, ...] | None = None

    def as_sent_for(self, result: "Result") -> "Input":
        return self if result.sent is None else replace(self, data=result.sent)

    def in_full_for(self, result: "Result") -> "Input":
        """As it was sent, with the bytes even of a large vector."""
        recipe = self.vector.recipe_in(result.layout)
        return replace(self, data=made(recipe)) if recipe and result.outcome else self.as_sent_for(result)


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
    # Kept only where there is a fault, and the vector is not large.
    output: bytes | None = None
    # Sent only to make sense of another vector, and in no count.
    control: bool = False
    # For a document that shrinking made: the id of the smallest one that this shrinking found.
    near: str | None = None
    # For a signed or encrypted form: the header layout that was sent, and the bytes if they are not the input's.
    layout: str | None = None
    sent: bytes | None = None
    # For the vector that was tried in every header layout: those in which it was taken.
    layouts_taken: tuple[str, ...] | None = None

    @property
    def stands_for(self) -> str:
        """The id of the vector that it counts for, which for a reshaped one is that of the original."""
        name = self.vector
        return before_diagnosis(name) if RESHAPED in name and not is_narrowed(name) else name

    @property
    def test(self) -> Test:
        return self.draft, self.operation, self.stands_for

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
    # The permissions of its files, and of those made from it. They are never wider than those of its sources.
    mode: int = ANYONE
    # For a log of an earlier version: the digest of each implementation's results, as they were stored.
    stored_digests: dict[str, str] = field(default_factory=dict)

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

    def add_if_new(self, record: Record) -> bool:
        """Add a record, unless it is an input or an implementation that is there already. Says whether it did."""
        if isinstance(record, Input) and (record.draft, record.vector.id) in self.inputs:
            return False
        if isinstance(record, Implementation) and any(each.name == record.name for each in self.implementations):
            return False
        self.add(record)
        return True

    def finish(self, seconds: float) -> Footer:
        """Give the run its footer. Raises SetupError if it tested nothing, unless it is a shard, which may be empty."""
        if (
            all(each.control or each.status == "not-claimed" for each in self.results)
            and not self.header.selection.shard
        ):
            left_out = dict.fromkeys(each for claims in self.implementations for each in claims.left_out)
            reasons = "".join(f"\n{line}" for line in left_out_lines(left_out)[:5])
            reasons += "".join(
                f"\n{each.name} is tried only on those that claim its base" for each in self.header.proposals
            )
            raise SetupError(f"nothing was tested: no selected vector falls within what the adapters claim{reasons}")
        self.footer = Footer(len(self.results), round(seconds, 3))
        return self.footer

    def input_of(self, result: Result) -> Input:
        return self.inputs[result.draft, result.vector].as_sent_for(result)

    def records(self) -> Iterator[Header | Record]:
        yield self.header
        yield from self.implementations
        yield from self.inputs.values()
        yield from self.results
        if self.footer:
            yield self.footer


def digest_of(items: Iterable[object]) -> str:
    """A digest that is the same in any order, as the parts of a merged run have their own."""
    lines = sorted(msgspec.json.encode(item, order="sorted") for item in items)
    return "sha256:" + hashlib.sha256(b"\n".join(lines)).hexdigest()
