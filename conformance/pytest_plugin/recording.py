"""Gathering the results of all tests into an ordinary run."""

import sys
import time
from collections.abc import Iterator

import msgspec
import pytest
from msgspec.structs import replace

from conformance.pytest_plugin.suite import RECORDS, Suite
from conformance.reports.comparison import against_baseline, headline
from conformance.reports.style import Style
from conformance.results import folder
from conformance.results.baseline import departures
from conformance.results.log import Implementation, Result, Run
from conformance.results.merging import finished
from conformance.results.summary import FILE_NAME, summarise
from conformance.util.errors import SetupError
from conformance.vectors.selection import Selection

_decode = msgspec.json.Decoder(list[Implementation | Result]).decode


class Recorder:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._header = suite.plan.header()
        self._began = time.monotonic()
        self._claims: dict[str, Implementation] = {}
        # A test that is run again replaces its earlier result.
        self._results: dict[tuple[object, ...], Result] = {}
        self._lines: list[str] = []
        if suite.out:
            # Now, so that an earlier verdict is never taken for this one.
            folder.prepare(suite.out)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for record in _decode(vars(report).pop(RECORDS, "[]")):
            if isinstance(record, Implementation):
                self._claims[record.name] = record
            else:
                self._results[record.key, record.control] = record

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        is_cut_short = bool(
            session.shouldstop or session.shouldfail or session.exitstatus == pytest.ExitCode.INTERRUPTED
        )
        if not self._results and not self._suite.out:
            return
        try:
            if is_cut_short and self._selection():
                self._lines.append("The run was cut short, so there is no verdict.")
            elif not self._conclude() and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED
        except (SetupError, OSError) as error:
            self._lines.append(Style(sys.stdout)(f"vcon-conformance: {error}", "error"))
            session.exitstatus = session.exitstatus or pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._lines:
            terminalreporter.section("vCon conformance")
            terminalreporter.write_line("\n".join(self._lines))

    def _conclude(self) -> bool:
        """Whether the run as a whole meets the baseline, which no single test can tell."""
        suite, style = self._suite, Style(sys.stdout)
        claims = [self._claims[name] for name in suite.subjects if name in self._claims]
        run = Run(replace(self._header, selection=self._selection()), claims)
        finished(run, self._results.values(), time.monotonic() - self._began)
        for name, subject in suite.subjects.items():
            subject.add_inputs(run, (result for result in run.results if result.implementation == name))
        summary = folder.save(run, suite.out)[1] if suite.out else summarise(run)
        gaps = [(each.name, gap) for each in summary.implementations for gap in each.gaps]
        self._lines += (
            f"{style(gap.severity, gap.severity)}: {style(f'{name}, {headline(gap)}')}" for name, gap in gaps
        )
        found = departures(suite.baseline, run, summary) if suite.baseline else []
        if suite.baseline:
            self._lines += against_baseline(found, style)
        if suite.out:
            self._lines.append(style(f"Results: {suite.out / FILE_NAME}"))
        return not found

    def _all_tests(self) -> Iterator[tuple[str, str, str, str]]:
        for name, subject in self._suite.subjects.items():
            for draft in subject.sets:
                yield from ((name, draft, operation, vector.id) for operation, vector in subject.tests(draft))

    def _selection(self) -> Selection:
        """What was run, if that was not everything."""
        done = {result.key for result in self._results.values() if not result.control}
        missing = set(self._all_tests()) - done
        if not missing:
            return Selection()
        operations = {operation for _, _, operation, _ in done}
        is_by_operation = bool(done) and all(operation not in operations for _, _, operation, _ in missing)
        vectors = () if is_by_operation else tuple(sorted({vector for *_, vector in done or missing}))
        return Selection(vectors=vectors, operations=tuple(sorted(operations)))
