"""JUnit XML: a suite for each implementation, draft and operation, and a case for each vector."""

from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from conformance.reports.cases import line
from conformance.reports.ci.outcomes import Case, case_of, case_of_gate
from conformance.reports.matrix import lasting_name
from conformance.reports.roles import role_lines
from conformance.results.gating.gate import GateResult
from conformance.results.log import Run
from conformance.results.view import View


def render(views: Sequence[View], outcome: GateResult | None = None) -> str:
    root = Element("testsuites", name="vcon-conformance")
    for view in views:
        implementation, gate = lasting_name(view, views), outcome.of(view) if outcome else None
        suites: dict[str, list[Element]] = defaultdict(list)
        seconds = _seconds_per_answer(view.run)
        if gate:
            name = line(f"{implementation}.baseline")
            suites[name].append(_case(name, "claims and verdict", case_of_gate(gate), 0))
        for result in view.results:
            name = line(f"{implementation}.{result.draft}.{result.operation}")
            suites[name].append(_case(name, result.vector, case_of(view, result, gate), seconds * bool(result.outcome)))
        for name, cases in suites.items():
            suite = SubElement(root, "testsuite", name=name, timestamp=line(view.run.header.started.rstrip("Z")))
            suite.append(_properties(view))
            suite.extend(cases)
            _add_up(suite)
            # Jenkins's schema has this count on a suite, and not on the root.
            suite.set("skipped", str(len(suite.findall("*/skipped"))))
    _add_up(root)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(suite: str, name: str, case: Case, seconds: float) -> Element:
    element = Element("testcase", classname=suite, name=line(name), time=f"{seconds:.6f}")
    if case.status == "failed":
        SubElement(element, "failure", message=case.message, type=case.kind).text = case.details
        return element
    if case.status == "skipped":
        SubElement(element, "skipped", message=case.message)
    if case.details:
        SubElement(element, "system-out").text = case.details
    return element


def _seconds_per_answer(run: Run) -> float:
    """The log has only the time of the whole run, which is shared evenly among the vectors that were sent."""
    sent = sum(bool(each.outcome) and not each.control for each in run.results)
    return max(run.footer.seconds, 0) / sent if run.footer and sent else 0


def _properties(view: View) -> Element:
    values = {
        "implementation": view.label,
        "suite_version": view.run.header.suite_version,
        "scope": "selected vectors" if view.is_partial else "whole run",
        "roles": ". ".join(role_lines(view)),
    }
    properties = Element("properties")
    properties.extend([Element("property", name=name, value=line(value)) for name, value in values.items()])
    return properties


def _add_up(element: Element) -> None:
    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))
    element.set("time", f"{sum(float(each.attrib['time']) for each in element.iter('testcase')):.3f}")
