"""A child's standard input and output, where a full or silent pipe cannot outlast a deadline."""

import os
import select
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader, RawIOBase
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

# Windows cannot poll a pipe, so a thread does the waiting there.
_CAN_POLL = hasattr(select, "poll")
# One wait is at most this long, because poll takes milliseconds as a C int.
_LONGEST_POLL_SECONDS = 86_400
# The most that Linux lets anyone's pipe hold. A large document then changes hands 16 times less often.
_PIPE_BYTES = 1 << 20


class _Pipe(RawIOBase):
    """One end. Reading and writing raise TimeoutError once `deadline`, on the clock of time.monotonic, has passed."""

    deadline = 0.0

    def __init__(self, file: IO[bytes], is_for_writing: bool) -> None:
        self._file = open(file.fileno(), "wb" if is_for_writing else "rb", buffering=0, closefd=False)  # noqa: SIM115
        self._poll = select.poll() if _CAN_POLL else None
        if self._poll:
            os.set_blocking(file.fileno(), False)
            self._poll.register(file, select.POLLOUT if is_for_writing else select.POLLIN)
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):
                fcntl.fcntl(file, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        if self._poll:
            return self._in_time(lambda: self._file.readinto(buffer))
        # Read into a buffer of our own, so that a thread that is given up on does not hold the caller's.
        own = bytearray(len(view := memoryview(buffer)))
        count = self._in_time(lambda: self._file.readinto(own))
        view[:count] = own[:count]
        return count

    def write_all(self, data: bytes) -> None:
        left = memoryview(data)
        if self._poll:
            # The pipe nearly always has room, so there is nothing to wait for.
            left = left[self._file.write(left) or 0 :]
        while left:
            left = left[self._in_time(lambda: self._file.write(left)) :]  # noqa: B023

    def _in_time(self, transfer: Callable[[], int | None]) -> int:
        while (seconds := self.deadline - time.monotonic()) > 0:
            if not self._poll:
                return _in_a_thread(transfer, seconds)
            if self._poll.poll(1000 * min(seconds, _LONGEST_POLL_SECONDS)) and (count := transfer()) is not None:
                return count
        raise TimeoutError


def _in_a_thread(transfer: Callable[[], int | None], seconds: float) -> int:
    outcome: SimpleQueue[int | OSError] = SimpleQueue()

    def attempt() -> None:
        try:
            outcome.put(transfer() or 0)
        except OSError as error:
            outcome.put(error)

    Thread(target=attempt, daemon=True).start()
    with suppress(Empty):
        if isinstance(count := outcome.get(timeout=seconds), OSError):
            raise count
        return count
    raise TimeoutError


class Pipes:
    def __init__(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        self._requests, self._replies = _Pipe(stdin, is_for_writing=True), _Pipe(stdout, is_for_writing=False)
        reader = BufferedReader(self._replies, 1 << 16)
        # Both raise TimeoutError when the time that `send` was given is up.
        self.readline, self.read = reader.readline, reader.read

    def send(self, *pieces: bytes, timeout: float) -> None:
        """Write and start the clock. If the child has stopped reading, its output will show why."""
        self._requests.deadline = self._replies.deadline = time.monotonic() + timeout
        try:
            # Small pieces go as one, so that the child wakes once. Large ones are not copied.
            for data in pieces if sum(map(len, pieces)) > _PIPE_BYTES else [b"".join(pieces)]:
                self._requests.write_all(data)
        except TimeoutError:
            raise
        except OSError:
            pass
