"""The page of ambiguities names only sections, rules and vectors that exist, and that belong together."""

import re
from pathlib import Path

import pytest

from conformance.drafts.registry import revision_names
from conformance.extensions.discovery import get_draft
from conformance.vectors.sets import golden_set

PAGE = (Path(__file__).parents[2] / "docs/ambiguities.md").read_text("utf-8")


def rows():
    for draft, part in re.findall(r"^## (core-\d+)\n(.*?)(?=^## |\Z)", PAGE, re.MULTILINE | re.DOTALL):
        for line in re.findall(r"^\| \d.*", part, re.MULTILINE):
            sections, readings, ruling, _, _, rules, vectors = line[1:-1].split("|")
            ids = [re.findall("`(.*?)`", cell) for cell in (rules, vectors)]
            yield pytest.param(draft, sections.split(","), ruling, *ids, id=f"{draft} {readings.split('**')[1]}")


ROWS = list(rows())


def test_every_contested_rule_of_core_is_named():
    contested = {rule.id for name in revision_names() for rule in get_draft(name).rules.values() if rule.contested}
    assert contested and [rule for rule in contested if f"`{rule}`" not in PAGE] == []


def test_both_revisions_have_rows():
    assert {row.values[0] for row in ROWS} == {"core-04", "core-05"}


@pytest.mark.parametrize(("draft", "sections", "ruling", "rules", "names"), ROWS)
def test_a_row_is_carried_by_its_rules_and_vectors(draft, sections, ruling, rules, names):
    described, known = get_draft(draft), golden_set(draft).vectors
    assert [section for section in sections if section.strip() not in described.outline] == []
    assert [rule for rule in rules if rule not in described.rules] == []
    assert names and [name for name in names if name not in known] == []
    vectors = [known[name] for name in names]
    shown = {finding.rule for vector in vectors for finding in vector.findings}
    assert [rule for rule in rules if rule not in shown] == []
    if "contested" in ruling:
        assert any(vector.expect == "contested" for vector in vectors)
