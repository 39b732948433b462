"""The pages of a draft's rules, requirements and sections."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from conformance.drafts.catalogue import NO_CATALOGUE, Requirement, catalogue
from conformance.drafts.draft import Draft, section_order, within
from conformance.drafts.model import SEVERITIES, Rule
from conformance.drafts.rulings import ruling_on
from conformance.reports.style import Style
from conformance.reports.terminal.vector_page import document_lines
from conformance.results.requirement_tests import requirement_tests
from conformance.util.shell import command_line
from conformance.util.text import counted
from conformance.vectors.manifest import Vector
from conformance.vectors.sets import VectorSet, golden_set, with_large_vectors


def rule_page(draft: Draft, rule: Rule, style: Style) -> Iterator[str]:
    level = f"{rule.severity}, contested" if rule.contested else rule.severity
    yield f"{style(rule.id, 'bold')} ({style(level, rule.severity)})"
    yield rule.text
    for excuse in rule.excuses:
        if SEVERITIES.index(excuse.severity) > SEVERITIES.index(rule.severity):
            yield f"Only a {excuse.severity} when {excuse.when}."
    if ruling := ruling_on(draft, rule):
        yield f"Ruling: {ruling}"
    yield draft.cited(rule.section)
    for requirement in catalogue(draft.name):
        if any(fnmatchcase(rule.id, pattern) for pattern in requirement.rules):
            yield requirement_line(requirement)
    vectors = golden_set(draft.name)
    failing = [vector for vector in vectors.vectors.values() if vector.rule == rule.id]

    def plainest(vector: Vector) -> tuple[bool, bool, int]:
        return vector.findings[0].severity != rule.severity, vector.expect == "contested", len(vectors.data[vector.id])

    if bad := min(failing, key=plainest, default=None):
        if bad.twin:
            yield from _example("Good", "good", vectors, vectors.vectors[bad.twin], bad.pointer, style)
        yield from _example("Bad", rule.severity, vectors, bad, bad.pointer, style)


def _example(title: str, colour: str, vectors: VectorSet, vector: Vector, pointer: str, style: Style) -> Iterator[str]:
    yield ""
    yield f"{style(title, colour)}: {style(vector.summary)} ({vector.id})"
    yield from document_lines(vectors.data[vector.id], pointer, style)


def requirement_line(requirement: Requirement) -> str:
    roles = ", ".join(requirement.roles)
    return f"Requirement {requirement.id} ({requirement.level}, binds {roles}): {requirement.text}"


def requirement_page(draft: Draft, requirement: Requirement, style: Style) -> Iterator[str]:
    yield f"{style(requirement.id, 'bold')} ({requirement.level})"
    yield requirement.text
    yield f"Binds: {', '.join(requirement.roles)}"
    yield from map(draft.cited, requirement.sections)
    if requirement.rules:
        yield f"Rules: {', '.join(requirement.rules)}"
    if requirement.vectors:
        yield f"Vectors: {', '.join(requirement.vectors)}"
    if requirement.untestable:
        yield f"Untestable: {requirement.why_untestable}"
    if requirement.untestable:
        return
    (tests,) = (each for each in requirement_tests(draft) if each.requirement == requirement)
    for role, own in tests.by_role.items():
        for operation in dict.fromkeys(test.operation for test in own):
            names = (test.vector.id for test in own if test.operation == operation)
            yield f"For the role {role}, `{operation}` has to pass: {', '.join(names)}"


def rule_list(rules: Iterable[Rule], style: Style) -> Iterator[str]:
    ordered = sorted(rules, key=lambda rule: (section_order(rule.section), rule.id))
    rows = [(rule.section, rule.id, (rule.severity, rule.severity), rule.text) for rule in ordered]
    return style.table("<<<<", [("section", "rule", "severity", ""), *rows])


def requirement_list(draft: Draft, style: Style) -> Iterator[str]:
    rows = [
        (each.sections[0], each.id, each.level, ",".join(each.roles), "untestable" * bool(each.untestable), each.text)
        for each in catalogue(draft.name)
    ]
    if not rows:
        return iter([NO_CATALOGUE.format(draft.name)])
    return style.table("<<<<<<", [("section", "requirement", "level", "binds", "", ""), *rows])


def section_page(draft: Draft, named: str, section: str, style: Style) -> Iterator[str]:
    """The section's own requirements and rules. `named` is what `--draft` takes for the draft."""
    yield style(f"{draft.name} §{section}: {draft.outline[section]}", "bold")
    yield style(draft.link(section))
    inner = sorted((each for each in draft.outline if each.rpartition(".")[0] == section), key=section_order)
    yield from (style(f"  §{each} {draft.outline[each]}") for each in inner)
    requirements = [requirement_line(each) for each in catalogue(draft.name) if section in each.sections]
    rules = [
        f"Rule {each.id} ({each.severity}): {each.text}" for each in draft.rules.values() if each.section == section
    ]
    for texts in filter(None, (requirements, sorted(rules))):
        yield from ("", *(line for text in texts for line in style.wrap(text, indent=2)))
    if count := sum(within(each.section, section) for each in with_large_vectors(draft).vectors.values()):
        command = command_line(("vcon-conformance", "vectors", "list", "--draft", named, "--section", section))
        yield from ("", style(f"{counted(count, 'vector')}: {command}"))
