"""Child processes that cannot block the run or outlive it."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from threading import Thread
from typing import IO, cast

from conformance.errors import SetupError

_TAIL_BYTES = 16 * 1024


class Child:
    """A process in a group of its own, with pipes. Only the end of its standard error is kept."""

    def __init__(
        self, command: Sequence[str], folder: Path, environment: Mapping[str, str] | None = None, merged: bool = False
    ) -> None:
        """With `merged`, standard output is treated as part of standard error."""
        try:
            self.process = subprocess.Popen(
                command,
                cwd=folder,
                env=os.environ | dict(environment) if environment else None,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if merged else subprocess.PIPE,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise SetupError(f"cannot run {command[0]}: {getattr(error, 'strerror', None) or error}") from None
        self.stdin = cast(IO[bytes], self.process.stdin)
        self.stdout = cast(BufferedReader, self.process.stdout)
        self.stderr_tail = b""
        self._killed = False
        self._drain = Thread(target=self._keep_tail, args=(self.process.stderr or self.stdout,), daemon=True)
        self._drain.start()

    def _keep_tail(self, stream: BufferedReader) -> None:
        with stream:
            while piece := stream.read1(1 << 16):
                self.stderr_tail = (self.stderr_tail + piece)[-_TAIL_BYTES:]

    def wait(self, timeout: float) -> bool:
        """Whether the process ended in time. Popen.wait with a time-out polls, which delays each short command."""
        waiter = Thread(target=self.process.wait, daemon=True)
        waiter.start()
        waiter.join(timeout)
        return not waiter.is_alive()

    def kill(self) -> None:
        """End the process and all that it started, and collect what it last said."""
        if self._killed:
            return
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(self.process.pid)], capture_output=True)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self._killed = True
        self._drain.join(1)

    def close_pipes(self) -> None:
        for pipe in (self.stdin, self.stdout):
            with suppress(OSError):
                pipe.close()

    def ending(self) -> str:
        status = self.process.returncode
        return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
