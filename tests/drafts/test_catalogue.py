import fnmatch
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from conformance import drafts
from conformance.drafts.catalogue import catalogue
from conformance.extensions.discovery import get_draft
from conformance.vectors.sets import golden_set

DRAFTS = sorted(path.stem for path in Path(drafts.__file__).with_name("catalogues").glob("*.toml"))
SPEC = Path(__file__).parents[3] / "shared" / "spec"
LEVELS = {"IMPL": "implied", "MUST*": "implied", "lc": "advice", "plain": "advice"}

each_draft = pytest.mark.parametrize("draft", DRAFTS)


@cache
def ids(draft, kind):
    return list(get_draft(draft).rules if kind == "rules" else golden_set(draft).vectors)


def matches(draft, requirement, kind):
    return {id for pattern in getattr(requirement, kind) for id in fnmatch.filter(ids(draft, kind), pattern)}


def sections_in(cell):
    """The numbers in a table cell such as `4.3.8 to 4.3.10, 4.3.16`."""
    for part in cell.split(", "):
        first, _, last = part.partition(" to ")
        parent, dot, start = first.rpartition(".")
        end = last.rpartition(".")[2] or start
        yield from (f"{parent}{dot}{number}" for number in range(int(start), int(end) + 1))


@each_draft
def test_ids_are_unique_and_cannot_be_taken_for_rules(draft):
    counts = Counter(requirement.id for requirement in catalogue(draft))
    assert counts
    assert [id for id, count in counts.items() if count > 1] == []
    assert [id for id in counts if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)+", id)] == []


@each_draft
def test_the_main_section_is_in_the_outline(draft):
    assert [each.id for each in catalogue(draft) if each.sections[0] not in get_draft(draft).outline] == []


@each_draft
@pytest.mark.parametrize("kind", ["rules", "vectors"])
def test_each_pattern_matches_something(draft, kind):
    patterns = {pattern for requirement in catalogue(draft) for pattern in getattr(requirement, kind)}
    assert sorted(pattern for pattern in patterns if not fnmatch.filter(ids(draft, kind), pattern)) == []


@each_draft
def test_each_requirement_is_tested_or_says_why_not(draft):
    assert [each.id for each in catalogue(draft) if bool(each.rules or each.vectors) == bool(each.untestable)] == []


@each_draft
def test_each_testable_requirement_has_a_vector(draft):
    shown = {finding.rule for vector in golden_set(draft).vectors.values() for finding in vector.findings}
    testable = (each for each in catalogue(draft) if not each.untestable)
    assert [
        each.id for each in testable if not (matches(draft, each, "vectors") or matches(draft, each, "rules") & shown)
    ] == []


def test_each_rule_of_core_04_belongs_to_a_requirement():
    claimed = {rule for requirement in catalogue("core-04") for rule in matches("core-04", requirement, "rules")}
    assert sorted(get_draft("core-04").rules.keys() - claimed) == []


@pytest.mark.shared
@pytest.mark.parametrize("draft", ["core-04", "core-05"])
def test_the_catalogue_follows_the_table_of_requirements(draft):
    table = (SPEC / f"{draft}.md").read_text("utf-8").replace("\\*", "*")
    rows = re.findall(r"^\| R?\d+ \| ((?:\d|Table)[^|]*) \| ([\w *]+) \|", table, re.M)
    levels = [LEVELS.get(level, level.removesuffix(" NOT")) for _, level in rows]
    assert [requirement.level for requirement in catalogue(draft)] == levels
    # The other table cites some requirements by a table of the draft, and not by section.
    if draft == "core-04":
        assert [sorted(each.sections) for each in catalogue(draft)] == [sorted(sections_in(cell)) for cell, _ in rows]
