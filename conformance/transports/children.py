"""Child processes that cannot block the run or outlive it."""

import atexit
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from io import BufferedReader
from itertools import count
from pathlib import Path
from threading import Event, Lock, Thread
from typing import IO, cast

from conformance.transports import warden
from conformance.transports.programs import as_started
from conformance.util.errors import SetupError

_TAIL_BYTES = 16 * 1024
_LOG_SECONDS = 0.02
# Every descendant of ours inherits this variable, and no other process has it.
_MARK = f"VCON_CONFORMANCE_CHILD_{os.urandom(8).hex().upper()}"
_serials = count()
_warden_lock = Lock()


@cache
def _warden() -> IO[bytes]:
    command = [sys.executable, "-I", "-S", warden.__file__, f"{_MARK}="]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True)
    atexit.register(process.communicate)
    return cast(IO[bytes], process.stdin)


def _tell_warden(line: str) -> None:
    if sys.platform != "win32":
        # Writing raises ValueError in a thread that outlives the warden at exit.
        with _warden_lock, suppress(OSError, ValueError):
            _warden().write(line.encode())


def start_warden() -> None:
    """Start the process that cleans up after us, unless it runs. Workers that are forked later share it."""
    _tell_warden("")


def kill_tree(process: int) -> None:
    """End a process and its descendants on Windows, which has no groups to signal."""
    subprocess.run(["taskkill", "/T", "/F", "/PID", str(process)], capture_output=True)


class Child:
    """A process in a group of its own, with pipes. Only the end of its standard error is kept."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        environment: Mapping[str, str] | None = None,
        merged: bool = False,
        shown_on: int | None = None,
    ) -> None:
        """With `merged`, standard output is treated as part of standard error.

        With `shown_on` it has no pipes. Its standard output is that descriptor, and its other streams are ours.
        """
        pipe = subprocess.PIPE if shown_on is None else None
        self._serial = f"{os.getpid()}.{next(_serials)}"
        start_warden()
        try:
            self.process = subprocess.Popen(
                as_started(command, folder, (environment or {}).get("PATH")),
                cwd=folder,
                env={**os.environ, **(environment or {}), _MARK: self._serial},
                stdin=pipe,
                stdout=shown_on or pipe,
                stderr=subprocess.STDOUT if merged else pipe,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise SetupError(f"cannot run {command[0]}: {getattr(error, 'strerror', None) or error}") from None
        _tell_warden(f"+{self.process.pid}\n")
        self.stdin = cast(IO[bytes], self.process.stdin)
        self.stdout = cast(BufferedReader, self.process.stdout)
        self.stderr_tail = b""
        self._ended = Event()
        self._killing = Lock()
        self._killed = False
        self._drain = Thread(target=self._keep_tail, args=(self.process.stderr or self.stdout, merged), daemon=True)
        self._drain.start()
        Thread(target=self._watch, daemon=True).start()

    def _keep_tail(self, stream: BufferedReader | None, is_log: bool) -> None:
        if stream is None:
            return
        with stream:
            while piece := stream.read1(1 << 16):
                if len(tail := self.stderr_tail + piece) > _TAIL_BYTES:
                    # Drop the line that is cut, since half of a secret would not be recognised.
                    tail = tail[-_TAIL_BYTES:].partition(b"\n")[2] or tail[-_TAIL_BYTES:]
                self.stderr_tail = tail
                if is_log and len(piece) < _TAIL_BYTES:
                    # A server logs each request, and waking for each line would hold up the thread that makes them.
                    self._ended.wait(_LOG_SECONDS)

    def _watch(self) -> None:
        self.process.wait()
        self._ended.set()

    def wait(self, timeout: float | None) -> bool:
        """Whether the process ended in time. Popen.wait with a time-out polls, which delays each short command."""
        return self._ended.is_set() if timeout == 0 else self._ended.wait(timeout)

    def terminate(self) -> None:
        """Ask the process and all that it started to end. Windows has no way to ask."""
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGTERM)

    def kill(self) -> None:
        """End the process and all that it started, and collect what it last said."""
        with self._killing:
            if self._killed:
                return
            if sys.platform == "win32":
                kill_tree(self.process.pid)
            else:
                warden.kill_group(self.process.pid)
            self.wait(None)
            _tell_warden(f"-{self.process.pid}\n")
            self.await_reader(self._drain)
            self._killed = True

    def await_reader(self, reader: Thread) -> None:
        """Let a thread reach the end of a dead process's pipe, which a daemon that it started may be holding open."""
        reader.join(0.05)
        if reader.is_alive():
            warden.kill_marked(f"{_MARK}={self._serial}\0")
            reader.join(2)

    def close_pipes(self) -> None:
        for pipe in (self.stdin, self.stdout):
            with suppress(OSError):
                pipe.close()

    def last_words(self) -> str:
        """How the process ended, and the end of its standard error."""
        return f"the process {self.ending()}\n{self.stderr_tail.decode(errors='replace').strip()}".strip()

    def ending(self) -> str:
        status = self.process.returncode
        return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
