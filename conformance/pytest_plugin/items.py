"""One test for each vector and operation."""

from collections import defaultdict
from collections.abc import Iterator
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
from conformance.reports.cases import diff_lines
from conformance.results.log import Input, Result
from conformance.results.past import BaselinePast, is_gated
from conformance.results.traces import trace_of
from conformance.runner.driver import Driver
from conformance.runner.plan import Work
from conformance.runner.task import Task
from conformance.transports.discovery import Target
from conformance.util.errors import SetupError
from conformance.util.text import printable, shorten
from conformance.vectors.excerpt import excerpt
from conformance.vectors.manifest import Vector

_LEVELS = {"error": "MUST", "warning": "SHOULD", "note": "MAY"}


class Nonconformity(AssertionError):
    pass


@dataclass
class Subject:
    """One implementation under pytest. Its driver starts it when the first test needs it."""

    target: Target
    work: Work
    driver: Driver
    past: BaselinePast | None

    @property
    def name(self) -> str:
        return self.target.manifest.name


class DraftTests(pytest.Collector):
    def __init__(self, *, subject: Subject, draft: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.subject, self.vectors = subject, subject.work.sets[draft]

    def collect(self) -> Iterator[pytest.Collector]:
        for operation in OPERATIONS:
            if any(is_scored(operation, vector) for vector in self.vectors.vectors.values()):
                yield OperationTests.from_parent(self, name=operation, of=self)


class OperationTests(pytest.Collector):
    def __init__(self, *, of: DraftTests, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.subject = of.subject
        self.task = Task(of.subject.driver, of.vectors, self.name, of.subject.name)
        # The vectors that are no test of their own, by their twin. They are sent if that fails.
        self.probes: dict[str | None, list[Vector]] = defaultdict(list)

    def collect(self) -> Iterator[pytest.Item]:
        for vector in self.task.vectors.vectors.values():
            if is_scored(self.name, vector):
                yield VectorTest.from_parent(self, name=vector.id, vector=vector, of=self)
            else:
                self.probes[vector.twin].append(vector)

    def teardown(self) -> None:
        with self.stopping_on_set_up_fault():
            self.subject.driver.settle()

    @contextmanager
    def stopping_on_set_up_fault(self) -> Iterator[None]:
        try:
            yield
        except SetupError as error:
            self.session.shouldstop = f"vcon-conformance: {printable(str(error))}"
            self.subject.driver.abandon()
            pytest.fail("\n".join(map(printable, f"set-up fault: {error}".splitlines())), pytrace=False)


class VectorTest(pytest.Item):
    def __init__(self, *, vector: Vector, of: OperationTests, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._of, self._draft, self._operation, self._vector = of, of.task.vectors.draft.name, of.name, vector
        level = {"contested": "contested", "either": "MAY"}.get(vector.expect, _LEVELS[vector.severity])
        self.own_markers += _marks(self._draft, vector.section, self._operation, level, vector.rule)
        self.keywords["vcon"] = self.own_markers[-1]

    def runtest(self) -> None:
        vector, task, subject = self._vector, self._of.task, self._of.subject
        with self._of.stopping_on_set_up_fault():
            list(task.examine([vector, *self._of.probes[vector.id]]))
        result = task.results[vector.id]
        sent = subject.driver.inputs[self._draft, vector.id].in_full_for(result)
        if self.config.getoption("allure_report_dir", None):
            _tell_allure(result, sent)
        gated = [fault for fault in result.faults if is_gated(fault, result) and result.status != "unscored"]
        traces = [trace_of(fault, vector, self._operation) for fault in gated]
        novelty = subject.past.standing(result, vector, traces).novelty if subject.past else None
        if novelty == "regression" or (novelty is None and result.status == "failed"):
            raise Nonconformity("\n".join(map(printable, self._account(result, sent))))
        if subject.past and result.status == "failed":
            known = subject.past.listed.get(result.test, ()) if novelty == "known" else ()
            reasons = (f"known gap {each.id}: {getattr(each, 'reason', '') or each.message}" for each in known)
            pytest.xfail(printable("; ".join(reasons) or "uncovered by a fix, and not in the baseline yet"))
        if result.status != "passed":
            pytest.skip(printable(self._why_skipped(result)))

    def _why_skipped(self, result: Result) -> str:
        if result.status == "not-claimed":
            return f"not claimed: {result.message or f'{self._operation} in {self._draft}, or the form of the vector'}"
        if result.status == "unscored":
            is_contested = self._vector.expect == "contested"
            return f"not scored: {'contested' if is_contested else 'valid in another draft that is claimed'}"
        if result.faults:
            return f"{result.status}: {result.faults[0].message}, which is only a {result.faults[0].severity}"
        if result.outcome is None:
            return "inconclusive: not sent, because the implementation hung on earlier vectors"
        return "inconclusive: the vector's valid twin was not accepted either"

    def _account(self, result: Result, sent: Input) -> Iterator[str]:
        vector = self._vector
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
        return str(excinfo.value) if isinstance(excinfo.value, Nonconformity) else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self._of.subject.name} {self._draft} {self._operation} {self.name}"


@cache
def _marks(draft: str, section: str, operation: str, level: str, rule: str | None) -> list[pytest.Mark]:
    """A mark for the section and for each one that encloses it, so that a section selects its subsections."""
    return [
        pytest.mark.vcon(section=each, draft=draft, operation=operation, level=level, rule=rule).mark
        for each in accumulate(section.split("."), "{}.{}".format)
    ]


def _tell_allure(result: Result, sent: Input) -> None:
    from conformance.reports.allure import annotations

    allure = import_module("allure")
    labels, links, attachments = annotations(result, sent, [f for f in result.faults if f.cause])
    for name, value in labels:
        allure.dynamic.label(name, value)
    for name, url in links:
        allure.dynamic.link(url, name=name)
    for each in attachments:
        allure.attach(each.body, each.name, each.media_type, each.extension)
