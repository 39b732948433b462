"""The hooks that add the vectors to pytest's tests and send what the driver logs along with each report."""

from argparse import ArgumentTypeError
from collections.abc import Generator
from pathlib import Path
from typing import Any

import msgspec
import pytest

from conformance.cli.options import seconds
from conformance.pytest_plugin.items import DraftTests, Subject, VectorTest
from conformance.results.baseline import load_baseline
from conformance.results.log import Record
from conformance.results.past import BaselinePast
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
        self.baseline = load_baseline(Path(option.vcon_baseline)) if option.vcon_baseline else None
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
        self.subjects: list[Subject] = []
        self._unsent: list[Record] = []
        for target in targets:
            name, work = target.manifest.name, self.plan.work_for(target)
            driver = Driver.of(self.plan.new_run(), self.plan, target, work, self._unsent.append)
            self.subjects.append(
                Subject(target, work, driver, BaselinePast(self.baseline, name) if self.baseline else None)
            )
            config.add_cleanup(driver.close)

    # pytest 7.4 can come with a pluggy that has only this older style of wrapper.
    @pytest.hookimpl(hookwrapper=True, trylast=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if isinstance(collector, pytest.Session) and report.passed:
            for subject in self.subjects:
                for draft in subject.work.sets:
                    place = f"vcon/{subject.name}/{draft}"
                    tests = DraftTests.from_parent(collector, name=place, nodeid=place, subject=subject, draft=draft)
                    report.result.append(tests)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if isinstance(item, VectorTest) and self._unsent:
            setattr(report, RECORDS, msgspec.json.encode(self._unsent).decode())
            self._unsent.clear()
