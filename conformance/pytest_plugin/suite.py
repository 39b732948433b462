"""The hooks that add the vectors to pytest's tests and send each result along with its report."""

from argparse import ArgumentTypeError
from collections.abc import Generator
from pathlib import Path

import pytest

from conformance.cli.options import seconds
from conformance.pytest_plugin.items import DraftTests, VectorTest
from conformance.pytest_plugin.subject import Subject
from conformance.results.baseline import load_baseline
from conformance.runner.run import Plan
from conformance.transports.discovery import find_target
from conformance.util import limits
from conformance.util.errors import SetupError

# The attribute of a test's report that holds its records as JSON text, which xdist can carry.
RECORDS = "vcon_records"


class Suite:
    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        try:
            timeout = seconds(option.vcon_timeout) if option.vcon_timeout else limits.CALL_SECONDS
        except ArgumentTypeError as error:
            raise SetupError(f"--vcon-timeout: {error}") from None
        # Absolute, since the project's own tests may change the working directory.
        folders = [Path(folder).absolute() for folder in option.vcon_vectors]
        self.out = Path(option.vcon_out).absolute() if option.vcon_out else None
        self.baseline = load_baseline(Path(option.vcon_baseline)) if option.vcon_baseline else None
        targets = [find_target(reference) for reference in option.vcon_adapter]
        self.plan = Plan(targets, option.vcon_draft, timeout=timeout, vector_folders=folders)
        self.subjects = {target.manifest.name: Subject(target, self.plan, self.baseline) for target in targets}
        if len(self.subjects) < len(targets):
            raise SetupError("two adapters have the same name")
        for subject in self.subjects.values():
            config.add_cleanup(subject.close)

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session) and report.passed:
            for name, subject in self.subjects.items():
                for draft in subject.sets:
                    place = f"vcon/{name}/{draft}"
                    tests = DraftTests.from_parent(collector, name=place, nodeid=place, subject=subject, draft=draft)
                    report.result.append(tests)
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, VectorTest) and report.when == "call":
            setattr(report, RECORDS, item.subject.take_records())
        return report
