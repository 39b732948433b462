"""A long-lived process that answers one JSON line for each line that it is sent."""

import re
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from threading import Thread
from typing import TypeVar

import msgspec

from conformance.extensions.discovery import added_folders
from conformance.operations import OPERATIONS
from conformance.transports.children import Child
from conformance.transports.commands import runnable_command
from conformance.transports.environments import HOST, interpreter_for, places_for, variables_for, with_stand_ins
from conformance.transports.interface import NO_REPLY, Adapter, Answer, Identity, Request, timed_out
from conformance.transports.manifest import Manifest
from conformance.transports.pipes import Pipes
from conformance.transports.protocol import PROTOCOL, Call, HostCall, HostReply, Ready, Reply, Start
from conformance.transports.variables import fill_table
from conformance.util import limits
from conformance.util.errors import SetupError
from conformance.util.text import quote

# Where an answer can start in a line. A library's log may stand before it, without a line break.
_OBJECT_START = re.compile(rb'\{\s*"')
_MOST_STARTS = 16
# The start gets several time-outs, because importing or compiling a library can take far longer than a call.
_START_TIMEOUTS = 6
_LEAST_START_SECONDS = 20.0

T = TypeVar("T", bound=Ready | Reply)
_Message = Start | Call | HostCall


class _Lost(Exception):
    """The process can no longer be talked to."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class _MeantAsReady(msgspec.Struct, forbid_unknown_fields=True):
    operations: list[object]
    protocol: object = None
    version: object = None
    runtime: object = None


class _MeantAsReply(msgspec.Struct, forbid_unknown_fields=True):
    id: int
    outcome: object
    document: object = None
    message: object = None
    reason: object = None


def _answer_in(line: bytes, message: _Message, shape: type[T]) -> T | None:
    """None for a line of a library's log. Raises ValueError for a faulty line that has only an answer's members."""
    for start in islice(_OBJECT_START.finditer(line), _MOST_STARTS):
        candidate = line[start.start() :]
        try:
            answer = msgspec.json.decode(candidate, type=shape)
            if isinstance(answer, Reply) and not isinstance(message, Start) and answer.id != message.id:
                raise ValueError("it has the id of another call")
            return answer
        except (ValueError, RecursionError) as error:
            flaw = str(error)
        try:
            msgspec.json.decode(candidate, type=_MeantAsReady if shape is Ready else _MeantAsReply)
        except (ValueError, RecursionError):
            continue
        raise ValueError(flaw)
    return None


class _Connection:
    def __init__(self, command: Sequence[str], folder: Path, manifest: Manifest) -> None:
        self.child = Child(command, folder, variables_for(manifest))
        self._manifest = manifest
        self._pipes = Pipes(self.child.stdin, self.child.stdout)
        Thread(target=self._bury, daemon=True).start()

    def _bury(self) -> None:
        """End a dead worker's children, which could hold its pipes open and make the death look like a hang."""
        self.child.wait(None)
        self.child.kill()

    def exchange(self, message: _Message, shape: type[T], timeout: float, attached: bytes = b"") -> T:
        room, last, sent = limits.ADAPTER_OUTPUT_BYTES, b"", msgspec.json.encode(message)
        try:
            self._pipes.send(sent, b"\n", attached, timeout=timeout)
            while line := self._pipes.readline(room + 1):
                if (room := room - len(line)) < 0:
                    raise _Lost(Answer("crash", message=limits.FLOODED))
                last = last if line.isspace() else line
                if answer := _answer_in(line, message, shape):
                    if isinstance(answer, HostReply) and answer.size is not None:
                        if answer.size > room:
                            raise _Lost(Answer("crash", message=limits.FLOODED))
                        answer.document = self._pipes.read(answer.size)
                        if len(answer.document) < answer.size:
                            break
                    # The tail is cleared after an answer and not before a call, as a process can die between calls.
                    self.child.stderr_tail = b""
                    return answer
        except TimeoutError:
            raise _Lost(timed_out(timeout, f"; it last printed {self._excerpt(last)}" if last else "")) from None
        except ValueError as error:
            raise _Lost(Answer("crash", None, f"it answered {self._excerpt(last)}: {error}", NO_REPLY)) from None
        self.child.wait(1)
        self.child.kill()
        raise _Lost(Answer("crash", message=self.child.last_words()))

    def _excerpt(self, line: bytes) -> str:
        return f"{quote(self._manifest.secrets().message(line), 200)}, which is no reply"

    def close(self) -> None:
        self.child.kill()
        self.child.close_pipes()


