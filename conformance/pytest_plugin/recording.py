"""Gathering what all tests have logged into an ordinary run, and finishing that as `run` does."""

import glob
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING

import msgspec
import pytest
from msgspec.structs import replace

from conformance.judge.grading import is_scored
from conformance.pytest_plugin.suite import RECORDS, Suite
from conformance.reports.cases import scope_notes
from conformance.reports.roles import role_lines
from conformance.reports.style import Style, Verbosity, fitting
from conformance.reports.terminal import gate_lines
from conformance.reports.terminal.gap_lines import short_gap
from conformance.reports.terminal.overview import verdict_line
from conformance.results import folder
from conformance.results.gating.gate import gate
from conformance.results.log import SUMMARY_NAME, Implementation, Input, Result
from conformance.results.merging import each_once
from conformance.results.view import View, views_of
from conformance.runner.driver import Driver
from conformance.runner.task import Task
from conformance.util.errors import SetupError
from conformance.vectors.selection import Selection

if TYPE_CHECKING:
    from pytest import TerminalReporter

_decode = msgspec.json.Decoder(list[Implementation | Input | Result]).decode
# Of the roles and gaps at the end of a session, which has listed its failures already.
_MOST_LINES = 40


class Recorder:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._run = suite.plan.new_run()
        self._began = time.monotonic()
        self._claims: dict[str, Implementation] = {}
        # A test that xdist runs again after a crash replaces its earlier result.
        self._results: dict[tuple[object, ...], Result] = {}
        self._has_failed_to_ask = False
        self._lines: list[str] = []
        self._held = ExitStack()
        if suite.out:
            # The folder is cleared now, so that an earlier verdict is never taken for this one.
            folder.clear(self._held.enter_context(folder.claimed(suite.out)))

    def pytest_unconfigure(self) -> None:
        self._held.close()

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # A test of ours fails in its teardown only where the implementation has stopped working.
        self._has_failed_to_ask |= report.when == "teardown" and report.failed and "vcon" in report.keywords
        for record in _decode(vars(report).pop(RECORDS, "[]")):
            if isinstance(record, Implementation):
                self._claims[record.name] = record
            elif isinstance(record, Result):
                self._results[record.key, record.control] = record
            else:
                self._run.add(record)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        is_cut_short = session.shouldstop or session.shouldfail or session.exitstatus == pytest.ExitCode.INTERRUPTED
        if not self._claims and not self._suite.out:
            return
        try:
            if self._has_failed_to_ask:
                session.exitstatus = pytest.ExitCode.INTERRUPTED
            if self._has_failed_to_ask or (is_cut_short and self._selection()):
                self._lines.append("The run was cut short, so there is no verdict.")
            elif not self._conclude() and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED
        except (SetupError, OSError) as error:
            self._lines.append(Style(sys.stdout)(f"vcon-conformance: {error}", "error"))
            session.exitstatus = session.exitstatus or pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: "TerminalReporter") -> None:
        if self._lines:
            terminalreporter.section("vCon conformance")
            terminalreporter.write_line("\n".join(self._lines))

    def _conclude(self) -> bool:
        """Find the gaps, and say whether the run as a whole passes, which no single test can tell."""
        suite, run, style = self._suite, self._run, Style(sys.stdout)
        run.header = replace(run.header, selection=self._selection())
        run.implementations = [self._claims[each.name] for each in suite.subjects if each.name in self._claims]
        run.results = each_once(self._results.values())
        self._diagnose()
        run.finish(time.monotonic() - self._began)
        views = folder.save(suite.out, run) if suite.out else views_of([run])
        if suite.baseline and suite.baseline_path:
            outcome = gate(suite.baseline, views, suite.fail_on_stale)
            verbosity: Verbosity = "verbose" if suite.is_verbose else "short"
            self._lines += gate_lines.render(outcome, style, verbosity, suite.out, suite.baseline_path)
            return outcome.passes
        lines_with = partial(_overview, views, style)
        self._lines += lines_with(None) if suite.is_verbose else fitting(lines_with, style, _MOST_LINES)
        self._lines += [style(f"Results: {suite.out / SUMMARY_NAME}")] if suite.out else []
        self._lines.append(verdict_line(views, style))
        return all(view.verdict() != "does not conform" for view in views)

    def _diagnose(self) -> None:
        """Shrink what needs it, for which the implementation is started once more."""
        plan, counted = self._suite.plan, {result.key for result in self._run.results if not result.control}
        for subject in self._suite.subjects:
            subject.driver.close()
            with Driver.of(self._run, plan, subject.target, subject.work) as driver:
                for draft, vectors in subject.work.sets.items():
                    for operation in plan.operations():
                        chosen = [
                            v for v in vectors.vectors.values() if (subject.name, draft, operation, v.id) in counted
                        ]
                        if chosen:
                            Task(driver, vectors, operation, subject.name).diagnose(chosen)
                driver.settle()

    def _selection(self) -> Selection:
        """What was run, if that was not everything."""
        done = {result.key for result in self._results.values() if not result.control}
        missing = {
            (subject.name, draft, operation, vector.id)
            for subject in self._suite.subjects
            for draft, vectors in subject.work.sets.items()
            for operation in self._suite.plan.operations()
            for vector in vectors.vectors.values()
            if is_scored(operation, vector)
        } - done
        if not missing:
            return Selection()
        operations = {operation for _, _, operation, _ in done}
        is_by_operation = bool(done) and all(operation not in operations for _, _, operation, _ in missing)
        vectors = () if is_by_operation else tuple(sorted({glob.escape(vector) for *_, vector in done or missing}))
        return Selection(vectors=vectors, operations=tuple(sorted(operations)))


def _overview(views: Sequence[View], style: Style, count: int | None) -> Iterator[str]:
    """The roles of each implementation, and so many of its gaps."""
    for view in views:
        for line in (*(f"{view.claims.name}, {each}" for each in role_lines(view)), *scope_notes(view)):
            yield from style.wrap(line, indent=4)
        yield from (line for gap in view.urgent_gaps[:count] for line in short_gap(gap, style))
        if count is not None and (rest := len(view.gaps[count:])):
            yield style.fit(f"  {rest:,} more, which -v lists", "dim")
