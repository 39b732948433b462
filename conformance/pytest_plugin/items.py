"""One test for each vector and operation."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from itertools import accumulate
from pathlib import Path
from typing import Any

import pytest

from conformance.judge.grading import is_scored
from conformance.operations import OPERATIONS
from conformance.pytest_plugin.ids import UNCLAIMED, ChosenTests
from conformance.reports.cases import diff_lines
from conformance.reports.ci.outcomes import excuse
from conformance.results.gating.past import BaselinePast, is_gated
from conformance.results.gating.traces import trace_of
from conformance.results.log import Input, Result
from conformance.runner.driver import Driver
from conformance.runner.plan import Work
from conformance.runner.task import Task
from conformance.transports.discovery import Target
from conformance.util.errors import SetupError
from conformance.util.text import counted, printable, shorten
from conformance.vectors.excerpt import excerpt
from conformance.vectors.manifest import Vector

_LEVELS = {"error": "MUST", "warning": "SHOULD", "note": "MAY"}


class Nonconformity(AssertionError):
    pass


@dataclass
class TestedImplementation:
    """One implementation under pytest. Its driver starts it when the first test needs it."""

    target: Target
    work: Work
    driver: Driver
    past: BaselinePast | None
    choice: ChosenTests

    @property
    def name(self) -> str:
        return self.target.manifest.name


class DraftTests(pytest.Collector):
    def __init__(self, *, subject: TestedImplementation, draft: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.subject, self.vectors = subject, subject.work.sets[draft]

    def collect(self) -> Iterator[pytest.Collector]:
        for operation in OPERATIONS:
            if any(is_scored(operation, vector) for vector in self.vectors.vectors.values()):
                yield OperationTests.from_parent(self, name=operation, of=self)


class OperationTests(pytest.Collector):
    def __init__(self, *, of: DraftTests, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.subject, self.draft = of.subject, of.vectors.draft.name
        self.task = Task(of.subject.driver, of.vectors, self.name, of.subject.name)
        # The vectors that are no test of their own, by their twin. They are sent if that fails.
        self.probes: dict[str | None, list[Vector]] = defaultdict(list)

    def collect(self) -> Iterator[pytest.Item]:
        subject = self.subject
        # The test for all that is not claimed needs the others, to find out what that is.
        takes_all = subject.choice.is_chosen((subject.name, "", UNCLAIMED))
        for vector in self.task.vectors.vectors.values():
            if not is_scored(self.name, vector):
                self.probes[vector.twin].append(vector)
            elif takes_all or subject.choice.is_chosen(self.place_of(vector)):
                yield VectorTest.from_parent(self, name=vector.id, vector=vector, of=self)

    def place_of(self, vector: Vector) -> tuple[str, ...]:
        return self.subject.name, self.draft, self.name, vector.id

    def examine(self, vectors: Sequence[Vector]) -> None:
        with _stopping_on_set_up_fault(self, self.subject):
            list(self.task.examine([*vectors, *(probe for each in vectors for probe in self.probes[each.id])]))

    def was_claimed(self, vector: Vector) -> bool:
        past = self.subject.past
        return past is not None and (self.draft, self.name, vector.id) in past.claimed

    def teardown(self) -> None:
        with _stopping_on_set_up_fault(self, self.subject):
            self.subject.driver.settle()


@contextmanager
def _stopping_on_set_up_fault(node: pytest.Item | pytest.Collector, subject: TestedImplementation) -> Iterator[None]:
    try:
        yield
    except SetupError as error:
        node.session.shouldstop = f"vcon-conformance: {printable(str(error))}"
        subject.driver.abandon()
        pytest.fail("\n".join(map(printable, f"set-up fault: {error}".splitlines())), pytrace=False)


class UnclaimedTest(pytest.Item):
    """Stands for the selected vectors that an implementation does not claim. It logs each, and is one skip."""

    def __init__(self, *, tests: Sequence["VectorTest"], **arguments: Any) -> None:
        super().__init__(**arguments)
        self._subject = tests[0].of.subject
        self._vectors: dict[OperationTests, list[Vector]] = defaultdict(list)
        for test in tests:
            self._vectors[test.of].append(test.vector)
        self.add_marker("vcon")

    def runtest(self) -> None:
        subject, counts = self._subject, Counter[str]()
        for operation, vectors in self._vectors.items():
            operation.examine(vectors)
            counts[operation.name] += len(vectors)
        with _stopping_on_set_up_fault(self, subject):
            subject.driver.settle()
        lost = (each for each, vectors in self._vectors.items() if any(map(each.was_claimed, vectors)))
        if dropped := [f"{each.name} in {each.draft}" for each in lost]:
            pytest.fail(printable(f"claims less than in the baseline: {', '.join(dropped)}"), pytrace=False)
        named = ", ".join(f"{name} {count:,}" for name, count in counts.items())
        pytest.skip(printable(f"not claimed: {counted(counts.total(), 'test')} ({named})"))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self._subject.name}, what it does not claim"


class VectorTest(pytest.Item):
    def __init__(self, *, vector: Vector, of: OperationTests, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.of, self._draft, self._operation, self.vector = of, of.draft, of.name, vector
        level = {"contested": "contested", "either": "MAY"}.get(vector.expect, _LEVELS[vector.severity])
        self.own_markers += _marks(self._draft, vector.section, self._operation, level, vector.rule)
        self.keywords["vcon"] = self.own_markers[-1]

    def runtest(self) -> None:
        vector, task, subject = self.vector, self.of.task, self.of.subject
        self.of.examine([vector])
        result = task.results[vector.id]
        sent = subject.driver.inputs[self._draft, vector.id].in_full_for(result)
        if self.config.getoption("allure_report_dir", None):
            _tell_allure(result, sent)
        gated = [fault for fault in result.faults if is_gated(fault, result) and result.status != "unscored"]
        traces = [trace_of(fault, vector, self._operation) for fault in gated]
        standing = subject.past.standing(result, vector, traces) if subject.past else None
        if standing.novelty == "regression" if standing else result.status == "failed":
            raise Nonconformity("\n".join(map(printable, self._account(result, sent))))
        if standing and standing.novelty:
            pytest.xfail(excuse(standing))
        if result.status == "not-claimed":
            self.user_properties.append((UNCLAIMED, True))
        if result.status != "passed":
            pytest.skip(printable(self._why_skipped(result)))

    def _why_skipped(self, result: Result) -> str:
        if result.status == "not-claimed":
            return f"not claimed: {result.message or 'the adapter has no way to send it'}"
        if result.status == "unscored":
            is_contested = self.vector.expect == "contested"
            return f"not scored: {'contested' if is_contested else 'valid in another draft that is claimed'}"
        if result.faults:
            return f"{result.status}: {result.faults[0].message}, which is only a {result.faults[0].severity}"
        if result.outcome is None:
            return "inconclusive: not sent, because the implementation hung on earlier vectors"
        return "inconclusive: the vector's valid twin was not accepted either"

    def _account(self, result: Result, sent: Input) -> Iterator[str]:
        vector = self.vector
        for fault in result.faults:
            what = f"{fault.kind} in {self._operation}: {fault.message}"
            if fault.cause is None:
                # The section to blame shows only across many answers, so the summary at the end names it.
                yield f"{self._draft} {fault.severity} {what}"
            else:
                yield f"{self._draft} §{fault.section} {fault.severity} {what}"
            if fault.difference:
                yield from (f"  {line}" for line in diff_lines(fault.difference))
        yield f"vector  {vector.id}: {vector.summary}"
        if not sent.digest and (shown := excerpt(sent.data, vector.pointer)):
            yield f"at      {shown}"
        if result.message:
            yield f"said    {shorten(' '.join(result.message.split()), 300)}"
        text = "withheld; --vcon-show-values shows it" if sent.digest else sent.data.decode(errors="backslashreplace")
        yield f"input   {shorten(text.strip(), 1000)}"

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        # Our own traceback tells nothing, and making one for each known gap would take most of the session's time.
        is_ours = isinstance(excinfo.value, Nonconformity | pytest.xfail.Exception)
        return str(excinfo.value) if is_ours else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.of.subject.name} {self._draft} {self._operation} {self.name}"


@cache
def _marks(draft: str, section: str, operation: str, level: str, rule: str | None) -> list[pytest.Mark]:
    """A mark for the section and for each one that encloses it, so that a section selects its subsections."""
    return [
        pytest.mark.vcon(section=each, draft=draft, operation=operation, level=level, rule=rule).mark
        for each in accumulate(section.split("."), "{}.{}".format)
    ]


def _tell_allure(result: Result, sent: Input) -> None:
    from conformance.reports.ci.allure import annotations

    allure = import_module("allure")
    labels, links, attachments = annotations(result, sent, [f for f in result.faults if f.cause])
    for name, value in labels:
        allure.dynamic.label(name, value)
    for name, url in links:
        allure.dynamic.link(url, name=name)
    for each in attachments:
        allure.attach(each.body, each.name, each.media_type, each.extension)
