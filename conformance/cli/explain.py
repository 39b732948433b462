"""`explain`: the page of a rule or a requirement."""

import fnmatch
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from conformance.drafts import DEFAULT_DRAFT
from conformance.drafts.catalogue import NO_CATALOGUE, catalogue
from conformance.drafts.draft import Draft, section_order
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import extension_drafts, get_draft
from conformance.reports.rule_page import requirement_page, rule_page
from conformance.reports.style import Style
from conformance.validator.document import matching_rules


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", default="*", metavar="RULE", help="a rule, a pattern or a requirement")
    parser.add_argument("--draft", help=f"default: {DEFAULT_DRAFT}, or the first draft that has the rule")
    parser.add_argument("--requirements", action="store_true", help="list the draft's requirements instead")


def main(arguments: Namespace) -> int:
    draft, style = get_draft(arguments.draft or _draft_with(arguments.rule.lower())), Style(sys.stdout)
    lines = _requirements(draft, style) if arguments.requirements else _explain(draft, arguments.rule.lower(), style)
    print(*lines, sep="\n")
    return 0


def _draft_with(name: str) -> str:
    drafts = (DEFAULT_DRAFT, *revision_names(), *(draft.name for draft in extension_drafts()))
    defining = (
        draft
        for draft in drafts
        if fnmatch.filter(get_draft(draft).rules, name) or any(each.id == name for each in catalogue(draft))
    )
    return next(defining, DEFAULT_DRAFT)


def _explain(draft: Draft, name: str, style: Style) -> Iterator[str]:
    if requirement := next((requirement for requirement in catalogue(draft.name) if requirement.id == name), None):
        return requirement_page(draft, requirement, style)
    rules = [draft.rules[rule] for rule in matching_rules(name, draft)]
    if len(rules) == 1:
        return rule_page(draft, rules[0], style)
    rules.sort(key=lambda rule: (section_order(rule.section), rule.id))
    rows = [(rule.section, rule.id, (rule.severity, rule.severity), rule.text) for rule in rules]
    return style.table("<<<<", [("section", "rule", "severity", ""), *rows])


def _requirements(draft: Draft, style: Style) -> Iterator[str]:
    rows = [
        (each.sections[0], each.id, each.level, ",".join(each.roles), "untestable" * bool(each.untestable), each.text)
        for each in catalogue(draft.name)
    ]
    if not rows:
        return iter([NO_CATALOGUE.format(draft.name)])
    return style.table("<<<<<<", [("section", "requirement", "level", "binds", "", ""), *rows])
