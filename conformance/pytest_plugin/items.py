"""One test for each vector and operation."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from itertools import accumulate, groupby
from pathlib import Path
from typing import Any

import pytest

from conformance.pytest_plugin.subject import Subject
from conformance.reports.cases import diff_lines
from conformance.reports.comparison import headline
from conformance.results.gaps import Gap
from conformance.results.log import Input, Result
from conformance.util.errors import SetupError
from conformance.util.text import printable, shorten
from conformance.vectors.excerpt import excerpt
from conformance.vectors.manifest import Vector

_LEVELS = {"error": "MUST", "warning": "SHOULD", "note": "MAY"}


class Nonconformity(AssertionError):
    pass


class KnownGap(Nonconformity):
    pass


class DraftTests(pytest.Collector):
    def __init__(self, *, subject: Subject, draft: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.subject, self.draft = subject, draft

    def collect(self) -> Iterator[pytest.Collector]:
        for operation, tests in groupby(self.subject.tests(self.draft), key=lambda test: test[0]):
            yield OperationTests.from_parent(self, name=operation, vectors=[vector for _, vector in tests], of=self)


class OperationTests(pytest.Collector):
    def __init__(self, *, vectors: list[Vector], of: DraftTests, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._vectors, self.subject, self.draft = vectors, of.subject, of.draft

    def collect(self) -> Iterator[pytest.Item]:
        return (VectorTest.from_parent(self, name=vector.id, vector=vector, of=self) for vector in self._vectors)


class VectorTest(pytest.Item):
    def __init__(self, *, vector: Vector, of: OperationTests, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.subject, self._draft, self._operation, self._vector = of.subject, of.draft, of.name, vector
        level = {"contested": "contested", "either": "MAY"}.get(vector.expect, _LEVELS[vector.severity])
        self.own_markers += _marks(self._draft, vector.section, self._operation, level, vector.rule)
        self.keywords["vcon"] = self.own_markers[-1]
        if known := self.subject.known.get((self._draft, self._operation, vector.id)):
            reason = printable("; ".join(f"known gap {each.id}: {each.reason or each.message}" for each in known))
            self.add_marker(pytest.mark.xfail(reason=reason, raises=KnownGap, strict=True))

    def runtest(self) -> None:
        try:
            result, with_controls = self.subject.examine(self._draft, self._operation, self._vector)
        except SetupError as error:
            self.session.shouldstop = f"vcon-conformance: {printable(str(error))}"
            raise
        if self.config.getoption("allure_report_dir", None):
            run, gaps = self.subject.run_of(self._vector, with_controls)
            # The cause of a refusal shows only across many answers, so it is filed under the vector's own section.
            _tell_allure(result, run.input_of(result), gaps if all(fault.cause for fault in result.faults) else [])
        if result.status == "passed":
            return
        if result.status != "failed":
            pytest.skip(printable(self._why_skipped(result)))
        departures = self.subject.departures(self._vector, with_controls)
        lines = list(self._account(result))
        if departures is None or departures:
            lines += (
                f"{change} since the baseline: {headline(entry)}; {detail}"
                for change, entry, detail in departures or ()
                if change != "new"
            )
            raise Nonconformity("\n".join(map(printable, lines)))
        if not self.get_closest_marker("xfail"):
            pytest.xfail("a known gap, on a vector that the baseline does not list")
        raise KnownGap("\n".join(map(printable, lines)))

    def _why_skipped(self, result: Result) -> str:
        if result.status == "not-claimed":
            return f"not claimed: {result.message or f'{self._operation} in {self._draft}, or the form of the vector'}"
        if result.status == "unscored":
            is_contested = self._vector.expect == "contested"
            return f"not scored: {'contested' if is_contested else 'valid in another draft that is claimed'}"
        if result.faults:
            return f"inconclusive: {result.faults[0].message}, which is only a {result.faults[0].severity}"
        if result.outcome is None:
            return "inconclusive: not sent, because the implementation hung on earlier vectors"
        return "inconclusive: the vector's valid twin was not accepted either"

    def _account(self, result: Result) -> Iterator[str]:
        vector, vector_set = self._vector, self.subject.sets[self._draft]
        for fault in result.faults:
            what = f"{fault.kind} in {self._operation}: {fault.message}"
            if fault.cause is None:
                # The section to blame shows only across many answers, so the summary at the end names it.
                yield f"{self._draft} {fault.severity} {what} this valid vector"
            else:
                yield f"{self._draft} §{fault.section} {fault.severity} {what}"
            if fault.difference:
                yield from (f"  {line}" for line in diff_lines(fault.difference))
        yield f"vector  {vector.id}: {vector.summary}"
        if shown := excerpt(vector_set.data[vector.id], vector.pointer):
            yield f"at      {shown}"
        if result.message:
            yield f"said    {shorten(' '.join(result.message.split()), 300)}"
        yield f"input   {shorten(vector_set.data[vector.id].decode(errors='backslashreplace').strip(), 1000)}"

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, SetupError):
            return "\n".join(map(printable, f"set-up fault: {excinfo.value}".splitlines()))
        return str(excinfo.value) if isinstance(excinfo.value, Nonconformity) else super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.subject.name} {self._draft} {self._operation} {self.name}"


@cache
def _marks(draft: str, section: str, operation: str, level: str, rule: str | None) -> list[pytest.Mark]:
    """One for each enclosing section too, so that a section selects its subsections."""
    return [
        pytest.mark.vcon(section=each, draft=draft, operation=operation, level=level, rule=rule).mark
        for each in accumulate(section.split("."), "{}.{}".format)
    ]


def _tell_allure(result: Result, sent: Input, gaps: list[Gap]) -> None:
    from conformance.reports.allure import annotations

    allure = import_module("allure")
    labels, links, attachments = annotations(result, sent, gaps)
    for name, value in labels:
        allure.dynamic.label(name, value)
    for name, url in links:
        allure.dynamic.link(url, name=name)
    for each in attachments:
        allure.attach(each.body, each.name, each.media_type, each.extension)
