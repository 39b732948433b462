"""The page of one rule or requirement."""

from collections.abc import Iterator
from fnmatch import fnmatchcase

from conformance.drafts.catalogue import Requirement, catalogue
from conformance.drafts.draft import Draft
from conformance.drafts.model import SEVERITIES, Rule
from conformance.drafts.rulings import ruling_on
from conformance.reports.style import Style
from conformance.results.requirement_tests import requirement_tests
from conformance.util import bundled
from conformance.util.text import shorten
from conformance.vectors.excerpt import excerpt
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet, golden_set


def rule_page(draft: Draft, rule: Rule, style: Style) -> Iterator[str]:
    level = f"{rule.severity}, contested" if rule.contested else rule.severity
    yield f"{style(rule.id, 'bold')} ({style(level, rule.severity)})"
    yield rule.text
    for excuse in rule.excuses:
        if SEVERITIES.index(excuse.severity) > SEVERITIES.index(rule.severity):
            yield f"Only a {excuse.severity} when {excuse.when}."
    if ruling := ruling_on(draft, rule):
        yield f"Ruling: {ruling}"
    yield f"{draft.name} §{rule.section}: {draft.link(rule.section)}"
    for requirement in catalogue(draft.name):
        if any(fnmatchcase(rule.id, pattern) for pattern in requirement.rules):
            roles = ", ".join(requirement.roles)
            yield f"Requirement {requirement.id} ({requirement.level}, binds {roles}): {requirement.text}"
    vectors = golden_set(draft.name)
    failing = [vector for vector in vectors.vectors.values() if vector.rule == rule.id]

    def plainest(vector: Vector) -> tuple[bool, bool, int]:
        return vector.findings[0].severity != rule.severity, vector.expect == "contested", len(vectors.data[vector.id])

    if bad := min(failing, key=plainest, default=None):
        if bad.twin:
            yield from _example("Good", "good", vectors, vectors.vectors[bad.twin], bad.pointer, style)
        yield from _example("Bad", rule.severity, vectors, bad, bad.pointer, style)


def _example(title: str, colour: str, vectors: VectorSet, vector: Vector, pointer: str, style: Style) -> Iterator[str]:
    data = vectors.data[vector.id]
    yield ""
    yield f"{style(title, colour)}: {style(vector.summary)} ({vector.id})"
    if shown := excerpt(data, pointer):
        yield style(f"  {shown}", "bold")
    yield style(f"  {shorten(data.decode(errors='backslashreplace').strip(), 2000)}")


def requirement_page(draft: Draft, requirement: Requirement, style: Style) -> Iterator[str]:
    yield f"{style(requirement.id, 'bold')} ({requirement.level})"
    yield requirement.text
    yield f"Binds: {', '.join(requirement.roles)}"
    yield from (f"{draft.name} §{section}: {draft.link(section)}" for section in requirement.sections)
    if requirement.rules:
        yield f"Rules: {', '.join(requirement.rules)}"
    if requirement.vectors:
        yield f"Vectors: {', '.join(requirement.vectors)}"
    if requirement.untestable:
        yield f"Untestable: {requirement.why_untestable}"
    # A revision that is only a list of changes may have no vectors.
    if requirement.untestable or not (draft.extension or (bundled.VECTORS / draft.name).exists()):
        return
    (tests,) = (each for each in requirement_tests(draft) if each.requirement == requirement)
    for role, own in tests.by_role.items():
        for operation in dict.fromkeys(test.operation for test in own):
            names = (test.vector.id for test in own if test.operation == operation)
            yield f"For the role {role}, `{operation}` has to pass: {', '.join(names)}"
