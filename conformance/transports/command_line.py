"""An implementation that is run as a command, once for each call."""

import json
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from threading import Thread

from conformance.operations import KEY_ARGUMENTS, OPERATIONS
from conformance.transports.children import Child
from conformance.transports.commands import runnable_command
from conformance.transports.environments import installed_versions, places_for
from conformance.transports.interface import NO_VERDICT, Adapter, Answer, Identity, Request, timed_out
from conformance.transports.manifest import CliOperation, Manifest
from conformance.transports.variables import fill
from conformance.util import limits
from conformance.util.errors import SetupError
from conformance.workers import usable_cores

# An uncaught exception in Python, Go, Rust, Java, Node or .NET.
_TRACEBACK = re.compile(
    r"^(?:Traceback \(most recent call last\)|panic: |goroutine \d+ \[|thread '.*' .*panicked at|"
    r"Exception in thread \"|    at (?:.+ \()?[^\s()]+:\d+:\d+\)?$|Unhandled exception\.)",
    re.MULTILINE,
)
_COULD_NOT_RUN = (126, 127)


class CliAdapter(Adapter):
    transport = "cli"

    def __init__(self, manifest: Manifest, folder: Path, timeout: float) -> None:
        self._manifest = manifest
        self.concurrency = min(usable_cores(), manifest.concurrency)
        self._operations = manifest.cli or {}
        self._folder = folder
        self.timeout = timeout
        self._running: set[Child] = set()
        self._closed = False
        self._places: dict[str, str] = {}

    def start(self) -> Identity:
        self._closed = False
        self._places = places_for(self._manifest, self._folder)
        for operation in self._operations.values():
            runnable_command(self._manifest.name, operation.command, self._places, self._folder)
        operations = tuple(name for name in OPERATIONS if name in self._operations)
        return Identity(operations, *installed_versions(self._manifest, self._folder))

    def call(self, request: Request) -> Answer:
        operation = self._operations[request.operation]
        named = {name for name in ("input", "output") if any(f"{{{name}}}" in part for part in operation.command)}
        with tempfile.TemporaryDirectory(prefix="vcon-conformance-", ignore_cleanup_errors=True) as scratch:
            source, output = Path(scratch, "input.vcon"), Path(scratch, "output.vcon")
            if "input" in named:
                source.write_bytes(request.document)
            places = self._places | {"input": str(source), "output": str(output)}
            places |= {name: _as_argument(Path(scratch, name), value) for name, value in request.arguments.items()}
            links = [
                _as_file(Path(scratch, f"chain-{n}.pem"), pem)
                for n, pem in enumerate(request.arguments.get("chain", ()))
            ]
            parts = (links if part == "{chain...}" else [fill(part, places)] for part in operation.command)
            command = [filled for part in parts for filled in part]
            answer = self._run(operation, command, b"" if "input" in named else request.document)
            if answer.outcome != "ok":
                return Answer(answer.outcome, None, answer.message.replace(scratch + os.sep, ""), answer.reason)
            has_file = "output" in named and OPERATIONS[request.operation].gives != "verdict"
            return _read_output(output) if has_file else answer

    def _run(self, operation: CliOperation, command: list[str], stdin: bytes) -> Answer:
        child = Child(command, self._folder)
        self._running.add(child)
        printed = bytearray()

        def feed() -> None:
            with suppress(OSError), child.stdin:
                child.stdin.write(stdin)

        def collect() -> None:
            with child.stdout:
                while len(printed) <= limits.ADAPTER_OUTPUT_BYTES and (piece := child.stdout.read1(1 << 16)):
                    printed.extend(piece)
            if len(printed) > limits.ADAPTER_OUTPUT_BYTES:
                child.kill()

        collector = Thread(target=collect, daemon=True)
        try:
            Thread(target=feed, daemon=True).start()
            collector.start()
            if not child.wait(0 if self._closed else self.timeout):
                return timed_out(self.timeout)
        finally:
            child.kill()
            self._running.discard(child)
        child.await_reader(collector)
        return self._verdict(operation, child, bytes(printed))

    def _verdict(self, operation: CliOperation, child: Child, stdout: bytes) -> Answer:
        if len(stdout) > limits.ADAPTER_OUTPUT_BYTES:
            return Answer("crash", message=limits.FLOODED)
        status = child.process.returncode
        stderr = child.stderr_tail.decode(errors="replace")
        said = f"{stdout.decode(errors='replace')}\n{stderr}".replace("\r\n", "\n")

        def says(pattern: str | None) -> bool:
            return pattern is not None and re.search(pattern, said, re.MULTILINE) is not None

        if status in operation.unsupported_exit or (status >= 0 and says(operation.unsupported_pattern)):
            return Answer("unsupported", message=said)
        if status in _COULD_NOT_RUN and status not in operation.refuse_exit:
            raise SetupError(f"{self._manifest.name}: the command could not be run: {stderr}")
        # The refuse pattern comes before the signs of a crash, because some tools refuse by means of a traceback.
        if status >= 0 and says(operation.refuse_pattern):
            return Answer("refused", message=said)
        # A traceback beside an acceptance is no crash, since the tool may have logged an exception that it handled.
        has_verdict = status == 0 and (operation.accept_pattern is None or says(operation.accept_pattern))
        crashed = says(operation.crash_pattern) or (not has_verdict and _TRACEBACK.search(said))
        if not crashed and status in operation.accept_exit:
            if operation.accept_pattern is None or says(operation.accept_pattern):
                return Answer("ok", stdout)
            if operation.refuse_pattern is None:
                return Answer("refused", message=said)
        elif not crashed and status in operation.refuse_exit and operation.refuse_pattern is None:
            return Answer("refused", message=said)
        if crashed or status < 0:
            return Answer("crash", message=f"the command {child.ending()}\n{said.strip()}")
        return Answer("crash", None, f"the command {child.ending()} without a verdict\n{said.strip()}", NO_VERDICT)

    def close(self) -> None:
        self._closed = True
        for child in list(self._running):
            child.kill()


def _as_argument(path: Path, value: object) -> str:
    """Put keys, certificates and JSON in files, so that no key shows in a list of processes."""
    if path.name in KEY_ARGUMENTS:
        return _as_file(path.with_suffix(".pem"), "".join(value) if isinstance(value, list) else str(value))
    return value if isinstance(value, str) else _as_file(path.with_suffix(".json"), json.dumps(value))


def _as_file(path: Path, text: str) -> str:
    path.write_bytes(text.encode())
    return str(path)


def _read_output(path: Path) -> Answer:
    if not path.is_file():
        return Answer("crash", message="the command succeeded and wrote no output file", reason=NO_VERDICT)
    if path.stat().st_size > limits.ADAPTER_OUTPUT_BYTES:
        return Answer("crash", message=limits.FLOODED)
    return Answer("ok", path.read_bytes())
