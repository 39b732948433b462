"""A long-lived process that answers one JSON line for each line that it is sent."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

import msgspec

from conformance import limits
from conformance.adapters.children import Child
from conformance.adapters.environments import interpreter_for
from conformance.adapters.interface import OPERATIONS, Adapter, Answer, Identity, Request
from conformance.adapters.manifest import Manifest
from conformance.adapters.protocol import PROTOCOL, Call, Ready, Reply, Start
from conformance.adapters.redaction import as_message
from conformance.errors import SetupError
from conformance.text import quote

# Importing a large library can take far longer than any one call.
_START_SECONDS = 60.0


class _Lost(Exception):
    """The process can no longer be talked to."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class _Connection:
    """The pipes are used from a thread, so that a full or silent one cannot outlast the time-out."""

    def __init__(self, command: Sequence[str], folder: Path) -> None:
        self.child = Child(command, folder)
        self._requests: SimpleQueue[bytes | None] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._relay, daemon=True).start()

    def _relay(self) -> None:
        while request := self._requests.get():
            with suppress(OSError):
                self.child.stdin.write(request)
                self.child.stdin.flush()
            self._replies.put(self.child.stdout.readline(limits.ADAPTER_OUTPUT_BYTES + 1))
        self.child.close_pipes()

    def exchange(self, message: Start | Call, timeout: float) -> bytes:
        self.child.stderr_tail = b""
        self._requests.put(msgspec.json.encode(message) + b"\n")
        try:
            line = self._replies.get(timeout=timeout)
        except Empty:
            raise _Lost(Answer("timeout", message=f"no answer within {timeout:g} s")) from None
        if len(line) > limits.ADAPTER_OUTPUT_BYTES:
            raise _Lost(Answer("crash", message=limits.FLOODED))
        if not line:
            self.child.wait(1)
            self.child.kill()
            said = as_message(self.child.stderr_tail)
            raise _Lost(Answer("crash", message=f"the process {self.child.ending()}\n{said}".strip()))
        return line

    def close(self) -> None:
        self.child.kill()
        self._requests.put(None)


class WorkerAdapter(Adapter):
    """A process that dies, hangs or answers garbage costs that one call, and is started again for the next."""

    def __init__(
        self, transport: str, manifest: Manifest, command: Sequence[str], folder: Path, timeout: float
    ) -> None:
        self.transport = transport
        self._manifest = manifest
        self._command = command
        self._folder = folder
        self._timeout = timeout
        self._connection: _Connection | None = None
        self._calls = 0

    def start(self) -> Identity:
        name = self._manifest.name
        self._connection = _Connection(self._command, self._folder)
        try:
            line = self._connection.exchange(Start(options=self._manifest.options), max(self._timeout, _START_SECONDS))
            ready = msgspec.json.decode(line, type=Ready)
        except _Lost as lost:
            raise SetupError(f"{name} did not start: {lost.answer.message}") from None
        except (ValueError, RecursionError) as error:
            raise SetupError(f"{name} did not start: it answered {_garbage(line)} ({error})") from None
        if ready.protocol != PROTOCOL:
            raise SetupError(f"{name} speaks protocol {ready.protocol}, and this release speaks {PROTOCOL}")
        operations = tuple(operation for operation in OPERATIONS if operation in ready.operations)
        if not operations:
            raise SetupError(f"{name} offers none of the operations {', '.join(OPERATIONS)}")
        return Identity(operations, ready.version, ready.runtime)

    def call(self, request: Request) -> Answer:
        if self._connection is None:
            self.start()
        try:
            reply = self._ask(request)
        except _Lost as lost:
            self.close()
            return lost.answer
        if reply.outcome == "adapter-error":
            raise SetupError(f"the adapter of {self._manifest.name} is broken: {as_message(reply.message)}")
        return Answer(reply.outcome, reply.document, as_message(reply.message))

    def _ask(self, request: Request) -> Reply:
        assert self._connection
        self._calls += 1
        call = Call(self._calls, request.operation, request.document, request.arguments)
        line = self._connection.exchange(call, self._timeout)
        with suppress(ValueError, RecursionError):
            if (reply := msgspec.json.decode(line, type=Reply)).id == call.id:
                return reply
        raise _Lost(Answer("crash", message=f"it answered {_garbage(line)}, which is no reply to the call"))

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


def _garbage(line: bytes) -> str:
    return quote(as_message(line[:1000]), 200)


def import_adapter(manifest: Manifest, folder: Path, timeout: float) -> WorkerAdapter:
    """A Python shim, loaded by our host in the implementation's own environment."""
    assert manifest.import_
    shim = folder / manifest.import_.file
    if not shim.is_file():
        raise SetupError(f"{manifest.name}: the shim {shim} does not exist")
    host = Path(__file__).with_name("host.py")
    command = [str(interpreter_for(manifest, folder)), str(host), str(shim), manifest.python.distribution or ""]
    return WorkerAdapter("import", manifest, command, folder, timeout)
