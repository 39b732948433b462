import fnmatch
import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from conformance import drafts
from conformance.drafts.catalogue import catalogue
from conformance.extensions.discovery import get_draft
from conformance.results.requirement_tests import requirement_tests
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


def fixed_sets(draft):
    return requirement_tests(get_draft(draft))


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
@pytest.mark.parametrize("kind", ["rules", "vectors", "tasks"])
def test_each_pattern_matches_something(draft, kind):
    patterns = {pattern for requirement in catalogue(draft) for pattern in getattr(requirement, kind)}
    assert sorted(pattern for pattern in patterns if not fnmatch.filter(ids(draft, kind), pattern)) == []


@each_draft
def test_each_requirement_has_tests_in_each_of_its_roles_or_says_why_not(draft):
    rows = [(each.requirement, role, own) for each in fixed_sets(draft) for role, own in each.by_role.items()]
    assert {each.id for each, _, _ in rows} == {each.id for each in catalogue(draft)}
    assert [(each.id, role) for each, role, own in rows if bool(own) == bool(each.untestable)] == []


@each_draft
def test_each_task_that_is_named_is_a_test(draft):
    for each in fixed_sets(draft):
        used = {test.vector.id for own in each.by_role.values() for test in own}
        assert matches(draft, each.requirement, "tasks") <= used, each.requirement.id


def test_a_writers_tests_are_the_scenarios_that_could_break_the_rules():
    tests = {each.requirement.id: each.by_role for each in fixed_sets("core-04")}

    def names(requirement):
        return {test.vector.id for test in tests[requirement]["writer"]}

    assert names("did-is-did-uri") == {"build.person.did"}
    assert names("key-event-has-button") == {"build.events.keys", "build.escapes.events.key"}
    assert {"build.created", "build.message.offset", "build.file", "build.events"} <= names("date-format")
    assert "build.transfer" not in names("date-format")
    assert {test.operation for test in tests["sha512-is-supported"]["writer"]} == {"build"}


def test_explain_names_the_roles_and_the_tests(cli):
    page = cli("explain", "uuid-is-unique").stdout
    assert "Binds: writer, processor, redactor" in page and "`redact` has to pass: redact.parameter" in page
    assert "Only `vcon-conformance validate` checks it" in cli("explain", "unredacted-source-is-encrypted").stdout
    (row,) = (line for line in cli("explain", "--requirements").stdout.splitlines() if "storage-keeps-sig" in line)
    assert row.split()[2:4] == ["MUST", "store"]


def test_explain_says_that_an_older_revision_has_no_list(cli):
    done = cli("explain", "--requirements", "--draft", "core-02")
    assert (done.returncode, done.stdout.partition(",")[0]) == (0, "core-02 has no list of requirements")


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
