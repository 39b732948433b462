"""What the runner asks of every transport."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from types import TracebackType
from typing import Any, Literal, Self

from msgspec import Struct

# unsupported: the implementation says that it has no way to be asked this.
Outcome = Literal["ok", "refused", "unsupported", "crash", "timeout"]


class Request(Struct, frozen=True):
    operation: str
    document: bytes
    arguments: Mapping[str, Any] = {}


class Answer(Struct, frozen=True, omit_defaults=True):
    outcome: Outcome
    document: bytes | None = None
    message: str = ""
    # What a crash shows about the adapter, for `adapter check`: one of the three below, or nothing.
    reason: str = ""


# The worker's line was no reply; the command ended without a verdict; the exception came from the shim itself.
NO_REPLY, NO_VERDICT, IN_SHIM = "no-reply", "no-verdict", "in-shim"


def timed_out(timeout: float, detail: str = "") -> Answer:
    return Answer("timeout", message=f"no answer within {timeout:g} s{detail}")


class Identity(Struct, frozen=True):
    """What a started adapter reports about itself."""

    operations: tuple[str, ...]
    version: str = ""
    runtime: str = ""
    # What else a worker offers, which can be a misspelt operation.
    others: tuple[str, ...] = ()


class Adapter(ABC):
    """A context manager that starts the implementation and leaves nothing of it running."""

    transport: str
    identity: Identity
    # How many calls can be under way at once.
    concurrency = 1

    @abstractmethod
    def start(self) -> Identity:
        """Raises SetupError if the implementation will not start."""

    @abstractmethod
    def call(self, request: Request) -> Answer:
        """Whatever the implementation does is an answer. Only a broken adapter or an outage raises SetupError."""

    def controls(self) -> dict[str, Request]:
        """By operation, a call that was accepted at the start and can be repeated."""
        return {}

    def adopt_controls(self, accepted: Iterable[Request]) -> None:  # noqa: B027
        """Take as controls these calls, which another copy of the implementation has accepted."""

    def confirm(self) -> None:  # noqa: B027
        """Raises SetupError unless the answers since the last confirmation came from a working implementation."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        try:
            self.identity = self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        self.close()
