"""The hooks that add the vectors to pytest's tests and send what the driver logs along with each report."""

from argparse import ArgumentTypeError
from collections.abc import Generator
from pathlib import Path
from typing import Any

import msgspec
import pytest

from conformance.cli.options import seconds
from conformance.pytest_plugin.ids import UNCLAIMED, ChosenTests, id_of
from conformance.pytest_plugin.items import DraftTests, TestedImplementation, UnclaimedTest, VectorTest
from conformance.results.gating.baseline import load_baseline
from conformance.results.gating.past import BaselinePast
from conformance.results.log import Record
from conformance.runner.driver import Driver
from conformance.runner.plan import Plan
from conformance.transports.discovery import PythonChoice, find_target
from conformance.util import limits
from conformance.util.errors import SetupError

# The attribute of a test's report that holds records of the log as JSON text, which xdist can carry.
RECORDS = "vcon_records"


class Suite:
    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        try:
            timeout = seconds(option.vcon_timeout) if option.vcon_timeout else limits.CALL_SECONDS
        except ArgumentTypeError as error:
            raise SetupError(f"--vcon-timeout: {error}") from None
        # The paths are made absolute, since the project's own tests may change the working directory.
        folders = [Path(folder).absolute() for folder in option.vcon_vectors]
        self.out = Path(option.vcon_out).absolute() if option.vcon_out else None
        self.baseline_path = Path(option.vcon_baseline) if option.vcon_baseline else None
        self.baseline = load_baseline(self.baseline_path) if self.baseline_path else None
        self.is_verbose: bool = config.getoption("verbose", 0) > 0
        self.fail_on_stale: bool = option.vcon_fail_on_stale
        python = PythonChoice(option.vcon_python)
        targets = [find_target(reference, python) for reference in option.vcon_adapter]
        self.plan = Plan(
            targets,
            option.vcon_draft,
            timeout=timeout,
            vector_folders=folders,
            show_values=option.vcon_show_values,
            python_options=python.options,
        )
        self.subjects: list[TestedImplementation] = []
        self._unsent: list[Record] = []
        works = {target.manifest.name: self.plan.work_for(target) for target in targets}
        self._choice = ChosenTests(config, works)
        for target, (name, work) in zip(targets, works.items(), strict=True):
            driver = Driver.of(self.plan.new_run(), self.plan, target, work, self._unsent.extend)
            past = BaselinePast(self.baseline, name) if self.baseline else None
            self.subjects.append(TestedImplementation(target, work, driver, past, self._choice))
            config.add_cleanup(driver.close)

    # pytest 7.4 can come with a pluggy that has only this older style of wrapper.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if isinstance(collector, pytest.Session) and report.passed:
            for subject in self.subjects:
                for draft in subject.work.sets:
                    place = id_of(subject.name, draft)
                    tests = DraftTests.from_parent(collector, name=place, nodeid=place, subject=subject, draft=draft)
                    report.result.append(tests)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, session: pytest.Session, items: list[pytest.Item]) -> None:
        """Apply --deselect, and put one test in the place of all those that an implementation does not claim."""
        dropped: set[pytest.Item] = set()
        summaries = []
        for subject in self.subjects:
            own = [each for each in items if isinstance(each, VectorTest) and each.of.subject is subject]
            left = [each for each in own if not self._choice.is_deselected(each.of.place_of(each.vector))]
            unclaimed, place = _unclaimed(left), (subject.name, "", UNCLAIMED)
            chosen = (each for each in left if self._choice.is_chosen(each.of.place_of(each.vector)))
            dropped |= set(own) - (set(chosen) - set(unclaimed))
            if unclaimed and not self._choice.is_deselected(place):
                summaries.append(
                    UnclaimedTest.from_parent(session, name=UNCLAIMED, nodeid=id_of(*place), tests=unclaimed)
                )
        if dropped:
            session.config.hook.pytest_deselected(items=[each for each in items if each in dropped])
            items[:] = [*(each for each in items if each not in dropped), *summaries]

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        """Count apart from the skips the vectors that the adapter, once asked, has no way to send."""
        is_unclaimed = report.skipped and (UNCLAIMED, True) in map(tuple, getattr(report, "user_properties", ()))
        return ("not claimed", "-", "NOT CLAIMED") if is_unclaimed else None

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if isinstance(item, VectorTest | UnclaimedTest) and self._unsent:
            setattr(report, RECORDS, msgspec.json.encode(self._unsent).decode())
            self._unsent.clear()


def _unclaimed(tests: list[VectorTest]) -> list[VectorTest]:
    """Only the implementation can tell what it offers, so it is started if any of its tests is to run."""
    try:
        return [each for each in tests if not each.of.task.is_claimed(each.vector)]
    except (SetupError, OSError):
        # The first test meets the same fault, and reports it.
        return []
