"""Each faulty implementation is caught at its parameter's section and no other, in the same way by every driver.

A seeded twentieth of them is run, and the drivers are compared on a few. FAULTY_IMPLEMENTATIONS, a
pattern for their names, picks others for both tests; `*` takes over an hour.
"""

import fnmatch
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from conformance.generation.recipes import recipe_for
from conformance.results.merging import Part, merge
from conformance.results.view import views_of
from conformance.runner.fuzzing import Campaign, fuzz
from conformance.runner.plan import Plan
from conformance.vectors.selection import Selection
from tests.diagnosis.faulty import faults, refuse, roundtrip_with, target_named
from tests.miniatures import driven, examine


def chosen():
    if pattern := os.environ.get("FAULTY_IMPLEMENTATIONS"):
        return [each for each in faults() if fnmatch.fnmatch(each.id, pattern)]
    chance = random.Random(14)
    return [each for each in faults() if chance.random() < 1 / 20]


@pytest.mark.parametrize(("draft", "owner", "parameter", "value", "fault"), chosen())
def test_fault_is_caught_at_its_section_and_no_other(draft, owner, parameter, value, fault):
    result = examine(draft.name, roundtrip=roundtrip_with(draft, owner, parameter, value, fault))

    assert not result.conforms
    assert {gap.section for gap in result.gaps} == {parameter.section}, [gap.message for gap in result.gaps]
    assert {row.section for row in result.sections if row.failed} == {parameter.section}


def groups():
    names = [each.id for each in faults()]
    if pattern := os.environ.get("FAULTY_IMPLEMENTATIONS"):
        names = fnmatch.filter(names, pattern)
    else:
        refusing = [each.id for each in faults() if each.values[-1] is refuse]
        names = random.Random(14).sample(refusing, 4) + random.Random(14).sample(sorted(set(names) - set(refusing)), 2)
        # Only pytest is sent the large vectors here, and their long arrays must not add a gap.
        names[-1] = "core-04-vcon.dialog-reorder"
    return [pytest.param(names[start : start + 6], id=names[start]) for start in range(0, len(names), 6)]


def run_of(target, shard=None):
    return driven(Plan([target], selection=Selection(operations=("roundtrip",), shard=shard)))


def ids(run):
    return {gap.id for gap in views_of([run])[0].gaps}


@pytest.mark.parametrize("names", groups())
def test_run_pytest_shards_and_fuzz_name_the_same_causes(names, tmp_path):
    line = [sys.executable, "-m", "pytest", "-ptests.diagnosis.faulty", "-ppytest_vcon_conformance", "--vcon-out=out"]
    line += ["-qq", "--tb=no", "-k", "roundtrip", *(f"--vcon-adapter={name}" for name in names)]
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONPATH": str(Path(__file__).parents[2])}
    subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True)
    summaries = json.loads((tmp_path / "out/summary.json").read_text())["implementations"]
    met = 0
    for target, by_pytest in zip(map(target_named, names), summaries, strict=True):
        whole = ids(run_of(target))
        assert whole and {gap["id"] for gap in by_pytest["gaps"]} == whole, target.reference
        assert ids(merge([Part(str(n), run_of(target, (n, 2))) for n in (1, 2)])) == whole, target.reference
        campaign = Campaign(Plan([target]), [recipe_for(target.manifest.drafts[0], "unsigned")], count=32)
        _, (view,), _ = fuzz(campaign, tmp_path / "fuzzed")
        assert ids(view.run) <= whole, (target.reference, [gap.message for gap in view.gaps])
        met += bool(view.gaps)
    assert met or "FAULTY_IMPLEMENTATIONS" in os.environ
