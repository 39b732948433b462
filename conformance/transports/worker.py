"""A long-lived process that answers one JSON line for each line that it is sent."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import TypeVar

import msgspec

from conformance.extensions.discovery import added_folders
from conformance.operations import OPERATIONS
from conformance.transports.children import Child
from conformance.transports.commands import check_command
from conformance.transports.environments import interpreter_for, places_for, with_stand_ins
from conformance.transports.interface import Adapter, Answer, Identity, Request, timed_out
from conformance.transports.manifest import Manifest
from conformance.transports.pipes import Pipes
from conformance.transports.protocol import PROTOCOL, Call, Ready, Reply, Start
from conformance.transports.redaction import Secrets
from conformance.transports.variables import Variables
from conformance.util import limits
from conformance.util.errors import SetupError
from conformance.util.text import quote

NO_REPLY = "which is no reply"

# Importing or compiling a library can take far longer than any one call.
_START_TIMEOUTS = 6
_LEAST_START_SECONDS = 20.0

T = TypeVar("T", Ready, Reply)


class _Lost(Exception):
    """The process can no longer be talked to."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class _Marks(msgspec.Struct):
    """What tells an answer, however malformed, from a line of a library's JSON log."""

    outcome: msgspec.Raw = msgspec.Raw()
    operations: msgspec.Raw = msgspec.Raw()


class _Connection:
    def __init__(self, command: Sequence[str], folder: Path, secrets: Secrets) -> None:
        self.child = Child(command, folder)
        self._secrets = secrets
        self._pipes = Pipes(self.child.stdin, self.child.stdout)
        self._stray = b""
        Thread(target=self._bury, daemon=True).start()

    def _bury(self) -> None:
        """A dead worker's children may hold its pipes open, which would look like a hang."""
        self.child.wait(None)
        self.child.kill()

    def _next_answer(self) -> bytes | None:
        """Passes over what a library prints, which is no fault. None stands for a flood."""
        room = limits.ADAPTER_OUTPUT_BYTES
        while line := self._pipes.readline(room + 1):
            if (room := room - len(line)) < 0:
                return None
            with suppress(ValueError, RecursionError):
                candidate = line[line.index(b"{") :]
                marks = msgspec.json.decode(candidate, type=_Marks)
                if marks.outcome or marks.operations:
                    return candidate
            self._stray = line[:1000].strip() or self._stray
        return b""

    def exchange(self, message: Start | Call, shape: type[T], timeout: float) -> T:
        try:
            self._pipes.send(msgspec.json.encode(message) + b"\n", timeout)
            line = self._next_answer()
        except TimeoutError:
            raise _Lost(timed_out(timeout, self._last_printed())) from None
        if line is None:
            raise _Lost(Answer("crash", message=limits.FLOODED))
        if not line:
            self.child.wait(1)
            self.child.kill()
            said = self._secrets.message(self.child.stderr_tail)
            raise _Lost(Answer("crash", message=f"the process {self.child.ending()}\n{said}".strip()))
        try:
            answer = msgspec.json.decode(line, type=shape)
            if isinstance(answer, Reply) and isinstance(message, Call) and answer.id != message.id:
                raise ValueError("it has the id of another call")
        except (ValueError, RecursionError) as error:
            raise _Lost(Answer("crash", message=f"it answered {self._excerpt(line)}, {NO_REPLY}: {error}")) from None
        # Forgotten now and not when the next call is sent, as a process can die before its first.
        self.child.stderr_tail = self._stray = b""
        return answer

    def _excerpt(self, line: bytes) -> str:
        return quote(self._secrets.message(line[:1000]), 200)

    def _last_printed(self) -> str:
        return f"; it last printed {self._excerpt(self._stray)}, {NO_REPLY}" if self._stray else ""

    def close(self) -> None:
        self.child.kill()
        self.child.close_pipes()


class WorkerAdapter(Adapter):
    """A process that dies, hangs or answers garbage costs that one call, and is started again for the next."""

    def __init__(
        self, transport: str, manifest: Manifest, command: Sequence[str], folder: Path, timeout: float, secrets: Secrets
    ) -> None:
        self.transport = transport
        self._manifest = manifest
        self._command = command
        self._folder = folder
        self.timeout = timeout
        self._connection: _Connection | None = None
        self._secrets = secrets
        self._calls = 0

    def start(self) -> Identity:
        name = self._manifest.name
        self.close()
        self._connection = _Connection(self._command, self._folder, self._secrets)
        patience = max(self.timeout * _START_TIMEOUTS, _LEAST_START_SECONDS)
        try:
            start = Start("start", PROTOCOL, self._manifest.options, added_folders())
            ready = self._connection.exchange(start, Ready, patience)
        except _Lost as lost:
            self.close()
            raise SetupError(f"{name} did not start: {lost.answer.message}") from None
        if ready.protocol != PROTOCOL:
            raise SetupError(f"{name} speaks protocol {ready.protocol}, and this release speaks {PROTOCOL}")
        operations = tuple(operation for operation in OPERATIONS if operation in ready.operations)
        if not operations:
            raise SetupError(f"{name} offers none of the operations {', '.join(OPERATIONS)}")
        return Identity(operations, ready.version, with_stand_ins(ready.runtime, self._manifest))

    def call(self, request: Request) -> Answer:
        # A death between two calls is not the fault of the next document.
        if self._connection is None or self._connection.child.wait(0):
            self.start()
        assert self._connection
        self._calls += 1
        call = Call(self._calls, request.operation, request.document, request.arguments)
        try:
            reply = self._connection.exchange(call, Reply, self.timeout)
        except _Lost as lost:
            self.close()
            return lost.answer
        message = reply.message and self._secrets.message(reply.message)
        broken = f"the adapter of {self._manifest.name} is broken"
        if reply.outcome == "adapter-error":
            raise SetupError(f"{broken}: {message}")
        if reply.outcome == "ok" and reply.document is None and OPERATIONS[request.operation].gives != "verdict":
            raise SetupError(f"{broken}: its reply to {request.operation} has no document")
        return Answer(reply.outcome, reply.document, message)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


def import_adapter(manifest: Manifest, folder: Path, timeout: float) -> WorkerAdapter:
    """A Python shim, loaded by our host in the implementation's own environment."""
    assert manifest.import_
    shim = folder / manifest.import_.file
    if not shim.is_file():
        raise SetupError(f"{manifest.name}: the shim {shim} does not exist")
    host = Path(__file__).with_name("host.py")
    command = [str(interpreter_for(manifest, folder)), str(host), str(shim), manifest.python.distribution or ""]
    return WorkerAdapter("import", manifest, command, folder, timeout, Secrets())


def process_adapter(manifest: Manifest, folder: Path, timeout: float) -> WorkerAdapter:
    """A program in any language that speaks the protocol itself."""
    assert manifest.process
    places, variables = places_for(manifest, folder), Variables(manifest.name)
    command = [variables.fill(part, places) for part in manifest.process.command]
    check_command(manifest.name, command, folder)
    return WorkerAdapter("process", manifest, command, folder, timeout, variables.secrets)
