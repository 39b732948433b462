"""Putting the vectors to a scratch copy of a library, first as it is and then with one mutant at a time."""

import json
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from conformance.results.gating.changes import changes_since
from conformance.results.gating.past import RunPast
from conformance.results.log import Result, Run, Test
from conformance.results.view import views_of
from conformance.runner.driver import Driver, claims_of
from conformance.runner.plan import Plan
from conformance.runner.task import Task
from conformance.transports.discovery import Target
from conformance.transports.environments import interpreter_for
from conformance.transports.manifest import ImportTransport
from conformance.util.errors import SetupError

# Only `caught` counts. warned: a comparison shows a new warning, and still passes. unreached: no vector runs the line.
Fate = Literal["caught", "warned", "survived", "unreached"]

_FIND = "import importlib.util, sys; print(importlib.util.find_spec(sys.argv[1]).submodule_search_locations[0])"


class Trials:
    def __init__(self, target: Target, package: str, scratch: Path, stack: ExitStack) -> None:
        """Copy the library into `scratch` and start it there. Closing `stack` stops it."""
        self.package = scratch / package
        self._scratch, self._turn = scratch, 0
        self._plan = Plan([target])
        self._sets = self._plan.work_for(target).sets
        self._adapter = stack.enter_context(self._wrapped(target, package).bare_adapter(self._plan.timeout))
        self._claims = claims_of(target, self._adapter)
        # By `file:line`, the tests that run it.
        self._reach: dict[str, set[Test]] = defaultdict(set)
        self._seconds: dict[Test, float] = {}
        self._before: dict[Test, Result] = {}
        self._past = RunPast(views_of([self._record()])[0], set())
        fate, test = self._compare(self._before)
        if fate != "survived":
            raise SetupError(f"{target.manifest.name} answers {test} otherwise the second time, without any mutant")

    def _wrapped(self, target: Target, package: str) -> Target:
        manifest, scratch = target.manifest, self._scratch
        if manifest.import_ is None:
            raise SetupError(f"{manifest.name} is no Python library")
        command = [str(interpreter_for(manifest, target.folder)), "-c", _FIND, package]
        found = subprocess.run(command, cwd=target.folder, check=True, capture_output=True, text=True).stdout
        shutil.copytree(found.strip(), self.package)
        shutil.copy(Path(__file__).with_name("wrapper.py"), scratch)
        settings = {"package": package, "shim": str(target.folder / manifest.import_.file)}
        (scratch / "settings.json").write_text(json.dumps(settings))
        (scratch / "turn").write_text("")
        wrapped = replace(manifest, import_=ImportTransport(str(scratch / "wrapper.py")))
        return Target(target.reference, wrapped, target.folder)

    def _record(self) -> Run:
        """Run every vector on the library as it is, and note the lines that each one reaches."""
        run, trace = self._plan.new_run(), self._scratch / "trace"
        tasks = [(draft, operation) for draft in self._sets for operation in self._plan.operations()]
        trace.touch()
        with trace.open() as lines:
            began = time.monotonic()
            for result in self._results(run, {task: self._sets[task[0]].vectors for task in tasks}):
                self._before[result.test], self._seconds[result.test] = result, time.monotonic() - began
                for line in lines.read().splitlines():
                    self._reach[line].add(result.test)
                began = time.monotonic()
        trace.unlink()
        return run

    def _results(self, run: Run, tasks: Mapping[tuple[str, str], Iterable[str]]) -> Iterator[Result]:
        """Drive the named vectors of each draft and operation. A result that differs is in the run when it is given."""
        driver = Driver(run, lambda _: (self._adapter, self._claims))
        # With a deadline it asks for one answer at a time, so the lines in the trace are those of the next result.
        driver.deadline = sys.float_info.max
        for (draft, operation), names in tasks.items():
            vectors = self._sets[draft]
            for result in Task(driver, vectors, operation, self._claims.name).examine(
                [vectors.vectors[name] for name in names if name in vectors.vectors]
            ):
                if self._differs(result):
                    driver.settle()
                yield result
        driver.settle()

    def _differs(self, result: Result) -> bool:
        before = self._before.get(result.test)
        return before is not None and not result.control and _gist(before) != _gist(result)

    def fate_of(self, file: str, lines: Iterable[int], source: str) -> tuple[Fate, str]:
        """What becomes of the library with this source for one file, and the test that shows it."""
        tests = {test for line in lines for test in self._reach.get(f"{file}:{line}", ())}
        if not tests:
            return "unreached", ""
        path = self.package / file
        original, self._turn = path.read_bytes(), self._turn + 1
        _rewrite(path, source.encode())
        (self._scratch / "turn").write_text(str(self._turn))
        try:
            return self._compare(tests)
        except SetupError as error:
            # The run would end with status 2, which no gate lets through.
            return "caught", str(error)
        finally:
            _rewrite(path, original)

    def _compare(self, tests: Iterable[Test]) -> tuple[Fate, str]:
        """Run the tests, the cheapest operation first, until the comparison with the first run shows a regression."""
        tasks: dict[tuple[str, str], list[str]] = defaultdict(list)
        for draft, operation, vector in sorted(tests):
            tasks[draft, operation].append(vector)
        cost = {task: sum(self._seconds[*task, name] for name in names) for task, names in tasks.items()}
        fate: tuple[Fate, str] = "survived", ""
        for task in sorted(tasks, key=cost.__getitem__):
            run, tried = self._plan.new_run(), set()
            for result in self._results(run, {task: tasks[task]}):
                # One result stands for all that differ in the same way.
                if self._differs(result) and (change := (_gist(self._before[result.test]), _gist(result))) not in tried:
                    tried.add(change)
                    changes = changes_since(self._past, views_of([run])[0])
                    listed = [each.vectors for each in changes.regressions] + [e.vectors for e in changes.withdrawn]
                    if changes.regressed and any(result.vector in vectors for vectors in listed):
                        return "caught", " ".join(result.test)
                    if changes.new_warnings:
                        fate = "warned", " ".join(result.test)
        return fate


def _gist(result: Result) -> object:
    return result.status, result.outcome, frozenset((each.kind, each.severity, each.cause) for each in result.faults)


def _rewrite(path: Path, source: bytes) -> None:
    """Replace a module and drop its bytecode, which Python would keep for a change of the same size and second."""
    path.write_bytes(source)
    for cached in path.parent.glob(f"__pycache__/{path.stem}.*"):
        cached.unlink()
