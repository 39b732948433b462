"""One cell of a grid, as interop.json has it."""

from typing import Literal

from msgspec import Struct

from conformance.judge.faults import Difference

# neither: the text allows what both did.
Blame = Literal["writer", "reader", "neither"]
State = Literal["works", "fails", "no shared syntax", "not answered", "unavailable"]

# Stands for the exchange in a cell that holds a team's own results on the golden vectors.
GOLDEN = "golden"


class FailedTask(Struct, frozen=True, omit_defaults=True):
    """How a failure shows on one document."""

    task: str
    # What the implementation that failed said, and what the validator said of the document.
    answer: str = ""
    finding: str = ""
    difference: Difference | None = None
    # The name under which the reader's answer is kept.
    output: str = ""


class Failure(Struct, frozen=True):
    blame: Blame
    draft: str
    section: str
    pointer: str
    message: str
    # The tasks that show it. The first is the evidence.
    tasks: tuple[str, ...]
    # What the one that failed said.
    answer: str = ""
    # The same for the same cause, in any cell and round.
    cause: str = ""
    cases: tuple[FailedTask, ...] = ()
    # Whether there is no document, so that the words are the writer's.
    is_unwritten: bool = False
    # Whether the task still gets through: the reader changed only what it need not keep, or took an invalid document.
    is_tolerated: bool = False


class Pairing(Struct, frozen=True):
    """What one reader did with what one writer made."""

    exchange: str
    writer: str
    reader: str
    state: State
    # The writer's.
    draft: str = ""
    passed: int = 0
    tried: int = 0
    problems: tuple[Failure, ...] = ()
    # Of those that passed: the signature verified, and the reader did not hand back the payload.
    verdict_only: int = 0
    # Of those that passed: the reader changed something that it is not bound to keep.
    altered: int = 0
    # The tasks that passed, and those that the reader has yet to answer.
    through: tuple[str, ...] = ()
    waiting: tuple[str, ...] = ()
    # How many further documents the reader has no call for, or does not claim.
    declined: int = 0
    # For a team whose files have several labels, and so several rows: the label of this one.
    part: str = ""
    # How many further tasks the writer has no call or no answer for.
    unwritten: int = 0
    # Of those that passed: the reader did not save the document, or had no call for something that it was asked.
    in_part: int = 0
    # Of those that passed: the document does not say what its task said.
    untrue: int = 0
    # Of those that passed: the tasks whose document is invalid.
    invalid: tuple[str, ...] = ()

    @property
    def is_whole(self) -> bool:
        """Whether both did all that there was to do. Only then is a cell green."""
        lacking = self.waiting, self.declined, self.unwritten, self.in_part, self.untrue, self.verdict_only
        return not any(lacking) and not self.invalid

    @property
    def is_scored(self) -> bool:
        return self.state in ("works", "fails")

    @property
    def row(self) -> str:
        return f"{self.writer} ({self.part})" if self.part else self.writer

    @property
    def place(self) -> tuple[str, str, str]:
        return self.exchange, self.row, self.reader

    @property
    def failed(self) -> set[str]:
        return {task for each in self.problems if not each.is_tolerated for task in each.tasks}

    def at_fault(self, failure: Failure) -> list[str]:
        """The teams that have to look at it, which are both where neither is to blame."""
        parties = {"writer": [self.writer], "reader": [self.reader], "neither": [self.writer, self.reader]}
        return list(dict.fromkeys(parties[failure.blame]))

    def speaker_of(self, failure: Failure) -> str:
        return self.writer if failure.is_unwritten else self.reader


class SharedDocument(Struct, frozen=True):
    """A document that some cell is about."""

    writer: str
    source: str
    draft: str
    task: str
    summary: str
    # The name under which the writer's answer is kept.
    name: str