class WorkerAdapter(Adapter):
    """Talks to a worker. One that dies, hangs or answers garbage costs that call, and is started again."""

    def __init__(
        self, transport: str, manifest: Manifest, command: Sequence[str], folder: Path, timeout: float
    ) -> None:
        self.transport = transport
        self._manifest = manifest
        self._command = command
        self._folder = folder
        self.timeout = timeout
        self._connection: _Connection | None = None
        self._calls = 0

    def start(self) -> Identity:
        name = self._manifest.name
        self.close()
        self._connection = _Connection(self._command, self._folder, self._manifest)
        patience = max(self.timeout * _START_TIMEOUTS, _LEAST_START_SECONDS)
        try:
            start = Start("start", PROTOCOL, fill_table(self._manifest.option_templates), added_folders())
            ready = self._connection.exchange(start, Ready, patience)
        except UnicodeEncodeError:
            raise SetupError(f"{name}: a variable in [options] is not UTF-8") from None
        except _Lost as lost:
            self.close()
            raise SetupError(f"{name} did not start: {lost.answer.message}") from None
        if ready.protocol != PROTOCOL:
            raise SetupError(f"{name} speaks protocol {ready.protocol}, and this release speaks {PROTOCOL}")
        operations = tuple(operation for operation in OPERATIONS if operation in ready.operations)
        if not operations:
            raise SetupError(f"{name} offers none of the operations {', '.join(OPERATIONS)}")
        others = tuple(each for each in ready.operations if isinstance(each, str) and each not in operations)
        return Identity(operations, ready.version, with_stand_ins(ready.runtime, self._manifest), others)

    def call(self, request: Request) -> Answer:
        # Start again after a death between two calls, which is not the fault of the next document.
        if self._connection is None or self._connection.child.wait(0):
            self.start()
        assert self._connection
        self._calls += 1
        try:
            reply = self._exchange(self._connection, request)
        except _Lost as lost:
            self.close()
            return lost.answer
        broken = f"the adapter of {self._manifest.name} is broken"
        if reply.outcome == "adapter-error":
            raise SetupError(f"{broken}: {reply.message}")
        if reply.outcome == "ok" and reply.document is None and OPERATIONS[request.operation].gives != "verdict":
            raise SetupError(f"{broken}: its reply to {request.operation} has no document")
        return Answer(reply.outcome, reply.document, reply.message, reply.reason)

    def _exchange(self, connection: _Connection, request: Request) -> Reply:
        operation, document, arguments = request.operation, request.document, request.arguments
        if self.transport == "import":
            call = HostCall(self._calls, operation, len(document), arguments)
            return connection.exchange(call, HostReply, self.timeout, document)
        return connection.exchange(Call(self._calls, operation, document, arguments), Reply, self.timeout)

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
    command = [str(interpreter_for(manifest, folder)), str(HOST), str(shim), manifest.python.distribution or ""]
    command.append(",".join(name for name, operation in OPERATIONS.items() if operation.gives == "verdict"))
    command.append(",".join(name for name, operation in OPERATIONS.items() if operation.partly_offered))
    command.append(",".join(f"{name}={each.known_by}" for name, each in OPERATIONS.items() if each.known_by))
    return WorkerAdapter("import", manifest, command, folder, timeout)


def process_adapter(manifest: Manifest, folder: Path, timeout: float) -> WorkerAdapter:
    """A program in any language that speaks the protocol itself."""
    assert manifest.process
    command = runnable_command(manifest.name, manifest.process.command, places_for(manifest, folder), folder)
    return WorkerAdapter("process", manifest, command, folder, timeout)
