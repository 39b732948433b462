"""JUnit XML: a suite for each implementation, draft and operation, and a case for each vector."""

from collections import defaultdict
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from conformance.reports.cases import details, headline, line
from conformance.reports.matrix import lasting_name
from conformance.reports.roles import role_lines
from conformance.results.gaps import Gap
from conformance.results.log import Result
from conformance.results.view import View


def render(views: Sequence[View]) -> str:
    root = Element("testsuites", name="vcon-conformance")
    for view in views:
        implementation = lasting_name(view, views)
        suites: dict[str, list[Element]] = defaultdict(list)
        for result in view.results:
            name = line(f"{implementation}.{result.draft}.{result.operation}")
            suites[name].append(_case(name, view, result, view.gaps_of(result)))
        for name, cases in suites.items():
            suite = SubElement(root, "testsuite", name=name, timestamp=line(view.run.header.started.rstrip("Z")))
            suite.append(_properties(view))
            suite.extend(cases)
            _count(suite)
    _count(root)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(suite: str, view: View, result: Result, gaps: list[Gap]) -> Element:
    case = Element("testcase", classname=suite, name=line(result.vector))
    text = "\n".join(details(result, gaps, view.waivers))
    if result.status == "failed":
        kind = next((gap.kind for gap in gaps if gap.severity == "error"), "failed")
        SubElement(case, "failure", message=headline(result, gaps), type=kind).text = text
        return case
    if result.status != "passed":
        SubElement(case, "skipped", message=headline(result, gaps))
    if text:
        SubElement(case, "system-out").text = text
    return case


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


def _count(element: Element) -> None:
    for attribute, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        element.set(attribute, str(sum(1 for _ in element.iter(tag))))
