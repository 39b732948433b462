"""`explain`: the page of a rule, a requirement, a section, a role, a vector or a gap."""

import fnmatch
import os
import re
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from conformance.drafts import DEFAULT_DRAFT
from conformance.drafts.catalogue import catalogue
from conformance.drafts.draft import Draft
from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import extension_drafts, get_draft
from conformance.judge.harm import HARMS
from conformance.operations import ROLES
from conformance.reports.style import Style
from conformance.reports.terminal import rule_page
from conformance.reports.terminal.vector_page import vector_page
from conformance.results.families import FAMILIES
from conformance.util.collecting import collecting_seldom
from conformance.util.errors import SetupError
from conformance.util.shell import command_line
from conformance.util.text import did_you_mean, quote
from conformance.vectors.sets import with_large_vectors

if TYPE_CHECKING:
    from conformance.cli.explain_run import StoredRun

# A gap's id or its start, and what may follow that in a gap's command.
_GAP = re.compile(r"([0-9a-f]{4,12})(?:-\w+-\d.*)?")
_SECTION = re.compile(r"(?:§|section)?\s*((?:\d{1,2}|[a-z])(?:\.\d+)*)\.?")


def configure(parser: ArgumentParser) -> None:
    purpose = "a gap, a harm, a family, a role, a vector, a section, a requirement, a rule or a pattern of rules"
    parser.add_argument("name", nargs="?", default="*", metavar="NAME", help=purpose)
    purpose = "the folder of a run (default for a gap, harm or family: the newest in ./reports)"
    parser.add_argument("results", nargs="?", type=Path, metavar="DIR", help=purpose)
    parser.add_argument("--draft", help=f"default: {DEFAULT_DRAFT}, or the first draft that has the name")
    parser.add_argument("--requirements", action="store_true", help="list the draft's requirements instead")


@collecting_seldom()
def main(arguments: Namespace) -> int:
    if os.path.isfile(os.path.join(arguments.name, "results.jsonl")) and not os.path.exists(arguments.results or ""):
        example = command_line(["explain", arguments.results or HARMS[0], arguments.name])
        raise SetupError(f"{arguments.name} is the folder of a run, which goes after what to explain: `{example}`")
    explainer = _Explainer(arguments, Style(sys.stdout))
    print(*explainer.requirements() if arguments.requirements else explainer.page(), sep="\n")
    return 0


class _Explainer:
    def __init__(self, arguments: Namespace, style: Style) -> None:
        self._name: str = arguments.name.strip().lower()
        self._draft: str | None = arguments.draft
        self._results: Path | None = arguments.results
        self._style = style

    def requirements(self) -> Iterator[str]:
        return rule_page.requirement_list(next(self._drafts()), self._style)

    def page(self) -> list[str]:
        name = self._name
        if name in HARMS or name in FAMILIES:
            return list(self._run.gaps_of_sort(name))
        if role := next((each for each in ROLES if each == name), None):
            from conformance.reports.terminal.role_page import role_page

            lines = list(role_page(role, next(self._drafts()).name, self._style))
            return [*lines, *(self._run.standing_in(role) if self._results else ())]
        if gap := _GAP.fullmatch(name):
            return list(self._stored(gap[1]).gap(gap[1]))
        if section := _SECTION.fullmatch(name):
            return list(self._section(section[1].upper()))
        for draft in self._drafts():
            if lines := list(self._rule(draft)):
                # A rule and one of its vectors can have the same name.
                vector = [] if "*" in name else list(self._vector(draft))
                return [*lines, "", *vector] if vector else lines
        for draft in self._drafts():
            if lines := list(self._vector(draft)):
                return lines
        if self._results and (lines := list(self._run.further_vector(name))):
            return lines
        known = [*HARMS, *FAMILIES, *ROLES]
        for draft in self._drafts():
            known += (
                *with_large_vectors(draft).vectors,
                *(each.id for each in catalogue(draft.name)),
                *draft.rules,
            )
        where = f" in {get_draft(self._draft).name}" if self._draft else ""
        hint = did_you_mean(name, known)
        raise SetupError(f"there is no gap, vector, section, requirement or rule {quote(name)}{where}{hint}")

    def _drafts(self) -> Iterator[Draft]:
        """Where a name is looked for. They are loaded one by one, as most names are in the first."""
        if self._draft:
            yield get_draft(self._draft)
            return
        first = self._run.drafts if self._results else ()
        yield from map(get_draft, dict.fromkeys((*first, DEFAULT_DRAFT, *revision_names())))
        yield from extension_drafts()

    @cached_property
    def _run(self) -> "StoredRun":
        return self._stored()

    def _stored(self, gap: str = "") -> "StoredRun":
        from conformance.cli.explain_run import StoredRun

        return StoredRun(self._results, gap, self._style)

    def _rule(self, draft: Draft) -> Iterator[str]:
        if requirement := next((each for each in catalogue(draft.name) if each.id == self._name), None):
            return rule_page.requirement_page(draft, requirement, self._style)
        rules = [draft.rules[rule] for rule in fnmatch.filter(draft.rules, self._name)]
        if len(rules) == 1:
            return rule_page.rule_page(draft, rules[0], self._style)
        return rule_page.rule_list(rules, self._style) if rules else iter(())

    def _vector(self, draft: Draft) -> Iterator[str]:
        vectors = with_large_vectors(draft)
        if vector := vectors.vectors.get(self._name):
            yield from vector_page(draft.name, vector, vectors.logged_data(vector.id), self._style)
            yield from self._run.results_on(draft.name, vector.id) if self._results else ()

    def _section(self, section: str) -> Iterator[str]:
        draft = next(self._drafts())
        if section not in draft.outline:
            holder = max((each for each in draft.outline if section.startswith(f"{each}.")), key=len, default=None)
            hint = f"; did you mean {holder}?" if holder else ""
            raise SetupError(f"{draft.name} has no section {section} with rules or vectors{hint}")
        yield from rule_page.section_page(draft, self._draft or draft.name, section, self._style)
        yield from self._run.gaps_in_section(draft.name, section) if self._results else ()
